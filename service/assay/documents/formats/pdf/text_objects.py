"""A page's text objects. Each is some characters in one font and size, on one baseline."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from pypdfium2 import raw

from assay.documents.formats.pdf import native
from assay.documents.formats.pdf.canvas import Canvas
from assay.documents.formats.pdf.geometry import enclosing, heights, widths
from assay.documents.formats.pdf.native import Floats, Handle, Integers

_ANGLE_STEP = 5


@dataclass(frozen=True)
class TextObjects:
    """One entry in each array for each of the canvas's objects. Those that aren't text have zeros.

    A PDF may spell out what several objects say together, as it does for a letter that is built from parts.
    Each object of such a span has the baseline and the box of them all.
    """

    angles: Integers
    """The way that the line runs, in degrees clockwise."""
    fonts: Integers
    sizes: Floats
    origins: Floats
    """A point on the baseline."""
    boxes: Floats
    spans: Integers
    """The number of the first object in its span, or -1."""


def text_objects(canvas: Canvas) -> TextObjects:
    handles = [canvas.handles[number] for number in canvas.texts.tolist()]
    own = native.written_by(native.object_matrix, handles, fields=6, is_struct=True).reshape(-1, 3, 2)
    outer = canvas.matrices[canvas.texts]
    along, up, origins = (own @ outer[:, :2, :2]).transpose(1, 0, 2)
    font_sizes = native.written_by(native.text_size, handles, fields=1)
    along, up = along * font_sizes, up * font_sizes  # A size may be negative.
    degrees = np.degrees(np.arctan2(along[:, 1], along[:, 0]))
    area = abs(along[:, 0] * up[:, 1] - along[:, 1] * up[:, 0])

    count = len(canvas.handles)
    found = TextObjects(
        angles=np.zeros(count, np.int64),
        fonts=np.zeros(count, np.int64),
        sizes=np.zeros(count),
        origins=np.zeros((count, 2)),
        boxes=canvas.boxes.copy(),
        spans=np.full(count, -1),
    )
    found.angles[canvas.texts] = np.rint(degrees / _ANGLE_STEP) * _ANGLE_STEP % 360
    found.fonts[canvas.texts] = [font or 0 for font in map(native.text_font, handles)]
    found.sizes[canvas.texts] = area / np.hypot(*along.T).clip(min=1e-9)  # Whatever its slant and its width.
    found.origins[canvas.texts] = origins + outer[:, 2, :2]
    for span in _spans(canvas):
        boxes = canvas.boxes[span]
        largest = span[np.argmax(widths(boxes) * heights(boxes))]  # Marks are off the baseline.
        found.origins[span], found.boxes[span], found.spans[span] = (
            found.origins[largest],
            enclosing(boxes),
            span[0],
        )
    return found


def _spans(canvas: Canvas) -> list[list[int]]:
    @lru_cache(maxsize=8)
    def spells_out(mark: Handle) -> bool:
        return bool(native.mark_value_type(mark, b"ActualText") == raw.FPDF_OBJECT_STRING)

    spans: dict[Handle, list[int]] = {}
    for number in canvas.texts.tolist():
        handle = canvas.handles[number]
        if (marks := native.mark_count(handle)) > 0 and spells_out(mark := native.mark(handle, marks - 1)):
            spans.setdefault(mark, []).append(number)
    return list(spans.values())
