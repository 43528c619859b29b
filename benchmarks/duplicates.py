"""What a new identity's first document waits for, and what each later one costs, beside many records.

python -m benchmarks.duplicates [--records N] [--database-url postgresql://...]
"""

import argparse
import asyncio
import statistics
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from sqlalchemy import insert

from assay.checks.run import verify
from assay.documents.document import Document
from assay.jsonvalues import dumps, loads
from assay.store import extractions, tables
from assay.store.columns import new_id
from assay.store.formats.results import stored_verdict
from assay.store.queue import Lane
from assay.task import Task
from assay.workflow.duplicates.twins import twin_of
from assay.workflow.duplicates.versions import MOST_CAUGHT_UP, catch_up
from assay.workflow.service import open_service
from benchmarks.databases import DATABASE_HELP, scratch_settings, vacuum
from benchmarks.markdown import print_table

EXAMPLES = Path(__file__).parents[1] / "examples/gst-invoice"
TEXT = (EXAMPLES / "intra-state.txt").read_text(encoding="utf-8")
RECORD = loads((EXAMPLES / "cases.jsonl").read_text(encoding="utf-8").splitlines()[0])["expected"]
BATCH = 1000
REPEATS = 101


def columns_for(contract):
    named = {"contract_name": contract.name, "contract_version": contract.version}
    return {"id": new_id(), "contract_digest": contract.digest, "submitted_by": "key", **named}


def send(connection, contract):
    sent = {"inputs": {}, "metadata": {}}
    content = {"file": None, "document": Document(TEXT), "file_name": None}
    columns = columns_for(contract)
    return extractions.add_with_file(
        connection, "default", columns, sent, **content, lane=Lane.BACKGROUND, delay=0
    )


def add(connection, contract, result, numbers, file_digest):
    """Accepted yesterday, each with a number of its own. Half are copies of one file."""
    accepted = {"tenant": "default", "status": "accepted", "lane": 0, "turn": 0, "due_at": 0, "claims": 1}
    rows, results = [], []
    for number in numbers:
        row = columns_for(contract) | accepted | {"decided_at": time.time() - 86_400}
        rows.append(row | {"file_digest": file_digest if number % 2 else new_id(), "submitted_by": "other"})
        record = result["record"] | {"invoice_number": str(number)}
        results.append({"extraction_id": row["id"], "result": result | {"record": record}})
    connection.execute(insert(tables.extractions), rows)
    connection.execute(insert(tables.results), results)


async def median_of(call):
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        await call()
        times.append(time.perf_counter() - started)
    return f"{1000 * statistics.median(times):.1f} ms"


async def main(records, database_url):
    async with scratch_settings(database_url) as settings, open_service(settings) as service:
        database, contracts = service.database, service.contracts
        old, new = [await contracts.find("default", f"gst-invoice@{version}") for version in (3, 4)]
        await contracts.keep("default", old)
        result = stored_verdict(verify(Task(contract=old, document=Document(TEXT)), dumps(RECORD)))
        row = await database.write(send, new)
        for start in range(0, records, BATCH):
            await database.write(add, old, result, range(start, min(start + BATCH, records)), row.file_digest)
        await vacuum(service)

        started = time.perf_counter()
        await catch_up(database, contracts, "default", new)
        times = {"Going through them, once": f"{time.perf_counter() - started:.1f} s"}
        await vacuum(service)
        times["Keeping up"] = await median_of(lambda: catch_up(database, contracts, "default", new))
        record = RECORD | {"invoice_number": str(records - 1)}
        for title, own in (("a new file", replace(row, file_digest=new_id())), ("the common file", row)):
            find = partial(database.read, twin_of, own, new, record)
            assert await find()
            times[f"Finding the earlier record of {title}"] = await median_of(find)
        times["Storing a copy of a file"] = await median_of(lambda: database.write(send, new))
    print_table([f"Beside {records:,} records", "PostgreSQL" if database_url else "SQLite"], times.items())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--records", type=int, default=MOST_CAUGHT_UP)
    parser.add_argument("--database-url", help=DATABASE_HELP)
    options = parser.parse_args()
    asyncio.run(main(options.records, options.database_url))
