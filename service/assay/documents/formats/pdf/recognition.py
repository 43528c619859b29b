"""What OCR reads in a page, or in an area of one, put in its place among the text."""

import math
from collections.abc import Iterator
from dataclasses import replace
from hashlib import blake2b

import numpy as np

from assay.documents.formats.pdf.canvas import Canvas
from assay.documents.formats.pdf.geometry import boxes_of, lie_in
from assay.documents.formats.pictures import MAX_PIXELS, read_picture, read_scan
from assay.documents.pieces import Mark, Piece, PrintedPage, Rectangle, TextRun, Unread

_OCR_SCALE = 200 / 72
_SMALLEST_AREA = 4  # Points.


class InkReader:
    """Reads parts of the pages of one file, as they are drawn at the time."""

    def __init__(self, languages: str | None) -> None:
        self._languages = languages
        self._read: dict[bytes, list[Piece]] = {}
        """By the picture's digest, since a logo comes again on every page."""

    def read_page(self, canvas: Canvas) -> Iterator[Piece]:
        """A scan may lie any way up, and the page that is given back is then turned."""
        whole = canvas.whole
        scale = _scale_for(whole)
        for piece in read_scan(canvas.picture(whole, scale), canvas.index, self._languages):
            yield _placed(piece, scale, whole) if isinstance(piece, PrintedPage) else piece

    def read_area(self, canvas: Canvas, area: Rectangle, *, is_small: bool = False) -> Iterator[Piece]:
        """Words are given their places on the page as it lies."""
        if min(area.width, area.height) < _SMALLEST_AREA:
            return
        scale = _scale_for(area)
        picture = canvas.picture(area, scale)
        digest = blake2b(picture.tobytes()).digest()
        if digest not in self._read:
            self._read[digest] = list(read_picture(picture, canvas.index, self._languages, is_small=is_small))
        for piece in self._read[digest]:
            if isinstance(piece, PrintedPage):
                yield _placed(unturned(piece), scale, area)
            elif isinstance(piece, Unread):
                yield piece


def _scale_for(area: Rectangle) -> float:
    return min(_OCR_SCALE, math.sqrt(MAX_PIXELS / (area.width * area.height)))


def _placed(page: PrintedPage, scale: float, area: Rectangle) -> PrintedPage:
    """From the pixels of a picture of `area` to points on the page."""

    def place(box: Rectangle) -> Rectangle:
        return Rectangle(*(edge / scale + origin for edge, origin in zip(box, area[:2] * 2, strict=True)))

    runs = []
    for run in page.runs:
        marks = [mark._replace(bounds=place(mark.bounds)) for mark in run.marks]
        runs.append(run._replace(bounds=place(run.bounds), marks=marks))
    return replace(page, width=page.width / scale, height=page.height / scale, runs=runs)


def unturned(page: PrintedPage) -> PrintedPage:
    """A scan as it lay before it was turned upright. Its lines then run at an angle."""
    if not page.turn:
        return page

    def turn_back(box: Rectangle) -> Rectangle:
        width, height = page.width, page.height
        for _ in range(page.turn // 90):
            box = Rectangle(height - box.bottom, box.left, height - box.top, box.right)
            width, height = height, width
        return box

    runs = []
    for run in page.runs:
        marks = [mark._replace(bounds=turn_back(mark.bounds)) for mark in run.marks]
        runs.append(run._replace(marks=marks, angle=page.turn))
    width, height = (page.height, page.width) if page.turn % 180 else (page.width, page.height)
    return replace(page, width=width, height=height, runs=runs, turn=0)


def not_among(recognised: list[TextRun], known: list[Rectangle]) -> Iterator[TextRun]:
    """The text layer is exact, so OCR adds only the words that lie outside it."""
    boxes = boxes_of(known)

    def is_new(mark: Mark) -> bool:
        left, top, right, bottom = mark.bounds
        across, down = (left + right) / 2, (top + bottom) / 2
        is_within = (
            (boxes[:, 0] < across) & (across < boxes[:, 2]) & (boxes[:, 1] < down) & (down < boxes[:, 3])
        )
        return not (is_within | lie_in(boxes, np.array(mark.bounds))).any()

    for run in recognised:
        new = list(filter(is_new, run.marks))
        if len(new) == len(run.marks):
            yield run
        else:
            yield from (TextRun(mark.text, mark.bounds, [mark], is_loose=True) for mark in new)
