"""The lines between two rows. Each goes on with the row above, leads into the one below, or is a title."""

from itertools import pairwise
from typing import TypeAlias

from assay.readers.table.search.cells import Cell, Line, Lines, Look
from assay.readers.table.search.columns import Columns, Placed
from assay.readers.table.search.tables import Row

Gap: TypeAlias = list[tuple[Line, Placed | None]]
"""Lines that are neither rows nor totals, each with its cells by column if it keeps to them."""

_CLEARLY_WIDER = 0.25  # In heights of a line: how much wider a gap must be to part two rows.
_LINE_SPACING = 0.6  # The same: the widest gap within a cell.
_PADDING = 3  # In characters. Text wraps about this far short of the next column.
_LONGEST_TITLE = 80


def share_out(gap: Gap, above: Row | None, below: Row | None, columns: Columns, lines: Lines) -> Line | None:
    """Give the lines to their rows. The result is the title of the section that `below` opens, if any."""
    cut = _cut(gap, above, below, lines) if above else 0
    trailing, leading = gap[:cut], gap[cut:]
    own: Gap = []
    while below and leading and _leads_into(*leading[-1], below, own, columns):
        own.insert(0, leading.pop())
    if below and own:
        _prepend(below, own)
    # A labelled remark is its row's, however wide the space above it.
    while above and leading and ": " in leading[0][0].text and _is_next(above, trailing, leading[0][0]):
        trailing.append(leading.pop(0))
    title = next((line for line, _ in reversed(leading) if _may_be_a_title(line)), None)
    for line, placed in trailing:
        assert above is not None
        has_wrapped = _append(above, line, placed, columns)
        # With even spacing, only its place at the margin tells a title from a remark.
        is_at_the_margin = line.cells[0].left <= columns.all[0].right
        if not (has_wrapped or leading or ": " in line.text) and is_at_the_margin and _may_be_a_title(line):
            title = line
    return title


def _is_next(row: Row, trailing: Gap, line: Line) -> bool:
    last = trailing[-1][0] if trailing else row.home
    return (
        line.measure is None
        and line.page == last.page
        and line.top - last.bottom < 2 * (line.bottom - line.top)
    )


def _cut(gap: Gap, above: Row, below: Row | None, lines: Lines) -> int:
    """How many of the lines are the upper row's: those before a blank line, or before the widest space."""
    run = [above.home]
    for line, _ in gap:
        is_parted = (
            line.page == run[-1].page and lines.grid.document.text.count("\n", run[-1].end, line.start) > 1
        )
        if (is_parted and line.measure is not None) or (line.page != run[-1].page and not below):
            return len(run) - 1
        run.append(line)
    if above.home.measure is not None or not gap:
        return len(gap)
    run += [below.home] if below else []
    height = min(line.bottom - line.top for line in run) or 1
    spaces = [
        (lower.top - upper.bottom) / height for upper, lower in pairwise(run) if lower.page == upper.page
    ]
    if len(spaces) < len(run) - 1:  # A page ends among them. What opens the next may be the rest of the row.
        return len(gap)
    if below is None:
        return next((at for at, space in enumerate(spaces) if space > 1), len(gap))
    widest = max(reversed(range(len(spaces))), key=spaces.__getitem__)
    return widest if spaces[widest] > spaces[-1] + _CLEARLY_WIDER else len(gap)


def _leads_into(line: Line, placed: Placed | None, row: Row, own: Gap, columns: Columns) -> bool:
    """Whether the line is the top of a cell, in a row whose figures stand at its middle or its foot."""
    lower = own[0][0] if own else row.home
    if placed is None or line.measure is not None or line.page != lower.page:
        return False
    if not _is_close(line, lower):
        return False
    for number, cell in placed.items():
        under = (own[0][1] or {}).get(number) if own else row.cells.get(number)
        if columns.all[number].look is not Look.TEXT or (
            under and not _had_no_room(cell, under, number, columns)
        ):
            return False
    return True


def _is_close(upper: Line, lower: Line) -> bool:
    """As close as the lines of a paragraph. In plain text, and over a page's end, that can't be told."""
    return upper.page != lower.page or lower.top - upper.bottom <= _LINE_SPACING * (lower.bottom - lower.top)


def _prepend(row: Row, own: Gap) -> None:
    row.lines[:0] = [line for line, _ in own]
    for number in {number for _, placed in own for number in placed or ()}:
        pieces = [placed[number] for _, placed in own if placed and number in placed]
        pieces += [row.cells[number]] if number in row.cells else []
        row.cells.setdefault(number, pieces[0])
        row.wrapped[number], row.stacked[number] = pieces, list(pieces)


def _append(row: Row, line: Line, placed: Placed | None, columns: Columns) -> bool:
    """Whether the line went on with a cell of the row."""
    is_close = _is_close(row.lines[-1], line)
    row.lines.append(line)
    has_wrapped = False
    # A row whose amount is on its second line has two lines in every column.
    is_in_the_row = any(
        cell.look is Look.NUMBER and at not in row.cells for at, cell in (placed or {}).items()
    )
    for number, cell in (placed or {}).items():
        column = columns.all[number]
        if cell.overlap(column.left, column.right) <= 0 and number in row.cells:
            continue  # It is of a column that no row's first line fills.
        if number not in row.cells:
            # A cell that is set lower than its neighbours. A title in an empty column is no such cell.
            if not column.clashes_with(cell) and (
                number or len(line.cells) > 1 or cell.look is not Look.TEXT
            ):
                row.cells[number] = cell
        elif column.look is not Look.NUMBER and not column.clashes_with(cell) and not line.is_delimited:
            stacked = row.stacked.setdefault(number, [row.cells[number]])
            wrapped = row.wrapped.get(number, stacked[:1])
            goes_on = (is_in_the_row and ": " not in cell.text) or _had_no_room(
                stacked[-1], cell, number, columns
            )
            if is_close and len(wrapped) == len(stacked) and goes_on:
                row.wrapped[number] = [*wrapped, cell]
                has_wrapped = True
            stacked.append(cell)
    return has_wrapped


def _had_no_room(upper: Cell, lower: Cell, number: int, columns: Columns) -> bool:
    """Whether the lower cell's first word would not have fitted at the end of the upper one."""
    character = (lower.right - lower.left) / len(lower.text)
    end = upper.right + character * (1 + len(lower.text.split()[0]))
    column, room_ends = columns.all[number], columns.room_ends(number)
    if room_ends is None:
        return end > column.right
    return end > room_ends - _PADDING * character


def _may_be_a_title(line: Line) -> bool:
    return len(line.cells) == 1 and len(line.text) <= _LONGEST_TITLE and line.cells[0].look is not Look.NUMBER
