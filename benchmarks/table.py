"""A table too long for one reply, on the engine that the settings name.

python benchmarks/table.py [--rows N]
"""

import argparse
import asyncio
import random
from collections import Counter
from decimal import Decimal

from assay.cli.waiting import ready_engine
from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.pipeline.run import extract
from assay.settings import Settings
from assay.task import Task

GOODS = ["Steel bolt", "Copper wire", "Door hinge", "Wall plug", "Paint roller", "Masking tape", "Wood glue"]
TYPES = {"code": "string", "article": "string", "quantity": "integer", "amount": "number"}


def closed(fields):
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def row(number, pick):
    amount = Decimal(pick.randrange(100, 99_999)).scaleb(-2)
    return {
        "code": f"K-{number:04}",
        "article": pick.choice(GOODS),
        "quantity": pick.randrange(1, 90),
        "amount": amount,
    }


async def main(count):
    pick = random.Random(0)
    rows = [row(number, pick) for number in range(1, count + 1)]
    text = "\n".join(" | ".join(map(str, cells)) for cells in (TYPES, *(each.values() for each in rows)))
    item = closed({name: {"type": kind} for name, kind in TYPES.items()})
    task = Task(
        contract=build_contract(closed({"rows": {"type": "array", "items": item}})), document=Document(text)
    )
    async with ready_engine(Settings()) as engine:
        outcome = await extract(task, engine, deadline_seconds=3600)
    read = (outcome.record or {}).get("rows") or []
    right = [each for each in read if each in rows]
    print(f"{outcome.status}: {len(read)} rows, {sum(each in read for each in rows)} of {count} right")
    print("In order:", right == sorted(right, key=rows.index))
    print("Findings:", dict(Counter(str(finding.code) for finding in outcome.findings)))
    print(
        f"Calls: {len(outcome.attempts)}, tokens out: {sum(each.output_tokens for each in outcome.attempts)}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100)
    asyncio.run(main(parser.parse_args().rows))
