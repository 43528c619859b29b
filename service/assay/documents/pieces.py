"""What the reader of one format is given, and the pieces that it gives back in reading order."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from assay.documents.document import UnreadableDocument
from assay.documents.tables import Table, TableRecorder
from assay.extras import has_extra, how_to_install

MAX_COLUMNS_PER_CELL = 256
"""A row may be this much wider than the cells that it holds. So a table of this width can always be read."""

_WIDEST_GAP = 8
_LONGEST_REPEATED = 80
_AMOUNT = re.compile(r"\d[.,]\d\d(?![\d.,])")


@dataclass(frozen=True)
class File:
    content: bytes
    charset: str | None = None
    """The encoding that its sender declared. It matters only to text."""
    usual_charset: str | None = None
    """The encoding to take where nothing declares one."""
    ocr_languages: str | None = None
    """The languages of its scans, as `ASSAY_OCR_LANGUAGES` gives them."""
    name: str | None = None
    """What its sender called it. That has no bearing on how it is read."""
    is_for_pictures: bool = False
    """Whether a model will see its pages. One with no words is then a page too, and may be the only one."""


class Rectangle(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(boxes: Iterable["Rectangle"]) -> "Rectangle":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return Rectangle(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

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
    bounds: Rectangle
    is_doubtful: bool = False


class TextRun(NamedTuple):
    """Words that were printed in one go."""

    text: str
    bounds: Rectangle
    """Where it would be if its line were level."""
    marks: list[Mark]
    angle: int = 0
    """Runs at different angles never share a line."""
    is_loose: bool = False
    """Whether its bounds are too rough to tell a space from none, as OCR's are."""
    end_fonts: tuple[int, int] = (0, 0)
    """Numbers that tell the fonts of its first and last characters from others on the page."""


@dataclass(frozen=True)
class TextBlock:
    """Text that is on no page."""

    text: str
    guessed_encoding: str | None = None
    tables: tuple[Table, ...] = ()
    """Their offsets count from the start of this text."""


class TextWriter:
    """Makes a `TextBlock` a line at a time, for a format that knows which lines are a table's rows."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._next_start = 0
        self._tables = TableRecorder()

    def add_line(self, line: str) -> None:
        self._lines.append(line)
        self._next_start += len(line) + len("\n")

    def add_row(self, row: str, *, is_heading: bool = False) -> None:
        """One with a single cell, or with nothing in its cells, is written as any other line."""
        if "\t" in row and not row.isspace():
            extent = (self._next_start, self._next_start + len(row))
            self._tables.add_row(extent, row.count("\t") + 1, is_heading=is_heading)
        self.add_line(row)

    def end_table(self) -> None:
        self._tables.end_table()

    def finish(self, guessed_encoding: str | None = None) -> TextBlock:
        """All that was written, less the line ends before and after it."""
        text, tables = "\n".join(self._lines), self._tables.finish()
        if blank_lines := len(text) - len(text.lstrip("\n")):
            tables = tuple(table.moved(-blank_lines) for table in tables)
        return TextBlock(text.strip("\n"), guessed_encoding, tables)


@dataclass(frozen=True, kw_only=True)
class PrintedPage:
    """A page whose words are not yet in reading order."""

    index: int
    width: float
    height: float
    runs: list[TextRun]
    rules: Sequence[Rectangle] = ()
    """The straight lines on it, where they would be if its text were level."""
    turn: int = 0
    is_scanned: bool = False


@dataclass(frozen=True)
class Attachment:
    name: str
    file: File
    is_inline: bool = False
    """Whether it is a picture among the text, which may be no more than a logo."""
    is_placed: bool = True
    """Whether the text says where that picture stands. A phone may only put a photo after the text."""


@dataclass(frozen=True)
class PageCount:
    """Comes before the pages, so that too many are refused before any is read."""

    pages: int


@dataclass(frozen=True)
class Unread:
    reason: str
    is_small: bool = False
    """Whether the part has room for no more than a name or a stamp, as a logo has."""
    is_of_whole_file: bool = False
    """In a file with pages, any other is about the page that comes next."""


Piece: TypeAlias = TextBlock | PrintedPage | Attachment | PageCount | Unread


def require_extra(extra: str, what: str) -> None:
    if not has_extra(extra):
        raise UnreadableDocument(
            f"The file is {what}, which can't be read without the `{extra}` extra. {how_to_install(extra)}"
        )


def struck_out(text: str) -> str:
    """As Markdown has it, so that a cancelled price neither passes for a valid one nor joins the next."""
    return f"~~{text}~~" if text.strip() else text


def row_of(cells: Iterable[str]) -> str:
    """A table's row as one line. An empty cell keeps its place."""
    return "\t".join(" ".join(cell.split()) for cell in cells)


def holds_for_each_row(text: str) -> bool:
    """Whether a cell that spans rows is written in each, as a name is. An amount is theirs together."""
    return len(text) <= _LONGEST_REPEATED and not _AMOUNT.search(text)


class SparseRow(NamedTuple):
    """A table's row, which costs nothing for the columns that it leaves empty."""

    cells: Mapping[int, str]
    """Those that hold text, by column. The first column is 0."""
    width: int
    """How many columns it has, with any empty ones at its end."""


def lined_up(rows: Sequence[SparseRow]) -> list[str]:
    """A line for each row, with a value under the values of its column however far to the right that is."""
    places = narrowed(column for row in rows for column in row.cells)
    columns = list(places)
    widths = []
    for row in rows:
        # Columns that are empty in every row, and that end this one, say nothing.
        reached = bisect_left(columns, row.width)
        widths.append(places[columns[reached - 1]] + 1 if reached else 0)
    filled = sum(len(row.cells) for row in rows)
    if sum(widths) > MAX_COLUMNS_PER_CELL * filled:
        widths = [places[max(row.cells)] + 1 if row.cells else 0 for row in rows]
    require_dense(sum(widths), filled)
    lines = []
    for row, width in zip(rows, widths, strict=True):
        texts = [""] * width
        for column, text in row.cells.items():
            texts[places[column]] = text
        lines.append(row_of(texts))
    return lines


def narrowed(used: Iterable[int]) -> dict[int, int]:
    """A new place for each column that is `used`, from left to right, with wide gaps between them closed up.

    Columns 0, 2 and 16,383 go to 0, 2 and 11.
    """
    places = {}
    last_column = last_place = -1
    for column in sorted(set(used)):
        last_place += min(column - last_column, 1 + _WIDEST_GAP)
        places[column], last_column = last_place, column
    return places


def require_dense(places: int, cells: int) -> None:
    """Refuse a table whose text would be nearly all tabs, as with one cell a row along a long diagonal."""
    if places > MAX_COLUMNS_PER_CELL * cells:
        raise UnreadableDocument(
            f"A table has over {MAX_COLUMNS_PER_CELL} columns for each cell that is filled in. "
            "Remove the columns that aren't needed, or list each value in a row of its own."
        )
