"""Scoring two versions' answers against one reviewed record, on the fields that all three share."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.migration import Migrator, NotMigrated, is_under, placeholders
from assay.contracts.shapes import Shape
from assay.evaluation.cases import is_scored
from assay.evaluation.grading import is_prose
from assay.evaluation.matching import Match
from assay.evaluation.paired import Pair, Reading
from assay.evaluation.scoring import Labels, Score, score_record
from assay.findings import Status
from assay.jsonvalues import Json, JsonObject
from assay.pipeline.outcome import Outcome


@dataclass(frozen=True)
class Route:
    """A version, with those whose migrations lead to it from the one that was reviewed."""

    contract: Contract
    steps: Sequence[Contract]

    @cached_property
    def _migrators(self) -> list[Migrator]:
        return [Migrator(step) for step in self.steps]

    def label(self, reviewed: JsonObject) -> JsonObject:
        """The reviewed record in this version's terms or, where the migration fails on it, as it is."""
        with suppress(NotMigrated):
            migrated = reviewed
            for migrator in self._migrators:
                migrated = migrator.apply(migrated)
            return migrated
        return reviewed


@dataclass(frozen=True, kw_only=True)
class Yardstick:
    """Measures an old and a new version against the records that were reviewed under `source`."""

    source: Contract
    old: Route
    new: Route

    def pair(self, reviewed: JsonObject, old: Outcome, new: Outcome) -> Pair:
        sides = [(self.old, old), (self.new, new)]
        scores = [self._scores(route, reviewed, outcome) for route, outcome in sides]
        unjudged = {
            self._name(score)
            for (route, _), each in zip(sides, scores, strict=True)
            for score in each
            if not score.right and _is_new_member(score, self.source.shape, route.contract.shape)
        }
        before, after = (
            Reading(
                wrong=tuple(sorted({self._name(score) for score in each if not score.right} - unjudged)),
                accepted=outcome.status is Status.ACCEPTED,
            )
            for (_, outcome), each in zip(sides, scores, strict=True)
        )
        fields = {self._name(score) for each in scores for score in each} - unjudged
        return Pair(fields=tuple(sorted(fields)), old=before, new=after, unjudged=len(unjudged))

    @cached_property
    def _placeholders(self) -> list[str]:
        return [pattern for step in (*self.old.steps, *self.new.steps) for pattern in placeholders(step)]

    def _scores(self, route: Route, reviewed: JsonObject, outcome: Outcome) -> tuple[Score, ...]:
        expected = _completed(route.label(reviewed), route.contract.shape)
        labels = Labels(expected=expected, normalized={}, is_scored=self._is_shared)
        return score_record(labels, outcome.record, Match.FOLDED, outcome.unread)

    def _is_shared(self, pointer: str) -> bool:
        shapes = [each.shape for each in (self.source, self.old.contract, self.new.contract)]
        return not any(is_under(pointer, pattern) for pattern in self._placeholders) and all(
            (field := shape.at(pointer)) and not is_prose(field) and is_scored(shape, [], pointer)
            for shape in shapes
        )

    def _name(self, score: Score) -> str:
        """A map's keys come from the document, so they are `*` like a list's indexes."""
        name = ""
        for step in pointers.split(score.field):
            parent = self.source.shape.at(name)
            name = pointers.join(name, step if parent and step in parent.fields() else "*")
        return name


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


def _is_new_member(score: Score, reviewed_under: Shape, read_under: Shape) -> bool:
    """Whether the answer is a member that an enum has gained. One that also lost some was renamed."""
    was, now = reviewed_under.at(score.field), read_under.at(score.field)
    if not (was and now and was.is_choice and now.is_choice) or score.actual is None:
        return False
    grew = all(now.variants_for(value) for value in was.choices)
    return grew and bool(now.variants_for(score.actual)) and not was.variants_for(score.actual)
