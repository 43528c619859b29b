"""A vLLM that is started as Assay's supervisor starts one, but on a port, which other processes can share."""

import asyncio
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import httpx
import psutil

from assay.engines.base import EngineMisconfigured
from assay.engines.vllm import gpus, preflight, tether
from assay.engines.vllm.installation import describe, environment_for, vllm_program
from assay.engines.vllm.sizing import calls_held_by
from assay.engines.vllm.supervisor import vllm_arguments
from assay.settings import Settings
from support.ports import reserved_port

_POLL_SECONDS = 0.25
_QUOTED_LINES = 8
_EXIT_SECONDS = 10


def vllm_command(settings: Settings) -> list[str]:
    program = vllm_program(settings)
    if program is None:
        raise EngineMisconfigured("There is no vLLM to start. Install it, or set ASSAY_VLLM_COMMAND.")
    return [program, *vllm_arguments(settings)]


def cards() -> list[gpus.Card]:
    with suppress(gpus.NoReport):
        return gpus.cards()
    return []


def runs_on_a_gpu(program: str) -> bool:
    """A wrapper script hides which build it starts, and is taken to use the host's card if there is one."""
    installation = describe(program, environment_for(program))
    return installation.for_cuda if installation else bool(cards())


@asynccontextmanager
async def own_vllm(settings: Settings, log: Path, more: Sequence[str] = ()) -> AsyncIterator[Settings]:
    """Gives the settings that reach it, once it answers. It ends with the block, or with this process."""
    command = [*vllm_command(settings), *more]
    diagnoses = await asyncio.to_thread(preflight.check_host, command)
    if problems := [each.message for each in diagnoses if each.stops_a_start]:
        raise EngineMisconfigured(" ".join(["vLLM can't start on this host.", *problems]))
    port = str(reserved_port())
    with log.open("wb") as output:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-I", tether.__file__, *command, "--host", "127.0.0.1", "--port", port),
            stdin=asyncio.subprocess.PIPE,
            stdout=output,
            stderr=output,
            env=environment_for(command[0]),
            start_new_session=True,
        )
    try:
        url = f"http://127.0.0.1:{port}"
        async with httpx.AsyncClient(base_url=url, trust_env=False) as http:
            while not await _answers(http):
                if process.returncode is not None:
                    raise EngineMisconfigured(f"vLLM died while loading. Its log says:\n{last_words(log)}")
                await asyncio.sleep(_POLL_SECONDS)
        # It serves one model, though ASSAY_VLLM_ARGS may have given that another name.
        served = {"engine_url": url, "model": None}
        # A client that has only its URL would start with fewer calls than it holds.
        calls = settings.concurrency or calls_held_by(command[1:])
        yield settings.model_copy(update=served | {"concurrency": calls})
    finally:
        family = []
        with suppress(psutil.NoSuchProcess):
            family = psutil.Process(process.pid).children(recursive=True)
        process.stdin.close()
        await process.wait()
        # A killed worker keeps the card's memory until it has gone, and the next vLLM would find too little.
        await asyncio.to_thread(psutil.wait_procs, family, _EXIT_SECONDS)


def last_words(log: Path) -> str:
    """The cause is often in a worker's traceback, long before the log's end."""
    lines = [line[:500] for line in log.read_text(errors="replace").splitlines() if line.strip()]
    errors = [line for line in lines if "error:" in line.lower()]
    return "\n".join(errors[-_QUOTED_LINES:] or lines[-_QUOTED_LINES:])


async def _answers(http: httpx.AsyncClient) -> bool:
    with suppress(httpx.TransportError):
        return (await http.get("/health")).is_success
    return False
