"""How well and how cheaply lists are read, with no reviews.

    python -m benchmarks.lists DATA [SET ...] [--scripted]
    python -m benchmarks.lists --growth

Without --scripted it needs ASSAY_ENGINE_URL. A row is right if all its labelled cells are, case, spacing and
punctuation aside. F1 is over all the rows of a set, and seconds are the whole set's. No reply is cached,
since they are timed. A real model reads `real-documents` only if that set is named.
"""

import argparse
import asyncio
import random
import time
import tracemalloc
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import product
from pathlib import Path

from assay import pointers
from assay.cli.waiting import ready_engine
from assay.concurrency import for_each
from assay.contracts.contract import build_contract
from assay.contracts.renames import is_under
from assay.documents.document import Document
from assay.evaluation.matching import Match, fingerprints, matches
from assay.findings import Status
from assay.pipeline.run import extract
from assay.settings import Settings
from assay.task import Task
from benchmarks.markdown import print_table
from benchmarks.right_model import RightModel
from benchmarks.sets import cases_in, task_of

LONG = [f"longlist-{name}" for name in ("vehicles", "mileage", "drivers", "return-schedules", "loss-runs")]
SETS = [*LONG, "real-documents", "zugferd-invoices", "cord-receipts"]
MOST_CASES = 100
"""Of a seeded shuffle. The others may be looked at, with --tuning."""
DEADLINE_SECONDS = 600
"""The default. A record that is not finished by then is scored as it stands."""
SIZES = (240, 2_400, 24_000)
GOODS = ["Steel bolt", "Copper wire", "Door hinge", "Wall plug", "Paint roller", "Masking tape", "Wood glue"]


@dataclass
class Tally:
    files: int = 0
    right: int = 0
    read: int = 0
    labelled: int = 0
    output_tokens: int = 0
    calls: int = 0
    seconds: float = 0
    ends: Counter = field(default_factory=Counter)
    """By whether the record was accepted, and whether all its lists were right."""

    @property
    def f1(self):
        return 2 * self.right / max(1, self.read + self.labelled)

    def cells(self):
        for_each_row = f"{self.output_tokens / max(1, self.labelled):.2f}"
        rows = [self.labelled, self.read, self.right]
        return [self.files, *rows, f"{self.f1:.3f}", self.calls, self.output_tokens, for_each_row]


def right_rows(expected, read, is_labelled):
    """How many rows pair off. A cell that a label leaves out is null."""

    def cells(row):
        return {at: value for at, value in pointers.stated(row).items() if is_labelled(at) and value != ""}

    def is_right(ours, theirs):
        return ours.keys() == theirs.keys() and all(matches(ours[at], theirs[at], Match.ALNUM) for at in ours)

    waiting, right = {}, 0
    for row in map(cells, read):
        for key in fingerprints(row[min(row)] if row else None, Match.ALNUM):
            waiting.setdefault(key, []).append(row)
    for row in map(cells, expected):
        rivals = (
            each
            for key in fingerprints(row[min(row)] if row else None, Match.ALNUM)
            for each in waiting.get(key, ())
        )
        if pair := next((each for each in rivals if is_right(row, each)), None):
            pair.clear()
            right += 1
    return right


def without_float_noise(value):
    """Some labels were added up in binary, and have -865.8000000000001 for a printed 865.80."""
    if isinstance(value, dict):
        return {key: without_float_noise(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(without_float_noise, value))
    is_noisy = isinstance(value, Decimal) and value.as_tuple().exponent < -9
    return round(value, 9).normalize() + 0 if is_noisy else value


async def measure(folder, case, engine, tally, is_verbose):
    task = task_of(case, folder)
    # The scripted model has a task of its own, so that it does none of the reader's work for it.
    own = engine or RightModel(Task(contract=task.contract, document=task.document), case["expected"])
    started, cpu_started = time.perf_counter(), time.process_time()
    outcome = await extract(task, own, deadline_seconds=DEADLINE_SECONDS)
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu_started
    right = read = labelled = 0
    for path in (each for each in task.outline.lists if each[1:] not in case.get("unlabelled", ())):
        expected, rows = (pointers.get(each, path) or [] for each in (case["expected"], outcome.record))

        def is_labelled(at, path=path):
            return not any(
                is_under(f"{path}/0{at}", f"/{each.lstrip('/')}") for each in case.get("unlabelled", ())
            )

        right += right_rows(expected, rows, is_labelled)
        read, labelled = read + len(rows), labelled + len(expected)
    tally.files += 1
    tally.right += right
    tally.read += read
    tally.labelled += labelled
    tally.output_tokens += outcome.output_tokens
    tally.calls += len(outcome.attempts)
    tally.ends[outcome.status is Status.ACCEPTED, right == read == labelled] += 1
    if is_verbose:
        print(f"  {case['id']}: {outcome.status}, {right} right of {read} and {labelled}, ", end="")
        print(f"{len(outcome.attempts)} calls, {seconds:.1f} s, {cpu:.1f} CPU-s")
        for finding in outcome.findings[:3]:
            print(f"      {finding.code} {finding.paths[:1]}: {finding.message[:200]}")


async def measure_sets(options):
    usual = [name for name in SETS if options.scripted or name != "real-documents"]
    tallies = {}
    async with AsyncExitStack() as stack:
        engine = None if options.scripted else await stack.enter_async_context(ready_engine(Settings()))
        for name in options.sets or usual:
            folder, tally = options.data / name, Tally()
            cases = without_float_noise(cases_in(folder))
            if len(cases) > MOST_CASES:
                random.Random(0).shuffle(cases)
                cases = cases[MOST_CASES:][:MOST_CASES] if options.tuning else cases[:MOST_CASES]
            started = time.perf_counter()
            await for_each(
                cases,
                lambda case, folder=folder, tally=tally: measure(folder, case, engine, tally, options.each),
                at_once=engine.concurrency if engine and name not in LONG else 1,
            )
            tally.seconds = time.perf_counter() - started
            tallies[name] = tally
    report(tallies, is_timed=not options.scripted)


def report(tallies, *, is_timed):
    rows, ends = [], []
    for name, tally in tallies.items():
        rows.append([f"`{name}`", *tally.cells(), f"{tally.seconds:.0f}" if is_timed else ""])
        ends.append([f"`{name}`", *(tally.ends[each] for each in product((True, False), repeat=2))])
    headings = ["Set", "Files", "Rows", "Read", "Right", "F1", "Calls", "Output tokens", "For each row"]
    print_table([*headings, "Seconds"], rows)
    if tallies.keys() >= set(LONG):
        print(f"The mean F1 of the long lists is {sum(tallies[name].f1 for name in LONG) / len(LONG):.3f}.")
    headings = ["Accepted, lists right", "Accepted, lists wrong", "Held, lists right", "Held, lists wrong"]
    print_table(["Set", *headings], ends)


def table_of(count):
    """A task whose document is a table of so many rows, and its right record."""
    pick = random.Random(0)
    rows = []
    for number in range(1, count + 1):
        quantity, price = pick.randrange(1, 90), Decimal(pick.randrange(100, 99_999)).scaleb(-2)
        cells = f"K-{number:05}", pick.choice(GOODS), quantity, price, quantity * price
        rows.append(dict(zip(("code", "article", "quantity", "price", "amount"), cells, strict=True)))
    text = "\n".join(" | ".join(map(str, cells)) for cells in (rows[0], *(row.values() for row in rows)))
    types = {
        key: {"type": "string" if isinstance(value, str) else "number"} for key, value in rows[0].items()
    }
    item = {"type": "object", "properties": types, "required": list(types)}
    schema = {
        "type": "object",
        "properties": {"rows": {"type": "array", "items": item}},
        "required": ["rows"],
    }
    return Task(contract=build_contract(schema), document=Document(text)), {"rows": rows}


async def measure_growth():
    """Memory is traced in a second run, since tracing takes time."""
    task, expected = table_of(SIZES[0])
    await extract(task, RightModel(task, expected))  # What a process loads once is not counted.
    rows = []
    for count in SIZES:
        model = RightModel(*table_of(count))
        task, expected = table_of(count)
        started = time.process_time()
        outcome = await extract(task, model)
        seconds = time.process_time() - started
        task, _ = table_of(count)
        tracemalloc.start()
        await extract(task, model, deadline_seconds=10 * DEADLINE_SECONDS)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        end = f"`{outcome.status}`, {'right' if outcome.record == expected else 'wrong'}"
        rows.append([count, end, outcome.output_tokens, f"{seconds:.2f}", f"{peak / 2**20:.1f} MiB"])
    print_table(["Rows", "Outcome", "Output tokens", "CPU-seconds", "Peak memory, traced"], rows, labels=0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"Any of {', '.join(SETS)}.")
    parser.add_argument(
        "--scripted", action="store_true", help="Use a model that is right about what it sees."
    )
    parser.add_argument("--tuning", action="store_true", help="Of a large set, read the next hundred cases.")
    parser.add_argument("--each", action="store_true", help="Report each case too.")
    parser.add_argument("--growth", action="store_true", help="Time and memory as a table grows.")
    arguments = parser.parse_args()
    if not (arguments.growth or arguments.data):
        parser.error("Give the data's folder, or --growth.")
    asyncio.run(measure_growth() if arguments.growth else measure_sets(arguments))
