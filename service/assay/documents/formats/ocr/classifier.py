"""What kind of print each slice of a line holds.

RapidOCR's confidence doesn't tell: it reads "Всього" as "Bcboro" and "Nguyễn" as "Nguyn", and is over 90% sure
of both. But its model sees the difference, which shows in the odds that it gives to the characters that it
didn't choose. A network with one hidden layer tells the kinds apart by those odds.
`scripts/script_classifier.py` trains it, and must be run again if RapidOCR's model changes.
"""

from enum import Enum, auto
from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from assay.documents.formats.ocr.scripts import SCRIPTS, Script

Matrix: TypeAlias = NDArray[np.float32]


class Ink(Enum):
    """What a slice holds, if not one of `SCRIPTS`."""

    NEUTRAL = auto()  # Digits, punctuation or space, which go with any script.
    NATIVE = auto()  # Latin, Chinese or Japanese, which RapidOCR reads.
    UPSIDE_DOWN = auto()
    NOT_PRINT = auto()  # A barcode, an icon, a scribble or a texture.


KINDS: tuple[Ink | Script, ...] = (*Ink, *SCRIPTS)

# The odds of all 18,710 characters follow from 120 numbers inside the model, so a sample says as much.
_EVERY_NTH_CHARACTER = 73
_NEIGHBOURS = 3  # On each side of a slice: about one letter.


def classify(odds: Matrix) -> Matrix:
    """From the probability of each character in each slice, the probability of each of `KINDS`."""
    weights = load_weights()
    inputs = with_neighbours((features_of(odds) - weights["mean"]) @ weights["whitening"])
    hidden = np.maximum(inputs @ weights["hidden"] + weights["hidden_bias"], 0)
    scores = hidden @ weights["output"] + weights["output_bias"]
    shares: Matrix = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def features_of(odds: Matrix) -> Matrix:
    logs: Matrix = np.log(np.maximum(odds[:, ::_EVERY_NTH_CHARACTER], np.finfo(np.float32).tiny))
    logs -= logs.mean(axis=1, keepdims=True)
    return logs


def with_neighbours(slices: Matrix) -> Matrix:
    """Each slice's features, and then their mean over the slices around it."""
    padded = np.pad(slices, ((_NEIGHBOURS, _NEIGHBOURS), (0, 0)), mode="edge")
    around = np.lib.stride_tricks.sliding_window_view(padded, 2 * _NEIGHBOURS + 1, axis=0)
    return np.hstack([slices, around.mean(axis=2)])


@cache
def load_weights() -> dict[str, Matrix]:
    with np.load(Path(__file__).with_name("classifier.npz")) as weights:
        return dict(weights)
