"""A model of which run of tokens holds each field, fitted in milliseconds on a handful of documents.

A run scores the weights of its first token's features, its last token's, and those of each token in it. Its
probability is the softmax of that over every run in the document, and "none". This is a conditional random
field with one segment, so prefix sums give all the runs' scores in linear time.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from assay.readers.layout.features import Ids

Floats: TypeAlias = NDArray[np.float64]
TokenRun: TypeAlias = tuple[int, int]
"""The first token and the last."""

_ROLES = 3  # A token is scored as a run's first, as one inside it, and as its last.

_STEPS = 10  # Of gradient descent. Stopping this early keeps a few samples from being learned by heart.
_EDGE_RATE = 0.15  # The learning rate for a run's first and last token.
_INSIDE_RATE = 0.02  # Lower, because these weights add up over every token of a run.
_NONE_RATE = 10  # Higher, because "none" has one weight, where a run has the sum of hundreds.
_DECAY = 0.01  # The L2 penalty, which pulls each weight towards zero.
_DAMP = 1.0  # Adagrad's starting divisor. From zero, the faintest feature would take a full first step.
_PADDING = -1e4  # The score past the end of a shorter sample, so that no run reaches there.
_LENGTH_COST = 0.5  # Taken off for each token, so that with nothing learned a short run is likelier.
_ENDS_COMPARED = 8  # So many likeliest first tokens are paired with so many last ones.


@dataclass(frozen=True, kw_only=True)
class Sample:
    features: Ids
    weight: float
    runs: Sequence[Sequence[TokenRun] | None]
    """For each field, every run that prints its value. Empty if it has none, and None if that is unknown."""


def likely_runs(samples: Sequence[Sample], features: Ids) -> list[dict[TokenRun | None, float]]:
    """For each field, the probability of its likeliest runs in a new document, and of there being none."""
    rows = _one_hot(np.concatenate([*(each.features for each in samples), features]))
    token_count = len(features)
    weights, none = _fit(rows[:-token_count], samples)
    scores = np.asarray(rows[-token_count:] @ weights, np.float64)
    lattice = _Lattice(scores.reshape(1, token_count, _ROLES, -1), none)
    return [lattice.likeliest(field) for field in range(len(none))]


def _one_hot(features: Ids) -> csr_array:
    """A row for each token and a column for each distinct feature, with a 1 where the token has it."""
    token_count, per_token = features.shape
    distinct, columns = np.unique(features, return_inverse=True)
    ones = np.ones(features.size, np.float32)
    row_starts = np.arange(0, features.size + 1, per_token)
    return csr_array((ones, columns.ravel(), row_starts), shape=(token_count, len(distinct)))


class _RightRuns:
    """What the reviews say, as arrays."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        shape = len(samples), len(samples[0].runs)
        self.weight = np.zeros(shape)
        """By sample and field. It is 0 where the value is unknown, so that nothing is learned from it."""
        self.is_none = np.zeros(shape, bool)
        right_runs = []
        for number, sample in enumerate(samples):
            for field, runs in enumerate(sample.runs):
                if runs is not None:
                    self.weight[number, field] = sample.weight
                    self.is_none[number, field] = not runs
                    right_runs += [(number, field, first, last) for first, last in runs]
        self.runs = np.array(right_runs, int).reshape(-1, 4).T
        """Four arrays with an entry for each right run: its sample, field, first token and last token."""


def _fit(rows: csr_array, samples: Sequence[Sample]) -> tuple[NDArray[np.float32], Floats]:
    """The weight of each feature in each role for each field, and each field's score for "none".

    It raises the likelihood of any run that prints the reviewed value. The gradient for a token is how
    probable the model finds its role, less how probable that is once the right runs are known. Adagrad
    divides each step by the gradients so far, so a rare label learns as fast as a common shape.
    """
    truth = _RightRuns(samples)
    field_count = len(samples[0].runs)
    lengths = np.array([len(each.features) for each in samples])
    is_token = np.arange(lengths.max()) < lengths[:, None]  # All samples are padded to the longest.
    scores = np.full((*is_token.shape, _ROLES, field_count), _PADDING)

    weights = np.zeros((rows.shape[1], _ROLES * field_count), np.float32)
    none = np.zeros(field_count)
    squared_gradients = np.full_like(weights, _DAMP**2)
    rates = np.repeat(np.array([_EDGE_RATE, _INSIDE_RATE, _EDGE_RATE], np.float32), field_count)
    for _ in range(_STEPS):
        scores[is_token] = (rows @ weights).reshape(-1, _ROLES, field_count)
        lattice = _Lattice(scores, none)
        errors = (lattice.expected() - lattice.given(*truth.runs)) * truth.weight[:, None, None, :]
        token_errors = errors[is_token].reshape(-1, _ROLES * field_count).astype(np.float32)
        gradient = rows.T @ token_errors + _DECAY * weights
        squared_gradients += gradient**2
        weights -= rates * gradient / np.sqrt(squared_gradients)
        none_errors = (lattice.of_none() - truth.is_none) * truth.weight
        none -= none_errors.sum(axis=0) / truth.weight.sum(axis=0) * _NONE_RATE
    return weights, none


class _Lattice:
    """Every run of every document. Arrays are by document, token and field, and scores are logarithms.

    The run from token i to token j scores first[i] + (inside[i] + ... + inside[j]) + last[j]. With `through`
    as the running sum of `inside`, the bracket is through[j] - through[i] + inside[i]. So the score parts
    into opens[i] + closes[j], and a sum over all pairs becomes two running sums.
    """

    def __init__(self, scores: Floats, none: Floats) -> None:
        first, inside, last = scores[:, :, 0], scores[:, :, 1] - _LENGTH_COST, scores[:, :, 2]
        through = inside.cumsum(axis=1)
        self._opens = first - through + inside
        self._closes = last + through
        # All the ways to open at or before a token, and to close at or after it.
        self._opened = np.logaddexp.accumulate(self._opens, axis=1)
        self._closed = np.logaddexp.accumulate(self._closes[:, ::-1], axis=1)[:, ::-1]
        self._none = none
        all_runs = np.logaddexp.reduce(self._opened + self._closes, axis=1)
        self._total = np.logaddexp(all_runs, none)  # The softmax's divisor.

    def of_none(self) -> Floats:
        return np.exp(self._none - self._total)

    def expected(self) -> Floats:
        """The probability that each token is the first, is inside, and is the last."""
        total = self._total[:, None]
        firsts = np.exp(self._opens + self._closed - total)
        lasts = np.exp(self._opened + self._closes - total)
        return _with_inside(firsts, lasts)

    def given(self, document: Ids, field: Ids, first: Ids, last: Ids) -> Floats:
        """As `expected`, if it is known that one of these runs is right."""
        scores = self._opens[document, first, field] + self._closes[document, last, field]
        totals = np.full(self._total.shape, -np.inf)
        np.logaddexp.at(totals, (document, field), scores)
        shares = np.exp(scores - totals[document, field])
        firsts, lasts = np.zeros_like(self._opens), np.zeros_like(self._opens)
        np.add.at(firsts, (document, first, field), shares)
        np.add.at(lasts, (document, last, field), shares)
        return _with_inside(firsts, lasts)

    def likeliest(self, field: int) -> dict[TokenRun | None, float]:
        """In the first document."""
        by_role = self.expected()[0, :, :, field]
        firsts, _, lasts = (-by_role).argsort(axis=0)[:_ENDS_COMPARED].T.tolist()
        opens, closes = self._opens[0, :, field], self._closes[0, :, field] - self._total[0, field]
        chances: dict[TokenRun | None, float] = {None: float(self.of_none()[0, field])}
        for first in firsts:
            for last in lasts:
                if first <= last:
                    chances[first, last] = float(np.exp(opens[first] + closes[last]))
        return chances


def _with_inside(firsts: Floats, lasts: Floats) -> Floats:
    """A token is inside the run if that has opened by it, and has not closed before it."""
    inside = (firsts - lasts).cumsum(axis=1) + lasts
    return np.stack([firsts, inside, lasts], axis=2)
