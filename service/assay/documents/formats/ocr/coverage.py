"""Where a picture has ink that may be print, and which of it the detector's boxes leave out.

The detector gives no sign of what it misses. This looks at the pixels alone, so it misses other things.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw
from scipy import ndimage

from assay.documents.pieces import Rectangle

Corners = list[complex]
"""Of a box around a line, clockwise."""
_Mask = NDArray[np.bool_]

_CONTRAST = 40  # Of 255, from the paper around it.
_PAPER_CELLS = 7  # The paper's shade is the median of a square with so many cells to a side.

# Shares of the rectangle around some ink.
_MOST_COVERED = 0.25  # With more in a box, it would be read twice.
_SOLID = 0.7  # A disc fills 0.79.

# In pixels.
_PAPER_CELL = 16
_LOWEST_LETTER = 6
_LOWEST_ROW = 8
_HIGHEST_LETTER = 120
_GRID = 4  # Areas are joined on a grid this coarse, which is quicker.
_SURROUNDINGS = 48

# In heights of the print.
_WIDEST_BLOT = 20  # Letters may run together. Anything wider is a rule.
_WIDEST_SPECK = 1.5  # A solid blot that is wider may be a blurred word.
_STEM = 0.7  # A solid blot that is narrower may be an "l" or a "1".
_HALF_GAP = 0.6
_PADDING = 0.25


def share_covered(image: Image.Image, boxes: list[Corners]) -> float:
    return sum(abs(box[1] - box[0]) * abs(box[3] - box[0]) for box in boxes) / (image.width * image.height)


def bounds_of(points: list[complex]) -> Rectangle:
    across, down = [point.real for point in points], [point.imag for point in points]
    return Rectangle(min(across), min(down), max(across), max(down))


def inked_areas(image: Image.Image, boxes: list[Corners]) -> list[Rectangle]:
    """The parts of the image that hold these boxes and any other letters. No two overlap."""
    areas = [
        _grown(each, _SURROUNDINGS, _SURROUNDINGS)
        for each in [*map(bounds_of, boxes), *_letters_outside(image, _covered(image, boxes))]
    ]
    # The rectangle around one group may reach into another.
    while len(groups := _touching(image, areas)) < len(areas):
        areas = [Rectangle.around([areas[index] for index in group]) for group in groups]
    return [_within(image, area) for area in areas]


def rows_outside(image: Image.Image, boxes: list[Corners]) -> Iterator[Rectangle]:
    """Each level row of letters, or of ink of their size, that is in no box. The likeliest come first."""
    covered = _covered(image, boxes)
    letters = _letters_outside(image, covered)
    # Only their middles are joined, or close lines would run together.
    reaches = [_grown(letter, _HALF_GAP * letter.height, -letter.height / 3) for letter in letters]
    rows = [[letters[index] for index in group] for group in _touching(image, reaches)]
    for row in map(Rectangle.around, sorted(rows, key=_tall_letters, reverse=True)):
        if _LOWEST_ROW <= row.height <= _HIGHEST_LETTER and _is_outside(row, covered):
            yield _within(image, _grown(row, _PADDING * row.height, _PADDING * row.height))


def is_solid(ink: _Mask) -> bool:
    """Whether it is a dot, a dash or a block, as no letter is."""
    rows, columns = (np.flatnonzero(ink.any(axis=axis)) for axis in (1, 0))
    return len(columns) > _STEM * len(rows) and bool(ink.sum() > _SOLID * len(rows) * len(columns))


def _tall_letters(row: list[Rectangle]) -> int:
    """Most letters fill half of their row's height. The grain of a table top doesn't."""
    height = Rectangle.around(row).height
    return sum(letter.height > height / 2 for letter in row)


def _covered(image: Image.Image, boxes: list[Corners]) -> _Mask:
    covered = Image.new("1", image.size)
    for box in boxes:
        ImageDraw.Draw(covered).polygon([(at.real, at.imag) for at in box], 1)
    return np.asarray(covered)


def _is_outside(area: Rectangle, covered: _Mask) -> bool:
    left, top, right, bottom = map(int, area)
    return bool(covered[top:bottom, left:right].mean() < _MOST_COVERED)


def _letters_outside(image: Image.Image, covered: _Mask) -> list[Rectangle]:
    """The blots of ink that could be a letter, and are in no box."""
    ink, letters = _ink(image), []
    for down, across in ndimage.find_objects(ndimage.label(ink, np.ones((3, 3)))[0]):
        blot = Rectangle(across.start, down.start, across.stop, down.stop)
        if not _LOWEST_LETTER <= blot.height <= _HIGHEST_LETTER or blot.width > _WIDEST_BLOT * blot.height:
            continue
        is_speck = blot.width < _WIDEST_SPECK * blot.height and is_solid(ink[down, across])
        if not is_speck and _is_outside(blot, covered):
            letters.append(blot)
    return letters


def _ink(image: Image.Image) -> _Mask:
    """The pixels that are darker or lighter than the paper, whose shade may change across a photo."""
    grey = image.convert("L")
    shades = ndimage.median_filter(np.asarray(grey.reduce(_PAPER_CELL)), _PAPER_CELLS)
    paper = Image.fromarray(shades).resize(grey.size, Image.Resampling.NEAREST)
    return np.asarray(ImageChops.difference(grey, paper)) > _CONTRAST


def _touching(image: Image.Image, areas: list[Rectangle]) -> list[list[int]]:
    """The indexes of the areas, in groups that touch one another."""
    grid = np.zeros((image.height // _GRID + 1, image.width // _GRID + 1), bool)
    cells = [[int(edge) // _GRID for edge in _within(image, area)] for area in areas]
    for left, top, right, bottom in cells:
        grid[top : bottom + 1, left : right + 1] = True
    labels, count = ndimage.label(grid)
    groups: list[list[int]] = [[] for _ in range(count)]
    for index, (left, top, _, _) in enumerate(cells):
        groups[labels[top, left] - 1].append(index)
    return groups


def _grown(area: Rectangle, across: float, down: float) -> Rectangle:
    return Rectangle(area.left - across, area.top - down, area.right + across, area.bottom + down)


def _within(image: Image.Image, area: Rectangle) -> Rectangle:
    """Cut to the image, in whole pixels."""
    return Rectangle(
        *(min(max(round(edge), 0), most) for edge, most in zip(area, image.size * 2, strict=True))
    )
