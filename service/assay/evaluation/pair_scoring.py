"""Scoring two versions' answers against one reviewed record, on the fields that all three share."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.migration import Migrator, NotMigrated, is_under, placeholders
from assay.contracts.prose import is_prose
from assay.contracts.shapes import Shape
from assay.evaluation.cases import is_scored
from assay.evaluation.matching import Match
from assay.evaluation.paired import Pair, SideScore
from assay.evaluation.scoring import Labels, Score, score_record
from assay.findings import Status
from assay.jsonvalues import Json, JsonObject
from assay.pipeline.outcome import Outcome


@dataclass(frozen=True)
class MigrationPath:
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
class PairScorer:
    """Measures an old and a new version against the records that were reviewed under `source`."""

    source: Contract
    old: MigrationPath
    new: MigrationPath

    def pair(self, reviewed: JsonObject, old: Outcome, new: Outcome) -> Pair:
        old_scores = self._scores(self.old, reviewed, old)
        new_scores = self._scores(self.new, reviewed, new)
        unjudged = self._unjudged(self.old, old_scores) | self._unjudged(self.new, new_scores)
        fields = {self._name(score) for score in (*old_scores, *new_scores)} - unjudged
        return Pair(
            fields=tuple(sorted(fields)),
            old=self._side_score(old, old_scores, unjudged),
            new=self._side_score(new, new_scores, unjudged),
            unjudged=len(unjudged),
        )

    def _unjudged(self, migration: MigrationPath, scores: Sequence[Score]) -> set[str]:
        """The fields whose answer is an enum's new member. No reviewer could have chosen it."""
        names = set()
        for score in scores:
            if not score.right and _is_new_member(score, self.source.shape, migration.contract.shape):
                names.add(self._name(score))
        return names

    def _side_score(self, outcome: Outcome, scores: Sequence[Score], unjudged: set[str]) -> SideScore:
        wrong = {self._name(score) for score in scores if not score.right} - unjudged
        return SideScore(wrong=tuple(sorted(wrong)), accepted=outcome.status is Status.ACCEPTED)

    @cached_property
    def _placeholders(self) -> list[str]:
        return [pattern for step in (*self.old.steps, *self.new.steps) for pattern in placeholders(step)]

    def _scores(self, migration: MigrationPath, reviewed: JsonObject, outcome: Outcome) -> tuple[Score, ...]:
        expected = _completed(migration.label(reviewed), migration.contract.shape)
        labels = Labels(expected=expected, normalized={}, is_scored=self._is_shared)
        return score_record(labels, outcome.record, Match.FOLDED, outcome.unread)

    def _is_shared(self, pointer: str) -> bool:
        """Whether all three versions have the field, and a reviewer's value for it can judge an answer."""
        if any(is_under(pointer, pattern) for pattern in self._placeholders):
            return False
        for contract in (self.source, self.old.contract, self.new.contract):
            field = contract.shape.at(pointer)
            if not field or is_prose(field) or not is_scored(contract.shape, [], pointer):
                return False
        return True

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
