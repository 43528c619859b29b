import asyncio
import json

import pytest

from assay.engines.base import EngineUnavailable
from assay.jsonvalues import dumps, loads
from support.scripted import ScriptedEngine
from support.service import BILL, LATER, POSTED, RIGHT, TEXT, TOO_LARGE, Gate, assert_problem, serving

URL = "/v1/extractions"
WITH_INPUT = {
    "type": "object",
    "properties": {"ref": {"type": "integer", "x-assay-origin": "input"}, **BILL["schema"]["properties"]},
    "required": ["ref", "vendor", "total"],
}


@pytest.fixture
async def client(on_sqlite):
    async with serving(on_sqlite, ScriptedEngine(RIGHT), max_body_bytes=200_000) as client:
        await client.put("/v1/contracts/bill/versions/1", json=BILL)
        await client.put("/v1/contracts/with-input/versions/1", json=WITH_INPUT)
        yield client


async def stored(client):
    return (await client.get(URL)).json()["items"]


async def test_a_document_comes_back_as_an_exact_record_with_its_evidence(on_each_database):
    async with serving(on_each_database, ScriptedEngine(RIGHT)) as client:
        digest = (await client.put("/v1/contracts/bill/versions/1", json=BILL)).json()["digest"]
        body = '{"contract": "bill", "text": %s, "metadata": {"z": 0.10, "a": null}}'
        response = await client.post(URL, content=body % dumps(TEXT))
        again = await client.get(response.headers["location"])
        attempts = (await client.get(f"{again.url}/attempts")).json()["items"]

    assert response.status_code == 200
    assert again.text == response.text
    assert '"data":{"vendor":"Zanzibar Traders","total":7400.10}' in response.text
    assert '"metadata":{"z":0.10,"a":null}' in response.text
    shown = loads(response.text)
    assert shown.pop("created_at") <= shown.pop("decided_at")
    assert 0 < shown.pop("confidence") < shown["fields"]["/total"].pop("confidence") < 1
    assert shown["fields"].pop("/total") == {
        "source": "model",
        "evidence": [{"start": 33, "end": 41, "text": "7,400.10", "page": None, "boxes": []}],
    }
    assert list(shown.pop("fields")) == ["/vendor"]
    assert shown == {
        "id": again.url.path.rpartition("/")[2],
        "contract": "bill@1",
        "shown_as": None,
        "rerun_of": None,
        "bundle_id": None,
        "pages": None,
        "duplicate_of": None,
        "status": "accepted",
        "decided_by": "checks",
        "data": RIGHT,
        "candidate": None,
        "findings": [],
        "calibrated": False,
        "usage": {"attempts": 1, "prompt_tokens": 100, "output_tokens": 12},
        "provenance": {
            "contract_digest": digest,
            "model": "scripted",
            "engine": "scripted 1",
            "backend": "llguidance",
        },
        "metadata": loads('{"z": 0.10, "a": null}'),
        "expired_at": None,
    }
    assert [(each["number"], each["purpose"], loads(each["reply"])) for each in attempts] == [
        (1, "first", RIGHT)
    ]


async def test_a_record_that_fails_a_rule_is_only_a_candidate(on_sqlite):
    async with serving(on_sqlite, ScriptedEngine(TOO_LARGE)) as client:
        shown = loads((await client.post(URL, json=POSTED)).text)
    assert (shown["status"], shown["data"], shown["candidate"]) == ("needs_review", None, TOO_LARGE)
    assert (shown["decided_by"], shown["decided_at"]) == (None, None)
    [finding] = shown["findings"]
    assert finding.pop("message")
    assert finding == {"code": "rule_failed", "rule": "small", "paths": ["/total"]}


async def test_metadata_is_never_shown_to_the_model(on_sqlite):
    engine = ScriptedEngine(RIGHT)
    async with serving(on_sqlite, engine) as client:
        await client.post(URL, json=POSTED | {"metadata": {"who": "quokka"}})
    assert "Zanzibar" in repr(engine.requests)
    assert "quokka" not in repr(engine.requests)


async def test_an_inline_contract_can_be_named_by_its_digest_afterwards(client):
    first = (await client.post(URL, json=POSTED)).json()
    second = (await client.post(URL, json={"contract": first["contract"], "text": TEXT})).json()
    assert second["contract"] == f"inline@{first['provenance']['contract_digest']}"
    assert second["status"] == "accepted"


@pytest.mark.parametrize(
    "content_type", ["application/x-www-form-urlencoded", "text/plain", "application/json"]
)
async def test_with_a_contract_in_the_query_any_body_is_the_document(client, content_type):
    text = json.dumps({"text": TEXT, "a": "b=c&d+e%20"})
    query = {"contract": "with-input", "inputs": '{"ref": 4}', "metadata": '{"n": 1}'}
    response = await client.post(URL, params=query, content=text, headers={"content-type": content_type})
    assert (response.json()["data"]["ref"], response.json()["metadata"]) == (4, {"n": 1})
    assert (await client.get(response.headers["location"] + "/document")).json()["text"] == text


async def test_a_file_is_decoded_and_its_contract_may_be_a_name_a_value_or_a_file(client):
    file = {"file": TEXT.replace("\n", "\r\n").encode("utf-16")}
    inputs = {"inputs": '{"ref": 4}'}
    for files, fields in [
        (file, {"contract": "with-input"}),
        (file, {"contract": dumps(WITH_INPUT)}),
        (file | {"contract": f"schema: {dumps(WITH_INPUT)}".encode()}, {}),
    ]:
        response = await client.post(URL, files=files, data=fields | inputs)
        assert loads(response.text)["data"] == {"ref": 4, **RIGHT}
        bare = await client.get(response.headers["location"] + "/document", headers={"accept": "text/plain"})
        assert bare.text == TEXT


@pytest.mark.parametrize("content", [b"%PDF-1.7 ...", b"", b" \n"])
async def test_an_unreadable_file_is_a_stored_failure(client, content):
    shown = (await client.post(URL, params={"contract": "bill"}, content=content)).json()
    assert (shown["status"], [each["code"] for each in shown["findings"]]) == (
        "failed",
        ["unreadable_document"],
    )
    assert await stored(client) == [shown]


async def test_text_and_metadata_come_back_unchanged_whatever_they_hold(on_each_database):
    text = f"\ufeff\x00{TEXT}\r\n\u2028😀\\u0000\x00 "
    async with serving(on_each_database, ScriptedEngine(RIGHT)) as client:
        response = await client.post(URL, json=POSTED | {"text": text, "metadata": {"\x00": "\x00"}})
        location = response.headers["location"]
        assert (await client.get(f"{location}/document")).json() == {"text": text, "pages": [], "unread": []}
        assert (await client.get(location)).json()["metadata"] == {"\x00": "\x00"}
        evidence = response.json()["fields"]["/total"]["evidence"][0]
        assert text[evidence["start"] : evidence["end"]] == "7,400.10"

        extreme = f'{{"a":{10**300},"b":1E+300,"c":-0.0,"d":{"[" * 97}{"]" * 97}}}'
        response = await client.post(URL, params={"metadata": extreme}, json=POSTED)
        assert extreme in (await client.get(response.headers["location"])).text

        half = json.dumps(POSTED | {"text": "\ud83d"})
        assert_problem(await client.post(URL, content=half), 400, "surrogate")
        assert_problem(await client.get(f"{URL}/%00"), 404)
        assert_problem(await client.get(URL, params={"contract": "a\x00"}), 422)
        assert_problem(await client.post(URL, json=POSTED | {"webhook": "http://localhost/\x00"}), 422)


@pytest.mark.parametrize(
    ("sent", "status", "word"),
    [
        ({"content": "Total 5"}, 400, "?contract="),
        ({"content": '{"text": "a", "text": "b"}'}, 400, "twice"),
        ({"content": "[" * 5000}, 400, "deep"),
        ({"json": []}, 422, "object"),
        ({"json": {"contract": "bill"}}, 422, "/text"),
        ({"json": POSTED | {"input": {}}}, 422, "/input"),
        ({"json": POSTED | {"contract": "nothing"}}, 404, "nothing"),
        ({"json": POSTED | {"contract": "bill@2"}}, 404, "bill@2"),
        ({"json": POSTED | {"contract": "bill@99999999999"}}, 422, "name@version"),
        ({"json": POSTED | {"contract": {"schema": {"$ref": "#"}}}}, 422, "/schema"),
        ({"json": POSTED | {"contract": "with-input"}}, 422, "/inputs/ref"),
        ({"json": POSTED | {"contract": "with-input", "inputs": {"ref": "x"}}}, 422, "/inputs/ref"),
        ({"json": POSTED | {"metadata": {"a": "x" * 70_000}}}, 422, "metadata"),
        ({"json": POSTED | {"webhook": "http://localhost:1/"}}, 422, "ASSAY_WEBHOOK_ALLOW"),
        ({"json": POSTED | {"text": "x" * 200_000}}, 413, "ASSAY_MAX_BODY_BYTES"),
        ({"files": {"other": b"x"}, "data": {"contract": "bill"}}, 422, "`file`"),
        ({"files": [("file", b"x"), ("file", b"y")], "data": {"contract": "bill"}}, 422, "twice"),
        ({"files": {"file": b"x"}, "data": {"contract": "bill", "inputs": "{"}}, 400, "`inputs`"),
        ({"content": "x", "headers": {"content-type": "multipart/form-data"}}, 400, "boundary"),
    ],
)
async def test_a_bad_submission_is_refused_with_its_cause_and_stores_nothing(client, sent, status, word):
    assert_problem(await client.post(URL, **sent), status, word)
    assert await stored(client) == []


async def test_a_body_of_unstated_length_is_read_only_up_to_the_limit(client):
    sent = 0

    async def chunks():
        nonlocal sent
        for sent in range(1, 1000):  # noqa: B007
            yield b"x" * 50_000

    assert_problem(await client.post(URL, params={"contract": "bill"}, content=chunks()), 413)
    assert sent == 5


async def test_the_frameworks_own_errors_are_problem_documents(client):
    assert_problem(await client.get("/nothing"), 404)
    assert_problem(await client.put(URL), 405)
    assert_problem(await client.get(URL, params={"limit": 0}), 422, "/query/limit")


@pytest.mark.parametrize("prefer", ["respond-async", "wait=0", "handling=lenient"])
async def test_a_caller_who_does_not_wait_gets_a_place_to_poll(on_sqlite, prefer):
    gate = Gate()
    async with serving(on_sqlite, ScriptedEngine(gate), wait_seconds=0.05) as client:
        response = await client.post(URL, json=POSTED, headers={"Prefer": prefer})
        assert (response.status_code, response.json()["data"]) == (202, None)
        gate.opened.set()
        await client.service.wait(
            "default", await client.service.records.get("default", response.json()["id"])
        )
        assert (await client.get(response.headers["location"])).json()["status"] == "accepted"


async def test_one_idempotency_key_is_one_extraction_even_in_a_race(on_each_database):
    engine, key = ScriptedEngine(RIGHT), {"Idempotency-Key": "march/17"}
    async with serving(on_each_database, engine) as one, serving(on_each_database, engine) as other:
        answers = await asyncio.gather(
            *(each.post(URL, json=POSTED, headers=key) for each in [one, other] * 8)
        )
        assert {(each.status_code, each.text) for each in answers} == {(200, answers[0].text)}
        for change in [{"text": TEXT + "."}, {"metadata": {"a": 1}}, {"contract": BILL["schema"]}]:
            assert_problem(await one.post(URL, json=POSTED | change, headers=key), 422, "different request")
        assert (len(await stored(one)), len(engine.requests)) == (1, 1)


async def test_a_full_queue_says_when_to_come_back_but_still_knows_its_keys(on_each_database):
    engine, key = ScriptedEngine(RIGHT), LATER | {"Idempotency-Key": "k"}
    engine.outage = EngineUnavailable("The model is loading.")
    async with serving(on_each_database, engine, max_queued=2) as client:
        first = await client.post(URL, json=POSTED, headers=key)
        await client.post(URL, json=POSTED, headers=LATER)
        refused = await client.post(URL, json=POSTED, headers=LATER)
        assert_problem(refused, 429)
        assert int(refused.headers["retry-after"]) > 0
        assert (await client.post(URL, json=POSTED, headers=key)).json()["id"] == first.json()["id"]
        await client.delete(first.headers["location"])
        assert (await client.post(URL, json=POSTED, headers=LATER)).status_code == 202


async def test_streamed_text_is_unvalidated_and_only_the_last_event_has_the_record(client):
    response = await client.post(URL, json=POSTED, headers={"Accept": "text/event-stream"})
    assert response.headers["content-type"].startswith("text/event-stream")
    events = [
        [line.partition(": ")[2] for line in each.splitlines()] for each in response.text.split("\n\n")[:-1]
    ]
    names, (submitted, partial, last) = [name for name, _ in events], [loads(data) for _, data in events]
    assert names == ["submitted", "partial", "extraction"]
    assert submitted == {"id": last["id"]}
    assert partial == {"validated": False, "attempt": 1, "text": dumps(RIGHT, indent=0)}
    assert last["data"] == RIGHT


async def test_the_list_pages_from_newest_to_oldest_and_filters(on_each_database):
    async with serving(on_each_database, ScriptedEngine(RIGHT, RIGHT, TOO_LARGE)) as client:
        await client.put("/v1/contracts/bill/versions/1", json=BILL)
        contracts = ["bill", BILL, "bill", "bill", BILL]
        ids = [(await client.post(URL, json=POSTED | {"contract": each})).json()["id"] for each in contracts]

        async def listed(**query):
            page = (await client.get(URL, params=query)).json()
            return [ids.index(each["id"]) for each in page["items"]], page["next_cursor"]

        first, cursor = await listed(limit=3)
        assert (first, await listed(limit=2, cursor=cursor)) == ([4, 3, 2], ([1, 0], None))
        assert await listed(status="accepted") == ([1, 0], None)
        assert await listed(contract="bill@1", status="needs_review") == ([3, 2], None)
        assert await listed(contract="inline") == ([4, 1], None)
        assert await listed(contract="bill@2") == ([], None)


@pytest.mark.parametrize(
    ("reply", "status", "codes"),
    [
        (dumps(RIGHT), "accepted", []),
        (dumps(RIGHT | {"total": 12}), "needs_review", ["not_in_document"]),
        (f"```{dumps(RIGHT)}```", "needs_review", ["malformed_json"]),
    ],
)
async def test_a_verification_runs_the_checks_alone(client, reply, status, codes):
    shown = loads((await client.post("/v1/verifications", json=POSTED | {"reply": reply})).text)
    assert (shown["status"], [each["code"] for each in shown["findings"]]) == (status, codes)
    assert shown["data"] == (RIGHT if status == "accepted" else None)
    assert (await stored(client), client.service.engine.requests) == ([], [])


async def test_a_burst_does_not_slip_past_the_queues_limit(on_sqlite):
    engine = ScriptedEngine(RIGHT)
    engine.outage = EngineUnavailable("Away.")
    async with serving(on_sqlite, engine, max_queued=5) as client:
        burst = (client.post(URL, json=POSTED, headers=LATER) for _ in range(40))
        assert 1 <= [each.status_code for each in await asyncio.gather(*burst)].count(202) <= 5
