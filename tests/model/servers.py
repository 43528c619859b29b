"""Real vLLM on the CPU, either supervised by `assay serve` or started as a remote one is."""

import asyncio
import os
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import httpx
import psutil
import pytest

from assay.engines.vllm import DEFAULT_CONCURRENCY, launch, tether
from assay.settings import Backend
from model.relay import relayed
from support.ports import reserved_port
from support.processes import alive, descendants, eventually
from support.replicas import Replica

CONTEXT_TOKENS = 4096
# A test's time includes its fixtures', and so a download and a start on two cores.
TIMEOUT_SECONDS = 900
CPU_ENVIRONMENT = {
    "VLLM_CPU_KVCACHE_SPACE": "2",  # GiB. The largest model needs 1.5 for one full context in float32.
    "VLLM_CPU_OMP_THREADS_BIND": "nobind",
    "OMP_NUM_THREADS": str(min(os.cpu_count(), 8)),
    # Idle threads would otherwise spin, and starve the service and the tests.
    "OMP_WAIT_POLICY": "PASSIVE",
    "KMP_BLOCKTIME": "0",
    # The model runs in the engine's process, as on one GPU. A worker of its own would import vLLM again.
    "VLLM_ENABLE_V1_MULTIPROCESSING": "0",
    # Even with --enforce-eager, the first request would wait for a C++ compiler to build the logprobs code.
    "TORCH_COMPILE_DISABLE": "1",
    "VLLM_HOST_IP": "127.0.0.1",
    "GLOO_SOCKET_IFNAME": "lo",
}
MOST_PICTURES = 3
VISION_ARGUMENTS = (
    f"--limit-mm-per-prompt.image={MOST_PICTURES}",
    # One tile for a page. The model's own setting makes 13, which take a CPU as many times as long.
    "--mm-processor-kwargs.size.longest_edge=512",
)


class Server(StrEnum):
    """In the order in which they run."""

    XGRAMMAR = "xgrammar"  # A small model, started as a remote server.
    LLGUIDANCE = "llguidance"  # The same model, supervised.
    # Supervised, with llguidance and a model that is five times slower. For tests that need right values.
    CAPABLE = "capable"
    VISION = "vision"  # Supervised, with a model that sees pictures.


BOTH_BACKENDS = (Server.XGRAMMAR, Server.LLGUIDANCE)


@dataclass(frozen=True)
class Vllm:
    url: str
    backend: Backend
    assay: Replica | None = None
    """An `assay serve` that uses it. The llguidance servers have one."""


def on_vllm(*servers):
    """Marks a test to run once on each of these, which is then its `vllm` fixture. None is no server."""
    return pytest.mark.parametrize("vllm", servers, indirect=True, ids=lambda each: each or "embedded")


def cpu_arguments():
    native = "avx512_bf16" in Path("/proc/cpuinfo").read_text()
    dtype = os.environ.get("ASSAY_TEST_DTYPE") or ("bfloat16" if native else "float32")
    # Only whole blocks of a prompt are cached, and most instructions here are under the default 128 tokens.
    return ["--dtype", dtype, "--enforce-eager", "--block-size", "32"]


@contextmanager
def assay_serving(folder, **settings):
    """`assay serve`, once its engine is ready. It answers a submission only with the outcome."""
    patience = {"wait_seconds": TIMEOUT_SECONDS, "deadline_seconds": TIMEOUT_SECONDS}
    with Replica(folder / "log", data_dir=folder / "data", **patience, **settings) as assay:
        asyncio.run(assay.listening())
        wait_until_ready(assay)
        yield assay


def wait_until_ready(assay):
    while not (answer := httpx.get(f"{assay.url}/readyz", trust_env=False, timeout=None)).is_success:
        assert "vLLM died while loading" not in answer.text, answer.text
        assert "vLLM can't start" not in answer.text, answer.text
        time.sleep(1)


def tether_of(assay):
    """The parent of vLLM. Assay may have other children, such as those that read files."""
    [found] = [child for child in psutil.Process(assay.popen.pid).children() if "--uds" in child.cmdline()]
    return found


@contextmanager
def supervised(program, model, backend, folder, *, vision=False):
    settings = {
        "vllm_command": program,
        "vllm_args": shlex.join([*cpu_arguments(), *(VISION_ARGUMENTS if vision else ())]),
        "vision": vision,
        "model": model,
        "grammar_backend": backend,
        "context_tokens": CONTEXT_TOKENS,
    }
    with assay_serving(folder, **settings) as assay:
        command = tether_of(assay).cmdline()
        with relayed(command[command.index("--uds") + 1]) as url:
            yield Vllm(url, backend, assay)
        family = descendants(assay.popen.pid)
        assay.popen.terminate()
        assay.popen.wait()
    # This fails the run if any part of vLLM outlives Assay.
    asyncio.run(eventually(lambda: not alive(family)))


@contextmanager
def remote(program, model, backend, folder):
    port = reserved_port()
    command = [
        program,
        *launch.serve_arguments(
            concurrency=DEFAULT_CONCURRENCY, model=model, backend=backend, context_tokens=CONTEXT_TOKENS
        ),
        *("--host", "127.0.0.1", "--port", str(port), *cpu_arguments()),
    ]
    log = folder / "log"
    with (
        log.open("wb") as output,
        subprocess.Popen(
            [sys.executable, "-I", tether.__file__, *command],
            stdin=subprocess.PIPE,  # Closing it on the way out stops the server.
            stdout=output,
            stderr=subprocess.STDOUT,
            env=os.environ | launch.ENVIRONMENT,
            start_new_session=True,
        ) as process,
    ):
        url = f"http://127.0.0.1:{port}"
        while not _healthy(url):
            if process.poll() is not None:
                pytest.fail(f"vLLM didn't start:\n{log.read_text()[-8000:]}")
            time.sleep(1)
        yield Vllm(url, backend)


def _healthy(url):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/health", trust_env=False).is_success
    return False
