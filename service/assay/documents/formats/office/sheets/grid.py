"""A sheet as its file holds it, whatever the format. Rows and columns count from 0."""

import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import NamedTuple, TypeAlias

from openpyxl.utils.cell import column_index_from_string

from assay.documents.document import UnreadableDocument
from assay.documents.formats.office.blocks import Block
from assay.documents.formats.office.figures.dates import USUAL_EPOCH
from assay.documents.formats.office.sheets.cells import Cell, Style
from assay.documents.pieces import Unread

Place: TypeAlias = tuple[int, int]
"""A row and a column."""

_CORNER = re.compile(r"\$?([A-Z]{1,3})?\$?(\d*)")
_STEPS_PER_CELL = 64
_FREE_STEPS = 1_000_000


class Area(NamedTuple):
    """A range of cells, with its last row and column."""

    top: int
    left: int
    bottom: int
    right: int

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right


WHOLE_SHEET = Area(0, 0, sys.maxsize, sys.maxsize)


def area_of(reference: str) -> Area | None:
    """From `B2`, `$B$2:$C$9`, `B:C` or `2:9`."""
    corners = reference.upper().split(":")
    first, last = _CORNER.fullmatch(corners[0]), _CORNER.fullmatch(corners[-1])
    if not (first and last and first[0]) or (len(corners) == 1 and not (first[1] and first[2])):
        return None
    return Area(
        top=int(first[2] or 1) - 1,
        left=column_index_from_string(first[1] or "A") - 1,
        bottom=int(last[2] or sys.maxsize) - 1,
        right=column_index_from_string(last[1] or "ZZZ") - 1,
    )


class ConditionalFormat(NamedTuple):
    """A conditional format."""

    areas: tuple[Area, ...]
    style: Style
    formula: str | None
    """As Excel writes it for the cell at `origin`, with `@` for that cell. `None` if it has none."""
    origin: Place
    is_final: bool = False
    """Whether later rules are skipped where it holds."""


@dataclass
class Sheet:
    name: str
    epoch: date = USUAL_EPOCH
    rows: dict[int, dict[int, Cell]] = field(default_factory=dict)
    widths: dict[int, int] = field(default_factory=dict)
    """How many columns each row has, with any empty ones at its end."""
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    shows_zeros: bool = True
    merged: list[Area] = field(default_factory=list)
    painted: list[Area] = field(default_factory=list)
    """Where something other than a cell's own style gives its colours, such as a table's style."""
    covered: list[Area] = field(default_factory=list)
    """The cells that lie wholly under an opaque shape."""
    rules: list[ConditionalFormat] = field(default_factory=list)
    """The one that prevails comes first."""
    headers: list[str] = field(default_factory=list)
    footers: list[str] = field(default_factory=list)
    shapes: list[tuple[Place, Block]] = field(default_factory=list)
    """What floats over the cells, each with the cell where it starts."""
    controls: list[tuple[Place, str]] = field(default_factory=list)
    """Unlike a shape's text, a control's is written in the row beside its caption."""
    enclosed: list[Block] = field(default_factory=list)

    def cell(self, row: int, column: int) -> Cell | None:
        return self.rows.get(row, {}).get(column)

    def put(self, row: int, column: int, cell: Cell) -> None:
        self.rows.setdefault(row, {})[column] = cell

    def leave_unread(self, what: str, *, is_small: bool = False) -> None:
        reason = f"Sheet “{self.name}” shows {what}, which can't be read. Print the sheet to a PDF."
        self.enclosed.append(Unread(reason, is_small))


class Hidden:
    """The rows, or the columns, that are hidden. A range costs the same however long it is."""

    def __init__(self, ranges: Iterable[range]) -> None:
        self._starts: list[int] = []
        self._stops: list[int] = []
        self._totals = [0]
        for each in sorted(filter(None, ranges), key=lambda each: each.start):
            if self._stops and each.start <= self._stops[-1]:
                self._totals[-1] += max(each.stop - self._stops[-1], 0)
                self._stops[-1] = max(each.stop, self._stops[-1])
            else:
                self._starts.append(each.start)
                self._stops.append(each.stop)
                self._totals.append(self._totals[-1] + each.stop - each.start)

    def __contains__(self, index: int) -> bool:
        return self.next_shown(index) != index

    def next_shown(self, index: int) -> int:
        """The first that is shown, from this one on."""
        count = bisect_right(self._starts, index)
        return max(index, self._stops[count - 1]) if count else index

    def shown_before(self, index: int) -> int:
        return self.next_shown(index) - self._totals[bisect_right(self._starts, index)]


class Finder:
    """Finds the cells in an area without visiting the empty ones, of which an area may have billions."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._steps_left = _FREE_STEPS + _STEPS_PER_CELL * sum(map(len, sheet.rows.values()))

    @cached_property
    def _columns(self) -> dict[int, list[int]]:
        return {row: sorted(cells) for row, cells in self._sheet.rows.items()}

    @cached_property
    def _rows(self) -> list[int]:
        return sorted(self._columns)

    def rows_in(self, area: Area) -> list[int]:
        return self._between(self._rows, area.top, area.bottom)

    def cells_in(self, area: Area) -> Iterator[Place]:
        for row in self.rows_in(area):
            for column in self._between(self._columns[row], area.left, area.right):
                yield row, column

    def _between(self, indexes: list[int], first: int, last: int) -> list[int]:
        found = indexes[bisect_left(indexes, first) : bisect_right(indexes, last)]
        self._steps_left -= len(found)
        if self._steps_left < 0:
            raise UnreadableDocument(
                f"Sheet “{self._sheet.name}” has too many merged ranges, shapes or conditional formats "
                "over the same cells. Remove those that aren't needed."
            )
        return found
