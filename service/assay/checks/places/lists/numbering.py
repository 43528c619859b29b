"""Rows that are numbered 1, 2, 3, and the numbers that a list skips. The contract needn't ask for them."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from assay.checks.places.lists.grid_line import GridLine
from assay.checks.places.lists.items import TALLEST_ITEM
from assay.checks.places.lists.printed_list import PrintedList
from assay.checks.places.lists.totals import LineRole, role_of

_FEWEST_ITEMS = 5  # Fewer quantities may rise by one by chance.
_IN_STEP = 0.75  # Of the items, so many must have the number after that of the item above.
_COLUMNS_TRIED = 2
_RUNNING_NUMBER = re.compile(r"#?(\d{1,6})[.)]?(?:\s|$)")


def skipped_rows(printed: PrintedList, cited: Collection[int]) -> list[GridLine]:
    """The lines that bear a skipped number. Where none does, it is the document that skips it."""
    for column in range(_COLUMNS_TRIED):
        if _is_numbered(printed, column):
            return list(_skipped(printed, cited, column))
    return []


def row_after_a_gap(printed: PrintedList) -> GridLine | None:
    """The first whose number jumps, where the rows count from 1 and no line has the number between.

    A page may be missing from a scan, and OCR may lose a line. A sheet that skips an id has lost nothing.
    """
    grid, homes = printed.grid, sorted(printed.at_home)
    for column in range(_COLUMNS_TRIED) if grid.document.pages else ():
        if not _is_numbered(printed, column) or _number_of(grid.line(homes[0]), column) != 1:
            continue
        for above, below in pairwise(homes):
            first, *between, last = (_number_of(grid.line(each), column) for each in range(above, below + 1))
            if first and last and last > first + 1 and first + 1 not in between:
                return grid.line(below)
    return None


def _is_numbered(printed: PrintedList, column: int) -> bool:
    numbers = [_number_of(printed.grid.line(item.home), column) for item in printed.samples]
    in_step = sum(above is not None and below == above + 1 for above, below in pairwise(numbers))
    return len(numbers) >= _FEWEST_ITEMS and in_step >= _IN_STEP * (len(numbers) - 1)


def _skipped(printed: PrintedList, cited: Collection[int], column: int) -> Iterator[GridLine]:
    """From each item, the count is followed down to the next item, and from the first one up."""
    grid, homes = printed.grid, list(printed.at_home)
    homes.sort()
    stretches = [(homes[0], -1, -1), *((home, end, 1) for home, end in pairwise([*homes, len(grid)]))]
    for home, end, step in stretches:
        latest = _number_of(grid.line(home), column)
        following = _number_of(grid.line(end), column) if 0 <= end < len(grid) else None
        if latest is None or latest + step in (0, following):
            continue
        for number in range(home + step, end, step):
            line = grid.line(number)
            if number not in cited and _number_of(line, column) == latest + step and _may_be_a_row(line):
                is_beyond_the_list = step > 0 and following is None
                if not is_beyond_the_list or number - home <= TALLEST_ITEM or line.has_columns:
                    yield line
                    latest += step


def _may_be_a_row(line: GridLine) -> bool:
    """A form numbers its totals too, and a contract its clauses."""
    return len(line.cells) > 2 and not line.is_prose and role_of(line) not in (LineRole.TOTAL, LineRole.PAGE)


def _number_of(line: GridLine, column: int) -> int | None:
    found = _RUNNING_NUMBER.match(line.text_of(line.cells[column])) if column < len(line.cells) else None
    return int(found[1]) if found else None
