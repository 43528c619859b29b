"""Real vLLM servers on the CPU. Each starts when a test first needs it, and serves the whole run."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from assay.engines import launch, tether
from assay.settings import Backend

HERE = Path(__file__).parent
CPU_BUILD = HERE.parents[1] / ".venv-vllm/bin/vllm"
# A test's time includes its fixtures', and so a download and a start on two cores.
TIMEOUT_SECONDS = 900
LARGER_CACHE = {"VLLM_CPU_KVCACHE_SPACE": "2"}  # The largest model needs 1.5 for one full context in float32.


def pytest_collection_modifyitems(items):
    for item in items:
        if HERE in item.path.parents:
            item.add_marker(pytest.mark.timeout(TIMEOUT_SECONDS))


@pytest.fixture(scope="session")
def require():
    """Skips the test unless the component is there. In CI, it fails the test instead."""

    def check(present, component):
        if not present:
            give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            give_up(f"{component} is missing. `make test-model` installs it.")

    return check


@pytest.fixture(scope="session")
def vllm_program(require):
    program = os.environ.get("ASSAY_TEST_VLLM") or str(CPU_BUILD)
    require(Path(program).is_file(), program)
    return program


@pytest.fixture(scope="session")
def cpu_environment():
    return {
        "VLLM_CPU_KVCACHE_SPACE": "1",  # GiB. Three servers at once must fit in 24.
        "VLLM_CPU_OMP_THREADS_BIND": "nobind",
        "OMP_NUM_THREADS": str(min(os.cpu_count(), 8)),
        # Idle threads would otherwise spin, and starve the other servers.
        "OMP_WAIT_POLICY": "PASSIVE",
        "KMP_BLOCKTIME": "0",
        "VLLM_HOST_IP": "127.0.0.1",
        "GLOO_SOCKET_IFNAME": "lo",
    }


@pytest.fixture(scope="session")
def cpu_arguments(vllm_program):
    native = "avx512_bf16" in Path("/proc/cpuinfo").read_text()
    return ["--dtype", "bfloat16" if native else "float32", "--enforce-eager"]


@pytest.fixture(scope="session")
def llguidance_url(request):
    with _server(request, Backend.LLGUIDANCE, "HuggingFaceTB/SmolLM2-1.7B-Instruct", **LARGER_CACHE) as url:
        yield url


@pytest.fixture(scope="session")
def xgrammar_url(request):
    with _server(request, Backend.XGRAMMAR, "HuggingFaceTB/SmolLM2-360M-Instruct") as url:
        yield url


@contextmanager
def _server(request, backend, model, **environment):
    if url := os.environ.get(f"ASSAY_TEST_{backend.name}_URL"):
        yield url
        return
    fixture = request.getfixturevalue
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        fixture("vllm_program"),
        *launch.serve_arguments(model=model, backend=backend, context_tokens=4096),
        *("--host", "127.0.0.1", "--port", str(port), *fixture("cpu_arguments")),
    ]
    log = fixture("tmp_path_factory").mktemp("vllm") / "log"
    with (
        log.open("wb") as output,
        subprocess.Popen(
            [sys.executable, "-I", tether.__file__, *command],
            stdin=subprocess.PIPE,  # Closing it on the way out stops the server.
            stdout=output,
            stderr=subprocess.STDOUT,
            env=os.environ | fixture("cpu_environment") | environment | launch.ENVIRONMENT,
            start_new_session=True,
        ) as process,
    ):
        url = f"http://127.0.0.1:{port}"
        while not _healthy(url):
            if process.poll() is not None:
                pytest.fail(f"vLLM didn't start:\n{log.read_text()[-8000:]}")
            time.sleep(1)
        yield url


def _healthy(url):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/health", trust_env=False).is_success
    return False
