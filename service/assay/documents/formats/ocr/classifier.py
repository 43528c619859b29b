"""What kind of print each slice of a line holds.

RapidOCR's confidence doesn't tell: it reads "Всього" as "Bcboro" and "Nguyễn" as "Nguyn", and is over 90%
sure of both. But its model sees the difference, which shows in the odds that it gives to the characters
that it didn't choose. A small convolutional network tells the kinds apart by those odds.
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

LAYERS = ((3, 1), (5, 2), (3, 5), (1, 1))
"""How many slices each takes in, and how far apart they lie. The last sees ten either side: a short word."""


def classify(odds: Matrix) -> Matrix:
    """From the probability of each character in each slice, the probability of each of `KINDS`."""
    weights = load_weights()
    inputs = (features_of(odds) - weights["mean"]) @ weights["whitening"]
    for layer, (count, step) in enumerate(LAYERS):
        padded = np.pad(inputs, ((count // 2 * step,) * 2, (0, 0)))
        scores = weights[f"bias{layer}"] + sum(
            padded[tap * step :][: len(inputs)] @ weights[f"kernel{layer}"][tap] for tap in range(count)
        )
        inputs = np.maximum(scores, 0)
    shares: Matrix = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def features_of(odds: Matrix) -> Matrix:
    """The sample, the odds of no character, and the odds of the likeliest."""
    logs = np.log(np.maximum(odds[:, ::_EVERY_NTH_CHARACTER], np.finfo(np.float32).tiny))
    return np.column_stack([logs - logs.mean(axis=1, keepdims=True), odds[:, 0], odds.max(axis=1)])


@cache
def load_weights() -> dict[str, Matrix]:
    with np.load(Path(__file__).with_name("classifier.npz")) as weights:
        return {name: values.astype(np.float32) for name, values in weights.items()}
