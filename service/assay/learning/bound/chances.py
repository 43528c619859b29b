"""How unlikely some labels would be, if a threshold's error were `max_error` or more. Both are exact."""

import math
from collections.abc import Iterable
from functools import lru_cache

from assay.learning.bound.plan import RISK, Point

_GUESSES = (0, 0.25, 0.5, 0.7, 0.85)
"""At the true error, as shares of `max_error`. There is one bet on each."""
_MOST_TAUGHT_ERRORS = 3
"""Training labels weigh no more than those in which the bound allows this many. They flatter the scorer."""


class Bets:
    """A gambler who starts with 1, and bets on each accepted label that it is right.

    The odds are fair if the error is `max_error`. With 5%, staking everything turns 1 into 1 / 0.95 on a
    right label, and into nothing on a wrong one. A bet on an error of 2.5% gives 0.975 / 0.95, or a half.

    If the threshold isn't safe, no way of betting gains on average. So the chance that the wealth ever
    reaches 40 is at most 1 in 40, however often anyone looks. This is Ville's inequality.
    """

    def __init__(self, max_error: float, taught: Point) -> None:
        self._max_error = max_error
        # The money is divided among the guesses by how well each would have done on the training labels.
        weight = min(1, _MOST_TAUGHT_ERRORS / (max_error * max(taught.accepted, 1)))
        self._taught_accepted, self._taught_wrong = taught.accepted * weight, taught.wrong * weight
        self._stake = self._log_total(self._taught_accepted, self._taught_wrong)

    def p_value(self, accepted: float, wrong: float) -> float:
        """The inverse of the wealth after these labels, and at most 1."""
        total = self._log_total(self._taught_accepted + accepted, self._taught_wrong + wrong)
        return math.exp(min(self._stake - total, 0))

    def least_p_value(self, are_wrong: Iterable[bool]) -> float:
        """At any point in a run of accepted labels. The wealth peaks before a wrong one, or at the end."""
        least, wrong = 1.0, 0
        for accepted, is_wrong in enumerate([*are_wrong, True]):
            if is_wrong:
                least = min(least, self.p_value(accepted, wrong))
                wrong += 1
        return least

    def _log_total(self, accepted: float, wrong: float) -> float:
        """The logarithm of what 1 on each guess comes to. Over thousands of labels, a float can't hold it."""
        logs = []
        for guess in _GUESSES:
            if guess or not wrong:
                if_right = math.log((1 - guess * self._max_error) / (1 - self._max_error))
                logs.append((accepted - wrong) * if_right + (wrong * math.log(guess) if wrong else 0))
        most = max(logs)
        return most + math.log(sum(math.exp(each - most) for each in logs))


@lru_cache(maxsize=4096)
def binomial_tail(most: int, trials: int, chance: float) -> float:
    """The chance of at most `most` events in `trials`: the p-value where `trials` is fixed beforehand."""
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


def fewest_labels(max_error: float, risk: float = RISK) -> int:
    """No test can show a bound with fewer, even if none is wrong. It is 59 for 5%."""
    return math.ceil(math.log(risk) / math.log1p(-max_error))
