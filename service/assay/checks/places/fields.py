"""A field of the record that holds a single value, or is left empty. Lists are judged apart."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from assay import pointers
from assay.contracts.kinds import words_of
from assay.contracts.shapes import Shape
from assay.documents.document import Span
from assay.evidence.naming import FieldName, Term
from assay.evidence.naming.fitting import is_grand_total
from assay.evidence.naming.lexicon import Words
from assay.evidence.naming.terms import KNOWN, PARTIES
from assay.jsonvalues import Json


class Form(Enum):
    """How a field's value is printed, which tells what else on the page could be it."""

    NUMBER = auto()
    DATE = auto()
    TEXT = auto()
    CHOICE = auto()


class SingleField(NamedTuple):
    """All but its `value` and its `evidence` follow from the contract. `single_field` works that out."""

    path: str
    shape: Shape
    name: FieldName
    form: Form
    key_words: Words
    telling_terms: tuple[str, ...]
    """A label that names the field has at least one of these."""
    is_numbered: bool
    """Only a digit tells `line_1` from `line_2`, and a label's words can't."""
    is_party_name: bool
    """Whether it is the whole name of a business or a person."""
    is_address: bool
    """Whether it is a whole postal address, or its street."""
    is_grand_total: bool
    value: Json = None
    evidence: tuple[Span, ...] = ()

    @property
    def title(self) -> str:
        return ".".join(pointers.split(self.path))

    @property
    def is_empty(self) -> bool:
        """Whether the record says that the document doesn't state it."""
        return self.value is None or self.value == "" or self.shape.is_default(self.value)


def single_field(path: str, shape: Shape, name: FieldName, form: Form) -> SingleField:
    """With no value yet."""
    key, terms = path.rpartition("/")[2], name.terms
    is_numbered, is_known = bool(re.search(r"[0-9]", key)), terms <= KNOWN
    return SingleField(
        path=path,
        shape=shape,
        name=name,
        form=form,
        key_words=tuple(words_of(key)),
        telling_terms=tuple(dict.fromkeys(_telling_terms(name))),
        is_numbered=is_numbered,
        is_party_name=is_known and Term.NAME in terms and bool(terms & (PARTIES | {Term.COMPANY})),
        is_address=is_known and Term.ADDRESS in terms and form is Form.TEXT and not is_numbered,
        is_grand_total=is_grand_total(name),
    )


def _telling_terms(name: FieldName) -> Iterator[str]:
    for wording in name.wordings:
        yield from sorted(wording - KNOWN or wording)
    if name.terms <= KNOWN and (Term.TOTAL in name.terms or Term.AMOUNT in name.terms):
        yield from (Term.TOTAL, Term.AMOUNT, Term.DUE, Term.GROSS, Term.FINAL)
