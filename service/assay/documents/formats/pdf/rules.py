"""The straight lines on a page: those that rule a table, and those that strike text out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from pypdfium2 import raw

from assay.documents.formats.pdf import native
from assay.documents.formats.pdf.canvas import Canvas, Pixels, own_matrix
from assay.documents.formats.pdf.geometry import (
    BOTTOM,
    LEFT,
    RIGHT,
    TOP,
    centres,
    enclosing,
    heights,
    levelled,
    middles,
    moved,
    widths,
)
from assay.documents.formats.pdf.glyphs import Glyphs
from assay.documents.formats.pdf.native import Flags, Floats

# In points.
_THICKEST = 4.5
_SHORTEST = 3
_TALLEST_SLASH = 60

_SEGMENTS_IN_A_BOX = 5
_MOST_SEGMENTS = 20_000
_LEAST_CONTRAST = 40  # In levels of grey. A paler line is the paper's pattern.
_MOSTLY = 0.7
_OVERSHOOT = 2  # In heights of the type: how far a stroke may run on past the text that it strikes.


@dataclass(frozen=True)
class Lines:
    rules: Floats
    """The boxes of those that run straight across or down."""
    slashes: Floats
    """The boxes of short slanted ones."""


def lines_on(canvas: Canvas) -> Lines:
    paths = canvas.objects(raw.FPDF_PAGEOBJ_PATH)
    is_thin = _are_thin(canvas.boxes[paths])
    found = np.vstack([canvas.boxes[paths[is_thin]], *_lines_within(canvas, paths[~is_thin].tolist())])
    found = found[np.maximum(widths(found), heights(found)) >= _SHORTEST]
    is_rule = _are_thin(found)
    return Lines(found[is_rule], found[~is_rule & (heights(found) < _TALLEST_SLASH)])


def _are_thin(boxes: Floats) -> Flags:
    return np.asarray(np.minimum(widths(boxes), heights(boxes)) <= _THICKEST)


def _lines_within(canvas: Canvas, paths: list[int]) -> Iterator[Floats]:
    """Those of paths that draw several lines, such as a frame or a whole grid, or a slanted one."""
    handles = [canvas.handles[path] for path in paths]
    modes = native.written_by(native.path_mode, handles, fields=2, kind=np.int32).tolist()
    for path, count, (filled, stroked) in zip(paths, map(native.segment_count, handles), modes, strict=True):
        is_more_than_a_box = filled and count > _SEGMENTS_IN_A_BOX
        if (stroked or is_more_than_a_box) and 2 <= count <= _MOST_SEGMENTS:
            yield from _parts(canvas, path, count, stroked=bool(stroked))


def _parts(canvas: Canvas, path: int, count: int, *, stroked: bool) -> Iterator[Floats]:
    handle = canvas.handles[path]
    segments = [native.path_segment(handle, index) for index in range(count)]
    kinds = np.array(list(map(native.segment_type, segments)))
    if not stroked and raw.FPDF_SEGMENT_BEZIERTO in kinds:
        return
    points = native.written_by(native.segment_point, segments, fields=2)
    points = moved(points, own_matrix(handle) @ canvas.matrices[path])
    if stroked:
        ends = np.flatnonzero(kinds[1:] == raw.FPDF_SEGMENT_LINETO) + 1
        boxes = np.hstack(
            [np.minimum(points[ends - 1], points[ends]), np.maximum(points[ends - 1], points[ends])]
        )
        yield boxes if count <= 4 else boxes[_are_thin(boxes)]  # One slash, or two that cross.
    else:
        starts = np.flatnonzero(kinds == raw.FPDF_SEGMENT_MOVETO)
        boxes = np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)])
        yield boxes[_are_thin(boxes)]


def strike_out(glyphs: Glyphs, lines: Lines, marked: Floats, canvas: Canvas, paper: Pixels) -> None:
    """Flag the characters that a line runs through, or that lie in a box `marked` as struck out."""
    for angle in {0, 90, 180, 270} & set(glyphs.angles.tolist()):
        positions = np.flatnonzero(glyphs.angles == angle)
        text = _Text(glyphs.take(positions), angle)
        for box in levelled(marked, angle):
            glyphs.is_struck[positions[text.along(box)]] = True
        for slash in levelled(lines.slashes, angle):
            if text.is_struck_by(slash, along := text.along(slash)) and text.is_fitted_by(slash, along):
                glyphs.is_struck[positions[along]] = True
        rules = levelled(lines.rules, angle)
        is_across = widths(rules) > heights(rules)
        for along in _strokes(rules[is_across], lines.rules[is_across], text, canvas, paper):
            glyphs.is_struck[positions[along]] = True
    if glyphs.is_struck.any():
        glyphs.doubt_cuts(glyphs.is_struck)


class _Text:
    """Characters that run one way, turned level."""

    def __init__(self, glyphs: Glyphs, angle: int) -> None:
        self._boxes, self._ink = glyphs.level, levelled(glyphs.ink, angle)
        self._displayed = glyphs.boxes
        self._is_letter = glyphs.are_alphanumeric
        self._centres = centres(self._boxes)
        # A stroke runs through the middle of a line. Underlining is at about four fifths of its height.
        self._tops = self._boxes[:, TOP] + 0.3 * heights(self._boxes)
        self._bottoms = self._boxes[:, TOP] + 0.74 * heights(self._boxes)

    def may_cross(self, lines: Floats) -> Flags:
        """Whether each is level with the middle of any character. Few of a table's rules are."""
        down = middles(lines)
        return np.asarray(
            np.searchsorted(np.sort(self._tops), down) > np.searchsorted(np.sort(self._bottoms), down)
        )

    def along(self, line: Floats) -> Flags:
        down = (line[TOP] + line[BOTTOM]) / 2
        is_level = (self._tops <= down) & (down <= self._bottoms)
        return np.asarray(is_level & (line[LEFT] - 1 <= self._centres) & (self._centres <= line[RIGHT] + 1))

    def around(self, chosen: Flags) -> Floats:
        """The box of these characters, as they are displayed."""
        return enclosing(self._displayed[chosen])

    def is_struck_by(self, line: Floats, along: Flags) -> bool:
        """Whether it goes through the middle of the letters themselves, since fonts misstate their lines."""
        ink = self._ink[along & self._is_letter]
        is_through = abs((line[TOP] + line[BOTTOM]) / 2 - middles(ink)) <= 0.32 * heights(ink)
        return bool(len(ink)) and bool(is_through.mean() >= _MOSTLY)

    def is_fitted_by(self, line: Floats, along: Flags) -> bool:
        boxes = self._boxes[along]
        reach = _OVERSHOOT * heights(boxes).max()
        overshoot = max(boxes[:, LEFT].min() - line[LEFT], line[RIGHT] - boxes[:, RIGHT].max())
        return bool(overshoot <= reach and line[BOTTOM] - line[TOP] <= reach)


def _strokes(rules: Floats, displayed: Floats, text: _Text, canvas: Canvas, paper: Pixels) -> Iterator[Flags]:
    """The characters along each rule that strikes some out."""
    crossing = []
    for index in np.flatnonzero(text.may_cross(rules)).tolist():
        along = text.along(rules[index])
        if text.is_struck_by(rules[index], along) and _is_seen(
            displayed[index], text.around(along), canvas, paper
        ):
            crossing.append((index, along))
    # A row may be cancelled by a line right across it. But where a form was filled in out of register, or
    # text overflows its cell, the line is one of many that are just as long, and most of those cross nothing.
    extents = list(map(tuple, np.rint(rules[:, [LEFT, RIGHT]] / 3).tolist())) if crossing else []
    alike, alike_crossing = Counter(extents), Counter(extents[index] for index, _ in crossing)
    for index, along in crossing:
        is_ruling = alike[extents[index]] >= 2 * alike_crossing[extents[index]] + 1
        if text.is_fitted_by(rules[index], along) or not is_ruling or _stands_out(index, rules, extents):
            yield along


def _stands_out(index: int, rules: Floats, extents: list[tuple[float, ...]]) -> bool:
    """Whether a rule lies halfway between the two of its length that bound a row, where no others do."""
    downs = np.unique(np.rint(middles(rules)[[extent == extents[index] for extent in extents]]))
    position = int(np.searchsorted(downs, np.rint(middles(rules)[index])))
    steps = np.diff(downs)
    if not 0 < position < len(steps):
        return False
    return bool(max(steps[position - 1 : position + 1]) < 0.75 * steps.max())


def _is_seen(rule: Floats, text: Floats, canvas: Canvas, paper: Pixels) -> bool:
    """Whether it shows where the text is. It may be white, or covered along with an amount that it struck."""
    is_across = rule[RIGHT] - rule[LEFT] > rule[BOTTOM] - rule[TOP]
    left, top, right, bottom = np.add(rule, (-2, -2, 2, 2))
    area = (text[LEFT], top, text[RIGHT], bottom) if is_across else (left, text[TOP], right, text[BOTTOM])
    strip = paper[canvas.pixels_of(area)]
    return bool(strip.size and np.median(np.ptp(strip, axis=0 if is_across else 1)) >= _LEAST_CONTRAST)
