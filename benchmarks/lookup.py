"""How long it takes to find a document's examples among 100,000 reviewed records.

    python -m benchmarks.lookup DATA [--records N] [--database-url postgresql://...]

The records are the receipts, each with other digits and one of 5,000 made-up branch names.
"""

import argparse
import asyncio
import random
import re
import statistics
import string
import time
from pathlib import Path

from sqlalchemy import insert

from assay import jsonvalues
from assay.contracts.contract import build_contract
from assay.learning.likeness import sketch
from assay.store import tables
from assay.store.columns import new_id
from assay.workflow.learning.examples import Examples
from assay.workflow.service import open_service
from benchmarks.databases import DATABASE_HELP, scratch_settings
from benchmarks.markdown import print_table, share
from benchmarks.sets import cases_in

BRANCHES, BATCH, QUERIES = 5000, 1000, 200
PLACE = {"tenant": "default", "name": "receipts"}


def receipt(cases, branch, pick):
    case = cases[branch % len(cases)]
    name = "".join(random.Random(branch).choices(string.ascii_uppercase, k=24))
    text = re.sub(r"\d+[./]\d+", lambda _: f"{pick.uniform(0, 99):.2f}", case["text"])
    return f"{name[:6]} {name[6:12]} {name[12:18]} {name[18:]}\n{text}", case["expected"]


def add(connection, contract, first, receipts):
    rows = [(first + index, new_id(), *each) for index, each in enumerate(receipts)]
    common = {"tenant": "default", "contract_name": contract.name, "contract_digest": contract.digest}
    common |= {"status": "accepted", "lane": 0, "turn": 0, "due_at": 0}
    for table, values in {
        tables.extractions: [{"id": id_, **common} for _, id_, _, _ in rows],
        tables.submissions: [
            {"extraction_id": id_, "metadata": {}, "inputs": {}, "text": text} for _, id_, text, _ in rows
        ],
        tables.results: [{"extraction_id": id_, "result": {"record": record}} for _, id_, _, record in rows],
        tables.examples: [{"serial": serial, "extraction_id": id_, **PLACE} for serial, id_, _, _ in rows],
        tables.example_words: [
            {"serial": serial, "word": word} for serial, _, text, _ in rows for word in sketch(text, **PLACE)
        ],
    }.items():
        connection.execute(insert(table), values)


async def main(options):
    folder, pick = options.data / "receipts", random.Random(0)
    cases = cases_in(folder)
    contract = build_contract(
        jsonvalues.loads((folder / "schema.json").read_bytes()), name="receipts", version=1
    )
    async with scratch_settings(options.database_url) as settings, open_service(settings) as service:
        database = service.database
        for first in range(0, options.records, BATCH):
            batch = [receipt(cases, (first + index) % BRANCHES, pick) for index in range(BATCH)]
            await database.write(add, contract, first + 1, batch)
        times, hits = [], 0
        for _ in range(QUERIES):
            text, _ = receipt(cases, pick.randrange(min(BRANCHES, options.records)), pick)
            started = time.perf_counter()
            found = await Examples(database, service.contracts).similar("default", contract, text)
            times.append(1000 * (time.perf_counter() - started))
            hits += found[0].text.partition("\n")[0] == text.partition("\n")[0]
    middle, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print_table(
        ["Reviewed records", "Median", "95th percentile", "The nearest is of the same branch"],
        [[options.records, f"{middle:.1f} ms", f"{high:.1f} ms", share(hits, QUERIES)]],
        labels=0,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--database-url", help=DATABASE_HELP)
    asyncio.run(main(parser.parse_args()))
