"""Which is read of a field's or a note's stored value and its drawing, which needn't agree."""

from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto

import numpy as np

from assay.documents.formats.pdf.geometry import lie_in
from assay.documents.formats.pdf.glyphs import Glyphs
from assay.documents.pieces import Mark, Rectangle, TextRun

_TALLEST_LINE = 16  # Points. A taller box holds several lines, or one with room around it.


class Trust(Enum):
    DRAWING = auto()
    """It shows the value in a format of its own."""
    VALUE = auto()
    """The drawing may show a code, or a whole list."""
    TICK = auto()
    """The drawing is a symbol, or nothing."""
    BOTH = auto()
    """They should agree. If they don't, some viewers show one and some the other."""


@dataclass(frozen=True)
class Entry:
    value: str
    trust: Trust
    _: KW_ONLY
    bounds: Rectangle
    is_drawn: bool
    """Whether its drawing has any text, seen or not."""


def with_entries(
    glyphs: Glyphs, entries: list[Entry], first_drawing: int, *, are_drawings_stale: bool
) -> tuple[Glyphs, list[TextRun]]:
    """The characters less those that a stored value replaces, and those values.

    The objects from `first_drawing` on are the annotations'. A form may say that its drawings are stale.
    """
    is_kept, runs = np.ones(len(glyphs), bool), []
    is_drawing = glyphs.objects >= first_drawing
    for entry in entries:
        is_inside = lie_in(glyphs.boxes, np.array(entry.bounds))
        own = is_inside & is_drawing
        value, shown = _letters(entry.value), _letters("".join(glyphs.texts[own]))
        is_stale = are_drawings_stale and entry.trust is not Trust.DRAWING
        if entry.trust is not Trust.TICK and entry.is_drawn and not is_stale and not own.any():
            continue  # It is white, or covered.
        # A long value scrolls, and a drawing's font may lack the letters of other scripts.
        is_drawn_in_part = shown != value and (shown in value or not value.isascii())
        if entry.trust in (Trust.VALUE, Trust.TICK) or not shown or is_stale or is_drawn_in_part:
            is_kept[own] = False
            text, printed = " ".join(entry.value.split()), "".join(glyphs.texts[is_inside & ~is_drawing])
            # A form that was flattened may have kept its fields.
            if text.replace(" ", "") not in "".join(printed.split()):
                runs.append(TextRun(text, _first_line(entry), [Mark(text, entry.bounds)], is_loose=True))
        elif entry.trust is Trust.BOTH and value and value not in shown:
            glyphs.is_doubtful[own] = True
    return glyphs.take(is_kept), runs


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _first_line(entry: Entry) -> Rectangle:
    """Where the value stands among the page's lines."""
    bounds = entry.bounds
    if bounds.height <= 2 * _TALLEST_LINE and len(entry.value.splitlines()) == 1:
        return bounds
    return bounds._replace(bottom=min(bounds.bottom, bounds.top + _TALLEST_LINE))
