"""One real vLLM at a time, to save memory. The tests are put in order so that each server starts once."""

import os
from functools import partial
from pathlib import Path

import pytest

from assay.extras import has_extra
from assay.settings import Backend
from model import servers, weights
from model.servers import Server

HERE = Path(__file__).parent
CPU_BUILD = HERE.parents[1] / ".venv-vllm/bin/vllm"
SERVERS = {
    Server.XGRAMMAR: (servers.remote, Backend.XGRAMMAR, weights.SMALL),
    Server.LLGUIDANCE: (servers.supervised, Backend.LLGUIDANCE, weights.SMALL),
    Server.CAPABLE: (servers.supervised, Backend.LLGUIDANCE, weights.LARGEST),
    Server.VISION: (partial(servers.supervised, vision=True), Backend.LLGUIDANCE, weights.VISION),
}


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if HERE in item.path.parents:
            item.add_marker(pytest.mark.timeout(servers.TIMEOUT_SECONDS))
    items.sort(key=_turn)


def _turn(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return [None, *Server].index(parameters.get("vllm"))


@pytest.fixture(scope="session")
def require():
    """Skips the test unless the component is there. In CI, it fails the test instead."""

    def check(present, component):
        if not present:
            give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            give_up(f"{component} is missing. `make test-model` installs it.")

    return check


@pytest.fixture(scope="session")
def vllm(request, require, tmp_path_factory):
    """The server that `on_vllm` names. pytest stops it before it starts the next."""
    if request.param is None:
        yield None
        return
    start, backend, model = SERVERS[request.param]
    folder = tmp_path_factory.mktemp(request.param)
    kind = "VISION" if request.param is Server.VISION else backend.name
    if url := os.environ.get(f"ASSAY_TEST_{kind}_URL"):
        with servers.assay_serving(folder, engine_url=url, grammar_backend=backend) as assay:
            yield servers.Vllm(url, backend, assay)
        return
    program = os.environ.get("ASSAY_TEST_VLLM") or str(CPU_BUILD)
    require(Path(program).is_file(), program)
    require(has_extra("local"), "The `local` extra")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in servers.CPU_ENVIRONMENT.items():
            patch.setenv(name, os.environ.get(name, value))
        with start(program, weights.folder_of(model), backend, folder) as server:
            yield server
