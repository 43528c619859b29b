"""The characters of a page's text layer, each with its place."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, fields
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from assay.documents.formats.pdf import native
from assay.documents.formats.pdf.canvas import Canvas
from assay.documents.formats.pdf.geometry import (
    RIGHT,
    centres,
    enclosing_each,
    heights,
    levelled,
    middles,
    transformed,
    widths,
)
from assay.documents.formats.pdf.native import Flags, Floats, Integers
from assay.documents.formats.pdf.text_objects import TextObjects

OTHER_SIZE = 0.77
"""A digit under this share of its neighbour's height is no part of the same number."""

_LINE_END_HYPHENS = (0x2, 0xAD, 0xFFFE)  # PDFium's marks for one, and a soft hyphen that was drawn.
_OVERHANG = 0.04
_ASCENT, _DESCENT = 0.92, 0.23  # In font sizes. Fonts state their own, but these vary too much to compare.


@dataclass
class Glyphs:
    """One entry in each array for each character, since a page has thousands."""

    texts: NDArray[np.str_]
    boxes: Floats
    """As wide as the character's step, and as tall as its line."""
    ink: Floats
    """The boxes of just what is drawn."""
    level: Floats
    """The `boxes`, with the page turned until the character's line is level."""
    angles: Integers
    """The way that the line runs, in degrees clockwise."""
    objects: Integers
    fonts: Integers
    layers: Integers
    follows_gap: Flags
    """Whether PDFium takes it for the start of a word, though no space was printed."""
    is_struck: Flags
    is_doubtful: Flags
    is_unmapped: Flags
    """Whether its font doesn't say which character it is."""
    is_transcript: Flags
    """Whether it isn't drawn, and spells out the ink of a scan."""
    is_in_span: Flags
    """Whether it has only a share of a span's ink for its box, so that gaps beside it look wider."""

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, which: Flags | Integers) -> "Glyphs":
        return Glyphs(*(getattr(self, each.name)[which] for each in fields(self)))

    @staticmethod
    def joined(parts: Sequence["Glyphs"]) -> "Glyphs":
        return Glyphs(
            *(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(Glyphs))
        )

    @property
    def text(self) -> str:
        return "".join(self.texts.tolist())

    @property
    def are_spaces(self) -> Flags:
        return np.strings.isspace(self.texts)

    @property
    def are_alphanumeric(self) -> Flags:
        return np.strings.isalnum(self.texts)

    @property
    def codes(self) -> Integers:
        return self.texts.view(np.uint32).astype(np.int64)

    def stretches(self, is_chosen: Flags) -> list[Integers]:
        """The positions of the chosen characters, in a group for each unbroken stretch of them."""
        chosen = np.flatnonzero(is_chosen)
        return np.split(chosen, np.flatnonzero(np.diff(chosen) > 1) + 1) if len(chosen) else []

    def doubt_cuts(self, is_gone: Flags) -> None:
        """What is left of a word that is partly covered or struck out may be taken for all of it."""
        is_letter = self.are_alphanumeric
        is_unbroken = is_letter[:-1] & is_letter[1:] & ~self.follows_gap[1:]
        is_cut = is_unbroken & (is_gone[:-1] != is_gone[1:]) & (self.objects[:-1] == self.objects[1:])
        self.is_doubtful[:-1] |= is_cut
        self.is_doubtful[1:] |= is_cut


def read_glyphs(canvas: Canvas, texts: TextObjects, layer: int) -> Glyphs:
    """Those of the text objects that are switched on, in PDFium's order."""
    numbers = {canvas.handles[number]: number for number in canvas.texts.tolist()}
    with closing(canvas.page.get_textpage()) as text_page:
        page = native.handle_of(text_page.raw)
        owners = map(native.character_object, repeat(page), range(text_page.count_chars()))
        objects = np.fromiter(map(numbers.get, owners, repeat(-1)), np.int64)
        # Between objects, PDFium makes up spaces and line ends, which belong to none.
        printed = np.flatnonzero(objects >= 0)
        indexes, objects = printed.tolist(), objects[printed]
        codes = np.fromiter(map(native.character_code, repeat(page), indexes), np.int64)
        is_unmapped = np.fromiter(map(native.character_is_unmapped, repeat(page), indexes), np.int64) == 1
        boxes = native.written_by(native.character_box, indexes, of=page, fields=4, is_struct=True)
        ink = native.written_by(native.character_ink, indexes, of=page, fields=4, kind=np.float64)

    boxes = transformed(boxes, canvas.to_display)
    ink = transformed(ink[:, [0, 2, 1, 3]], canvas.to_display)  # PDFium gives left, right, bottom and top.
    is_in_span = texts.spans[objects] >= 0
    boxes[is_in_span] = ink[is_in_span] = _spread(ink[is_in_span], objects[is_in_span], texts)
    level, angles = _level(boxes, texts, objects)
    # PDFium's box takes in any ink that hangs over the character's step, as that of an `f` does.
    hangs_over = (angles == 0) & ~is_in_span & (ink[:, RIGHT] >= level[:, RIGHT] - 0.01) & (codes < 0x250)
    level[hangs_over, RIGHT] -= np.minimum(_OVERHANG * heights(level), widths(level) / 4)[hangs_over]
    for angle in {0, 90, 180, 270} & set(angles.tolist()):
        boxes[angles == angle] = levelled(level[angles == angle], -angle % 360)
    codes, is_kept = _mended(codes, is_unmapped)
    is_kept &= _are_first_of_their_span(objects, texts)
    # Within an object it makes up spaces too, which have no width.
    is_made_up = (codes == ord(" ")) & (widths(level) == 0)
    follows_gap = (np.diff(printed, prepend=-1) > 1) | np.roll(is_made_up, 1)
    glyphs = Glyphs(
        texts=codes.astype(np.uint32).view("U1"),
        boxes=boxes,
        ink=ink,
        level=level,
        angles=angles,
        objects=objects,
        fonts=texts.fonts[objects],
        layers=np.full(len(codes), layer),
        follows_gap=follows_gap,
        is_struck=np.zeros(len(codes), bool),
        is_doubtful=np.zeros(len(codes), bool),
        is_unmapped=is_unmapped,
        is_transcript=np.zeros(len(codes), bool),
        is_in_span=is_in_span,
    )
    return glyphs.take(is_kept & ~is_made_up)


def _are_first_of_their_span(objects: Integers, texts: TextObjects) -> Flags:
    """PDFium gives a span's characters to one of its objects, and again to any that it meets later."""
    spans = texts.spans[objects]
    _, firsts, span_of = np.unique(spans, return_index=True, return_inverse=True)
    return np.asarray((spans < 0) | (objects == objects[firsts][span_of]))


def _spread(boxes: Floats, objects: Integers, texts: TextObjects) -> Floats:
    """The characters of each span, over all its ink.

    PDFium spreads them over that of one object, and misplaces them if the span is inside a form.
    """
    is_first = np.diff(objects, prepend=-1) != 0
    if not is_first.any():
        return boxes
    old = enclosing_each(boxes, np.flatnonzero(is_first))[np.cumsum(is_first) - 1]
    shares = (boxes - np.tile(old[:, :2], 2)) / np.tile(old[:, 2:] - old[:, :2], 2).clip(min=1e-6)
    frames = texts.boxes[objects]
    return np.asarray(np.tile(frames[:, :2], 2) + shares * np.tile(frames[:, 2:] - frames[:, :2], 2))


def _level(boxes: Floats, texts: TextObjects, objects: Integers) -> tuple[Floats, Integers]:
    """Each character's box with its line turned level, and the angle of that line."""
    angles, sizes = texts.angles[objects], texts.sizes[objects]
    turns = np.exp(-1j * np.radians(angles))
    across = ((centres(boxes) + 1j * middles(boxes)) * turns).real
    baselines = ((texts.origins[objects] @ (1, 1j)) * turns).imag
    # The box is upright around a slanted character, whose own width follows from its height.
    slanted = (widths(boxes) + heights(boxes)) / (abs(turns.real) + abs(turns.imag)) - sizes * (
        _ASCENT + _DESCENT
    )
    width = np.select(
        [angles % 180 == 0, angles % 90 == 0], [widths(boxes), heights(boxes)], slanted.clip(min=0)
    )
    level = np.column_stack(
        [across - width / 2, baselines - _ASCENT * sizes, across + width / 2, baselines + _DESCENT * sizes]
    )

    # Where the size and the baseline mislead, PDFium's own box serves.
    angles = np.where(_run_downwards(boxes, angles, objects), 90, angles)
    tall = np.where(angles % 180 == 0, heights(boxes), widths(boxes))
    is_unlike_its_size = (tall > 3 * sizes) | ((tall * 4 < sizes) & (tall > 0.1))
    is_misleading = (angles != texts.angles[objects]) | (is_unlike_its_size & (texts.spans[objects] < 0))
    for angle in {0, 90, 180, 270} & set(angles[is_misleading].tolist()):
        chosen = is_misleading & (angles == angle)
        level[chosen] = levelled(boxes[chosen], angle)
    return level, angles


def _run_downwards(boxes: Floats, angles: Integers, objects: Integers) -> Flags:
    """Chinese and Japanese may be written so, in upright characters."""
    goes_down = (np.diff(middles(boxes)) > heights(boxes)[1:] / 2) & (abs(np.diff(centres(boxes))) < 1)
    is_square = widths(boxes) > heights(boxes) / 2
    is_stacked = goes_down & (np.diff(objects) == 0) & (angles[1:] == 0) & is_square[:-1] & is_square[1:]
    return np.isin(objects, objects[1:][is_stacked])


def _mended(codes: Integers, is_unmapped: Flags) -> tuple[Integers, Flags]:
    """Code points that are safe in a string, and which to keep: a surrogate pair becomes one."""
    codes = np.where(np.isin(codes, _LINE_END_HYPHENS) & ~is_unmapped, ord("-"), codes)
    is_kept = ~np.isin(codes, (0x200B, 0x200E, 0x200F, 0xFEFF))  # Marks that have no width.
    pairs = np.flatnonzero((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37))
    codes[pairs] = 0x10000 + ((codes[pairs] & 0x3FF) << 10) + (codes[pairs + 1] & 0x3FF)
    is_kept[pairs + 1] = False
    is_space = np.isin(codes, (0x9, 0xA, 0xD)) & ~is_unmapped
    is_control = (codes < 0x20) | ((codes >= 0x7F) & (codes < 0xA0))
    is_no_character = is_control | (codes >> 11 == 0x1B) | (codes > 0x10FFFF)
    return np.where(is_space, ord(" "), np.where(is_no_character, 0xFFFD, codes)), is_kept
