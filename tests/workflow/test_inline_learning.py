"""A contract that is sent with each document learns from its own reviews."""

from importlib import import_module

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations

from assay.jsonvalues import dumps
from assay.learning.confidence import MIN_LESSONS
from assay.store.tables import calibrations, example_words, examples, labels
from support.scripted import ScriptedEngine
from support.service import assert_problem, bearer, serving
from support.shops import LAYOUTS, SCHEMA, bill

BILLS = [bill(shop, seed) for seed in range(17) for shop in LAYOUTS]
TEXT, RIGHT = bill("Quill & Sons", "new")
ANSWERS = dict(BILLS) | {TEXT: RIGHT | {"shop": "Stationery since forever"}}


def answer(request):
    return next(record for text, record in ANSWERS.items() if text in request.messages[-1].content)


@pytest.fixture
def engine():
    return ScriptedEngine(answer)


@pytest.fixture
async def client(on_each_database, engine):
    async with serving(on_each_database, engine) as client:
        yield client


async def submit(client, text=TEXT, contract=SCHEMA, headers=None):
    response = await client.post(
        "/v1/extractions", json={"contract": contract, "text": text}, headers=headers
    )
    return response.raise_for_status().json()


async def review(client, bills):
    await client.patch("/v1/contracts/inline/policy", json={"min_confidence": 1})
    ids = [(await submit(client, text))["id"] for text, _ in bills]
    for id_ in ids:
        decision = {"decision": "accept", "note": "It is right."}
        (await client.post(f"/v1/extractions/{id_}/review", json=decision)).raise_for_status()
    await client.patch("/v1/contracts/inline/policy", json={"min_confidence": None})
    return ids


async def rows_of(client, table):
    return await client.service.database.read(lambda connection: connection.execute(table.select()).all())


async def is_shown_an_example(client, engine, **options):
    engine.requests.clear()
    await submit(client, **options)
    return len(engine.requests[0].messages) > 2


async def test_reviews_give_it_the_layout_reader_and_calibrated_confidence(client, engine):
    untaught = await submit(client)
    await review(client, BILLS[:MIN_LESSONS])
    [due] = await rows_of(client, calibrations)
    assert due.name == untaught["contract"]
    await client.service.calibration.run("default", due.name, engine)
    taught = await submit(client)
    assert (untaught["calibrated"], taught["calibrated"], taught["status"]) == (False, True, "accepted")
    assert (taught["data"]["shop"], taught["fields"]["/shop"]["source"]) == (RIGHT["shop"], "layout")

    await client.patch("/v1/contracts/inline/policy", json={"min_confidence": 1})
    assert [each["code"] for each in (await submit(client))["findings"]] == ["low_confidence"]
    for url in ("/v1/contracts", "/metrics"):
        assert "inline@" not in (await client.get(url)).raise_for_status().text
    assert_problem(await client.get(f"/v1/contracts/{due.name}/policy"), 422)


async def test_a_few_reviews_teach_and_add_no_calibration_to_poll(client, engine):
    await review(client, BILLS[:3])
    assert await is_shown_an_example(client, engine)
    assert await rows_of(client, calibrations) == []


async def test_it_teaches_no_other_contract_or_tenant(client, engine):
    await review(client, BILLS[:3])
    await client.put("/v1/contracts/bill/versions/1", json=SCHEMA)
    assert not await is_shown_an_example(client, engine, contract="bill")
    assert not await is_shown_an_example(client, engine, contract={"schema": SCHEMA, "prompt": "Be brief."})
    assert not await is_shown_an_example(client, engine, headers=await bearer(client, "other", "submit"))


async def test_sending_a_stored_contracts_text_does_not_reach_its_reviews(client, engine):
    await client.put("/v1/contracts/bill/versions/1", json=SCHEMA)
    text, record = BILLS[2]
    case = dumps({"id": 1, "text": text, "expected": record})
    (await client.post("/v1/contracts/bill/labels", content=case)).raise_for_status()
    assert await is_shown_an_example(client, engine, contract="bill")
    limited = await bearer(client, "default", "submit", contracts=["inline"])
    assert not await is_shown_an_example(client, engine, headers=limited)


async def test_erasure_and_expiry_end_what_it_was_taught(client, engine):
    first, _ = await review(client, BILLS[:2])
    await client.delete(f"/v1/extractions/{first}")
    assert [len(await rows_of(client, table)) for table in (examples, labels)] == [1, 1]
    await client.patch("/v1/contracts/inline/policy", json={"retention_days": 0})
    await client.service.retention.sweep()
    assert [len(await rows_of(client, table)) for table in (examples, labels)] == [0, 0]
    assert not await is_shown_an_example(client, engine)


async def test_an_upgrade_learns_from_the_reviews_that_were_made_before_it(on_each_database, engine):
    def learnt(connection):
        words = (
            example_words.join(examples)
            .select()
            .with_only_columns(examples.c.extraction_id, examples.c.name, example_words.c.word)
        )
        names = calibrations.select().with_only_columns(calibrations.c.name)
        return [sorted(connection.execute(query)) for query in (labels.select(), words, names)]

    def upgrade_again(connection):
        for table in (labels, examples, calibrations):
            connection.execute(table.delete())
        with Operations.context(MigrationContext.configure(connection)):
            import_module("assay.store.migrations.versions.0004_inline_reviews").upgrade()

    async with serving(on_each_database, engine, own_only=True) as client:
        *_, reported, rejected = await review(client, BILLS)
        for id_ in (reported, rejected):
            (await client.post(f"/v1/extractions/{id_}/report", json={"note": "No."})).raise_for_status()
        await client.post(f"/v1/extractions/{rejected}/review", json={"decision": "reject"})
        as_reviewed = await client.service.database.read(learnt)
        await client.service.database.write(upgrade_again)
        as_upgraded = await client.service.database.read(learnt)
    assert as_upgraded[0] == [row for row in as_reviewed[0] if row.extraction_id != reported]
    assert as_upgraded[1:] == as_reviewed[1:]
    assert all(as_upgraded)
