"""Rows that a list leaves out. A model that tires of a long table closes the list as if it were whole."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from assay import pointers
from assay.documents.lines import Extent, Separator, has_digits, words_in
from assay.documents.table_search import FEWEST_ROWS
from assay.documents.tables import Table
from assay.draft import Draft
from assay.findings import Code, Finding
from assay.task import Task

# A row with one of these words sums up others, and is no item.
_SUMS = {"balance", "carried", "forward", "page", "subtotal", "sum", "total", "totals"}
_TITLES = 2  # So many lines over a list of bare words may be its title, and look just like its items.


def no_row_is_skipped(task: Task, draft: Draft) -> Iterator[Finding]:
    for path in task.outline.lists:
        if skipped := list(_skipped(task, draft, path)):
            start, end = min(skipped)
            first = " ".join(task.document.text[start:end].split())[:120]
            message = f"The list has no item for {len(skipped):,} of its table's rows, from this on: {first}"
            yield Finding(code=Code.INCOMPLETE, message=message, paths=(path,))


def _skipped(task: Task, draft: Draft, path: str) -> Iterator[Extent]:
    if not task.outline.is_printed(path):
        return
    tables = [table for table in task.index.tables if table.row_count >= FEWEST_ROWS]
    if not tables:
        return
    text = task.document.text
    listed, cited = _rows_cited(task, draft, path), _rows_cited(task, draft, "")
    is_empty = not any(pointers.within(each, path) for each in draft.evidence)
    for table in tables:
        heading = words_in(text[slice(*table.heading)]) if table.heading else set()
        is_overlooked = is_empty and len(task.outline.names(path) & heading) > 1
        if not is_overlooked and listed.isdisjoint(table.rows()):
            continue
        for rows in _rows_of_a_kind(table, text):
            taken = [text[slice(*row)] for row in rows if row in listed]
            left = [row for row in rows if row not in cited and not _SUMS & words_in(text[slice(*row)])]
            if is_overlooked or (taken and _are_like(table, taken, [text[slice(*row)] for row in left])):
                yield from left


def _rows_cited(task: Task, draft: Draft, below: str) -> set[Extent]:
    """The rows that print a value at or below this path."""
    rows = set[Extent]()
    for path, spans in draft.evidence.items():
        if pointers.within(path, below):
            for span in spans:
                rows.update(row.extent for row in task.index.rows_touching(span.start, span.end))
    return rows


def _rows_of_a_kind(table: Table, text: str) -> Iterable[list[Extent]]:
    """Groups that may each be a list. A subheading lacks an item's digits, and a note its cells."""
    kinds = defaultdict[tuple[bool, int], list[Extent]](list)
    for start, end in table.rows():
        row = text[start:end]
        kinds[has_digits(row), row.count("\t")].append((start, end))
    return [rows for rows in kinds.values() if len(rows) >= FEWEST_ROWS]


def _are_like(table: Table, taken: list[str], left: list[str]) -> bool:
    """A list may be meant to hold some rows only, such as those that say `REFUND`."""
    if table.separator is Separator.SPACE and not has_digits(taken[0]) and len(left) <= _TITLES:
        return False
    in_every_taken = set.intersection(*map(words_in, taken))
    in_taken_alone = in_every_taken.difference(*map(words_in, left))
    return len(taken) == 1 or not in_taken_alone
