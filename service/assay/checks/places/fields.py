"""The record's single values, and the fields that it leaves empty. Lists are judged apart."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property

from assay import pointers
from assay.contracts.kinds import words_of
from assay.contracts.shapes import Number, Origin, Shape, Text
from assay.documents.document import Span
from assay.draft import Draft
from assay.evidence.naming import FieldName, Term, name_of
from assay.evidence.naming.lexicon import Words
from assay.evidence.naming.terms import KNOWN, MONEY, PARTIES, SORTS
from assay.evidence.quotes import format_of
from assay.jsonvalues import Json
from assay.task import Task

_ISO_DATE = re.compile(r"[12][0-9]{3}-[01][0-9]-[0-3][0-9]").fullmatch


class Form(Enum):
    """How a field's value is printed, which tells what else on the page could be it."""

    NUMBER = auto()
    DATE = auto()
    TEXT = auto()
    CHOICE = auto()


@dataclass(frozen=True, kw_only=True)
class SingleField:
    path: str
    shape: Shape
    name: FieldName
    form: Form
    value: Json
    evidence: tuple[Span, ...]

    @cached_property
    def key_words(self) -> Words:
        return tuple(words_of(self.path.rpartition("/")[2]))

    @property
    def title(self) -> str:
        return ".".join(pointers.split(self.path))

    @property
    def is_empty(self) -> bool:
        """Whether the record says that the document doesn't state it."""
        return self.value is None or self.value == "" or self.shape.is_default(self.value)

    @property
    def is_numbered(self) -> bool:
        """Only a digit tells `line_1` from `line_2`, and a label's words can't."""
        return bool(re.search(r"[0-9]", self.path.rpartition("/")[2]))

    @property
    def is_party_name(self) -> bool:
        """Whether it is the whole name of a business or a person."""
        terms = self.name.terms
        return Term.NAME in terms and bool(terms & (PARTIES | {Term.COMPANY})) and terms <= KNOWN

    @property
    def is_address(self) -> bool:
        """Whether it is a whole postal address, or its street."""
        terms = self.name.terms
        return Term.ADDRESS in terms and terms <= KNOWN and self.form is Form.TEXT and not self.is_numbered


def single_fields(task: Task, draft: Draft) -> Iterator[SingleField]:
    for path, shape in task.outline.values.items():
        name, value = name_of(task.contract.shape, path), draft.value_at(path)
        if name.terms - PARTIES == {Term.TAX, Term.AMOUNT} and _is_tax_number(value, name):
            name = replace(name, wordings=(name.terms - {Term.AMOUNT} | {Term.NUMBER},))
        elif isinstance(value, str) and _ISO_DATE(value) and name.terms.isdisjoint(SORTS):
            name = replace(name, wordings=tuple(each | {Term.DATE} for each in name.wordings))
        form = _form_of(shape, name)
        if path and form and (value is None or isinstance(value, str | int | Decimal)):
            evidence = draft.evidence.get(path, ())
            yield SingleField(path=path, shape=shape, name=name, form=form, value=value, evidence=evidence)


def _is_tax_number(value: Json, name: FieldName) -> bool:
    """A string called `vat` may be the tax or the tax number. One called `supplier_vat` is the number."""
    return bool(name.party) or (
        isinstance(value, str) and bool(re.search(r"[0-9][0-9 -]{6}(?![0-9]*[.,])", value))
    )


def _form_of(shape: Shape, name: FieldName) -> Form | None:
    """None for a value that is judged rather than copied."""
    if shape.is_choice:
        return Form.CHOICE if any(isinstance(each, str) for each in shape.choices) else None
    copied = [
        each for each in shape.variants if isinstance(each, Text | Number) and each.origin is Origin.DOCUMENT
    ]
    if not copied:
        return None
    if any(isinstance(each, Number) for each in copied):
        return Form.NUMBER
    if format_of(shape) in ("date", "date-time") or Term.DATE in name.terms:
        return Form.DATE
    return Form.NUMBER if name.terms & MONEY and name.terms <= KNOWN else Form.TEXT
