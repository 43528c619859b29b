"""How well a column is refilled when a reviewer picks it in the document.

    python -m benchmarks.columns DATA [SET ...] [--tuning] [--each]

The grid is the expected list with one column spoilt: blanked, given its neighbour's values, or moved up by a
row. The pick is a word of one true cell. Each cell is then right (case, spacing and punctuation aside),
wrong, emptied though the label has a value, or left alone. Every other document is kept for --tuning.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from assay import pointers
from assay.documents.document import Span
from assay.evaluation.matching import Match, matches
from assay.evidence.quotes import quotes_of
from assay.readers.table.fields import lists_of
from assay.workflow.refusals import Invalid
from assay.workflow.review.columns import UNFIT, column_at, values_in
from benchmarks.lists import MOST_CASES, SETS, without_float_noise
from benchmarks.markdown import print_table
from benchmarks.sets import cases_in, task_of


def evidence_of(task, items, rows):
    """For each row, the spans of its values, by key."""
    record = rows
    for key in reversed(items.path.split("/")[1:]):
        record = {key: record}
    cited = task.index.cite(quotes_of(task.contract.schema, record))
    return [
        {key: cited.get(pointers.join(items.path, number, key), ()) for key in row}
        for number, row in enumerate(rows)
    ]


def cell_to_pick(task, rows, evidence, key):
    """The first whose value its row has only once, and that is cited on a line with another of the row's."""
    for row, spans in zip(rows, evidence, strict=True):
        lines = [task.index.line_at(each[0].start) for each in spans.values() if each]
        own = spans.get(key)
        if own and [*row.values()].count(row[key]) == 1 and lines.count(task.index.line_at(own[0].start)) > 1:
            word = own[0].text.split()[0]
            return Span(own[0].start, own[0].start + len(word), word)
    return None


def spoilt(rows, key, neighbour):
    yield [row | {key: None} for row in rows]
    yield [row | {key: row.get(neighbour)} for row in rows]
    yield [row | {key: below.get(key)} for row, below in zip(rows, [*rows[1:], {}], strict=True)]


def outcome_of(value, label):
    if value is UNFIT:
        return "left alone"
    if value is None:
        return "right" if label in (None, "") else "emptied"
    return "right" if matches(label, value, Match.ALNUM) else "wrong"


def measure_column(task, items, rows, field, picked):
    """The count of each outcome, and the seconds that the slowest pick took."""
    keys = [each.key for each in items.fields]
    path, locale = pointers.join(items.path, 0, field.key), task.contract.definition.locale
    tally, slowest = Counter(), 0
    for grid in spoilt(rows, field.key, neighbour=keys[keys.index(field.key) - 1]):
        evidence = []
        for row in evidence_of(task, items, grid):  # As the review app gives it.
            others = [span for key, spans in row.items() if key != field.key for span in spans]
            evidence.append(others or row.get(field.key, ()))
        started = time.process_time()
        try:
            cells = column_at(task.document, picked, evidence).cells
        except Invalid:
            cells = [None] * len(rows)
        values = values_in(cells, field.shape, task.document, locale, path=path)
        slowest = max(slowest, time.process_time() - started)
        tally.update(outcome_of(value, row.get(field.key)) for value, row in zip(values, rows, strict=True))
    return tally, slowest


def columns_of(folder, case):
    """Each labelled column of a list with several rows, with the cell to pick in it."""
    task = task_of(case, folder)
    for items in lists_of(task.contract):
        rows = pointers.get(case["expected"], items.path) or []
        evidence = evidence_of(task, items, rows)
        for field in items.fields if len(rows) > 1 else ():
            if picked := cell_to_pick(task, rows, evidence, field.key):
                yield task, items, rows, field, picked


def measure_sets(options):
    rows = []
    is_for_tuning = False
    for name in SETS:
        folder, total, slowest = options.data / name, Counter(), 0
        for case in cases_in(folder)[: 2 * MOST_CASES]:
            is_for_tuning = not is_for_tuning
            if is_for_tuning != options.tuning or name not in (options.sets or SETS):
                continue
            for task, items, grid, field, picked in columns_of(folder, without_float_noise(case)):
                tally, seconds = measure_column(task, items, grid, field, picked)
                total, slowest = total + tally, max(slowest, seconds)
                if options.each:
                    print(f"  {case['id']}, {field.key}: {dict(tally)}")
        if total:
            counts = [total[each] for each in ("right", "wrong", "emptied", "left alone")]
            rows.append([f"`{name}`", *counts, f"{slowest:.2f} s"])
    print_table(
        ["Set", "Right", "Wrong", "Wrongly emptied", "Left as they were", "Most CPU for a pick"], rows
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"Any of {', '.join(SETS)}.")
    parser.add_argument("--tuning", action="store_true", help="Read the other half of the documents.")
    parser.add_argument("--each", action="store_true", help="Report each column too.")
    measure_sets(parser.parse_args())
