"""Cells that stand under one another, by which a value that wraps in a form's box can still be found."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain, pairwise

from assay.documents.layout.cells import Cell, Line
from assay.documents.lines import Extent
from assay.documents.pieces import Rectangle

_STACKED_GAP = 1.2  # Cells this close under one another may be read downwards.
_LINES_ABOVE = 4  # A wrapped cell's neighbours may stand between its lines.


def stacked(lines: list[Line]) -> Iterator[tuple[Extent, ...]]:
    """The extents of cells that stand close under one another, unless the text already has them in a row."""
    tops: list[Cell] = []
    below: dict[Cell, Cell] = {}
    for number, line in enumerate(lines):
        for cell in line:
            above = _cell_above(cell.bounds, lines[max(0, number - _LINES_ABOVE) : number])
            if above and above not in below:
                below[above] = cell
            else:
                tops.append(cell)
    next_in_text = dict(pairwise(chain.from_iterable(lines)))
    for top in tops:
        column = [top]
        while column[-1] in below:
            column.append(below[column[-1]])
        if any(next_in_text[upper] is not lower for upper, lower in pairwise(column)):
            yield tuple(cell.extent for cell in column)


def _cell_above(bounds: Rectangle, lines: list[Line]) -> Cell | None:
    for line in reversed(lines):
        first = bisect_left(line, bounds.left, key=lambda cell: cell.bounds.right)
        if first < len(line) and line[first].bounds.overlap(bounds) > 0:
            gap = bounds.top - line[first].last_run.bounds.bottom
            return line[first] if gap < _STACKED_GAP * bounds.height else None
    return None
