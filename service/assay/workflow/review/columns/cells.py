"""A row's cell in one column of a block, with the lines that it wraps onto."""

from collections.abc import Iterable, Mapping
from itertools import pairwise, takewhile

from assay.checks.places.lists.grid_line import looks_like_money
from assay.documents.lines import Separator
from assay.readers.table.search.cells import FIGURES, Cell, Line, Lines, Look
from assay.readers.table.search.columns import Columns, Placed
from assay.readers.table.search.tables import Row
from assay.readers.table.search.wrapping import Gap, row_spacing, share_out
from assay.workflow.review.columns.blocks import Block
from assay.workflow.review.columns.homes import TALLEST_ROW

_DELIMITERS = {Separator.BAR: "|", Separator.COMMA: ",", Separator.SEMICOLON: ";"}


def rows_of(block: Block, lines: Lines, homes: set[Line]) -> dict[Line, Row]:
    """By home, without those that don't keep to the block's columns."""
    rows = {}
    width = _usual_width(block, lines)
    for line in block.rows:
        placed = block.columns.place(line)
        if placed and _is_sound(line, placed, block) and _width(line, lines) == width:
            rows[line] = Row(line, placed, [line])
    if block.rows[0].is_delimited:
        return rows
    spacing = row_spacing(block.rows)
    floor = block.heading[-1].number if block.heading else -1

    def rest(numbers: Iterable[int]) -> Gap:
        beside = takewhile(lambda line: line not in homes, (lines.all[number] for number in numbers))
        gap = ((line, block.columns.place(line)) for line in beside)
        return list(takewhile(lambda each: _may_go_on(*each, block.columns, lines), gap))

    for line, row in rows.items():
        number = line.number
        if number - 1 > floor and lines.all[number - 1] not in homes:
            # Under a heading or a total, the top of a cell may stand above its row's figures.
            gap = rest(range(number - 1, max(floor, number - TALLEST_ROW), -1))[::-1]
            if gap and lines.all[gap[0][0].number - 1] not in rows:
                share_out(gap, None, row, block.columns, lines, spacing)
        gap = rest(range(number + 1, min(len(lines.all), number + TALLEST_ROW)))
        following = gap[-1][0].number + 1 if gap else len(lines.all)
        below = rows.get(lines.all[following]) if following < len(lines.all) else None
        share_out(gap, row, below, block.columns, lines, spacing)
    return rows


def pieces_of(row: Row, column: int) -> list[Cell]:
    """One for each line of the cell, and none if it is blank."""
    return row.wrapped.get(column) or ([row.cells[column]] if column in row.cells else [])


def _may_go_on(line: Line, placed: Placed | None, columns: Columns, lines: Lines) -> bool:
    """Whether the line may be the rest of a row. A total isn't, and nor is a row that the list lacks."""
    if placed is None or lines.is_furniture(line) or len(placed) == len(columns.all):
        return False
    if any(cell.look in FIGURES and looks_like_money(cell.text) for cell in line.cells):
        return False
    return not any(cell.look in FIGURES and columns.all[at].look in FIGURES for at, cell in placed.items())


def _is_sound(line: Line, placed: Mapping[int, Cell], block: Block) -> bool:
    """Whether each cell stands in a column of its own, where `place` would settle for the nearest.

    Cells that don't line up may be counted off, if the heading or an even spacing shows that none is blank.
    """
    columns = block.columns
    if [*placed.values()] == line.cells and len(placed) == len(columns.all):
        gaps = {right.left - left.right for left, right in pairwise(line.cells)}
        if (len(gaps) == 1 and len(placed) > 2) or any(
            len(each.cells) == len(placed) for each in block.heading
        ):
            return True
    for at, cell in placed.items():
        is_two = not any(own.start <= cell.start and cell.end <= own.end for own in line.cells)
        if is_two and cell.look is not Look.NUMBER:  # `$` may stand far from its amount.
            return False
        if cell.overlap(columns.all[at].left, columns.all[at].right) <= 0:
            return False
    return True


def _usual_width(block: Block, lines: Lines) -> int:
    widths = [_width(line, lines) for line in (*block.heading[-1:], *block.rows)]
    return max(dict.fromkeys(widths), key=widths.count)


def _width(line: Line, lines: Lines) -> int:
    """One delimiter too many or too few has moved cells along. A sheet's rows may just end early."""
    if line.measure is None or line.measure not in _DELIMITERS:
        return 0
    unquoted = "".join(lines.grid.document.text[line.start : line.end].split('"')[::2])
    return unquoted.count(_DELIMITERS[line.measure])
