"""Rows that a list leaves out. A model that tires of a table closes the list as if it were whole.

The lines between the items are looked at, and those above and below them as far as the table goes. One is a
row if it is laid out as the items are, or if its amount is just what they lack of a printed total.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, pairwise

from assay.checks.places.lists.grid_line import GridLine
from assay.checks.places.lists.headings import HeadingsInForce, headings_at
from assay.checks.places.lists.items import TALLEST_ITEM, ItemField, ListItem
from assay.checks.places.lists.likeness import BULLET, LikeRow, RowLikeness
from assay.checks.places.lists.printed_list import PrintedList
from assay.checks.places.lists.scope import RowScope
from assay.checks.places.lists.totals import ColumnSums, LineRole, amount_of, role_in, role_of
from assay.documents.lines import has_digits, words_in
from assay.documents.table_search import FEWEST_ROWS
from assay.evidence.naming import Term, terms_of
from assay.evidence.naming.terms import KNOWN, SORTS

_PAGE_FURNITURE = 12  # So many lines at a page's foot, or at its head, may be no part of the table.
_LONGEST_PAUSE = 3 * TALLEST_ITEM  # In lines, between two rows of one table.
_LONGEST_SECTION = 24  # In items, above a subtotal.
_TELLING_DIGITS = 4  # A rounder amount, such as 25.00, is often the sum of two others by chance.
_PRINTS_TRIED = 4  # Of an amount, in search of the schedule that breaks it down.
_FEWEST_MARKED = 4  # Fewer items than this may share a word by chance.
_TITLES = 2  # So many lines beside a list of bare words may be titles, and look just like its items.
_MARKUP_BOUNDARY = re.compile(r"\s*</?[\w:.-]+>\s*")  # A tag by itself, which opens or closes the list.
_OPTION = re.compile(r"\s*[-–−+*](?![\d.,]+\s*$)")  # A mark before a line, and not the sign of a bare amount.


class LeftoverSearch:
    def __init__(
        self,
        printed: PrintedList,
        headings: HeadingsInForce,
        sums: ColumnSums,
        scope: RowScope,
        cited: Collection[int],
    ) -> None:
        """`cited` are the lines on which any list of the record has a value."""
        self._printed = printed
        self._grid = printed.grid
        self._headings = headings
        self._sums = sums
        self._scope = scope
        self._cited = cited
        self._likeness = RowLikeness(printed, headings, scope, self._is_free)
        self._passed: list[int] = []  # The table's other lines, which are not laid out as its rows.
        self._ends: list[int] = []  # The lines that seem to end it, above and below.

    def rows(self) -> list[GridLine]:
        """In the order of the page."""
        items = self._printed.items
        found = self._beyond(items[0], step=-1)[::-1]
        for above, below in pairwise(items):
            found += self._between(above, below)
        found += self._beyond(items[-1], step=1)
        found = [each for each in found if not self._is_listed_already(each)]
        if self._are_told_apart(found):
            return []
        # A row may have the sum of the items by chance, and then it shows nothing.
        numbers = {each.line.number for each in found}
        summed = {field for field, number in self._sums.holding.items() if number not in numbers}
        rows = [each.line for each in found if self._is_wanted(each, summed)]
        return rows or self._making_up_a_total(found) or self._of_other_sections()

    def _between(self, above: ListItem, below: ListItem) -> Iterator[LikeRow]:
        passed = 0
        for number in filter(self._is_free, range(above.home + 1, below.home)):
            if row := self._likeness.row_at(number, [above, below]):
                passed = 0
                yield row
            elif (passed := passed + 1) > _LONGEST_PAUSE:
                return  # The two items are of different tables.
            else:
                self._passed.append(number)

    def _beyond(self, item: ListItem, step: int) -> list[LikeRow]:
        """The rows above the first item or below the last, the nearest first, as far as the table goes."""
        heading, pitch = self._headings.above(item.home), self._likeness.pitch
        totals = dict(self._sums.sums)
        found: list[LikeRow] = []
        last, passed = item.home, 0  # The latest row, and how many lines since then are no part of one.
        for line in self._lines_from(item, step):
            is_furniture = self._is_at_a_page_break(line.number, last, step)
            if not self._is_free(line.number) or self._is_heading(line, item):
                if is_furniture and line.number not in self._cited and not self._likeness.is_total(line):
                    continue
                break
            row = self._likeness.row_at(line.number, [item, *self._printed.neighbours(item)])
            if row and step > 0 and self._repeats_the_sum(row, totals):
                break
            if row and (passed < pitch or self._is_unmistakable(row, is_furniture=is_furniture)):
                found.append(row)
                last, passed = line.number, 0
                totals = _plus(totals, row)
                continue
            if self._ends_the_table(line, is_furniture=is_furniture):
                self._ends.append(line.number)
                break
            passed += 1
            self._passed.append(line.number)
            if passed > (TALLEST_ITEM if heading else pitch + _TITLES) and not is_furniture:
                break
        return self._without_titles(found, may_have_a_heading=heading is None and step < 0)

    def _of_other_sections(self) -> list[GridLine]:
        """Rows beyond a subtotal. They are the list's if a total takes in both them and its items."""
        items = self._printed.items
        if not self._sums.sums or self._is_named_by_a_title():
            return []
        for item, step in ((items[-1], 1), (items[0], -1)):
            totals, found, passed = dict(self._sums.sums), list[GridLine](), 0
            for line in self._lines_from(item, step):
                if line.number in self._cited or passed > _LONGEST_PAUSE:
                    break
                is_as_wide = len(line.cells) == len(self._grid.line(item.home).cells)
                row = self._likeness.row_at(line.number, [item]) if is_as_wide and line.numbers else None
                if row and any(row.amounts.values()) and self._is_unmistakable(row, is_furniture=False):
                    totals, passed = _plus(totals, row), 0
                    found.append(line)
                else:
                    passed += 1
            below = max([items[-1].home, *(line.number for line in found)])
            for field, total in totals.items():
                if (
                    total != self._sums.sums[field]
                    and self._sums.line_printing(total, below=below) is not None
                ):
                    return found[::step]
        return []

    def _making_up_a_total(self, doubted: list[LikeRow]) -> list[GridLine]:
        """A line whose amount brings a column's sum to a printed total, however it is laid out.

        `doubted` are laid out as rows, but seemed to be none for another reason. A total outweighs that.
        """
        if self._sums.holding:
            return []
        numbers = [each.line.number for each in doubted[:_LONGEST_PAUSE]]
        for line in map(self._grid.line, [*numbers, *self._passed[:_LONGEST_PAUSE], *self._ends]):
            if line.is_prose or not line.numbers:
                continue
            last = line.numbers[-1]
            if last.is_negative and not self._likeness.has_negatives:
                continue
            if self._is_an_option(line) or self._is_unwanted(line):
                continue
            below = max(line.number, self._printed.items[-1].home)
            for total in self._sums.sums.values():
                for amount in (-each if last.is_negative else each for each in last.readings if each):
                    number = self._sums.line_printing(total + amount, below=below)
                    if number is not None and self._may_be_a_row(line, self._grid.line(number)):
                        return [line]
        return []

    def _may_be_a_row(self, line: GridLine, total: GridLine) -> bool:
        """A tax or a charge makes up a total too. So a line with such a word must show that it is a row.

        `Delivery  1  5.00  5.00` does by its columns, and `Total Care toothpaste  5.00` by a subtotal.
        """
        terms = terms_of(line.text) - {Term.QUANTITY}
        if role_in(terms) is LineRole.OTHER:
            return True
        if "%" in line.text and terms <= KNOWN:
            return False  # Its rate would pass for a quantity.
        is_named_goods = bool(terms - KNOWN) and Term.NET in terms_of(total.text)
        rows = self._likeness.layouts_at(line.number, self._printed.items[-1:])
        return any(each.is_exact and (each.is_plain or is_named_goods) for each in rows)

    def _lines_from(self, item: ListItem, step: int) -> Iterator[GridLine]:
        for number in range(item.home + step, len(self._grid) if step > 0 else -1, step):
            if number not in self._printed.lines:
                yield self._grid.line(number)

    def _is_free(self, number: int) -> bool:
        """A dated line may be a row though the record has a number from it, such as the last balance."""
        if number in self._cited:
            return False
        if number not in self._sums.single_lines:
            return True
        line = self._grid.line(number)
        return bool(line.dates) and role_of(line) is LineRole.OTHER

    def _is_unwanted(self, line: GridLine) -> bool:
        return not terms_of(line.text).isdisjoint(self._scope.unwanted - {Term.ITEM})

    def _is_heading(self, line: GridLine, item: ListItem) -> bool:
        heading = self._headings.above(item.home)
        return heading is not None and line.text.split() == heading.line.text.split()

    def _is_at_a_page_break(self, number: int, last_row: int, step: int) -> bool:
        """Whether the table ran to its page's end, and the line is of that page's foot or the next's head."""
        if abs(number - last_row) > 2 * _PAGE_FURNITURE:
            return False
        beyond = range(last_row + (step > 0), last_row + step * _PAGE_FURNITURE, step)
        return any(self._grid.opens_a_page(each) for each in beyond if 0 <= each < len(self._grid))

    def _ends_the_table(self, line: GridLine, *, is_furniture: bool) -> bool:
        if self._likeness.is_total(line) or _MARKUP_BOUNDARY.fullmatch(line.text):
            return True
        return not is_furniture and headings_at(self._grid, line.number, self._printed.fields) is not None

    def _is_unmistakable(self, row: LikeRow, *, is_furniture: bool) -> bool:
        """What it takes for a line to be a row when others stand between it and the table."""
        source = self._grid.line(row.model.home)
        return row.is_exact and len(source.cells) == len(row.line.cells) and (row.is_plain or is_furniture)

    def _repeats_the_sum(self, row: LikeRow, totals: dict[ItemField, Decimal]) -> bool:
        """Whether the line is the list's total, under a word that we don't know or that OCR has spoilt."""
        repeated = [total for field, total in totals.items() if total and row.amounts.get(field) == total]
        if not repeated:
            return False
        if row.is_plain and row.is_exact and (len(self._printed.items) == 1 or self._is_followed(row)):
            return False
        # If it is a row after all, a total further down is twice as much.
        return self._sums.line_printing(2 * repeated[0], below=row.line.number) is None

    def _is_followed(self, row: LikeRow) -> bool:
        """Whether the table goes on, so that the line has the sum of the rows above it by chance."""
        number = row.line.number + self._likeness.pitch
        following = self._likeness.row_at(number, [row.model]) if number < len(self._grid) else None
        return following is not None and following.is_exact

    def _without_titles(self, found: list[LikeRow], *, may_have_a_heading: bool) -> list[LikeRow]:
        """Where rows are only words, a heading or a title looks just like one."""
        if not found or has_digits(found[-1].line.text) or BULLET.match(found[-1].line.text):
            return found
        farthest = found[-1].line
        if farthest.labels:
            return found
        if len(farthest.cells) > 1 or len(found[-1].prints) > 1:
            return found[:-1] if may_have_a_heading and len(farthest.cells) > 1 else found
        is_long = len(found) > _TITLES and len(found) + len(self._printed.items) >= FEWEST_ROWS
        is_all_one_list = farthest.number in (0, len(self._grid) - 1) and not self._passed
        return found if is_long and is_all_one_list else []

    def _is_named_by_a_title(self) -> bool:
        """Whether a line just above the table has the list's name, as "Materials" has for `materials`."""
        first = self._printed.items[0].home
        heading = self._headings.above(first)
        top = heading.line.number if heading else first
        named = self._scope.wanted - SORTS - {Term.ITEM, Term.INVOICE, Term.ORDER}
        titles = {*range(max(0, top - _TITLES), top + 1), max(0, first - 1)} - {first}
        return any(not named.isdisjoint(terms_of(self._grid.line(each).text)) for each in titles)

    def _is_wanted(self, row: LikeRow, summed: set[ItemField]) -> bool:
        is_summed = any(amount and field in summed for field, amount in row.amounts.items())
        if is_summed and not row.is_on_the_other_side:
            return False  # The items add up without it.
        if row.amounts and not any(row.amounts.values()):
            # An option that costs nothing has a name, a zero and perhaps a quantity, just as a gift has.
            is_plain = len(row.amounts) > 1 if self._scope.leaves_rows_out else row.is_plain
            return row.is_exact and is_plain and not _OPTION.match(row.line.text)
        if self._is_unwanted(row.line) or self._is_worked_out(row) or self._is_broken_down(row):
            return False
        return row.is_plain or not self._is_an_option(row.line)

    def _is_worked_out(self, row: LikeRow) -> bool:
        """Whether it is the sum of the last few items, or the first less the rest, as a profit is."""
        end = bisect_left(self._printed.items, row.line.number, key=lambda item: item.home)
        above = self._printed.items[max(0, end - _LONGEST_SECTION) : end][::-1]
        for field, amount in row.amounts.items():
            if len(amount.normalize().as_tuple().digits) < _TELLING_DIGITS:
                continue
            rest = Decimal(0)
            for item in above:
                first = amount_of(item, field)
                # A loss must have its sign. Any evenly rising column has 120 = 119 + 118 - 117.
                if first and rest and (abs(amount) == abs(first + rest) or amount == first - rest):
                    return True
                rest += first
            # Beside an item that has only dashes, it isn't known which of the row's amounts is which field's.
            if any(self._carries_on_a_subtotal(row.line.number, above, each, amount) for each in row.amounts):
                return True
        return False

    def _carries_on_a_subtotal(
        self, number: int, above: list[ListItem], field: ItemField, amount: Decimal
    ) -> bool:
        """Whether the amount is that of a line above that is no item, plus the items since."""
        rest, homes = Decimal(0), {item.home: item for item in above}
        for each in range(number - 1, max(-1, number - _LONGEST_SECTION), -1):
            if each in homes:
                rest += amount_of(homes[each], field)
            elif rest and each not in self._printed.lines:
                for printed in self._grid.line(each).numbers:
                    if (rest - amount if printed.is_negative else amount - rest) in printed.readings:
                        return True
        return False

    def _is_broken_down(self, row: LikeRow) -> bool:
        """Whether it is the sum of some items below, and is printed again under them, as a schedule's is."""
        items = self._printed.items
        start = bisect_left(items, row.line.number, key=lambda item: item.home)
        for field, amount in row.amounts.items():
            if len(amount.normalize().as_tuple().digits) < _TELLING_DIGITS:
                continue
            for again in self._grid.prints_near(amount, None, row.line.number, _PRINTS_TRIED):
                end = bisect_left(items, self._grid.number_at(again.start), key=lambda item: item.home)
                parts = [amount_of(item, field) for item in items[max(start, end - _LONGEST_SECTION) : end]]
                if amount not in parts and amount in accumulate(reversed(parts)):
                    return True
        return False

    def _is_an_option(self, line: GridLine) -> bool:
        """Whether the list leaves some lines out, and this one is marked or indented as no item is."""
        if not self._scope.leaves_rows_out or line.number < self._printed.items[0].home:
            return False
        homes = [self._grid.line(item.home) for item in self._printed.samples]
        if _OPTION.match(line.text) and not any(_OPTION.match(each.text) for each in homes):
            return True
        return _indent_of(line) > max(map(_indent_of, homes)) + 1  # OCR's indents are uneven.

    def _is_listed_already(self, row: LikeRow) -> bool:
        """A list of bare values that are all different may be meant to name each once."""
        return len(self._printed.fields) == 1 and any(
            each.text in self._texts for each in row.prints.values()
        )

    def _are_told_apart(self, found: list[LikeRow]) -> bool:
        """Whether the items all bear a word that no other row does, such as `REFUND`."""
        lines = (self._grid.line(item.home).text for item in self._printed.items)
        marks = _marks_of(next(lines)) if found else set()
        for text in lines if marks else ():
            marks &= _marks_of(text)
        for row in found if marks else ():
            marks -= _marks_of(row.line.text)
        is_named = any(not terms_of(mark).isdisjoint(self._scope.wanted) for mark in marks)
        return is_named or (bool(marks) and len(self._printed.items) >= _FEWEST_MARKED and len(found) > 1)

    @cached_property
    def _texts(self) -> set[str]:
        """Those of the items, if no two are the same."""
        texts = [each.span.text for item in self._printed.items for each in item.values.values()]
        return set(texts) if len(set(texts)) == len(texts) else set()


def _plus(totals: dict[ItemField, Decimal], row: LikeRow) -> dict[ItemField, Decimal]:
    return {field: total + row.amounts.get(field, 0) for field, total in totals.items()}


def _marks_of(text: str) -> set[str]:
    """A line's words, and once more the word that it opens with."""
    return words_in(text) | {f"^{word}" for word in words_in("".join(text.split()[:1]))}


def _indent_of(line: GridLine) -> int:
    """Where its first word starts, since a quantity may stand before it."""
    return next((at for at, character in enumerate(line.text) if character.isalpha()), 0)
