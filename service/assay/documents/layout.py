"""A page's words in reading order: what is level shares a line, and a wide gap divides cells.

Runs of text are gathered into lines, and each line into cells. A cell that wrapped is put back in its row.
Then the lines are written out, with a tab between cells and for each column that a row leaves empty.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

from assay.documents.document import SCALE, Word
from assay.documents.lines import Extent, has_digits
from assay.documents.pieces import MAX_COLUMNS_PER_CELL, PrintedPage, Rectangle, TextRun

# Distances are in heights of the type, so a gap of 0.7 is 7 points in 10-point type.
_SAME_LINE = 0.5  # Runs are level if their middles are no further apart.
_WORD_GAP = 0.1  # A narrower gap lies within a word.
_CELL_GAP = 0.7  # A wider gap divides cells.
_PARAGRAPH_GAP = 0.9  # More space above a line is written as a blank line.
_TIGHT_GAP = 0.5  # A wrapped line is put back in its cell only if it is this close under it.
_CELL_PADDING = 2  # Text wraps about this far short of the next column.
_STACKED_GAP = 1.2  # Cells this close under one another may be read downwards.

_FEWEST_COLUMNS = 3  # Two cells are more often a label and its value than a table's row.
_LINES_ABOVE = 4  # A wrapped cell's neighbours may stand between its lines.


@dataclass(eq=False)
class _LaidCell:
    bounds: Rectangle
    runs: list[tuple[str, TextRun]]  # Each with the space or line break before it.
    extent: Extent = (0, 0)
    below: "_LaidCell | None" = None

    @property
    def text(self) -> str:
        return "".join(space + run.text for space, run in self.runs).replace("\n", " ")

    @property
    def first_run(self) -> TextRun:
        return self.runs[0][1]

    @property
    def last_run(self) -> TextRun:
        return self.runs[-1][1]

    @property
    def has_letters(self) -> bool:
        """Stops at the first, since a wrapped cell is asked again for each line that it gains."""
        return any(any(map(str.isalpha, run.text)) for _, run in self.runs)

    def extend(self, runs: list[tuple[str, TextRun]], right: float) -> None:
        self.runs += runs
        self.bounds = self.bounds._replace(right=max(self.bounds.right, right))


class _Fit(NamedTuple):
    """How a line's cells fall into the columns of the table that it is in."""

    columns: list[int]
    """One for each cell."""
    width: int
    """How many cells are written, with the empty ones at the end."""
    is_row: bool = False
    opens_table: bool = False


class PageRow(NamedTuple):
    """A line of a page that is a table's row."""

    extent: Extent
    cell_count: int
    opens_table: bool
    """If not, it goes on with the last table, which may be on an earlier page."""


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Offsets count from the start of the page's text."""

    text: str
    words: list[Word]
    columns: tuple[tuple[Extent, ...], ...]
    rows: list[PageRow]


class Typesetter:
    """Lays out the pages of one file in turn, because a table's columns go on to the next page."""

    def __init__(self) -> None:
        self._ruler: list[Rectangle] = []
        """Where the columns are: the cells of the latest row that filled them all."""

    def lay_out(self, page: PrintedPage) -> Layout:
        lines = _lines_of(page)
        texts: list[str] = []
        words: list[Word] = []
        rows: list[PageRow] = []
        length = 0
        for previous, line in pairwise([[], *lines]):
            fit = self._fit(line)
            line_break = _line_break(previous, line)
            start = length + len(line_break)
            text = _write(line, fit, start)
            texts += (line_break, text)
            length = start + len(text)
            for cell in line:
                words += _words(cell, page)
            if fit.is_row:
                rows.append(PageRow((start, length), fit.width, fit.opens_table))
        return Layout(text="".join(texts), words=words, columns=tuple(_stacked(lines)), rows=rows)

    def _fit(self, line: list[_LaidCell]) -> _Fit:
        """Empty cells are kept, because they are what tells a debit from a credit."""
        ruler = self._ruler
        columns = _columns_under(ruler, line)
        if columns and len(line) < len(ruler):
            # A line that fills no more than half of the columns is a note or a subtotal.
            is_row = 2 * len(line) > len(ruler)
            return _Fit(columns, len(ruler) if is_row else columns[-1] + 1, is_row)
        # Under a line of thousands of cells, each later word would cost thousands of tabs.
        is_row = _FEWEST_COLUMNS <= len(line) <= MAX_COLUMNS_PER_CELL
        if len(line) > 1:
            self._ruler = [cell.bounds for cell in line] if is_row else []
        return _Fit(list(range(len(line))), len(line), is_row, opens_table=columns is None)


def _lines_of(page: PrintedPage) -> list[list[_LaidCell]]:
    lines: list[list[_LaidCell]] = []
    for runs in _by_angle(page.runs):
        lines += map(_cells, _level_runs(runs))
    return list(_unwrapped(lines))


def _by_angle(runs: list[TextRun]) -> list[list[TextRun]]:
    """The largest group first, so that a watermark or a note up the margin comes after the page's text."""
    groups = defaultdict(list)
    for run in runs:
        groups[run.angle].append(run)
    return sorted(groups.values(), key=len, reverse=True)


def _level_runs(runs: list[TextRun]) -> Iterator[list[TextRun]]:
    """The runs of each line, from the top of the page down."""
    line: list[TextRun] = []
    for run in sorted(runs, key=lambda run: run.bounds.middle):
        # It is compared with the line's median run. By the latest, a line could creep down the page.
        if line and not _is_level(line[len(line) // 2].bounds, run.bounds):
            yield line
            line = []
        line.append(run)
    yield line


def _is_level(upper: Rectangle, lower: Rectangle) -> bool:
    return lower.middle - upper.middle <= _SAME_LINE * min(upper.height, lower.height)


def _cells(line: list[TextRun]) -> list[_LaidCell]:
    first, *others = sorted(line, key=lambda run: run.bounds.left)
    cells = [_LaidCell(first.bounds, [("", first)])]
    for run in others:
        gap = (run.bounds.left - cells[-1].bounds.right) / max(run.bounds.height, 1)
        if gap > _CELL_GAP:
            cells.append(_LaidCell(run.bounds, [("", run)]))
        else:
            # A PDF may print one word in several runs, which touch or overlap a little.
            is_same_word = not run.is_loose and -_CELL_GAP < gap < _WORD_GAP
            cells[-1].extend([("" if is_same_word else " ", run)], run.bounds.right)
    return cells


def _unwrapped(lines: list[list[_LaidCell]]) -> Iterator[list[_LaidCell]]:
    """A line that plainly goes on with cells of the row above is put back into them."""
    row: list[_LaidCell] = []
    for line in lines:
        if uppers := _cells_continued(row, line):
            for upper, cell in zip(uppers, line, strict=True):
                upper.extend([("\n", cell.first_run), *cell.runs[1:]], cell.bounds.right)
        else:
            if row:
                yield row
            row = line
    if row:
        yield row


def _cells_continued(row: list[_LaidCell], line: list[_LaidCell]) -> list[_LaidCell] | None:
    """For each cell of the line, the one in the row that it wrapped from. None unless each has its own."""
    if len(row) < _FEWEST_COLUMNS or 2 * len(line) > len(row):
        return None
    uppers: list[_LaidCell] = []
    for cell in line:
        upper = _wrapped_from(row, cell)
        if upper is None or (uppers and upper is uppers[-1]):
            return None
        uppers.append(upper)
    return uppers


def _wrapped_from(row: list[_LaidCell], cell: _LaidCell) -> _LaidCell | None:
    """The cell of text just above, if this one's first word had no room at the end of it."""
    bounds = cell.bounds
    column = bisect_left(row, bounds.left, key=lambda upper: upper.bounds.right)
    if column + 1 >= len(row):  # Nothing shows where the last column ends.
        return None
    upper, next_column = row[column], row[column + 1].bounds.left
    line_above = upper.last_run.bounds
    # The first word and a space, at the cell's average width for a character.
    word_width = (bounds.right - bounds.left) * (len(cell.first_run.text.split()[0]) + 1) / len(cell.text)
    is_under = abs(upper.bounds.left - bounds.left) < bounds.height and bounds.right < next_column
    is_tight = abs(bounds.top - line_above.bottom) < _TIGHT_GAP * bounds.height
    had_no_room = line_above.right + word_width > next_column - _CELL_PADDING * bounds.height
    # A section's title may stand just under the last row's code, which never had any words to wrap.
    are_words = upper.has_letters and cell.has_letters and not _is_a_code(upper, cell)
    return upper if is_under and is_tight and had_no_room and are_words else None


def _is_a_code(upper: _LaidCell, lower: _LaidCell) -> bool:
    """Whether the upper cell is one whole word with a digit in it, and the lower has no digit."""
    text = upper.first_run.text
    is_one_word = len(upper.runs) == 1 and " " not in text and text[-1:].isalnum()
    return is_one_word and has_digits(text) and not has_digits(lower.text)


def _columns_under(ruler: list[Rectangle], line: list[_LaidCell]) -> list[int] | None:
    """The column that each cell overlaps most, or is nearest to. None if the line doesn't fit them."""
    if len(line) > len(ruler):
        return None
    columns: list[int] = []
    for cell in line:
        reached = bisect_left(ruler, cell.bounds.left, key=lambda column: column.right)
        nearby = range(max(0, reached - 1), min(len(ruler), reached + 2))
        overlaps = {column: ruler[column].overlap(cell.bounds) for column in nearby}
        is_prose = len(line) == 1 and sum(overlap > 0 for overlap in overlaps.values()) != 1
        column = max(overlaps, key=overlaps.__getitem__)
        if is_prose or (columns and column <= columns[-1]):
            return None
        columns.append(column)
    return columns


def _line_break(previous: list[_LaidCell], line: list[_LaidCell]) -> str:
    if not previous:
        return ""
    above, below = previous[0].bounds, line[0].bounds
    are_rows = len(previous) > 1 and len(line) > 1
    return "\n\n" if not are_rows and below.top - above.bottom > _PARAGRAPH_GAP * below.height else "\n"


def _write(line: list[_LaidCell], fit: _Fit, start: int) -> str:
    """The line's text, which starts at this offset. Each cell is told its extent."""
    texts = [""] * fit.width
    written = 0  # Not counting tabs. There is one of those for each column to the left.
    for cell, column in zip(line, fit.columns, strict=True):
        texts[column] = cell.text
        cell_start = start + written + column
        cell.extent = (cell_start, cell_start + len(texts[column]))
        written += len(texts[column])
    return "\t".join(texts)


def _words(cell: _LaidCell, page: PrintedPage) -> Iterator[Word]:
    run_start = line_start = cell.extent[0]
    for space, run in cell.runs:
        run_start += len(space)
        if space == "\n":
            line_start = run_start
        end = 0
        for mark in run.marks:
            start = run.text.find(mark.text, end)
            if start < 0:
                continue
            end = start + len(mark.text)
            yield Word(
                start=run_start + start,
                end=run_start + end,
                cell=line_start,
                left=_scaled(mark.bounds.left, page.width),
                top=_scaled(mark.bounds.top, page.height),
                right=_scaled(mark.bounds.right, page.width),
                bottom=_scaled(mark.bounds.bottom, page.height),
                is_doubtful=mark.is_doubtful,
            )
        run_start += len(run.text)


def _scaled(edge: float, page_size: float) -> int:
    return round(min(max(edge / page_size, 0), 1) * SCALE)


def _stacked(lines: list[list[_LaidCell]]) -> Iterator[tuple[Extent, ...]]:
    """The extents of cells that stand close under one another, unless the text already has them in a row."""
    tops: list[_LaidCell] = []
    for number, line in enumerate(lines):
        for cell in line:
            above = _cell_above(cell.bounds, lines[max(0, number - _LINES_ABOVE) : number])
            if above and above.below is None:
                above.below = cell
            else:
                tops.append(cell)
    next_in_text = dict(pairwise(chain.from_iterable(lines)))
    for top in tops:
        column = [top]
        while column[-1].below:
            column.append(column[-1].below)
        if any(next_in_text[upper] is not lower for upper, lower in pairwise(column)):
            yield tuple(cell.extent for cell in column)


def _cell_above(bounds: Rectangle, lines: list[list[_LaidCell]]) -> _LaidCell | None:
    for line in reversed(lines):
        first = bisect_left(line, bounds.left, key=lambda cell: cell.bounds.right)
        if first < len(line) and line[first].bounds.overlap(bounds) > 0:
            gap = bounds.top - line[first].last_run.bounds.bottom
            return line[first] if gap < _STACKED_GAP * bounds.height else None
    return None
