"""RTF has no tables, only paragraphs that say how deep in one they are, and marks that end cells and rows."""

from dataclasses import dataclass, field
from typing import NamedTuple

from assay.documents.formats.office.blocks import Block, Cell, Grid, Row
from assay.documents.formats.office.colours import VARIED, Colour, Paint
from assay.documents.formats.office.rtf.syntax import Word

_DEEPEST = 32


class CellFormat(NamedTuple):
    right: int = 0
    fill: Paint | None = None
    joins_above: bool = False
    joins_left: bool = False


@dataclass
class RowFormat:
    """It may come before a row's text or after it, and holds for the rows below until another comes."""

    cells: list[CellFormat] = field(default_factory=list)
    next_cell: CellFormat = field(default_factory=CellFormat)
    is_heading: bool = False

    def obey(self, word: Word, colour: Colour | None) -> None:
        match word.name:
            case "trowd":
                self.cells, self.next_cell, self.is_heading = [], CellFormat(), False
            case "trhdr":
                self.is_heading = True
            case "clcbpat":
                self.next_cell = self.next_cell._replace(fill=self.next_cell.fill or colour)
            case "clshdng" if word.number:
                self.next_cell = self.next_cell._replace(fill=VARIED)
            case "clvmrg":
                self.next_cell = self.next_cell._replace(joins_above=True)
            case "clmrg":
                self.next_cell = self.next_cell._replace(joins_left=True)
            case "cellx":
                self.cells.append(self.next_cell._replace(right=word.number or 0))
                self.next_cell = CellFormat()


@dataclass
class _OpenTable:
    rows: list[tuple[list[tuple[list[Block], CellFormat]], bool]] = field(default_factory=list)
    cells: list[list[Block]] = field(default_factory=list)
    """Those of the row that is being read."""
    blocks: list[Block] = field(default_factory=list)
    """Those of the cell that is being read."""


class Flow:
    """Collects the blocks of the body, or of a header, a note or a text box. Depth 0 is outside any table."""

    def __init__(self) -> None:
        self._open = [_OpenTable()]

    def add(self, blocks: list[Block], depth: int) -> None:
        self._at(depth).blocks += blocks

    def end_cell(self, depth: int) -> None:
        table = self._at(depth)
        table.cells.append(table.blocks)
        table.blocks = []

    def end_row(self, depth: int, row_format: RowFormat) -> None:
        table = self._at(depth)
        if table.blocks:
            self.end_cell(depth)
        formats = iter(row_format.cells)
        table.rows.append(
            ([(blocks, next(formats, CellFormat())) for blocks in table.cells], row_format.is_heading)
        )
        table.cells = []

    def finish(self) -> list[Block]:
        return self._at(0).blocks

    def _at(self, depth: int) -> _OpenTable:
        """Ends the tables that lie deeper."""
        depth = min(max(depth, 0), _DEEPEST)
        self._open += [_OpenTable() for _ in range(depth + 1 - len(self._open))]
        while len(self._open) > depth + 1:
            table = self._open.pop()
            unfinished = [block for blocks in (*table.cells, table.blocks) for block in blocks]
            self._open[-1].blocks += [_grid(table), *unfinished]
        return self._open[depth]


def _grid(table: _OpenTable) -> Grid:
    """Where rows differ in their number of cells, the cells' right edges tell which columns each spans."""
    is_regular = len({len(cells) for cells, _ in table.rows}) == 1
    edges = sorted({stated.right for cells, _ in table.rows for _, stated in cells})
    ends = {edge: number + 1 for number, edge in enumerate(edges)}
    rows = []
    for cells, is_heading in table.rows:
        spanned, column = [], 0
        for blocks, stated in cells:
            span = 1 if is_regular else max(ends[stated.right] - column, 1)
            spanned.append(Cell([] if stated.joins_left else blocks, stated.fill, span, stated.joins_above))
            column += span
        rows.append(Row(spanned, is_heading))
    return Grid(rows)
