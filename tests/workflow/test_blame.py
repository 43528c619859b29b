"""Documents that the engine always fails on, against engines that fail on everything."""

import asyncio

import pytest
from tenacity import wait_none

from assay.engines.base import EngineUnavailable
from assay.engines.chat.errors import error_for
from assay.engines.chat.replies import decode
from assay.engines.vllm.routes import Tokens
from assay.readers import session
from assay.workflow.queue import runs, workers
from support.scripted import ScriptedEngine
from support.service import RIGHT, bill, label_of, working

TRIES = 1 + session.MAX_RETRIES
NO_ANSWER = EngineUnavailable("No answer from the engine at gpu-7.internal (ReadError).")


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(session, "BACKOFF", wait_none())
    monkeypatch.setattr(runs, "_MAX_DELAY_SECONDS", 0)
    monkeypatch.setattr(workers, "_POLL_SECONDS", 0.01)


def garbled():
    with pytest.raises(EngineUnavailable) as raised:
        decode(b"<html>", Tokens)
    return raised.value


async def outcomes(service, labels):
    submitted = [await service.submit("t", bill(label)) for label in labels]
    return await asyncio.gather(*(service.wait("t", each, 60) for each in submitted))


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        *((error_for(status, b""), f"HTTP {status}") for status in (504, 502, 429, 503, 408, 404)),
        (garbled(), "not one that a model"),
        (NO_ANSWER, "gave no answer"),
    ],
)
async def test_a_document_that_always_fails_while_others_pass_ends_with_the_reason(on_sqlite, error, reason):
    engine = ScriptedEngine(lambda request: error if label_of(request) == "bad" else RIGHT)
    async with working(on_sqlite, engine) as service:
        good, bad, other = await outcomes(service, ["good", "bad", "good"])
    assert (good.status, bad.status, other.status) == ("accepted", "failed", "accepted")
    [finding] = bad.findings
    assert finding.code == "engine_error"
    assert reason in finding.message
    assert "gpu-7" not in finding.message


async def test_it_ends_in_three_runs_when_others_keep_passing(on_each_database):
    async def answer(request):
        if label_of(request) != "bad":
            return RIGHT
        await outcomes(service, ["good"])
        return error_for(504, b"")

    engine = ScriptedEngine(answer)
    async with working(on_each_database, engine) as service:
        [bad] = await outcomes(service, ["bad"])
    assert (bad.status, list(map(label_of, engine.requests)).count("bad")) == ("failed", 3 * TRIES)


async def test_a_rate_limit_that_lets_only_probes_through_fails_nothing_soon(on_sqlite):
    engine = ScriptedEngine(*[error_for(429, b"")] * 12 * 15 * TRIES, RIGHT)
    async with working(on_sqlite, engine, concurrency=12) as service:
        engine.outage = NO_ANSWER  # So that they all start together.
        submitted = [await service.submit("t", bill()) for _ in range(12)]
        engine.outage = None
        assert [(await service.wait("t", each)).status for each in submitted] == ["accepted"] * 12


class Flapping(ScriptedEngine):
    """After `break_down`, it fails one probe and is then back."""

    def break_down(self, error):
        self.outage = error
        return error

    async def ready(self, *, fresh=False):
        if fresh and self.outage:
            outage, self.outage = self.outage, None
            raise outage
        return self.info


async def test_an_overload_that_fails_the_probes_too_never_counts(on_sqlite):
    busy = error_for(503, b"")
    engine = Flapping(*[lambda request: engine.break_down(busy)] * 30 * TRIES, RIGHT)
    async with working(on_sqlite, engine) as service:
        [finished] = await outcomes(service, ["good"])
    assert finished.status == "accepted"


async def test_a_document_that_kills_the_engine_fails_and_those_beside_it_pass(on_sqlite):
    class Mortal(ScriptedEngine):
        """A call takes a moment, in which the bad one ends every call. Then it is down for a moment."""

        back_at = 0

        async def ready(self, *, fresh=False):
            if asyncio.get_running_loop().time() < self.back_at:
                raise NO_ANSWER
            return self.info

        async def complete(self, request):
            loop = asyncio.get_running_loop()
            started = loop.time()
            await self.ready()
            if label_of(request) == "bad":
                await asyncio.sleep(0.05)
                self.back_at = loop.time() + 0.3
            await asyncio.sleep(0.1)
            if self.back_at > started:
                raise NO_ANSWER
            return await super().complete(request)

    async with working(on_sqlite, Mortal(RIGHT)) as service:
        finished = await outcomes(service, ["bad", "good", "good", "good"])
    assert [each.status for each in finished] == ["failed", "accepted", "accepted", "accepted"]
