"""Whether submitting, claiming and listing slow down as finished extractions pile up.

    python -m benchmarks.growth [--large N] [--database-urls SMALL LARGE]

With no URLs it uses temporary SQLite files, which take 4 GB. PostgreSQL databases must be empty, and are left
filled. The two sizes take turns, so that both meet the same noise.
"""

import argparse
import asyncio
import statistics
import time
from collections import defaultdict
from contextlib import AsyncExitStack

from sqlalchemy import insert

from assay.checks.run import verify
from assay.documents.document import Document
from assay.findings import Status
from assay.jsonvalues import dumps
from assay.store import queue, tables
from assay.store.columns import new_id
from assay.store.formats.results import stored_verdict
from assay.task import Task
from assay.workflow.access.keys import DEFAULT_TENANT as TENANT
from assay.workflow.queue.intake import Submission
from assay.workflow.service import open_service
from benchmarks.databases import scratch_settings, vacuum
from benchmarks.markdown import print_table
from loadtests.invoices import CONTRACT, invoice

SMALL, BATCH, PAGE, REPEATS = 10_000, 10_000, 50, 200
INVOICE = invoice("A-1", 0)


def add(connection, contract, result, count, **changes):
    ids = [new_id() for _ in range(count)]
    row = {
        "tenant": TENANT,
        "contract_name": contract.name,
        "contract_version": contract.version,
        "contract_digest": contract.digest,
        "status": Status.ACCEPTED,
        "lane": 0,
        "turn": 0,
        "due_at": 0,
    }
    connection.execute(insert(tables.extractions), [{"id": id_, **row, **changes} for id_ in ids])
    for table, values in [
        (tables.submissions, {"metadata": {}, "inputs": {}, "text": INVOICE.text}),
        (tables.results, {"result": result}),
    ]:
        connection.execute(insert(table).values(values), [{"extraction_id": id_} for id_ in ids])
    return ids[-1]


async def fill(service, size):
    """Gives an id from the middle. The oldest rows differ from the rest, the worst case for a filter."""
    contract = await service.contracts.find(TENANT, CONTRACT)
    result = stored_verdict(
        verify(Task(contract=contract, document=Document(INVOICE.text)), dumps(INVOICE.record))
    )
    write = service.database.write
    await write(add, contract, result, PAGE, contract_version=2, status=Status.REJECTED)
    marks = [await write(add, contract, result, BATCH // 2) for _ in range(2 * size // BATCH)]
    await vacuum(service)
    return marks[(len(marks) - 1) // 2]


def operations(service, middle):
    async def claim():
        _, rows = await service.database.write(queue.claim, list(queue.Lane), 1, 3600.0, None)
        assert len(rows) == 1

    async def page(**filters):
        assert len((await service.records.page(TENANT, limit=PAGE, **filters)).items) == PAGE

    return {
        "Submit": lambda: service.submit(
            TENANT, Submission(contract=CONTRACT, content=INVOICE.text, idempotency_key=new_id())
        ),
        "Claim": claim,
        "List accepted, from the middle": lambda: page(status=Status.ACCEPTED, cursor=middle),
        "List the newest": page,
        "List a rare status": lambda: page(status=Status.REJECTED),
        "List a rare version": lambda: page(contract="gst-invoice@2"),
        "List a contract's rare status": lambda: page(contract="gst-invoice", status=Status.REJECTED),
    }


async def main(large, urls):
    async with AsyncExitStack() as stack:
        sides = {}
        for size, url in zip((SMALL, large), urls, strict=True):
            settings = await stack.enter_async_context(scratch_settings(url))
            service = await stack.enter_async_context(open_service(settings))
            sides[size] = operations(service, await fill(service, size))
        times = defaultdict(list)
        for _ in range(REPEATS):
            for name in sides[SMALL]:
                for size, side in sides.items():
                    started = time.perf_counter()
                    await side[name]()
                    times[name, size].append(1000 * (time.perf_counter() - started))
    rows = []
    for name in sides[SMALL]:
        few, many = (statistics.median(times[name, size]) for size in sides)
        rows.append([name, f"{few:.1f} ms", f"{many:.1f} ms", f"{many / few:.2f}"])
    print_table(["Median", f"{SMALL:,} stored", f"{large:,} stored", "Ratio"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--large", type=int, default=1_000_000)
    parser.add_argument("--database-urls", nargs=2, default=[None, None])
    options = parser.parse_args()
    if options.large <= SMALL:
        parser.error(f"--large is compared with {SMALL:,}, so give more than that.")
    asyncio.run(main(options.large, options.database_urls))
