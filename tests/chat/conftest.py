"""The real service with a scripted engine, and OpenAI's own SDK pointed at it."""

import httpx
import openai
import pytest

from support.listening import on_its_own_thread
from support.service import RIGHT


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with on_its_own_thread(tmp_path_factory.mktemp("data")) as found:
        yield found


class Served:
    """A tenant of one test's own. `http` calls Assay's own routes as its admin."""

    def __init__(self, running, tenant):
        self._running = running
        self.tenant, self.engine = tenant, running.engine
        self.replies(RIGHT)
        headers = {"Authorization": f"Bearer {self.key('admin')}"}
        self.http = httpx.Client(base_url=f"{running.url}/v1", headers=headers, timeout=60)

    def replies(self, *script):
        self.engine.script, self.engine.requests = script, []

    def key(self, role, tenant=None, **limits):
        create_key = self._running.service.access.create_key
        return self._running.call(lambda: create_key(tenant or self.tenant, role, **limits))

    def client(self, key):
        return openai.OpenAI(base_url=f"{self._running.url}/v1", api_key=key)

    def store(self, name, contract, version=1):
        self.http.put(f"/contracts/{name}/versions/{version}", json=contract).raise_for_status()

    def extractions(self):
        return self.http.get("/extractions").json()["items"]

    def document(self, id_):
        return self.http.get(f"/extractions/{id_}/document").json()["text"]


@pytest.fixture
def served(running, request):
    served = Served(running, f"t{abs(hash(request.node.nodeid))}")
    with served.http:
        yield served


@pytest.fixture
def client(served):
    with served.client(served.key("submit")) as client:
        yield client
