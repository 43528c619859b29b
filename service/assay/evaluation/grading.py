"""A reading against a person's record, in the terms that confidence and the error bound need."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from assay import pointers
from assay.contracts.renames import is_under
from assay.evaluation.matching import Match
from assay.evaluation.scoring import Labels, score_record
from assay.findings import Status
from assay.jsonvalues import Json, JsonObject
from assay.learning.bound import Graded
from assay.learning.confidence import Lesson
from assay.learning.gate import Gate, counted_among
from assay.pipeline.outcome import Outcome


@dataclass(frozen=True)
class Truth:
    record: JsonObject | None
    """None where the document was rejected, so that any record of it is wrong."""
    unlabelled: Sequence[str] = ()
    normalized: Mapping[str, Json] = field(default_factory=dict)
    """Another right spelling, by pointer, as an imported case may give."""

    def is_complete(self, counted_paths: Sequence[str]) -> bool:
        """Whether it can tell that a record is right."""
        return not counted_among(self.unlabelled, counted_paths)

    def refutes(self, record: JsonObject | None, counted_paths: Sequence[str]) -> bool:
        return self.record is None or bool(counted_among(self.wrong_paths(record), counted_paths))

    def wrong_paths(self, record: JsonObject | None) -> set[str]:
        """Of each value that is wrong, missing or unwanted. Case, spacing and items' order don't matter."""
        labels = Labels(expected=self.record or {}, normalized=self.normalized, is_scored=self.knows)
        scores = score_record(labels, record, Match.FOLDED)
        scored = {score.path for score in scores}
        # An evaluation passes over a key that its label lacks. A reviewer who removed the key meant it.
        unwanted = {path for path in pointers.stated(record) if path not in scored and self.knows(path)}
        return unwanted | {score.path or score.field for score in scores if not score.right}

    def knows(self, path: str) -> bool:
        return not any(is_under(path, pattern) for pattern in self.unlabelled)


def lesson_of(outcome: Outcome, truth: Truth, counted_paths: Sequence[str]) -> Lesson:
    signals = {path: each for path, each in outcome.signals.items() if truth.knows(path)}
    return Lesson(
        signals=signals,
        wrong_paths=None if truth.record is None else truth.wrong_paths(outcome.record),
        counted=counted_among(signals, counted_paths),
        wrong=truth.refutes(outcome.record, counted_paths),
    )


def grade(outcome: Outcome, truth: Truth, gate: Gate) -> Graded:
    """`gate` has a scorer and counted paths, and neither a bound nor a `min_confidence`."""
    gated = outcome.through(gate)
    confidence = gated.confidence if gated.status is Status.ACCEPTED else None
    return Graded(confidence, truth.refutes(outcome.record, gate.counted_paths))
