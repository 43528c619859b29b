"""Quantity × price = amount. Where a row has no headings, this is what tells its numbers apart."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations

from assay.checks.places.lists.faults import ItemFault
from assay.checks.places.lists.grid_line import GridLine, PrintedNumber, looks_like_money
from assay.checks.places.lists.items import ItemField, ItemValue, ListItem, ValueSort, is_in_date
from assay.checks.places.lists.printed_list import PrintedList
from assay.evidence.naming import Term
from assay.evidence.naming.terms import KNOWN, SORTS
from assay.findings import Code

_MOST_NUMBERS = 8  # Among more, some three are a product by chance.
_LARGEST_COUNT = 999
_LARGEST_BARE_COUNT = 99  # With nothing to mark it, a longer number is as likely an article's.
_TIMES_BEFORE = re.compile(r"(?i)(?<![^\W\d])[x×] ?\Z")
_TIMES_AFTER = re.compile(r"(?i) ?[x×](?![^\W\d])")
# The marks that leave a field the line's own quantity, price or amount. A `tax_amount` is another number.
_PLAIN_MARKS = {Term.ITEM, Term.NET, Term.GROSS, Term.INVOICE, Term.ORDER}


class RowProducts:
    """The three fields of a list, any of which it may lack."""

    def __init__(self, printed: PrintedList) -> None:
        self._printed = printed
        self.quantity = self._field_for({Term.QUANTITY})
        self.price = self._field_for({Term.PRICE})
        self.amount = self._field_for({Term.AMOUNT, Term.TOTAL})

    def adding_up(self, item: ListItem) -> list[ItemValue]:
        """The item's quantity, price and amount if they multiply out, on three prints."""
        values = [
            item.values[each] for each in (self.quantity, self.price, self.amount) if each in item.values
        ]
        numbers = [each.magnitude for each in values if each.magnitude]
        if len(numbers) == len({each.span.start for each in values}) == 3 and _multiply_out(*numbers):
            return values
        return []

    def faults(self, item: ListItem) -> Iterator[ItemFault]:
        quantity, price, amount = (
            self._number(item, each) for each in (self.quantity, self.price, self.amount)
        )
        if not (quantity or price or amount):
            return
        for other in (amount, price):
            if quantity and other and self._is_count_for_money(quantity, other, is_price=other is price):
                yield from self._swapped(quantity, other)
                return
        if self.adding_up(item):
            return
        if price and amount and _is_amount_for_price(quantity, price, amount):
            yield from self._swapped(price, amount)
        elif amount and (fault := self._against_the_row(item, amount)):
            yield fault

    def _against_the_row(self, item: ListItem, amount: ItemValue) -> ItemFault | None:
        """Looks among the numbers of the amount's line for a product that the item has misread."""
        line = self._printed.grid.line(amount.line)
        texts = [each for each in item.values.values() if each.field.sort is not ValueSort.NUMBER]
        numbers = [each for each in line.numbers if not any(text.overlaps(each.span) for text in texts)]
        numbers = [each for each in numbers if any(each.readings) and not is_in_date(line, each.span)]
        if not 1 < len(numbers) <= _MOST_NUMBERS:
            return None
        spare = [each for each in numbers if not item.claims(each.span)]
        products = list(_products_among(numbers))
        factors = [(first, second) for first, second, product in products if _is_one_of(amount, product)]
        for pair in factors:
            if fault := self._misread_factor(item, line, pair, spare):
                return fault
        known = [item.values[each] for each in (self.quantity, self.price) if each in item.values]
        for first, second, product in products if not factors else ():
            is_this_rows = not known or any(_is_one_of(each, first, second) for each in known)
            if is_this_rows and _is_one_of(amount, first, second):
                return ItemFault(amount.field, "is a factor of its row's amount", line, product.span)
        return self._left_out(item, line, amount, spare)

    def _misread_factor(
        self,
        item: ListItem,
        line: GridLine,
        pair: tuple[PrintedNumber, PrintedNumber],
        spare: list[PrintedNumber],
    ) -> ItemFault | None:
        """If the item has one factor of its amount, the other factor is its other field."""
        for known, field in ((self.quantity, self.price), (self.price, self.quantity)):
            if not (field and _is_one_of(self._number(item, known), *pair)):
                continue
            other = pair[1] if _is_one_of(self._number(item, known), pair[0]) else pair[0]
            if other in spare and field in item.blanks:
                return ItemFault(field, "has no value", line, other.span, Code.OVERLOOKED)
            if other in spare and field in item.values and not _is_one_of(item.values[field], other):
                return ItemFault(field, "doesn't multiply out to its row's amount", line, other.span)
        return None

    def _left_out(
        self, item: ListItem, line: GridLine, amount: ItemValue, spare: list[PrintedNumber]
    ) -> ItemFault | None:
        """A count, or a price that goes evenly into the amount, in a row that is given none."""
        for number in (each for each in spare if each.span.end <= amount.span.start):
            field = None
            if not looks_like_money(number.span.text):
                field = self.quantity if self._is_a_count(item, number, is_alone=len(spare) == 1) else None
            elif any(_goes_into(each, amount.magnitude or Decimal(0)) for each in number.readings):
                field = self.price if self.quantity not in item.values else None
            if field and field in item.blanks:
                return ItemFault(field, "has no value", line, number.span, Code.OVERLOOKED)
        return None

    def _is_a_count(self, item: ListItem, number: PrintedNumber, *, is_alone: bool) -> bool:
        """By an "x" beside it. Without one it may be the row's number, unless other rows have a quantity."""
        text, span = self._printed.grid.document.text, number.span
        before, after = text[max(0, span.start - 3) : span.start], text[span.end : span.end + 3]
        if _TIMES_BEFORE.search(before) or _TIMES_AFTER.match(after):
            return True
        stands_free = not (before[-1:].strip() or after[:1].strip())
        if not (is_alone and stands_free and number.readings[0] <= _LARGEST_BARE_COUNT):
            return False
        neighbours = self._printed.neighbours(item)
        return not neighbours or any(self.quantity in each.values for each in neighbours)

    def _is_count_for_money(self, quantity: ItemValue, other: ItemValue, *, is_price: bool) -> bool:
        """Whether the quantity is printed as money is, and the other number as a count."""
        count, money = other.magnitude or 0, quantity.magnitude or 0
        if not (0 < count <= _LARGEST_COUNT and count < money):
            return False
        if not (looks_like_money(quantity.span.text) or money > _LARGEST_COUNT):
            return False
        # "1,000  5" may well be a thousand pieces at 5 each. "5  1,000" is hardly ever that.
        is_in_usual_order = quantity.span.start < other.span.start
        if looks_like_money(other.span.text):
            return False
        return not (is_price and is_in_usual_order) or self._is_after_times(other.span.start, other.span.end)

    def _is_after_times(self, start: int, end: int) -> bool:
        """Whether the print ends a sum such as `28.000 x1`, where the sign clings to the count."""
        return self._printed.grid.document.text[max(0, start - 2) : start].lower() in (" x", " ×")

    def _swapped(self, one: ItemValue, other: ItemValue) -> Iterator[ItemFault]:
        for mine, theirs in ((one, other), (other, one)):
            reason = f"seems to be swapped with {theirs.field.quoted}"
            yield ItemFault(mine.field, reason, self._printed.grid.line(theirs.line), theirs.span)

    @staticmethod
    def _number(item: ListItem, field: ItemField | None) -> ItemValue | None:
        value = item.values.get(field) if field else None
        return value if value and value.magnitude is not None else None

    def _field_for(self, sorts: set[Term]) -> ItemField | None:
        """None if there are two, as with the quantities that were ordered and shipped."""
        found, plain = [], _PLAIN_MARKS | ({Term.DELIVERY} if Term.QUANTITY in sorts else set())
        for field in self._printed.fields:
            terms = field.name.terms
            if field.sort is ValueSort.NUMBER and terms & sorts and (terms & KNOWN) - SORTS <= plain:
                found.append(field)
        return found[0] if len(found) == 1 else None


def _is_amount_for_price(quantity: ItemValue | None, price: ItemValue, amount: ItemValue) -> bool:
    """Whether the price is the larger, and is the product of the others or is printed after the amount."""
    each, whole = amount.magnitude or Decimal(0), price.magnitude or Decimal(0)
    if not 0 < each < whole:
        return False
    if quantity and quantity.magnitude and _multiply_out(quantity.magnitude, each, whole):
        return True
    return price.line == amount.line and price.span.start > amount.span.start


def _multiply_out(quantity: Decimal, price: Decimal, amount: Decimal) -> bool:
    """An amount is rounded: 3 × 3.3333 is 10.00. A large one may be rounded to whole units."""
    return abs(quantity * price - amount) <= (Decimal("0.01") if amount < 1000 else Decimal("0.5"))


def _goes_into(price: Decimal, amount: Decimal) -> bool:
    return price > 0 and price <= amount <= price * _LARGEST_BARE_COUNT and amount % price == 0


def _products_among(numbers: list[PrintedNumber]) -> Iterator[tuple[PrintedNumber, ...]]:
    """Each two numbers, in the order of the line, with a later one that is their product."""
    for first, second, product in combinations(numbers, 3):
        if first.span.end <= second.span.start and second.span.end <= product.span.start:
            factors = ((one, other) for one in first.readings for other in second.readings)
            if any(_multiply_out(*pair, each) for pair in factors for each in product.readings):
                yield first, second, product


def _is_one_of(value: ItemValue | None, *numbers: PrintedNumber) -> bool:
    return value is not None and any(value.magnitude in each.readings for each in numbers)
