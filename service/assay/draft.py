"""Readers propose values, and a draft is the record that is made of those that were chosen."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import cast

from assay import pointers
from assay.contracts.shapes import Shape
from assay.documents.document import Span
from assay.evidence import respells
from assay.evidence.placement import Placement
from assay.findings import Finding
from assay.jsonvalues import Json, JsonObject

_VOUCHES = 0.8
"""A reader that gives a value this chance or more confirms it."""


class Source(StrEnum):
    """Who proposed a value. The list is open: a new reader gives a name of its own."""

    MODEL = "model"
    REPAIR = "repair"  # The model, when it was asked again.
    LAYOUT = "layout"
    TABLE = "table"
    CLASSIFIER = "classifier"
    INPUT = "input"  # The caller, or the contract for a constant.
    REVIEWER = "reviewer"


BY_MODEL = (Source.MODEL, Source.REPAIR)


@dataclass(frozen=True, slots=True)
class Proposal:
    """One value for one path. It may be a list, an object or, at the path `""`, the whole record."""

    path: str
    value: Json
    """None is "not stated"."""
    source: str
    chance: float = 1
    """From 0 to 1: how likely its reader thinks it."""
    logprob: float | None = None
    """Of its least likely token, where the model wrote it."""
    wrapped: Mapping[str, tuple[Span, ...]] | None = None
    """For the texts in it that its reader joined from several lines, those lines' spans, by path."""


def support_for(value: Json, proposals: Iterable[Proposal]) -> float:
    """The chance that the surest reader gives to a value, in all its spellings.

    Readers' chances are not added up, since two that are each unsure may well be wrong for the same reason.
    """
    by_source: dict[str, float] = {}
    for proposal in proposals:
        if respells(proposal.value, value):
            by_source[proposal.source] = by_source.get(proposal.source, 0) + proposal.chance
    return min(1, max(by_source.values(), default=0))


def vouch_for(value: Json, proposals: Iterable[Proposal]) -> bool:
    return support_for(value, proposals) >= _VOUCHES


@dataclass(frozen=True)
class RuleResults:
    findings: tuple[Finding, ...] = ()
    passed: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each CEL rule that ran and passed, the pointers of the values that made it pass.

    A branch that did not decide the result adds none, and nor does `!= null`. The pointer of a list that
    has items means that only its length was read, and says nothing for the items.
    """


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A record that knows who proposed each value. `taking` is how values are merged into it."""

    record: JsonObject | None = None
    """None if nothing was proposed."""
    chosen: Mapping[str, Proposal] = field(default_factory=dict)
    """The proposals that were taken, by path. Each stands for all the values in it that have none here."""
    rivals: Mapping[str, Sequence[Proposal]] = field(default_factory=dict)
    """What else was proposed for each path. A rival that gives the very same value supports it."""
    doubts: tuple[Finding, ...] = ()
    """Findings on how the record was read, such as a reply that was cut off. No check could see these."""
    is_partial: bool = False
    """Whether the reading broke off, so that a field which the record lacks may well be printed."""
    evidence: Mapping[str, tuple[Span, ...]] = field(default_factory=dict)
    """Where each value is printed. It is looked up just before the checks run."""
    placements: Mapping[str, Placement] = field(default_factory=dict)
    """What each value's place says of it. This is worked out from the evidence."""
    rule_results: RuleResults = RuleResults()
    """What the contract's rules make of the record. They too run just before the checks."""

    @classmethod
    def of(cls, record: JsonObject, source: str) -> "Draft":
        return cls().taking([Proposal("", record, source)])

    @property
    def values(self) -> JsonObject:
        """The record, or an empty one."""
        return self.record or {}

    def value_at(self, path: str) -> Json:
        return pointers.get(self.record, path)

    def proposal_for(self, path: str) -> Proposal | None:
        """The one that the value at `path` came with: its own, or that of a list or object around it."""
        while path and path not in self.chosen:
            path = path.rpartition("/")[0]
        return self.chosen.get(path)

    def source_of(self, path: str) -> str:
        """An object that exists only to hold other readers' values counts as the model's."""
        proposal = self.proposal_for(path)
        return proposal.source if proposal else Source.MODEL

    def has_reached(self, path: str) -> bool:
        """Whether the draft has its say on this path, if only by leaving it out."""
        if self.record is None:
            return False
        return not self.is_partial or (bool(path) and pointers.split(path)[0] in self.record)

    def is_vouched_for(self, path: str) -> bool:
        """Whether a reader is sure of the value from more than the document, which the checks see as well."""
        unable = (*BY_MODEL, Source.TABLE, Source.CLASSIFIER)  # The classifier may go by a name alone.
        others = [each for each in self.rivals.get(path, ()) if each.source not in unable]
        return vouch_for(self.value_at(path), others)

    @cached_property
    def spans(self) -> Mapping[str, Span]:
        """Where each value that has evidence starts."""
        return {path: spans[0] for path, spans in self.evidence.items()}

    def taking(self, proposals: Iterable[Proposal]) -> "Draft":
        """The draft with these values in it. A doubt about values that they replace leaves with those."""
        record: Json = self.record
        chosen, replaced = dict(self.chosen), set()
        for proposal in proposals:
            old = pointers.get(record, proposal.path)
            if old is not proposal.value:  # Otherwise it only says who proposed what is there already.
                record = pointers.put(record, proposal.path, proposal.value)
                replaced.add(proposal.path)
                if isinstance(old, dict | list):
                    chosen = _outside(chosen, {proposal.path})
            chosen[proposal.path] = proposal
        doubts = tuple(each for each in self.doubts if not (each.paths and replaced.issuperset(each.paths)))
        return replace(self, record=cast(JsonObject | None, record), chosen=chosen, doubts=doubts)

    def without(self, paths: Collection[str]) -> "Draft":
        """The draft with these keys left out of its record."""
        if not paths:
            return self
        record = cast(JsonObject, _without_keys(self.record, "", paths))
        return replace(self, record=record, chosen=_outside(self.chosen, paths))

    def without_unstated(self, shape: Shape) -> "Draft":
        """Readers say "not stated" with null. Where an optional field can't be null, its key is left out."""
        return self.without(set(_unstated(shape, self.record)))

    def doubting(self, findings: Iterable[Finding]) -> "Draft":
        return replace(self, doubts=(*self.doubts, *findings))


def _unstated(root: Shape, record: Json) -> Iterator[str]:
    for pointer, value, shape in root.walk(record):
        if isinstance(value, dict) and None in value.values():
            required = shape.required_in(value)
            for key, member, child in shape.members(value):
                is_field = bool(child.variants) and (not child.nullable or not shape.child(key))
                if member is None and is_field and key not in required:
                    yield pointers.join(pointer, key)


def _outside(chosen: Mapping[str, Proposal], paths: Collection[str]) -> dict[str, Proposal]:
    """Those that are neither at one of these paths nor below one."""
    return {
        path: proposal
        for path, proposal in chosen.items()
        if not any(each in paths for each in (path, *pointers.ancestors(path)))
    }


def _without_keys(value: Json, path: str, unwanted: Collection[str]) -> Json:
    if isinstance(value, list):
        return [_without_keys(item, f"{path}/{index}", unwanted) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    kept = {}
    for key, member in value.items():
        if (at := pointers.join(path, key)) not in unwanted:
            kept[key] = _without_keys(member, at, unwanted)
    return kept
