"""Weaker signs against a number that has no label at all: it may have been taken from anywhere on the page.

Neither would outweigh a label, so they are asked only where no word of the field's name is near the value.
"""

from collections.abc import Sequence
from decimal import Decimal
from itertools import takewhile

from assay import pointers
from assay.checks.places import faults
from assay.checks.places.fields import Form, SingleField
from assay.checks.places.forms import could_be
from assay.checks.places.page import FormPage
from assay.contracts.kinds import words_of
from assay.draft import Draft
from assay.evidence.labelled.label import ValueLabel
from assay.evidence.labelled.statements import Statement
from assay.evidence.matches import Extent, overlap
from assay.evidence.naming import terms_of
from assay.evidence.naming.terms import KNOWN
from assay.findings import Finding

_NEAR = 40  # In characters, on each side of a value.
_HALF_A_FIT = 0.5
_TELLING_START = 3  # In words.


def fault_by_hints(
    page: FormPage, draft: Draft, field: SingleField, prints: Sequence[Extent]
) -> Finding | None:
    if field.form is not Form.NUMBER or field.is_numbered:
        return None
    if (length := _length_counted(field, draft)) is not None:
        is_too_few = isinstance(field.value, int | Decimal) and field.value < length
        return faults.counts_too_few(field, length) if is_too_few else None
    own_words = field.name.terms - KNOWN
    if not own_words or any(own_words & _terms_near(page, each) for each in prints):
        return None
    stated = [each for each in page.statements.of_numbers if _partly_names(page, field, each)]
    if len({each.readings for each in stated}) != 1 or _is_taken(page, draft, stated[0].extent):
        return None
    return faults.has_a_better_rival(field, (page.span(stated[0].extent),), stated[0].label)


def _length_counted(field: SingleField, draft: Draft) -> int | None:
    """Of the list beside the field that its key counts, as `line_item_count` does `line_items`."""
    if field.key_words[-1:] != ("count",):
        return None
    siblings = pointers.get(draft.values, field.path.rpartition("/")[0])
    things = " ".join(field.key_words[:-1])
    for key, value in siblings.items() if isinstance(siblings, dict) else ():
        if isinstance(value, list) and " ".join(words_of(key)) in (things, f"{things}s"):
            return len(value)
    return None


def _terms_near(page: FormPage, extent: Extent) -> frozenset[str]:
    return terms_of(page.text[max(0, extent[0] - _NEAR) : extent[1] + _NEAR])


def _partly_names(page: FormPage, field: SingleField, statement: Statement) -> bool:
    """Whether the label has a good part of this field's name, and of no other's."""
    label = statement.label
    if label.weight < 1 or (label.terms & field.name.terms) <= KNOWN:
        return False
    is_a_part = label.terms <= field.name.terms and page.fit(field, statement.extent, label) >= _HALF_A_FIT
    if not (is_a_part or _starts_alike(label, field)):
        return False
    others = (each for each in page.fields if each is not field)
    if any(label.terms <= each.name.terms or _starts_alike(label, each) for each in others):
        return False
    return any(statement.readings) and could_be(field, statement, page.printed)


def _starts_alike(label: ValueLabel, field: SingleField) -> bool:
    """As "All other perils (except wind)" and `all_other_perils_deductible` do."""
    alike = takewhile(lambda pair: pair[0] == pair[1], zip(label.words, field.key_words, strict=False))
    return len(list(alike)) >= _TELLING_START


def _is_taken(page: FormPage, draft: Draft, extent: Extent) -> bool:
    span = page.span(extent)
    return any(overlap((span.start, span.end), (each.start, each.end)) for each in draft.spans.values())
