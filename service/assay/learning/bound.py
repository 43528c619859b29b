"""The error bound: which threshold the labels show to be safe, and when audits contradict it.

Everything that a test depends on is fixed in a `Plan` before its first label is seen.
docs/explanation/error-bound.md gives the argument.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, count

RISK = 0.05
"""The chance that any look of a series, over all its snapshots, shows a bound that is false."""
LOOK_SIZES = (1, 2, 5)
"""A snapshot's looks, as multiples of its first."""
USUAL_START = 0.4
"""Tests start near this coverage. At the strictest threshold too few labels lie above it to show anything."""
WITHDRAWAL_ODDS = 100
_LEAST_START = 0.2
_STEPS = 50
_ERRORS_AT_FIRST_LOOK = 2
_NEARLY_ALL = 0.9


@dataclass(frozen=True, slots=True)
class Graded:
    """A snapshot's reading of one document, against its label."""

    confidence: float | None
    """None where the checks hold the record back, whatever the threshold."""
    wrong: bool


_AT_WORST = Graded(math.inf, wrong=True)

Labels = Sequence[Graded | None]
"""A fair sample in the order of its drawing, with None for each that is still unreviewed."""


@dataclass(frozen=True, kw_only=True)
class Look:
    labels: int
    risk: float


@dataclass(frozen=True, kw_only=True)
class Plan:
    max_error: float
    thresholds: tuple[float, ...]
    """From strict to lax, the order in which they are tested."""
    looks: tuple[Look, ...]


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


def plan_tests(
    max_error: float, confidences: Sequence[float | None], *, number: int = 1, at_hand: int = 0
) -> Plan:
    """The plan for the `number`th snapshot of a series.

    `confidences` are of the records that the scorer was fitted on. `at_hand` counts imported labels, which
    are all there at once, so the first look may as well take them all.
    """
    ranked = sorted((each for each in confidences if each is not None), reverse=True)
    start = _start(ranked, len(confidences), max_error)
    stride = max(1, len(confidences) // _STEPS)
    thresholds = tuple(dict.fromkeys([*ranked[start - 1 : -1 : stride], 0.0]))
    coverage = max(start / len(confidences) if confidences else 0, USUAL_START)
    first = (number - 1) * len(LOOK_SIZES) + 1
    # 1/2 + 1/6 + 1/12 + ... is 1, so however long a series goes on, its looks spend no more than `RISK`.
    risks = [RISK / (k * (k + 1)) for k in range(first, first + len(LOOK_SIZES))]
    usual = math.ceil(labels_to_pass(max_error, risks[0], _ERRORS_AT_FIRST_LOOK) / coverage)
    sizes = [max(usual, at_hand) * multiple for multiple in LOOK_SIZES]
    if at_hand * coverage >= labels_to_pass(max_error, risks[0], 0):
        sizes[0] = at_hand
    looks = tuple(Look(labels=size, risk=risk) for size, risk in zip(sizes, risks, strict=True))
    return Plan(max_error=max_error, thresholds=thresholds, looks=looks)


def shown(plan: Plan, labels: Labels) -> Point | None:
    """The laxest threshold that a look shows to be within the bound, with that look's counts.

    An unreviewed label counts as accepted and wrong. Its review can only add to what a look shows, so
    asking again as reviews come in is not another look, and the order of reviewing makes no difference.
    """
    passed = []
    for look in plan.looks:
        if look.labels <= len(labels):
            for point in curve(plan.thresholds, [each or _AT_WORST for each in labels[: look.labels]]):
                if binomial_tail(point.wrong, point.accepted, plan.max_error) > look.risk:
                    break
                passed.append(point)
    return min(passed, key=lambda point: (point.threshold, -point.labels), default=None)


def spent_at(plan: Plan, labels: Labels) -> int | None:
    """How many labels the snapshot has used, once it should make way for a successor.

    That is after its last look, or after one whose errors leave it no prospect at the last.
    """
    for look in plan.looks:
        reviewed = [each for each in labels[: look.labels] if each]
        if len(labels) < look.labels or len(reviewed) < _NEARLY_ALL * look.labels:
            break
        if len(reviewed) == plan.looks[-1].labels or not _would_pass(plan, plan.looks[-1], reviewed):
            return look.labels
    return None


def reviews_needed(plan: Plan, labels: Labels) -> int | None:
    """Roughly how many more until a look shows a bound. None if, at the rate so far, none will."""
    reviewed = [each for each in labels if each]
    # A few labels say little about the rate, so until the first look the plan is the best guess.
    is_early = len(reviewed) < plan.looks[0].labels
    for look in plan.looks:
        missing = look.labels - sum(each is not None for each in labels[: look.labels])
        if missing and (is_early or _would_pass(plan, look, reviewed)):
            return missing
    return None


def contradicted(max_error: float, wrong: Iterable[bool]) -> bool:
    """Whether some run of audits is `WITHDRAWAL_ODDS` times likelier at twice the bound than at the bound.

    This is Page's CUSUM test. It forgets a good past, so a year of right audits can't hide a bad week.
    """
    worse = min(2 * max_error, (1 + max_error) / 2)
    steps = {True: math.log(worse / max_error), False: math.log((1 - worse) / (1 - max_error))}
    evidence = accumulate(
        (steps[each] for each in wrong), lambda sum_, step: max(sum_, 0) + step, initial=0.0
    )
    return any(each >= math.log(WITHDRAWAL_ODDS) for each in evidence)


def curve(thresholds: Iterable[float], graded: Sequence[Graded]) -> list[Point]:
    scores = sorted(each.confidence for each in graded if each.confidence is not None)
    wrong = sorted(each.confidence for each in graded if each.confidence is not None and each.wrong)
    return [
        Point(
            threshold=threshold,
            labels=len(graded),
            accepted=len(scores) - bisect_left(scores, threshold),
            wrong=len(wrong) - bisect_left(wrong, threshold),
        )
        for threshold in thresholds
    ]


@lru_cache(maxsize=4096)
def binomial_tail(most: int, trials: int, chance: float) -> float:
    """The chance of at most `most` events in `trials`: the exact p-value against an error of `chance`."""
    if most >= trials:
        return 1.0
    log_term = trials * math.log1p(-chance)
    total = math.exp(log_term)
    for events in range(most):
        log_term += math.log((trials - events) / (events + 1) * chance / (1 - chance))
        total += math.exp(log_term)
    return min(total, 1.0)


def labels_to_pass(max_error: float, risk: float, errors: int) -> int:
    """The fewest accepted labels that pass a test although `errors` of them are wrong."""
    enough = next(2**power for power in count() if binomial_tail(errors, 2**power, max_error) <= risk)
    return bisect_left(range(enough), True, key=lambda n: binomial_tail(errors, n, max_error) <= risk)


def _start(ranked: Sequence[float], records: int, max_error: float) -> int:
    """How many of the surest records lie above the first threshold: where its test is likeliest to pass."""
    expected_errors = list(accumulate((1 - each for each in ranked), initial=0.0))
    least = min(math.ceil(_LEAST_START * records), len(ranked))
    return max(
        range(max(least, 1), len(ranked) + 1),
        key=lambda n: (max_error - expected_errors[n] / n) * math.sqrt(n),
        default=1,
    )


def _would_pass(plan: Plan, look: Look, reviewed: Sequence[Graded]) -> bool:
    """Whether the look would pass its first test, were all its labels like these."""
    [so_far] = curve(plan.thresholds[:1], reviewed)
    scale = look.labels / len(reviewed)
    return (
        binomial_tail(round(so_far.wrong * scale), round(so_far.accepted * scale), plan.max_error)
        <= look.risk
    )
