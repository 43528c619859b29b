"""The CPU time of a record's rules: ordinary ones, and runaway ones until their budget stops them.

python benchmarks/rules.py
"""

import time
from decimal import Decimal

from assay.checks.rules import check_rules
from assay.contracts.contract import build_contract
from assay.documents.document import Document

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
RUNAWAY = [
    TRIPLES.format("round(a.price / b.amount, c.qty) > 0"),
    TRIPLES.format("!'x'.matches(a.sku + b.sku + c.sku)"),
    TRIPLES.format("!has_token(document + c.sku + b.sku + a.sku, 'o')"),
    TRIPLES.format("!document.matches('[a-z ]*o[a-z .]{50}' + a.sku + b.sku + c.sku)"),
]


def measure(checks, rows):
    """Seconds, and how many of the rules passed."""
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
    return time.process_time() - started, len(results.passed)


def main():
    for rows in (50, 2_000, 10_000):
        seconds, passed = measure(ORDINARY, rows)
        print(f"{rows:,} rows: {passed} of {len(ORDINARY)} ordinary rules passed in {seconds:.2f} s")
        for check in RUNAWAY:
            seconds, passed = measure([check] * 20, rows)
            print(f"  {passed} of 20 passed in {seconds:.2f} s: {check}")


if __name__ == "__main__":
    main()
