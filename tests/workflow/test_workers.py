import asyncio
import logging
import threading

import pytest
from sqlalchemy import select

from assay.engines.base import EngineUnavailable
from assay.store.tables import extractions
from assay.telemetry import QuietFormatter
from assay.workflow.queue import runs, workers
from assay.workflow.queue.workers import AWAITED_IN_A_ROW
from assay.workflow.refusals import NotFound
from assay.workflow.service import open_service
from support.processes import eventually
from support.scripted import ScriptedEngine
from support.service import BILL, RIGHT, Gate, bill, changed, everything_stored, label_of, working


def loading(*script):
    engine = ScriptedEngine(*script)
    engine.outage = EngineUnavailable("The model is loading.")
    return engine


async def counts(service):
    query = select(extractions.c.claims, extractions.c.crashes, extractions.c.errors).order_by(
        extractions.c.id
    )
    return await service.database.read(lambda connection: connection.execute(query).all())


async def outcomes(service, submitted, tenant="t"):
    return [each.status for each in await asyncio.gather(*(service.wait(tenant, each) for each in submitted))]


async def test_nothing_is_claimed_until_the_engine_is_ready(on_each_database):
    engine = loading(RIGHT)
    async with working(on_each_database, engine) as service:
        extraction = await service.wait("t", await service.submit("t", bill()), 0.3)
        assert (extraction.status, await counts(service)) == ("queued", [(0, 0, 0)])
        engine.outage = None
        assert await outcomes(service, [extraction]) == ["accepted"]


async def test_outages_never_count_against_a_document_and_its_attempts_are_kept(
    on_each_database, monkeypatch
):
    extract, left = runs.extract, runs.MAX_CRASHES + 1

    async def answers_then_goes_away(*arguments, **options):
        nonlocal left
        outcome = await extract(*arguments, **options)
        if left := left - 1:
            raise EngineUnavailable("Away.")
        return outcome

    monkeypatch.setattr(runs, "extract", answers_then_goes_away)
    monkeypatch.setattr(runs, "_MAX_DELAY_SECONDS", 0)
    async with working(on_each_database, ScriptedEngine(RIGHT), concurrency=1) as service:
        extraction = await service.wait("t", await service.submit("t", bill()))
        assert (extraction.status, await counts(service)) == ("accepted", [(7, 0, 0)])
        assert [each.number for each in await service.records.attempts("t", extraction.id)] == [*range(1, 8)]
        assert (extraction.usage.attempts, extraction.usage.prompt_tokens) == (7, 700)


async def test_an_unexpected_error_ends_as_a_failure_and_its_message_is_not_logged(on_sqlite, caplog):
    engine = ScriptedEngine(lambda request: KeyError(request.messages[-1].content))
    async with working(on_sqlite, engine) as service:
        extraction = await service.wait("t", await service.submit("t", bill()))
    assert (extraction.status, extraction.findings[0].code) == ("failed", "internal_error")
    assert len(engine.requests) == runs.MAX_ERRORS
    assert caplog.record_tuples[0][1:] == (logging.ERROR, f"Extraction {extraction.id} raised an error.")
    logged = QuietFormatter().format(caplog.records[0])
    assert "Zanzibar" in caplog.text
    assert "Zanzibar" not in logged
    assert logged.endswith("KeyError")


async def test_waiting_callers_go_first_but_cannot_starve_background_work(on_each_database):
    engine = loading(RIGHT)
    async with working(on_each_database, engine, concurrency=1) as service:
        submitted = [await service.submit("t", bill("later")) for _ in range(2)]
        submitted += [
            await service.submit("t", bill("now"), awaited=True) for _ in range(AWAITED_IN_A_ROW + 1)
        ]
        engine.outage = None
        await outcomes(service, submitted)
    assert list(map(label_of, engine.requests)) == ["now"] * AWAITED_IN_A_ROW + ["later", "now", "later"]


async def test_a_caller_who_stops_waiting_stops_going_first(on_each_database):
    engine = loading(RIGHT)
    async with working(on_each_database, engine, concurrency=1) as service:
        gone = await service.wait("t", await service.submit("t", bill("gone"), awaited=True), 0)
        waiting = await service.submit("t", bill("waiting"), awaited=True)
        engine.outage = None
        await outcomes(service, [gone, waiting])
    assert list(map(label_of, engine.requests)) == ["waiting", "gone"]


async def test_no_more_run_at_once_than_the_engine_has_room_for(on_sqlite):
    gate = Gate()
    async with working(on_sqlite, ScriptedEngine(gate), concurrency=3) as service:
        submitted = [await service.submit("t", bill()) for _ in range(8)]
        await eventually(lambda: gate.held == 3)
        assert [claims for claims, *_ in await counts(service)] == [1] * 3 + [0] * 5
        gate.opened.set()
        assert await outcomes(service, submitted) == ["accepted"] * 8


async def test_tenants_share_no_prefix_cache_and_each_keeps_its_own_across_processes(on_sqlite):
    engine = ScriptedEngine(RIGHT)
    for tenant in ("a", "b", "a"):
        async with working(on_sqlite, engine) as service:
            await service.wait(tenant, await service.submit(tenant, bill()))
    a, b, a_again = (request.cache_salt for request in engine.requests)
    assert a == a_again != b


async def test_queued_work_keeps_the_contract_that_it_was_submitted_under(on_each_database):
    async with open_service(on_each_database) as service:
        await service.contracts.add("t", "bill", 1, BILL | {"prompt": "Mind the gap."})
        extraction = await service.submit("t", bill(contract="bill"))
    engine = ScriptedEngine(RIGHT)
    async with working(on_each_database, engine) as service:
        assert (await service.wait("t", extraction)).contract == "bill@1"
    assert "Mind the gap." in repr(engine.requests)


async def test_a_run_that_outlasts_its_lease_keeps_it(on_each_database):
    gate = Gate()
    engine = ScriptedEngine(gate)
    async with working(on_each_database, engine, lease_seconds=1) as service:
        extraction = await service.wait("t", await service.submit("t", bill()), 2)
        gate.opened.set()
        assert (await outcomes(service, [extraction]), await counts(service)) == (["accepted"], [(1, 0, 0)])


async def test_erasing_a_running_extraction_stops_the_model_and_leaves_nothing(on_each_database):
    gate = Gate()
    async with working(on_each_database, ScriptedEngine(gate), lease_seconds=1) as service:
        extraction = await service.submit("t", bill())
        await eventually(lambda: gate.held)
        await service.records.erase("t", extraction.id)
        with pytest.raises(NotFound):
            await service.wait("t", extraction)
        assert not gate.held
        assert extraction.id not in await everything_stored(service)


async def test_draining_finishes_what_is_running_and_starts_no_more(on_each_database):
    gate = Gate()
    async with working(on_each_database, ScriptedEngine(gate), concurrency=1, drain_seconds=600) as service:
        submitted = [await service.submit("t", bill()) for _ in range(2)]
        await eventually(lambda: gate.held)
        running, queued = (asyncio.create_task(service.wait("t", each)) for each in submitted)
        draining = asyncio.create_task(service.drain())
        assert (await queued).status == "queued"
        gate.opened.set()
        await draining
        assert (await running).status == "accepted"
        assert await counts(service) == [(1, 0, 0), (0, 0, 0)]


async def test_what_outlasts_the_drain_is_handed_back_uncounted(on_each_database):
    gate = Gate()
    async with working(on_each_database, ScriptedEngine(gate), drain_seconds=0.05) as service:
        extraction = await service.submit("t", bill())
        await eventually(lambda: gate.held)
        caller = asyncio.create_task(service.wait("t", extraction))
        await service.drain()
        assert ((await caller).pending, gate.held) == (True, 0)
        assert (await service.records.get("t", extraction.id)).status == "queued"
        assert await counts(service) == [(1, 0, 0)]


async def test_a_process_that_works_only_on_its_own_and_a_server_leave_each_other_alone(on_each_database):
    servers, commands = loading(RIGHT), ScriptedEngine(RIGHT)
    async with (
        working(on_each_database, servers) as server,
        working(on_each_database, commands, own_only=True) as command,
    ):
        theirs = await server.submit("t", bill("theirs"))
        await command.wait("t", await command.submit("t", bill("first")))
        commands.outage, servers.outage = servers.outage, None
        second = await command.submit("t", bill("second"))
        await server.wait("t", theirs)
        commands.outage = None
        await command.wait("t", second)
    assert list(map(label_of, servers.requests)) == ["theirs"]
    assert list(map(label_of, commands.requests)) == ["first", "second"]


async def test_an_interrupted_command_resumes_by_its_idempotency_keys(on_each_database):
    gate, settings = Gate(), changed(on_each_database, concurrency=1)
    files = [bill(n, idempotency_key=str(n)) for n in range(3)]
    async with working(settings, ScriptedEngine(RIGHT, gate), own_only=True) as service:
        ids = [(await service.submit("t", each)).id for each in files]
        await eventually(lambda: gate.held)
    engine = ScriptedEngine(RIGHT)
    async with working(settings, engine, own_only=True) as service:
        again = [await service.submit("t", each) for each in files]
        assert ([each.id for each in again], await outcomes(service, again)) == (ids, ["accepted"] * 3)
    assert list(map(label_of, engine.requests)) == ["1", "2"]


@pytest.fixture
def no_polls(monkeypatch):
    monkeypatch.setattr(workers, "_POLL_SECONDS", 3600)


async def idle(service):
    """Once the first claim has found the queue empty."""
    await eventually(lambda: not service._workers._more_may_wait)


async def test_awaited_work_is_stored_leased_while_there_is_room(on_each_database, no_polls):
    gate = Gate()
    async with working(on_each_database, ScriptedEngine(gate), concurrency=2) as service:
        await idle(service)
        submitted = await asyncio.gather(*(service.submit("t", bill(), awaited=True) for _ in range(3)))
        assert sorted(each.status for each in submitted) == ["queued", "running", "running"]
        await eventually(lambda: gate.held == 2)
        assert sorted(await counts(service)) == [(0, 0, 0), (1, 0, 0), (1, 0, 0)]
        gate.opened.set()
        assert await outcomes(service, submitted) == ["accepted"] * 3


async def test_work_that_starts_at_once_gets_its_inputs_and_overtakes_nothing(on_each_database, no_polls):
    contract = BILL | {"inputs": {"type": "object", "properties": {"limit": {"type": "number"}}}}
    contract["rules"] = [{"name": "small", "check": "data.total < inputs.limit", "on_fail": "reject"}]
    async with working(on_each_database, ScriptedEngine(RIGHT)) as service:
        await idle(service)
        first = await service.submit("t", bill(contract=contract, inputs={"limit": 5}), awaited=True)
        assert (first.status, await outcomes(service, [first])) == ("running", ["rejected"])
        service._workers._more_may_wait = True
        assert (await service.submit("t", bill(), awaited=True)).status == "queued"


async def test_what_fails_at_once_or_is_not_awaited_takes_no_lease(on_each_database, no_polls):
    async with working(on_each_database, ScriptedEngine(RIGHT), concurrency=1) as service:
        await idle(service)
        assert (await service.submit("t", bill(content=" "), awaited=True)).status == "failed"
        assert await counts(service) == [(0, 0, 0)]
        assert (await service.submit("t", bill())).status == "queued"


async def test_a_drain_hands_back_what_was_being_stored_leased(on_sqlite, no_polls):
    async with working(on_sqlite, ScriptedEngine(Gate()), drain_seconds=0) as service:
        await service.submit("t", bill(content=" "))  # The contract is stored, so the next write is the last.
        await idle(service)
        may_write = threading.Event()
        busy = asyncio.create_task(service.database.write(lambda _: may_write.wait(30)))
        submitting = asyncio.create_task(service.submit("t", bill(), awaited=True))
        await eventually(lambda: service._workers._vacancies)
        draining = asyncio.create_task(service.drain())
        await asyncio.sleep(0)
        may_write.set()
        await asyncio.gather(busy, draining)
        assert (await submitting).status == "running"
        assert (await service.records.get("t", submitting.result().id)).status == "queued"
