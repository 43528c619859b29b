"""vLLM as a child process: started on a private socket, and started again whenever it dies."""

import asyncio
import logging
import os
import shlex
import signal
import sys
import tempfile
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from functools import partial
from pathlib import Path

from assay.engines.base import (
    Completion,
    EngineInfo,
    EngineMisconfigured,
    EngineStarting,
    EngineUnavailable,
    Request,
)
from assay.engines.kind import USE_A_REMOTE_ENGINE, Diagnosis, EngineKind, Severity, Unwanted, Wanted
from assay.engines.vllm import gpus, launch, preflight, sizing, tether
from assay.engines.vllm.client import DEFAULT_CONCURRENCY, VllmEngine
from assay.engines.vllm.installation import environment_for, vllm_program
from assay.extras import how_to_install
from assay.settings import Settings

FIRST_PAUSE_SECONDS = 1.0
_LONGEST_PAUSE_SECONDS = 60.0
_STEADY_SECONDS = 600
_POLL_SECONDS = 0.25
_QUOTED_LINES = 8
_CANNOT_START = "vLLM can't start on this host."

logger = logging.getLogger(__name__)
child_logger = logging.getLogger("assay.vllm")


@asynccontextmanager
async def supervise(settings: Settings) -> AsyncIterator["SupervisedEngine"]:
    # Only its owner may enter a temporary folder, and so nobody else can reach the socket.
    with tempfile.TemporaryDirectory(prefix="assay-") as folder:
        socket = Path(folder, "vllm.sock")
        arguments = await asyncio.to_thread(vllm_arguments, settings, socket)
        engine = SupervisedEngine([str(vllm_program(settings)), *arguments], settings, socket)
        async with aclosing(engine):
            yield engine


class SocketEngine:
    """The client of a supervised vLLM. Each process that uses that server has one."""

    def __init__(self, settings: Settings, socket: Path, concurrency: int) -> None:
        key = settings.engine_api_key
        self.socket = socket
        self.concurrency = concurrency
        self.outage: EngineUnavailable | None = None
        """Why vLLM isn't serving, as its supervisor sees it."""
        self._client = VllmEngine(
            socket, backend=settings.grammar_backend, api_key=key.get_secret_value() if key else None
        )

    def set_outage(self, outage: EngineUnavailable | None) -> None:
        self.outage = outage
        if outage:
            self._client.forget()

    async def ready(self, *, fresh: bool = False) -> EngineInfo:
        return await self._serving_client().ready(fresh=fresh)

    async def complete(self, request: Request) -> Completion:
        return await self._serving_client().complete(request)

    async def aclose(self) -> None:
        await self._client.aclose()

    def _serving_client(self) -> VllmEngine:
        if self.outage:
            raise type(self.outage)(str(self.outage))  # The same one would gather a traceback for ever.
        return self._client


class SupervisedEngine(SocketEngine):
    def __init__(self, command: list[str], settings: Settings, socket: Path) -> None:
        super().__init__(settings, socket, settings.concurrency or sizing.calls_held_by(command[1:]))
        self._command = command
        self._model = settings.model or launch.GPU_MODEL
        self._loading = EngineStarting(f"vLLM is loading {self._model}. The first start also downloads it.")
        self._has_just_served = False
        self.set_outage(self._loading)
        self._supervision = asyncio.create_task(self._keep_running())

    async def aclose(self) -> None:
        self._supervision.cancel()
        await asyncio.wait([self._supervision])
        await super().aclose()

    async def _keep_running(self) -> None:
        pause = FIRST_PAUSE_SECONDS
        while True:
            started = time.monotonic()
            try:
                if await self._host_is_fit():
                    await self._run_once()
            except OSError as error:  # No memory or process left to start it with.
                self.set_outage(EngineMisconfigured(f"{_CANNOT_START} {error}"))
            if time.monotonic() - started > _STEADY_SECONDS:
                pause = FIRST_PAUSE_SECONDS
            logger.warning("vLLM is not running. Trying again in %g s.", pause)
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    async def _host_is_fit(self) -> bool:
        """Asked before each start, so that Assay goes on by itself once the operator has mended the host."""
        if self._has_just_served:
            # The host was fit a moment ago, and the card may still show the dead server's memory as used.
            return True
        problems = []
        for diagnosis in await asyncio.to_thread(preflight.check_host, self._command):
            if diagnosis.stops_a_start:
                problems.append(diagnosis.message)
            elif diagnosis.severity is Severity.NOTE:
                logger.info("%s", diagnosis.message)
        if problems:
            self.set_outage(EngineMisconfigured(" ".join([_CANNOT_START, *problems])))
            logger.error("%s", self.outage)
        elif str(self.outage).startswith(_CANNOT_START):
            self.set_outage(self._loading)
        return not problems

    async def _run_once(self) -> None:
        self.socket.unlink(missing_ok=True)
        watch = asyncio.create_task(self._notice_serving())
        try:
            async with _tethered(self._command) as log:
                last_words = await _relay(log)
            if self.outage:  # Once a child has been sent documents, its log may quote them.
                why = (
                    f"vLLM died while loading {self._model}. Check ASSAY_MODEL, ASSAY_CONTEXT_TOKENS and "
                    f"ASSAY_VLLM_ARGS. Its log says:\n{last_words}"
                )
                self.set_outage(EngineMisconfigured(why))
        finally:
            watch.cancel()
            self._has_just_served = self.outage is None
            self.set_outage(self.outage or self._loading)

    async def _notice_serving(self) -> None:
        while not await self._client.answers():  # noqa: ASYNC110 (vLLM has no way to announce itself)
            await asyncio.sleep(_POLL_SECONDS)
        self.set_outage(None)


def vllm_arguments(settings: Settings, socket: Path | None = None) -> list[str]:
    """Ours, then the operator's, since vLLM takes the last value that a flag is given. This may block."""
    try:
        more = shlex.split(settings.vllm_args)
    except ValueError as error:
        raise EngineMisconfigured(f"ASSAY_VLLM_ARGS can't be split into arguments: {error}.") from error
    ours = partial(
        launch.serve_arguments,
        model=settings.model,
        backend=settings.grammar_backend,
        context_tokens=settings.context_tokens,
        vision=settings.vision,
        socket=socket,
    )
    sequences = settings.concurrency or sizing.sequences_for(
        str(vllm_program(settings)), ours(concurrency=DEFAULT_CONCURRENCY) + more
    )
    return ours(concurrency=sequences) + more


@asynccontextmanager
async def _tethered(command: list[str]) -> AsyncIterator[asyncio.StreamReader]:
    """The output of `command`. Nothing that it started outlives the block."""
    # Cancelled halfway, asyncio would kill the tether alone, and wait for ever for vLLM to close their pipe.
    spawning = asyncio.create_task(_spawn(command))
    try:
        process = await asyncio.shield(spawning)
        assert process.stdout is not None
        yield process.stdout
    finally:
        await _stop(await spawning)


async def _spawn(command: list[str]) -> asyncio.subprocess.Process:
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-I", tether.__file__, *command),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        env=environment_for(command[0]),
        start_new_session=True,
    )


async def _stop(process: asyncio.subprocess.Process) -> None:
    assert process.stdin is not None
    assert process.stdout is not None
    process.stdin.close()
    with suppress(TimeoutError):
        await asyncio.wait_for(_relay(process.stdout), tether.GRACE_SECONDS + 1)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    await process.wait()


async def _relay(log: asyncio.StreamReader) -> str:
    """Pass the child's log on to ours until it ends, and return the lines most likely to say why."""
    last: deque[str] = deque(maxlen=_QUOTED_LINES)
    errors: deque[str] = deque(maxlen=_QUOTED_LINES)
    while not log.at_eof():
        with suppress(ValueError):  # A line of over 64 KB is a progress bar, and is dropped.
            if line := (await log.readline()).decode(errors="replace").rstrip():
                child_logger.info("%s", line)
                last.append(line[:500])
                if "error:" in line.lower():
                    errors.append(line[:500])
    # The cause is often in a worker's traceback, long before the server's own.
    return "\n".join(dict.fromkeys([*errors, *last]))


def _assess(settings: Settings) -> Wanted | Unwanted:
    problem = None
    if settings.vllm_command:
        if not vllm_program(settings):
            problem = f"ASSAY_VLLM_COMMAND is {settings.vllm_command}, which is no program. Give vllm's path."
        return Wanted(reason="ASSAY_VLLM_COMMAND is set.", problem=problem, is_demanded=True)
    if reason := _why_no_gpu():
        return Unwanted(reason)
    if not vllm_program(settings):
        install = how_to_install("vllm", otherwise=USE_A_REMOTE_ENGINE)
        problem = f"There is a GPU, but vLLM is not installed. {install}"
    return Wanted(reason="There is a GPU.", problem=problem)


def _why_no_gpu() -> str | None:
    """None if there is a GPU to use."""
    none = "There is no GPU, and ASSAY_ENGINE_URL is not set."
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return none
    try:
        return None if gpus.any_card() else none
    except gpus.DriverFault as fault:
        return preflight.driver_fault_message(fault)
    except gpus.NoReport:
        return none


async def _examine(settings: Settings) -> list[Diagnosis]:
    arguments = await asyncio.to_thread(vllm_arguments, settings)
    host = await asyncio.to_thread(preflight.check_host, [str(vllm_program(settings)), *arguments])
    calls = settings.concurrency or sizing.calls_held_by(arguments)
    source = "ASSAY_CONCURRENCY" if settings.concurrency else "vLLM's --max-num-seqs"
    return [*host, Diagnosis(Severity.OK, f"Calls in flight: {calls}, from {source}."), _vision(settings)]


def _vision(settings: Settings) -> Diagnosis:
    if settings.vision:
        return Diagnosis(Severity.OK, "Vision: on, if the model has it.")
    return Diagnosis(Severity.NOTE, "Vision: off. For contracts with `images: true`, set ASSAY_VISION=true.")


SUPERVISED = EngineKind(name="supervised", assess=_assess, open=supervise, examine=_examine)
