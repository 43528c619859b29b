"""The CPU time of a record's rules: ordinary ones, and runaway ones until their budget stops them.

python -m benchmarks.rules
"""

import time
from decimal import Decimal

from assay.checks.rules import check_rules
from assay.contracts.contract import build_contract
from assay.documents.document import Document
from benchmarks.markdown import print_table

NUMBER = {"type": "number"}
ROW = {"properties": {"sku": {"type": "string"}, "qty": NUMBER, "price": NUMBER, "amount": NUMBER}}
SCHEMA = {"type": "object", "properties": {"items": {"type": "array", "items": {"type": "object", **ROW}}}}
DOCUMENT = Document("Some words of small print. " * 37_000 + "Order S-7")
ORDINARY = [
    "sum(data.items.map(i, i.qty * i.price)) > 0",
    "unique(data.items.map(i, i.sku))",
    "data.items.all(i, approx(i.qty * i.price, i.amount, 0.01))",
    "has_token(document, 'S-7')",
    "lower(document).contains('s-7')",
    "document.matches('(?i)order s-[0-9]+')",
]
TRIPLES = "data.items.all(a, data.items.all(b, data.items.all(c, {})))"
RUNAWAY = {
    "arithmetic": "round(a.price / b.amount, c.qty) > 0",
    "many patterns": "!'x'.matches(a.sku + b.sku + c.sku)",
    "long texts": "!has_token(document + c.sku + b.sku + a.sku, 'o')",
    "patterns on the document": "!document.matches('[a-z ]*o[a-z .]{50}' + a.sku + b.sku + c.sku)",
}


def measure(checks, rows):
    """The CPU time, and how many of the rules passed."""
    rules = [{"name": f"r{n}", "check": check} for n, check in enumerate(checks)]
    contract = build_contract({"schema": SCHEMA, "rules": rules})
    row = {"qty": 3, "price": Decimal("0.10"), "amount": Decimal("0.30")}
    record = {"items": [{"sku": f"S-{n}", **row} for n in range(rows)]}
    started = time.process_time()
    results = check_rules(
        contract.rules,
        record=record,
        inputs={},
        document=DOCUMENT,
        catalogs={},
        shape=contract.shape,
        inputs_shape=contract.inputs_shape,
    )
    return [f"{time.process_time() - started:.2f} s", f"{len(results.passed)} of {len(checks)}"]


def measure_all():
    for rows in (50, 2_000, 10_000):
        yield ["Ordinary", rows, *measure(ORDINARY, rows)]
        for name, check in RUNAWAY.items():
            yield [f"Runaway: {name}", rows, *measure([TRIPLES.format(check)] * 20, rows)]


if __name__ == "__main__":
    print_table(["Rules", "Rows", "CPU", "Passed"], measure_all())
