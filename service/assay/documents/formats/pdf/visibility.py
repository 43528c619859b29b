"""Which characters of the text layer a person sees.

The page is drawn with no text, and then with it. A character that changes nothing is hidden, whatever the
cause: it may be covered, clipped, transparent, off the page, in a layer that is off, or its paper's colour.
"""

from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np
from pypdfium2 import raw

from assay.documents.formats.pdf import native
from assay.documents.formats.pdf.canvas import Canvas, Pixels
from assay.documents.formats.pdf.geometry import (
    BOTTOM,
    LEFT,
    RIGHT,
    TOP,
    enclosing,
    heights,
    lie_in,
    widths,
)
from assay.documents.formats.pdf.glyphs import Glyphs, read_glyphs
from assay.documents.formats.pdf.native import Flags, Integers
from assay.documents.formats.pdf.text_objects import TextObjects, text_objects
from assay.documents.pieces import Rectangle

_MOST_LAYERS = 6
_LEAST_CHANGE = 10  # In levels of grey, of 255.
_LEAST_CONTRAST = 25
_SMALL_PIXELS = 4
_CLOSE_UP = 3
_SCAN_LINES = 7
_FIRST_IDEOGRAPH = 0x2E80
_SMALLEST = 1  # The height in points of the smallest type that can be read, with a glass.
_FEWEST_UNDER_A_SCAN = 100  # Characters.
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


@dataclass(frozen=True)
class Sight:
    glyphs: Glyphs
    """Those that are seen."""
    paper: Pixels
    """The page without its text."""


def look_at(canvas: Canvas) -> Sight:
    canvas.show_only(())
    paper = canvas.grey()
    texts = text_objects(canvas)
    seen = []
    for layer, objects in enumerate(_in_layers(canvas, texts)):
        canvas.show_only(objects)
        glyphs = read_glyphs(canvas, texts, layer)
        is_seen = glyphs.are_spaces
        if not is_seen.all():
            is_seen |= _leave_ink(glyphs, canvas.whole, canvas.grey(), paper)
        if not is_seen.all():
            glyphs.is_transcript = _transcribe(glyphs, ~is_seen, canvas, paper)
            is_seen |= glyphs.is_transcript | _lack_a_font(glyphs, canvas, paper)
        if any(_is_painted(canvas, number) for number, _ in _by_object(glyphs, ~is_seen)):
            is_seen[~is_seen] = _leave_ink_close_up(glyphs.take(~is_seen), canvas)
        is_seen &= np.maximum(heights(glyphs.level), heights(glyphs.ink)) * max(canvas.scale, 1) >= _SMALLEST
        is_seen = _with_marks_between(glyphs, is_seen & ~glyphs.are_spaces)
        glyphs.doubt_cuts(~is_seen)
        # A space goes with the character before it.
        before = np.maximum.accumulate(np.where(glyphs.are_spaces, 0, np.arange(len(glyphs))))
        seen.append(glyphs.take(is_seen[before] | (glyphs.are_spaces & (before == 0))))
    return Sight(Glyphs.joined(seen), paper)


def _in_layers(canvas: Canvas, texts: TextObjects) -> list[list[int]]:
    """The text objects, sorted so that none lies on another in its layer.

    An amount that was typed over a covered one would otherwise seem to be its ink. PDFium would also drop
    each digit of the new amount that stands on the same digit of the old.
    """
    boxes = texts.boxes[canvas.texts].clip(0, max(canvas.width, canvas.height)) * canvas.scale
    # Only the core of each counts, since neighbours touch. A row is two pixels, with a bit for each column.
    side, end = np.minimum(widths(boxes), heights(boxes)) / 4, heights(boxes) / 4
    cores = np.rint((boxes + np.column_stack([side, end, -side, -end])) * (1, 0.5, 1, 0.5)).astype(int)
    cores[:, BOTTOM] = np.maximum(cores[:, BOTTOM], cores[:, TOP] + 1)
    taken = [[0] * cores[:, BOTTOM].max(initial=0) for _ in range(_MOST_LAYERS)]
    layers = np.zeros(len(canvas.handles), int)
    for number, (left, top, right, bottom) in zip(canvas.texts.tolist(), cores.tolist(), strict=True):
        columns, layer = (1 << right) - (1 << left), 0
        while layer + 1 < _MOST_LAYERS and reduce(or_, taken[layer][top:bottom]) & columns:
            layer += 1
        layers[number] = layer
        for row in range(top, bottom):
            taken[layer][row] |= columns
    layers = np.where(texts.spans < 0, layers, layers[texts.spans])[canvas.texts]  # A span stays together.
    return [canvas.texts[layers == layer].tolist() for layer in sorted({0, *layers.tolist()})]


def _leave_ink_close_up(glyphs: Glyphs, canvas: Canvas) -> Flags:
    """No character is lost on the word of a rough drawing."""
    area = canvas.around(glyphs.ink, _SMALL_PIXELS / canvas.scale)
    if min(area.width, area.height) * canvas.scale < _SMALL_PIXELS:  # They are off the page.
        return np.zeros(len(glyphs), bool)
    drawn = canvas.grey(area, _CLOSE_UP)
    canvas.show_only(())
    return _leave_ink(glyphs, area, drawn, canvas.grey(area, _CLOSE_UP))


def _leave_ink(glyphs: Glyphs, area: Rectangle, drawn: Pixels, paper: Pixels) -> Flags:
    """Whether each changes a pixel on any of a few lines across it. The drawings are of `area`."""
    changed = np.flatnonzero(drawn != paper)
    changed = changed[abs(drawn.take(changed).astype(np.int16) - paper.take(changed)) >= _LEAST_CHANGE]
    height, width = paper.shape
    ink = (glyphs.ink - np.tile(area[:2], 2)) * np.tile((width / area.width, height / area.height), 2)
    # A letter must show in its middle half, since a white-out often leaves a tip. A dot, or an ideograph
    # such as 二, may show anywhere.
    is_letter = glyphs.are_alphanumeric & (glyphs.codes < _FIRST_IDEOGRAPH) & (heights(ink) >= _SMALL_PIXELS)
    inset = np.where(is_letter, heights(ink) / 4, -0.5)
    rows = np.floor(np.linspace(ink[:, TOP] + inset, ink[:, BOTTOM] - inset, _SCAN_LINES)).clip(-1, height)
    # PDFium draws a character up to a pixel to the left. A wide one's edges may hold its neighbours' ink.
    is_wide = widths(ink) >= _SMALL_PIXELS
    left = np.where(is_wide, np.ceil(ink[:, LEFT]), np.floor(ink[:, LEFT] - 1)).clip(0, width)
    right = np.where(is_wide, np.floor(ink[:, RIGHT] - 0.5), np.ceil(ink[:, RIGHT])).clip(0, width)
    starts, ends = ((rows * width + edge).astype(np.int64).T for edge in (left, right))
    return np.asarray((np.searchsorted(changed, ends) > np.searchsorted(changed, starts)).any(axis=1))


def _with_marks_between(glyphs: Glyphs, is_seen: Flags) -> Flags:
    """A faint decimal point must never be lost from between its digits."""
    is_between = np.pad(is_seen[:-2] & is_seen[2:], 1)[: len(glyphs)]
    return is_seen | (is_between & ~glyphs.are_alphanumeric)


def _lack_a_font(glyphs: Glyphs, canvas: Canvas, paper: Pixels) -> Flags:
    """Characters that the PDF leaves to a font that this machine lacks, and that would show."""
    would_show = np.zeros(len(glyphs), bool)
    for number, members in _by_object(glyphs, (heights(glyphs.ink) < 0.1) & ~glyphs.are_spaces):
        *colour, _ = _fill(canvas, number)
        behind = paper[canvas.pixels_of(glyphs.boxes[members[0]])]
        if _is_painted(canvas, number) and behind.size:
            would_show[members] = abs(np.mean(colour) - behind.mean()) >= _LEAST_CONTRAST
    return would_show


def _transcribe(glyphs: Glyphs, is_hidden: Flags, canvas: Canvas, paper: Pixels) -> Flags:
    """Characters that spell out the ink where they stand, as those that a scanner adds to its picture do.

    Such text is not painted, or all of it lies under the picture.
    """
    pictures = canvas.objects(raw.FPDF_PAGEOBJ_IMAGE)
    is_scan = canvas.are_page_sized(pictures)
    is_under_scan = is_hidden & (glyphs.objects < pictures[is_scan].max(initial=-1))
    is_meant = is_under_scan & (is_under_scan.sum() >= _FEWEST_UNDER_A_SCAN)
    for number, members in _by_object(glyphs, is_hidden):
        is_meant[members] |= not _is_painted(canvas, number)
    if is_meant.any() and not is_under_scan.any():
        for patch in pictures[~is_scan]:  # It was pasted over the scan, and the text is of what it covers.
            is_meant &= ~((glyphs.objects < patch) & lie_in(glyphs.boxes, canvas.boxes[patch]))

    is_inked = np.zeros(len(glyphs), bool)
    starts = np.flatnonzero(glyphs.are_spaces | glyphs.follows_gap)
    for word in np.split(np.arange(len(glyphs)), starts) if is_meant.any() else ():
        if len(word := word[is_meant[word]]):
            behind = paper[canvas.pixels_of(enclosing(glyphs.boxes[word]))]
            # A rule or a band of colour behind it changes one way only, and writing changes both ways.
            is_inked[word] = (
                behind.size and min(np.ptp(behind, axis).max() for axis in (0, 1)) >= _LEAST_CONTRAST
            )
    return is_inked


def _by_object(glyphs: Glyphs, is_chosen: Flags) -> list[tuple[int, Integers]]:
    """Each object's number, with the positions of its chosen characters."""
    chosen = np.flatnonzero(is_chosen)
    groups = np.split(chosen, np.flatnonzero(np.diff(glyphs.objects[chosen])) + 1)
    return [(int(glyphs.objects[members[0]]), members) for members in groups if len(members)]


def _is_painted(canvas: Canvas, number: int) -> bool:
    return native.text_mode(canvas.handles[number]) not in _UNPAINTED and _fill(canvas, number)[-1] > 0


def _fill(canvas: Canvas, number: int) -> list[float]:
    """Red, green, blue and opacity."""
    return list(native.written_by(native.object_fill, [canvas.handles[number]], fields=4, kind=np.uint32)[0])
