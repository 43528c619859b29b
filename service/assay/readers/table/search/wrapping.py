"""The lines between two rows. Each goes on with the row above, leads into the one below, or is a title."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import TypeAlias

from assay.readers.table.search.cells import Cell, Line, Lines, Look
from assay.readers.table.search.columns import Columns, Placed
from assay.readers.table.search.tables import Row

Gap: TypeAlias = list[tuple[Line, Placed | None]]
"""Lines that are neither rows nor totals, each with its cells by column if it keeps to them."""

# In heights of a line.
_CLEARLY_NARROWER = 0.12  # The space within a row is at least this much less than that between two.
_USUAL_ROW_SPACING = 0.3
_LINE_SPACING = 0.6  # The widest within a cell.
_REMARK_SPACING = 1.5  # The widest between a row and a labelled remark on it.
_PARAGRAPH_SPACING = 0.9  # Any other line that is further below a row is no part of it.

_PADDING = 3  # In characters. Text wraps about this far short of the next column.
_LONGEST_TITLE = 80


def share_out(
    gap: Gap, above: Row | None, below: Row | None, columns: Columns, lines: Lines, spacing: float
) -> Line | None:
    """Give the lines to their rows. The result is the title of the section that `below` opens, if any."""
    if not gap:
        return None
    if below and (own := _count_leading(gap, below, columns, spacing)):
        _prepend(below, gap[-own:])
        gap = gap[:-own]
    title, is_attached = None, above is not None
    for line, placed in gap:
        is_attached = (
            is_attached and above is not None and not _is_parted(above.lines[-1], line, below, lines)
        )
        is_a_title = may_be_a_title(line) and (line.cells[0].left <= columns.all[0].right or placed is None)
        if above and is_attached:
            has_wrapped = _append(above, line, placed, columns)
            # With even spacing, only its place at the margin tells a title from a remark.
            title = line if is_a_title and not (has_wrapped or ": " in line.text) else title
        elif may_be_a_title(line):
            title = line
    return title


def _space(upper: Line, lower: Line) -> float | None:
    """None where it can't be measured: in plain text, and over a page's end."""
    if upper.measure is not None or upper.page != lower.page:
        return None
    return (lower.top - upper.bottom) / (lower.bottom - lower.top or 1)


def _is_parted(upper: Line, lower: Line, next_row: Row | None, lines: Lines) -> bool:
    if upper.page != lower.page:
        return next_row is None
    if (space := _space(upper, lower)) is not None:
        return space > (_REMARK_SPACING if ": " in lower.text else _PARAGRAPH_SPACING)
    return lines.grid.document.text.count("\n", upper.end, lower.start) > 1


def row_spacing(rows: Sequence[Line]) -> float:
    """The usual space between two rows of one line each, in heights of a line."""
    spaces = [_space(upper, lower) for upper, lower in pairwise(rows) if lower.number == upper.number + 1]
    return median([space for space in spaces if space is not None] or [_USUAL_ROW_SPACING])


def _count_leading(gap: Gap, row: Row, columns: Columns, spacing: float) -> int:
    """How many of the last lines are the top of a row whose figures stand at its middle or its foot.

    They stand closer to it than rows do to one another. If rows are as close, only a blank in it shows that.
    """
    count, lower = 0, row.home
    for line, placed in reversed(gap):
        space = _space(line, lower)
        if space is None or not placed or any(columns.all[at].look is not Look.TEXT for at in placed):
            break
        fills_a_blank = len(gap) == 1 and 0 not in placed and placed.keys().isdisjoint(row.cells)
        if not (space < min(spacing - _CLEARLY_NARROWER, _LINE_SPACING) or fills_a_blank):
            break
        count, lower = count + 1, line
    return count


def _prepend(row: Row, own: Gap) -> None:
    row.lines[:0] = [line for line, _ in own]
    for number in {number for _, placed in own for number in placed or ()}:
        pieces = [placed[number] for _, placed in own if placed and number in placed]
        pieces += [row.cells[number]] if number in row.cells else []
        row.cells.setdefault(number, pieces[0])
        row.wrapped[number], row.stacked[number] = pieces, list(pieces)


def _append(row: Row, line: Line, placed: Placed | None, columns: Columns) -> bool:
    """Whether the line went on with a cell of the row."""
    is_close = (_space(row.lines[-1], line) or 0) <= _LINE_SPACING
    row.lines.append(line)
    # A row whose amount is on its second line has two lines in every column.
    is_in_the_row = any(
        cell.look is Look.NUMBER and at not in row.cells for at, cell in (placed or {}).items()
    )
    has_wrapped = False
    for number, cell in (placed or {}).items():
        column = columns.all[number]
        if number not in row.cells:
            # A cell that is set lower than its neighbours. A title in an empty column is no such cell.
            is_a_title = not number and len(line.cells) == 1 and cell.look is Look.TEXT
            if not (column.clashes_with(cell) or is_a_title):
                row.cells[number] = cell
        elif _may_go_on(row.cells[number], cell, number, columns) and not line.is_delimited:
            stacked = row.stacked.setdefault(number, [row.cells[number]])
            wrapped = row.wrapped.get(number, stacked[:1])
            is_the_rest = (is_in_the_row or cell.text[0].islower()) and ": " not in cell.text
            goes_on = is_the_rest or _had_no_room(stacked[-1], cell, number, columns)
            if is_close and len(wrapped) == len(stacked) and goes_on:
                row.wrapped[number] = [*wrapped, cell]
                has_wrapped = True
            stacked.append(cell)
    return has_wrapped


def _may_go_on(upper: Cell, lower: Cell, number: int, columns: Columns) -> bool:
    """A figure doesn't wrap, and a code doesn't wrap into words."""
    column = columns.all[number]
    if (
        column.look is Look.NUMBER
        or column.clashes_with(lower)
        or lower.overlap(column.left, column.right) <= 0
    ):
        return False
    return column.look is not Look.CODE or lower.look is not Look.TEXT or upper.text.endswith("-")


def _had_no_room(upper: Cell, lower: Cell, number: int, columns: Columns) -> bool:
    """Whether the lower cell's first word would not have fitted at the end of the upper one."""
    character = (lower.right - lower.left) / len(lower.text)
    end = upper.right + character * (1 + len(lower.text.split()[0]))
    column, room_ends = columns.all[number], columns.room_ends(number)
    if room_ends is None:
        return end > column.right
    return end > room_ends - _PADDING * character


def may_be_a_title(line: Line) -> bool:
    return len(line.cells) == 1 and len(line.text) <= _LONGEST_TITLE and line.cells[0].look is not Look.NUMBER
