"""A period ends no sooner than it starts, and a range no lower, whatever their labels say."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from assay.checks.places.fields import Form, SingleField
from assay.checks.places.page import FormPage
from assay.evidence.date_parts import RANGE_LINK
from assay.evidence.matches import Extent
from assay.evidence.naming import Term

_LINK = re.compile(RANGE_LINK)
_PERIOD_REACH = 40  # In characters.
_HIGH_OF_LOW = {"min": "max", "minimum": "maximum", "low": "high", "lowest": "highest", "lower": "upper"}
_OPPOSITE = _HIGH_OF_LOW | {high: low for low, high in _HIGH_OF_LOW.items()}


def out_of_order(page: FormPage, field: SingleField) -> SingleField | None:
    """The field for the other end, if the two values are the wrong way round."""
    return _other_number(page, field) if field.form is Form.NUMBER else _other_date(page, field)


def _other_number(page: FormPage, field: SingleField) -> SingleField | None:
    """Of `salary_min` and `salary_max`, whose keys differ in that word alone."""
    wanted = tuple(_OPPOSITE.get(word, word) for word in field.key_words)
    if wanted == field.key_words or not isinstance(field.value, int | Decimal):
        return None
    is_low = not _HIGH_OF_LOW.keys().isdisjoint(field.key_words)
    for other in page.fields:
        is_its_pair = other.key_words == wanted and _parent(other) == _parent(field)
        if is_its_pair and other.evidence and isinstance(other.value, int | Decimal):
            low, high = (field.value, other.value) if is_low else (other.value, field.value)
            return other if low > high else None
    return None


def _other_date(page: FormPage, field: SingleField) -> SingleField | None:
    if not (other := _other_end(page, field)):
        return None
    pair = (field, other) if Term.START in field.name.terms else (other, field)
    starts, stops = (page.of_text(str(each.value)).dates() for each in pair)
    return other if starts and stops and min(starts) > max(stops) else None


def end_passed_over(page: FormPage, field: SingleField, prints: Sequence[Extent]) -> Extent | None:
    """The field's own end of a printed period, where the record gives the other end for both."""
    other = _other_end(page, field)
    if not other or other.value != field.value:
        return None
    is_start = Term.START in field.name.terms
    for extent in prints:
        near = page.printed.dates_between(max(0, extent[0] - _PERIOD_REACH), extent[1] + _PERIOD_REACH)
        for (first, starts), (second, stops) in pairwise(near):
            link = page.text[first[1] : second[0]].replace("\t", " ")
            if extent == (second if is_start else first) and starts != stops and _LINK.fullmatch(link):
                return first if is_start else second
    return None


def _other_end(page: FormPage, field: SingleField) -> SingleField | None:
    if field.form is not Form.DATE or len(field.name.terms & {Term.START, Term.END}) != 1:
        return None
    wanted = field.name.terms ^ {Term.START, Term.END}
    for other in page.fields:
        if other.name.terms == wanted and other.evidence and _parent(other) == _parent(field):
            return other
    return None


def _parent(field: SingleField) -> str:
    return field.path.rpartition("/")[0]
