"""The search: headings divide the document into sections, and each section may hold tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from assay.documents.pieces import MAX_COLUMNS_PER_CELL
from assay.readers.table.search.cells import Cell, Line, Lines, figure_of
from assay.readers.table.search.headings import NamesAField, headings_in
from assay.readers.table.search.rows import LONGEST_PAUSE, table_of
from assay.readers.table.search.spaced import spaced_layouts
from assay.readers.table.search.tables import Row, TableLayout

_FEWEST_UNHEADED = 3  # Fewer lines that are alike are no table, unless a heading says so.
_LOOKAHEAD = 30
_LONGEST_SECTION = 500  # In rows.


def layouts_in(lines: Lines, names_a_field: NamesAField) -> list[TableLayout]:
    """In the order of their first rows. Pages are joined by their headings' text, since positions move."""
    layouts: dict[tuple[object, ...], TableLayout] = {}
    tables: list[TableLayout] = []
    for heading, body in _sections(lines.all, names_a_field):
        tables += _tables(lines, heading, body, tables[-1] if tables else None)
    for table in map(_with_panes_stacked, tables or spaced_layouts(lines)):
        # With no headings, tables are one only if their first rows look alike.
        looks = () if any(table.headings) else tuple(cell.look for cell in table.rows[0].cells.values())
        layout = layouts.setdefault((table.headings, looks), table)
        if layout is not table:
            layout.rows += table.rows
            layout.totals += table.totals
    return [_without_subtotals(layout) for layout in layouts.values()]


def _without_subtotals(layout: TableLayout) -> TableLayout:
    """An odd row is a subtotal if it has the sum of some rows just above it, on whatever page."""
    if not any(row.is_odd for row in layout.rows):
        return layout
    running: dict[int, list[Decimal]] = {}
    rows, totals = [], list(layout.totals)
    for row in layout.rows:
        figures = {at: figure for at, cell in row.cells.items() if (figure := figure_of(cell.text))}
        are_sums = row.is_odd and [_is_a_sum(each, running.get(at, [])) for at, each in figures.items()]
        if are_sums and all(are_sums):
            totals.append(row.home)
            continue
        rows.append(row)
        for column, figure in () if row.is_odd else figures.items():
            sums = running.setdefault(column, [Decimal(0)])
            sums.append(sums[-1] + figure)
    return replace(layout, rows=rows, totals=totals)


def _is_a_sum(figure: Decimal, running: list[Decimal]) -> bool:
    """Of the last two rows or more. `running` has the column's sum before each row, and after the last."""
    return bool(running) and (running[-1] == figure or running[-1] - figure in running[-_LONGEST_SECTION:-2])


def _sections(lines: list[Line], names_a_field: NamesAField) -> Iterator[tuple[Sequence[Line], list[Line]]]:
    heading: Sequence[Line] = ()
    start = 0
    for following in headings_in(lines, names_a_field):
        body = lines[start : following[0].number]
        # What stands between the top of a page and its heading is no part of the last page's table.
        top = next((at for at, line in enumerate(body) if line.page == following[0].page), len(body))
        is_repeated = [line.text for line in heading] == [line.text for line in following]
        if (
            heading
            and is_repeated
            and heading[0].page != following[0].page
            and len(body) - top < LONGEST_PAUSE
        ):
            yield heading, body[:top]
        else:
            yield heading, body
        heading, start = following, following[-1].number + 1
    yield heading, lines[start:]


def _tables(
    lines: Lines, heading: Sequence[Line], body: list[Line], earlier: TableLayout | None
) -> Iterator[TableLayout]:
    """The table under the heading, and any that follow it with none."""
    start = 0
    while start < len(body):
        if not heading and not _opens_a_table(body, start):
            start += 1
            continue
        wide, end = _wide_lines(lines, body, start, heading)
        taken = 0
        if wide:
            table, taken = table_of(body[start : end + 2 * LONGEST_PAUSE], wide, heading, lines, earlier)
            if sum(not row.is_odd for row in table.rows) >= (1 if heading else _FEWEST_UNHEADED):
                yield table
        start += taken if heading else max(taken, end - start, 1)
        heading = ()


def _opens_a_table(body: list[Line], start: int) -> bool:
    first = body[start]
    if len(first.cells) < 2 or not (first.has_figures or first.is_delimited):
        return False
    kind = first.kind
    return sum(line.kind == kind for line in body[start : start + LONGEST_PAUSE]) >= _FEWEST_UNHEADED


def _wide_lines(
    lines: Lines, body: list[Line], start: int, heading: Sequence[Line]
) -> tuple[list[Line], int]:
    """Those that have enough cells to be rows, up to a long pause, and the position after the last."""
    near = body[start : start + _LOOKAHEAD]
    width = max(len(line.cells) for line in heading or near[:1])
    if 2 * (most := max(len(line.cells) for line in near)) <= width:  # Every row leaves most columns empty.
        width = most
    has_figures = any(line.has_figures and 2 * len(line.cells) > width for line in near[:LONGEST_PAUSE])
    wide, end, passed = [], start, 0
    for position in range(start, len(body)):
        line = body[position]
        is_wide = max(1, width // 2) < len(line.cells) <= MAX_COLUMNS_PER_CELL
        if is_wide and (line.has_figures or line.is_delimited or not has_figures):
            wide.append(line)
            end, passed = position + 1, 0
        elif not lines.is_furniture(line) and (passed := passed + 1) > LONGEST_PAUSE:
            break
    return wide, end


def _with_panes_stacked(table: TableLayout) -> TableLayout:
    """`No. | Amount | No. | Amount` is one table in two panes, which are read down, one after the other."""
    headings = table.headings
    widths = (
        each for each in range(2, len(headings)) if headings == headings[:each] * (len(headings) // each)
    )
    width = next(widths, None)
    if width is None or not all(headings):
        return table
    rows: list[Row] = []
    for offset in range(0, len(headings), width):
        for row in table.rows:
            cells: dict[int, Cell] = {
                at - offset: cell for at, cell in row.cells.items() if 0 <= at - offset < width
            }
            if cells:
                own = list(cells.values())
                home = replace(row.home, start=own[0].start, end=own[-1].end, cells=own)
                rows.append(Row(home, cells, [home], title=row.title, heading=row.heading))
    return replace(table, headings=headings[:width], rows=rows)
