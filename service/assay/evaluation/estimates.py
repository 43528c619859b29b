"""Figures with their denominators and 95% intervals."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import TypeVar

T = TypeVar("T")

_TAIL = 0.025
"""A 95% interval leaves this much out at each end."""
_Z = NormalDist().inv_cdf(1 - _TAIL)  # 1.96
_RESAMPLES = 1000


@dataclass(frozen=True, kw_only=True)
class Estimate:
    value: float | None = None
    """None when there was nothing to measure."""
    low: float | None = None
    high: float | None = None
    """None beside a value when the cases give it no upper bound."""
    count: int | None = None
    """The numerator. A percentile has none."""
    total: int = 0


def share(trials: Iterable[bool]) -> Estimate:
    """The share of independent trials that are true, with Wilson's interval."""
    outcomes = list(trials)
    count, total = sum(outcomes), len(outcomes)
    if not total:
        return Estimate(count=0)
    low, high = _wilson(count / total, total)
    return Estimate(value=count / total, low=low, high=high, count=count, total=total)


def pooled_share(cases: Iterable[Sequence[bool]]) -> Estimate:
    """The share of all trials that are true, where the trials of one case are not independent."""
    counts = [(sum(trials), len(trials)) for trials in cases if trials]
    if not counts:
        return Estimate(count=0)
    count, total = _sums(counts)
    has_one_trial_each = total == len(counts)
    all_score_alike = len({right / scored for right, scored in counts}) == 1
    if has_one_trial_each or all_score_alike:
        # Resampling cases that all score alike would claim certainty, so each case stands as one trial.
        low, high = _wilson(count / total, len(counts))
    else:
        # Resampling a few cases understates the spread. It is at least that of independent trials.
        bounds = (*_resampled(counts, _quotient), *_wilson(count / total, total))
        low, high = min(bounds), max(bounds)
    return Estimate(value=count / total, low=low, high=high, count=count, total=total)


def ratio(cases: Sequence[tuple[int, int]]) -> Estimate:
    """The sum of the cases' numerators over the sum of their denominators."""
    count, total = _sums(cases)
    if not total:
        return Estimate(count=count)
    low, high = _resampled(cases, _quotient)
    return Estimate(
        value=count / total, low=low, high=high if high < math.inf else None, count=count, total=total
    )


def percentile(values: Sequence[float], fraction: float) -> Estimate:
    """A `fraction` of 0.5 gives the median."""
    if not values:
        return Estimate()
    low, high = _resampled(values, lambda sample: _nearest_rank(sample, fraction))
    return Estimate(value=_nearest_rank(values, fraction), low=low, high=high, total=len(values))


def _wilson(observed: float, trials: int) -> tuple[float, float]:
    """Wilson's score interval: the true shares that `observed` is within `_Z` standard errors of.

    It stays honest at the ends, where the textbook interval has no width: 10 right of 10 gives 72% to 100%.
    """
    pull = _Z**2 / trials  # How far the centre moves towards a half. It fades as trials are added.
    centre = (observed + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * observed * (1 - observed) + pull**2 / 4) / (1 + pull)
    # At the ends, rounding would leave the bound a hair short of 0 or 1.
    low = 0.0 if observed == 0 else centre - margin
    high = 1.0 if observed == 1 else centre + margin
    return low, high


def _resampled(cases: Sequence[T], statistic: Callable[[Sequence[T]], float]) -> tuple[float, float]:
    """The percentile bootstrap: the middle 95% of the statistic, over samples drawn with replacement."""
    chance = random.Random(0)  # Seeded, so that the same results always give the same report.
    values = [statistic(chance.choices(cases, k=len(cases))) for _ in range(_RESAMPLES)]
    return _nearest_rank(values, _TAIL), _nearest_rank(values, 1 - _TAIL)


def _sums(cases: Sequence[tuple[int, int]]) -> tuple[int, int]:
    return sum(count for count, _ in cases), sum(total for _, total in cases)


def _quotient(cases: Sequence[tuple[int, int]]) -> float:
    count, total = _sums(cases)
    return count / total if total else math.inf


def _nearest_rank(values: Sequence[float], fraction: float) -> float:
    """The least value that this fraction of the values don't exceed."""
    return sorted(values)[math.ceil(fraction * len(values)) - 1]
