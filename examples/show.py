"""Shows the extractions that `assay extract` prints: each value, and the text that is its evidence."""

import json
import sys
from decimal import Decimal

from rich import box
from rich.table import Table

from assay.cli.terminal import console, printable


def values(node, pointer=""):
    """Each value of a record, with the JSON Pointer that `fields` knows it by."""
    if isinstance(node, dict | list) and node:
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from values(child, f"{pointer}/{str(key).replace('~', '~0').replace('/', '~1')}")
    else:
        yield pointer, str(node) if isinstance(node, Decimal) else json.dumps(node, ensure_ascii=False)


def show(extraction, out):
    status = extraction["status"]
    out.print(f"{extraction['contract']}: {status}", style="green" if status == "accepted" else "yellow")
    table = Table(box=box.SIMPLE_HEAD)
    for heading in ("Field", "Value", "Printed as"):
        table.add_column(heading, overflow="fold")
    if record := extraction["data"] or extraction["candidate"]:
        for pointer, value in values(record):
            evidence = extraction["fields"].get(pointer, {}).get("evidence")
            table.add_row(*map(printable, [pointer[1:], value, evidence[0]["text"] if evidence else ""]))
        out.print(table)
    for finding in extraction["findings"]:
        out.print(printable(f"{finding['rule'] or finding['code']}: {finding['message']}"), style="yellow")


if __name__ == "__main__":
    for line in sys.stdin:
        show(json.loads(line, parse_float=Decimal), console())
