"""The evidence matcher's speed and, given the data folder, what it finds and wrongly finds.

python -m benchmarks.evidence [DATA]
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from assay.documents.document import Document
from assay.evidence import Printed, Quote, cite
from assay.evidence.index import Index
from assay.evidence.printed import Value
from benchmarks.markdown import print_table, share
from benchmarks.sets import cases_in

MEGABYTE = 1_000_000
SETS = ("receipts", "gst-invoices")
Workload = tuple[str, str, list[Quote]]


def megabyte_of(pieces: list[str], rng: random.Random) -> str:
    size = sum(len(piece.encode()) + 1 for piece in pieces) // len(pieces)
    chosen = rng.choices(pieces, k=MEGABYTE // size)
    return "\n".join(" ".join(chosen[start : start + 10]) for start in range(0, len(chosen), 10))


def large(name: str, pieces: list[str], values: list[Value], rng: random.Random) -> Workload:
    """The values are made up to 200 with dates, numbers and strings, so that every index is built."""
    padding: list[Value] = [value for n in range(10, 77) for value in (f"19{n}-03-05", n, f"absent {n}")]
    quotes = [Quote(f"/total_{n}", value) for n, value in enumerate([*values, *padding][:200])]
    return name, megabyte_of(pieces, rng), quotes


def table(rows: int) -> Workload:
    records = [
        {"sku": f"K-{n:05}", "qty": n % 3 + 1, "price": Decimal(n % 50) + Decimal("0.50")}
        for n in range(rows)
    ]
    text = "\n".join(" | ".join(map(str, record.values())) for record in records)
    quotes = [Quote(f"/rows/{n}/{key}", value) for n, row in enumerate(records) for key, value in row.items()]
    return f"table of {rows} rows", text, quotes


def workloads() -> Iterator[Workload]:
    rng = random.Random(0)
    alphabets = {
        "Latin": "abcdefghijklmnoprstu",
        "accented": "aábcçdeéèfiïlmnoöstü",
        "Chinese": "北京科技公司发票金额",
    }
    for name, letters in alphabets.items():
        words = ["".join(rng.choices(letters, k=rng.randint(2, 9))) for _ in range(5000)]
        yield large(f"{name} words", words, [*words[:150]], rng)
    amounts = [Decimal(rng.randrange(10**6)).scaleb(-2) for _ in range(50_000)]
    yield large("amounts", [f"{amount:,}" for amount in amounts], [*amounts[:150]], rng)
    yield large("small integers", [str(n) for n in range(150)], [*range(150)], rng)
    days = [date(2020, 1, 1) + timedelta(n) for n in range(3000)]
    yield large("dates", [f"{day:%d/%m/%Y}" for day in days], [day.isoformat() for day in days[:150]], rng)
    yield large(
        "four values repeated", ["Total", "Tea", "$5.00", "A-1"], ["Tea", 5, "A-1", "Total"] * 40, rng
    )
    yield table(2000)
    yield table(8000)
    receipt = "Heron Cafe\nInvoice H-2041 5 March 2026\n" + "Green tea, large   2 x 3.50   7.00\n" * 27
    values: dict[str, Value] = {
        "shop": "Heron Cafe",
        "invoice": "H-2041",
        "date": "2026-03-05",
        "tax": 9,
        "total": 198,
    }
    yield (
        "receipt",
        receipt + "Tax 9.00\nTotal 198.00",
        [Quote(f"/{key}", value) for key, value in values.items()],
    )


def cpu_seconds(text: str, quotes: list[Quote]) -> float:
    started = time.process_time()
    cite(quotes, Printed(text, None))
    return time.process_time() - started


def speeds() -> Iterator[list[object]]:
    for name, text, quotes in workloads():
        best = min(cpu_seconds(text, quotes) for _ in range(3))
        yield [name, f"{len(text.encode()) / 1000:,.0f} KB", len(quotes), f"{best * 1000:,.1f} ms"]


def mutations(value: Value, rng: random.Random) -> Iterator[tuple[str, Value]]:
    text = str(value)
    changed = {"clipped at the end": text[:-1], "clipped at the start": text[1:]}
    if digits := [index for index, character in enumerate(text) if character.isdigit()]:
        at = rng.choice(digits)
        changed["a digit changed"] = f"{text[:at]}{(int(text[at]) + rng.randint(1, 9)) % 10}{text[at + 1 :]}"
    for kind, mutated in changed.items():
        if isinstance(value, str):
            # Losing only punctuation, or a decimal's last zero, leaves the value as it was.
            lost = text[-1] if kind == "clipped at the end" else text[0]
            if kind == "a digit changed" or (lost.isalnum() and not (lost == "0" and "." in text[-3:])):
                yield kind, mutated
        elif mutated.strip(".") and Decimal(mutated) != value:
            yield kind, Decimal(mutated)


def accuracy(folder: Path) -> Iterator[list[object]]:
    rng = random.Random(0)
    tried: Counter[str] = Counter()
    found: Counter[str] = Counter()
    rewritten: Counter[str] = Counter()
    for case in cases_in(folder):
        index = Index(Document(case["text"]), None, frozenset())
        for source in ("expected", "normalized"):
            for field, value in case.get(source, {}).items():
                for kind, variant in [(source, value), *mutations(value, rng)] if value else ():
                    is_plain = bool(index.printed.find(variant))
                    is_cited = bool(index.cite([Quote(f"/{field}", variant)]))
                    tried[kind] += 1
                    found[kind] += is_cited
                    rewritten[kind] += is_cited and not is_plain
    for kind, count in tried.items():
        yield [kind, share(found[kind], count), rewritten[kind]]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help=f"a folder that holds {' and '.join(SETS)}")
    data = parser.parse_args().data
    print_table(["Document", "Size", "Values", "CPU, the best of three"], speeds())
    for name in SETS if data else ():
        print_table(
            [f"Values of `{name}`", "Found", "Of those, as a rewritten string"], accuracy(data / name)
        )
