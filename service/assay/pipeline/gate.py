"""The last step: confidence, and whether a record that passed the checks is accepted without a person."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from assay import pointers
from assay.checks.findings import Code, Finding
from assay.checks.verdict import Status
from assay.learning.confidence import Scorer
from assay.pipeline.outcome import Outcome

_AUDIT = Finding(
    code=Code.AUDIT, message="Drawn at random for an audit. Check every value against the document."
)


@dataclass(frozen=True, kw_only=True)
class Gate:
    """With no arguments it adds uncalibrated confidence, and holds nothing back."""

    scorer: Scorer = field(default_factory=Scorer)
    counted_paths: Sequence[str] = ()
    max_error: float | None = None
    threshold: float | None = None
    """None until the bound is shown."""
    is_drawn: bool = False

    def apply(self, outcome: Outcome) -> Outcome:
        if outcome.record is None:
            return outcome
        fields = self.scorer.of_fields(outcome.signals)
        counted = {path: fields[path] for path in counted_among(fields, self.counted_paths)}
        confidence = self.scorer.of_record(counted.values())
        outcome = replace(
            outcome, confidence=confidence, confidences=fields, calibrated=self.scorer.calibrated
        )
        if outcome.status is not Status.ACCEPTED:
            return outcome
        finding = (
            self._dispute(outcome) or self._doubt(confidence, counted) or (_AUDIT if self.is_drawn else None)
        )
        return replace(outcome, status=Status.NEEDS_REVIEW, findings=(finding,)) if finding else outcome

    def _dispute(self, outcome: Outcome) -> Finding | None:
        """Calibration ends the `conflict` between the two readings, so likely losers are held back here."""
        disputed = tuple(
            path
            for path, signals in outcome.signals.items()
            if signals.agreement is False and outcome.confidences[path] < 0.5
        )
        if not (disputed and self.scorer.calibrated):
            return None
        message = "The model and the layout reader disagree, and the value is more likely wrong than right."
        return Finding(code=Code.LOW_CONFIDENCE, message=message, paths=disputed)

    def _doubt(self, confidence: float, counted: Mapping[str, float]) -> Finding | None:
        if self.max_error is None:
            return None
        bound = f"{self.max_error * 100:g}%"
        if self.threshold is None:
            message = f"Reviews have yet to show that at most {bound} of accepted records would be wrong."
            return Finding(code=Code.BOUND_NOT_SHOWN, message=message)
        if confidence >= self.threshold:
            return None
        message = f"Confidence is {confidence:.3f}, and an error bound of {bound} takes {self.threshold:.3f}."
        weakest = sorted(counted, key=counted.__getitem__)[:1]
        return Finding(code=Code.LOW_CONFIDENCE, message=message, paths=tuple(weakest))


def counted_among(paths: Iterable[str], counted_paths: Sequence[str]) -> list[str]:
    """Those at, below or above a counted path: a null in place of an object gets all its fields wrong."""
    patterns = [pointers.split(pattern) for pattern in counted_paths or [""]]

    def is_counted(steps: list[str]) -> bool:
        return any(
            all(want in ("*", step) or step == "*" for want, step in zip(pattern, steps, strict=False))
            for pattern in patterns
        )

    return [path for path in paths if is_counted(pointers.split(path))]
