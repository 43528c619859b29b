"""A real Prometheus scrapes two replicas and real vLLM while they work, and answers the dashboards."""

import asyncio
import math
import time
from collections import Counter
from contextlib import AsyncExitStack, suppress

import httpx
import pytest

from model.servers import Server, on_vllm
from support.monitoring import dashboard_queries, prometheus_config
from support.ports import reserved_port
from support.processes import eventually
from support.programs import program
from support.records import NUMBER, STRING, closed
from support.replicas import Process, Replica

pytestmark = [pytest.mark.model, on_vllm(Server.XGRAMMAR)]

TOKEN = "for-prometheus"
# No total passes the rule, so a record that gets that far is repaired, and then needs a review.
STRICT = {
    "schema": closed(total=NUMBER, kind={"enum": ["bill", "refund"]}),
    "rules": [{"name": "never", "check": "data.total < 0", "paths": ["/total"], "on_fail": "repair"}],
}
PLAIN = {"schema": closed(vendor=STRING)}
DOCUMENTS = 4


class Prometheus(Process):
    def __init__(self, folder, config):
        address = f"127.0.0.1:{reserved_port()}"
        flags = {"config.file": config, "storage.tsdb.path": folder / "tsdb", "web.listen-address": address}
        command = [program("prometheus"), *(f"--{name}={value}" for name, value in flags.items())]
        super().__init__(command, {}, folder / "prometheus.log")
        self._url = f"http://{address}/api/v1"

    def get(self, path, **params):
        return (
            httpx.get(f"{self._url}/{path}", params=params, trust_env=False).raise_for_status().json()["data"]
        )

    def values(self, query, label="__name__"):
        found = self.get("query", query=query)["result"]
        return [(each["metric"].get(label), float(each["value"][1])) for each in found]

    async def scrapes_all(self, targets):
        """Wait until every target has been scraped, from now on."""
        query = f"count(timestamp(up) > {time.time()} and up == 1) == {targets}"
        async with asyncio.timeout(90):
            while True:
                assert self.popen.poll() is None, self.log.read_text()
                with suppress(httpx.HTTPError):
                    if self.values(query):
                        return
                await asyncio.sleep(0.25)


async def load(clients, numbers):
    async def one(client, contract, number):
        posted = {"contract": contract, "text": f"Bill from Harbour Traders\nTotal: {number}40.50"}
        return (await client.post("/v1/extractions", json=posted)).raise_for_status().json()

    work = [one(clients[n % len(clients)], name, n) for n in numbers for name in ("strict", "plain")]
    return await asyncio.gather(*work)


async def correct(client, extraction):
    review = {"decision": "accept", "data": {"total": 1, "kind": "bill"}, "note": "It was agreed by phone."}
    (await client.post(f"/v1/extractions/{extraction['id']}/review", json=review)).raise_for_status()


async def test_every_dashboard_query_has_data_and_the_sums_are_what_callers_saw(vllm, tmp_path):
    settings = {"engine_url": vllm.url, "grammar_backend": "xgrammar", "wait_seconds": 600}
    async with AsyncExitStack() as stack:
        replicas = [
            stack.enter_context(Replica(tmp_path / name, data_dir=tmp_path, metrics_token=TOKEN, **settings))
            for name in ("one.log", "two.log")
        ]
        urls = [await replica.listening() for replica in replicas]
        config = prometheus_config(tmp_path, token=TOKEN, assay=urls, vllm=vllm.url)
        prometheus = stack.enter_context(Prometheus(tmp_path, config))
        clients = [
            await stack.enter_async_context(httpx.AsyncClient(base_url=url, trust_env=False, timeout=None))
            for url in urls
        ]
        for name, contract in {"strict": STRICT, "plain": PLAIN, "bounded": PLAIN}.items():
            (await clients[0].put(f"/v1/contracts/{name}/versions/1", json=contract)).raise_for_status()
        (await clients[0].patch("/v1/contracts/bounded/policy", json={"max_error": 0.1})).raise_for_status()

        # A rate needs a scrape before the work and one after it.
        extractions = []
        for first in (1, 1 + DOCUMENTS):
            extractions += await load(clients, range(first, first + DOCUMENTS))
            await correct(clients[0], extractions[-2])
            await prometheus.scrapes_all(3)

        statuses = Counter(each["status"] for each in extractions)
        backlogs = [(None, statuses["needs_review"] - 2)] * 2
        # A replica that was slow to count its backlogs reuses that count for up to a minute.
        await eventually(
            lambda: prometheus.values("sum by (instance) (assay_review_backlog)") == backlogs, seconds=90
        )

        def has_data(query):
            return any(math.isfinite(value) for _, value in prometheus.values(query))

        assert [query for query in dashboard_queries() if not has_data(query)] == []
        assert dict(prometheus.values("sum by (status) (assay_extractions_total) > 0", "status")) == statuses
        assert prometheus.values('sum(assay_tokens_total{kind="output"})') == [
            (None, sum(each["usage"]["output_tokens"] for each in extractions))
        ]
