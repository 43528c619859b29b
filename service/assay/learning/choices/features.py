"""A text as one vector of length 1: what it means, and how it is spelt.

Spelling is the set of its words' runs of three to five letters, so `refunded` is near `refund` in any
language with no stemmer. No run is weighed by how rare it is among the reviews. A vector thus depends on its
own text alone, and a review that is left out leaves no trace in the others.
"""

import re
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from assay.evidence.embeddings.messages import MessageEncoder
from assay.learning.likeness import words_in

Vector: TypeAlias = NDArray[np.float32]

SPELLING_WIDTH = 4096
_SPELLING_SHARE = 0.15
"""Of the cosine between two messages. The rest is their meaning."""
_RUN_LENGTHS = (3, 4, 5)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
"""2^64 over the golden ratio. Multiplying by it spreads like numbers over all of the top bits."""
_CURRENCY_SIGN = re.compile(r"[$£¥\u20a0-\u20c0]")
_NUMBER = re.compile(r"\d+")


def meanings_of(texts: Sequence[str], encoder: MessageEncoder, *, are_names: bool = False) -> list[bytes]:
    """As they are stored, so that a new one reads just as a stored one does. Empty with no model."""
    # Names are too short to tell their language, and all of a field's must be measured alike.
    vectors = encoder.encode(texts, as_english=are_names)
    return [each.astype("<f2").tobytes() for each in vectors] if vectors else [b""] * len(texts)


def vector_of(text: str, meaning: bytes, encoder: MessageEncoder) -> Vector:
    """With no `meaning`, it is all spelling."""
    vector = np.zeros(SPELLING_WIDTH + encoder.width, np.float32)
    vector[:SPELLING_WIDTH] = _spelling_of(text)
    if meaning:
        vector *= _SPELLING_SHARE**0.5
        vector[SPELLING_WIDTH:] = (1 - _SPELLING_SHARE) ** 0.5 * np.frombuffer(meaning, "<f2").astype("f")
    return vector


def spelt_alike(vectors: Vector, vector: Vector) -> Vector:
    """The cosine between the spelling of each of `vectors` and that of `vector`."""
    theirs, ours = vectors[:, :SPELLING_WIDTH], vector[:SPELLING_WIDTH]
    lengths = np.sqrt(np.einsum("ij,ij->i", theirs, theirs) * (ours @ ours))
    cosines: Vector = theirs @ ours / np.maximum(lengths, 1e-9)
    return cosines


def _spelling_of(text: str) -> Vector:
    """The hashing trick: each run adds 1 or −1 at a place of its own, so that collisions cancel out."""
    words = words_in(text).union(_CURRENCY_SIGN.findall(text))
    padded = _NUMBER.sub("0", f" {' '.join(words)} ")  # One amount or date is as good as another.
    letters = np.frombuffer(padded.encode("utf-32-le", "replace"), "<u4").astype(np.uint64)
    is_gap = letters == ord(" ")
    hashes, is_in_a_word, found = letters * _MIXER, np.ones(len(letters), bool), []
    for length in range(2, max(_RUN_LENGTHS) + 1):
        hashes = ((hashes ^ (hashes >> np.uint64(32)))[:-1] + letters[length - 1 :]) * _MIXER
        is_in_a_word = is_in_a_word[:-1]
        if length in _RUN_LENGTHS:  # A run may start or end with a gap, and has none within.
            is_in_a_word &= ~is_gap[length - 2 : -1]
            found.append(hashes[is_in_a_word])
    runs = np.unique(np.concatenate(found))
    places = ((runs >> np.uint64(40)) % np.uint64(SPELLING_WIDTH)).astype(np.intp)
    sums = np.bincount(places, np.where(runs >> np.uint64(63), 1.0, -1.0), SPELLING_WIDTH)
    return (sums / max(float(np.linalg.norm(sums)), 1)).astype(np.float32)
