"""The line and the cell around an offset. However long a line is, only a little of it is looked at."""

import re
from functools import cached_property
from itertools import pairwise

from assay.evidence.matches import Extent

# A tab or a bar with the spaces around it, or a wide gap. Folding puts a space on each side of №.
CELL_BREAK = re.compile(r"\t *|\| *|[ ] *[\t|] *|[ ] {2,}|[ ] (?<! no  )(?!no )")
_BOX_NUMBER = re.compile(r" ?([0-9]{1,2})[a-z]?[.)]? (?=[^\W\d]{3})")
_RUN_ON = 300
"""In characters. A longer line is a paragraph, or a whole page that OCR gave without its line breaks."""


class LineOfCells:
    def __init__(self, start: int, text: str) -> None:
        self.start, self.end, self.text = start, start + len(text), text
        self.is_run_on = len(text) >= _RUN_ON
        self.cells = [(start + left, start + right) for left, right in _cells_in(text)]
        """Those that hold anything."""

    @cached_property
    def boxes(self) -> dict[Extent, int]:
        """A form's numbered labels, such as `3 Wages⇥4 Tax withheld`, each with where its words start."""
        found = {cell: _BOX_NUMBER.match(self.text, cell[0] - self.start) for cell in self.cells}
        boxes = {cell: self.start + number.end() for cell, number in found.items() if number}
        numbers = [int(number[1]) for number in found.values() if number]
        is_numbered = len(boxes) > 1 and all(0 <= later - first <= 2 for first, later in pairwise(numbers))
        return boxes if is_numbered else {}

    def cell_at(self, offset: int) -> Extent:
        for cell in self.cells:
            if offset < cell[1]:
                return cell
        return offset, offset

    def cell_in_line_with(self, other: "LineOfCells", offset: int) -> Extent | None:
        """The cell of this line that is in the same column as the other line's at `offset`."""
        cell = other.cell_at(offset)
        if cell not in other.cells:
            return None
        if len(self.cells) == len(other.cells):
            return self.cells[other.cells.index(cell)]
        if "\t" in self.text or "\t" in other.text:
            return next(
                (each for each in self.cells if self._tabs_before(each) == other._tabs_before(cell)), None
            )
        left, right = (edge - other.start + self.start for edge in cell)
        touching = [each for each in self.cells if each[0] < right and left < each[1]]
        return touching[0] if len(touching) == 1 else None

    def _tabs_before(self, cell: Extent) -> int:
        return self.text.count("\t", 0, cell[0] - self.start)


class LineFinder:
    def __init__(self, text: str) -> None:
        self._text = text
        self._by_start: dict[int, LineOfCells] = {}
        self._latest: tuple[int, LineOfCells] | None = None

    def at(self, offset: int) -> LineOfCells:
        """Of a run-on line, it is only the part around the offset."""
        latest = self._latest  # Most offsets are asked about several times in a row.
        if latest is None or latest[0] != offset:
            latest = self._latest = offset, self._find(offset)
        return latest[1]

    def _find(self, offset: int) -> LineOfCells:
        reach = max(0, offset - _RUN_ON)
        start = max(reach, self._text.rfind("\n", reach, offset) + 1)
        if known := self._by_start.get(start):
            return known
        rest = self._text[offset : offset + _RUN_ON].partition("\n")[0]
        line = LineOfCells(start, self._text[start:offset] + rest)
        if not line.is_run_on:
            self._by_start[start] = line
        return line

    def above(self, line: LineOfCells) -> LineOfCells | None:
        """Across one blank line, and no more."""
        for _ in range(2):
            if line.start == 0 or line.is_run_on:
                return None
            line = self.at(line.start - 1)
            if line.cells:
                return line
        return None

    def below(self, line: LineOfCells) -> LineOfCells | None:
        for _ in range(2):
            if line.end >= len(self._text) or line.is_run_on:
                return None
            line = self.at(line.end + 1)
            if line.cells:
                return line
        return None


def _cells_in(text: str) -> list[Extent]:
    edges = [0]
    if "\t" in text or "|" in text or "  " in text:
        for cell_break in CELL_BREAK.finditer(text):
            edges += cell_break.span()
    edges.append(len(text))
    return [
        (left, right) for left, right in zip(edges[::2], edges[1::2], strict=True) if text[left:right].strip()
    ]
