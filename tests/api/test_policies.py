"""A PUT of a policy turns nothing off that it doesn't name."""

import pytest

from assay.workflow.contracts.policies import Policy
from assay.workflow.contracts.registry import Contracts
from support.scripted import ScriptedEngine, written_with
from support.service import BILL, RIGHT, TEXT, assert_problem, serving

URL = "/v1/contracts/bill/policy"
IN_USE = {
    "retention_days": 0,
    "redact_paths": ["/vendor"],
    "canary": {"version": 2, "share": 0.5},
    "max_error": 0.02,
    "counted_paths": ["/total"],
    "audit_rate": 0.5,
    "min_confidence": 0,
}


@pytest.fixture
async def client(on_each_database):
    async with serving(on_each_database, ScriptedEngine(RIGHT)) as client:
        await client.put("/v1/contracts/bill/versions/1", json=BILL)
        await client.put("/v1/contracts/bill/versions/2", json=BILL["schema"])
        yield client


async def test_each_key_in_use_must_be_named_and_may_be_named_as_off(client):
    off = Policy().model_dump()
    assert IN_USE.keys() == off.keys()
    for key in IN_USE:
        await client.put(URL, json=IN_USE)
        rest = {name: value for name, value in IN_USE.items() if name != key}

        assert_problem(await client.put(URL, json=rest), 422, f"reset `{key}`,", "PATCH")
        assert (await client.get(URL)).json() == IN_USE

        assert (await client.put(URL, json=rest | {key: off[key]})).json() == rest | {key: off[key]}
        assert (await client.put(URL, json=rest)).status_code == 200


async def test_a_bound_that_is_set_while_a_put_is_being_checked_is_not_lost(client, monkeypatch):
    versions = Contracts.versions  # The paths are checked against each of them.

    async def check_while_another_sets_a_bound(*arguments):
        await client.patch(URL, json={"max_error": 0.02})
        return await versions(*arguments)

    monkeypatch.setattr(Contracts, "versions", check_while_another_sets_a_bound)
    assert_problem(await client.put(URL, json={"redact_paths": ["/vendor"]}), 422, "`max_error`")
    assert (await client.get(URL)).json()["max_error"] == 0.02


@pytest.mark.parametrize(("name", "contract"), [("bill", "bill"), ("inline", BILL)])
async def test_a_guess_is_held_unless_min_confidence_is_zero(on_each_database, name, contract):
    async with serving(on_each_database, ScriptedEngine(written_with(RIGHT, vendor=0.001))) as client:
        await client.put("/v1/contracts/bill/versions/1", json=BILL)

        async def findings_with(changes):
            (await client.patch(f"/v1/contracts/{name}/policy", json=changes)).raise_for_status()
            extraction = await client.post("/v1/extractions", json={"contract": contract, "text": TEXT})
            return [(each["code"], each["paths"]) for each in extraction.json()["findings"]]

        assert await findings_with({}) == [("low_confidence", ["/vendor"])]
        assert await findings_with({"min_confidence": 0}) == []
        assert await findings_with({"min_confidence": None}) == [("low_confidence", ["/vendor"])]
