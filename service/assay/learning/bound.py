"""The error bound: which threshold the labels show to be safe, and when audits contradict it.

A threshold accepts the records whose confidence reaches it. It passes its test if so few of those are wrong
that an error rate of `max_error` would hardly ever give so few. A snapshot is tested at up to three sample
sizes, which are its looks. Each look tries the thresholds from strict to lax, and stops at the first failure.

Everything that a test depends on is fixed in a `Plan` before its first label is seen.
docs/explanation/error-bound.md gives the argument.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

RISK = 0.05
"""The chance that any look of a series, over all its snapshots, shows a bound that is false."""
LOOK_SIZES = (1, 2, 5)
"""A snapshot's looks, as multiples of its first."""
USUAL_START = 0.4
"""Tests start near this coverage. At the strictest threshold too few labels lie above it to show anything."""
WITHDRAWAL_ODDS = 100
"""A bound is withdrawn once its audits are this many times likelier if it is false than if it holds."""
_LEAST_START = 0.2
"""The first threshold accepts at least this share of the records."""
_STEPS = 50
"""From one threshold to the next, about one record in this many is added to those accepted."""
_ERRORS_AT_FIRST_LOOK = 2
"""The first look is made large enough to pass with this many wrong."""
_NEARLY_ALL = 0.9
"""A look counts as taken once this share of its labels is reviewed, so that stragglers hold nothing up."""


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
    """One occasion on which a snapshot is tested."""

    labels: int
    """It takes the first this many of the sample."""
    risk: float
    """Its share of `RISK`: the greatest p-value that passes."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    """All the tests that one snapshot will get."""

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
    # The last threshold is 0, which accepts all that passes the checks. Equal ones are tested once.
    thresholds = tuple(dict.fromkeys([*ranked[start - 1 : -1 : stride], 0.0]))
    coverage = max(start / len(confidences) if confidences else 0, USUAL_START)
    looks = _looks(max_error, coverage, number, at_hand)
    return Plan(max_error=max_error, thresholds=thresholds, looks=looks)


def _looks(max_error: float, coverage: float, number: int, at_hand: int) -> tuple[Look, ...]:
    """`coverage` is the share of labels that the first threshold is expected to accept.

    With a `max_error` of 5%, a series' first look has a risk of 0.025, and passes with 2 wrong once 142 are
    accepted. At a coverage of 0.4 that takes 355 labels, so the looks are at 355, 710 and 1,775.
    """
    # The k-th look of a series gets 1 / (k (k + 1)) of the risk. 1/2 + 1/6 + 1/12 + ... is 1, so however
    # long a series goes on, its looks spend no more than `RISK`.
    first = (number - 1) * len(LOOK_SIZES) + 1
    risks = [RISK / (k * (k + 1)) for k in range(first, first + len(LOOK_SIZES))]
    usual = math.ceil(labels_to_pass(max_error, risks[0], _ERRORS_AT_FIRST_LOOK) / coverage)
    sizes = [max(usual, at_hand) * multiple for multiple in LOOK_SIZES]
    # Fewer labels than usual are still worth a look, if they would pass with none wrong.
    if at_hand * coverage >= labels_to_pass(max_error, risks[0], 0):
        sizes[0] = at_hand
    return tuple(Look(labels=size, risk=risk) for size, risk in zip(sizes, risks, strict=True))


def shown(plan: Plan, labels: Labels) -> Point | None:
    """The laxest threshold that a look shows to be within the bound, with that look's counts.

    An unreviewed label counts as accepted and wrong. Its review can only add to what a look shows, so
    asking again as reviews come in is not another look, and the order of reviewing makes no difference.
    """
    passed = []
    for look in plan.looks:
        if len(labels) < look.labels:
            continue
        sample = [each or _AT_WORST for each in labels[: look.labels]]
        for point in curve(plan.thresholds, sample):
            # Stopping at the first failure is what lets every threshold have the look's whole risk.
            if binomial_tail(point.wrong, point.accepted, plan.max_error) > look.risk:
                break
            passed.append(point)
    return min(passed, key=lambda point: (point.threshold, -point.labels), default=None)


def spent_at(plan: Plan, labels: Labels) -> int | None:
    """How many labels the snapshot has used up, if it is time to replace it with one trained on them.

    That is after its last look, or after a look with so many errors that the last would fail too.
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
    # Twice a bound near a half would be certainty, under which one right audit would be impossible.
    worse = min(2 * max_error, (1 + max_error) / 2)
    # Each audit adds its log-likelihood ratio. With a bound of 5%, a wrong one adds 0.69 and a right one
    # takes away 0.054, so seven wrong in a row reach log(100), which is 4.6.
    if_wrong = math.log(worse / max_error)
    if_right = math.log((1 - worse) / (1 - max_error))
    evidence = 0.0
    for is_wrong in wrong:
        evidence = max(evidence, 0) + (if_wrong if is_wrong else if_right)
        if evidence >= math.log(WITHDRAWAL_ODDS):
            return True
    return False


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


@lru_cache(maxsize=4096)
def binomial_tail(most: int, trials: int, chance: float) -> float:
    """The chance of at most `most` events in `trials`: the exact p-value against an error of `chance`."""
    if most >= trials:
        return 1.0
    # Each term comes from the one before, starting at the chance of no event. They are kept as logarithms
    # because, over thousands of trials, the first ones are too small for a float.
    log_term = trials * math.log1p(-chance)
    total = math.exp(log_term)
    for events in range(most):
        log_term += math.log((trials - events) / (events + 1) * chance / (1 - chance))
        total += math.exp(log_term)
    return min(total, 1.0)


def labels_to_pass(max_error: float, risk: float, errors: int) -> int:
    """The fewest accepted labels that pass a test although `errors` of them are wrong."""

    def passes(accepted: int) -> bool:
        return binomial_tail(errors, accepted, max_error) <= risk

    enough = 1
    while not passes(enough):
        enough *= 2
    return bisect_left(range(enough), True, key=passes)


def _start(ranked: Sequence[float], records: int, max_error: float) -> int:
    """How many of the surest records lie above the first threshold: where its test is likeliest to pass."""
    expected_errors = list(accumulate((1 - each for each in ranked), initial=0.0))

    def power(accepted: int) -> float:
        """A test gains from its margin under the bound, and from the square root of its sample's size."""
        margin = max_error - expected_errors[accepted] / accepted
        return margin * math.sqrt(accepted)

    least = min(math.ceil(_LEAST_START * records), len(ranked))
    return max(range(max(least, 1), len(ranked) + 1), key=power, default=1)


def _would_pass(plan: Plan, look: Look, reviewed: Sequence[Graded]) -> bool:
    """Whether the look would pass its first test, were all its labels like these."""
    [so_far] = curve(plan.thresholds[:1], reviewed)
    scale = look.labels / len(reviewed)
    wrong, accepted = round(so_far.wrong * scale), round(so_far.accepted * scale)
    return binomial_tail(wrong, accepted, plan.max_error) <= look.risk
