"""Ink that no text accounts for, such as a pasted picture or outlined text."""

from collections.abc import Iterator

import numpy as np
from pypdfium2 import raw

from assay.documents.formats.pdf import native
from assay.documents.formats.pdf.canvas import Canvas, Pixels
from assay.documents.formats.pdf.geometry import BOTTOM, TOP, boxes_of, heights, lie_in, widths
from assay.documents.formats.pdf.native import Flags
from assay.documents.pieces import Rectangle

MARGIN = 8
"""Points around an area, so that OCR sees whole letters."""

# In pixels of the rough drawing.
_TILE = 8
_BUSY_TILE = 6
_FEWEST_CORNERS = 30
_LOWEST_WORD = 4
_TALLEST_LETTER = 24
_NARROWEST_WORD = 10
_RULE_STEPS = np.arange(3, 9)  # An edge that stays the same this far along is a rule's.

_FLAT = 20  # A picture whose levels of grey differ by less is blank.
_CORNER_CONTRAST = 30  # In levels of grey.
_FEWEST_SEGMENTS = 7  # In the outline of a letter.
_MOST_LONE_LETTERS = 500  # More make busy areas.
_MOST_AREAS = 6  # More are read in one go.

# As shares of the page.
_LOGO_WIDTH, _LOGO_HEIGHT = 0.4, 0.12
_LETTERHEAD = 0.15


def inked_areas(canvas: Canvas, paper: Pixels, known: list[Rectangle]) -> list[Rectangle]:
    """Where the page, drawn without its text, may still have writing. `known` ink is accounted for."""
    if paper.min() == paper.max():
        return []
    areas = _busy_areas(canvas, paper, known) + _lone_letters(canvas, known)
    # Pale or blurred letters have no corners, so every picture is looked at. But one that fills the page
    # behind its text is a letterhead, or a scan that has been read already.
    pictures = canvas.objects(raw.FPDF_PAGEOBJ_IMAGE)
    for box in canvas.boxes[pictures[~canvas.are_page_sized(pictures)]]:
        shown = paper[canvas.pixels_of(box)]
        if (
            min(shown.shape) > _LOWEST_WORD
            and max(shown.shape) > _NARROWEST_WORD
            and np.ptp(shown[1:-1, 1:-1]) > _FLAT
        ):
            areas.append(canvas.around(box[None], 0))
    return areas


def _lone_letters(canvas: Canvas, words: list[Rectangle]) -> list[Rectangle]:
    """One outlined digit has too few corners. It is a shape of a letter's size, on a line of words."""
    paths = canvas.objects(raw.FPDF_PAGEOBJ_PATH)
    wide, tall = widths(canvas.boxes[paths]), heights(canvas.boxes[paths])
    paths = paths[
        (tall > _LOWEST_WORD) & (tall < _TALLEST_LETTER) & (wide > 0.2 * tall) & (wide < 0.85 * tall)
    ]
    segments = np.array([native.segment_count(canvas.handles[path]) for path in paths.tolist()])
    paths = paths[segments >= _FEWEST_SEGMENTS]
    lines, boxes = boxes_of(words), canvas.boxes[paths[:_MOST_LONE_LETTERS]]
    return [
        canvas.around(box[None], MARGIN)
        for box in boxes
        if ((lines[:, TOP] < box[TOP]) & (box[BOTTOM] < lines[:, BOTTOM])).any()
        and not lie_in(lines, box).any()
    ]


def _busy_areas(canvas: Canvas, paper: Pixels, known: list[Rectangle]) -> list[Rectangle]:
    corners = _corners(paper)
    if np.count_nonzero(corners) < _FEWEST_CORNERS:
        return []
    for left, top, right, bottom in known:
        corners[canvas.pixels_of((left - 2, top - 2, right + 2, bottom + 2))] = False
    areas = []
    for rows, columns in _patches(corners):
        patch = corners[rows, columns]
        # A dotted or slightly tilted rule has corners too, but only two or three above one another.
        is_tall = np.count_nonzero(patch.sum(axis=0) >= _LOWEST_WORD) >= _NARROWEST_WORD / 2
        if is_tall and patch.sum() >= _FEWEST_CORNERS and patch.any(axis=0).sum() >= _NARROWEST_WORD:
            box = np.array([[columns.start, rows.start, columns.stop, rows.stop]]) / canvas.scale
            areas.append(canvas.around(box, MARGIN))
    return areas


def _corners(paper: Pixels) -> Flags:
    """The pixels at which the ink changes both across and down, except where a rule meets or ends in another.

    Letters are full of them, and a grid then has none.
    """
    change_down = np.diff(paper.astype(np.int16), axis=0)
    corners: Flags = abs(np.diff(change_down, axis=1)) >= _CORNER_CONTRAST
    rows, columns = np.nonzero(corners)
    for side in (-1, 1):
        along = (columns[:, None] + side * _RULE_STEPS).clip(0, paper.shape[1] - 1)
        edge = change_down[rows[:, None], along]
        is_on_rule = (abs(edge[:, 0]) >= _CORNER_CONTRAST / 2) & (np.ptp(edge, axis=1) < _CORNER_CONTRAST / 2)
        corners[rows[is_on_rule], columns[is_on_rule]] = False
    return corners


def _patches(corners: Flags) -> Iterator[tuple[slice, slice]]:
    """The rows and columns of each group of busy tiles that lie near one another."""
    rows, columns = np.nonzero(corners)
    width = corners.shape[1] // _TILE + 1
    counts = np.bincount(rows // _TILE * width + columns // _TILE)
    busy = {divmod(tile, width) for tile in np.flatnonzero(counts >= _BUSY_TILE).tolist()}
    steps = [(down, across) for down in (-1, 0, 1) for across in (-2, -1, 0, 1, 2)]
    while busy:
        patch = [busy.pop()]
        for row, column in patch:  # It grows as it is gone through.
            near = busy.intersection((row + down, column + across) for down, across in steps)
            busy -= near
            patch += near
        (top, left), (bottom, right) = np.min(patch, axis=0) * _TILE, (np.max(patch, axis=0) + 1) * _TILE
        yield slice(top, bottom), slice(left, right)


def gathered(areas: list[Rectangle], canvas: Canvas) -> list[Rectangle]:
    """Areas to read one by one, of which none overlaps another."""
    apart: list[Rectangle] = []
    for area in areas:
        while touched := [other for other in apart if _meet(area, other)]:
            apart = [other for other in apart if other not in touched]
            area = Rectangle.around([area, *touched])
        apart.append(area)
        if len(apart) > _MOST_AREAS:
            return [canvas.around(np.array(areas), MARGIN)]
    return apart


def _meet(one: Rectangle, other: Rectangle) -> bool:
    return one.overlap(other) > 0 and one.top < other.bottom and other.top < one.bottom


def is_small(area: Rectangle, canvas: Canvas) -> bool:
    """Whether it has room for no more than a logo or a stamp, or lies in the letterhead or the footer."""
    is_at_an_end = area.bottom < _LETTERHEAD * canvas.height or area.top > (1 - _LETTERHEAD) * canvas.height
    return bool(is_at_an_end) or bool(
        area.width < _LOGO_WIDTH * canvas.width and area.height < _LOGO_HEIGHT * canvas.height
    )
