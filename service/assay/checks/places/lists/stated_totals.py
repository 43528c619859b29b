"""A total directly under a list's rows that no sum of its column comes to."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from assay.checks.places.lists.grid_line import GridLine
from assay.checks.places.lists.items import ItemField, ListItem
from assay.checks.places.lists.printed_list import PrintedList
from assay.checks.places.lists.rows import prints_like
from assay.checks.places.lists.totals import ColumnSums, LineRole, amount_of, role_in, role_of
from assay.evidence.naming import Term, terms_of

_MOST_BREAKS = 200  # A subtotal is tried from so many of the latest breaks between the rows.
_LINES_OF_TOTALS = 8  # A tax or a charge that a total takes in may be printed so far under it.
_NEVER_SUMMED = {Term.RATE, Term.PRICE, Term.BALANCE, Term.CUMULATIVE}
_NO_PLAIN_SUM = {Term.DUE, Term.GROSS, Term.FINAL, Term.CUMULATIVE, Term.BALANCE, Term.PAID}


class _SummedRows(NamedTuple):
    """Some rows of one column."""

    rows: int = 0
    total: Decimal = Decimal(0)
    positive: Decimal = Decimal(0)

    def plus(self, amount: Decimal) -> "_SummedRows":
        return _SummedRows(self.rows + 1, self.total + amount, self.positive + max(amount, Decimal(0)))

    def since(self, earlier: "_SummedRows") -> "_SummedRows":
        return _SummedRows(
            self.rows - earlier.rows, self.total - earlier.total, self.positive - earlier.positive
        )

    @property
    def summaries(self) -> tuple[Decimal, ...]:
        """What a line of totals may give: the sum, that of the debits or the credits, or the mean."""
        return self.total, self.positive, self.total - self.positive, self.total / self.rows


class StatedTotals:
    def __init__(self, printed: PrintedList, sums: ColumnSums) -> None:
        self._printed = printed
        self._grid = printed.grid
        self._sums = sums

    def unmet(self) -> tuple[ItemField, GridLine] | None:
        """The first such total's field and line."""
        for field in self._sums.sums if self._totals else ():
            if field.name.terms.isdisjoint(_NEVER_SUMMED) and (line := next(self._unmet(field), None)):
                return field, line
        return None

    def _unmet(self, field: ItemField) -> Iterator[GridLine]:
        """A total may be of all the rows above it, or of those since any break, such as a page's end."""
        running = _SummedRows()
        breaks = [running]
        section: list[ListItem] = []  # The rows since the latest break.
        for item in self._printed.items:
            running = running.plus(amount_of(item, field))
            section.append(item)
            line = self._totals.get(item)
            if line and (stated := self._stated(item, field, line)):
                runs = [running.since(each) for each in [*breaks[-_MOST_BREAKS:][::-1], breaks[0]]]
                is_last = item is self._printed.items[-1]
                is_met = (is_last and field in self._sums.holding) or self._agrees(stated, runs, line)
                if not is_met and not self._is_what_is_left(stated, section, field, line):
                    yield line
            if item.home + 1 not in self._printed.at_home:
                breaks.append(running)
                section = []

    def _agrees(self, stated: list[Decimal], runs: list[_SummedRows], line: GridLine) -> bool:
        for extra in chain([Decimal(0)], self._extras(line)):
            for run in runs:
                for total in run.summaries:
                    if any(_is_close(each, abs(total + extra), run.rows) for each in stated):
                        return True
        return False

    def _is_what_is_left(
        self, stated: list[Decimal], section: list[ListItem], field: ItemField, line: GridLine
    ) -> bool:
        """A net amount may be the first row less the rest, or the line above the rows less them all."""
        if Term.NET not in terms_of(line.text):
            return False
        first, *rest = (amount_of(item, field) for item in section)
        left = {first - sum(rest)}
        above = section[0].home - 1
        if above >= 0 and above not in self._printed.lines:
            for number in self._grid.line(above).numbers:
                sign = -1 if number.is_negative else 1
                left |= {sign * reading - first - sum(rest) for reading in number.readings}
        return any(abs(each) in stated for each in left)

    def _extras(self, line: GridLine) -> Iterator[Decimal]:
        """What a total may take in besides the rows: a sum brought forward, or a tax that follows it."""
        below = range(line.number + 1, min(len(self._grid), line.number + 1 + _LINES_OF_TOTALS))
        charges = [number for number in below if role_of(self._grid.line(number)) is LineRole.ADJUSTMENT]
        carried = self._carried[: bisect_left(self._carried, line.number)]
        for number in [*carried[:1], *carried[-2:], *charges]:
            for each in self._grid.line(number).numbers:
                yield from (sign * reading for reading in each.readings for sign in (1, -1))

    def _stated(self, item: ListItem, field: ItemField, line: GridLine) -> list[Decimal]:
        """The readings of what the line has under the item's value, in each column that prints that value."""
        value = item.values.get(field)
        if value is None or value.line != item.home:
            return []
        if not line.has_columns and (len(self._sums.sums) > 1 or len(line.numbers) > 1):
            is_anothers = line.number in self._sums.holding.values()
            if is_anothers or len(line.numbers) > 1 or not line.cells_under(self._grid.line(item.home)):
                return []  # Nothing says that the total is this field's.
        row, readings = self._grid.line(item.home), list[Decimal]()
        for cell in self._printed.cells_printing(value):
            spans = prints_like(self._printed, replace(value, spans=(row.span_of(cell),)), line)
            if not spans:
                return []
            readings += (each for number in line.numbers if number.span in spans for each in number.readings)
        return readings

    @cached_property
    def _totals(self) -> dict[ListItem, GridLine]:
        """The items that have a total directly under them."""
        totals = {}
        for item in self._printed.items:
            number = item.home + 1
            while number in self._printed.lines and number not in self._printed.at_home:
                number += 1
            if number < len(self._grid) and number not in self._printed.at_home:
                terms = terms_of(self._grid.line(number).text)
                if role_in(terms - {Term.PAGE}) is LineRole.TOTAL and terms.isdisjoint(_NO_PLAIN_SUM):
                    totals[item] = self._grid.line(number)
        return totals

    @cached_property
    def _carried(self) -> list[int]:
        """The lines that bring a sum forward."""
        free = (number for number in range(len(self._grid)) if number not in self._printed.lines)
        lines = map(self._grid.line, free)
        marks = {Term.CARRIED, Term.BALANCE}
        return [line.number for line in lines if marks & terms_of(line.text) and line.numbers]


def _is_close(stated: Decimal, total: Decimal, rows: int) -> bool:
    """Each row may be rounded. The errors mostly cancel, so 100 rows in cents may be out by 10 cents."""
    last_place = Decimal(1).scaleb(min(0, int(stated.as_tuple().exponent)))
    return abs(stated - total) <= last_place * math.isqrt(rows)
