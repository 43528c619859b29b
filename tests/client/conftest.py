"""The real service on a loopback port, with a scripted engine, and each kind of client."""

import asyncio
from types import SimpleNamespace

import pytest

from assay_client import Assay, AsyncAssay
from support.listening import on_its_own_thread


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with on_its_own_thread(tmp_path_factory.mktemp("data")) as found:
        yield found


@pytest.fixture
def served(running, request, monkeypatch):
    """Each test is a tenant of its own, whose admin key is in the environment."""

    def replies(*script):
        running.engine.script, running.engine.requests = script, []

    tenant = f"t{abs(hash(request.node.nodeid))}"

    def key(role):
        return running.call(running.service.access.create_key, tenant, role)

    monkeypatch.setenv("ASSAY_URL", running.url)
    monkeypatch.setenv("ASSAY_API_KEY", key("admin"))
    monkeypatch.setenv("no_proxy", "*")
    return SimpleNamespace(**vars(running), replies=replies, key=key)


@pytest.fixture
def assay(served):
    with Assay() as client:
        yield client


class _Awaited:
    def __init__(self, client, runner):
        self._client, self._runner = client, runner

    def __getattr__(self, name):
        return lambda *args, **kwargs: self._runner.run(getattr(self._client, name)(*args, **kwargs))


@pytest.fixture(params=["blocking", "async"])
def either(request, assay):
    """Each client in turn, called as the blocking one is."""
    if request.param == "blocking":
        yield assay
        return
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        client = _Awaited(AsyncAssay(), runner)
        yield client
        client.aclose()
