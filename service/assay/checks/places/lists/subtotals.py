"""Items that only repeat what the rows above them come to: a subtotal, a balance, a sum carried forward.

Unlike the totals under a list, these may stand anywhere in it.
"""

from collections.abc import Iterator
from decimal import Decimal

from assay.checks.places.lists.faults import ItemFault
from assay.checks.places.lists.items import ItemField, ListItem, ValueSort
from assay.checks.places.lists.printed_list import PrintedList
from assay.checks.places.lists.totals import ColumnSums, LineRole, amount_of, role_in, terms_of_name
from assay.evidence.naming import Term, Terms
from assay.evidence.naming.terms import KNOWN

_LONGEST_SECTION = 200  # In items.
_MOST_TRIED = 500  # Of the items that have a total's word. A list with more is a list of totals.


def subtotals_as_items(
    printed: PrintedList, sums: ColumnSums, wanted: Terms
) -> Iterator[tuple[ListItem, ItemFault]]:
    """`wanted` are the terms of the list's name and description, which may ask for such lines."""
    if len(printed.items) < 2 or Term.TOTAL in wanted:
        return
    repeating: list[ListItem] = []
    for item, terms in _with_a_totals_word(printed, wanted):
        if any(amount_of(item, field) for field in sums.holding):
            continue  # A printed total takes it in, as a bill's does a balance that is still owed.
        if role_in(terms) is LineRole.CARRIED:
            is_a_repeat = terms <= KNOWN and _is_carried(printed, item, terms, sums)
        else:
            is_a_repeat = _sums_a_section(printed, item)
        if is_a_repeat:
            repeating.append(item)

    # In a statement of accounts, the subtotals are rows like any other.
    is_whole_without = bool(repeating) and any(
        sums.line_printing(total - sum(amount_of(item, field) for item in repeating)) is not None
        for field, total in sums.sums.items()
        if field not in sums.holding
    )
    for item in repeating:
        is_carried = role_in(terms_of_name(item) - wanted) is LineRole.CARRIED
        if is_carried or is_whole_without or _lacks_a_number(printed, item):
            yield item, ItemFault(None, "is a line of the totals, and no item", printed.grid.line(item.home))


def _with_a_totals_word(printed: PrintedList, wanted: Terms) -> list[tuple[ListItem, Terms]]:
    found = []
    for item in printed.items:
        terms = terms_of_name(item) - wanted
        if role_in(terms) in (LineRole.TOTAL, LineRole.CARRIED) or {Term.PAGE, Term.TOTAL} <= terms:
            found.append((item, terms))
    return found if len(found) <= _MOST_TRIED else []


def _is_carried(printed: PrintedList, item: ListItem, terms: Terms, sums: ColumnSums) -> bool:
    """A balance must repeat a number, since `New Balance 574` is a shoe. "Carried" may be a transfer too."""
    if item.home in sums.single_lines or _sums_a_section(printed, item, fewest=2):
        return True
    return _lacks_a_number(printed, item) or {Term.CARRIED, Term.BALANCE} <= terms


def _sums_a_section(printed: PrintedList, item: ListItem, fewest: int = 1) -> bool:
    """Whether one of its numbers is the sum of the last few in its column."""
    above = printed.items[max(0, item.position - _LONGEST_SECTION) : item.position][::-1]
    for field in _number_fields(item):
        total = Decimal(0)
        for count, other in enumerate(above, start=1):
            total += amount_of(other, field)
            # Small counts add up to one another by chance.
            is_telling = count >= fewest and (field.is_summable or _number_fields(item) == [field])
            if is_telling and total and total == amount_of(item, field):
                return True
    return False


def _lacks_a_number(printed: PrintedList, item: ListItem) -> bool:
    """Whether it has fewer than most of the items near it, as a sum has no quantity and no price."""
    neighbours = printed.neighbours(item)
    fuller = sum(len(_number_fields(each)) > len(_number_fields(item)) for each in neighbours)
    return 2 * fuller > len(neighbours)


def _number_fields(item: ListItem) -> list[ItemField]:
    return [field for field in item.values if field.sort is ValueSort.NUMBER]
