import asyncio
from dataclasses import replace

import pytest

from assay.engines.base import EngineUnavailable, Message, Picture, Request, RequestRefused
from assay.evaluation.cache import CachedEngine, ReplyCache, UnusableCache
from assay.settings import Backend
from support.scripted import ScriptedEngine

REQUEST = Request(messages=(Message("user", "Total 5"),), grammar="start: /.+/", max_tokens=50)


async def ask(engine, folder, request=REQUEST):
    cached = CachedEngine(engine, ReplyCache(folder))
    return (await cached.complete(request)).text, cached.seconds


async def test_a_kept_reply_comes_back_with_its_first_duration(tmp_path):
    engine = ScriptedEngine("first", "second")
    text, seconds = await ask(engine, tmp_path)
    assert await ask(engine, tmp_path) == ("first", seconds)
    assert (text, seconds > 0, len(engine.requests)) == ("first", True, 1)


@pytest.mark.parametrize(
    ("in_request", "in_engine"),
    [
        ({"messages": (Message("user", "Total 6"),)}, {}),
        ({"messages": (Message("system", "Total 5"),)}, {}),
        ({"messages": (Message("user", "Total 5", (Picture(b"1", "image/png", 1, 1),)),)}, {}),
        ({"grammar": "start: /a/"}, {}),
        ({"max_tokens": 51}, {}),
        ({"max_repeats": 3}, {}),
        ({}, {"engine": "scripted 2"}),
        ({}, {"model": "other"}),
        ({}, {"backend": Backend.XGRAMMAR}),
        ({}, {"context_tokens": 512}),
    ],
)
async def test_whatever_decides_a_reply_is_in_the_key(tmp_path, in_request, in_engine):
    engine = ScriptedEngine("first", "second")
    await ask(engine, tmp_path)
    engine.info = replace(engine.info, **in_engine)
    assert (await ask(engine, tmp_path, replace(REQUEST, **in_request)))[0] == "second"


@pytest.mark.parametrize("failure", [EngineUnavailable("Away."), RequestRefused("No.")])
async def test_a_failure_is_not_kept(tmp_path, failure):
    engine = ScriptedEngine(failure, "second")
    with pytest.raises(type(failure)):
        await ask(engine, tmp_path)
    assert (await ask(engine, tmp_path))[0] == "second"


async def test_a_half_written_reply_is_asked_for_again(tmp_path):
    engine = ScriptedEngine("first", "second", "third")
    await ask(engine, tmp_path)
    [file] = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:20])
    assert [(await ask(engine, tmp_path))[0] for _ in range(2)] == ["second", "second"]


async def test_equal_requests_in_flight_get_the_reply_that_a_re_run_will(tmp_path):
    engine = ScriptedEngine(lambda _: asyncio.sleep(0, "first"), lambda _: asyncio.sleep(0, "second"))
    together = await asyncio.gather(ask(engine, tmp_path), ask(engine, tmp_path))
    assert together == [await ask(engine, tmp_path)] * 2


async def test_a_call_cut_off_by_the_deadline_still_took_time(tmp_path):
    cached = CachedEngine(ScriptedEngine(lambda _: asyncio.Event().wait()), ReplyCache(tmp_path))
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(cached.complete(REQUEST), 0.01)
    assert (cached.seconds > 0, list(tmp_path.iterdir())) == (True, [])


def test_a_file_is_not_taken_for_the_cache(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(UnusableCache, match="--no-cache"):
        ReplyCache(tmp_path / "notes")
