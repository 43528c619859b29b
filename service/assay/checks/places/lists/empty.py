"""Rows for a list that has none. With no item to compare lines with, the schema's words must find them."""

from collections.abc import Collection, Iterator
from decimal import Decimal
from itertools import takewhile

from assay.checks.places.lists.grid import Grid
from assay.checks.places.lists.grid_line import GridLine, has_letters, looks_like_money
from assay.checks.places.lists.headings import ColumnHeadings, headings_at
from assay.checks.places.lists.items import ValueSort, is_zero, prints_of_sort
from assay.checks.places.lists.likeness import BULLET
from assay.checks.places.lists.printed_list import PrintedList
from assay.checks.places.lists.running import members_left_over
from assay.checks.places.lists.totals import LineRole, role_of
from assay.documents.table_search import FEWEST_ROWS
from assay.evidence.folding import fold
from assay.evidence.naming import Term, fit, terms_of
from assay.evidence.naming.lexicon import lexicon, words_in
from assay.evidence.naming.terms import KNOWN, PARTS, SETTLEMENT, SORTS
from assay.evidence.placement import CLEAR_FIT

_LINES_SEARCHED = 2_000
_ENOUGH_HEADINGS = 3  # However many fields the items have.
_KINDS_OF_ROW = PARTS | SETTLEMENT | {Term.DEBIT, Term.CREDIT}
_FIRST_ROW_WITHIN = 4  # Lines under its heading.
_LONGEST_BILL = 200  # In lines.


def rows_of_an_empty_list(
    printed: PrintedList, cited: Collection[int], single_lines: Collection[int]
) -> list[GridLine]:
    """`cited` are the lines that the record's other lists have, and `single_lines` those of its totals."""
    grid, is_of_a_bill = printed.grid, _is_of_a_bill(printed)
    for number in _lines_to_search(grid):
        if number in cited:
            continue
        rows = list(_under_a_title(printed, number, cited))
        if not rows and members_left_over(printed, number):
            rows = [grid.line(number)]
        if not rows and (headings := _own_headings_at(printed, number)):
            rows = list(_under_headings(printed, headings, cited, single_lines))
        if not rows:
            rows = _with_a_column_for_each_field(printed, number, cited)
        if not rows and is_of_a_bill and role_of(grid.line(number)) is LineRole.TOTAL:
            rows = _adding_up_to(printed, grid.line(number), cited)
        if rows:
            return rows
    return []


def _lines_to_search(grid: Grid) -> Iterator[int]:
    """The first lines, and in the rest of a long document the headings of its tables."""
    yield from range(min(len(grid), _LINES_SEARCHED))
    for table in grid.index.tables if len(grid) > _LINES_SEARCHED else ():
        if table.heading and (number := grid.number_at(table.heading[0])) >= _LINES_SEARCHED:
            yield number


def _own_headings_at(printed: PrintedList, number: int) -> ColumnHeadings | None:
    """Any table of goods has a description and an amount. One of `discounts` must also say that it is."""
    fields, grid = printed.fields, printed.grid
    if len(fields) < 2:
        return None
    headings = headings_at(grid, number, fields)
    if headings is None and _opens_a_table(grid, number):
        headings = ColumnHeadings(grid, number, fields)
    if headings is None or headings.named_fields < max(2, min(_ENOUGH_HEADINGS, len(fields) / 2)):
        return None
    said = terms_of(headings.line.text) | terms_of(grid.line(max(0, number - 1)).text)
    return headings if printed.name.terms & _KINDS_OF_ROW <= said else None


def _opens_a_table(grid: Grid, number: int) -> bool:
    """Such a line may be a heading though it has figures, as those of `Jan 2026` and `VAT 7.5%` are."""
    line = grid.line(number)
    if not line.has_columns or line.labels or len(line.cells) < _ENOUGH_HEADINGS:
        return False
    return number == 0 or 2 * len(grid.line(number - 1).cells) <= len(line.cells)


def _under_headings(
    printed: PrintedList, headings: ColumnHeadings, cited: Collection[int], single_lines: Collection[int]
) -> Iterator[GridLine]:
    last = headings.line.number
    for number in range(last + 1, len(printed.grid)):
        line = printed.grid.line(number)
        if number in cited or number > last + _FIRST_ROW_WITHIN:
            return
        # A ticket's text may well speak of a total, or of a page.
        is_whole = len(line.cells) >= max(len(headings.cells), _ENOUGH_HEADINGS) and line.has_columns
        if number in single_lines or not (role_of(line) is LineRole.OTHER or line.dates or is_whole):
            continue
        filled = []
        for field in printed.fields:
            spans = [
                each
                for cell in headings.cells_of(field, line)
                for each in prints_of_sort(line, cell, field.sort)
            ]
            if spans and not (field.sort is ValueSort.NUMBER and is_zero(spans[0])):
                filled.append(field)
        wants_a_number = any(each.sort is ValueSort.NUMBER and headings.own[each] for each in printed.fields)
        has_a_number = any(each.sort is ValueSort.NUMBER for each in filled)
        if len(filled) > 1 and has_a_number == wants_a_number:
            last = number
            yield line


def _with_a_column_for_each_field(printed: PrintedList, top: int, cited: Collection[int]) -> list[GridLine]:
    """A table whose columns hold what the fields do, in order. One heading that names a field will do."""
    grid, fields = printed.grid, printed.fields
    if len(grid.line(top).cells) != len(fields) or not _opens_a_table(grid, top):
        return []
    sorts = [field.sort for field in fields]
    if set(sorts) == {ValueSort.TEXT}:
        return []

    def is_a_row(line: GridLine) -> bool:
        if line.number in cited or len(line.cells) != len(fields):
            return False
        return all(prints_of_sort(line, *each) for each in zip(line.cells, sorts, strict=True))

    rows = list(takewhile(is_a_row, map(grid.line, range(top + 1, len(grid)))))
    is_named = len(rows) >= FEWEST_ROWS and ColumnHeadings(grid, top, fields).named_fields > 0
    return rows if is_named else []


def _under_a_title(printed: PrintedList, title: int, cited: Collection[int]) -> Iterator[GridLine]:
    """The points under a line that is the list's name."""
    grid = printed.grid
    if title + 1 == len(grid) or not BULLET.match(grid.line(title + 1).text):
        return
    if fit(grid.line(title).text, printed.name) < CLEAR_FIT:
        return
    for number in range(title + 1, len(grid)):
        line = grid.line(number)
        if (
            number in cited
            or not BULLET.match(line.text)
            or words_in(fold(line.text)) in lexicon().signs["nothing"]
        ):
            return
        yield line


def _is_of_a_bill(printed: PrintedList) -> bool:
    """Whether the list is just called something like `items`, and its items have an amount."""
    has_amount = any(
        each.name.terms & KNOWN <= SORTS and each.sort is ValueSort.NUMBER for each in printed.fields
    )
    called = printed.name.terms - {Term.INVOICE, Term.ORDER}  # As a label, "items" is a count.
    return has_amount and bool(called) and called <= {Term.ITEM, Term.QUANTITY}


def _adding_up_to(printed: PrintedList, total: GridLine, cited: Collection[int]) -> list[GridLine]:
    """The lines just above a total, if their amounts come to it."""
    if not total.numbers:
        return []
    rows, sums = [], [Decimal(0), Decimal(0)]
    for number in range(total.number - 1, max(-1, total.number - _LONGEST_BILL), -1):
        line = printed.grid.line(number)
        if number in cited or role_of(line) is LineRole.TOTAL:
            break
        if line.numbers and looks_like_money(line.numbers[-1].span.text) and role_of(line) is LineRole.OTHER:
            readings = line.numbers[-1].readings
            rows.append(line)
            sums = [sums[0] + min(readings), sums[1] + max(readings)]  # Each way of reading `1.250`.
            if any(each and each in total.numbers[-1].readings for each in sums):
                return rows[::-1] if len(rows) > 1 or has_letters(line.text) else []
    return []
