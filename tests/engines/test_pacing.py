"""The calls in flight to a remote vLLM follow what it is seen to run."""

import asyncio
from contextlib import aclosing, asynccontextmanager

import pytest

from assay.engines import pacing
from assay.engines.base import Message, Request
from assay.engines.slots import SlottedEngine
from assay.engines.vllm import VllmEngine
from assay.engines.vllm.remote import REMOTE
from assay.engines.vllm.routes import Load, load_in
from assay.settings import Settings
from assay.workflow.loops import in_background
from loadtests.engine import Behaviour, StandIn
from loadtests.invoices import read_invoice
from support.fake_vllm import FakeVllm
from support.processes import eventually
from support.stand_in import listening

REQUEST = Request(messages=(Message("user", "Hello."),), grammar="start: /.+/", max_tokens=500)


def settled(room, *, replicas=1, most=10_000):
    """Each replica's limit, once all have kept a server with this much room busy for a while."""
    limit = 32
    for _ in range(20):
        sent = replicas * limit
        limit = pacing.next_limit(limit, limit, Load(min(sent, room), max(0, sent - room)), most=most)
    return limit


def test_the_limit_settles_a_quarter_above_what_the_server_runs():
    assert [settled(room) for room in (8, 32, 100, 256, 5000)] == [32, 40, 125, 320, 1024]
    assert settled(256, replicas=4) == 80


def test_a_server_that_takes_many_calls_but_is_slow_gets_no_more():
    assert settled(128, most=10) == 32


def test_calls_that_the_server_does_not_show_yet_raise_nothing():
    assert pacing.next_limit(64, 64, Load(running=32, waiting=0), most=1000) == 64


def test_the_load_is_summed_over_copies_of_the_model():
    text = b"""# TYPE vllm:num_requests_running gauge
vllm:num_requests_running{engine="0",model_name="a b"} 30.0
vllm:num_requests_running{engine="1",model_name="a b"} 12.0
vllm:num_requests_waiting{engine="0",model_name="a b"} 3.0
vllm:num_requests_waiting_by_reason{engine="0",model_name="a b",reason="capacity"} 3.0
"""
    assert load_in(text) == Load(running=42, waiting=3)
    assert load_in(b"gateway_requests_total 7\n") is None


async def test_a_server_that_hides_its_metrics_shows_no_load_and_the_doctor_names_the_fix():
    async with FakeVllm().listening() as server, aclosing(VllmEngine(server.url)) as engine:
        assert await engine.load() is None
        said = [each.message for each in await REMOTE.examine(Settings(engine_url=server.url))]
    assert any(each.startswith("Calls in flight: 32, since") and "ASSAY_CONCURRENCY" in each for each in said)


@asynccontextmanager
async def kept_busy(**settings):
    """The slots of a server that runs 48 calls at once, while 100 callers send them."""
    async with (
        listening(StandIn(read_invoice, Behaviour(latency=0.5, concurrency=48))) as url,
        aclosing(VllmEngine(url)) as engine,
        pacing.paced_slots(engine, Settings(**settings)) as slots,
    ):

        async def call_for_ever():
            while True:
                await SlottedEngine(engine, slots).complete(REQUEST)

        async with in_background(*(call_for_ever() for _ in range(100))):
            yield slots


async def test_the_slots_follow_a_server_over_http(monkeypatch):
    monkeypatch.setattr(pacing, "LOOK_SECONDS", 0.05)
    async with kept_busy() as slots:
        await eventually(lambda: slots.limit == 60)


@pytest.mark.parametrize("settings", [{"concurrency": 32}, {"deadline_seconds": 2}])
async def test_they_stay_when_fixed_or_when_calls_are_slow_for_the_deadline(monkeypatch, settings):
    monkeypatch.setattr(pacing, "LOOK_SECONDS", 0.05)
    async with kept_busy(**settings) as slots:
        await eventually(lambda: slots.calls_per_second)
        await asyncio.sleep(0.3)
        assert slots.limit == 32
