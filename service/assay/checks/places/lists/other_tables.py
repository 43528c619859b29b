"""Lines that are laid out as a list's rows, but stand under another table's headings."""

from assay.checks.places.lists.grid_line import GridLine
from assay.checks.places.lists.headings import ColumnHeadings, HeadingsInForce, headings_at
from assay.checks.places.lists.items import ListItem, PrintedList
from assay.evidence.naming import terms_of


class OtherTables:
    def __init__(self, printed: PrintedList, headings: HeadingsInForce) -> None:
        self._printed = printed
        self._headings = headings
        self._nearest: dict[int, ColumnHeadings | None] = {}  # By the number of a line under them.

    def have(self, line: GridLine, model: ListItem) -> bool:
        """Whether the line fills the columns of headings that aren't those of the item it is like."""
        ours = self._headings.above(model.home)
        theirs = self._headings_over(line.number) if ours else None
        if ours is None or theirs is None or not _differ(ours, theirs):
            return False
        return len(theirs.over(line)) == len(line.cells)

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


def _differ(ours: ColumnHeadings, theirs: ColumnHeadings) -> bool:
    """A table's next page or next section may change a word, or find other words for the same fields."""
    if all(theirs.own[field] for field, cells in ours.own.items() if cells):
        return False
    one, other = ({terms_of(each.line.text_of(cell)) for cell in each.cells} for each in (ours, theirs))
    return 2 * len(one & other) < len(one | other)
