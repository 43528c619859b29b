"""Records with one list, and what the checks make of them."""

from decimal import Decimal

from assay.checks.run import verify
from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.jsonvalues import dumps
from assay.task import Task
from support.records import NUMBER, closed

DATE = {"type": "string", "format": "date"}
MAYBE = {"type": ["number", "null"]}


def judge(fields, text, rows, *, key="items", singles=None, **keywords):
    """The verdict on a record with one list. `fields` is a schema for a list of bare values."""
    is_bare = "type" in fields
    items = rows if is_bare or rows is None else [dict(zip(fields, row, strict=True)) for row in rows]
    listed = {"type": ["array", "null"], "items": fields if is_bare else closed(**fields)} | keywords
    schema = closed(**{key: listed}, **dict.fromkeys(singles or {}, NUMBER))
    task = Task(contract=build_contract(schema), document=Document(text))
    return verify(task, dumps({key: items} | (singles or {})))


def faults(*arguments, key="items", **keywords):
    findings = judge(*arguments, key=key, **keywords).findings
    on_the_list = [each for each in findings if each.paths and each.paths[0].startswith(f"/{key}")]
    return [(each.code, each.paths[0].removeprefix(f"/{key}")) for each in on_the_list]


def numbered(*rows):
    return [tuple(Decimal(str(cell)) if isinstance(cell, float) else cell for cell in row) for row in rows]


def with_cells(rows, index, cells):
    changed = tuple(cells.get(column, cell) for column, cell in enumerate(rows[index]))
    return [*rows[:index], changed, *rows[index + 1 :]]
