"""All the tables of a document, each under its heading.

A format that knows its tables has recorded their rows. Elsewhere, as in plain text or CSV, many lines of one
form are taken for rows. Few files mark a heading, so for both kinds it is mostly told by its words and place.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from assay.documents.document import Document
from assay.documents.lines import (
    ColumnPattern,
    Extent,
    Form,
    Separator,
    TextLine,
    form_of,
    has_digits,
    is_drawn,
    words_in,
)
from assay.documents.tables import Table, pack_rows

FEWEST_ROWS = 10
"""Fewer lines of one form in a row may be chance."""

_ROWS_UNDER_A_HEADING = 3  # Fewer don't start a new table. They are a page's title, or a subtotal.
_STRONG_SIGN, _WEAK_SIGN = 2, 1


class _TableKey(NamedTuple):
    """What the lines of a block share."""

    form: Form | None
    marked_heading: Extent | None = None
    is_opening: bool = False
    """Whether it is a recorded table's first row, and looks like a heading. So it replaces any other."""


class _Block(NamedTuple):
    """Lines of one kind, one after another."""

    kind: _TableKey
    lines: list[TextLine]


class _Heading(NamedTuple):
    line: TextLine
    merit: int
    """The sum of the signs that it is one."""


def tables_of(document: Document, lines: Sequence[TextLine], heading_words: frozenset[str]) -> list[Table]:
    """In order. Rows with the same columns under the same heading are one table, over all its pages.

    `heading_words` are words that a heading is likely to hold.
    """
    headed = list(_with_headings(_blocks(document, lines), document, heading_words))
    # A second table's heading has the columns of the first, and would pass for its last row.
    heading_starts = set()
    for columns, heading, _ in headed:
        if heading and columns.cell_count and heading.form == Form(columns, has_digits=False):
            heading_starts.add(heading.start)
    headings: dict[tuple[ColumnPattern, str], Extent | None] = {}
    rows: dict[tuple[ColumnPattern, str], list[TextLine]] = {}
    for columns, heading, block in headed:
        key = columns, _wording(heading) if heading else ""
        headings.setdefault(key, heading.content if heading else None)
        for line in block:
            if line.start not in heading_starts and _wording(line) != key[1]:
                rows.setdefault(key, []).append(line)
    return [
        Table(
            heading=headings[columns, wording],
            packed_rows=pack_rows(line.content for line in table),
            column_count=columns.cell_count,
            separator=columns.separator,
        )
        for (columns, wording), table in rows.items()
    ]


def long_tables(tables: Sequence[Table]) -> list[Table]:
    """Those whose columns have many rows in all, though under several headings. A letterhead has few."""
    row_counts = Counter[tuple[Separator, int]]()
    for table in tables:
        row_counts[table.separator, table.column_count] += table.row_count
    return [table for table in tables if row_counts[table.separator, table.column_count] >= FEWEST_ROWS]


def _wording(line: TextLine) -> str:
    return " ".join(line.text.split())


def _blocks(document: Document, lines: Sequence[TextLine]) -> list[_Block]:
    blocks = []
    for kind, members in groupby(_with_kinds(document, lines), key=itemgetter(0)):
        blocks.append(_Block(kind, [line for _, line in members]))
    return blocks


def _with_kinds(document: Document, lines: Sequence[TextLine]) -> Iterator[tuple[_TableKey, TextLine]]:
    """Each line with its kind. A recorded row is one line, however long it is."""
    recorded = _recorded_rows(document)
    upcoming = next(recorded, None)
    covered = 0
    for line in lines:
        if line.start < covered:
            continue
        if upcoming and upcoming[1][0] < line.end:
            kind, (start, covered) = upcoming
            upcoming = next(recorded, None)
            yield kind, line if covered <= line.end else TextLine(start, document.text[start:covered])
        elif not is_drawn(line.text):
            yield _TableKey(line.form), line


def _recorded_rows(document: Document) -> Iterator[tuple[_TableKey, Extent]]:
    for table in document.tables:
        columns = ColumnPattern(table.separator, table.column_count)
        if table.heading:
            yield _TableKey(form=None), table.heading
        for number, (start, end) in enumerate(table.rows()):
            row = document.text[start:end]
            if not is_drawn(row):
                form = form_of(columns, has_digits(row))
                is_opening = number == 0 and not table.heading and _reads_as_heading(row, table)
                yield _TableKey(form, table.heading, is_opening), (start, end)


def _reads_as_heading(row: str, table: Table) -> bool:
    """Whether it has a cell for every column, and no digits."""
    return row.count("\t") + 1 == table.column_count and not has_digits(row)


def _with_headings(
    blocks: list[_Block], document: Document, heading_words: frozenset[str]
) -> Iterator[tuple[ColumnPattern, TextLine | None, list[TextLine]]]:
    """Each block of rows, with its columns and its heading. A heading holds until another replaces it."""
    tabular = _tabular_forms(blocks)
    recorded = {ColumnPattern(table.separator, table.column_count) for table in document.tables}
    headings: dict[Form, _Heading] = {}
    above: TextLine | None = None
    for (form, marked, is_opening), lines in blocks:
        if form and (form in tabular or form.columns in recorded):
            if is_opening:
                for digits in (False, True):
                    headings[Form(form.columns, digits)] = _Heading(lines[0], _STRONG_SIGN)
            elif marked:
                headings[form] = _Heading(TextLine(marked[0], document.text[slice(*marked)]), _STRONG_SIGN)
            elif len(lines) >= _ROWS_UNDER_A_HEADING or form not in headings:
                for candidate in _candidates(above, lines[0], form, heading_words):
                    if form not in headings or _replaces(candidate, headings[form]):
                        headings[form] = candidate
            yield form.columns, headings[form].line if form in headings else None, lines
        above = lines[-1]


def _tabular_forms(blocks: list[_Block]) -> set[Form]:
    """Delimiters mark a row even where a cell wraps onto the next line. Without them it takes a run."""
    counts = Counter[Form]()
    for kind, lines in blocks:
        if kind.form and kind.form.is_delimited:
            counts[kind.form] += len(lines)
        elif kind.form:
            counts[kind.form] = max(counts[kind.form], len(lines))
    return {form for form, count in counts.items() if count >= FEWEST_ROWS}


def _candidates(
    above: TextLine | None, first: TextLine, form: Form, heading_words: frozenset[str]
) -> Iterator[_Heading]:
    """What may head a block of this form: its own first line, and the line above it."""
    if form.is_delimited:
        if len(heading_words & words_in(first.text)) > 1:
            yield _Heading(first, _STRONG_SIGN)
        elif not form.has_digits:
            yield _Heading(first, merit=0)
    if above and above.form and above.form != form:
        names_a_field = bool(heading_words & words_in(above.text))
        stands_over_numbers = form.has_digits and not above.form.has_digits
        if names_a_field or stands_over_numbers:
            has_same_columns = above.form.is_delimited and above.form.columns == form.columns
            yield _Heading(above, _WEAK_SIGN * names_a_field + _STRONG_SIGN * has_same_columns)


def _replaces(candidate: _Heading, current: _Heading) -> bool:
    """A new table's heading has a strong sign, or is as good as the last. A page's title has no sign."""
    return candidate.merit > 0 and candidate.merit >= min(current.merit, _STRONG_SIGN)
