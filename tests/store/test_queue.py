import asyncio

import pytest
from sqlalchemy import event

from assay.findings import Status
from assay.store import extractions, identities, queue
from assay.store.columns import new_id
from assay.store.database import open_database
from assay.store.queue import Lane

LAPSED, LONG = -1, 600


@pytest.fixture
async def database(on_each_database):
    async with open_database(on_each_database) as database:
        yield database


def add(connection, tenant="a", count=1, lane=Lane.BACKGROUND, delay=0):
    ids = [new_id() for _ in range(count)]
    for id_ in ids:
        columns = {"id": id_, "contract_name": "bill", "contract_digest": "d"}
        sent = {"text": "", "inputs": {}, "metadata": {}}
        extractions.add(connection, tenant, columns, sent, lane=lane, delay=delay)
    return ids


def claim(connection, most=100, seconds=LONG, among=None):
    return queue.claim(connection, list(Lane), most, seconds, among)


async def test_workers_claiming_at_once_never_get_the_same_extraction(database, on_each_database):
    ids = await database.write(add, count=60)
    async with open_database(on_each_database) as other:
        claims = await asyncio.gather(*(each.write(claim, 5) for each in [database, other] * 8))
    assert sorted(row.id for _, rows in claims for row in rows) == ids


async def test_a_worker_whose_lease_was_taken_over_can_do_nothing(database):
    [id_] = await database.write(add)
    stale, _ = await database.write(claim, seconds=LAPSED)
    assert await database.write(queue.recover) == 1
    fresh, _ = await database.write(claim)

    assert await database.write(queue.renew, [(id_, stale)], LONG) == set()
    assert not await database.write(queue.release, id_, stale, delay=0, erred=False)
    assert await database.write(queue.finish, id_, stale, Status.FAILED, None) is None
    assert await database.write(queue.finish, id_, fresh, Status.ACCEPTED, "checks")
    assert await database.write(queue.finish, id_, fresh, Status.FAILED, None) is None
    assert (await database.read(extractions.find, "a", id_)).status == "accepted"


async def test_a_lease_that_is_renewed_in_time_is_not_recovered(database):
    kept, dropped = await database.write(add, count=2)
    lease, _ = await database.write(claim, seconds=LAPSED)
    assert await database.write(queue.renew, [(kept, lease)], LONG) == {(kept, lease)}
    await database.write(queue.recover)
    assert [row.id for row in (await database.write(claim))[1]] == [dropped]


async def test_each_crash_after_the_first_narrows_an_extractions_company(database):
    await database.write(add)
    lanes = []
    for _ in range(5):
        _, [row] = await database.write(claim, seconds=LAPSED)
        lanes.append(row.lane)
        await database.write(queue.recover)
    assert lanes == [Lane.BACKGROUND, Lane.BACKGROUND, Lane.SUSPECT, Lane.ALONE, Lane.ALONE]


async def test_a_tenant_that_arrives_behind_a_backlog_takes_turns_with_it(database):
    await database.write(add, "busy", 50)
    await database.write(claim, 20)
    await database.write(add, "quiet", 3)
    _, rows = await database.write(claim, 6)
    assert sorted(row.tenant for row in rows) == ["busy"] * 3 + ["quiet"] * 3


async def test_work_that_is_not_yet_due_is_only_for_the_process_that_reserved_it(database):
    mine, _ = await database.write(add, count=2, delay=LONG)
    assert (await database.write(claim))[1] == []
    lease, [row] = await database.write(claim, among=[mine])
    assert row.id == mine
    await database.write(queue.release, mine, lease, delay=LONG, erred=False)
    assert (await database.write(claim, among=[mine]))[1] == []


async def test_no_statement_walks_through_finished_extractions(on_sqlite):
    def plans(connection):
        ran = []
        event.listen(connection, "before_cursor_execute", lambda *call: ran.append(call[2:4]))
        [id_] = add(connection)
        queue.backlog(connection, "a")
        extractions.find_by_idempotency(connection, "a", "key")
        lease, _ = claim(connection)
        queue.renew(connection, [(id_, lease)], LONG)
        queue.recover(connection)
        queue.has_suspects(connection, None)
        queue.finish(connection, id_, lease, Status.NEEDS_REVIEW, None)
        for status, name in [(None, None), (Status.NEEDS_REVIEW, None), (None, "bill")]:
            extractions.page(connection, "a", status=status, name=name, version=None, after=id_, limit=9)
        identities.have_others_accepted(connection, "a", "bill", "0", 0)
        extractions.erase(connection, "a", id_)
        explain = connection.exec_driver_sql
        return [
            row.detail for sql, values in list(ran) for row in explain(f"EXPLAIN QUERY PLAN {sql}", values)
        ]

    async with open_database(on_sqlite) as database:
        steps = await database.write(plans)
    assert [step for step in steps if step.startswith(("SCAN", "USE TEMP"))] == []
    assert any("extractions_queued_by_tenant (tenant=? AND lane=?)" in step for step in steps)
