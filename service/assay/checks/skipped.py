"""Rows that a list leaves out. A model that tires of a long table closes the list as if it were whole."""

from collections import defaultdict
from collections.abc import Iterator

from assay import pointers
from assay.documents.lines import TextLine
from assay.documents.tables import FEWEST_ROWS, Row, words_in
from assay.draft import Draft
from assay.findings import Code, Finding
from assay.task import Task

_SUMS = {"balance", "carried", "forward", "page", "subtotal", "sum", "total", "totals"}
_TITLES = 2


def no_row_is_skipped(task: Task, draft: Draft) -> Iterator[Finding]:
    for path in task.outline.lists:
        if skipped := list(_skipped(task, draft, path)):
            first = " ".join(min(skipped, key=lambda line: line.start).text.split())[:120]
            message = f"The list has no item for {len(skipped):,} of its table's rows, from this on: {first}"
            yield Finding(code=Code.INCOMPLETE, message=message, paths=(path,))


def _skipped(task: Task, draft: Draft, path: str) -> Iterator[TextLine]:
    if not task.index.rows or not task.outline.is_printed(path):
        return
    tables = defaultdict[object, list[Row]](list)
    for row in task.index.rows:
        tables[row.table].append(row)
    listed, cited = _lines_cited(task, draft, path), _lines_cited(task, draft, "")
    for rows in tables.values():
        if len(rows) < FEWEST_ROWS:
            continue
        taken = [row.line for row in rows if row.line.start in listed]
        left = [row.line for row in rows if row.line.start not in cited and not _SUMS & words_in(row.line)]
        heading = words_in(rows[0].heading) if rows[0].heading else set()
        is_overlooked = not listed and len(task.outline.names(path) & heading) > 1
        if is_overlooked or (taken and _are_like(taken, left)):
            yield from left


def _lines_cited(task: Task, draft: Draft, below: str) -> set[int]:
    """Where each line starts that prints a value at or below this path."""
    index, starts = task.index, set[int]()
    for path, spans in draft.evidence.items():
        if pointers.within(path, below):
            for span in spans:
                lines = index.lines[index.line_at(span.start) : index.line_at(span.end - 1) + 1]
                starts.update(line.start for line in lines)
    return starts


def _are_like(taken: list[TextLine], left: list[TextLine]) -> bool:
    """A list may be meant to hold some rows only, such as those that say `REFUND`."""
    form = taken[0].form
    if form and not form.has_digits and not taken[0].is_delimited and len(left) <= _TITLES:
        return False
    marks = set.intersection(*map(words_in, taken)).difference(*map(words_in, left))
    return len(taken) == 1 or not marks
