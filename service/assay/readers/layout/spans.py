"""A model of which run of tokens holds each field, fitted in milliseconds on a handful of documents.

A run scores the weights of its first token's features, its last token's, and those of each token in it. Its
probability is the softmax of that over every run in the document, and "none". This is a conditional random
field with one segment, so prefix sums give all the runs' scores in linear time.

A model is fitted for one new document, on only the features that this document has. That is a fraction of the
work, and it reads better: given all features, a fit explains each review by what is peculiar to it, such as
its shop's name, and has little left to learn about the rest.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from assay.readers.layout.features import Features, TokenRun
from assay.readers.layout.lattice import ROLES, Floats, Lattice, Table, by_role

_STEPS = 8  # Of gradient descent. Stopping this early keeps a few samples from being learned by heart.
_BATCH_TOKENS = 1_000  # A step reads about so many, unless that would make too many batches.
_MOST_BATCHES = 4  # So each sample is read at least twice.
_EDGE_RATE = 0.15  # The learning rate for a run's first and last token.
_INSIDE_RATE = 0.02  # Lower, because these weights add up over every token of a run.
_NONE_RATE = 10  # Higher, because "none" has one weight, where a run has the sum of hundreds.
_DAMP = 0.3  # Adagrad's starting divisor. From zero, the faintest feature would take a full first step.
_SLOTS_A_FEATURE = 32
_MOST_SLOT_BITS = 22


@dataclass(frozen=True, kw_only=True)
class Sample:
    features: Features
    weight: float
    runs: Sequence[Sequence[TokenRun] | None]
    """For each field, every run that prints its value. Empty if it has none, and None if that is unknown."""


def likely_runs(samples: Sequence[Sample], features: Features) -> list[dict[TokenRun | None, float]]:
    """For each field, the probability of its likeliest runs in a new document, and of there being none.

    The samples come nearest first. They are dealt into batches like cards, and the nearest's is read last.
    """
    vocabulary = _Vocabulary(features)
    token_count = sum(len(each.features) for each in samples)
    count = min(math.ceil(token_count / _BATCH_TOKENS), len(samples), _MOST_BATCHES)
    weights, none = _fit([_Batch(samples[first::count], vocabulary) for first in range(count)])
    return Lattice(vocabulary.one_hot(features) @ weights, np.array([len(features)]), none).likeliest()


class _Vocabulary:
    """A document's distinct features, in a hash table in which NumPy can look up a whole array at once.

    Of two features that want one slot, one is lost. That is about one in a hundred, and a token has many.
    """

    def __init__(self, features: Features) -> None:
        ordered = np.sort(features, axis=None)
        self._features = ordered[np.append(True, ordered[1:] != ordered[:-1])]
        bits = min((_SLOTS_A_FEATURE * len(self._features)).bit_length(), _MOST_SLOT_BITS)
        self._mask = 2**bits - 1
        self._columns = np.zeros(2**bits, np.int32)
        np.maximum.at(
            self._columns, self._features & self._mask, np.arange(len(self._features), dtype=np.int32)
        )

    def one_hot(self, features: Features) -> csr_array:
        """A row for each token and a column for each known feature, with a 1 where the token has it."""
        columns = self._columns.take(features & self._mask)
        is_known = self._features.take(columns) == features
        row_starts = np.append(0, is_known.sum(axis=1).cumsum()).astype(np.int32)
        entries = np.ones(row_starts[-1], np.float32), columns.compress(is_known.ravel()), row_starts
        return csr_array(entries, shape=(len(features), len(self._features)))


class _Batch:
    """Some samples, laid end to end, and what their reviews say."""

    def __init__(self, samples: Sequence[Sample], vocabulary: _Vocabulary) -> None:
        self.rows = vocabulary.one_hot(np.concatenate([each.features for each in samples]))
        self.lengths = np.array([len(each.features) for each in samples])
        shape = len(samples[0].runs), len(samples)
        self.weight = np.zeros(shape)
        """By field and sample. It is 0 where the value is unknown, so that nothing is learned from it."""
        self.is_none = np.zeros(shape, bool)
        right_runs, start = [], 0
        for number, sample in enumerate(samples):
            for field, runs in enumerate(sample.runs):
                if runs is not None:
                    self.weight[field, number] = sample.weight
                    self.is_none[field, number] = not runs
                    right_runs += [(field, number, start + first, start + last) for first, last in runs]
            start += len(sample.features)
        self.runs = np.array(right_runs, int).reshape(-1, 4).T
        """Four arrays with an entry for each right run: its field, sample, first token and last token."""


def _fit(batches: Sequence[_Batch]) -> tuple[Table, Floats]:
    """The weight of each feature in each role for each field, and each field's score for "none".

    It raises the likelihood of any run that prints the reviewed value. The gradient for a token is how
    probable the model finds its role, less how probable that is once the right runs are known. Adagrad
    divides each step by the gradients so far, so a rare label learns as fast as a common shape.
    """
    usual_weight = np.mean([batch.weight.sum(axis=1) for batch in batches], axis=0)
    field_count = len(usual_weight)
    weights = np.zeros((batches[0].rows.shape[1], ROLES * field_count), np.float32)
    none = np.zeros(field_count)
    squared_gradients = np.full_like(weights, _DAMP**2)
    rates = np.repeat(np.array([_EDGE_RATE, _INSIDE_RATE, _EDGE_RATE], np.float32), field_count)
    for steps_left in reversed(range(_STEPS)):
        batch = batches[steps_left % len(batches)]
        lattice = Lattice(batch.rows @ weights, batch.lengths, none)
        errors = (lattice.expected() - lattice.given(*batch.runs)) * batch.weight.repeat(
            batch.lengths, axis=1
        )
        gradient = batch.rows.T @ by_role(*errors)
        squared_gradients += gradient**2
        weights -= rates * gradient / np.sqrt(squared_gradients)
        none_errors = (lattice.of_none() - batch.is_none) * batch.weight
        none -= none_errors.sum(axis=1) / usual_weight * _NONE_RATE
    return weights, none
