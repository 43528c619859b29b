"""The straight lines on a page, which rule its tables or strike text out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from pypdfium2 import raw

from assay.documents.formats.pdf import native
from assay.documents.formats.pdf.canvas import Canvas, own_matrix
from assay.documents.formats.pdf.geometry import (
    enclosing_each,
    heights,
    moved,
    widths,
)
from assay.documents.formats.pdf.native import Flags, Floats

# In points.
_THICKEST = 4.5
_SHORTEST = 2
_TALLEST_SLASH = 60

_SEGMENTS_IN_A_BOX = 5
_MOST_SEGMENTS = 20_000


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
        boxes = enclosing_each(np.tile(points, 2), starts)
        yield boxes[_are_thin(boxes)]
