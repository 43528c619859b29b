"""A page's words in reading order: what is level shares a line, and a wide gap divides cells."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from assay.documents.document import SCALE, Word
from assay.documents.pieces import MAX_COLUMNS_PER_CELL, PrintedPage, Rectangle, TextRun

# Distances are in heights of the type.
_SAME_LINE = 0.5
_WORD_GAP = 0.1
_CELL_GAP = 0.7
_PARAGRAPH_GAP = 0.9
_WRAP_GAP = 1.2
_TIGHT_GAP = 0.5
_FEWEST_COLUMNS = 3
_LINES_ABOVE = 4  # A wrapped cell's neighbours may stand between its lines.


@dataclass(eq=False)
class _Cell:
    bounds: Rectangle
    runs: list[tuple[str, TextRun]]  # Each with the space or line break before it.
    extent: tuple[int, int] = (0, 0)
    below: "_Cell | None" = None

    @property
    def text(self) -> str:
        return "".join(space + run.text for space, run in self.runs).replace("\n", " ")

    @property
    def has_letters(self) -> bool:
        """Stops at the first, since a wrapped cell is asked again for each line that it gains."""
        return any(character.isalpha() for _, run in self.runs for character in run.text)


@dataclass
class Layout:
    text: str = ""
    words: list[Word] = field(default_factory=list)
    columns: tuple[tuple[tuple[int, int], ...], ...] = ()


class Typesetter:
    """Lays out the pages of one file in turn, because a table's columns go on to the next page."""

    def __init__(self) -> None:
        self._ruler: list[Rectangle] = []

    def lay_out(self, page: PrintedPage) -> Layout:
        lines = [_cells(line) for runs in _by_angle(page.runs) for line in _lines(runs)]
        lines = list(_unwrapped(lines))
        parts: list[str] = []
        words: list[Word] = []
        offset = 0
        for previous, line in pairwise([[], *lines]):
            columns, width = self._columns_of(line)
            before = _line_break(previous, line)
            for cell, (last, column) in zip(line, pairwise([0, *columns]), strict=True):
                before += "\t" * (column - last)
                text = cell.text
                cell.extent = (offset + len(before), offset := offset + len(before) + len(text))
                words += _words(cell, page)
                parts += (before, text)
                before = ""
            parts.append("\t" * (width - columns[-1] - 1))
            offset += len(parts[-1])
        return Layout("".join(parts), words, tuple(_stacked(lines)))

    def _columns_of(self, line: list[_Cell]) -> tuple[list[int], int]:
        """Each cell's column, and how many the row has. Empty cells are what tell a debit from a credit."""
        if len(line) < len(self._ruler):
            columns = [_column_of(cell.bounds, self._ruler, is_alone=len(line) == 1) for cell in line]
            if all(left < right for left, right in pairwise([-1, *columns])):
                return columns, len(self._ruler) if 2 * len(line) > len(self._ruler) else 0
        if len(line) > 1:
            # Under a line of thousands of cells, each later word would cost thousands of tabs.
            is_table = _FEWEST_COLUMNS <= len(line) <= MAX_COLUMNS_PER_CELL
            self._ruler = [cell.bounds for cell in line] if is_table else []
        return list(range(len(line))), len(line)


def _by_angle(runs: list[TextRun]) -> list[list[TextRun]]:
    groups = defaultdict(list)
    for run in runs:
        groups[run.angle].append(run)
    return sorted(groups.values(), key=len, reverse=True)


def _lines(runs: list[TextRun]) -> Iterator[list[TextRun]]:
    line: list[TextRun] = []
    for run in sorted(runs, key=lambda run: run.bounds.middle):
        if line and not _is_level(line[len(line) // 2].bounds, run.bounds):
            yield line
            line = []
        line.append(run)
    yield line


def _is_level(one: Rectangle, other: Rectangle) -> bool:
    return other.middle - one.middle <= _SAME_LINE * min(one.height, other.height)


def _cells(line: list[TextRun]) -> list[_Cell]:
    cells: list[_Cell] = []
    for run in sorted(line, key=lambda run: run.bounds.left):
        bounds = run.bounds
        gap = (bounds.left - cells[-1].bounds.right) / max(bounds.height, 1) if cells else None
        if gap is None or gap > _CELL_GAP:
            cells.append(_Cell(bounds, [("", run)]))
            continue
        # A PDF may print one word in several runs.
        cells[-1].runs.append((" " if run.is_loose or not -_CELL_GAP < gap < _WORD_GAP else "", run))
        cells[-1].bounds = cells[-1].bounds._replace(right=max(bounds.right, cells[-1].bounds.right))
    return cells


def _unwrapped(lines: list[list[_Cell]]) -> Iterator[list[_Cell]]:
    """A line that plainly goes on with cells of the row above is put back into them."""
    row: list[_Cell] = []
    for line in lines:
        is_shorter = len(row) >= _FEWEST_COLUMNS and 2 * len(line) <= len(row)
        uppers = [upper for cell in line if is_shorter and (upper := _wrapped_from(row, cell))]
        if len(set(uppers)) < len(line):
            if row:
                yield row
            row = line
            continue
        for upper, cell in zip(uppers, line, strict=True):
            upper.runs += [("\n", cell.runs[0][1]), *cell.runs[1:]]
            upper.bounds = upper.bounds._replace(right=max(upper.bounds.right, cell.bounds.right))
    if row:
        yield row


def _wrapped_from(row: list[_Cell], cell: _Cell) -> _Cell | None:
    """The cell of text just above, if this one's first word had no room at the end of it."""
    bounds, run = cell.bounds, cell.runs[0][1]
    at = bisect_left(row, bounds.left, key=lambda upper: upper.bounds.right)
    if at + 1 >= len(row):
        return None
    upper, wall, last = row[at], row[at + 1].bounds.left, row[at].runs[-1][1]
    word = (bounds.right - bounds.left) * (len(run.text.split()[0]) + 1) / len(cell.text)
    is_under = abs(upper.bounds.left - bounds.left) < bounds.height and bounds.right < wall
    is_tight = abs(bounds.top - last.bounds.bottom) < _TIGHT_GAP * bounds.height
    had_no_room = last.bounds.right + word > wall - 2 * bounds.height
    return upper if is_under and is_tight and had_no_room and upper.has_letters and cell.has_letters else None


def _column_of(bounds: Rectangle, ruler: list[Rectangle], *, is_alone: bool) -> int:
    """-1 for a line of prose, which runs over several columns."""
    after = bisect_left(ruler, bounds.left, key=lambda column: column.right)
    overlaps = {at: ruler[at].overlap(bounds) for at in range(max(0, after - 1), min(len(ruler), after + 2))}
    if is_alone and sum(overlap > 0 for overlap in overlaps.values()) != 1:
        return -1
    return max(overlaps, key=overlaps.__getitem__)


def _line_break(previous: list[_Cell], line: list[_Cell]) -> str:
    if not previous:
        return ""
    above, below = previous[0].bounds, line[0].bounds
    are_rows = len(previous) > 1 and len(line) > 1
    return "\n\n" if not are_rows and below.top - above.bottom > _PARAGRAPH_GAP * below.height else "\n"


def _words(cell: _Cell, page: PrintedPage) -> Iterator[Word]:
    def scaled(edge: float, size: float) -> int:
        return round(min(max(edge / size, 0), 1) * SCALE)

    offset = line = cell.extent[0]
    for space, run in cell.runs:
        offset, end = offset + len(space), 0
        line = offset if space == "\n" else line
        for text, (left, top, right, bottom), is_doubtful in run.marks:
            if (start := run.text.find(text, end)) >= 0:
                end = start + len(text)
                across = scaled(left, page.width), scaled(right, page.width)
                down = scaled(top, page.height), scaled(bottom, page.height)
                edges = across[0], down[0], across[1], down[1]
                yield Word(offset + start, offset + end, line, *edges, is_doubtful)
        offset += len(run.text)


def _stacked(lines: list[list[_Cell]]) -> Iterator[tuple[tuple[int, int], ...]]:
    """The extents of cells that stand close under one another, unless the text already has them in a row."""
    tops: list[_Cell] = []
    for number, line in enumerate(lines):
        for cell in line:
            above = _cell_above(cell.bounds, lines[max(0, number - _LINES_ABOVE) : number])
            if above and above.below is None:
                above.below = cell
            else:
                tops.append(cell)
    following = dict(pairwise(cell for line in lines for cell in line))
    for top in tops:
        column = [top]
        while column[-1].below:
            column.append(column[-1].below)
        if any(following[upper] is not lower for upper, lower in pairwise(column)):
            yield tuple(cell.extent for cell in column)


def _cell_above(bounds: Rectangle, lines: list[list[_Cell]]) -> _Cell | None:
    for line in reversed(lines):
        first = bisect_left(line, bounds.left, key=lambda cell: cell.bounds.right)
        if first < len(line) and line[first].bounds.overlap(bounds) > 0:
            gap = bounds.top - line[first].runs[-1][1].bounds.bottom
            return line[first] if gap < _WRAP_GAP * bounds.height else None
    return None
