"""The tests that one snapshot gets, and the labels that they are made on."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

RISK = 0.05
"""The chance that any snapshot of a series ever shows a bound that is false."""


@dataclass(frozen=True, slots=True)
class Graded:
    """A snapshot's reading of one document, against its label."""

    confidence: float | None
    """None where the checks hold the record back, whatever the threshold."""
    wrong: bool


Labels = Sequence[Graded | None]
"""A fair sample in the order of its drawing, with None for each that is still unreviewed."""


@dataclass(frozen=True, kw_only=True)
class Point:
    """What one threshold would do with some labels."""

    threshold: float
    labels: int
    accepted: int
    wrong: int

    @property
    def automation(self) -> float:
        return self.accepted / self.labels if self.labels else 0

    @property
    def error(self) -> float:
        return self.wrong / self.accepted if self.accepted else 0


@dataclass(frozen=True, kw_only=True)
class Step:
    """One threshold to test."""

    taught: Point
    """What it did with the training labels. They guide the bets on it, and are no evidence for it."""
    expected_wrong: float
    """How many of them were wrong, going by their confidence, which is steadier than the count."""
    share: float
    """Of a test's risk. A step also inherits all that the one before it had, if that passed."""

    @property
    def threshold(self) -> float:
        return self.taught.threshold


@dataclass(frozen=True, kw_only=True)
class Look:
    """A test on a number of labels that is known beforehand, which is stronger than betting on them."""

    labels: int
    """It takes the first this many of the sample."""
    risk: float


@dataclass(frozen=True, kw_only=True)
class Plan:
    max_error: float
    steps: tuple[Step, ...]
    """From strict to lax."""
    betting_risk: float
    looks: tuple[Look, ...] = ()
    risk_left: float
    """What remains of `RISK` for the snapshot's successors."""
    most_labels: int
    """Testing stops here, since each label costs a reading."""

    @property
    def thresholds(self) -> list[float]:
        return [step.threshold for step in self.steps]


def curve(thresholds: Iterable[float], graded: Sequence[Graded]) -> list[Point]:
    """How many of the labels each threshold accepts, and how many of those are wrong."""
    scores = sorted(each.confidence for each in graded if each.confidence is not None)
    wrong_scores = sorted(each.confidence for each in graded if each.confidence is not None and each.wrong)
    points = []
    for threshold in thresholds:
        accepted = len(scores) - bisect_left(scores, threshold)
        wrong = len(wrong_scores) - bisect_left(wrong_scores, threshold)
        points.append(Point(threshold=threshold, labels=len(graded), accepted=accepted, wrong=wrong))
    return points
