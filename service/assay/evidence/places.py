"""Where a print stands: after which labels, and in which row of which table."""

from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from heapq import merge
from itertools import count, repeat
from typing import NamedTuple

from assay.documents.document import Span
from assay.documents.lines import Extent
from assay.documents.tables import Table
from assay.evidence.labels import PrintedLabel, label_before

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


class Place:
    """Each part is found when it is asked for."""

    def __init__(self, span: Span, text: str) -> None:
        self._start = span.start
        self._text = text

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
