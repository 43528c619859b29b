"""Replicas and their engine are killed again and again while documents keep arriving.

ASSAY_TEST_SUBMISSIONS sets how many. The kills go on for as long as the submissions do.
"""

import asyncio
import itertools
import os
import random
from collections import Counter, defaultdict
from contextlib import ExitStack, suppress

import httpx
import pytest
from sqlalchemy import select

from assay.jsonvalues import loads
from assay.settings import Settings
from assay.store.tables import deliveries, extractions
from assay.workflow.service import open_service
from support.receiver import receiver
from support.replicas import Replica, stand_in_engine
from support.service import BILL, LATER
from support.stand_in import bill_text

SUBMISSIONS = int(os.environ.get("ASSAY_TEST_SUBMISSIONS", "150"))
KILLS = max(3, SUBMISSIONS // 100)
CALLERS = 16
RECOVERY_SECONDS = 60


class Traffic:
    """Callers who send each document, under its own key, until some replica acknowledges it."""

    def __init__(self, replicas, webhook):
        self.acknowledged = {}  # Extraction ids, by the total that the document prints.
        self._replicas = replicas
        self._webhook = webhook
        self._random = random.Random(1)

    async def send(self, totals):
        async def caller():
            for total in pending:
                while total not in self.acknowledged:
                    await self._try(client, total)

        pending = iter(totals)
        async with httpx.AsyncClient(trust_env=False, timeout=30) as client:
            await asyncio.gather(*(caller() for _ in range(CALLERS)))

    async def _try(self, client, total):
        body = {"contract": BILL["schema"], "text": bill_text(total), "webhook": self._webhook}
        headers = {"Idempotency-Key": str(total)} | (LATER if total % 8 else {"Prefer": "wait=1"})
        with suppress(httpx.TransportError):
            if url := self._random.choice(self._replicas).url:
                response = await client.post(f"{url}/v1/extractions", json=body, headers=headers)
                assert response.status_code in (200, 202), response.text
                self.acknowledged[total] = response.json()["id"]
                return
        await asyncio.sleep(0.1)


async def kill_amid_traffic(traffic, totals, victim):
    sending = asyncio.create_task(traffic.send(totals))
    while not sending.done() and sum(total in traffic.acknowledged for total in totals) < len(totals) * 0.7:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    victim.kill()
    if not isinstance(victim, Replica):
        await asyncio.sleep(2)  # Longer than the retries last.
    victim.start()
    if isinstance(victim, Replica):
        await victim.listening()
    await sending


async def rows_once_all_finish(service):
    async with asyncio.timeout(RECOVERY_SECONDS):
        while True:
            rows = await service.database.read(
                lambda connection: connection.execute(select(extractions)).all()
            )
            if not any(row.status in ("queued", "running") for row in rows):
                return rows
            await asyncio.sleep(0.5)


@pytest.mark.timeout(200 + SUBMISSIONS // 2)
async def test_no_acknowledged_extraction_is_lost_or_finished_twice(database_url, tmp_path):
    totals = range(1, SUBMISSIONS + 1)
    async with receiver() as hook:
        with ExitStack() as stack:
            engine = stack.enter_context(stand_in_engine(tmp_path / "engine.log"))
            settings = {"database_url": database_url, "engine_url": engine.url, "webhook_allow": hook.url}
            replicas = [
                stack.enter_context(Replica(tmp_path / f"replica-{n}.log", lease_seconds=3, **settings))
                for n in range(1 if database_url.startswith("sqlite") else 2)
            ]
            await asyncio.gather(*(replica.listening() for replica in replicas))
            traffic = Traffic(replicas, hook.url)
            for turn, victim in zip(range(KILLS), itertools.cycle([replicas[0], engine, replicas[-1]])):
                await kill_amid_traffic(traffic, totals[turn::KILLS], victim)

            async with open_service(Settings(database_url=database_url)) as service:
                rows = await rows_once_all_finish(service)
                unsent = await service.database.read(
                    lambda connection: connection.execute(select(deliveries)).all()
                )
                shown = {row.id: await service.records.get("default", row.id) for row in rows}

    crashes = Counter(row.crashes for row in rows)
    print(f"{SUBMISSIONS} submissions, {KILLS} kills; extractions by crashes survived: {dict(crashes)}")
    assert crashes[0] < SUBMISSIONS, "No kill hit running work."
    assert sorted(shown) == sorted(traffic.acknowledged.values())
    assert {total: shown[id_].data for total, id_ in traffic.acknowledged.items()} == {
        total: {"vendor": "Zanzibar Traders", "total": total} for total in totals
    }
    # Each finish puts a new message in the outbox, where it stays until it has arrived.
    messages = defaultdict(set)
    for each in hook.got:
        messages[loads(each.body)["data"]["id"]].add(each.headers["webhook-id"])
    for each in unsent:
        messages[each.extraction_id].add(each.id)
    assert {id_: len(ids) for id_, ids in messages.items()} == dict.fromkeys(shown, 1)
    for replica in replicas:
        assert " ERROR " not in replica.log.read_text()
