"""Doubts as a reviewer reads them: in plain words, tied to their fields, and grouped."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from urllib.parse import unquote

from assay.findings import Code
from assay.jsonvalues import dumps, same
from assay.web import wording
from assay.web.forms.controls import text_in
from assay.web.forms.fields import Field
from assay.web.forms.form import Form, as_marked, packed
from assay.workflow.review.clues import Rival
from assay.workflow.review.standing import Doubt

_LIKE_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
_MOST_OFFERS = 3
_MISFITS = {
    "number": "This is not a number. Write it as 1234.50.",
    "date": "This is not one clear date. Write it as 2026-03-31.",
}
_ADVICE: dict[str, str] = {
    Code.BOUND_NOT_SHOWN: "Check every value: the bound will rest on this review.",
    Code.LOW_CONFIDENCE: "Compare the values with the document, and accept them if they are right.",
    Code.DUPLICATE: "Reject this one, or say in the note why it is another.",
    Code.SEVERAL_DOCUMENTS: "Reject this file, or say in the note which document the record is of.",
}


@dataclass(frozen=True, kw_only=True)
class Offer:
    """A rival value, ready for its field's control."""

    field: Field
    rival: Rival

    @property
    def text(self) -> str:
        return text_in(self.field.control, self.rival.value)

    @property
    def spans(self) -> str:
        return packed([self.rival.span] if self.rival.span else [])


@dataclass(frozen=True, kw_only=True)
class Remark:
    doubt: Doubt
    title: str
    message: str
    fields: list[Field]
    """Values, rows, columns or whole lists. Empty for a doubt about the whole record."""

    @property
    def spans(self) -> str:
        return packed(self.doubt.spans)

    @property
    def mark(self) -> str:
        """The same for as long as the doubt is about the same fields."""
        named = [self.doubt.code, self.doubt.rule, [field.address for field in self.fields]]
        return sha256(dumps(named).encode()).hexdigest()[:8]


@dataclass(frozen=True)
class Topic:
    """Remarks of one kind on one column, or one list, or one value."""

    remarks: list[Remark]

    @cached_property
    def fields(self) -> list[Field]:
        return list(dict.fromkeys(field for remark in self.remarks for field in remark.fields))

    @property
    def messages(self) -> list[str]:
        return list(dict.fromkeys(remark.message for remark in self.remarks if remark.message))

    @cached_property
    def column(self) -> Field | None:
        """The column that all of it is about."""
        columns = {field.column for field in self.fields}
        return columns.pop() if len(columns) == 1 else None

    @property
    def is_by_row(self) -> bool:
        """Whether each remark has a row of its own, where it is told."""
        return len(self.remarks) > 1 and all(field.row_number for field in self.fields) and bool(self.fields)

    @property
    def is_most_of_column(self) -> bool:
        """Then it is likelier that the column is the wrong one than that so many values are."""
        return (
            self.is_by_row and self.column is not None and self.column in as_marked(self.column, self.fields)
        )

    @property
    def is_beside_field(self) -> bool:
        """One that is about a single value at the top of the form needs no second telling."""
        fields = self.fields
        return len(fields) == 1 and not fields[0].is_group and fields[0].address.count("/") == 1


def remarks_on(form: Form, doubts: Iterable[Doubt]) -> list[Remark]:
    remarks = []
    for doubt in doubts:
        fields = [field for field in dict.fromkeys(map(form.nearest, doubt.paths)) if field.pointer]
        if not doubt.needs_note and fields:
            # Picking a column settles it, even where that leaves a value as it was.
            fields = [field for field in fields if not (field.row and field.address in form.edits.texts)]
            if not fields:
                continue
        title, message = _words_for(doubt, fields)
        remarks.append(Remark(doubt=doubt, title=title, message=message, fields=_marked(fields)))
    return remarks


def topics_of(remarks: Iterable[Remark]) -> list[Topic]:
    """Those that stand in the way of accepting come first."""
    topics: dict[object, list[Remark]] = {}
    for remark in sorted(remarks, key=lambda each: (not each.doubt.breaks_schema, not each.doubt.needs_note)):
        about = frozenset(map(_subject_of, remark.fields))
        topics.setdefault((remark.title, remark.doubt.rule, about), []).append(remark)
    return [Topic(each) for each in topics.values()]


def _subject_of(field: Field) -> Field:
    """A cell's is its column. In a new row it is the list, or a blank row would bring one topic a cell."""
    is_new = field.origin is None and field.row_number is not None
    return (None if is_new else field.column) or field.grid or field


def offers_in(form: Form, remarks: Iterable[Remark]) -> list[Offer]:
    offers: dict[Field, dict[str, Offer]] = {}
    for remark in remarks:
        for rival in remark.doubt.rivals:
            field = form.nearest(rival.path)
            if field.pointer == rival.path and not field.is_group and not same(rival.value, field.value):
                offer = Offer(field=field, rival=rival)
                offers.setdefault(field, {}).setdefault(offer.text, offer)
    return [offer for each in offers.values() for offer in list(each.values())[:_MOST_OFFERS]]


def _marked(fields: list[Field]) -> list[Field]:
    by_column: dict[Field | None, list[Field]] = {}
    for field in fields:
        by_column.setdefault(field.column, []).append(field)
    marked = []
    for column, members in by_column.items():
        marked += as_marked(column, members) if column else members
    return marked


def _words_for(doubt: Doubt, fields: list[Field]) -> tuple[str, str]:
    title, message = wording.reason(doubt.code), wording.for_reviewer(doubt.message)
    for field in {field.column or field for field in fields}:  # A message names a field by its key.
        message = message.replace(f"`{unquote(field.address.rpartition('/')[2])}`", f"“{field.label}”")
    message = message.removeprefix(f"{title}. ")
    if doubt.code in _ADVICE:
        return title, f"{message} {_ADVICE[doubt.code]}"
    if doubt.code == Code.NOT_IN_DOCUMENT and doubt.spans and not doubt.needs_note:
        return "Only in the picture", message
    if doubt.code == Code.NOT_IN_DOCUMENT and fields:
        return title, _about_the_point(fields[0])  # Its own would only quote the value beside it.
    if doubt.code in (Code.SCHEMA_INVALID, Code.MISSING_VALUE) and len(fields) == 1:
        if fields[0].value is None:
            return wording.reason(Code.MISSING_VALUE), ""
        if isinstance(fields[0].value, str):
            return title, _MISFITS.get(fields[0].kind, message)
    return title, message


def _about_the_point(field: Field) -> str:
    """Where a document prints 1.250 for 1250, the field looks the same as it and is a thousandth of it."""
    text = text_in(field.control, field.value)
    if isinstance(field.value, str) or not _LIKE_THOUSANDS.fullmatch(text):
        return ""
    return f"Here the point marks decimals. If you mean {text.replace('.', '')}, leave it out."
