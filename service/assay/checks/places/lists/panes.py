"""Tables that stand side by side on the same lines, read as if the right one stood under the left."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from assay.checks.places.lists.grid import Grid
from assay.checks.places.lists.grid_line import GridCell, GridLine
from assay.documents.document import Span
from assay.documents.lines import Extent, Separator
from assay.evidence.matches import offsets


class Panes(NamedTuple):
    """A run of lines that holds several tables."""

    lines: range
    gutters: Sequence[int]
    """Where each table but the first starts, in the measure of `GridLine.places`."""
    model: GridLine
    """One of the lines. Any that is measured in another way stays whole."""

    def pane_of(self, line: GridLine, cell: GridCell) -> int:
        is_comparable = line.measure == self.model.measure
        return bisect_right(self.gutters, line.places[cell][1] - 1) if is_comparable else 0


class PaneLine(GridLine):
    """One table's part of a line. Its cells stand where they do in the whole line."""

    def __init__(self, grid: Grid, number: int, extent: Extent, whole: GridLine) -> None:
        super().__init__(grid, number, extent)
        self._whole = whole
        self._origin = whole.start

    @cached_property
    def separator(self) -> Separator:
        return self._whole.separator

    @cached_property
    def cells(self) -> list[GridCell]:
        cells = [cell for cell in self._whole.cells if self.start <= cell.start < self.end]
        if self.separator in (Separator.GAP, Separator.SPACE):  # No empty cell is counted between spaces.
            return [cell._replace(column=column) for column, cell in enumerate(cells)]
        return cells


class PanedGrid(Grid):
    """The same lines, numbered down one pane and then down the next."""

    has_panes = True

    def __init__(self, plain: Grid, runs: Sequence[Panes]) -> None:
        super().__init__(plain.document, plain.index, _extents(plain, runs))
        self._plain = plain
        self._numbers = offsets(sorted(range(len(self)), key=self._starts.__getitem__))
        """In the order of the text."""

    def number_at(self, offset: int) -> int:
        return self._numbers[self._position_at(offset)]

    def numbers_of(self, span: Span) -> Iterable[int]:
        return self._numbers[self._position_at(span.start) : self._position_at(span.end - 1) + 1]

    def _position_at(self, offset: int) -> int:
        return max(0, bisect_right(self._numbers, offset, key=self._starts.__getitem__) - 1)

    def _line(self, number: int) -> GridLine:
        extent = self.extent_of(number)
        whole = self._plain.line(self._plain.number_at(extent[0]))
        if extent == (whole.start, whole.end):
            return type(whole)(self._plain, number, extent)
        return PaneLine(self, number, extent, whole)


def _extents(plain: Grid, runs: Sequence[Panes]) -> Iterator[Extent]:
    done = 0
    for run in sorted(runs, key=lambda each: each.lines.start):
        yield from map(plain.extent_of, range(done, run.lines.start))
        panes: list[list[Extent]] = [[] for _ in range(len(run.gutters) + 1)]
        for line in map(plain.line, run.lines):
            for pane, extent in _parts(run, line).items():
                panes[pane].append(extent)
        yield from (extent for pane in panes for extent in pane)
        done = run.lines.stop
    yield from map(plain.extent_of, range(done, len(plain)))


def _parts(run: Panes, line: GridLine) -> Mapping[int, Extent]:
    parts: dict[int, Extent] = {}
    pane = 0
    for cell in line.cells:
        pane = max(pane, run.pane_of(line, cell))
        start, _ = parts.get(pane, (cell.start if pane else line.start, 0))
        parts[pane] = start, cell.end
    return parts if pane else {0: (line.start, line.end)}
