"""How long the review app takes to answer with 100,000 extractions in the queue.

    python -m benchmarks.review_queue [--items N] [--database-url postgresql://...]

Requests go through the whole application in this process, so CPU time leaves out PostgreSQL's own.
"""

import argparse
import asyncio
import re
import statistics
import time
from functools import partial
from pathlib import Path

import httpx
from sqlalchemy import insert

from assay.checks.run import verify
from assay.documents.document import Document
from assay.jsonvalues import dumps
from assay.store import tables
from assay.store.columns import new_id
from assay.store.formats.results import stored_verdict
from assay.task import Task
from assay.web.app import create_site
from assay.workflow.service import open_service
from benchmarks.databases import DATABASE_HELP, scratch_settings, vacuum
from benchmarks.markdown import print_table

TEXT = (Path(__file__).parents[1] / "examples/gst-invoice/wrong-total.txt").read_text(encoding="utf-8")
RECORD = {
    "invoice_number": "7731",
    "invoice_date": "2026-03-12",
    "seller_gstin": "36AAFCM7725Q1ZR",
    "buyer_gstin": None,
    "supply_type": "intra_state",
    "taxable_value": 6000,
    "cgst": 540,
    "sgst": 540,
    "igst": 0,
    "total": 7800,
    "unreadable": [],
}
REASONS = ("rule_failed", "rule_failed:total_adds_up")
RARE = 10
"""The newest few have a contract and a reason of their own, which is the worst case for a filter."""
BATCH = 1000
REPEATS = 21


def add(connection, contract, result, count, name, reasons):
    ids = [new_id() for _ in range(count)]
    where = {"tenant": "default", "contract_name": name, "contract_version": contract.version}
    row = {"contract_digest": contract.digest, "status": "needs_review", "lane": 0, "turn": 0, "due_at": 0}
    connection.execute(insert(tables.extractions), [{"id": id_, **where, **row} for id_ in ids])
    for table, values in [
        (tables.submissions, {"metadata": {}, "inputs": {}, "text": TEXT}),
        (tables.results, {"result": result}),
        *((tables.reasons, {"reason": reason, **where}) for reason in reasons),
    ]:
        connection.execute(insert(table), [{"extraction_id": id_, **values} for id_ in ids])
    return ids


async def fill(service, items):
    contract = await service.contracts.find("default", "gst-invoice@2")
    await service.contracts.keep("default", contract)
    result, ids = stored_verdict(verify(Task(contract=contract, document=Document(TEXT)), dumps(RECORD))), []
    while (count := min(BATCH, items - RARE - len(ids))) > 0:
        ids += await service.database.write(add, contract, result, count, contract.name, REASONS)
    ids += await service.database.write(add, contract, result, RARE, "rare", ["conflict"])
    await vacuum(service)
    return ids


async def measure(name, request):
    walls, cpus = [], []
    for _ in range(REPEATS):
        wall, cpu = time.perf_counter(), time.process_time()
        response = await request()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
        assert response.status_code in (200, 303), response.text
    return [name, *(f"{statistics.median(each) * 1000:.0f} ms" for each in (walls, cpus))]


async def run(items, database_url):
    async with scratch_settings(database_url) as settings, open_service(settings) as service:
        ids = await fill(service, items)
        transport = httpx.ASGITransport(create_site(service))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            first = (await client.get("/")).text
            assert f"{items:,} waiting" in first
            rows = []
            for name, path in {
                "Queue page": "/",
                "Its last page": f"/?cursor={ids[-51]}",
                "By a common contract and reason": "/?contract=gst-invoice&reason=rule_failed",
                "By a rare contract": "/?contract=rare",
                "By a rare reason": "/?reason=conflict",
                "One item's page": f"/review/{ids[0]}",
            }.items():
                rows.append(await measure(name, partial(client.get, path)))
            page, waiting = (await client.get(f"/review/{ids[0]}")).text, iter(ids)
            form = dict(re.findall(r'name="(csrf|person|basis)" value="(\w+)"', page))
            form |= {"action": "accept", "work": dumps({"note": "It is printed so."})}
            form["seen"] = re.search(r'data-seen="(.*?)"', page)[1]
            accepting = await measure(
                "Accept, and claim the next", lambda: client.post(f"/review/{next(waiting)}", data=form)
            )
    print_table([f"With {items:,} waiting", "Median", "Of that, CPU"], [*rows, accepting])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--database-url", help=DATABASE_HELP)
    options = parser.parse_args()
    asyncio.run(run(options.items, options.database_url))
