"""The lines under one heading, made into rows with their titles."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter

from assay.evidence.naming import Term, terms_of
from assay.readers.table.search.cells import Line, Lines
from assay.readers.table.search.columns import Columns
from assay.readers.table.search.sorting import LineSort, LineSorter
from assay.readers.table.search.tables import Row, TableLayout
from assay.readers.table.search.wrapping import Gap, may_be_a_title, row_spacing, share_out

LONGEST_PAUSE = 14
"""In lines. A table has ended if so many pass with no row, not counting a page's header and footer."""

_GOES_ON = re.compile(r"(?i)\bcont(?:inu\w+|'?d|\.)|fortsetzung|\bsuite\b|vervolg|\bsegue\b")
_PAGE_TOP = 3  # In lines.


def table_of(
    body: Sequence[Line],
    wide: Sequence[Line],
    heading: Sequence[Line],
    lines: Lines,
    earlier: TableLayout | None,
) -> tuple[TableLayout, int]:
    """The table that the body opens with, and how many of its lines that took.

    `wide` are those with cells enough to be rows. Its first lines may be the `earlier` table's.
    """
    columns = Columns(lines, wide, heading)
    wide_placed = {line: columns.place(line) for line in wide}
    sorter, spacing = LineSorter(lines, columns, wide_placed, heading), row_spacing(wide)
    table = TableLayout(headings=tuple(" ".join(column.heading) for column in columns.all), rows=[])
    title = _title_above(heading[0] if heading else body[0], lines)
    last: Row | None = None  # The row that the lines of the gap may belong to.
    is_repeated = bool(heading) and earlier is not None and earlier.headings == table.headings
    if is_repeated and earlier and earlier.rows[-1].home.page != heading[0].page:
        last = earlier.rows[-1]
        title = last.title if title is None or _goes_on(title, last, lines) else title
    gap: Gap = []
    taken = 0
    for position, line in enumerate(body):
        placed = wide_placed[line] if line in wide_placed else columns.place(line)
        sort = sorter.sort_of(line, placed, last)
        if sort is LineSort.LOOSE:
            gap += [] if lines.is_furniture(line) else [(line, placed)]
            if len(gap) > LONGEST_PAUSE:
                break
            continue
        row = None
        if sort is not LineSort.TOTAL:
            row = Row(line, placed or {}, [line], is_odd=sort is LineSort.ODD, heading=tuple(heading))
            sorter.note_row(row)
        title = share_out(gap, last, row, columns, lines, spacing) or title
        if row:
            row.title = title
            table.rows.append(row)
        else:
            sorter.note_total()
            table.totals.append(line)
        gap, last, taken = [], row, position + 1
    share_out(gap, last, None, columns, lines, spacing)
    return table, taken


def _title_above(first: Line, lines: Lines) -> Line | None:
    above = lines.all[max(0, first.number - 2) : first.number]
    titles = (line for line in reversed(above) if line.page == first.page and may_be_a_title(line))
    return next((line for line in titles if Term.PAGE not in terms_of(line.text)), None)


def _goes_on(title: Line, last: Row, lines: Lines) -> bool:
    """Whether the line opens no new section: it says so, or it heads the last row's page too."""
    first = bisect_left(lines.all, last.home.page, key=attrgetter("page"))
    page_top = lines.all[first : first + _PAGE_TOP]
    return bool(_GOES_ON.search(title.text)) or any(line.text == title.text for line in page_top)
