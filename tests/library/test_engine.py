"""One engine for every call, whatever thread, loop or process it comes from."""

import asyncio
import multiprocessing
import os
import shlex
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import assay
from assay.engines.base import EngineMisconfigured, EngineStarting
from support import fake_vllm
from support.processes import alive, eventually
from support.service import BILL, RIGHT, TEXT, Gate


def extract():
    return assay.extract(BILL, TEXT).unwrap()


def test_threads_and_event_loops_share_one_engine(engine):
    async def as_in_a_notebook():
        return [extract(), (await assay.aextract(BILL, TEXT)).unwrap()]

    engine.script = [RIGHT]
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(lambda _: asyncio.run(as_in_a_notebook()), range(8)))
    assert (answers, engine.history) == ([[RIGHT, RIGHT]] * 8, [("open", None)])


def test_a_call_waits_for_a_loading_model_and_says_so(engine, caplog):
    async def ready(fresh=False):
        if loading:
            raise loading.pop()
        return engine.info

    loading = [EngineStarting("It is loading.")] * 3
    engine.script, engine.ready = [RIGHT], ready
    assert (extract(), caplog.messages) == (RIGHT, ["It is loading."])


def test_after_a_failed_start_the_next_call_starts_anew(engine):
    engine.script, engine.outage = [RIGHT], EngineMisconfigured("No such model.")
    with pytest.raises(assay.Unavailable, match="No such model"):
        extract()
    engine.outage = None
    assert extract() == RIGHT
    assert [event for event, _ in engine.history] == ["open", "close", "open"]


async def test_other_settings_get_another_engine_once_the_first_is_idle(engine, monkeypatch):
    released = threading.Event()

    async def held(request):
        await asyncio.to_thread(released.wait)
        return RIGHT

    engine.script = [held]
    first = asyncio.create_task(assay.aextract(BILL, TEXT))
    await eventually(lambda: engine.requests)
    monkeypatch.setenv("ASSAY_MODEL", "larger")
    second = asyncio.create_task(assay.aextract(BILL, TEXT))
    await asyncio.sleep(0.2)
    meanwhile = list(engine.history)
    released.set()
    assert [each.unwrap() for each in await asyncio.gather(first, second)] == [RIGHT, RIGHT]
    monkeypatch.setenv("ASSAY_DEADLINE_SECONDS", "50")
    extract()
    assert meanwhile == [("open", None)]
    assert engine.history == [("open", None), ("close", None), ("open", "larger")]


async def test_no_deadline_runs_while_a_call_waits_for_room(engine, monkeypatch):
    async def slow(request):
        await asyncio.sleep(0.3)
        return RIGHT

    monkeypatch.setenv("ASSAY_DEADLINE_SECONDS", "2")
    engine.script, engine.concurrency = [slow], 1
    outcomes = await asyncio.gather(*(assay.aextract(BILL, TEXT) for _ in range(8)))
    assert {each.status for each in outcomes} == {"accepted"}


async def test_cancelling_a_call_stops_its_decoding(engine):
    engine.script = [gate := Gate()]
    call = asyncio.create_task(assay.aextract(BILL, TEXT))
    await eventually(lambda: gate.held)
    call.cancel()
    await eventually(lambda: not gate.held)


def test_ctrl_c_cancels_the_call_and_keeps_the_engine(engine):
    cancelled = threading.Event()

    async def interrupt(request):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        try:
            await asyncio.sleep(60)
        finally:
            cancelled.set()

    engine.script = [interrupt, RIGHT]
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    try:
        with pytest.raises(KeyboardInterrupt):
            extract()
    finally:
        signal.signal(signal.SIGINT, before)
    assert cancelled.wait(30)
    assert (extract(), engine.history) == (RIGHT, [("open", None)])


async def test_closing_cancels_what_is_under_way_and_a_later_call_starts_again(engine):
    engine.script = [gate := Gate(), RIGHT]
    call = asyncio.create_task(assay.aextract(BILL, TEXT))
    await eventually(lambda: gate.held)
    assay.close()
    await asyncio.wait([call])
    assert (call.cancelled(), extract()) == (True, RIGHT)
    assert [event for event, _ in engine.history] == ["open", "close", "open"]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_works_and_leaves_its_parents_engine_alone(engine):
    engine.script = [RIGHT]
    extract()
    child = multiprocessing.get_context("fork").Process(target=extract, daemon=True)
    child.start()
    child.join(60)
    assert (child.exitcode, extract(), engine.history) == (0, RIGHT, [("open", None)])


def test_a_program_ends_cleanly_and_takes_its_vllm_with_it(tmp_path):
    vllm, starts = tmp_path / "vllm", tmp_path / "starts"
    vllm.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, fake_vllm.__file__])} "$@"\n')
    vllm.chmod(0o755)
    program = f"import assay\nfor _ in range(2): print(assay.extract({BILL}, {TEXT!r}).status)"
    settings = {"ASSAY_VLLM_COMMAND": str(vllm), "ASSAY_VLLM_ARGS": shlex.join(["--pids", str(starts)])}

    run = subprocess.run(
        [sys.executable, "-c", program], env=os.environ | settings, capture_output=True, text=True
    )

    assert (run.returncode, run.stdout.split()) == (0, ["needs_review"] * 2), run.stderr
    [only_remark] = run.stderr.splitlines()
    assert "vLLM is loading" in only_remark
    [only_start] = starts.read_text().splitlines()
    assert not alive(map(int, only_start.split()[:2]))
