"""Which reviewed records a document is given."""

import pytest

from assay.evaluation.cases import parse_cases
from assay.evaluation.matching import Match
from assay.evaluation.run import Evaluation, run_cases
from assay.findings import Code, Finding
from assay.jsonvalues import dumps
from assay.learning.reviewed import MAX_CHARACTERS
from assay.store import examples
from assay.workflow.access.keys import LOCAL_CALLER
from assay.workflow.learning.evaluating import with_reviews
from assay.workflow.learning.examples import Examples
from assay.workflow.queue.intake import Submission
from support.scripted import ScriptedEngine
from support.service import working
from support.shops import LAYOUTS, SCHEMA, bill

TEXT, RIGHT = bill("Café Nord", "new")


@pytest.fixture
def engine():
    return ScriptedEngine(RIGHT)


@pytest.fixture
async def service(on_each_database, engine):
    async with working(on_each_database, engine) as service:
        yield service


async def teach(service, bills, name="bill"):
    contract, _ = await service.contracts.add("default", name, 1, SCHEMA)
    lines = [
        dumps({"id": str(n), "text": text, "expected": record}) for n, (text, record) in enumerate(bills)
    ]
    cases = parse_cases("\n".join(lines).encode(), contract, "cases", None)
    await service.importer.add(LOCAL_CALLER, contract, cases, examples_only=True)
    return contract


async def texts(service, contract, text=TEXT, tenant="default", **options):
    return [
        each.text
        for each in await Examples(service.database, service.contracts).similar(
            tenant, contract, text, **options
        )
    ]


async def prompt_for(service, engine):
    extraction = await service.submit("default", Submission(contract="bill", content=TEXT))
    await service.wait("default", extraction)
    return "".join(message.content for message in engine.requests[-1].messages[:-1])


async def test_a_rare_layout_is_found_behind_many_newer_ones(service):
    await teach(service, [bill("Café Nord", 0)])
    contract = await teach(
        service, [bill(shop, n) for shop in ("Heron Freight", "Quill & Sons") for n in range(40)]
    )
    assert (await texts(service, contract))[0] == bill("Café Nord", 0)[0]


async def test_only_the_same_tenant_and_name_are_searched(service):
    contract = await teach(service, [bill("Café Nord", 0)])
    other = await teach(service, [bill("Quill & Sons", 0)], "other")
    assert await texts(service, contract, tenant="stranger") == []
    assert bill("Café Nord", 0)[0] not in await texts(service, other)


async def test_a_copy_can_be_left_out(service):
    contract = await teach(service, [(TEXT.upper().replace("\n", "\n\n"), RIGHT), bill("Café Nord", 0)])
    assert len(await texts(service, contract)) == 2
    assert await texts(service, contract, without_copies=True) == [bill("Café Nord", 0)[0]]


async def test_a_snapshot_sees_no_later_record(service):
    contract = await teach(service, [bill("Café Nord", 0)])
    serial = await service.database.read(examples.latest_serial, "default", "bill")
    await teach(service, [bill("Café Nord", 1)])
    assert await texts(service, contract, up_to=serial) == [bill("Café Nord", 0)[0]]


async def test_a_long_document_neither_teaches_nor_learns(service):
    long = TEXT + " filler" * (MAX_CHARACTERS // 7)
    contract = await teach(service, [(long, RIGHT), *(bill(shop, 0) for shop in LAYOUTS)])
    assert long not in await texts(service, contract)
    assert await texts(service, contract, long) == []


async def test_an_erased_record_stops_being_shown(service, engine):
    text, record = bill("Café Nord", 0)
    await teach(service, [(text, record)])
    [imported] = await service.database.read(
        lambda connection: connection.execute(examples.examples.select()).all()
    )
    assert str(record["total"]) in await prompt_for(service, engine)
    await service.records.erase("default", imported.extraction_id)
    assert str(record["total"]) not in await prompt_for(service, engine)


async def test_an_evaluation_gets_the_tenants_examples_and_salt_and_never_its_own_answer(service, engine):
    other_text, other_record = bill("Café Nord", 0)
    contract = await teach(service, [(TEXT, RIGHT), (other_text, other_record)])
    line = dumps({"id": "a", "text": TEXT, "expected": RIGHT})
    plain = Evaluation(
        contract=contract,
        cases=parse_cases(line.encode(), contract, "cases", None),
        reader=service.documents.reader,
        match=Match.FOLDED,
        cache=None,
        deadline_seconds=60,
        validator=lambda record: [Finding(code=Code.RULE_FAILED, message="The caller objects.")],
    )
    taught = await with_reviews(plain, service.tasks, "default", await engine.ready())
    task = await taught.task_for(taught.cases[0])
    assert [each.text for each in task.reviewed] == [other_text]
    assert task.cache_salt == await service.access.cache_salt("default")
    for evaluation in (plain, taught):
        [result] = await run_cases(evaluation, engine, lambda: None)
        assert [finding.message for finding in result.outcome.findings] == ["The caller objects."]
