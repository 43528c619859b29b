"""Scoring two versions' answers against one reviewed record, on the fields that all three share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from assay import pointers
from assay.contracts.migration import NotMigrated
from assay.contracts.prose import is_prose
from assay.contracts.shapes import Shape
from assay.contracts.translation import Translation
from assay.evaluation.cases import is_scored
from assay.evaluation.matching import Match
from assay.evaluation.paired import Pair, SideScore
from assay.evaluation.scoring import Labels, Score, score_record
from assay.findings import Status
from assay.jsonvalues import Json, JsonObject
from assay.pipeline.outcome import Outcome

_FIELDS_SEARCHED = 500


@dataclass(frozen=True, kw_only=True)
class PairScorer:
    """Measures an old and a new version against the records that were reviewed under one source.

    A field goes by its name in the new version, so a renamed one is compared with its old self.
    """

    old: Translation
    new: Translation

    def pair(self, reviewed: JsonObject, unlabelled: Sequence[str], old: Outcome, new: Outcome) -> Pair:
        sides = [(side, side.unlabelled(unlabelled)) for side in (self.old, self.new)]
        old_scores = self._scores(self.old, sides, reviewed, old)
        new_scores = self._scores(self.new, sides, reviewed, new)
        unjudged = self._unjudged(self.old, old_scores) | self._unjudged(self.new, new_scores)
        fields = {name for name, _ in (*old_scores, *new_scores)} - unjudged
        return Pair(
            fields=tuple(sorted(fields)),
            old=_side_score(old, old_scores, unjudged),
            new=_side_score(new, new_scores, unjudged),
            unjudged=len(unjudged),
        )

    def _unjudged(self, side: Translation, scores: Sequence[tuple[str, Score]]) -> set[str]:
        """The fields whose answer is an enum's new member. No reviewer could have chosen it."""
        return {name for name, score in scores if not score.right and _is_new_member(score, side)}

    def _scores(
        self,
        side: Translation,
        sides: Sequence[tuple[Translation, list[str]]],
        reviewed: JsonObject,
        outcome: Outcome,
    ) -> list[tuple[str, Score]]:
        """Each with its field's name. Where a migration fails on the record, it is taken as it is."""
        try:
            label = side.record(reviewed)
        except NotMigrated:
            label = reviewed
        expected = _completed(label, side.target.shape)
        labels = Labels(expected=expected, normalized={}, is_scored=partial(_is_shared, side, sides))
        scores = score_record(labels, outcome.record, Match.FOLDED, outcome.unread)
        return [(self._name(side, score), score) for score in scores]

    def _name(self, side: Translation, score: Score) -> str:
        """A map's keys come from the document, so they are `*` like a list's indexes."""
        name = ""
        for step in pointers.split(_counterpart(score.field, side, self.new) or score.field):
            parent = self.new.target.shape.at(name)
            name = pointers.join(name, step if parent and step in parent.fields() else "*")
        return name


def _side_score(outcome: Outcome, scores: Sequence[tuple[str, Score]], unjudged: set[str]) -> SideScore:
    wrong = {name for name, score in scores if not score.right} - unjudged
    return SideScore(wrong=tuple(sorted(wrong)), accepted=outcome.status is Status.ACCEPTED)


def _is_shared(ours: Translation, sides: Sequence[tuple[Translation, list[str]]], pointer: str) -> bool:
    """Whether all three versions have the field, and a reviewer's value for it can judge an answer."""
    field = ours.target.shape.at(pointer)
    # An object that only one version has may hold a field that was moved into it.
    paths = (path for path, _ in islice(field.outline(pointer), _FIELDS_SEARCHED)) if field else ()
    return any(_has_counterparts(ours, sides, path) for path in paths)


def _has_counterparts(
    ours: Translation, sides: Sequence[tuple[Translation, list[str]]], pointer: str
) -> bool:
    places = [(ours.source, _origin(pointer, ours), list[str]())]
    places += [(side.target, _counterpart(pointer, ours, side), unlabelled) for side, unlabelled in sides]
    for contract, path, unlabelled in places:
        field = None if path is None else contract.shape.at(path)
        if path is None or not field or is_prose(field) or not is_scored(contract.shape, unlabelled, path):
            return False
    return True


def _origin(pointer: str, side: Translation) -> str | None:
    """The field's pointer in the source. One that a migration computes anew has kept its own."""
    origin = side.source_path(pointer)
    return pointer if origin is None and side.path(pointer) is None else origin


def _counterpart(pointer: str, ours: Translation, theirs: Translation) -> str | None:
    if (origin := _origin(pointer, ours)) is None:
        return None
    path = theirs.path(origin)
    return origin if path is None and theirs.source_path(origin) is None else path


def _completed(record: JsonObject, shape: Shape) -> JsonObject:
    """A reviewed record is whole, so an optional field that it lacks is not stated, and is scored so."""

    def complete(value: Json, shape: Shape) -> Json:
        if isinstance(value, dict):
            return _completed(value, shape)
        if isinstance(value, list):
            return [complete(item, below) for _, item, below in shape.members(value)]
        return value

    members = {name: complete(member, below) for name, member, below in shape.members(record)}
    return dict.fromkeys(shape.fields()) | members


def _is_new_member(score: Score, side: Translation) -> bool:
    """Whether the answer is a member that an enum has gained. One that also lost some was renamed."""
    was = side.source.shape.at(_origin(score.field, side) or score.field)
    now = side.target.shape.at(score.field)
    if not (was and now and was.is_choice and now.is_choice) or score.actual is None:
        return False
    grew = all(now.variants_for(value) for value in was.choices)
    return grew and bool(now.variants_for(score.actual)) and not was.variants_for(score.actual)
