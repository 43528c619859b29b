"""Many rectangles at once. Each is a row of its left, top, right and bottom, in points."""

from collections.abc import Sequence

import numpy as np

from assay.documents.formats.pdf.native import Flags, Floats, Integers
from assay.documents.pieces import Rectangle

LEFT, TOP, RIGHT, BOTTOM = range(4)


def boxes_of(rectangles: Sequence[Rectangle]) -> Floats:
    return np.array(rectangles, np.float64).reshape(-1, 4)


def rectangles_of(boxes: Floats) -> list[Rectangle]:
    return list(map(Rectangle._make, boxes.tolist()))


def widths(boxes: Floats) -> Floats:
    return boxes[:, RIGHT] - boxes[:, LEFT]


def heights(boxes: Floats) -> Floats:
    return boxes[:, BOTTOM] - boxes[:, TOP]


def centres(boxes: Floats) -> Floats:
    """How far across each is."""
    return (boxes[:, LEFT] + boxes[:, RIGHT]) / 2


def middles(boxes: Floats) -> Floats:
    """How far down each is."""
    return (boxes[:, TOP] + boxes[:, BOTTOM]) / 2


def enclosing(boxes: Floats) -> Floats:
    """The one box that holds them all."""
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def enclosing_each(boxes: Floats, starts: Integers) -> Floats:
    """The box that holds each stretch of them, from one start to the next."""
    return np.hstack([np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)])


def lie_in(boxes: Floats, area: Floats) -> Flags:
    """Whether each has its centre in the area."""
    across, down = centres(boxes), middles(boxes)
    return np.asarray(
        (area[LEFT] <= across) & (across <= area[RIGHT]) & (area[TOP] <= down) & (down <= area[BOTTOM])
    )


def matrix_of(numbers: Floats) -> Floats:
    """From the six numbers by which a PDF gives one. A point is a row, and is multiplied from the left."""
    return np.column_stack([np.reshape(numbers, (3, 2)), (0, 0, 1)])


def moved(points: Floats, matrix: Floats) -> Floats:
    return np.asarray(points @ matrix[:2, :2] + matrix[2, :2])


def transformed(corners: Floats, matrix: Floats) -> Floats:
    """The boxes around rectangles once they are moved. Each row is any two opposite corners."""
    a, b, c, d = (moved(corners[:, pair], matrix) for pair in ([0, 1], [2, 3], [0, 3], [2, 1]))
    first, last = (
        np.minimum(np.minimum(a, b), np.minimum(c, d)),
        np.maximum(np.maximum(a, b), np.maximum(c, d)),
    )
    return np.hstack([first, last])


def levelled(boxes: Floats, angle: int) -> Floats:
    """As they lie once the page is turned so that text which runs at `angle`, a right angle, is level."""
    for _ in range(angle // 90):
        boxes = boxes[:, [TOP, RIGHT, BOTTOM, LEFT]] * (1, -1, 1, -1)
    return boxes
