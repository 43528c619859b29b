"""A duplicate beside its twin, value by value."""

from dataclasses import dataclass

from assay import pointers
from assay.jsonvalues import Json
from assay.web.forms.fields import Field
from assay.web.forms.form import Form
from assay.web.history import differences
from assay.web.wording import words
from assay.workflow.review.duplicates import EarlierRecord

_MOST_ROWS = 50
"""Of each kind. The rest are a click away, on the earlier record's own page."""


@dataclass(frozen=True)
class ValuePair:
    label: str
    ours: Json
    theirs: Json


@dataclass(frozen=True, kw_only=True)
class SideBySide:
    earlier: EarlierRecord
    differing: list[ValuePair]
    differences: int
    alike: list[ValuePair]
    """The values outside lists that are the same in both."""


def side_by_side(form: Form, earlier: EarlierRecord) -> SideBySide:
    changes = differences(earlier.record, form.record)
    differing = []
    for change in changes[:_MOST_ROWS]:
        # A row that only the twin has is not in the form, so it goes by its list.
        pointer = change.pointer.rpartition("/")[0] if change.kind == "removed" else change.pointer
        differing.append(ValuePair(_label(form.nearest(pointer), pointer), change.after, change.before))
    changed, alike = {change.pointer for change in changes}, []
    for field in form.root.walk(into_grids=False):
        if (
            field.pointer
            and not field.is_group
            and not any(pointers.overlap(field.pointer, at) for at in changed)
        ):
            if pointers.stated(field.value):
                alike.append(ValuePair(field.label, field.value, field.value))
            if len(alike) == _MOST_ROWS:
                break
    return SideBySide(earlier=earlier, differing=differing, differences=len(changes), alike=alike)


def _label(field: Field, pointer: str) -> str:
    if field.row_number and field.grid:
        return f"{(field.column or field.grid).label}, row {field.row_number:,}"
    return field.label if field.pointer else words(pointers.split(pointer)[-1])
