"""Text that is printed on other text."""

import re
from collections import defaultdict

import numpy as np

from assay.documents.formats.pdf.geometry import BOTTOM, LEFT, RIGHT, centres, heights, middles
from assay.documents.formats.pdf.glyphs import Glyphs
from assay.documents.formats.pdf.native import Flags

_SAME_PLACE = 0.12  # In heights of the type. Two letters `l` are 0.19 apart.
_MOSTLY = 0.7
_BAND = 8  # Points.
_BLANK = re.compile(r"([._…])(?: ?\1){2,}")
_CANCELLING = re.compile(r"([-–—=/Xx█])\1{2,}")


def without_overprints(glyphs: Glyphs) -> Glyphs:
    """A dotted line gives way to what is typed on it, and `XXXX` strikes out what it is typed over."""
    text = glyphs.text
    is_kept = ~_are_printed_again(glyphs)
    for pattern, reach in ((_BLANK, 0.7), (_CANCELLING, 0.3)):
        fillers = [np.arange(*match.span()) for match in pattern.finditer(text)]
        is_other = ~glyphs.are_spaces
        for filler in fillers:
            is_other[filler] = False
        for filler in fillers:
            # PDFium's order may go from the end of one line of dots to the start of the next.
            for line in np.split(filler, np.flatnonzero(abs(np.diff(glyphs.level[filler, BOTTOM])) > 1) + 1):
                if (is_under := is_other & _lie_on(glyphs, glyphs.take(line), reach)).any():
                    is_kept[line] = False
                    glyphs.is_struck |= is_under & (pattern is _CANCELLING)
    return glyphs.take(is_kept)


def _lie_on(glyphs: Glyphs, line: Glyphs, reach: float) -> Flags:
    across = centres(glyphs.level)
    is_level = abs(glyphs.level[:, BOTTOM] - line.level[0, BOTTOM]) < reach * heights(line.level)[0]
    is_within = (line.level[:, LEFT].min() < across) & (across < line.level[:, RIGHT].max())
    return np.asarray(
        is_level & is_within & (glyphs.angles == line.angles[0]) & ~np.isin(glyphs.objects, line.objects)
    )


def _are_printed_again(glyphs: Glyphs) -> Flags:
    """Text is made bold, or given a shadow, by printing it again a little to one side."""
    is_again = np.zeros(len(glyphs), bool)
    if not glyphs.layers.any():
        return is_again
    earlier: defaultdict[tuple[str, int, int], list[tuple[int, float, float]]] = defaultdict(list)
    reaches = (_SAME_PLACE * heights(glyphs.level)).tolist()
    places = zip(
        glyphs.layers.tolist(), glyphs.boxes[:, LEFT].tolist(), middles(glyphs.boxes).tolist(), strict=True
    )
    for position, (text, (layer, x, y)) in enumerate(zip(glyphs.texts.tolist(), places, strict=True)):
        band, reach = round(y / _BAND), reaches[position]
        size = round(reach / _SAME_PLACE)
        near = (place for row in (band - 1, band, band + 1) for place in earlier[text, size, row])
        if layer and any(other < layer and abs(x - a) < reach and abs(y - b) < reach for other, a, b in near):
            is_again[position] = True
        else:
            earlier[text, size, band].append((layer, x, y))
    # A decimal point may happen to fall on a dot of the line under it.
    shares = np.bincount(glyphs.objects, is_again) / np.bincount(glyphs.objects).clip(min=1)
    return np.asarray(is_again & (glyphs.are_alphanumeric | (shares[glyphs.objects] > _MOSTLY)))
