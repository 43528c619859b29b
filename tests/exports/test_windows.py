"""From one export to the next, each decision comes exactly once."""

import asyncio
import sqlite3
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from itertools import pairwise, product

import asyncpg
import pytest
from sqlalchemy import event

from assay.findings import Status
from assay.jsonvalues import loads
from assay.settings import Settings
from assay.store import exports, extractions
from assay.store.database import open_database
from assay.store.off_loop import off_loop_if
from assay.store.reach import Reach
from assay.workflow.access.keys import operator
from assay.workflow.records import exporting, settling
from assay.workflow.records.exporting import ExportRequest
from assay.workflow.refusals import Busy, Invalid
from support.exports import add_records
from support.scripted import ScriptedEngine
from support.service import BILL, RIGHT, TOO_LARGE, bill, working

ALL = Reach("default")
HELD = {"status": "needs_review", "decided_at": None}


@asynccontextmanager
async def with_bills(settings):
    async with working(settings, ScriptedEngine(RIGHT)) as service:
        await service.contracts.add("default", "bill", 1, BILL)
        yield service


@pytest.fixture
async def service(on_each_database):
    async with with_bills(on_each_database) as service:
        yield service


async def begin(service, **asked):
    return await service.exporter.begin(ALL, ExportRequest(contract="bill", **asked))


async def lines_of(export):
    return [loads(line) async for piece in export.pieces for line in piece.splitlines()]


async def ids_and_end(service, **asked):
    export = await begin(service, **asked)
    return [line["id"] for line in await lines_of(export)], export.until


async def extracted(service, reply=RIGHT):
    service.engine.script = [reply]
    return (await service.wait("default", await service.submit("default", bill(contract="bill")))).id


@asynccontextmanager
async def deciding_slowly(settings, id_):
    """Another replica has stamped a decision, and commits it when the block ends."""
    loop = asyncio.get_running_loop()
    stamped, may_commit = asyncio.Event(), asyncio.Event()

    def wait():
        loop.call_soon_threadsafe(stamped.set)
        asyncio.run_coroutine_threadsafe(may_commit.wait(), loop).result()

    def decide(connection):
        extractions.decide(connection, id_, Status.NEEDS_REVIEW, Status.ACCEPTED, "reviewer")
        off_loop_if(True, wait)

    async with open_database(settings) as database:
        deciding = asyncio.create_task(database.write(decide))
        await stamped.wait()
        try:
            yield
        finally:
            may_commit.set()
            await deciding


@pytest.mark.parametrize("has_own_time", [False, True])
async def test_a_decision_that_commits_late_is_not_missed(service, has_own_time):
    (late,) = await add_records(service, "bill", [RIGHT], **HELD)
    async with deciding_slowly(service.settings, late):
        await asyncio.sleep(0.01)
        first = asyncio.create_task(ids_and_end(service, until=datetime.now(UTC) if has_own_time else None))
        await asyncio.wait([first], timeout=0.5)  # An export that didn't wait would end meanwhile.
    ids, end = await first
    assert (ids, (await ids_and_end(service, since=end))[0]) == ([late], [])


async def test_on_postgresql_others_decide_while_an_export_waits_and_it_gives_up_in_the_end(
    postgres_url, monkeypatch
):
    async with with_bills(Settings(database_url=postgres_url)) as service:
        (late,) = await add_records(service, "bill", [RIGHT], **HELD)
        async with deciding_slowly(service.settings, late):
            waiting = asyncio.create_task(ids_and_end(service))
            await asyncio.sleep(0.2)
            meanwhile = await extracted(service)
            monkeypatch.setattr(settling, "PATIENCE_SECONDS", 0)
            with pytest.raises(Busy):
                await begin(service)
        ids, end = await waiting
        assert ids + (await ids_and_end(service, since=end))[0] == [late, meanwhile]


async def test_postgresql_stamps_a_decision_only_once_it_has_locked_the_table(postgres_url):
    """`open_writers` relies on it, for a statement that is new and for one that has been prepared."""
    async with (
        with_bills(Settings(database_url=postgres_url)) as service,
        open_database(service.settings) as one,
    ):
        other = await asyncpg.connect(postgres_url)
        for id_ in await add_records(service, "bill", [RIGHT] * 2, **HELD):
            async with other.transaction():
                await other.execute("LOCK extractions IN SHARE MODE")
                decision = (id_, Status.NEEDS_REVIEW, Status.ACCEPTED, "reviewer")
                deciding = asyncio.create_task(one.write(extractions.decide, *decision))
                await asyncio.sleep(0.2)
                released = await other.fetchval("SELECT date_part('epoch', clock_timestamp())")
            await deciding
            assert await other.fetchval("SELECT decided_at FROM extractions WHERE id = $1", id_) >= released
        await other.close()


async def test_exports_that_race_with_workers_give_each_record_once(service):
    work = asyncio.gather(*(extracted(service) for _ in range(60)))
    seen, end, is_last = [], None, False
    while not is_last:
        is_last = work.done()
        ids, end = await ids_and_end(service, since=end)
        seen += ids
    assert sorted(seen) == sorted(await work)


async def test_decisions_of_one_instant_are_paged_through(service):
    ids = await add_records(service, "bill", [RIGHT] * 450, decided_at=1_700_000_000.1234567)
    assert (await ids_and_end(service))[0] == ids


async def test_a_window_agrees_with_the_time_of_decision_as_it_is_shown(service):
    for tenth in range(40):  # Of a millisecond, so that some lie on the border between two.
        await add_records(service, "bill", [RIGHT], decided_at=1_700_000_000 + tenth / 10_000)
    every = await lines_of(await begin(service))
    start = datetime.fromtimestamp(1_700_000_000, UTC)
    borders = [start + timedelta(microseconds=each) for each in (0, 1000, 1400, 2000, 2600, 3000, 4000, 5000)]
    for since, until in pairwise(borders):
        within = [line["id"] for line in every if since <= datetime.fromisoformat(line["decided_at"]) < until]
        assert (await ids_and_end(service, since=since, until=until))[0] == within
    assert len(every) == 40


async def test_a_record_comes_when_it_is_approved_and_again_as_a_revision_after_a_report(service):
    id_, reviewer = await extracted(service, TOO_LARGE), operator("default")
    ids, end = await ids_and_end(service)
    assert ids == []
    for revision in (1, 2):
        await service.reviewing.decide(reviewer, id_, "accept", data=RIGHT, note="Right.")
        export = await begin(service, since=end)
        assert [(line["id"], line["revision"]) for line in await lines_of(export)] == [(id_, revision)]
        assert (export.records, export.revised) == (1, revision - 1)
        await service.reviewing.report(reviewer, id_, "Wrong.")
        ids, end = await ids_and_end(service, since=export.until)
        assert ids == []
    assert (await ids_and_end(service, since=end, statuses=["needs_review"]))[0] == [id_]


async def test_what_changes_during_an_export_is_left_for_the_next(service, monkeypatch):
    monkeypatch.setattr(exporting, "_BATCH_CHARACTERS", 1)
    first, erased, reported, revised = [await extracted(service) for _ in range(4)]
    reviewer, export = operator("default"), await begin(service)
    while first.encode() not in await anext(export.pieces):
        pass
    await service.records.erase("default", erased)
    for id_ in (reported, revised):
        await service.reviewing.report(reviewer, id_, "Wrong.")
    await service.reviewing.decide(reviewer, revised, "accept", data=RIGHT, note="Right.")
    assert await lines_of(export) == []
    assert (await ids_and_end(service, since=export.until))[0] == [revised]


async def test_a_window_never_ends_in_the_future(service):
    soon = datetime.now(UTC) + timedelta(seconds=0.3)
    assert datetime.now(UTC) < (await begin(service, until=soon)).until <= datetime.now(UTC)
    for asked in ({"until": soon + timedelta(hours=1)}, {"since": soon + timedelta(hours=1)}):
        with pytest.raises(Invalid, match=r"in the future|later than"):
            await begin(service, **asked)


async def test_a_reader_who_pauses_holds_nothing_of_the_databases(on_sqlite):
    async with with_bills(on_sqlite) as service:
        await add_records(service, "bill", [RIGHT] * 450)
        paused = [await begin(service) for _ in range(12)]  # More than there are connections.
        for export in paused:
            while not await anext(export.pieces):
                pass
        assert len((await ids_and_end(service))[0]) == 450
        outside = sqlite3.connect(on_sqlite.data_dir / "assay.db")
        assert outside.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0
        outside.close()
        for export in paused:
            await export.pieces.aclose()


async def test_each_page_is_found_from_an_index_in_its_order(on_sqlite):
    def plan(connection, scope, after):
        ran = []
        event.listen(connection, "before_cursor_execute", lambda *call: ran.append(call[2:4]), once=True)
        exports.page(connection, scope, after, 9)
        return connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {ran[0][0]}", ran[0][1]).all()

    last = exports.ListedRow("a", None, 1.0, "{}", None, 0, 0)
    async with open_database(on_sqlite) as database:
        for submitter, version, status, after in product(
            (None, "ada"), (None, 1), (Status.ACCEPTED, Status.NEEDS_REVIEW), (None, last)
        ):
            reach = Reach("t", frozenset("a"), submitter)
            scope = exports.ExportScope(
                reach=reach, version=version, digest=None, status=status, since=0, until=9
            )
            steps = await database.read(plan, scope, after)
            (choosing,) = [step.id for step in steps if step.detail.startswith("LIST SUBQUERY")]
            (finding,) = [step.detail for step in steps if step.parent == choosing]  # And no sorting.
            assert finding.startswith("SEARCH")
            assert ">" in finding or after is None
