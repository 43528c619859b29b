"""The classifier of one contract: a regression for each of its choices, on one set of reviews."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from assay.evidence.embeddings.messages import READ_WHOLE, MessageEncoder, message_encoder
from assay.learning.choices.features import SPELLING_WIDTH, Vector, meanings_of, spelt_alike, vector_of
from assay.learning.choices.fields import ChoiceField, is_message
from assay.learning.choices.ranking import Ranking, can_teach
from assay.learning.choices.regression import Floats, Indexes, Regression
from assay.learning.likeness import is_copy

_MAY_BE_A_COPY = 0.5
"""A copy has nine words in ten of a document, so the cosine of their spellings is far above this."""
_STRANGEST = 0.02
"""A document is unlike the reviews if its nearest one is further than that of all but this share of them."""


@dataclass(frozen=True, kw_only=True)
class Sample:
    """A reviewed document, as the classifier learns from it."""

    text: str
    labels: Sequence[int | None]
    """For each field, as `ChoiceField.label_of` gives it."""
    vector: Vector


class Classifier:
    """Building one and asking it both block. Any thread may ask it."""

    def __init__(self, fields: Sequence[ChoiceField], samples: Sequence[Sample], encoder: MessageEncoder):
        """`samples` has the oldest first."""
        # A text that was reviewed twice would foretell itself when held out. Its last review stands.
        samples = list({" ".join(each.text.casefold().split()): each for each in samples}.values())
        self._encoder = encoder
        self._texts = [each.text for each in samples]
        self._vectors = _stacked([each.vector for each in samples], encoder)
        self._regressions: list[tuple[Regression, Vector]] = []
        cosines = self._vectors @ self._vectors.T
        to_nearest = (cosines - np.eye(len(cosines))).max(axis=1, initial=0)
        self._least_likeness = float(np.quantile(to_nearest, _STRANGEST)) if samples else 0
        self._are_mostly_cut = 2 * sum(map(_is_cut, self._texts)) >= len(samples)
        for index, field in enumerate(fields):
            known = {row: each.labels[index] for row, each in enumerate(samples)}
            known = {row: label for row, label in known.items() if label is not None}
            rows, labels = np.array(list(known), np.intp), np.array(list(known.values()), np.intp)
            if field.has_topics or can_teach(np.bincount(labels, minlength=1).tolist()):
                names = _names_of(tuple(filter(None, field.meanings)), encoder)
                to_names = (self._vectors @ names.T)[rows]
                among_all = np.block([[cosines[np.ix_(rows, rows)], to_names], [to_names.T, names @ names.T]])
                self._regressions.append(
                    (Regression.fit(field, rows, labels, among_all.astype(float)), names)
                )

    @property
    def size(self) -> int:
        """Roughly the bytes that it and its samples take."""
        of_regressions = sum(each.inverse.nbytes + 5 * each.by_names.nbytes for each, _ in self._regressions)
        return sum(map(len, self._texts)) + 2 * self._vectors.nbytes + of_regressions

    def rank(self, text: str, *, without_copies: bool = False) -> dict[str, Ranking]:
        """By path, for the fields of which it has something to say."""
        regressions, copies = self._regressions, np.array([], np.intp)
        if without_copies and regressions:
            copies = self._copies_of(text)
            regressions = [(each.without(copies), names) for each, names in regressions]
        speaking = []
        for regression, names in regressions:
            if can_teach(regression.counts) or regression.field.goes_by_names(text):
                speaking.append((regression, names))
        if not speaking:
            return {}
        [meaning] = meanings_of([text], self._encoder) if is_message(text) else [b""]
        vector = vector_of(text, meaning, self._encoder)
        to_reviews = _cosines(self._vectors, vector)
        is_alike = np.delete(to_reviews, copies).max(initial=0) >= self._least_likeness
        # The start of a long mail may be all greeting. Only reviews that are as long show what it is worth.
        is_familiar = bool(is_alike) and (self._are_mostly_cut or not (meaning and _is_cut(text)))
        rankings = {}
        for each, names in speaking:
            ranking = each.rank(to_reviews, _cosines(names, vector), by_meaning=bool(meaning))
            rankings[each.field.path] = replace(ranking, is_familiar=is_familiar or not ranking.is_taught)
        return rankings

    def _copies_of(self, text: str) -> Indexes:
        likeness = spelt_alike(self._vectors, vector_of(text, b"", self._encoder))
        suspects = np.flatnonzero(likeness > _MAY_BE_A_COPY)
        return np.array([row for row in suspects if is_copy(text, self._texts[row])], np.intp)


def rank_by_names(fields: Sequence[ChoiceField], text: str) -> dict[str, Ranking]:
    """With no reviews. No embedding model is loaded unless there is something to say."""
    fields = [each for each in fields if each.goes_by_names(text)]
    return Classifier(fields, (), message_encoder()).rank(text) if fields else {}


@lru_cache(maxsize=32)  # At most 6 MB each.
def _names_of(names: tuple[str, ...], encoder: MessageEncoder) -> Vector:
    meanings = meanings_of(names, encoder, are_names=True)
    return _stacked([vector_of(*each, encoder) for each in zip(names, meanings, strict=True)], encoder)


def _is_cut(text: str) -> bool:
    return len(text) > READ_WHOLE and is_message(text)


def _stacked(vectors: Sequence[Vector], encoder: MessageEncoder) -> Vector:
    return np.array(vectors, np.float32).reshape(len(vectors), SPELLING_WIDTH + encoder.width)


def _cosines(vectors: Vector, vector: Vector) -> Floats:
    return (vectors @ vector).astype(float)
