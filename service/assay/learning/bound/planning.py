"""Choosing a snapshot's tests from its training labels. A poor choice only costs reviews."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from assay.learning.bound.chances import fewest_labels
from assay.learning.bound.plan import RISK, Graded, Look, Plan, Step, curve

_STEPS = 50
"""About this many thresholds are tested, and up to twice as many."""
_BELOW_THE_LOWEST = (2, 4, 16, 256)
"""Further thresholds have odds so many times lower than the least sure training label."""
_LEAST_START = 0.2
"""The likeliest threshold accepts at least this share of the records. Fewer would take too long to test."""
_RESERVE = 0.1
"""The share of the risk for each of two other thresholds than the likeliest."""
_IF_PROMISING, _IF_NOT = 0.8, 0.1
"""How much of the risk that is left a snapshot takes. A poor one saves it for a better-taught successor."""
_FOR_A_LOOK = 0.8
"""How much of that goes to one look at imported labels. The rest is for betting on those that come later."""
_MOST_LABELS = 60
"""As a multiple of the fewest that could show the bound."""


def plan_tests(max_error: float, taught: Sequence[Graded], *, risk: float = RISK) -> Plan:
    """`taught` is a typical sample of the training labels, and `risk` what the series has left."""
    return _plan(max_error, _steps(taught), risk)


def with_max_error(plan: Plan, max_error: float) -> Plan:
    """The plan that the same training labels would give as the first of a series, under another bound."""
    return _plan(max_error, plan.steps, RISK)


def with_look(plan: Plan, at_hand: int) -> Plan:
    """The plan with one look at the imported test labels, if there are enough for it to pass."""
    look = Look(labels=at_hand, risk=plan.betting_risk * _FOR_A_LOOK)
    likeliest = max(plan.steps, key=lambda step: step.share)
    if at_hand * likeliest.taught.automation < fewest_labels(plan.max_error, look.risk * likeliest.share):
        return plan
    return replace(
        plan,
        looks=(look,),
        betting_risk=plan.betting_risk - look.risk,
        most_labels=max(plan.most_labels, at_hand),
    )


def _plan(max_error: float, steps: Sequence[Step], risk: float) -> Plan:
    likeliest = _likeliest(steps, max_error)
    # If the likeliest fails, a stricter one may pass. So may a laxer one, if confidence has shifted.
    stricter = next(step for step in steps if 2 * step.taught.accepted >= likeliest.taught.accepted)
    laxer = steps[-2] if steps[1:] and steps[-2].taught.error < max_error else stricter
    is_promising = likeliest.expected_wrong < max_error * likeliest.taught.accepted
    own_risk = risk * (_IF_PROMISING if is_promising else _IF_NOT)

    def share_of(step: Step) -> float:
        return (1 - 2 * _RESERVE) * (step is likeliest) + _RESERVE * ((step is stricter) + (step is laxer))

    return Plan(
        max_error=max_error,
        steps=tuple(replace(step, share=share_of(step)) for step in steps),
        betting_risk=own_risk,
        risk_left=risk - own_risk,
        most_labels=_MOST_LABELS * fewest_labels(max_error),
    )


def _likeliest(steps: Sequence[Step], max_error: float) -> Step:
    """The step whose test should pass soonest."""

    def power(step: Step) -> float:
        """A test gains from its margin under the bound, and from the square root of its sample's size."""
        accepted = step.taught.accepted
        return (max_error - step.expected_wrong / accepted) * math.sqrt(accepted)

    return max(
        (step for step in steps if step.taught.automation >= _LEAST_START), key=power, default=steps[-1]
    )


def _steps(taught: Sequence[Graded]) -> list[Step]:
    """With no shares yet. The last threshold is 0, which accepts all that passes the checks."""
    ranked = sorted((each.confidence for each in taught if each.confidence is not None), reverse=True)
    # Confidences come in clusters. A threshold halfway between two lets either shift a little.
    between = [(higher + lower) / 2 for higher, lower in pairwise(ranked) if higher > lower]
    below = [each / (each + (1 - each) * times) for each in ranked[-1:] for times in _BELOW_THE_LOWEST]
    thresholds = {*between[:: max(1, len(between) // _STEPS)], *below, 0.0}
    points = curve(sorted(thresholds, reverse=True), taught)
    # Confidence says where the wrong records lie, and the labels say how many there are.
    doubts = list(accumulate((1 - each for each in ranked), initial=0.0))
    scale = points[-1].wrong / (doubts[-1] or 1)
    return [Step(taught=each, expected_wrong=doubts[each.accepted] * scale, share=0) for each in points]
