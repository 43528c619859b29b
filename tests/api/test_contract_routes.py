import asyncio

import pytest

from assay.contracts.bundled import bundled_contracts
from assay.learning.gate import DEFAULT_MIN_CONFIDENCE
from support.scripted import ScriptedEngine
from support.service import BILL, RIGHT, TEXT, assert_problem, serving

YAML = """
type: object
properties:
  vendor: {type: string}
  total: {type: number, maximum: 10000.10}
  a: {type: boolean}
"""


@pytest.fixture
async def client(on_each_database):
    async with serving(on_each_database, ScriptedEngine(RIGHT)) as client:
        yield client


async def meaning_of(client, contract):
    return (await client.post("/v1/extractions", json={"contract": contract, "text": TEXT})).json()[
        "contract"
    ]


async def test_a_version_keeps_its_order_and_its_numbers_and_never_changes(client, on_each_database):
    url = "/v1/contracts/bill/versions/1"
    first, second = await client.put(url, content=YAML), await client.put(url, content=YAML)
    assert (first.status_code, second.status_code) == (201, 200)
    assert_problem(await client.put(url, json=BILL), 409, "new version")

    async with serving(on_each_database, ScriptedEngine(RIGHT)) as replica:
        read = await replica.get(url)
    assert read.text == first.text
    assert '"maximum":10000.10' in read.text
    assert list(read.json()["contract"]["properties"]) == ["vendor", "total", "a"]
    total = next(field for field in read.json()["enforcement"] if field["path"] == "/total")
    assert (total["origin"], total["keywords"]) == ("document", {"type": "grammar", "maximum": "validator"})


async def test_of_two_contents_racing_for_a_version_one_wins(client):
    puts = [client.put("/v1/contracts/bill/versions/1", json=BILL | {"prompt": str(n)}) for n in range(4)]
    assert sorted(each.status_code for each in await asyncio.gather(*puts)) == [201, 409, 409, 409]


async def test_an_unusable_contract_is_refused_with_the_path_at_fault(client):
    empty = {"schema": {"type": "object", "properties": {"kind": {"enum": []}}, "required": ["kind"]}}
    refused = await client.put("/v1/contracts/bill/versions/1", json=empty)
    assert_problem(refused, 422)
    assert refused.json()["errors"][0]["path"].startswith("/schema/properties/kind")
    assert_problem(await client.get("/v1/contracts/bill/versions/1"), 404)
    assert_problem(await client.put("/v1/contracts/inline/versions/1", json=BILL), 422)
    assert_problem(await client.put(f"/v1/contracts/bill/versions/{2**40}", json=BILL), 422)


async def test_a_bare_name_is_the_first_version_stored_or_the_newest_bundled(client):
    for version in (2, 3, 1):
        await client.put(f"/v1/contracts/bill/versions/{version}", json=BILL)
    assert await meaning_of(client, "bill") == "bill@2"
    assert await meaning_of(client, "gst-invoice") == f"gst-invoice@{max(bundled_contracts()['gst-invoice'])}"
    listed = {each.pop("name"): each for each in (await client.get("/v1/contracts")).json()["items"]}
    assert listed.keys() == {"bill", *bundled_contracts()}
    assert listed["bill"] == {"versions": [1, 2, 3], "live_version": 2, "bundled": False}


async def test_a_tenants_own_name_hides_every_bundled_version_but_a_policy_does_not(client):
    await client.put("/v1/contracts/gst-invoice/policy", json={"retention_days": 9})
    assert await meaning_of(client, "gst-invoice@2") == "gst-invoice@2"
    await client.put("/v1/contracts/gst-invoice/versions/1", json=BILL)
    assert await meaning_of(client, "gst-invoice") == "gst-invoice@1"
    assert_problem(await client.get("/v1/contracts/gst-invoice/versions/2"), 404)
    assert (await client.get("/v1/contracts/gst-invoice/policy")).json()["retention_days"] == 9


async def test_put_replaces_a_policy_and_patch_changes_only_what_it_names(client):
    url = "/v1/contracts/bill/policy"
    assert_problem(await client.get(url), 404)
    await client.put("/v1/contracts/bill/versions/1", json=BILL)
    off = dict.fromkeys(["retention_days", "canary", "max_error", "audit_rate"])
    off |= {"redact_paths": [], "counted_paths": [], "min_confidence": DEFAULT_MIN_CONFIDENCE}
    assert (await client.get(url)).json() == off
    await client.put(url, json={"retention_days": 0.5})
    patched = await client.patch(url, json={"redact_paths": ["/vendor"]})
    assert patched.json() == off | {"retention_days": 0.5, "redact_paths": ["/vendor"]}
    replaced = await client.put(url, json={"retention_days": 3, "redact_paths": []})
    assert replaced.json() == off | {"retention_days": 3}
    for wrong in [
        {"retention_days": -1},
        {"retention_days": False},
        {"redact_paths": ["a"]},
        {"retention": 1},
        {"min_confidence": 80},
    ]:
        assert_problem(await client.patch(url, json=wrong), 422)
    assert await meaning_of(client, "bill") == "bill@1"
