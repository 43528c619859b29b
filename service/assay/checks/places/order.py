"""A period ends no sooner than it starts, and a range no lower, whatever their labels say."""

from decimal import Decimal

from assay.checks.places.fields import Form, SingleField
from assay.checks.places.page import FormPage
from assay.evidence.naming import Term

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
    ends = field.name.terms & {Term.START, Term.END}
    if field.form is not Form.DATE or len(ends) != 1:
        return None
    wanted = field.name.terms ^ {Term.START, Term.END}
    for other in page.fields:
        if other.name.terms == wanted and other.evidence and _parent(other) == _parent(field):
            pair = (field, other) if Term.START in ends else (other, field)
            starts, stops = (page.of_text(str(each.value)).dates() for each in pair)
            return other if starts and stops and min(starts) > max(stops) else None
    return None


def _parent(field: SingleField) -> str:
    return field.path.rpartition("/")[0]
