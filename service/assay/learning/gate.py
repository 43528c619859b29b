"""The gate gives a record its confidence, and may hold back one that passed every check."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from assay import pointers
from assay.findings import Code, Finding
from assay.learning.confidence import Scorer
from assay.learning.signals import Signals
from assay.shares import decimals_between, exact_percent, percent

GATE_CODES = (Code.LOW_CONFIDENCE, Code.BOUND_NOT_SHOWN, Code.AUDIT)
"""The findings that the gate gives, and nothing else does."""

DEFAULT_MIN_CONFIDENCE = 0.6
"""docs/benchmarks/accuracy.md shows what other values accept, and how much of that is wrong."""
_MOST_NAMED = 3
"""A finding names no more of a record's weakest values than this."""

_AUDIT = Finding(
    code=Code.AUDIT, message="Drawn at random for an audit. Check every value against the document."
)


@dataclass(frozen=True)
class Assessment:
    confidence: float
    """The chance that every counted value is right."""
    confidences: Mapping[str, float]
    """Of each value, by path."""
    hold: Finding | None
    """Why a person should see the record even if it passed every check."""


@dataclass(frozen=True, kw_only=True)
class Gate:
    """With no arguments it gives uncalibrated confidence, and holds back a record under the default."""

    scorer: Scorer = field(default_factory=Scorer)
    counted_paths: Sequence[str] = ()
    min_confidence: float = DEFAULT_MIN_CONFIDENCE
    """The least confidence that is accepted where there is no `max_error`."""
    max_error: float | None = None
    threshold: float | None = None
    """The least confidence that is accepted under `max_error`. None until reviews have shown the bound."""
    is_drawn: bool = False
    """Whether the document is in the random sample that people review."""

    @property
    def is_calibrated(self) -> bool:
        """Whether confidence has been fitted on reviews, so that it can judge between two readers."""
        return self.scorer.calibrated

    def assess(self, signals: Mapping[str, Signals]) -> Assessment:
        confidences = self.scorer.of_fields(signals)
        counted = {path: confidences[path] for path in counted_among(confidences, self.counted_paths)}
        confidence = self.scorer.of_record(counted.values())
        hold = self._dispute(signals, confidences) or self._shortfall(confidence, counted)
        if hold is None and self.is_drawn:
            hold = _AUDIT
        return Assessment(confidence, confidences, hold)

    def _dispute(self, signals: Mapping[str, Signals], confidences: Mapping[str, float]) -> Finding | None:
        """Calibration ends the `conflict` between two readers, so likely losers are held back here."""
        overruled = [path for path in signals if signals[path].overrules_the_model]
        if overruled and self.scorer.prefers_the_model:
            message = (
                "Another reader's value replaced the model's, and reviews have seldom shown that to be right."
            )
            return Finding(code=Code.LOW_CONFIDENCE, message=message, paths=tuple(overruled))
        disputed = [path for path in signals if signals[path].agreement is False and confidences[path] < 0.5]
        if not (disputed and self.is_calibrated):
            return None
        message = "The model and another reader disagree, and the value is more likely wrong than right."
        return Finding(code=Code.LOW_CONFIDENCE, message=message, paths=tuple(disputed))

    def _shortfall(self, confidence: float, counted: Mapping[str, float]) -> Finding | None:
        if self.max_error is None:
            least, asker = self.min_confidence, "min_confidence"
        else:
            bound = exact_percent(self.max_error)
            if self.threshold is None:
                message = (
                    f"Reviews have yet to show that at most {bound} of this version's accepted records "
                    "would be wrong."
                )
                return Finding(code=Code.BOUND_NOT_SHOWN, message=message)
            least, asker = self.threshold, f"an error bound of {bound}"
        if confidence >= least:
            return None
        decimals = decimals_between(confidence, least)
        needed = exact_percent(least) if self.max_error is None else percent(least, decimals)
        message = f"Confidence is {percent(confidence, decimals)}, and {asker} takes {needed}."
        return Finding(code=Code.LOW_CONFIDENCE, message=message, paths=self._weakest(counted, least))

    def _weakest(self, counted: Mapping[str, float], least: float) -> tuple[str, ...]:
        """The values to look at, the weakest first: without them, the rest of the record would pass."""
        ranked = sorted(counted, key=counted.__getitem__)
        named = 1
        while named < _MOST_NAMED and self.scorer.of_record(counted[at] for at in ranked[named:]) < least:
            named += 1
        return tuple(ranked[:named])


def counted_among(paths: Iterable[str], counted_paths: Sequence[str]) -> list[str]:
    """Those at, below or above a counted path: a null in place of an object gets all its fields wrong."""
    patterns = [pointers.split(pattern) for pattern in counted_paths or [""]]

    def is_counted(steps: list[str]) -> bool:
        return any(
            all(want in ("*", step) or step == "*" for want, step in zip(pattern, steps, strict=False))
            for pattern in patterns
        )

    return [path for path in paths if is_counted(pointers.split(path))]
