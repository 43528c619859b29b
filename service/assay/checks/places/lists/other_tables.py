"""Lines that are laid out as a list's rows, but stand under another table's headings."""

from bisect import bisect_right
from functools import cached_property

from assay.checks.places.lists.grid_line import GridLine, has_letters
from assay.checks.places.lists.headings import ColumnHeadings, HeadingsInForce, headings_at
from assay.checks.places.lists.items import ListItem
from assay.checks.places.lists.printed_list import PrintedList
from assay.evidence.naming import terms_of

_FURTHER_COLUMNS = 2  # One more may be a discount that only some rows have.


class OtherTables:
    def __init__(self, printed: PrintedList, headings: HeadingsInForce) -> None:
        self._printed = printed
        self._headings = headings
        self._nearest: dict[int, ColumnHeadings | None] = {}  # By the number of a line under them.

    def have(self, line: GridLine, model: ListItem) -> bool:
        """Whether the line fills more columns, or other headings' columns, than the item that it is like."""
        if self._is_of_a_wider_table(line):
            return True
        ours = self._headings.above(model.home)
        theirs = self._headings_over(line.number) if ours else None
        if ours is None or theirs is None or not _differ(ours, theirs):
            return False
        return len(theirs.over(line)) == len(line.cells)

    def _is_of_a_wider_table(self, line: GridLine) -> bool:
        """On a page with no item, it and a line next to it have more columns of figures than any item has."""
        grid = self._printed.grid
        if self._page_of(line.number) in self._pages_with_items:
            return False
        figures = _figures_in(line)
        beside = (grid.line(each) for each in (line.number - 1, line.number + 1) if 0 <= each < len(grid))
        return figures >= self._most_figures + _FURTHER_COLUMNS and figures in map(_figures_in, beside)

    def _page_of(self, number: int) -> int:
        return bisect_right(self._page_starts, number)

    @cached_property
    def _page_starts(self) -> list[int]:
        return list(filter(self._printed.grid.opens_a_page, range(len(self._printed.grid))))

    @cached_property
    def _pages_with_items(self) -> set[int]:
        return set(map(self._page_of, self._printed.at_home))

    @cached_property
    def _most_figures(self) -> int:
        return max(_figures_in(self._printed.grid.line(number)) for number in self._printed.at_home)

    def _headings_over(self, number: int) -> ColumnHeadings | None:
        """The nearest, if no item, page break or blank line parts its rows from this one."""
        grid, walked, found = self._printed.grid, [number], None
        while number > 0 and number - 1 not in self._printed.lines and not grid.opens_a_page(number):
            found = headings_at(grid, number - 1, self._printed.fields)
            if found or grid.follows_a_blank(number):
                break
            number -= 1
            if number in self._nearest:
                found = self._nearest[number]
                break
            walked.append(number)
        self._nearest |= dict.fromkeys(walked, found)
        return found


def _figures_in(line: GridLine) -> int:
    """The cells that have a number, or a dash for none."""
    return sum(not has_letters(line.text_of(cell)) for cell in line.cells)


def _differ(ours: ColumnHeadings, theirs: ColumnHeadings) -> bool:
    """A table's next page or next section may change a word, or find other words for the same fields."""
    if all(theirs.own[field] for field, cells in ours.own.items() if cells):
        return False
    one, other = ({terms_of(each.line.text_of(cell)) for cell in each.cells} for each in (ours, theirs))
    return 2 * len(one & other) < len(one | other)
