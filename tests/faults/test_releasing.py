"""The bundled contracts go to their next version and back, while documents keep arriving at two replicas."""

import asyncio
import itertools
import re
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import httpx
import pytest

from assay.contracts.bundled import bundled_contracts
from assay.jsonvalues import dumps, loads
from support.fake_vllm import FakeVllm, chat
from support.processes import eventually
from support.replicas import Replica

INVOICE = (Path(__file__).parents[2] / "examples/gst-invoice/intra-state.txt").read_text()
STEPS = {"ticket-triage": (1, 2, "language"), "gst-invoice": (2, 3, "place_of_supply")}
TICKET_READ = {
    "order_id": "ORD-20481937",
    "missing_fields": [],
    "summary": "The customer was charged twice.",
    "category": "billing",
    "priority": "normal",
    "requires_human": True,
    "language": "en",
}
INVOICE_READ = {
    "invoice_number": "VP/25-26/0412",
    "invoice_date": "2026-02-04",
    "seller_gstin": "27AAKCV4821M1ZT",
    "buyer_gstin": "27AAHFS7390D1ZY",
    "place_of_supply": "Maharashtra",
    "taxable_value": 24500,
    "cgst": 2205,
    "sgst": 2205,
    "igst": 0,
    "total": 28910,
    "supply_type": "intra_state",
    "unreadable": [],
}


class Reader(FakeVllm):
    """Answers with the fields that the grammar asks for."""

    def _chat(self, body):
        prompt = body["messages"][-1]["content"]  # Those before it are instructions and examples.
        if "Copy number" not in prompt:
            return super()._chat(body)
        grammar = body["structured_outputs"]["grammar"]
        record = INVOICE_READ if "Varna Packaging" in prompt else TICKET_READ
        record = record | ({"total": 38910} if "38,910.00" in prompt else {})
        return chat(dumps({key: value for key, value in record.items() if re.search(rf'"{key}\\"', grammar)}))


def submission(name, number, *, doubtful=False):
    if name == "gst-invoice":
        text, inputs = INVOICE.replace("28,910", "38,910") if doubtful else INVOICE, {}
    else:
        text = f"I was {'hacked and ' if doubtful else ''}charged twice for order ORD-20481937."
        inputs = {"ticket_id": f"T-{number:06}"}
    return {"contract": name, "text": f"{text}\nCopy number {number}", "inputs": inputs}


class Cluster:
    """Each call goes to the other replica than the last."""

    def __init__(self, clients):
        self.clients = clients
        self.numbers = itertools.count()
        self.answered = []
        self._turns = itertools.cycle(clients)

    async def call(self, method, path, body=None, client=None, **options):
        content = None if body is None else dumps(body)
        response = await (client or next(self._turns)).request(
            method, f"/v1{path}", content=content, **options
        )
        assert response.status_code in (200, 201), response.text
        return loads(response.text)

    async def keep_sending(self, client, stop):
        for name in itertools.cycle(STEPS):
            if stop.is_set():
                return
            number = next(self.numbers)
            extraction = await self.call("POST", "/extractions", submission(name, number), client)
            self.answered.append((number, client, extraction))

    async def versions_served(self, name, each=2):
        """The versions that each replica gives to the traffic that is sent from now on."""
        since, served = next(self.numbers), defaultdict(list)

        def enough():
            served.clear()
            for number, client, extraction in self.answered:
                if number > since and extraction["contract"].startswith(name):
                    assert extraction["data"], extraction["findings"]
                    served[client].append(extraction["data"]["schema_version"])
            return all(len(served[client]) >= each for client in self.clients)

        await eventually(enough)
        return [set(versions) for versions in served.values()]


@asynccontextmanager
async def two_replicas(postgres_url, tmp_path):
    async with AsyncExitStack() as stack:
        reader = Reader()
        reader.models = [{"id": "tiny", "max_model_len": 8192}]
        await stack.enter_async_context(reader.listening())
        settings = {"database_url": postgres_url, "engine_url": reader.url}
        replicas = [stack.enter_context(Replica(tmp_path / f"{n}.log", **settings)) for n in range(2)]
        clients = [
            httpx.AsyncClient(base_url=await each.listening(), trust_env=False, timeout=90)
            for each in replicas
        ]
        yield Cluster([await stack.enter_async_context(client) for client in clients])
        assert not any("ERROR" in replica.log.read_text() for replica in replicas)


async def release(cluster, name, old, new, added):
    url, call = f"/contracts/{name}", cluster.call
    assert await cluster.versions_served(name) == [{old}, {old}]
    for _ in range(6):
        doubted = await call("POST", "/extractions", submission(name, next(cluster.numbers), doubtful=True))
        await call(
            "POST", f"/extractions/{doubted['id']}/review", {"decision": "accept", "note": "As printed."}
        )
    stored = await call("GET", f"/extractions/{doubted['id']}")

    await call("PUT", f"{url}/versions/{new}", bundled_contracts()[name][new].written)
    diff = await call("GET", f"{url}/diff?new={new}")
    assert diff["breaks"] == ["strict", "tolerant"]
    assert next(each for each in diff["changes"] if each["path"] == f"/{added}")["migrated"]
    assert await cluster.versions_served(name) == [{old}, {old}]

    await call("PATCH", f"{url}/policy", {"canary": {"version": new, "share": 0.5}})
    keyed = [(submission(name, next(cluster.numbers)), {"Idempotency-Key": f"{name} {n}"}) for n in range(8)]
    drawn = [await call("POST", "/extractions", body, headers=key) for body, key in keyed]
    assert {each["contract"] for each in drawn} == {f"{name}@{old}", f"{name}@{new}"}
    sides = (await call("GET", f"{url}/comparison"))["versions"]
    assert [(each["version"], each["layers"]["schema"]["value"]) for each in sides] == [(old, 1), (new, 1)]

    promotion = await call("POST", f"{url}/promotions", {"version": new})
    assert (promotion["status"], promotion["replayed"]) == ("promoted", 6)
    assert await cluster.versions_served(name) == [{new}, {new}]
    assert [await call("POST", "/extractions", body, headers=key) for body, key in keyed] == drawn

    migrated = await call("GET", f"/extractions/{stored['id']}?as_version={new}")
    assert migrated["data"] == stored["data"] | {"schema_version": new, added: None}
    again = await call("POST", f"/extractions/{stored['id']}/reruns")
    assert (again["rerun_of"], again["contract"]) == (stored["id"], f"{name}@{new}")
    assert again["candidate"][added] is not None

    await call("POST", f"{url}/promotions", {"roll_back": True})
    assert await cluster.versions_served(name) == [{old}, {old}]
    assert await call("GET", f"/extractions/{stored['id']}") == stored
    history = (await call("GET", f"{url}/promotions"))["items"]
    assert [each["status"] for each in history] == ["rolled_back", "promoted"]


@pytest.mark.timeout(300)
async def test_two_contracts_go_through_a_release_and_back_and_no_request_fails(postgres_url, tmp_path):
    bundled, stop = bundled_contracts(), asyncio.Event()
    async with two_replicas(postgres_url, tmp_path) as cluster:
        for name, (old, *_) in STEPS.items():
            await cluster.call("PUT", f"/contracts/{name}/versions/{old}", bundled[name][old].written)
        async with asyncio.TaskGroup() as tasks:
            for client in cluster.clients:
                tasks.create_task(cluster.keep_sending(client, stop))
            for name, step in STEPS.items():
                await release(cluster, name, *step)
            stop.set()
    for _, _, extraction in cluster.answered:
        name, version = extraction["contract"].split("@")
        assert extraction["status"] == "accepted"
        assert bundled[name][int(version)].schema.validator.is_valid(extraction["data"])
