"""Each row's cell in the column that a reviewer picked.

The rows' evidence gives their lines (`homes.py`), those lines give the columns (`blocks.py`), and the pick
chooses one. Its cells are read (`cells.py`), and those in doubt left out (`doubts.py`). A pick in no column
may be on a card or a row's second line (`further.py`).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from assay.checks.places.lists.grid import Grid
from assay.documents.document import Document, Span
from assay.evidence.index import Index
from assay.evidence.struck import standing
from assay.readers.table.search.cells import Cell, Line, joined
from assay.readers.table.search.tables import Row
from assay.workflow.refusals import Invalid
from assay.workflow.review.columns.blocks import Block, blocks_of
from assay.workflow.review.columns.cells import pieces_of, rows_of
from assay.workflow.review.columns.doubts import ColumnCells, certain_cells
from assay.workflow.review.columns.further import labelled_like, placed_like, shared_out
from assay.workflow.review.columns.homes import Home, homes_of
from assay.workflow.review.columns.lookup import LineLookup, touches


@dataclass(frozen=True, kw_only=True)
class PickedColumn:
    heading: str | None
    cells: Sequence[Span | None]
    """One for each row: None if its cell isn't certain, and with no text if that is blank.

    The text is the cell's value, on one line and without CSV's quotes. Where a cell wraps and other cells
    stand between its lines in the document's text, the offsets are those of its first line.
    """


class _Found(NamedTuple):
    heading: str | None
    cells: ColumnCells


def column_at(document: Document, picked: Span, rows: Sequence[Sequence[Span]]) -> PickedColumn:
    """`picked` is in a cell or the heading of the column. `rows` has the evidence of each row's values.

    It raises `Invalid` if no row has a cell there. A long list takes a second, so keep it off the event loop.
    """
    document = standing(document)
    lines = LineLookup(Grid(document, Index(document, None, frozenset())))
    homes = homes_of(rows, lines)
    placed = sorted(filter(None, homes), key=lambda home: home.line.number)
    if not placed:
        raise Invalid("These rows can't be told apart in the document. Fill in another column first.")
    found = None
    if line := lines.at(picked):
        found = _on_cards(picked, line, placed, lines) or _in_the_table(picked, line, placed, lines)
        found = found or _on_further_lines(picked, line, placed, lines)
    if not (found and found.cells):
        raise Invalid("That is in no table that holds these rows. Pick a cell in one of the rows.")
    cells: list[Span | None] = []
    for home in homes:
        pieces = found.cells.get(home.line) if home else None
        cells.append(_span_of(pieces, home.line, document) if home and pieces is not None else None)
    return PickedColumn(heading=found.heading, cells=cells)


def _on_cards(picked: Span, line: Line, homes: Sequence[Home], lines: LineLookup) -> _Found | None:
    label, prints = labelled_like(picked, line, lines) or ("", {})
    # In a table of two columns, each row's first cell would pass for a label.
    is_a_label = ":" in line.text or line.cells[0].start in lines.keys
    is_a_card = is_a_label or (2 * len(prints) > len(homes) and any(each.top < each.bottom for each in homes))
    cells = shared_out(prints, line, homes, lines) if is_a_card else {}
    return _Found(label, {home: [cell] for home, cell in cells.items()}) if len(cells) > 1 else None


def _on_further_lines(picked: Span, line: Line, homes: Sequence[Home], lines: LineLookup) -> _Found:
    cells = shared_out(placed_like(picked, line, homes, lines), line, homes, lines)
    return _Found(None, {home: [cell] for home, cell in cells.items()})


def _in_the_table(picked: Span, line: Line, homes: Sequence[Home], lines: LineLookup) -> _Found | None:
    own = {home.line for home in homes}
    blocks = blocks_of([home.line for home in homes], lines)
    rows = {block: rows_of(block, lines, own) for block in blocks}
    spots = ((block, _column_picked(picked, line, block, rows[block], lines)) for block in blocks)
    chosen, column = next(((block, at) for block, at in spots if at is not None), (None, 0))
    if chosen is None:
        return None
    cells = {}
    for block in blocks:
        if chosen.names[column] in block.names:
            at = block.names.index(chosen.names[column])
            cells.update({home: pieces_of(row, at) for home, row in rows[block].items()})
    heading = " ".join(chosen.columns.all[column].heading)
    return _Found(heading or None, certain_cells(cells, picked, homes, lines))


def _column_picked(
    picked: Span, line: Line, block: Block, rows: Mapping[Line, Row], lines: LineLookup
) -> int | None:
    """None if the pick is outside the block. It may be in a row that the list lacks."""
    for row in rows.values():
        if line in row.lines:
            touched = [at for at in row.cells if any(touches(picked, each) for each in pieces_of(row, at))]
            if len(touched) > 1:
                raise Invalid("That runs over several columns. Pick one cell, or its heading.")
            return touched[0] if touched else None
    return block.column_under(picked, line, lines)


def _span_of(pieces: list[Cell], home: Line, document: Document) -> Span:
    if not pieces:
        return Span(home.start, home.start, "")
    is_unbroken = not any(document.text[one.end : other.start].strip() for one, other in pairwise(pieces))
    is_in_order = pieces == sorted(pieces)
    end = pieces[-1 if is_unbroken and is_in_order else 0].end
    return Span(pieces[0].start, end, joined(pieces).text)
