"""One field's classifier: kernel ridge regression, with chances that are measured on held-out reviews.

Each choice gets two scores. The first is how near the document is to the choice's name. The second is a
regression on the reviews, which aims at 1 for a review's own choice and 0 for the others. Each name counts as
one more review there, so a choice that has none yet can still be reached.

A softmax of the two scores' weighted sum gives the chances. The weights are fitted on what each review gets
when it is held out. So where neither score tells the choices apart, as with a priority that hangs on a "not",
both weights come out near 0, the chances are even, and the classifier sways nothing.

Ridge regression is used since holding out takes no new fit. With G the inverse of the kernel matrix and
A = G Y, a held-out row would get Y − A / diag(G): Rasmussen and Williams, Gaussian Processes for Machine
Learning, equation 5.12.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from assay.learning.choices.fields import ChoiceField
from assay.learning.choices.ranking import Guess, Ranking, can_teach

Floats: TypeAlias = NDArray[np.floating]
Indexes: TypeAlias = NDArray[np.intp]

_RIDGE = 0.1
"""How far a review's label is taken to be noise."""
_NEAREST_NAMES = 10
_CROWDING = 0.35
"""A name that is near many others, such as `card payment`, is near many messages too. So its score loses this
much of its mean cosine to the nearest names."""
_SHRINKAGE = 2
"""The regression gives a choice with n rows about n / (n + 2) of its due, so rare ones would seldom win."""
_USUAL_WEIGHTS = (15.0, 1.5)
"""Of the two scores, for choices that are topics: a name that is nearer by 0.1 is about 5 times as likely.
Any other field's weights start from 0, and only reviews can raise them."""
_WEIGHT_SPREAD = 5.0
_FEW_REVIEWS = 4
"""Choices with up to so many weigh by their reviews. One with a single review has none when that is held out,
so to make it count for more would hide what reviews are worth."""
_MOST_NEWTON_STEPS = 50


@dataclass(frozen=True, kw_only=True)
class Regression:
    field: ChoiceField
    rows: Indexes
    """Which of the classifier's reviews teach this field."""
    labels: Indexes
    """The choice that each of those has."""
    by_names: Floats
    """The first score of each of those, for each choice."""
    crowding: Floats
    """What each name's cosine loses."""
    inverse: Floats
    """G, over those reviews and then the names."""

    @classmethod
    def fit(cls, field: ChoiceField, rows: Indexes, labels: Indexes, cosines: Floats) -> "Regression":
        """`cosines` are between every two of the reviews at `rows` and the field's names, in that order."""
        to_names = cosines[:, len(rows) :]
        crowding = _crowding(to_names[len(rows) :]) if field.has_topics else np.zeros(to_names.shape[1])
        return cls(
            field=field,
            rows=rows,
            labels=labels,
            by_names=_name_scores(field, to_names[: len(rows)] - crowding),
            crowding=crowding,
            inverse=np.linalg.inv(_kernel(cosines) + _RIDGE * np.eye(len(cosines))),
        )

    def without(self, rows: Indexes) -> "Regression":
        """Just as if those reviews had never been made, by the formula for the inverse of a block."""
        is_kept = ~np.isin(self.rows, rows)
        if is_kept.all():
            return self
        gone = np.flatnonzero(~is_kept)
        kept = np.setdiff1d(np.arange(len(self.inverse)), gone)
        between = self.inverse[np.ix_(kept, gone)]
        lost = between @ np.linalg.solve(self.inverse[np.ix_(gone, gone)], between.T)
        return replace(
            self,
            rows=self.rows[is_kept],
            labels=self.labels[is_kept],
            by_names=self.by_names[is_kept],
            inverse=self.inverse[np.ix_(kept, kept)] - lost,
        )

    @cached_property
    def counts(self) -> list[int]:
        """How many reviews have each choice."""
        return [int(each) for each in np.bincount(self.labels, minlength=len(self.field.values))]

    def rank(self, to_reviews: Floats, to_names: Floats, *, by_meaning: bool) -> Ranking:
        """From a document's cosines to all of the classifier's reviews, and to the field's names."""
        by_names = _name_scores(self.field, to_names[None] - self.crowding)[0]
        shrunk = _kernel(np.concatenate([to_reviews[self.rows], to_names])) @ self._coefficients
        by_reviews = _unshrunk(shrunk, self._targets.sum(axis=0))
        chances = _softmax(np.stack([by_names, by_reviews], axis=-1) @ self._weights)
        second, first = np.sort(by_names)[-2:]
        leads = by_names - np.where(by_names == first, second, first)
        guesses = []
        for index in np.argsort(-chances, kind="stable"):
            is_named = bool(self.field.meanings[index])
            guesses.append(
                Guess(
                    value=self.field.values[index],
                    chance=float(chances[index]),
                    reviews=self.counts[index],
                    is_named=is_named,
                    nearness=float(leads[index]) if is_named and by_meaning else 0,
                )
            )
        return Ranking(tuple(guesses))

    @cached_property
    def _targets(self) -> Floats:
        targets: Floats = np.eye(len(self.field.values))[np.concatenate([self.labels, _named(self.field)])]
        return targets

    @cached_property
    def _coefficients(self) -> Floats:
        return self.inverse @ self._targets

    @cached_property
    def _held_out(self) -> Floats:
        """Both scores of each choice, for each review, as if that review had not been made."""
        shrunk = self._targets - self._coefficients / np.diag(self.inverse)[:, None]
        by_reviews = _unshrunk(shrunk, self._targets.sum(axis=0) - self._targets)
        return np.stack([self.by_names, by_reviews[: len(self.rows)]], axis=-1)

    @cached_property
    def _importance(self) -> Floats:
        """Each choice counts alike, or always to say the commonest would pass for skill.

        They sum to Kish's effective sample size: 98 of `false` and 2 of `true` are worth only 17 reviews.
        """
        shares: Floats = 1 / np.maximum(self.counts, _FEW_REVIEWS)[self.labels]
        return shares * float(shares.sum() / (shares @ shares))

    @cached_property
    def _weights(self) -> Floats:
        """Those that make the held-out reviews likeliest, with a normal prior around the usual ones."""
        weights = prior = np.array(_USUAL_WEIGHTS if self.field.has_topics else (0.0, 0.0))
        if not can_teach(self.counts):
            return prior
        scores, importance = self._held_out, self._importance
        of_labels = scores[np.arange(len(scores)), self.labels]

        def loss(at: Floats) -> float:
            misfit = np.log(np.exp(scores @ at).sum(axis=1)) - of_labels @ at
            return float(importance @ misfit + np.sum((at - prior) ** 2) / _WEIGHT_SPREAD**2 / 2)

        for _ in range(_MOST_NEWTON_STEPS):
            chances = _softmax(scores @ weights)
            expected = (chances[:, None] @ scores)[:, 0]
            gradient = importance @ (expected - of_labels) + (weights - prior) / _WEIGHT_SPREAD**2
            apart = (scores - expected[:, None]).reshape(-1, 2)
            curvature = (apart.T * (importance[:, None] * chances).ravel()) @ apart
            step = np.linalg.solve(curvature + np.eye(2) / _WEIGHT_SPREAD**2, gradient)
            before = loss(weights)
            while np.abs(step).max() > 1e-3 and loss(weights - step) > before:
                step /= 2
            weights = weights - step
            if np.abs(step).max() <= 1e-3:
                break
        # Holding a review out lowers its own choice's score a little, which is no reason to turn scores over.
        return np.array([max(each, 0) for each in weights])


def _named(field: ChoiceField) -> Indexes:
    return np.flatnonzero([bool(each) for each in field.meanings])


def _name_scores(field: ChoiceField, cosines: Floats) -> Floats:
    """How much nearer each document is to each name than to the average one. It is 0 for `other` or null."""
    scores = np.zeros((len(cosines), len(field.values)))
    if cosines.size:
        scores[:, _named(field)] = cosines - cosines.mean(axis=1, keepdims=True)
    return scores


def _crowding(among_names: Floats) -> Floats:
    nearest = np.sort(among_names, axis=1)[:, -_NEAREST_NAMES - 1 : -1]  # The last is the name itself.
    crowding: Floats = _CROWDING * nearest.mean(axis=1)
    return crowding


def _unshrunk(by_reviews: Floats, rows_by_choice: Floats) -> Floats:
    return by_reviews * (1 + _SHRINKAGE / np.maximum(rows_by_choice, 1))


def _kernel(cosines: Floats) -> Floats:
    """The Gaussian kernel, e to the minus squared distance, for vectors of length 1."""
    return np.exp(2 * (cosines - 1))


def _softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    chances: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return chances
