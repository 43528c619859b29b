"""A period ends no sooner than it starts, whatever its dates' labels say."""

from assay.checks.places.fields import Form, SingleField
from assay.checks.places.page import FormPage
from assay.evidence.naming import Term


def out_of_order(page: FormPage, field: SingleField) -> SingleField | None:
    """The field for the period's other end, if the two dates are the wrong way round."""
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
