"""When what becomes known of a bound in force speaks against it."""

import math
from collections.abc import Iterable
from typing import NamedTuple

AUDIT_ODDS = 100
"""A bound is withdrawn once a run of audits is this many times likelier if it is false than if it holds."""
CORRECTION_ODDS = 10_000
"""The same for a run of accepted records. There are far more of those, and so more runs of bad luck."""


class BadStretch(NamedTuple):
    wrong: int
    length: int


def bad_stretch(max_error: float, wrong: Iterable[bool], odds: float = AUDIT_ODDS) -> BadStretch | None:
    """The first stretch of records that is `odds` times likelier at twice the bound than at the bound.

    This is Page's CUSUM test. It forgets a good past, so a year of right records can't hide a bad week.
    """
    # Twice a bound near a half would be certainty, under which one right record would be impossible.
    worse = min(2 * max_error, (1 + max_error) / 2)
    # Each record adds its log-likelihood ratio. With a bound of 5%, a wrong one adds 0.69 and a right one
    # takes away 0.054, so seven wrong in a row reach log(100), which is 4.6.
    if_wrong = math.log(worse / max_error)
    if_right = math.log((1 - worse) / (1 - max_error))
    errors = length = 0
    for is_wrong in wrong:
        errors, length = errors + is_wrong, length + 1
        evidence = errors * if_wrong + (length - errors) * if_right
        if evidence >= math.log(odds):
            return BadStretch(errors, length)
        if evidence <= 0:
            errors = length = 0
    return None


def is_past_the_bound(max_error: float, corrected: int, accepted: int) -> bool:
    """Reports are no fair sample, but at least this many of all the accepted records were wrong.

    One record gives no rate: a bound of 5% allows one in twenty, and that one may come first.
    """
    return corrected > 1 and corrected / accepted > max_error
