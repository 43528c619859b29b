"""Mistakes that would otherwise pass without a word."""

import gzip

import pytest

from support.scripted import ScriptedEngine
from support.service import BILL, POSTED, RIGHT, TEXT, assert_problem, serving


@pytest.fixture
async def client(on_sqlite):
    async with serving(on_sqlite, ScriptedEngine(RIGHT)) as client:
        await client.put("/v1/contracts/bill/versions/1", json=BILL)
        yield client


async def test_a_path_to_redact_must_be_a_field_of_some_version(client):
    async def redact(path):
        return await client.patch("/v1/contracts/bill/policy", json={"redact_paths": [path]})

    assert_problem(await redact("/vendr"), 422, "Did you mean `/vendor`?")
    assert_problem(await redact("/payers/*/name"), 422, "erase nothing")
    payers = {"type": "array", "items": {"type": "object", "properties": {"name": {"type": "string"}}}}
    await client.put(
        "/v1/contracts/bill/versions/2", json={"type": "object", "properties": {"payers": payers}}
    )
    assert [(await redact(path)).status_code for path in ("/vendor", "/payers/*/name", "/*")] == [200] * 3


async def test_an_unknown_query_parameter_is_refused(client):
    assert_problem(
        await client.post("/v1/extractions?contract=bill&webhok=x", content=TEXT), 422, "`webhook`"
    )
    assert_problem(await client.get("/v1/extractions?state=failed"), 422, "`state`", "`status`")
    assert_problem(
        await client.post("/v1/contracts/bill/promotions?force=true", json={"version": 2}), 422, "none"
    )
    assert_problem(await client.get("/v1/reviews?status=failed"), 422, "`reason`")
    assert_problem(await client.get("/v1/contracts/bill/bound?version=2"), 422, "none")


async def test_a_compressed_body_is_refused_as_such(client):
    sent = {"content": gzip.compress(TEXT.encode()), "headers": {"Content-Encoding": "gzip"}}
    assert_problem(await client.post("/v1/extractions?contract=bill", **sent), 415, "uncompressed")


async def test_a_wrong_method_is_told_all_the_right_ones(client):
    assert (await client.put("/v1/extractions")).headers["allow"] == "GET, POST"
    assert (await client.post("/v1/contracts/bill/policy")).headers["allow"] == "GET, PUT, PATCH"


async def test_a_bound_takes_a_name_audits_and_fields_that_exist(client):
    async def change(name, **policy):
        return await client.patch(f"/v1/contracts/{name}/policy", json=policy)

    assert_problem(await change("bill", counted_paths=["/totl"]), 422, "Did you mean `/total`?")
    assert_problem(await change("bill", max_error=2), 422, "/max_error")
    assert_problem(await change("bill", audit_rate=0), 422, "/audit_rate")
    assert_problem(await change("inline", max_error=0.1), 422, "Store the contract")


async def test_a_submission_is_not_mistaken_for_a_json_document(client):
    url = "/v1/extractions?contract=bill"
    assert_problem(await client.post(url, json={"text": TEXT}), 422, "looks like a submission")
    assert (await client.post(url, json={"text": TEXT, "sender": "Ada"})).status_code == 200


async def test_a_bad_idempotency_key_is_explained_in_words(client):
    response = await client.post("/v1/extractions", json=POSTED, headers={"Idempotency-Key": "k" * 256})
    assert_problem(response, 422, "1 to 255 characters")


@pytest.mark.parametrize(("quality", "answered"), [("0", "application/json"), ("0.5", "text/event-stream")])
async def test_events_are_not_sent_to_a_caller_who_rules_them_out(client, quality, answered):
    accept = {"Accept": f"text/event-stream; q={quality}, application/json;q=0.1"}
    response = await client.post("/v1/extractions", json=POSTED, headers=accept)
    assert response.headers["content-type"].startswith(answered)
