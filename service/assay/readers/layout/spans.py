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

_STEPS = 10
_RATE = 0.15
_INSIDE_RATE = 0.02
_NONE_RATE = 10
_DECAY = 0.01
_DAMP = 1.0
_PADDING = -1e4
_LENGTH_COST = 0.5
_ENDS_COMPARED = 8


@dataclass(frozen=True, kw_only=True)
class Sample:
    features: Ids
    weight: float
    runs: Sequence[Sequence[TokenRun] | None]
    """For each field, every run that prints its value. Empty if it has none, and None if that is unknown."""


def likely_runs(samples: Sequence[Sample], features: Ids) -> list[dict[TokenRun | None, float]]:
    """For each field, the probability of its likeliest runs in a new document, and of there being none."""
    known, columns = np.unique(
        np.concatenate([*(each.features for each in samples), features]), return_inverse=True
    )
    columns = columns.reshape(-1, features.shape[1])
    rows = csr_array(
        (
            np.ones(columns.size, np.float32),
            columns.ravel(),
            np.arange(0, columns.size + 1, columns.shape[1]),
        ),
        shape=(len(columns), len(known)),
    )
    weights, none = _fit(rows[: -len(features)], samples)
    scores = np.asarray(rows[-len(features) :] @ weights, np.float64)
    lattice = _Lattice(scores.reshape(1, len(features), 3, -1), none)
    return [lattice.likeliest(field) for field in range(len(none))]


def _fit(rows: csr_array, samples: Sequence[Sample]) -> tuple[NDArray[np.float32], Floats]:
    """Adagrad on the likelihood of any run that prints the reviewed value."""
    fields, lengths = len(samples[0].runs), np.array([len(each.features) for each in samples])
    is_token = np.arange(lengths.max()) < lengths[:, None]
    weight = np.array([[each.weight * (runs is not None) for runs in each.runs] for each in samples])
    is_none = np.array([[runs is not None and not runs for runs in each.runs] for each in samples])
    truths = [
        (index, field, *run)
        for index, each in enumerate(samples)
        for field, runs in enumerate(each.runs)
        for run in runs or ()
    ]
    truth = np.array(truths, int).reshape(-1, 4).T
    weights, none = np.zeros((rows.shape[1], 3 * fields), np.float32), np.zeros(fields)
    squares = np.full_like(weights, _DAMP**2)
    scores = np.full((*is_token.shape, 3, fields), _PADDING)
    rates = np.repeat(np.array([_RATE, _INSIDE_RATE, _RATE], np.float32), fields)
    for _ in range(_STEPS):
        scores[is_token] = (rows @ weights).reshape(-1, 3, fields)
        lattice = _Lattice(scores, none)
        errors = (lattice.expected() - lattice.given(*truth)) * weight[:, None, None, :]
        gradient = rows.T @ errors[is_token].reshape(-1, 3 * fields).astype(np.float32) + _DECAY * weights
        squares += gradient**2
        weights -= rates * gradient / np.sqrt(squares)
        none -= ((lattice.of_none() - is_none) * weight).sum(0) / weight.sum(0) * _NONE_RATE
    return weights, none


class _Lattice:
    """Every run of every document. Arrays are by document, token and field."""

    def __init__(self, scores: Floats, none: Floats) -> None:
        first, inside, last = scores[:, :, 0], scores[:, :, 1] - _LENGTH_COST, scores[:, :, 2]
        through = inside.cumsum(1)
        # The run from i to j scores opens[i] + closes[j].
        self._opens, self._closes = first - through + inside, last + through
        self._opened = np.logaddexp.accumulate(self._opens, 1)
        self._closed = np.logaddexp.accumulate(self._closes[:, ::-1], 1)[:, ::-1]
        self._none = none
        self._total = np.logaddexp(np.logaddexp.reduce(self._opened + self._closes, 1), none)

    def of_none(self) -> Floats:
        return np.exp(self._none - self._total)

    def expected(self) -> Floats:
        """The probability that each token is the first, is inside, and is the last."""
        total = self._total[:, None]
        return _with_inside(
            np.exp(self._opens + self._closed - total), np.exp(self._opened + self._closes - total)
        )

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
        firsts, _, lasts = (-self.expected()[0, :, :, field]).argsort(0)[:_ENDS_COMPARED].T.tolist()
        opens, closes = self._opens[0, :, field], self._closes[0, :, field] - self._total[0, field]
        runs = [((i, j), float(np.exp(opens[i] + closes[j]))) for i in firsts for j in lasts if i <= j]
        return dict([(None, float(self.of_none()[0, field])), *runs])


def _with_inside(firsts: Floats, lasts: Floats) -> Floats:
    return np.stack([firsts, (firsts - lasts).cumsum(1) + lasts, lasts], axis=2)
