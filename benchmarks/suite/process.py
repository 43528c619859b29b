"""One benchmark in a process of its own, kept apart from the user's service."""

import asyncio
import os
import shlex
import signal
import sys
import tempfile
import time
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from pydantic import SecretStr

from assay.settings import Settings
from benchmarks import ROOT
from benchmarks.databases import new_database
from benchmarks.suite.listing import DATA, EMPTY_DATABASE, TEST_SERVER, Benchmark, Group

EMBEDDING_SETTINGS = ("embedding_model", "english_embedding_model")
ENGINE_SETTINGS = (
    "engine_kind", "engine_url", "engine_api_key", "model", "grammar_backend", "vllm_command", "vllm_args",
    "context_tokens", "vision", "concurrency",
)  # fmt: skip
_GRACE_SECONDS = 15


@dataclass(frozen=True, kw_only=True)
class Surroundings:
    data: Path
    settings: Settings
    postgres: str | None
    cache: Path
    limit_seconds: float


@dataclass(frozen=True)
class Ran:
    output: str
    seconds: float
    failure: str | None


def settings_for(benchmark: Benchmark, settings: Settings) -> dict[str, str]:
    """The only ASSAY_ variables that it inherits. The figures are of the others' defaults."""
    variables = {}
    for name in EMBEDDING_SETTINGS + (ENGINE_SETTINGS if benchmark.group is Group.MODEL else ()):
        value = getattr(settings, name)
        if value != Settings.model_fields[name].default:
            text = value.get_secret_value() if isinstance(value, SecretStr) else str(value)
            variables[f"ASSAY_{name.upper()}"] = text
    return variables


async def run(benchmark: Benchmark, around: Surroundings, log: Path) -> Ran:
    """What it writes to standard error goes to `log`."""
    async with AsyncExitStack() as stack:
        stand_ins = {TEST_SERVER: around.postgres}
        if EMPTY_DATABASE in benchmark.command:
            try:
                stand_ins[EMPTY_DATABASE] = await stack.enter_async_context(new_database(around.postgres))
            except (OSError, ValueError) as error:
                return Ran("", 0, f"No database could be made at ASSAY_TEST_POSTGRES_URL: {error}")
        # Its temporary files go here too, so that gigabytes are not left behind if it is killed.
        scratch = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        environment = {
            name: value for name, value in os.environ.items() if not name.upper().startswith("ASSAY_")
        }
        environment |= settings_for(benchmark, around.settings)
        environment |= {"ASSAY_DATA_DIR": f"{scratch}/data", "TMPDIR": scratch, "PYTHONUNBUFFERED": "1"}

        words = shlex.split(benchmark.command)
        for assignment in words[: words.index("python")]:
            name, _, value = assignment.partition("=")
            environment[name] = stand_ins.get(value, value)
        command = [sys.executable]
        for word in words[words.index("python") + 1 :]:
            first, slash, rest = word.partition("/")
            command.append(f"{around.data}{slash}{rest}" if first == DATA else stand_ins.get(word, word))
        if benchmark.shares_replies:
            command += ["--cache", str(around.cache)]

        with tempfile.TemporaryFile() as output:
            started = time.monotonic()
            failure = await _failure_of(command, environment, output, log, around.limit_seconds)
            output.seek(0)
            return Ran(output.read().decode(errors="replace"), time.monotonic() - started, failure)


async def _failure_of(
    command: list[str], environment: dict[str, str], output: BinaryIO, log: Path, limit_seconds: float
) -> str | None:
    with log.open("wb") as stderr:
        process = await asyncio.create_subprocess_exec(
            *command,
            cwd=ROOT,
            env=environment,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=output,
            stderr=stderr,
            start_new_session=True,
        )
    try:
        status = await asyncio.wait_for(process.wait(), limit_seconds)
        return f"It exited with status {status}." if status else None
    except TimeoutError:
        return f"It was stopped after {limit_seconds / 60:g} minutes. Allow more with --limit."
    finally:
        await _stop(process)


async def _stop(process: asyncio.subprocess.Process) -> None:
    """With whatever it started, which would otherwise take CPU from the next benchmark."""
    try:
        with suppress(ProcessLookupError, TimeoutError):
            if process.returncode is None:
                process.send_signal(signal.SIGINT)  # So that it stops its own servers.
                await asyncio.wait_for(process.wait(), _GRACE_SECONDS)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    await process.wait()
