"""Lists whose items have no line each: in prose, after a label, or in OCR text that has lost its line ends.

There are no rows or columns to go by, so only order, sums and punctuation can speak against an item.
"""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from assay.checks.places.lists.faults import ItemFault
from assay.checks.places.lists.grid_line import looks_like_money
from assay.checks.places.lists.items import ItemValue, ListItem, ValueSort
from assay.checks.places.lists.printed_list import PrintedList
from assay.checks.places.lists.totals import LineRole, amount_of, role_in
from assay.documents.document import Span
from assay.evidence.labels import label_before
from assay.evidence.naming import fit, terms_of
from assay.evidence.placement import CLEAR_FIT

_LONGEST_ITEM = 160  # In characters.
_MOST_NUMBERS = 200  # Tried as the amount of a missing item.
_LABEL = re.compile(r"\s*([^\W\d_][^:\t]{0,40}?)\s*:\s*(?=\S)")
_MEMBER = re.compile(r"\s*([^,;]*[^,;\s.])")


def crossed_values(printed: PrintedList) -> Iterator[tuple[ListItem, ItemFault]]:
    """Amounts that don't come in the order of their items' names. Even "respectively" keeps that order."""
    named = [(name, item) for item in printed.items if (name := _name_of(printed, item))]
    named.sort(key=lambda each: each[0].span.start)
    for (first_name, first), (second_name, second) in pairwise(named):
        if second_name.span.start - first_name.span.end > _LONGEST_ITEM:
            continue
        for field in (each for each in first.values if each in second.values and each.is_summable):
            ours, theirs = first.values[field], second.values[field]
            if not (printed.is_printed_once(ours) and printed.is_printed_once(theirs)):
                continue
            between = _amounts_between(printed, first_name.span.end, second_name.span.start)
            row = printed.grid.excerpt(first_name.span.start, max(theirs.span.end, second_name.span.end))
            if ours.span.start > second_name.span.start and theirs.span.start <= ours.span.start:
                rivals = [each for each in between if not first.claims(each)]
                if rivals:
                    yield first, ItemFault(field, "is printed with the next item", row, rivals[-1])


def amounts_left_over(printed: PrintedList) -> list[Span]:
    """An amount among or beside the items that is just what they lack of a total printed after them."""
    spans = [each.span for item in printed.items for each in item.values.values()]
    start, end = min(each.start for each in spans), max(each.end for each in spans)
    grid, taken = printed.grid, {each.end for each in spans}
    for field in (each for each in printed.fields if each.is_summable):
        total = sum(amount_of(item, field) for item in printed.items)
        numbers = grid.numbers_between(max(0, start - _LONGEST_ITEM), end + 2 * _LONGEST_ITEM)
        spare = [each for each in islice(numbers, _MOST_NUMBERS) if each.span.end not in taken]
        roles = {each: _role_before(printed, each.span) for each in spare if looks_like_money(each.span.text)}
        totals = [each for each, role in roles.items() if role is LineRole.TOTAL and each.span.start > end]
        if not totals or any(total in each.readings for each in totals):
            continue
        for number, role in roles.items():
            is_a_row = role is LineRole.OTHER and number.span.start < totals[0].span.start
            if is_a_row and any(each and total + each in totals[0].readings for each in number.readings):
                return [number.span]
    return []


def members_left_over(printed: PrintedList, number: int) -> list[Span]:
    """What a line such as `Tags: oak, pine, ash` names and the list lacks. Its label must be the list's."""
    line = printed.grid.line(number)
    label = _LABEL.match(line.text)
    if not label or [each.key for each in printed.fields] != [""] or len(line.text) < line.end - line.start:
        return []
    if fit(label[1], printed.name) < CLEAR_FIT or printed.fields[0].sort is not ValueSort.TEXT:
        return []
    members = [
        Span(line.start + each.start(1), line.start + each.end(1), each[1])
        for each in _MEMBER.finditer(line.text, label.end())
    ]
    if len(members) < 2 or any(len(each.text.split()) > 3 for each in members):
        return []  # A sentence, such as "None, as far as we know".
    listed = {each.span.text.casefold() for item in printed.items for each in item.values.values()}
    return [each for each in members if not any(text in each.text.casefold() for text in listed)]


def _name_of(printed: PrintedList, item: ListItem) -> ItemValue | None:
    texts = (each for each in item.values.values() if each.field.sort is ValueSort.TEXT)
    return next(
        (each for each in texts if printed.is_printed_once(each) and not printed.is_shared(each)), None
    )


def _amounts_between(printed: PrintedList, start: int, end: int) -> list[Span]:
    return [
        each.span for each in printed.grid.numbers_between(start, end) if looks_like_money(each.span.text)
    ]


def _role_before(printed: PrintedList, span: Span) -> LineRole:
    label = label_before(printed.grid.document.text, span.start)
    return role_in(terms_of(label.text))
