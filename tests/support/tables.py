"""Lists and their tables, for tests of the table reader."""

import random
from decimal import Decimal

from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.documents.reading import read_document
from assay.pipeline.run import extract
from assay.task import Task
from benchmarks.right_model import RightModel
from support.readers import shown
from support.records import NUMBER, STRING, closed
from support.scripted import ScriptedEngine

GOODS = ["Steel bolt", "Copper wire", "Door hinge", "Wall plug", "Paint roller", "Masking tape", "Wood glue"]
HEADING = ("Code", "Description", "Qty", "Unit price", "Amount")
LINE = closed(code=STRING, description=STRING, quantity=NUMBER, unit_price=NUMBER, amount=NUMBER)


def with_list(item, key="lines", **singles):
    return closed(**singles, **{key: {"type": "array", "items": item}})


ORDER = with_list(LINE)


def goods(count, first=1, seed=0):
    pick, rows = random.Random(seed + first), []
    for number in range(first, first + count):
        quantity, price = pick.randrange(2, 90), Decimal(pick.randrange(100, 9_999)).scaleb(-2)
        cells = f"K-{number:04}", pick.choice(GOODS), quantity, price, quantity * price
        rows.append(dict(zip(LINE["properties"], cells, strict=True)))
    return rows


def cells_of(rows, heading=HEADING):
    body = [["" if value is None else str(value) for value in row.values()] for row in rows]
    return [list(heading), *body] if heading else body


def delimited(table, delimiter=" | "):
    return "\n".join(map(delimiter.join, table))


def aligned(table, widths=(9, 24, -5, -12, -12)):
    """A negative width sets its column right."""
    lines = (zip(row, widths, strict=False) for row in table)
    return "\n".join(
        "  ".join(f"{cell:{'<' if width > 0 else '>'}{abs(width)}}" for cell, width in line).rstrip()
        for line in lines
    )


def writing(rows, change=lambda row: row):
    """A model that writes the rows whose first value it is shown, each changed in some way."""

    def reply(request):
        text = shown(request)
        return {"lines": [change(dict(row)) for row in rows if next(iter(row.values())) in text]}

    return ScriptedEngine(reply)


def task_of(schema, source, **options):
    document = Document(source) if isinstance(source, str) else read_document(source)
    return Task(contract=build_contract(schema), document=document, **options)


async def read(schema, source, right, **options):
    """The outcome, with a model that is right about whatever it is shown."""
    return await extract(task_of(schema, source, **options), RightModel(task_of(schema, source), right))


async def assert_read_by_rule(schema, source, right, *, rows_asked=0):
    outcome = await read(schema, source, right)
    assert (outcome.findings, outcome.record) == ((), right), outcome.findings
    asked = [attempt.purpose for attempt in outcome.attempts if attempt.purpose != "columns"]
    assert asked == ["part"] * rows_asked, asked
    return outcome
