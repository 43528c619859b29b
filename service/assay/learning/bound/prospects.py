"""Guesses at how a test will end. They set expectations and end hopeless tests, and never show a bound."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from assay.learning.bound.chances import Bets, fewest_labels
from assay.learning.bound.plan import RISK, Graded, Labels, Plan, Point, Step, curve
from assay.learning.bound.planning import plan_tests, with_max_error
from assay.learning.bound.showing import shown
from assay.learning.confidence import MIN_LESSONS

_FIRST_VERDICT = 3
_PATIENCE = 30
"""As multiples of the fewest labels that could show the bound: when a test may first be given up, and how
long it may then look set to take."""
_NEARLY_ALL = 0.9
"""A test may be given up once this share of its labels is reviewed, so that stragglers hold nothing up."""
_PERCENTS = range(1, 51)
"""The bounds that a policy may have, in whole percents."""


class Support(NamedTuple):
    max_error: float
    point: Point


def reviews_needed(plan: Plan, labels: Labels, point: Point | None = None) -> int | None:
    """Roughly how many more until a bound is shown, or one laxer than `point`. None if it is hopeless."""
    reviewed = [each for each in labels if each]
    steps, risk = [step for step in plan.steps if step.share], plan.betting_risk
    if point:
        so_far = curve(plan.thresholds, reviewed)
        wider = [
            step for step, each in zip(plan.steps, so_far, strict=True) if each.accepted > point.accepted
        ]
        steps = [replace(step, share=1) for step in wider[:1]]
    room = min(plan.most_labels - len(reviewed), _PATIENCE * fewest_labels(plan.max_error))
    needs = [_labels_to_pass(plan.max_error, step, step.share * risk, reviewed, room) for step in steps]
    needed = min(filter(None, needs), default=None)
    # Those that were passed over count as wrong until they are reviewed.
    return needed and max(needed, labels[: len(reviewed) + needed].count(None))


def fewest_reviews(max_error: float, risk: float = RISK) -> int:
    """How many test labels a new snapshot takes if none of its labels is wrong."""
    return reviews_needed(plan_tests(max_error, [Graded(1, wrong=False)] * MIN_LESSONS, risk=risk), []) or 0


def spent_at(plan: Plan, labels: Labels) -> int | None:
    """How many labels a snapshot that is not in force has used up, if it is time to train another on them.

    The choice rests on those labels alone, so that all later ones may test the successor.
    """
    patience = _PATIENCE * fewest_labels(plan.max_error)
    for size in verdict_sizes(plan):
        if len(labels) < size or sum(each is not None for each in labels[:size]) < _NEARLY_ALL * size:
            break
        # One that shows the bound is asked about only if it accepts too little to take over.
        is_outdone = size >= patience and shown(plan, labels[:size])
        if is_outdone or reviews_needed(plan, labels[:size]) is None:
            return size
    return None


def verdict_sizes(plan: Plan) -> Iterator[int]:
    """The numbers of labels at which a test may be given up. Each doubles what there is to learn from."""
    taught = plan.steps[0].taught.labels
    size = max(_FIRST_VERDICT * fewest_labels(plan.max_error), taught, *(each.labels for each in plan.looks))
    while size < plan.most_labels:
        yield size
        size *= 2
    yield plan.most_labels


def supported(plan: Plan, labels: Labels) -> Support | None:
    """About the tightest bound that these labels would have shown, were they a series' first test."""

    def point_at(percent: int) -> Point | None:
        return shown(with_max_error(plan, percent / 100), labels)

    at = bisect_left(_PERCENTS, True, key=lambda percent: point_at(percent) is not None)
    if at < len(_PERCENTS) and (point := point_at(_PERCENTS[at])):
        return Support(_PERCENTS[at] / 100, point)
    return None


def _labels_to_pass(
    max_error: float, step: Step, risk: float, reviewed: Sequence[Graded], room: int
) -> int | None:
    """If those to come are like the labels so far. None if it takes over `room`."""
    [so_far], taught = curve([step.threshold], reviewed), step.taught
    # Training labels stand in for test labels until there are twice as many of those.
    weight = max(0, 1 - so_far.labels / (2 * taught.labels)) if taught.labels else 0
    labels = max(so_far.labels + weight * taught.labels, 1)
    accepted = (so_far.accepted + weight * taught.accepted) / labels
    wrong = (so_far.wrong + weight * taught.wrong) / labels
    bets = Bets(max_error, taught)

    def passes(more: int) -> bool:
        return bets.p_value(so_far.accepted + more * accepted, so_far.wrong + more * wrong) <= risk

    needed = 1 + bisect_left(range(1, room + 1), True, key=passes)
    return needed if needed <= room else None
