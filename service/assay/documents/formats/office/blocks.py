"""What the readers of documents and slides make of a file: paragraphs, boxes, tables and pictures."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from assay.documents.formats.office.colours import VARIED, WHITE, Paint, is_alike
from assay.documents.formats.office.runs import StyledText
from assay.documents.pieces import Attachment, Unread

MAY_BE_COVERED = Unread(
    "A blank shape is drawn in front of the text, and may cover some of it. Save the file as a PDF."
)
LOWEST_AREA = 6
"""In points. A lower shape is a rule, with no room for text on it or under it."""


class Paragraph(NamedTuple):
    runs: Sequence[StyledText]
    fill: Paint | None = None


class Box(NamedTuple):
    """A text box, or anything else that may have a fill of its own."""

    blocks: Sequence["Block"]
    fill: Paint | None = None


class Cell(NamedTuple):
    blocks: Sequence["Block"] = ()
    fill: Paint | None = None
    span: int = 1
    is_continued: bool = False
    """Whether it is merged into the cell above."""


class Row(NamedTuple):
    cells: Sequence[Cell]
    is_heading: bool = False

    def emptied(self) -> "Row":
        """For a hidden row. It is not written, but still ends the merged cells above it."""
        return Row([cell._replace(blocks=()) for cell in self.cells])


class Grid(NamedTuple):
    rows: Sequence[Row]


class Patch(NamedTuple):
    """A painted shape without text that floats over flowing text. Only a layout would tell over which."""

    fill: Paint
    is_behind: bool
    may_cover: bool
    """Whether it is a box that stands alone, and not a line or one part of a drawing."""

    @property
    def is_backdrop(self) -> bool:
        """Whether white text may show on it."""
        return not is_alike(self.fill, WHITE)


Block: TypeAlias = Paragraph | Box | Grid | Patch | Attachment | Unread


def plain(text: str) -> Paragraph:
    return Paragraph([StyledText(text)])


def anchoring(paragraph: Paragraph | None, anchored: Sequence[Block]) -> Iterator[Block]:
    """A paragraph, if it is shown, and its shapes. Their text is taken to lie on the patches among them."""
    backdrops = [each for each in anchored if isinstance(each, Patch) and each.is_backdrop]
    if paragraph is not None:
        is_on_backdrop = not paragraph.fill and any(each.is_behind for each in backdrops)
        yield paragraph._replace(fill=VARIED) if is_on_backdrop else paragraph
    if anchored:
        yield Box(anchored, VARIED if backdrops else None)
