"""Pages in Hebrew or Arabic, whose cells are read from the right. They are laid out as their mirror image."""

import re

from assay.documents.layout.cells import Cell, Line
from assay.documents.pieces import Rectangle, TextRun

RIGHT_TO_LEFT = re.compile(
    "[\u05d0-\u05f4\u0620-\u064a\u066e-\u06d3\u06fa-\u07bf\u08a0-\u08c9\ufb1d-\ufdfb\ufe70-\ufefc]"
)
"""A letter of Hebrew, Arabic, Syriac or Thaana."""

_LETTER = re.compile(r"[^\W\d_]")


def is_right_to_left(text: str) -> bool:
    """Whether most of its letters are."""
    letters = len(RIGHT_TO_LEFT.findall(text))
    return letters > 0 and 2 * letters > len(_LETTER.findall(text))


def mirrored(box: Rectangle) -> Rectangle:
    return Rectangle(-box.right, box.top, -box.left, box.bottom)


def mirrored_run(run: TextRun) -> TextRun:
    """Its marks stay where the page shows them."""
    return run._replace(bounds=mirrored(run.bounds))


def with_label_first(line: Line) -> Line:
    """On a page that is otherwise read from the left, a right-to-left label stands right of its value."""
    if len(line) != 2 or not is_right_to_left(line[1].text):
        return line
    value, label = line
    if value.has_letters and not is_right_to_left(value.text):
        return line
    return [
        Cell(mirrored(cell.bounds), [part._replace(run=mirrored_run(part.run)) for part in cell.parts])
        for cell in (label, value)
    ]
