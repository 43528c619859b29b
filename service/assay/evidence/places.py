"""Where a print stands: after which label, under what, and in which cell of which table."""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import merge
from itertools import count, repeat
from typing import NamedTuple

from assay.documents.document import Span
from assay.documents.lines import Extent
from assay.documents.tables import Table
from assay.evidence.labels import PrintedLabel, heading_above, label_before

_LINE_LABELS_REACH = 60
"""In characters. OCR may give a whole page as one line, in which farther words label something else."""


class TableRow(NamedTuple):
    table: Table
    number: int

    @property
    def extent(self) -> Extent:
        return self.table.row(self.number)


class RowFinder:
    """The rows of all a document's tables in one order, since those of two tables may alternate."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self._tables = tables
        # Side by side, with an entry for each row. There may be a million.
        self._ends, self._table_numbers, self._row_numbers = array("I"), array("I"), array("I")
        by_table = [zip(table.rows(), repeat(number), count()) for number, table in enumerate(tables)]
        for (_, end), table_number, row_number in merge(*by_table):
            self._ends.append(end)
            self._table_numbers.append(table_number)
            self._row_numbers.append(row_number)

    def touching(self, start: int, end: int) -> Iterator[TableRow]:
        for position in range(bisect_right(self._ends, start), len(self._ends)):
            row = TableRow(self._tables[self._table_numbers[position]], self._row_numbers[position])
            if row.extent[0] >= end:
                return
            yield row


@dataclass(frozen=True, kw_only=True)
class Cell:
    table: Table
    row: int
    column: int
    column_heading: str | None
    """None if the table has no heading, or one whose cells don't pair up with the row's."""


class Place:
    """Each part is found when it is asked for. To ask for a label doesn't start a search for tables."""

    def __init__(
        self, span: Span, text: str, rows_touching: Callable[[int, int], Iterator[TableRow]]
    ) -> None:
        self._start = span.start
        self._text = text
        self._rows_touching = rows_touching

    @cached_property
    def label(self) -> PrintedLabel:
        return label_before(self._text, self._start)

    @cached_property
    def labels_on_its_line(self) -> list[PrintedLabel]:
        """The nearest first. In `Total 40 pcs 28,320` the amount has "pcs", and then "Total"."""
        near = self._text[max(0, self._start - _LINE_LABELS_REACH) : self._start].rpartition("\n")[2]
        labels: list[PrintedLabel] = []
        offset = len(near)
        while (label := label_before(near, offset)).text:
            labels.append(label)
            offset -= len(label.gap) + len(label.text)
        return labels

    @cached_property
    def heading_above(self) -> str:
        return heading_above(self._text, self._start)

    @cached_property
    def cell(self) -> Cell | None:
        """The one in which the print starts. None outside any table's rows."""
        row = next(self._rows_touching(self._start, self._start + 1), None)
        if row is None:
            return None
        table = row.table
        cells = table.cells(row.extent, self._text)
        column = max(0, bisect_right(cells, self._start, key=lambda cell: cell[0]) - 1)
        headings = table.cells(table.heading, self._text) if table.heading else []
        # A sheet's row may end before the table's last column.
        pairs_up = len(headings) == max(len(cells), table.column_count)
        heading = self._text[slice(*headings[column])] if pairs_up else None
        return Cell(table=table, row=row.number, column=column, column_heading=heading)
