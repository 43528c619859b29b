"""What a line's ink shows and the recogniser ignores: a stroke through a word, and digits that are raised."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from assay.documents.formats.ocr.classifier import Matrix
from assay.documents.pieces import Rectangle

# In pixels. Every strip is scaled to one height, so that these hold for print of any size.
_HEIGHT = 48
_LOWEST_DIGIT = 10  # Anything lower is a point, a dash or a speck.
_SHORTEST_STROKE = 32  # The bar of one wide letter is shorter.
_LONG_STROKE = 110  # About four digits. It strikes out a word of any length, such as "Price:49.99".
_REACH = 12  # A word's ends are known no better.

_MOST_OF_A_WORD = 0.8
_SLOPES = np.linspace(-0.4, 0.4, 41)
_SLANTING = 0.1  # Characters that touch make no long stroke so steep.

# Strengths of ink.
_FIRM = 0.5
_FAINT = 0.25

# In heights of the print.
_INSIDE = 0.3  # From its middle. Further out lie serifs that touch, and underlines.
_HIGHEST, _LOWEST = 0.33, 0.67  # From its top. The bars of "44" may touch too, and are lower.

# In heights of the digit that the small ones follow.
# Old-style figures differ in height and level too, but by less: the "0" of "90" is 0.75 high and 0.25 up.
_SMALLEST = 0.35
_LARGEST_LEVEL = 0.7
_LARGEST_RAISED = 1.0
_LEAST_RISE = 0.33
_WIDEST_GAP = 0.6
_MOST_SMALL = 3


class SmallPrint(NamedTuple):
    """Characters that are smaller than the one before them."""

    start: float
    end: float
    """From 0 at the left of its line to 1 at the right."""
    is_raised: bool


class _Outline(NamedTuple):
    whole: Rectangle
    body: Rectangle
    """Its tallest blot, without any speck or underline."""


def ink_of(strip: Image.Image) -> Matrix:
    """How far each pixel is from the paper's colour, darker or lighter. The strongest print is about 1."""
    width = max(1, round(strip.width * _HEIGHT / strip.height))
    colours = np.asarray(strip.resize((width, _HEIGHT), Image.Resampling.BILINEAR), np.float32)
    paper = np.median(np.concatenate([colours[0], colours[-1], colours[:, 0], colours[:, -1]]), axis=0)
    # The colour that differs most counts, so a red pen is as strong as black print.
    strength = np.abs(colours - paper).max(axis=2)
    ink: Matrix = strength / max(np.percentile(strength, 98), 1)
    return ink


def is_struck(ink: Matrix, start: float, end: float) -> bool:
    """Whether a straight stroke, level or slanting, runs through most of the word between these places."""
    left, right = round(start * ink.shape[1]), round(end * ink.shape[1])
    length = round(np.clip(_MOST_OF_A_WORD * (right - left), _SHORTEST_STROKE, _LONG_STROKE))
    word = ink[:, max(left - _REACH, 0) : right + _REACH] > _FIRM
    if not _unbroken(word.max(axis=0), length).any():
        return False
    top, bottom = _extent_of_print(word)
    # A pen wavers, so ink in the next row will do. A blank row ends any stroke that leaves the strip.
    thickened = np.pad(ndimage.maximum_filter1d(word, 3, axis=0), ((0, 1), (0, 0)))
    # For each slope and each row on the left, the row in each column. One that leaves comes back in.
    columns = np.arange(word.shape[1])
    drops = np.outer(_SLOPES, columns).round().astype(int)
    rows = (np.arange(len(thickened))[:, None] + drops[:, None]) % len(thickened)
    depths = (rows - top) / max(bottom - top, 1)
    is_stroke = _unbroken(thickened[rows, columns], length) & (np.abs(depths - 0.5) <= _INSIDE)
    if not is_stroke.any():
        return False
    slope = np.average(_SLOPES, weights=is_stroke.sum(axis=(1, 2)))
    is_slanting = abs(slope) > _SLANTING and length >= 2 * _SHORTEST_STROKE
    return bool(is_slanting or _HIGHEST <= depths[is_stroke].mean() <= _LOWEST)


def _unbroken(is_ink: NDArray[np.bool_], length: int) -> NDArray[np.bool_]:
    """In each row, the middles of the stretches of this length that are all ink."""
    return np.asarray(ndimage.minimum_filter1d(is_ink, length, mode="constant"), np.bool_)


def _extent_of_print(word: NDArray[np.bool_]) -> tuple[int, int]:
    """The first and last rows of the band of ink that has most, since the next line may show at an edge."""
    amounts = word.sum(axis=1)
    bands = ndimage.find_objects(ndimage.label(amounts > 0)[0])
    (band,) = max(bands, key=lambda band: amounts[band].sum())
    return band.start, band.stop - 1


def small_print(ink: Matrix) -> Iterator[SmallPrint]:
    """Each stretch of up to three small characters, such as the cents of a price tag."""
    # Faint ink counts, since a digit whose lower half has faded would look raised without it.
    shapes, width = _shapes(ink > _FAINT), ink.shape[1]
    for index, (_, host) in enumerate(shapes):
        last, rises = host, []
        for shape, _ in shapes[index + 1 : index + 2 + _MOST_SMALL]:
            is_raised = host.bottom - shape.bottom > _LEAST_RISE * host.height
            is_small = (
                _SMALLEST < shape.height / host.height < (_LARGEST_RAISED if is_raised else _LARGEST_LEVEL)
            )
            if not is_small or shape.left - last.right > _WIDEST_GAP * host.height:
                break
            last = shape
            rises.append(is_raised)
        if 0 < len(rises) <= _MOST_SMALL:
            yield SmallPrint(host.right / width, last.right / width, all(rises))


def _shapes(is_ink: NDArray[np.bool_]) -> list[_Outline]:
    """The characters, from the left. Blots that lie one over another are one, as in `%` or a broken digit."""
    underlines = ndimage.maximum_filter1d(_unbroken(is_ink, _LONG_STROKE), _LONG_STROKE)
    found = ndimage.find_objects(ndimage.label(is_ink & ~underlines, np.ones((3, 3)))[0])
    shapes: list[_Outline] = []
    for blot in sorted(Rectangle(x.start, y.start, x.stop, y.stop) for y, x in found):
        is_cut_off = blot.top == 0 or blot.bottom == _HEIGHT
        if is_cut_off and blot.height < _LOWEST_DIGIT:
            continue  # It belongs to the next line.
        if shapes and shapes[-1].whole.overlap(blot) > min(shapes[-1].whole.width, blot.width) / 3:
            whole, body = shapes.pop()
            shapes.append(
                _Outline(Rectangle.around([whole, blot]), blot if blot.height > body.height else body)
            )
        else:
            shapes.append(_Outline(blot, blot))
    return [shape for shape in shapes if shape.body.height >= _LOWEST_DIGIT]
