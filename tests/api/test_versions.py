"""The diff, the canary, old records as a newer version, and running a document again."""

from collections import Counter

import pytest

from assay.workflow.contracts.policies import Canary
from support.records import NULLABLE, NUMBER, STRING, closed
from support.scripted import ScriptedEngine
from support.service import assert_problem, bearer, everything_stored, serving
from support.versions import FIRST, KIND, SECOND, document, read, review, store

THIRD = {
    "schema": closed(
        supplier=STRING, total=NUMBER | {"maximum": 500}, kind=KIND, payer=NULLABLE, version={"const": 3}
    ),
    "migrate": {"from": 2, "set": {"/supplier": "data.vendor"}, "remove": ["/vendor"]},
}
RECORD = {"vendor": "Zanzibar Traders", "total": 40, "kind": "goods"}


@pytest.fixture
async def client(on_sqlite):
    async with serving(on_sqlite, ScriptedEngine(read)) as client:
        await store(client.service, FIRST, SECOND, THIRD)
        yield client


async def submit(client, total=40, contract="bill", key=None, **more):
    body = {"contract": contract, "text": document(total), **more}
    response = await client.post(
        "/v1/extractions", json=body, headers={"Idempotency-Key": key} if key else {}
    )
    assert response.status_code == 200, response.text
    return response.json()


async def try_out(client, version, share):
    return await client.patch(
        "/v1/contracts/bill/policy", json={"canary": {"version": version, "share": share}}
    )


async def test_the_diff_is_from_the_live_version_and_follows_a_chain_of_migrations(client):
    found = (await client.get("/v1/contracts/bill/diff?new=2")).json()
    assert (found["old"], found["new"], found["breaks"]) == ("bill@1", "bill@2", ["strict"])
    changes = (await client.get("/v1/contracts/bill/diff?old=1&new=3")).json()["changes"]
    assert [each["path"] for each in changes if "stored" in each["breaks"]] == ["/total"]
    assert "stored" in (await client.get("/v1/contracts/bill/diff?old=2&new=1")).json()["breaks"]
    assert_problem(await client.get("/v1/contracts/bill/diff?new=9"), 404, "bill@9")


async def test_a_migration_that_cannot_work_is_refused_when_it_is_stored(client):
    for migrate, cause in [
        ({"from": 1, "set": {"/payer": "data.payor"}}, "payor"),
        ({"from": 1, "set": {"/payer": "7"}}, "refuses this value"),
        ({"from": 1, "remove": ["/total"]}, "requires `/total`"),
        ({"from": 4}, "a lower one"),
    ]:
        response = await client.put("/v1/contracts/bill/versions/4", json=SECOND | {"migrate": migrate})
        assert_problem(response, 422, cause)


def test_a_canary_draws_its_share_and_keeps_a_key_as_the_share_grows():
    keys = [f"key-{n}" for n in range(4000)]
    few, more = ({key for key in keys if Canary(version=2, share=share).draws(key)} for share in (0.1, 0.5))
    assert few < more
    assert len(few) == pytest.approx(400, abs=60)
    assert len(more) == pytest.approx(2000, abs=100)


async def test_a_canary_takes_only_from_the_bare_name_and_a_key_keeps_its_version(client):
    await try_out(client, 2, 0.5)
    first = [await submit(client, key=str(n)) for n in range(12)]
    assert Counter(each["contract"] for each in first).keys() == {"bill@1", "bill@2"}
    await try_out(client, 2, 1)
    assert [await submit(client, key=str(n)) for n in range(12)] == first
    assert (await submit(client))["contract"] == "bill@2"
    assert (await submit(client, contract="bill@1"))["contract"] == "bill@1"


async def test_a_canary_never_makes_a_good_request_fail(client):
    needs_more = FIRST | {"inputs": closed(order=STRING)}
    await client.put("/v1/contracts/bill/versions/4", json=needs_more)
    await try_out(client, 4, 1)
    assert (await submit(client))["contract"] == "bill@1"
    assert_problem(await try_out(client, 1, 0.5), 422, "live already")
    assert_problem(await try_out(client, 9, 0.5), 422, "doesn't exist")


async def test_the_comparison_shows_a_jump_in_other_as_the_model_gave_it(on_each_database):
    async with serving(on_each_database, ScriptedEngine(read)) as client:
        await store(client.service, FIRST, FIRST | {"prompt": "Call it other."})
        await review(client.service, [1])
        await submit(client)
        await try_out(client, 2, 1)
        doubted = await submit(client, 9500)
        corrected = {"decision": "accept", "data": RECORD | {"total": 9500}, "note": "Goods."}
        (await client.post(f"/v1/extractions/{doubted['id']}/review", json=corrected)).raise_for_status()
        live, canary = (await client.get("/v1/contracts/bill/comparison")).json()["versions"]
    assert [each["count"] for each in live["enums"]["/kind"]] == [2, 0]
    assert canary["enums"]["/kind"] == [{"value": "goods", "count": 0}, {"value": "other", "count": 1}]
    assert (live["review_rate"]["value"], canary["review_rate"]["value"]) == (0.5, 1)
    assert [live["layers"][layer]["value"] for layer in ("evidence", "rules")] == [1, 0.5]
    assert live["tokens_per_extraction"]["value"] > 100


async def test_an_old_record_reads_as_a_newer_version_and_stays_as_stored(client):
    old = await submit(client)
    stored = await everything_stored(client.service)
    shown = (await client.get(f"/v1/extractions/{old['id']}?as_version=3")).json()
    assert (shown["contract"], shown["shown_as"]) == ("bill@1", "bill@3")
    assert shown["data"] == {
        "supplier": "Zanzibar Traders",
        "total": 40,
        "kind": "goods",
        "payer": None,
        "version": 3,
    }
    assert shown["fields"]["/total"] == old["fields"]["/total"]
    assert shown["fields"]["/supplier"] == old["fields"]["/vendor"]
    assert shown["fields"]["/payer"] == {"source": "migration", "confidence": None, "evidence": []}
    assert "/vendor" not in shown["fields"]
    assert (await client.get(f"/v1/extractions/{old['id']}")).json() == old
    assert (await client.get(f"/v1/extractions/{old['id']}?as_version=1")).json()["data"] == RECORD
    assert await everything_stored(client.service) == stored


async def test_a_renamed_value_keeps_its_evidence_and_findings_under_a_version_with_no_migration(client):
    schema = closed(vendor=STRING, gross=NUMBER, total=NUMBER, kind=KIND)
    migrate = {"from": 1, "rename": {"/total": "/gross"}, "set": {"/total": "9500"}}
    await client.put("/v1/contracts/bill/versions/4", json={"schema": schema, "migrate": migrate})
    await client.put("/v1/contracts/bill/versions/5", json={"schema": schema, "prompt": "Be brief."})
    old = await submit(client, 9500)
    shown = (await client.get(f"/v1/extractions/{old['id']}?as_version=5")).json()
    assert (shown["candidate"]["gross"], shown["fields"]["/gross"]) == (9500, old["fields"]["/total"])
    assert (shown["candidate"]["total"], shown["fields"]["/total"]["source"]) == (9500, "migration")
    assert (old["findings"][0]["paths"], shown["findings"][0]["paths"]) == (["/total"], ["/gross"])


async def test_a_record_that_does_not_fit_the_version_is_never_given_as_its_data(client):
    await submit(client)
    too_large = await submit(client, 600)
    await submit(client, 9500)
    assert_problem(await client.get(f"/v1/extractions/{too_large['id']}?as_version=3"), 422, "/total")
    doubted, misfit, fitting = (await client.get("/v1/extractions?contract=bill&as_version=3")).json()[
        "items"
    ]
    assert (doubted["data"], doubted["candidate"]["version"]) == (None, 3)
    assert (misfit["data"], misfit["shown_as"], misfit["findings"][0]["code"]) == (None, None, "not_migrated")
    assert fitting["data"]["version"] == 3


async def test_reading_as_another_version_says_why_it_cannot(client):
    newer, inline = await submit(client, contract="bill@2"), await submit(client, contract=FIRST)
    assert_problem(await client.get(f"/v1/extractions/{newer['id']}?as_version=1"), 422, "only forwards")
    assert_problem(await client.get(f"/v1/extractions/{newer['id']}?as_version=9"), 404, "bill@9")
    assert_problem(await client.get(f"/v1/extractions/{inline['id']}?as_version=2"), 422, "named contract")
    assert_problem(await client.get("/v1/extractions?as_version=2"), 422, "`contract`")


async def test_a_version_that_only_widens_the_schema_needs_no_migration(client):
    wider = FIRST | {"schema": closed(vendor=NULLABLE, total=NUMBER, kind=KIND)}
    await client.put("/v1/contracts/bill/versions/4", json=wider)
    old = await submit(client)
    assert (await client.get(f"/v1/extractions/{old['id']}?as_version=4")).json()["data"] == RECORD
    await client.put(
        "/v1/contracts/bill/versions/5", json=SECOND | {"migrate": SECOND["migrate"] | {"from": 4}}
    )
    shown = (await client.get(f"/v1/extractions/{old['id']}?as_version=5")).json()
    assert shown["data"] == RECORD | {"payer": None}


async def test_running_a_document_again_makes_a_new_extraction_linked_to_the_old(client):
    old = await submit(client, metadata={"row": 17})
    url, key = f"/v1/extractions/{old['id']}/reruns", {"Idempotency-Key": "again"}
    new = (await client.post(url, json={"contract": "bill@2"}, headers=key)).json()
    assert (new["rerun_of"], new["contract"], new["metadata"]) == (old["id"], "bill@2", {"row": 17})
    assert new["data"] == RECORD | {"payer": None}
    assert (await client.post(url, json={"contract": "bill@2"}, headers=key)).json() == new
    assert (await client.post(url)).json()["contract"] == "bill@1"
    assert (await client.get(f"/v1/extractions/{old['id']}")).json() == old
    await client.delete(f"/v1/extractions/{old['id']}")
    assert (await client.get(f"/v1/extractions/{new['id']}/document")).json()["text"] == document(40)


async def test_only_a_kept_document_of_ones_own_can_be_run_again(client):
    inline, old = await submit(client, contract=FIRST), await submit(client)
    assert (await client.post(f"/v1/extractions/{inline['id']}/reruns")).json()["contract"] == inline[
        "contract"
    ]
    await client.patch("/v1/contracts/bill/policy", json={"retention_days": 0})
    await client.service.retention.sweep()
    url = f"/v1/extractions/{old['id']}/reruns"
    assert_problem(await client.post(url), 410, "retention")
    assert_problem(await client.post(url, headers=await bearer(client, "other", "admin")), 404)
