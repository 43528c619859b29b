"""The lines that sum a list up, and items that are really such lines."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property

from assay.checks.places.lists.faults import ItemFault
from assay.checks.places.lists.grid_line import GridLine
from assay.checks.places.lists.items import ItemField, ListItem, ValueSort
from assay.checks.places.lists.printed_list import PrintedList
from assay.evidence.naming import Term, Terms, terms_of
from assay.evidence.naming.terms import KNOWN, PARTS, SETTLEMENT

_PRINTS_TRIED = 6  # Of a sum, below the list and above it.
_SMALLEST_TELLING_SUM = 100  # A smaller whole number is printed somewhere by chance.
_LONGEST_STATEMENT = 60  # In rows.
_LONGEST_TAIL = 8  # So many of a list's last items may be its totals.


class LineRole(Enum):
    """What a line's words say that it is."""

    TOTAL = auto()
    CARRIED = auto()  # A balance, or a sum that is carried to the next page.
    ADJUSTMENT = auto()  # A tax, a discount, a charge or a count.
    PAYMENT = auto()
    PAGE = auto()
    OTHER = auto()


_TERMS_OF_ROLE: dict[LineRole, Collection[str]] = {
    LineRole.PAGE: {Term.PAGE},
    LineRole.CARRIED: {Term.CARRIED, Term.BALANCE},
    LineRole.PAYMENT: SETTLEMENT,
    LineRole.TOTAL: {Term.TOTAL, Term.DUE, Term.NET, Term.GROSS},
    LineRole.ADJUSTMENT: PARTS | {Term.QUANTITY},
}


def role_of(line: GridLine) -> LineRole:
    return role_in(terms_of(line.text))


def role_in(terms: Terms) -> LineRole:
    for role, marks in _TERMS_OF_ROLE.items():
        if not terms.isdisjoint(marks):
            return role
    return LineRole.OTHER


class ColumnSums:
    """What a list's columns add up to, and whether the document prints that."""

    def __init__(self, printed: PrintedList, single_lines: Collection[int]) -> None:
        """`single_lines` print the numbers that the record has outside its lists, such as its total."""
        self._printed = printed
        self.single_lines = single_lines
        self.sums: dict[ItemField, Decimal] = {}
        for field in printed.fields:
            if field.is_summable:
                self.sums[field] = sum((amount_of(item, field) for item in printed.items), Decimal(0))

    @cached_property
    def holding(self) -> dict[ItemField, int]:
        """The fields whose sum is printed, each with the line that prints it."""
        lines = {field: self.line_printing(total) for field, total in self.sums.items()}
        return {field: line for field, line in lines.items() if line is not None}

    def line_printing(self, total: Decimal, *, below: int | None = None) -> int | None:
        """A line that gives this number as a total. `below` says that it must be under that line."""
        printed, grid = self._printed, self._printed.grid
        if not total:
            return None
        start = printed.items[-1].home if below is None else below
        is_telling = len(printed.items) > 1 and (abs(total) >= _SMALLEST_TELLING_SUM or total % 1 != 0)
        for span in grid.prints_near(total, None, start, _PRINTS_TRIED):
            number = grid.number_at(span.start)
            if number in printed.lines or (below is not None and number <= below):
                continue
            role = role_of(grid.line(number))
            if role is LineRole.TOTAL or (number in self.single_lines and role is not LineRole.CARRIED):
                return number
            if is_telling and below is None and number > start and role is LineRole.OTHER:
                return number
        return None


def amount_of(item: ListItem, field: ItemField) -> Decimal:
    value = item.values.get(field)
    return Decimal(0) if value is None or isinstance(value.value, str) else Decimal(value.value)


def totals_as_items(
    printed: PrintedList, sums: ColumnSums, wanted: Terms
) -> Iterator[tuple[ListItem, ItemFault]]:
    """`wanted` are the terms of the list's name and description: a list of taxes rightly has a tax's line."""
    if not sums.sums or len(printed.items) < 2 or Term.TOTAL in wanted:
        return
    tail = printed.items[1:][-_LONGEST_TAIL:]
    body = printed.items[: -len(tail)]
    roles = [role_in(terms_of_name(item)) for item in printed.items[-_LONGEST_STATEMENT:]]
    if LineRole.TOTAL in roles and LineRole.OTHER in roles[roles.index(LineRole.TOTAL) : -1]:
        return  # A statement of accounts, whose totals are rows like any other.
    running = {field: sum((amount_of(item, field) for item in body), Decimal(0)) for field in sums.sums}
    totals_above = set[Decimal]()
    for item in tail:
        totals_above |= _totals_before(printed, item, running)
        amounts = {amount_of(item, field) for field in running} - {Decimal(0)}
        signs = _TotalSigns(
            terms=terms_of_name(item) - wanted,
            repeats_a_total=bool(amounts & totals_above)
            or any(total and amount_of(item, field) == total for field, total in running.items()),
            is_past_a_total=bool(totals_above),
            is_another_fields=any(each.line in sums.single_lines for each in item.values.values()),
            borrows=_borrows(printed, item),
            is_last=item is tail[-1],
        )
        has_a_date = bool(printed.grid.line(item.home).dates)
        if signs.are_plain or (not (has_a_date or sums.holding) and signs.are_enough):
            yield item, ItemFault(None, "is a line of the totals, and no item", printed.grid.line(item.home))
        else:
            totals_above = set()
            for field in running:
                running[field] += amount_of(item, field)


@dataclass(frozen=True, kw_only=True)
class _TotalSigns:
    """What speaks for an item's being a total, a tax or a payment. Its name alone doesn't: "Total Gym"."""

    terms: Terms
    """Of its name."""
    repeats_a_total: bool
    """Its amount is the sum of the items above it, or a total that is printed there."""
    is_past_a_total: bool
    is_another_fields: bool
    """The record has the line's number outside the list too."""
    borrows: bool
    """It has a number from another row, as a total has that is given a quantity."""
    is_last: bool

    @property
    def are_plain(self) -> bool:
        """Whether they hold even against a printed sum that takes the item in."""
        is_bare_total = role_in(self.terms) is LineRole.TOTAL and self.terms <= KNOWN
        is_bare_tax = Term.TAX in self.terms and self.terms <= KNOWN
        if self.is_past_a_total and (self.is_another_fields or is_bare_tax):
            return True
        return is_bare_total and self.repeats_a_total

    @property
    def are_enough(self) -> bool:
        role, is_bare = role_in(self.terms), self.terms <= KNOWN
        if self.repeats_a_total and (self.is_past_a_total or self.is_another_fields):
            return True
        if role is LineRole.TOTAL:
            return self.repeats_a_total or self.is_another_fields or (is_bare and self.is_last)
        if role is LineRole.OTHER:
            return self.is_another_fields and self.borrows
        return self.is_another_fields or (is_bare and (self.is_past_a_total or self.borrows))


def terms_of_name(item: ListItem) -> Terms:
    texts = [each.span.text for each in item.values.values() if each.field.sort is ValueSort.TEXT]
    return terms_of(" ".join(texts))


def _borrows(printed: PrintedList, item: ListItem) -> bool:
    numbers = (each for each in item.values.values() if each.field.sort is ValueSort.NUMBER)
    return any(printed.at_home.get(each.line, item) is not item for each in numbers)


def _totals_before(printed: PrintedList, item: ListItem, sums: dict[ItemField, Decimal]) -> set[Decimal]:
    """The totals that are printed between this item and the one before it."""
    totals = set[Decimal]()
    first = printed.items[item.position - 1].home + 1
    for number in range(max(first, item.home - _LONGEST_STATEMENT), item.home):
        line = printed.grid.line(number)
        if number not in printed.lines and line.numbers:
            readings = line.numbers[-1].readings
            is_the_sum = item.position > 1 and any(total and total in readings for total in sums.values())
            if is_the_sum or role_of(line) is LineRole.TOTAL:
                totals.update(readings)
    return totals
