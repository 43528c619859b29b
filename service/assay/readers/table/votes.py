"""What the samples say of a rule. A sample is a row that the model, or a reviewer, has written."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from assay.evidence import Printed, respells
from assay.evidence.quotes import format_of
from assay.jsonvalues import Json, JsonObject
from assay.readers.table.candidates import Candidates
from assay.readers.table.fields import Field
from assay.readers.table.rules import CellRule, Reach, SpotKind
from assay.readers.table.search.tables import Row
from assay.readers.table.values import UNFIT, Notation, notations_for

_DESPITE_DISSENT = 0.7
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class RowSample(NamedTuple):
    row: Row
    item: JsonObject
    shown: Printed
    """What its writer saw."""

    def value_of(self, field: Field) -> Json:
        written = self.item.get(field.key)
        return None if written == "" or field.shape.is_default(written) else written

    def states(self, field: Field) -> bool:
        """Whether it gives the field a value that it was shown."""
        return self.value_of(field) is not None and is_shown(self.value_of(field), field, self.shown)

    def has(self, value: Json, field: Field) -> bool:
        written = self.value_of(field)
        if field.shape.is_default(value) and written is None:
            return True
        # One date in two notations is not enough. The rule must have the sample's.
        is_in_one_notation = bool(_ISO_DATE.fullmatch(str(value))) == bool(_ISO_DATE.fullmatch(str(written)))
        return is_in_one_notation and respells(value, written)

    def agrees(self, rule: CellRule, field: Field, candidates: Candidates) -> bool:
        value = candidates.value(self.row, rule, field)
        return value is not UNFIT and self.has(value, field)

    def sign_turned(self, rule: CellRule, field: Field, candidates: Candidates) -> int:
        """1 or −1 if it has the rule's number but with that sign in place of the other, and otherwise 0."""
        value = candidates.value(self.row, rule, field)
        if not (isinstance(value, int | Decimal) and value and self.has(-value, field)):
            return 0
        return 1 if value < 0 else -1


class Vote(NamedTuple):
    rule: CellRule
    agreeing: list[RowSample]
    """Those that have the rule's value. To agree on a blank says nothing."""
    dissenting: list[RowSample]
    """Those that have another print, or none."""
    astray: list[RowSample]
    """Those whose value isn't printed. It is a miscopy, or else it was worked out."""

    @property
    def share(self) -> float:
        """From 0 to 1. Two columns may be equal in most rows, so the first dissent costs the most."""
        share = len(self.agreeing) / max(1, len(self.agreeing) + len(self.dissenting))
        return share * (_DESPITE_DISSENT if self.dissenting else 1)


def best_vote(rule: CellRule, field: Field, samples: Sequence[RowSample], candidates: Candidates) -> Vote:
    """For the way of reading the rule's spot that explains the samples best. The usual way wins a tie."""
    variants = variants_of(rule, field) if samples else [rule]
    votes = (_vote(variant, field, samples, candidates) for variant in variants)
    return max(votes, key=lambda vote: len(vote.agreeing) - len(vote.dissenting))


def variants_of(rule: CellRule, field: Field) -> Iterator[CellRule]:
    reaches = dict.fromkeys([rule.reach, *Reach]) if rule.spot.kind is SpotKind.COLUMN else [rule.reach]
    for notation in notations_for(field):
        for reach in reaches:
            yield CellRule(rule.spot, reach, notation)


def _vote(rule: CellRule, field: Field, samples: Sequence[RowSample], candidates: Candidates) -> Vote:
    vote = Vote(rule, [], [], [])
    for sample in samples:
        if rule.notation is Notation.USUAL and candidates.value(sample.row, rule, field) is UNFIT:
            continue  # The model will read that row in any case.
        is_blank = sample.value_of(field) is None
        if not sample.agrees(rule, field, candidates):
            (vote.dissenting if is_blank or sample.states(field) else vote.astray).append(sample)
        elif not is_blank:
            vote.agreeing.append(sample)
    return vote


def is_shown(written: Json, field: Field, shown: Printed) -> bool:
    if isinstance(written, bool | list | dict) or not field.is_printed or written is None:
        return True
    words = written.split() if isinstance(written, str) else []  # They may be on several lines.
    if words[1:] and all(any(shown.matches(word)) for word in words if word.isalnum()):
        return True
    return any(shown.matches(written, field.number_format if field.is_number else format_of(field.shape)))
