"""Whether a filled box lies over the start of the paragraph that it is tied to, as a correction does.

That much can be told without a layout, since the box is placed by its distance from that paragraph.
"""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from assay.documents.formats.office.markup import attribute
from assay.documents.formats.office.runs import StyledText
from assay.documents.formats.office.word.styles import Properties
from assay.documents.pieces import Rectangle, Unread

COVERED = Unread(
    "A filled box is drawn over a line of text, and may cover some of it. Save the file as a PDF."
)

# In points, for print of 10 or more: the middle of a line's letters, and the least that they average across.
_LETTERS_TOP, _LETTERS_BOTTOM, _LETTER_WIDTH = 4, 10, 4.5
_GAP = re.compile(r"[\t\n]|  ")


def covers_first_line(box: Rectangle, runs: Sequence[StyledText], stated: Properties) -> bool:
    """`box` is in points from the paragraph's top left corner. `stated` are the paragraph's properties."""
    alignment = attribute(stated.get("jc", Element("")), ".")
    if alignment not in (None, "left", "start", "both") or "ind" in stated or "bidi" in stated:
        return False  # Only a layout would tell where its line starts.
    words = _GAP.split("".join(run.text for run in runs if not run.look.is_hidden), 1)[0].strip()
    line = Rectangle(0, _LETTERS_TOP, len(words) * _LETTER_WIDTH, _LETTERS_BOTTOM)
    return box.top <= line.top and box.bottom >= line.bottom and box.overlap(line) > _LETTER_WIDTH
