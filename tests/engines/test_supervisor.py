import asyncio
import os
import shlex
import signal
import stat
import sys
import time
from itertools import pairwise
from pathlib import Path
from unittest.mock import AsyncMock

import pytest

from assay.engines.base import EngineMisconfigured, EngineStarting, Message, Request
from assay.engines.choose import open_engine, wait_until_ready
from assay.engines.vllm import supervisor
from assay.engines.vllm.launch import ENVIRONMENT, serve_arguments
from assay.settings import Backend, Settings
from support import fake_vllm
from support.processes import alive, eventually

REQUEST = Request(messages=(Message("user", "Hello."),), grammar='start: "{}"', max_tokens=10)
HOLD_AN_ENGINE = """
import asyncio
from assay.engines.choose import open_engine
from assay.settings import Settings

async def main():
    async with open_engine(Settings()):
        await asyncio.sleep(300)

asyncio.run(main())
"""


@pytest.fixture
def starts(tmp_path, monkeypatch):
    """Has the fake supervised. Lists `(server pid, worker pid, socket, no usage stats)` for each start."""
    program, log = tmp_path / "my vllm", tmp_path / "starts"
    program.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, fake_vllm.__file__])} "$@"\n')
    program.chmod(0o755)
    log.touch()
    monkeypatch.delenv("ASSAY_ENGINE_URL", raising=False)
    monkeypatch.setenv("ASSAY_VLLM_COMMAND", str(program))
    monkeypatch.setenv("ASSAY_VLLM_ARGS", shlex.join(["--pids", str(log)]))
    monkeypatch.setattr(supervisor, "FIRST_PAUSE_SECONDS", 0.01)

    def read():
        rows = map(str.split, log.read_text().splitlines())
        return [(int(server), int(worker), Path(socket), quiet) for server, worker, socket, quiet in rows]

    return read


def test_the_default_command_pins_the_backend_and_bounds_the_context():
    assert shlex.join(serve_arguments(concurrency=32, socket=Path("/run/v.sock"))) == (
        "serve Qwen/Qwen3.5-4B --uds /run/v.sock "
        """--structured-outputs-config '{"backend":"guidance","disable_any_whitespace":true}' """
        "--max-model-len 32768 --max-num-seqs 32 --generation-config vllm "
        "--language-model-only --disable-uvicorn-access-log"
    )


def test_the_remote_command_in_the_docs_starts_vllm_as_the_supervisor_does():
    page = (Path(__file__).parents[2] / "docs/guides/engines.md").read_text(encoding="utf-8")
    command = page.split("## Remote vLLM\n\n```sh\n")[1].split("\n\n")[0].replace("\\\n", "")
    variables, arguments = command.replace(" --host 127.0.0.1", "").split(" vllm ", 1)
    assert dict(each.split("=") for each in variables.split()) == ENVIRONMENT
    assert [*shlex.split(arguments), "--disable-uvicorn-access-log"] == supervisor.vllm_arguments(
        Settings(concurrency=64)
    )


def test_another_model_gets_the_context_that_fits_unless_one_is_given():
    assert "--max-model-len auto" in shlex.join(serve_arguments(concurrency=1, model="other"))
    assert "--max-model-len 2048" in shlex.join(
        serve_arguments(concurrency=1, model="other", context_tokens=2048)
    )


@pytest.mark.parametrize(
    ("options", "sequences"),
    [
        ({}, "32"),
        ({"concurrency": 5}, "5"),
        ({"concurrency": 5000}, "1024"),
        ({"concurrency": 5, "vllm_args": "--max-num-seqs 7"}, "7"),
    ],
)
def test_vllm_takes_as_many_sequences_as_assay_sends_unless_the_operator_says(options, sequences):
    arguments = supervisor.vllm_arguments(Settings(**options))
    assert [value for flag, value in pairwise(arguments) if flag == "--max-num-seqs"][-1] == sequences


@pytest.mark.parametrize("backend", [Backend.LLGUIDANCE, Backend.XGRAMMAR])
async def test_the_child_serves_in_private_and_leaves_nothing_behind(starts, backend, capfd):
    async with open_engine(Settings(grammar_backend=backend)) as engine:
        assert (await wait_until_ready(engine)).backend is backend
        assert (await engine.complete(REQUEST)).text == "{}"
        [(server, worker, socket, no_usage_stats)] = starts()
        assert stat.S_IMODE(socket.parent.stat().st_mode) == 0o700
        assert no_usage_stats == "1"
    await eventually(lambda: not alive([server, worker]))
    assert not socket.parent.exists()
    assert capfd.readouterr().out == ""


async def test_a_loading_model_is_reported_and_holds_up_neither_entering_nor_leaving(starts):
    async with open_engine(Settings(model="slow")) as engine:
        await eventually(starts)
        with pytest.raises(EngineStarting, match="loading slow"):
            await engine.complete(REQUEST)
    await eventually(lambda: not alive(starts()[0][:2]))


@pytest.mark.parametrize("turns", range(2, 7))
async def test_leaving_while_the_child_is_being_started_stops_it(starts, turns, monkeypatch):
    # The checks run in a thread, after which the turns of the loop couldn't be counted.
    monkeypatch.setattr(supervisor.SupervisedEngine, "_host_is_fit", AsyncMock(return_value=True))
    async with asyncio.timeout(30), open_engine(Settings(model="slow")):
        for _ in range(turns):
            await asyncio.sleep(0)
        deadline = time.monotonic() + 20
        while not starts() and time.monotonic() < deadline:
            time.sleep(0.05)  # noqa: ASYNC251 (the child gets ahead of a loop that is held up)
    await eventually(lambda: not alive(starts()[0][:2]))


async def test_a_killed_child_is_replaced_and_its_workers_go_with_it(starts):
    async with open_engine(Settings()) as engine:
        await wait_until_ready(engine)
        [(server, worker, *_)] = starts()
        os.kill(server, signal.SIGKILL)
        await eventually(lambda: len(starts()) == 2)
        await wait_until_ready(engine)
        assert (await engine.complete(REQUEST)).text == "{}"
        assert not alive([worker])


async def test_a_model_that_cannot_load_is_reported_with_its_cause_and_tried_ever_more_slowly(starts, caplog):
    async with open_engine(Settings(model="missing")) as engine:
        with pytest.raises(EngineMisconfigured, match=r"(?s)OSError: missing is not a model.*status 1"):
            await wait_until_ready(engine)
        await eventually(lambda: len(starts()) >= 4)
    pauses = [record.args[0] for record in caplog.records if record.name == supervisor.__name__]
    assert pauses[:3] == [0.01, 0.02, 0.04]


async def test_a_program_that_cannot_be_run_is_reported(starts):
    settings = Settings()
    await asyncio.to_thread(Path(settings.vllm_command).write_text, "#!/no/such/python\n")
    async with open_engine(settings) as engine:
        with pytest.raises(EngineMisconfigured, match="can't be run"):
            await wait_until_ready(engine)


async def test_arguments_with_an_open_quote_are_refused(starts):
    with pytest.raises(EngineMisconfigured, match="ASSAY_VLLM_ARGS"):
        async with open_engine(Settings(vllm_args="--x 'y")):
            pass


@pytest.mark.parametrize("model", ["polite", "stubborn"])
async def test_no_orphan_is_left_when_assay_is_killed(starts, tmp_path_factory, model):
    environment = os.environ | {"ASSAY_MODEL": model, "TMPDIR": str(tmp_path_factory.mktemp("t"))}
    assay = await asyncio.create_subprocess_exec(sys.executable, "-c", HOLD_AN_ENGINE, env=environment)
    try:
        await eventually(lambda: starts() and starts()[0][2].exists())
        assert len(alive(starts()[0][:2])) == 2
    finally:
        assay.kill()
        await assay.wait()
    await eventually(lambda: not alive(starts()[0][:2]))
