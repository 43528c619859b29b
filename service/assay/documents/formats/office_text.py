"""Formatted text as a person sees it. Word, PowerPoint, OpenDocument and RTF files are all read into this.

Each of those readers says how a run looks and what is filled with which colour. What then shows, and how it
is written, is decided here, once.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple, TypeAlias, assert_never

from assay.documents.formats.office_colours import Paint, is_alike
from assay.documents.pieces import (
    Attachment,
    Piece,
    SparseRow,
    TextWriter,
    Unread,
    holds_for_each_row,
    lined_up,
    struck_out,
)

SMALLEST_SIZE = 2
"""In points. Smaller text is a speck, and a lower row is a line."""

MAY_BE_COVERED = Unread(
    "A blank shape is drawn in front of the text, and may cover some of it. Save the file as a PDF."
)
_MAY_BE_SHOWN = Unread(
    "Text in the page's own colour was left out, but may show against a shape or picture. "
    "Save the file as a PDF.",
    is_small=True,
)
# In points. Converters from PDF move runs up or down by a point to keep them in place.
_LEAST_RISE = 2
_BEFORE_NUMBER = re.compile(r"\A\s*+(?=[-−+]?\d)")
_PHRASE = re.compile(r"\S(?:[^\n\t]*\S)?")
# What these fonts draw in place of a character. Word also writes the same characters from U+F000 on.
_SYMBOLS = {
    "wingdings": dict(zip("opqr¨xýþûü§l\x9f", "☐☐☐☐☐☒☒☒✗✓•••", strict=True)),
    "wingdings 2": dict(zip("£*QRSTOP", "☐☐☒☒☒☒✗✓", strict=True)),
    "symbol": dict(zip("·´£³¸m\xa0WD", "•×≤≥÷µ€ΩΔ", strict=True)),
}
_HYPHENS = str.maketrans({"\N{SOFT HYPHEN}": "", "\N{NON-BREAKING HYPHEN}": "-"})
_FROM_PRIVATE_USE = {0xF000 + code: code for code in range(0x20, 0x100)}


@dataclass(frozen=True, kw_only=True)
class Look:
    colour: Paint | None = None
    """None where the program picks one that shows."""
    highlight: Paint | None = None
    is_hidden: bool = False
    """It takes up no room, so its neighbours join."""
    is_blank: bool = False
    """It takes up room, but is transparent or too small to read."""
    is_struck: bool = False
    is_capitals: bool = False
    is_superscript: bool = False
    rise: float = 0
    """In points above the line."""
    font: str = ""


class Run(NamedTuple):
    text: str
    look: Look = Look()

    def on(self, fill: Paint | None) -> "Run":
        """For a run that is to join a paragraph with some other fill."""
        return Run(self.text, replace(self.look, highlight=self.look.highlight or fill))


class Paragraph(NamedTuple):
    runs: Sequence[Run]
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


Block: TypeAlias = Paragraph | Box | Grid | Attachment | Unread


def plain(text: str) -> Paragraph:
    return Paragraph([Run(text)])


def has_text(runs: Iterable[Run]) -> bool:
    return any(run.text.strip() and not run.look.is_hidden for run in runs)


def labelled(label: Run | None, runs: Sequence[Run]) -> list[Run]:
    """A list's item. The tab keeps clause 7.2 from joining a number that follows it."""
    return [label, Run("\t"), *runs] if label and has_text([label]) else list(runs)


class _WrittenRow(NamedTuple):
    text: str
    is_heading: bool


_Line: TypeAlias = str | _WrittenRow | None
"""None is the edge of a table."""


class Viewer:
    """Turns the blocks of one file into pieces. A picture that is shown many times is given once."""

    def __init__(self) -> None:
        self._others: list[Attachment | Unread] = []
        self._seen: set[Attachment | Unread] = set()
        self._grounds_of_lost: set[Paint] = set()

    def pages(
        self, parts: Iterable[Sequence[Block]], paper: Paint, *, has_backdrop: bool = False
    ) -> Iterator[Piece]:
        """The text of each part, such as a header or the body, and then the pictures of them all.

        `has_backdrop` says that a shape floats somewhere. Only a layout would tell which text lies on it.
        """
        for blocks in parts:
            writer = TextWriter()
            for line in self._lines(blocks, paper):
                if line is None:
                    writer.end_table()
                elif isinstance(line, str):
                    writer.add_line(line)
                else:
                    writer.add_row(line.text, is_heading=line.is_heading)
            yield writer.finish()
        if has_backdrop and paper in self._grounds_of_lost:
            yield _MAY_BE_SHOWN
        yield from self._others
        self._others = []

    def _lines(self, blocks: Iterable[Block], ground: Paint) -> Iterator[_Line]:
        for block in blocks:
            match block:
                case Paragraph():
                    yield self._text(block.runs, block.fill or ground)
                case Box():
                    yield from self._lines(block.blocks, block.fill or ground)
                case Grid():
                    yield from (None, *self._table(block, ground), None)
                case Attachment() | Unread():
                    if block not in self._seen:
                        self._seen.add(block)
                        self._others.append(block)
                case _:
                    assert_never(block)

    def _table(self, grid: Grid, ground: Paint) -> Iterator[_Line]:
        waiting: list[tuple[SparseRow, bool]] = []
        above: dict[int, str] = {}
        for row in grid.rows:
            contents = [
                [] if cell.is_continued else list(self._lines(cell.blocks, cell.fill or ground))
                for cell in row.cells
            ]
            width = sum(cell.span for cell in row.cells)
            # A row of one cell, or one that holds a table, only arranges the page.
            if width == 1 or any(None in lines for lines in contents):
                yield from _lined_up(waiting)
                waiting, above = [], {}
                for lines in contents:
                    yield from lines
                continue
            texts, column = {}, 0
            for cell, lines in zip(row.cells, contents, strict=True):
                if cell.is_continued:
                    text = above.get(column, "") if holds_for_each_row(above.get(column, "")) else ""
                else:
                    text = " ".join(line for line in lines if isinstance(line, str)).strip()
                if text:
                    texts[column] = text
                column += cell.span
            above = texts
            if any(line and str(line).strip() for lines in contents for line in lines):
                waiting.append((SparseRow(texts, width), row.is_heading))
        yield from _lined_up(waiting)

    def _text(self, runs: Sequence[Run], ground: Paint) -> str:
        shown = [self._as_seen(run, ground) for run in runs if run.text and not run.look.is_hidden]
        baseline = max(0, min((run.look.rise for run in shown if run.text.strip()), default=0))

        def marks(run: Run) -> tuple[bool, bool]:
            return run.look.is_struck, run.look.is_superscript or run.look.rise - baseline >= _LEAST_RISE

        parts = []
        # Programs split text into runs at will, even within a number.
        for (is_struck, is_raised), alike in groupby(shown, marks):
            text = "".join(run.text for run in alike)
            if is_raised:
                text = _BEFORE_NUMBER.sub(r"\g<0>^", text)
            parts.append(_PHRASE.sub(lambda phrase: struck_out(phrase[0]), text) if is_struck else text)
        return "".join(parts).strip(" ")

    def _as_seen(self, run: Run, ground: Paint) -> Run:
        text, look = run
        if look.is_blank or is_alike(look.colour, look.highlight or ground):
            if text.strip() and not look.is_blank:
                self._grounds_of_lost.add(look.highlight or ground)
            return Run(_PHRASE.sub(" ", text))
        if symbols := _SYMBOLS.get(look.font.lower()):
            text = "".join(symbols.get(each, each) for each in text.translate(_FROM_PRIVATE_USE))
        elif look.is_capitals:
            text = "ß".join(part.upper() for part in text.split("ß"))  # It is not shown as SS.
        return Run(text.translate(_HYPHENS), look)


def _lined_up(rows: list[tuple[SparseRow, bool]]) -> Iterator[_WrittenRow]:
    for line, (_, is_heading) in zip(lined_up([row for row, _ in rows]), rows, strict=True):
        yield _WrittenRow(line, is_heading)
