import asyncio

import pytest

from assay.engines.base import Request
from assay.readers.events import ignore
from assay.readers.session import ModelSession
from assay.sharing.turns import TURNS_AT_ONCE, Turn
from support.scripted import ScriptedEngine
from support.service import RIGHT, bill, working

REQUEST = Request(messages=(), grammar="", max_tokens=10)


@pytest.fixture
def endless_turns(monkeypatch):
    monkeypatch.setattr("assay.sharing.turns.TURN_SECONDS", 3600)


def session(engine, turns):
    return ModelSession(
        engine=engine, info=engine.info, deadline_seconds=600, on_event=ignore, on_text=None, turn=Turn(turns)
    )


def runs_sharing_one_turn(count):
    engine, turns = ScriptedEngine(RIGHT), asyncio.Semaphore(1)
    return engine, [session(engine, turns) for _ in range(count)]


async def finished(calls):
    await asyncio.sleep(0.01)
    return [call.done() for call in calls]


async def test_calls_go_out_at_once_and_replies_come_back_in_turn(endless_turns):
    engine, runs = runs_sharing_one_turn(3)
    calls = [asyncio.create_task(run.call(REQUEST)) for run in runs]
    assert await finished(calls) == [True, False, False]
    assert len(engine.requests) == 3
    runs[0].turn.end()
    runs[0].turn.end()
    assert await finished(calls) == [True, True, False]
    repair = asyncio.create_task(runs[1].call(REQUEST))
    assert await finished([calls[2], repair]) == [True, False]
    repair.cancel()


async def test_a_slow_run_holds_up_no_other():
    _, [slow, other] = runs_sharing_one_turn(2)
    await slow.call(REQUEST)
    assert (await asyncio.wait_for(other.call(REQUEST), 30)).completion.text


async def test_the_windows_of_one_document_share_a_turn(endless_turns):
    turns = asyncio.Semaphore(2)
    run = session(ScriptedEngine(lambda _: asyncio.sleep(0, RIGHT)), turns)
    await asyncio.wait_for(asyncio.gather(*(run.call(REQUEST) for _ in range(5))), 30)
    await turns.acquire()
    assert turns.locked()
    run.turn.end()
    assert not turns.locked()


async def test_a_finished_extraction_gives_up_its_turn(on_sqlite, endless_turns):
    async with working(on_sqlite, ScriptedEngine(RIGHT)) as service:
        for _ in range(TURNS_AT_ONCE + 1):
            assert (await service.wait("t", await service.submit("t", bill()), 30)).status == "accepted"
