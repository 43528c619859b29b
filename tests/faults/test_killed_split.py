"""`assay serve` is killed at every stage of a split, and started again."""

import asyncio
from collections import Counter

import httpx
import pytest

from support.post import as_pdf, invoice
from support.replicas import Replica, stand_in_engine
from support.service import LATER

SCHEMA = {
    "type": "object",
    "description": "An invoice.",
    "properties": {"invoice_number": {"type": "string"}, "total": {"type": "number"}},
}
DOCUMENTS = 12
PAGES = [page for number in range(DOCUMENTS) for page in invoice(100 + number, 500 + number, pages=2)]
RIGHT = [[first, first + 1] for first in range(1, len(PAGES), 2)]


@pytest.mark.timeout(400)
async def test_a_kill_during_a_split_loses_and_doubles_nothing(database_url, tmp_path):
    async def send(key):
        url, headers = f"{replica.url}/v1/bundles?contracts=invoice", LATER | {"Idempotency-Key": key}
        return (await client.post(url, content=as_pdf(PAGES), headers=headers)).raise_for_status().json()

    async def until(key, condition):
        async with asyncio.timeout(120):
            while not condition(bundle := await send(key)):  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        return bundle

    stages = {
        "stored": lambda bundle: True,
        "claimed": lambda bundle: bundle["status"] != "queued",
        "cut": lambda bundle: bundle["extractions"],
    }
    with (
        stand_in_engine(tmp_path / "engine.log") as engine,
        Replica(
            tmp_path / "log", database_url=database_url, engine_url=engine.url, lease_seconds=3
        ) as replica,
    ):
        async with httpx.AsyncClient(trust_env=False, timeout=60) as client:
            await replica.listening()
            (
                await client.put(f"{replica.url}/v1/contracts/invoice/versions/1", json=SCHEMA)
            ).raise_for_status()
            before = {}
            for stage, condition in stages.items():
                before[stage] = await until(stage, condition)
                replica.kill()
                replica.start()
                await replica.listening()
            assert (before["claimed"]["status"], before["claimed"]["extractions"]) == ("running", [])
            for stage in stages:
                bundle = await until(stage, lambda bundle: bundle["status"] == "finished")
                assert bundle["id"] == before[stage]["id"]
                assert [each["pages"] for each in bundle["extractions"]] == RIGHT
                assert "failed" not in {each["status"] for each in bundle["extractions"]}
            stored = (await client.get(f"{replica.url}/v1/extractions?limit=1000")).json()["items"]
    assert Counter(each["bundle_id"] for each in stored) == {
        each["id"]: DOCUMENTS for each in before.values()
    }
