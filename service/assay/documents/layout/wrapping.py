"""Cells whose text ran out of room and went on in the next line, or on the next page."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain, pairwise

from assay.documents.layout.cells import FEWEST_COLUMNS, Cell, Line, PlacedRun
from assay.documents.layout.line_breaks import TIGHT_GAP, goes_on, is_close, space_if_wrapped
from assay.documents.layout.ruling import Ruling
from assay.documents.lines import has_digits
from assay.documents.pieces import Rectangle, TextRun

_TALLEST_ROW = 12  # In lines.
_RUNNING_LINES = 4  # The most in a page's header or footer.


def unwrapped(lines: list[Line], ruling: Ruling) -> list[Line]:
    bands = (_as_one_row(band, ruling) or band for band in _bands(lines, ruling))
    return list(_with_lines_below(list(chain.from_iterable(bands)), ruling))


def _bands(lines: list[Line], ruling: Ruling) -> Iterator[list[Line]]:
    """Lines that neither a rule nor space divides. In a table with padded cells, each band is a row."""
    band: list[Line] = []
    for line in lines:
        if band:
            upper, lower = band[-1][0].bounds, line[0].bounds
            is_tight = -lower.height < lower.top - upper.bottom < TIGHT_GAP * lower.height
            if not is_tight or ruling.divides(upper, lower):
                yield band
                band = []
        band.append(line)
    yield band


def _as_one_row(band: list[Line], ruling: Ruling) -> list[Line] | None:
    """The band as a row, if each of its columns is one cell. Amounts may be level with any of its lines."""
    if not 1 < len(band) <= _TALLEST_ROW:
        return None
    columns = _columns(band)
    first = columns[0][0].bounds
    is_walled = len(columns) > 1 and ruling.wall(first, first.right, _left(columns[1])) is not None
    if len(columns) < FEWEST_COLUMNS and not is_walled:
        return None
    singles = [column[0] for column in columns if len(column) == 1]
    if not (singles if is_walled else any(has_digits(cell.text) for cell in singles)):
        return None
    spaces = []
    for column, limit in zip(columns, [*map(_left, columns[1:]), math.inf], strict=True):
        for upper, lower in pairwise(column):
            space = space_if_wrapped(upper, lower, limit, ruling) if is_close(upper, lower, ruling) else None
            if space is None:
                return _with_centred_cells_first(band, singles) if is_walled else None
            spaces.append((column[0], lower, space))
    for cell, lower, space in spaces:
        _join(cell, lower, space)
    return [[column[0] for column in columns]]


def _with_centred_cells_first(band: list[Line], singles: list[Cell]) -> list[Line] | None:
    """A cell that is centred beside two lines would stand between them. It belongs with the first."""
    for position, line in enumerate(band[1:-1], start=1):
        is_between = line[0].bounds.top < band[position - 1][0].bounds.bottom - line[0].bounds.height / 5
        if is_between and all(cell in singles for cell in line):
            first = sorted([*band[0], *line], key=lambda cell: cell.bounds.left)
            return [first, *band[1:position], *band[position + 1 :]]
    return None


def _columns(band: list[Line]) -> list[list[Cell]]:
    """From left to right, each from the top down."""
    columns: list[list[Cell]] = []
    right = -math.inf
    for cell in sorted(chain.from_iterable(band), key=lambda cell: cell.bounds.left):
        if cell.bounds.left > right:
            columns.append([])
        columns[-1].append(cell)
        right = max(right, cell.bounds.right)
    return [sorted(column, key=lambda cell: cell.bounds.top) for column in columns]


def _left(column: list[Cell]) -> float:
    return min(cell.bounds.left for cell in column)


def _with_lines_below(lines: list[Line], ruling: Ruling) -> Iterator[Line]:
    """A line that plainly goes on with cells of the row above is put back into them."""
    row: Line = []
    for line in lines:
        continued = _cells_continued(row, line, ruling)
        if continued and all(is_close(upper, lower, ruling) for upper, lower, _ in continued):
            for upper, lower, space in continued:
                _join(upper, lower, space)
        else:
            if row:
                yield row
            row = line
    if row:
        yield row


def carry_back(page: list[Line], next_page: list[Line], ruling: Ruling) -> bool:
    """Move the end of a page's last row from the top of the next page, and say whether there was any.

    It is boxed where it broke off.
    """
    row = next((line for line in reversed(page[-_RUNNING_LINES:]) if len(line) >= FEWEST_COLUMNS), None)
    if row is None:
        return False
    repeated = {_wording(line) for line in page}
    top = next_page[: 2 * _RUNNING_LINES]
    first = next((index for index, line in enumerate(top) if _wording(line) not in repeated), len(next_page))
    # The rest of the row is the lines that stand close together at the top. It moves whole, or not at all.
    rest: list[Line] = []
    for line in next_page[first : first + _TALLEST_ROW]:
        if 2 * len(line) > len(row) or (rest and not is_close(rest[-1][0], line[0], Ruling(()))):
            break
        rest.append(line)
    trial = [Cell(cell.bounds, list(cell.parts)) for cell in row]
    for line in rest:
        continued = _cells_continued(trial, line, ruling)
        # Nothing shows that the first is close under the row, and a section's title would fit there as well.
        if not continued or (
            line is rest[0] and not all(goes_on(upper, lower) for upper, lower, _ in continued)
        ):
            return False
        for upper, lower, space in continued:
            parts = [part._replace(run=_in_place_of(part.run, upper.last_run)) for part in lower.parts]
            _join(upper, Cell(lower.bounds, parts), space)
    row[:] = trial
    del next_page[first : first + len(rest)]
    return bool(rest)


def _in_place_of(run: TextRun, other: TextRun) -> TextRun:
    """A run from another page, whose words have the box of one on this page."""
    box = Rectangle.around([mark.bounds for mark in other.marks] or [other.bounds])
    marks = [mark._replace(bounds=box) for mark in run.marks]
    return run._replace(
        marks=marks, bounds=run.bounds._replace(top=other.bounds.top, bottom=other.bounds.bottom)
    )


def _wording(line: Line) -> str:
    """A page's header is the same on the next but for its number."""
    return re.sub(r"\d+", "", "\t".join(cell.text for cell in line))


def _cells_continued(row: Line, line: Line, ruling: Ruling) -> list[tuple[Cell, Cell, str]]:
    """Each cell of the line, after the one in the row that it wrapped from. None unless each has its own."""
    if len(row) < FEWEST_COLUMNS or 2 * len(line) > len(row):
        return []
    continued: list[tuple[Cell, Cell, str]] = []
    for lower in line:
        column = bisect_left(row, lower.bounds.left, key=lambda upper: upper.bounds.right)
        if column == len(row) or (continued and row[column] is continued[-1][0]):
            return []
        limit = row[column + 1].bounds.left if column + 1 < len(row) else math.inf
        # Where no rule or space marks the end of a row, a title may follow a cell that happens to be full.
        walls = Ruling(()) if lower.text[0].isupper() else ruling
        if (space := space_if_wrapped(row[column], lower, limit, walls)) is None:
            return []
        continued.append((row[column], lower, space))
    return continued


def _join(upper: Cell, lower: Cell, space: str) -> None:
    upper.extend([PlacedRun(lower.first_run, space, starts_line=True), *lower.parts[1:]], lower.bounds.right)
