"""Which threshold the test labels show to be safe."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from assay.learning.bound.chances import Bets, binomial_tail
from assay.learning.bound.plan import Graded, Labels, Plan, Point, Step, curve

_AT_WORST = Graded(math.inf, wrong=True)


def shown(plan: Plan, labels: Labels) -> Point | None:
    """Of the thresholds that are shown to be safe, the one that accepts the most reviewed labels.

    An unreviewed label counts as accepted and wrong. Its review can only add to what a test shows, so
    reviewing the easy ones first gains nothing.
    """
    sample = [each or _AT_WORST for each in labels]
    passed = set(_passing(plan, plan.betting_risk, partial(_by_betting, plan, sample)))
    for look in plan.looks:
        if len(sample) >= look.labels:
            passed.update(_passing(plan, look.risk, partial(_by_count, plan, sample[: look.labels])))
    # A test may pass on a lucky start. What came after it is known too, and must not say otherwise.
    points = curve(sorted(passed, reverse=True), [each for each in labels if each])
    # Of those that accept as many, the first is the strictest. No label speaks for confidences below it.
    safe = (point for point in points if point.error <= plan.max_error)
    return max(safe, key=lambda point: point.accepted, default=None)


def _passing(plan: Plan, risk: float, p_value_of: Callable[[Step], float]) -> Iterator[float]:
    """The thresholds that pass, from strict to lax. This is known as the fallback procedure.

    Each share of the risk moves down the steps until one fails. It can do harm only at the first unsafe
    step that it meets, so all the steps together risk no more than the shares add up to.
    """
    allowed = 0.0
    for step in plan.steps:
        allowed += step.share * risk
        if allowed and p_value_of(step) <= allowed:
            yield step.threshold
        else:
            allowed = 0


def _by_betting(plan: Plan, sample: Sequence[Graded], step: Step) -> float:
    threshold = step.threshold
    are_wrong = (
        each.wrong for each in sample if each.confidence is not None and each.confidence >= threshold
    )
    return Bets(plan.max_error, step.taught).least_p_value(are_wrong)


def _by_count(plan: Plan, sample: Sequence[Graded], step: Step) -> float:
    [point] = curve([step.threshold], sample)
    return binomial_tail(point.wrong, point.accepted, plan.max_error)
