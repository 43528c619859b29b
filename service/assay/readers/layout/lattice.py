"""The probability of every run of tokens, from each token's scores, in time linear in the tokens."""

import math
from itertools import product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from assay.readers.layout.features import Ids, TokenRun

Floats: TypeAlias = NDArray[np.float64]
Table: TypeAlias = NDArray[np.float32]
"""A row for each feature or token, and a column for each role of each field."""

ROLES = 3
"""A token is scored as a run's first, as one inside it, and as its last."""

_BORDER = -1e4  # The score for running on from one document into the next, so that no run does.
_LENGTH_COST = 0.5  # Taken off for each token, so that with nothing learned a short run is likelier.
_ENDS_COMPARED = 8  # So many likeliest first tokens are paired with so many last ones.
_BLOCK = 16
_STEEPEST = 500  # A float's exponential is 0 below about -700.


class Lattice:
    """Every run of some documents, laid end to end. Arrays are by field and token, and scores are logarithms.

    The run from token i to token j scores first[i] + (inside[i] + ... + inside[j]) + last[j]. With `through`
    as the running sum of `inside`, the bracket is through[j] - through[i] + inside[i]. So the score parts
    into opens[i] + closes[j], and a sum over all pairs becomes two running sums.
    """

    def __init__(self, scores: Table, lengths: Ids, none: Floats) -> None:
        first, inside, last = scores.T.astype(np.float64, order="C").reshape(ROLES, len(none), -1)
        inside -= _LENGTH_COST
        starts = lengths.cumsum() - lengths
        through = inside.cumsum(axis=1) + _BORDER * np.arange(len(lengths)).repeat(lengths)
        self._opens = first - through + inside
        self._closes = last + through
        # All the ways to open at or before a token, and to close at or after it.
        self._opened = running_log_sums(self._opens)
        self._closed = running_log_sums(self._closes[:, ::-1])[:, ::-1]
        self._lengths = lengths
        self._none = none[:, None]
        all_runs = _log_sums(self._opened + self._closes, starts, lengths)
        self._total = np.logaddexp(all_runs, self._none)  # The softmax's divisor, by field and document.

    def of_none(self) -> Floats:
        return np.exp(self._none - self._total)

    def expected(self) -> Floats:
        """The probability that each token is the first, and that it is the last."""
        total = self._total.repeat(self._lengths, axis=1)
        return np.exp([self._opens + self._closed - total, self._opened + self._closes - total])

    def given(self, field: Ids, document: Ids, first: Ids, last: Ids) -> Floats:
        """As `expected`, if it is known that one of these runs is right."""
        scores = self._opens[field, first] + self._closes[field, last]
        totals = np.full(self._total.shape, -np.inf)
        np.logaddexp.at(totals, (field, document), scores)
        shares = np.exp(scores - totals[field, document])
        ends = np.zeros((2, *self._opens.shape))
        np.add.at(ends[0], (field, first), shares)
        np.add.at(ends[1], (field, last), shares)
        return ends

    def likeliest(self) -> list[dict[TokenRun | None, float]]:
        """By field, in a lattice of one document."""
        by_field = []
        all_firsts, all_lasts = (-self.expected()).argsort(axis=2, kind="stable")[:, :, :_ENDS_COMPARED]
        for field, (firsts, lasts) in enumerate(zip(all_firsts, all_lasts, strict=True)):
            scores = self._opens[field, firsts, None] + self._closes[field, lasts] - self._total[field]
            pairs = zip(product(firsts.tolist(), lasts.tolist()), scores.ravel().tolist(), strict=True)
            chances: dict[TokenRun | None, float] = {None: float(self.of_none()[field, 0])}
            chances |= {(first, last): math.exp(score) for (first, last), score in pairs if first <= last}
            by_field.append(chances)
        return by_field


def running_log_sums(scores: Floats) -> Floats:
    """As `np.logaddexp.accumulate` along each row, which takes a logarithm at a time and so thrice as long.

    Plain running sums of exponentials would underflow over a document, so they are taken over short blocks,
    each scaled by the highest score so far. A block that rises too steeply even for that goes the slow way.
    """
    rows, length = scores.shape
    blocks = np.full((rows, math.ceil(length / _BLOCK), _BLOCK), -np.inf)
    blocks.reshape(rows, -1)[:, :length] = scores
    peaks = np.maximum.accumulate(blocks.max(axis=2, keepdims=True), axis=1)
    sums = np.exp(np.maximum(blocks - peaks, -_STEEPEST)).cumsum(axis=2)
    before = np.full_like(peaks, -np.inf)
    before[:, 1:] = np.logaddexp.accumulate(np.log(sums[:, :-1, -1:]) + peaks[:, :-1], axis=1)
    running = np.log(sums + np.exp(before - peaks)) + peaks
    is_steep = (peaks - running)[:, :, 0] > _STEEPEST / 2
    running[is_steep] = np.logaddexp(np.logaddexp.accumulate(blocks[is_steep], axis=1), before[is_steep])
    return np.asarray(running.reshape(rows, -1)[:, :length])


def _log_sums(scores: Floats, starts: Ids, lengths: Ids) -> Floats:
    """As `np.logaddexp.reduceat` over each document's tokens, which takes several times as long."""
    peaks = np.maximum.reduceat(scores, starts, axis=1)
    shares = np.exp(scores - peaks.repeat(lengths, axis=1))
    return np.asarray(peaks + np.log(np.add.reduceat(shares, starts, axis=1)))


def by_role(firsts: Floats, lasts: Floats) -> Table:
    """With each token's share in the third role. It is inside if the run has opened by it, and not closed."""
    inside = (firsts - lasts).cumsum(axis=1) + lasts
    return np.concatenate([firsts, inside, lasts]).T.astype(np.float32, order="C")
