"""What the checks need to know of a contract's fields. It is worked out once, and serves every document."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from assay.checks.places.fields import Form, SingleField, single_field
from assay.contracts.contract import Contract
from assay.contracts.outline import Outline, outline_of
from assay.contracts.shapes import Number, Origin, Shape, Text
from assay.draft import Draft
from assay.evidence.naming import FieldName, Term, name_of
from assay.evidence.naming.terms import KNOWN, MONEY, PARTIES, SORTS
from assay.evidence.quotes import format_of
from assay.jsonvalues import Json
from assay.task import Task

_ISO_DATE = re.compile(r"[12][0-9]{3}-[01][0-9]-[0-3][0-9]")
_TAX_NUMBER = re.compile(r"[0-9][0-9 -]{6}(?![0-9]*[.,])")


@dataclass(frozen=True, kw_only=True)
class FieldPlan:
    """A field whose name may leave it to the value to say what it is."""

    usual: SingleField
    as_tax_number: SingleField | None
    """A string called `vat` may be the tax or the tax number. One called `supplier_vat` is the number."""
    as_date: SingleField | None
    """Where the name gives no sort of value, as `signed` doesn't."""

    def holding(self, value: Json) -> SingleField:
        text = value if isinstance(value, str) else ""
        if self.as_tax_number and (self.usual.name.party or _TAX_NUMBER.search(text)):
            return self.as_tax_number
        return self.as_date if self.as_date and _ISO_DATE.fullmatch(text) else self.usual


@dataclass(frozen=True, kw_only=True)
class Plan:
    fields: tuple[FieldPlan, ...]
    """Those outside any list whose values are copied from the document, or chosen."""
    lists_documents: bool
    """Whether the record has a list such as `invoices`, or one whose items each have an invoice number."""


@lru_cache(maxsize=256)
def plan_of(contract: Contract) -> Plan:
    outline, fields = outline_of(contract), []
    for path, shape in outline.values.items():
        if path and _can_be_printed(shape):
            fields.append(_field_plan(path, shape, name_of(contract.shape, path)))
    return Plan(fields=tuple(fields), lists_documents=_lists_documents(contract.shape, outline))


def single_fields(task: Task, draft: Draft) -> Iterator[SingleField]:
    """The planned fields, with the draft's values and their evidence."""
    for planned in plan_of(task.contract).fields:
        path = planned.usual.path
        value = draft.value_at(path)
        if value is None or isinstance(value, str | int | Decimal):
            yield planned.holding(value)._replace(value=value, evidence=draft.evidence.get(path, ()))


def _field_plan(path: str, shape: Shape, name: FieldName) -> FieldPlan:
    def worded(*wordings: frozenset[str]) -> SingleField:
        reworded = replace(name, wordings=wordings)
        return single_field(path, shape, reworded, _form_of(shape, reworded))

    as_tax_number = as_date = None
    if name.terms - PARTIES == {Term.TAX, Term.AMOUNT}:
        as_tax_number = worded(name.terms - {Term.AMOUNT} | {Term.NUMBER})
    if name.terms.isdisjoint(SORTS):
        as_date = worded(*(each | {Term.DATE} for each in name.wordings))
    return FieldPlan(usual=worded(*name.wordings), as_tax_number=as_tax_number, as_date=as_date)


def _can_be_printed(shape: Shape) -> bool:
    """As against a value that is only judged."""
    return any(isinstance(each, str) for each in shape.choices) if shape.is_choice else bool(_copied(shape))


def _copied(shape: Shape) -> list[Text | Number]:
    scalars = [each for each in shape.variants if isinstance(each, Text | Number)]
    return [each for each in scalars if each.origin is Origin.DOCUMENT]


def _form_of(shape: Shape, name: FieldName) -> Form:
    if shape.is_choice:
        return Form.CHOICE
    if any(isinstance(each, Number) for each in _copied(shape)):
        return Form.NUMBER
    if format_of(shape) in ("date", "date-time") or Term.DATE in name.terms:
        return Form.DATE
    return Form.NUMBER if name.terms & MONEY and name.terms <= KNOWN else Form.TEXT


def _lists_documents(root: Shape, outline: Outline) -> bool:
    for path, shape in outline.lists.items():
        item = shape.child("*")
        paths = [path, *(f"{path}/*/{key}" for key in (item.fields() if item else ()))]
        if any(name_of(root, each).terms == {Term.INVOICE, Term.NUMBER} for each in paths):
            return True
    return False
