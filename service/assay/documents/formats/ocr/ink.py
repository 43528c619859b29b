"""A quick look at whether a picture could hold words. It needs no extra, and errs towards yes."""

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

_CONTRAST = 24  # Of 255, in any colour, between pixels that are two apart.
_SMALLEST_PRINT = 5  # Pixels, as are the next two.
_LARGEST_LONE_LETTER = 60
_SHORTEST_RULE = 50
_RULE_SHARE = 0.9
_FEWEST_EDGES = 4  # Two strokes side by side.
_COARSER = 2  # Print that is out of focus has sharp edges only when shrunk.


def may_hold_words(image: Image) -> bool:
    """Not if it is blank or smooth, or holds only rules, frames, bars or one plain shape."""
    image = image.convert("RGB")
    return _has_strokes(image) or _has_strokes(image.reduce(_COARSER))


def _has_strokes(image: Image) -> bool:
    if min(image.size) < _SMALLEST_PRINT:
        return False
    levels = np.asarray(image, np.int16)
    sides = (np.abs(levels[1:-1, 2:] - levels[1:-1, :-2]) > _CONTRAST).any(axis=2)
    tops = (np.abs(levels[2:, 1:-1] - levels[:-2, 1:-1]) > _CONTRAST).any(axis=2)
    rows, columns = (np.flatnonzero((sides | tops).any(axis=axis)) for axis in (1, 0))
    if min(len(rows), len(columns)) < _SMALLEST_PRINT:
        return False
    # Without the outermost edges, a filled box has none, and a barcode has only sides.
    inside = np.s_[rows[0] + 3 : rows[-1] - 2, columns[0] + 3 : columns[-1] - 2]
    sides, tops = _without_rules(sides[inside]), _without_rules(tops[inside].T)
    if not (sides.any() and tops.any()):
        return False
    return max(sides.shape) <= _LARGEST_LONE_LETTER or max(map(_most_edges, (sides, tops))) >= _FEWEST_EDGES


def _without_rules(edges: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Less the columns that are an edge nearly all the way down."""
    if len(edges) < _SHORTEST_RULE:
        return edges
    is_rule: NDArray[np.bool_] = edges.sum(axis=0) >= _RULE_SHARE * len(edges)
    return edges & ~is_rule


def _most_edges(edges: NDArray[np.bool_]) -> int:
    """How many separate edges the busiest row crosses."""
    return int((edges[:, 1:] & ~edges[:, :-1]).sum(axis=1).max(initial=0))
