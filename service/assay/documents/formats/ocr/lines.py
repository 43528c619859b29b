"""A line of print, and what OCR made of it."""

from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from PIL.Image import Image

from assay.documents.formats.ocr.classifier import KINDS, Ink, Matrix
from assay.documents.formats.ocr.scripts import Script

# OCR's confidence, from 0 to 1.
LEGIBLE = 0.5
SURE = 0.8
CERTAIN = 0.97


class Word(NamedTuple):
    text: str
    start: float
    end: float
    """From 0 at the left of its line to 1 at the right."""
    confidence: float

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    @property
    def width(self) -> float:
        return self.end - self.start

    @property
    def is_doubtful(self) -> bool:
        return self.confidence < SURE

    def doubted(self) -> "Word":
        return self._replace(confidence=min(self.confidence, (LEGIBLE + SURE) / 2))


def confidence_of(words: list[Word]) -> float:
    return fmean([word.confidence for word in words], [len(word.text) for word in words]) if words else 0


@dataclass(frozen=True, kw_only=True, eq=False)
class Line:
    corners: list[complex]
    """On the page, clockwise from the top left of the strip."""
    strip: Image
    """The line, cut out and laid level."""
    kinds: Matrix
    """For each slice of the strip from the left, the probability of each of `KINDS`."""
    text: str
    words: list[Word]
    confidence: float

    @property
    def baseline(self) -> complex:
        return self.corners[1] - self.corners[0]

    @property
    def length(self) -> float:
        return abs(self.baseline)

    @property
    def is_vertical(self) -> bool:
        return abs(self.baseline.imag) > abs(self.baseline.real)

    @property
    def aspect(self) -> float:
        return self.strip.width / self.strip.height

    @property
    def foreignness(self) -> Matrix:
        """For each slice, the probability that it is in a script that RapidOCR can't read."""
        sums: Matrix = self.kinds[:, len(Ink) :].sum(axis=1)
        return sums

    def doubted(self) -> "Line":
        return replace(self, words=[word.doubted() for word in self.words])

    def foreignness_of(self, word: Word) -> float:
        return float(self.kinds[self.slices_of(word), len(Ink) :].sum(axis=1).mean())

    def share_of(self, kind: Ink | Script) -> float:
        return float(self.kinds[:, KINDS.index(kind)].mean())

    def slices_of(self, word: Word) -> slice:
        first = min(int(word.start * len(self.kinds)), len(self.kinds) - 1)
        return slice(first, max(first + 1, round(word.end * len(self.kinds))))

    def corners_of(self, word: Word) -> list[complex]:
        top_left, top_right, bottom_right, bottom_left = self.corners
        sides = ((top_left, top_right), (bottom_left, bottom_right))
        return [left + (right - left) * edge for left, right in sides for edge in (word.start, word.end)]
