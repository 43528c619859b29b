"""Thresholds that a run must meet."""

from dataclasses import dataclass

from assay.evaluation.summary import Summary


@dataclass(frozen=True, kw_only=True)
class Thresholds:
    """Shares from 0 to 1. Each is named as its option is."""

    min_field_accuracy: float | None = None
    min_record_accuracy: float | None = None
    max_wrong_accepted: float | None = None
    max_review_rate: float | None = None


@dataclass(frozen=True, kw_only=True)
class ThresholdCheck:
    """One threshold beside the figure that the run measured. The report calls these its gates."""

    name: str
    threshold: float
    value: float | None
    passed: bool

    def __str__(self) -> str:
        measured = "there was nothing to measure" if self.value is None else f"measured {self.value:.6g}"
        option = "--" + self.name.replace("_", "-")
        return f"{'Passed' if self.passed else 'Missed'} {option} {self.threshold:g}: {measured}."


def check_thresholds(summary: Summary, thresholds: Thresholds) -> tuple[ThresholdCheck, ...]:
    """A check of each threshold that is set. One with nothing to measure is missed."""
    measured = [
        ("min_field_accuracy", thresholds.min_field_accuracy, summary.field_accuracy),
        ("min_record_accuracy", thresholds.min_record_accuracy, summary.record_accuracy),
        ("max_wrong_accepted", thresholds.max_wrong_accepted, summary.wrong_accepted),
        ("max_review_rate", thresholds.max_review_rate, summary.review_rate),
    ]
    checks = []
    for name, threshold, estimate in measured:
        if threshold is not None:
            checks.append(_check(name, threshold, estimate.value))
    return tuple(checks)


def _check(name: str, threshold: float, value: float | None) -> ThresholdCheck:
    passed = value is not None and (value >= threshold if name.startswith("min_") else value <= threshold)
    return ThresholdCheck(name=name, threshold=threshold, value=value, passed=passed)
