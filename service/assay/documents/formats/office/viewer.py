"""Decides what shows of a file's blocks, and writes it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias, assert_never

from assay.documents.formats.office.blocks import MAY_BE_COVERED, Block, Box, Grid, Paragraph, Patch
from assay.documents.formats.office.colours import Paint, blots_out
from assay.documents.formats.office.runs import StyledText, has_text, shown_text
from assay.documents.pieces import (
    Attachment,
    Piece,
    SparseRow,
    TextWriter,
    Unread,
    holds_for_each_row,
    lined_up,
)

_MAY_BE_SHOWN = Unread(
    "Text in the page's own colour was left out, but may show against a shape or picture. "
    "Save the file as a PDF.",
    is_small=True,
)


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
        self._has_backdrop = False

    def pages(self, parts: Iterable[Sequence[Block]], paper: Paint) -> Iterator[Piece]:
        """The text of each part, such as a header or the body, and then the pictures of them all."""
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
        if self._has_backdrop and paper in self._grounds_of_lost:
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
                case Patch():
                    self._has_backdrop |= block.is_backdrop
                    if block.may_cover and not block.is_behind and blots_out(block.fill):
                        self._add_other(MAY_BE_COVERED)
                case Attachment() | Unread():
                    self._add_other(block)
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

    def _text(self, runs: Sequence[StyledText], ground: Paint) -> str:
        for run in runs:
            if run.look.is_lost_on(ground) and has_text([run]):
                self._grounds_of_lost.add(run.look.highlight or ground)
        return shown_text(runs, ground)

    def _add_other(self, other: Attachment | Unread) -> None:
        if other not in self._seen:
            self._seen.add(other)
            self._others.append(other)


def _lined_up(rows: list[tuple[SparseRow, bool]]) -> Iterator[_WrittenRow]:
    for line, (_, is_heading) in zip(lined_up([row for row, _ in rows]), rows, strict=True):
        yield _WrittenRow(line, is_heading)
