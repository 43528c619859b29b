"""What the reader of one format is given, and the pieces that it gives back in reading order."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib.util import find_spec
from typing import NamedTuple, TypeAlias

from assay.documents.document import UnreadableDocument

EXTRAS = {"ocr": ("rapidocr", "onnxruntime"), "office": ("docx2python", "openpyxl")}


@dataclass(frozen=True)
class File:
    content: bytes
    charset: str | None = None
    """The encoding that its sender declared. It matters only to text."""
    usual_charset: str | None = None
    """The encoding to take where nothing declares one."""


class Rectangle(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def overlap(self, other: "Rectangle") -> float:
        """The width that the two share, or else minus the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)


class Mark(NamedTuple):
    """A word, where the page shows it."""

    text: str
    place: Rectangle
    is_doubtful: bool = False


class Run(NamedTuple):
    """Words that were printed in one go."""

    text: str
    place: Rectangle
    """Where it would be if its line were level."""
    marks: list[Mark]
    angle: int = 0
    """Runs at different angles never share a line."""
    is_loose: bool = False
    """Whether its place is too rough to tell a space from none, as OCR's are."""


@dataclass(frozen=True)
class Text:
    text: str
    guessed_encoding: str | None = None


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """A page whose words are not yet in reading order."""

    index: int
    width: float
    height: float
    runs: list[Run]
    turn: int = 0
    is_scanned: bool = False


@dataclass(frozen=True)
class Attachment:
    name: str
    file: File
    is_inline: bool = False
    """Whether it is a picture among the text, which may be no more than a logo."""


@dataclass(frozen=True)
class PageCount:
    """Comes before the pages, so that too many are refused before any is read."""

    pages: int


@dataclass(frozen=True)
class Unread:
    reason: str


Piece: TypeAlias = Text | Sheet | Attachment | PageCount | Unread


def has_extra(extra: str) -> bool:
    return all(map(find_spec, EXTRAS[extra]))


def how_to_install(extra: str) -> str:
    return f'Install Assay\'s `{extra}` extra: pip install ".[{extra}]"'


def require_extra(extra: str, what: str) -> None:
    if not has_extra(extra):
        raise UnreadableDocument(f"The file is {what}, which this Assay can't read. {how_to_install(extra)}")


def struck_out(text: str) -> str:
    """As Markdown has it, so that a cancelled price neither passes for a valid one nor joins the next."""
    return f"~~{text}~~" if text.strip() else text


def row_of(cells: Iterable[str]) -> str:
    """A table's row as one line. An empty cell keeps its place."""
    return "\t".join(" ".join(cell.split()) for cell in cells)
