"""The words in a picture of a page. It needs the `ocr` extra."""

import cmath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import median
from typing import Any

from PIL.Image import Image
from rapidocr import RapidOCR

from assay.documents.pieces import Mark, Piece, PrintedPage, Rectangle, TextRun, Unread

# The recogniser's confidence, from 0 to 1.
_LEGIBLE = 0.5
_SURE = 0.8
_UPRIGHT = 0.9

_ILLEGIBLE_SHARE = 0.1  # A few specks and scribbles are on any scan.


@dataclass(frozen=True)
class _RecognisedLine:
    text: str
    confidence: float
    corners: list[complex]  # Clockwise from the top left.
    marks: list[Mark]

    @property
    def baseline(self) -> complex:
        return self.corners[1] - self.corners[0]

    @property
    def length(self) -> float:
        return max(abs(self.baseline), abs(self.corners[3] - self.corners[0]))


def recognise(image: Image, index: int, width: float | None = None) -> Iterator[Piece]:
    """Bounds are in pixels, or in units of which the image is `width` wide."""
    scale = width / image.width if width else 1
    turn, lines = _read_upright(image, scale)
    legible = [line for line in lines if line.confidence >= _LEGIBLE]
    if sum(line.length for line in legible) < (1 - _ILLEGIBLE_SHARE) * sum(line.length for line in lines):
        yield Unread(f"Part of page {index + 1} is illegible. Send a sharper scan.")
    long = [line for line in legible if len(line.text) > 8]
    skew = median(cmath.phase(line.baseline) for line in long) if long else 0
    level = cmath.rect(1, -skew)
    runs = [
        TextRun(line.text, _around([at * level for at in line.corners]), line.marks, is_loose=True)
        for line in legible
    ]
    across, down = image.size[::-1] if turn % 180 else image.size
    yield PrintedPage(
        index=index, width=across * scale, height=down * scale, runs=runs, turn=turn, is_scanned=True
    )


def _read_upright(image: Image, scale: float) -> tuple[int, list[_RecognisedLine]]:
    """The turn at which the page reads best, and its lines. Most pages take one try."""
    tries = {0: _read(image, scale)}
    for turn in (90, 270) if _is_sideways(tries[0]) else (180,):
        if max(map(_clarity, tries.values())) < _UPRIGHT:
            tries[turn] = _read(image.rotate(turn, expand=True), scale)
    return max(tries.items(), key=lambda tried: _clarity(tried[1]))


def _is_sideways(lines: list[_RecognisedLine]) -> bool:
    return 2 * sum(abs(line.baseline) for line in lines) < sum(line.length for line in lines)


def _clarity(lines: list[_RecognisedLine]) -> float:
    if _is_sideways(lines):
        return 0
    total = sum(line.length for line in lines)
    return sum(line.confidence * line.length for line in lines) / total if total else 1


def _read(image: Image, scale: float) -> list[_RecognisedLine]:
    result = _engine()(image)
    if not getattr(result, "txts", None):
        return []
    return [
        _RecognisedLine(
            " ".join(text.split()), confidence, _points(corners, scale), list(_marks(words, scale))
        )
        for text, confidence, corners, words in zip(
            result.txts, result.scores, result.boxes, result.word_results, strict=True
        )
    ]


def _marks(words: Sequence[tuple[str, float, Any]], scale: float) -> Iterator[Mark]:
    for text, confidence, corners in words:
        yield Mark(text, _around(_points(corners, scale)), bool(confidence < _SURE))


def _points(corners: Any, scale: float) -> list[complex]:
    return [complex(x, y) * scale for x, y in corners]


def _around(points: list[complex]) -> Rectangle:
    across, down = [point.real for point in points], [point.imag for point in points]
    return Rectangle(min(across), min(down), max(across), max(down))


@cache
def _engine() -> Any:
    return RapidOCR(
        params={
            "Global.use_cls": False,  # It turns upright lines over, too.
            "Global.return_word_box": True,
            "Global.text_score": 0.0,  # Or unsure lines vanish without a word.
            "Global.max_side_len": 16_000,  # Or a long receipt is shrunk until it can't be read.
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )
