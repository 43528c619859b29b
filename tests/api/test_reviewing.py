import asyncio

import pytest

from assay.engines.base import Finish
from assay.jsonvalues import dumps, loads
from support.records import NUMBER, STRING, closed
from support.scripted import ScriptedEngine, reply
from support.service import POSTED, RIGHT, TOO_LARGE, assert_problem, serving


@pytest.fixture
async def client(on_each_database):
    async with serving(on_each_database, ScriptedEngine(TOO_LARGE)) as client:
        client.item = (await client.post("/v1/extractions", json=POSTED)).headers["location"]
        yield client


async def review(client, decision, **more):
    return await client.post(f"{client.item}/review", content=dumps({"decision": decision, **more}))


async def queue(client):
    return [f"/v1/extractions/{each['id']}" for each in (await client.get("/v1/reviews")).json()["items"]]


async def test_a_correction_is_checked_and_kept_beside_the_models_answer(client):
    second = (await client.post("/v1/extractions", json=POSTED)).headers["location"]
    assert await queue(client) == [client.item, second]
    key = await client.service.access.create_key("default", "review", "Asha")
    client.headers["Authorization"] = f"Bearer {key}"

    shown = loads((await review(client, "accept", data=RIGHT)).text)

    assert (shown["status"], shown["decided_by"], shown["findings"]) == ("accepted", "reviewer", [])
    assert (dumps(shown["data"]), shown["candidate"], shown["usage"]["attempts"]) == (dumps(RIGHT), None, 1)
    assert {at: field["source"] for at, field in shown["fields"].items()} == {
        "/vendor": "model",
        "/total": "reviewer",
    }
    assert shown["fields"]["/total"]["evidence"][0]["text"] == "7,400.10"
    [kept] = loads((await client.get(f"{client.item}/reviews")).text)["items"]
    assert (kept["decision"], kept["data"], kept["previous"]["candidate"]) == ("accept", RIGHT, TOO_LARGE)
    assert kept["reviewer"].startswith("Asha (")
    assert kept["created_at"] >= shown["created_at"]
    assert await queue(client) == [second]


@pytest.mark.parametrize(
    ("more", "code"), [({}, "rule_failed"), ({"data": RIGHT | {"total": 12}}, "not_in_document")]
)
async def test_overriding_a_rule_or_missing_evidence_takes_a_note(client, more, code):
    refused = await review(client, "accept", note=" ", **more)
    assert_problem(refused, 422, "`note`")
    assert [each["code"] for each in refused.json()["findings"]] == [code]

    accepted = (await review(client, "accept", note="Agreed by phone.\x00", **more)).json()
    assert (accepted["status"], [each["code"] for each in accepted["findings"]]) == ("accepted", [code])
    assert (await client.get(f"{client.item}/reviews")).json()["items"][0]["note"] == "Agreed by phone.\x00"


async def test_no_note_overrides_the_schema(client):
    for data in [RIGHT | {"total": "7400.10"}, RIGHT | {"total": None}, RIGHT | {"more": 1}, {}]:
        assert_problem(await review(client, "accept", data=data, note="Trust me."), 422, "schema")
    assert await queue(client) == [client.item]


async def test_a_note_overrides_a_doubt_about_a_value_that_the_schema_allows(on_sqlite):
    posted = {"contract": closed(due_date=STRING), "text": "Invoice date: 5 March 2026\nPayable on receipt"}
    async with serving(on_sqlite, ScriptedEngine({"due_date": "5 March 2026"})) as client:
        held = await client.post("/v1/extractions", json=posted)
        assert [each["code"] for each in held.json()["findings"]] == ["missing_value", "misplaced"]
        client.item = held.headers["location"]
        assert (await review(client, "accept")).status_code == 422
        accepted = await review(client, "accept", note="It is payable on receipt.")
        assert accepted.json()["data"] == {"due_date": "5 March 2026"}


async def test_a_rejection_keeps_the_candidate_and_is_final(client):
    assert_problem(await review(client, "reject", data=RIGHT), 422, "`data`")
    shown = loads((await review(client, "reject")).text)
    assert (shown["status"], shown["data"], shown["candidate"]) == ("rejected", None, TOO_LARGE)
    assert_problem(await review(client, "accept", data=RIGHT), 409, "rejected")


async def test_of_racing_decisions_one_wins(client):
    answers = await asyncio.gather(*(review(client, each, note="Sure.") for each in ["accept", "reject"] * 4))
    [winner] = [each for each in answers if each.status_code != 409]
    assert (await client.get(client.item)).text == winner.text
    assert len((await client.get(f"{client.item}/reviews")).json()["items"]) == 1


async def test_where_the_model_gave_no_record_the_reviewer_must(on_sqlite):
    async with serving(on_sqlite, ScriptedEngine("Sorry, \ud83d")) as client:
        client.item = (await client.post("/v1/extractions", json=POSTED)).headers["location"]
        assert_problem(await review(client, "accept", note="Fine."), 422, "no record")
        fields = (await review(client, "accept", data=RIGHT)).json()["fields"]
    assert [field["source"] for field in fields.values()] == ["reviewer", "reviewer"]


@pytest.mark.parametrize("more", [{"note": "It lists none."}, {"data": RIGHT | {"items": ["Total"]}}])
async def test_an_incomplete_candidate_takes_a_correction_or_a_note(on_sqlite, more):
    schema = closed(vendor=STRING, total=NUMBER, items={"type": "array", "items": STRING})
    looping = reply(dumps(RIGHT | {"items": ["Tea"] * 30}), Finish.REPETITION)
    async with serving(on_sqlite, ScriptedEngine(looping)) as client:
        await client.service.contracts.add("default", "long", 1, schema | {"required": list(RIGHT)})
        submitted = await client.post("/v1/extractions", json=POSTED | {"contract": "long"})
        client.item = submitted.headers["location"]
        refused = await review(client, "accept")
        assert_problem(refused, 422, "`note`")
        assert [(each["code"], *each["paths"]) for each in refused.json()["findings"]] == [
            ("incomplete", "/items")
        ]
        assert (await review(client, "accept", **more)).json()["status"] == "accepted"
