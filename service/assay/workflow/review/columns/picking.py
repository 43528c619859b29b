"""Each row's cell in the column that a reviewer picked."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from assay.checks.places.lists.grid import Grid
from assay.documents.document import Document, Span
from assay.evidence.index import Index
from assay.evidence.struck import standing
from assay.readers.table.search.cells import Lines
from assay.workflow.refusals import Invalid
from assay.workflow.review.columns.blocks import blocks_of
from assay.workflow.review.columns.homes import LineFinder, homes_of


@dataclass(frozen=True, kw_only=True)
class PickedColumn:
    heading: str | None
    cells: Sequence[Span | None]
    """One for each row. Its text is empty if the cell is blank. None if the row's cell isn't certain."""


def column_at(document: Document, picked: Span, rows: Sequence[Sequence[Span]]) -> PickedColumn:
    """`picked` is in a cell or the heading of the column. `rows` has the evidence of each row's values."""
    document = standing(document)
    lines = Lines(Grid(document, Index(document, None, frozenset())))
    finder = LineFinder(lines)
    homes = homes_of(rows, finder)
    placed = sorted(filter(None, homes), key=attrgetter("number"))
    line = finder.at(picked)
    blocks = blocks_of(placed, lines) if placed else []
    block = next((each for each in blocks if line in each.rows or line in each.heading), None)
    cells = (block.columns.place(line) if block and line else None) or {}
    number = next((at for at, cell in cells.items() if picked.start < cell.end), None)
    if block is None or number is None:
        raise Invalid("That is in no table that holds these rows. Pick a cell in one of their lines.")
    found = {}
    for each in blocks:
        if block.names[number] in each.names:
            at = each.names.index(block.names[number])
            for row in each.rows:
                if (own := each.columns.place(row)) is not None:
                    cell = own.get(at)
                    found[row] = Span(cell.start, cell.end, cell.text) if cell else Span(row.end, row.end, "")
    heading = " ".join(block.columns.all[number].heading) or None
    return PickedColumn(heading=heading, cells=[found.get(home) if home else None for home in homes])
