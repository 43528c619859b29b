"""Which reviews teach the classifier, and how seldom it is fitted."""

import pytest
from sqlalchemy import func, select

from assay.evaluation.cases import parse_cases
from assay.evidence.embeddings.messages import MessageEncoder
from assay.jsonvalues import dumps
from assay.learning.choices.regression import Regression
from assay.learning.snapshot import Cutoff
from assay.store import meanings
from assay.store.tables import examples
from assay.workflow.access.keys import LOCAL_CALLER
from assay.workflow.learning.classifiers import Classifiers
from assay.workflow.learning.examples import forget
from assay.workflow.queue.intake import Submission
from support.messages import TEAMS, chances, messages
from support.scripted import ScriptedEngine, written_with
from support.service import working

LOST = "Hi, my parcel was lost by the courier."


@pytest.fixture
async def service(on_each_database):
    engine = ScriptedEngine(written_with({"team": "billing"}, team=0.5))
    async with working(on_each_database, engine) as service:
        yield service


@pytest.fixture
def classifiers(service):
    return Classifiers(service.database, service.contracts)


async def teach(service, reviews):
    contract, _ = await service.contracts.add("default", "teams", 1, TEAMS)
    lines = [dumps({"id": text, "text": text, "expected": {"team": each["team"]}}) for text, each in reviews]
    cases = parse_cases("\n".join(lines).encode(), contract, "cases", None)
    await service.importer.add(LOCAL_CALLER, contract, cases, examples_only=True)
    return contract


async def ranking(classifiers, contract, *, tenant="default", text=LOST, cutoff=None, without_copies=False):
    rankings = await classifiers.rank(tenant, contract, text, cutoff=cutoff, without_copies=without_copies)
    return rankings.get("/team")


async def teachers(classifiers, contract, **options):
    found = await ranking(classifiers, contract, **options)
    return sum(each.reviews for each in found.guesses) if found else 0


async def example_rows(service):
    query = select(examples).order_by(examples.c.serial)
    return await service.database.read(lambda connection: connection.execute(query).all())


async def stored_meanings(service):
    count = select(func.count()).select_from(meanings.example_meanings)
    return await service.database.read(lambda connection: connection.scalar(count))


def counting(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: calls.append(a) or original(*a, **k))
    return calls


async def test_an_extraction_is_read_by_what_its_contracts_reviews_taught(service):
    await teach(service, messages(30))
    id_ = await service.submit("default", Submission(contract="teams", content=LOST))
    extraction = await service.wait("default", id_)
    assert (extraction.candidate, extraction.fields["/team"].source) == ({"team": "shipping"}, "classifier")


async def test_all_of_a_tenants_reviews_teach_and_nobody_elses(service, classifiers):
    contract = await teach(service, messages(45))
    assert await teachers(classifiers, contract) == 45
    assert await teachers(classifiers, contract, tenant="stranger") == 0
    assert await teachers(classifiers, contract, text=messages(1)[0][0], without_copies=True) == 44


async def test_a_cutoff_reads_as_it_did_whatever_is_reviewed_later(service, classifiers):
    contract = await teach(service, messages(30))
    last = (await example_rows(service))[-1]
    before = await ranking(classifiers, contract)
    await teach(service, messages(45)[30:])
    for cutoff in (
        Cutoff(last_id=last.extraction_id, last_serial=last.serial + 100),
        Cutoff(last_id="z", last_serial=last.serial),
    ):
        assert chances(await ranking(classifiers, contract, cutoff=cutoff)) == pytest.approx(chances(before))


async def test_it_is_fitted_once_for_each_change_of_the_reviews(service, classifiers, monkeypatch):
    fits = counting(monkeypatch, Regression, "fit")
    contract = await teach(service, messages(30))
    for text, _ in messages(3):
        await ranking(classifiers, contract, text=text, without_copies=True)
    assert len(fits) == 1

    await service.database.write(forget, (await example_rows(service))[3].extraction_id)
    assert (await teachers(classifiers, contract), len(fits)) == (29, 2)


async def test_a_review_is_embedded_once_and_that_goes_with_it(
    service, classifiers, with_message_embeddings, monkeypatch
):
    contract = await teach(service, messages(21))
    before = await ranking(classifiers, contract)
    assert await stored_meanings(service) == 21

    encoded = counting(monkeypatch, MessageEncoder, "encode")
    restarted = Classifiers(service.database, service.contracts)
    assert await ranking(restarted, contract) == before
    assert [texts for _, texts in encoded] == [[LOST]]

    gone = (await example_rows(service))[0]
    await service.database.write(forget, gone.extraction_id)
    await service.database.write(meanings.keep, {gone.serial: b"late"}, "any")
    assert await stored_meanings(service) == 20


async def test_vectors_of_another_model_are_made_anew(service, classifiers, with_message_embeddings):
    contract = await teach(service, messages(21))
    before = await ranking(classifiers, contract)
    serials = [each.serial for each in await example_rows(service)]
    await service.database.write(meanings.keep, dict.fromkeys(serials, b"junk"), "another")
    assert await ranking(Classifiers(service.database, service.contracts), contract) == before
