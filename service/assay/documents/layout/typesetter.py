"""Pages into text, with each word's position and each table's rows."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, TypeVar

from assay.documents.document import SCALE, PageContext, Word
from assay.documents.layout.boxed import with_boxes_joined
from assay.documents.layout.cells import FEWEST_COLUMNS, Cell, Line, cells_of, divided_at_walls, level_runs
from assay.documents.layout.directions import is_right_to_left, mirrored, mirrored_run, with_label_first
from assay.documents.layout.prose import in_reading_order
from assay.documents.layout.raised import with_raised_digits
from assay.documents.layout.ruling import Ruling
from assay.documents.layout.stacking import stacked
from assay.documents.layout.wrapping import carry_back, unwrapped
from assay.documents.lines import Extent
from assay.documents.pieces import MAX_COLUMNS_PER_CELL, PrintedPage, Rectangle, TextRun

Other = TypeVar("Other")

_PARAGRAPH_GAP = 0.9  # More space above a line is written as a blank line.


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
class LaidPage:
    """Offsets count from the start of the page's text."""

    printed: PrintedPage
    text: str
    words: list[Word]
    columns: tuple[tuple[Extent, ...], ...]
    rows: list[PageRow]
    context: PageContext


def typeset(pieces: Iterable[PrintedPage | Other]) -> Iterator[LaidPage | Other]:
    """The pieces of one file, with its pages laid out. A page waits for the next, where a row may end."""
    writer = _Writer()
    waiting: _ArrangedPage | None = None
    for piece in pieces:
        if isinstance(piece, PrintedPage):
            earlier, waiting = waiting, _arranged(piece)
            if earlier:
                is_carried = carry_back(earlier.lines, waiting.lines, earlier.ruling)
                yield writer.write(earlier, takes_from_next=is_carried)
            continue
        if waiting:
            yield writer.write(waiting)
            waiting = None
        yield piece
    if waiting:
        yield writer.write(waiting)


class _ArrangedPage(NamedTuple):
    printed: PrintedPage
    lines: list[Line]
    ruling: Ruling


def _arranged(page: PrintedPage) -> _ArrangedPage:
    is_from_right = is_right_to_left("".join(run.text for run in page.runs))
    ruling = Ruling(map(mirrored, page.rules) if is_from_right else page.rules)
    lines: list[Line] = []
    for runs in _by_angle(page.runs):
        divided = runs if is_from_right else list(divided_at_walls(runs, ruling))
        level = with_boxes_joined(list(level_runs(with_raised_digits(divided))))
        if is_from_right:
            cells = [cells_of([mirrored_run(run) for run in reversed(line)], ruling) for line in level]
        else:
            cells = [cells_of(line, ruling) for line in level]
        lines += unwrapped(in_reading_order(cells, ruling), ruling)
    return _ArrangedPage(page, lines if is_from_right else list(map(with_label_first, lines)), ruling)


def _by_angle(runs: list[TextRun]) -> list[list[TextRun]]:
    """The most text first, so that a watermark or a note up the margin comes after the page's own."""
    groups = defaultdict(list)
    for run in runs:
        groups[run.angle].append(run)
    return sorted(groups.values(), key=lambda group: sum(len(run.text) for run in group), reverse=True)


class _Writer:
    """Writes out the pages of one file in turn, because a table's columns go on to the next page."""

    def __init__(self) -> None:
        self._ruler: list[Rectangle] = []
        """Where the columns are: the cells of the latest row that filled them all."""
        self._ruler_age = 0
        """How many pages back that row is."""
        self._has_taken_from_next = False

    def write(self, arranged: _ArrangedPage, *, takes_from_next: bool = False) -> LaidPage:
        page, lines, _ = arranged
        texts: list[str] = []
        words: list[Word] = []
        rows: list[PageRow] = []
        length = 0
        pages_before = int(self._has_taken_from_next)
        for previous, line in pairwise([[], *lines]):
            ruler_age, fit = self._ruler_age, self._fit(line)
            if ruler_age and not _is_written_alike(fit, _fit_alone(line)):
                pages_before = max(pages_before, ruler_age)
            line_break = _line_break(previous, line)
            start = length + len(line_break)
            text = _write(line, fit, start)
            texts += (line_break, text)
            length = start + len(text)
            for cell in line:
                words += _words(cell, page)
            if fit.is_row:
                rows.append(PageRow((start, length), fit.width, fit.opens_table))
        self._ruler_age += 1
        self._has_taken_from_next = takes_from_next
        context = PageContext(before=pages_before, after=int(takes_from_next))
        return LaidPage(
            printed=page,
            text="".join(texts),
            words=words,
            columns=tuple(stacked(lines)),
            rows=rows,
            context=context,
        )

    def _fit(self, line: Line) -> _Fit:
        """Empty cells are kept, because they are what tells a debit from a credit."""
        ruler = self._ruler
        columns = _columns_under(ruler, line)
        if columns and len(line) < len(ruler):
            # A line that fills no more than half of the columns is a note or a subtotal.
            is_row = 2 * len(line) > len(ruler)
            return _Fit(columns, len(ruler) if is_row else columns[-1] + 1, is_row)
        fit = _fit_alone(line)
        if len(line) > 1:
            self._ruler = [cell.bounds for cell in line] if fit.is_row else []
            self._ruler_age = 0
        return fit if columns is None else fit._replace(opens_table=False)


def _fit_alone(line: Line) -> _Fit:
    """With no table above it."""
    # Under a line of thousands of cells, each later word would cost thousands of tabs.
    is_row = FEWEST_COLUMNS <= len(line) <= MAX_COLUMNS_PER_CELL
    return _Fit(list(range(len(line))), len(line), is_row, opens_table=True)


def _is_written_alike(fit: _Fit, other: _Fit) -> bool:
    """Only a row can open a table, whatever another line's fit says."""
    return fit == other if fit.is_row else fit._replace(opens_table=other.opens_table) == other


def _columns_under(ruler: list[Rectangle], line: Line) -> list[int] | None:
    """The column that each cell overlaps most, or is nearest to. None if the line doesn't fit them."""
    if len(line) > len(ruler):
        return None
    if len(line) == len(ruler) and all(map(_is_flush, line, ruler)):  # As most rows do.
        return list(range(len(line)))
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


def _is_flush(cell: Cell, column: Rectangle) -> bool:
    """Whether it starts or ends just where the column does."""
    return cell.bounds.left == column.left or cell.bounds.right == column.right


def _line_break(previous: Line, line: Line) -> str:
    if not previous:
        return ""
    above, below = previous[0].bounds, line[0].bounds
    are_rows = len(previous) > 1 and len(line) > 1
    return "\n\n" if not are_rows and below.top - above.bottom > _PARAGRAPH_GAP * below.height else "\n"


def _write(line: Line, fit: _Fit, start: int) -> str:
    """The line's text, which starts at this offset. Each cell is told its extent."""
    texts = [""] * fit.width
    written = 0  # Not counting tabs. There is one of those for each column to the left.
    for cell, column in zip(line, fit.columns, strict=True):
        texts[column] = cell.text
        cell_start = start + written + column
        cell.extent = (cell_start, cell_start + len(texts[column]))
        written += len(texts[column])
    return "\t".join(texts)


def _words(cell: Cell, page: PrintedPage) -> Iterator[Word]:
    run_start = line_start = cell.extent[0]
    width, height = page.width, page.height
    for run, space, starts_line in cell.parts:
        run_start += len(space)
        if starts_line:
            line_start = run_start
        end = 0
        for mark in run.marks:
            start = run.text.find(mark.text, end)
            if start < 0:
                continue
            end = start + len(mark.text)
            left, top, right, bottom = mark.bounds
            box = _scaled(left, width), _scaled(top, height), _scaled(right, width), _scaled(bottom, height)
            yield Word(run_start + start, run_start + end, line_start, *box, mark.is_doubtful)
        run_start += len(run.text)


def _scaled(edge: float, page_size: float) -> int:
    share = edge / page_size
    return round(share * SCALE) if 0 < share < 1 else SCALE * (share >= 1)
