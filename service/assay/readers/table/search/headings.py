"""The lines that head a table."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from assay.documents.lines import has_digits
from assay.documents.table_search import FEWEST_ROWS
from assay.readers.table.search.cells import FIGURES, Cell, Line, Look

NamesAField: TypeAlias = Callable[[str], bool]

_TALLEST = 4  # In lines.
_LINE_SPACING = 0.8  # In heights of a line.
_LONGEST_CELL = 60
_FEWEST_NAMES = 2
_AGE_BAND = re.compile(r"(?i)[<>]? ?\d+(?:\+| ?days|\+ ?days)|[<>] ?\d+")  # As in a report of debts.
_STATES_A_VALUE = re.compile(r": |\d[.,/:]\d|\d [^\W\d]+ \d")  # As `Paid 12.50` and `Page 1 of 2` do.


def headings_in(lines: Sequence[Line], names_a_field: NamesAField) -> Iterator[Sequence[Line]]:
    """Each heading, as its lines, in order."""
    number = first_free = 0
    while number < len(lines):
        line = lines[number]
        below = lines[number + 1 : number + 2 + _TALLEST]
        row = next((each for each in below if each.has_figures and len(each.cells) > 1), None)
        if _is_named(line, names_a_field) or (
            _is_wordy(line) and (_stands_over(line, row) or _opens_a_run(lines, number, names_a_field))
        ):
            first, last = number, number
            while first > max(first_free, number - _TALLEST + 1) and _are_one(lines[first - 1], lines[first]):
                first -= 1
            # In a table of words alone, the next line is a row.
            while row and last + 1 < row.number and _goes_on(lines[number : last + 1], lines[last + 1], row):
                last += 1
            yield lines[first : last + 1]
            number = first_free = last + 1
        else:
            number += 1


def _is_wordy(line: Line) -> bool:
    if len(line.cells) < 2 or any(map(_is_a_figure, line.cells)):
        return False
    return all(map(_may_head, line.cells))


def _is_a_figure(cell: Cell) -> bool:
    return cell.look in FIGURES and not _AGE_BAND.fullmatch(cell.text)


def _may_head(cell: Cell) -> bool:
    return len(cell.text) <= _LONGEST_CELL and not _STATES_A_VALUE.search(cell.text.removesuffix(":"))


def _is_named(line: Line, names_a_field: NamesAField) -> bool:
    """Whether its cells name fields. It may then have a year or a date among them."""
    words = [cell.text for cell in line.cells if cell.look is Look.TEXT and _may_head(cell)]
    figures = [cell for cell in line.cells if _is_a_figure(cell) and not _is_a_year(cell.text)]
    if len(words) < _FEWEST_NAMES or any(cell.look is not Look.DATE for cell in figures):
        return False
    if figures:  # A row's date comes early, and a card's follows its label. Dated columns follow the others.
        opening = [cell.text for cell in line.cells[: line.cells.index(figures[0])]]
        return len(set(filter(names_a_field, opening))) > _FEWEST_NAMES
    names = len(set(filter(names_a_field, words)))
    return names >= _FEWEST_NAMES and (3 * names >= len(line.cells) or names > _FEWEST_NAMES)


def _is_a_year(text: str) -> bool:
    return len(text) == 4 and text.startswith(("19", "20"))


def _stands_over(line: Line, row: Line | None) -> bool:
    """Whether it has words over the row's figures. The rest of a wrapped row has words only under words."""
    if row is None or (line.measure, line.page) != (row.measure, row.page):
        return False
    if 3 * len(line.cells) < 2 * len(row.cells) or line.cells[0].text.endswith(":"):
        return False
    if len(line.cells) == len(row.cells) and not line.is_delimited:
        return not any(cell.look is Look.NOTHING for cell in line.cells)
    headed = _figures_under(line, row)
    return 2 * sum(headed) > len(headed)


def _figures_under(line: Line, row: Line) -> list[bool]:
    """For each figure of the row, whether the line has a word over it, or over the space before it."""
    words = [cell for cell in line.cells if cell.look is not Look.NOTHING]
    headed, free_from = [], -1.0
    for cell in row.cells:
        if cell.look in FIGURES:
            is_set_left = not row.is_delimited and any(free_from < word.left < cell.right for word in words)
            headed.append(is_set_left or any(cell.overlap(word.left, word.right) > 0 for word in words))
        free_from = cell.right
    return headed


def _opens_a_run(lines: Sequence[Line], number: int, names_a_field: NamesAField) -> bool:
    """Whether it is the first of many lines with as many cells, and has no digit."""
    line, below = lines[number], lines[number + 1 : number + FEWEST_ROWS]
    if any(len(each.cells) > 1 for each in lines[max(0, number - _TALLEST) : number]):
        return False
    is_run = len(below) == FEWEST_ROWS - 1 and all(len(each.cells) == len(line.cells) for each in below)
    # Words over words are a heading only if a rule, a name or their kind sets them apart.
    if not is_run or any(cell.look is not Look.TEXT for cell in line.cells):
        return False
    is_ruled_off = below[0].start - line.end > len("\r\n\r\n") and line.is_delimited
    return _has_codes(below[0]) or is_ruled_off or any(names_a_field(cell.text) for cell in line.cells)


def _has_codes(line: Line) -> bool:
    return any(cell.look is Look.CODE for cell in line.cells)


def _are_one(upper: Line, lower: Line) -> bool:
    """Whether the upper line is the top of the lower one's heading."""
    if upper.measure is not lower.measure or not _are_next(upper, lower):
        return False
    is_grouping = len({cell.text for cell in lower.cells}) < len(lower.cells)  # As years do, over `Units`.
    if is_grouping and len(upper.cells) > 1:
        return all(
            _may_head(cell) and (cell.look not in FIGURES or _is_a_year(cell.text)) for cell in upper.cells
        )
    return _is_wordy(upper) and not has_digits(upper.text) and not upper.is_delimited


def _are_next(upper: Line, lower: Line) -> bool:
    if upper.page != lower.page:
        return False
    if upper.measure is None:
        return lower.top - upper.bottom < (upper.bottom - upper.top) * _LINE_SPACING
    return lower.start - upper.end <= len("\r\n")


def _goes_on(heading: Sequence[Line], line: Line, row: Line) -> bool:
    """A second line of the heading has words over figures, or more cells than the first."""
    if not _is_wordy(line) or line.measure is not heading[-1].measure or has_digits(line.text):
        return False
    if not _are_next(heading[-1], line):
        return False
    return any(_figures_under(line, row)) or len(line.cells) > max(len(each.cells) for each in heading)
