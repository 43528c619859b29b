"""A table is a heading and rows. It holds no text of its own: each part is an extent of the document's."""

import struct
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from assay.documents.lines import Extent, Separator, cells_of

_PACKED_ROW = struct.Struct("<2I")  # It is stored so too.


@dataclass(frozen=True, kw_only=True)
class Table:
    """Its rows are in order, and other lines may stand between them, such as those around a page break."""

    heading: Extent | None
    packed_rows: bytes
    """Eight bytes for each, since a sheet may have a million. The cells are found when asked for."""
    column_count: int
    """0 where only spaces divide the cells, so that each word counts as one."""
    separator: Separator = Separator.TAB

    @property
    def row_count(self) -> int:
        return len(self.packed_rows) // _PACKED_ROW.size

    @property
    def start(self) -> int:
        return (self.heading or self.row(0))[0]

    @property
    def end(self) -> int:
        return self.row(self.row_count - 1)[1]

    def row(self, number: int) -> Extent:
        """The first under the heading is 0."""
        start, end = _PACKED_ROW.unpack_from(self.packed_rows, number * _PACKED_ROW.size)
        return start, end

    def rows(self) -> Iterator[Extent]:
        return _PACKED_ROW.iter_unpack(self.packed_rows)

    def rows_within(self, start: int, end: int) -> Iterator[Extent]:
        """Those that lie wholly between these offsets."""
        numbers = range(self.row_count)
        first = bisect_left(numbers, start, key=lambda number: self.row(number)[0])
        last = bisect_right(numbers, end, key=lambda number: self.row(number)[1])
        return map(self.row, numbers[first:last])

    def cells(self, row: Extent, text: str) -> list[Extent]:
        """The cells of a row or of the heading, with the empty ones. `text` is the document's."""
        start, end = row
        return [moved(cell, start) for cell in cells_of(text[start:end], self.separator)]

    def moved(self, shift: int) -> "Table":
        heading = moved(self.heading, shift) if self.heading else None
        return replace(self, heading=heading, packed_rows=pack_rows(moved(row, shift) for row in self.rows()))


class TableRecorder:
    """Collects the tables of a text while it is written, a row at a time. Tabs divide their cells."""

    def __init__(self) -> None:
        self._tables: list[Table] = []
        self._heading: Extent | None = None
        self._rows = bytearray()
        self._column_count = 0

    def add_row(self, row: Extent, cell_count: int, *, is_heading: bool = False) -> None:
        """A heading starts another table. So of several, one under another, the last counts."""
        if is_heading:
            self.end_table()
            self._heading = row
        else:
            self._rows += _PACKED_ROW.pack(*row)
        self._column_count = max(self._column_count, cell_count)

    def end_table(self) -> None:
        table = Table(heading=self._heading, packed_rows=bytes(self._rows), column_count=self._column_count)
        # One line by itself, such as a page's footer in three parts, is no table.
        if table.row_count >= (1 if table.heading else 2):
            self._tables.append(table)
        self._heading, self._rows, self._column_count = None, bytearray(), 0

    def finish(self) -> tuple[Table, ...]:
        self.end_table()
        return tuple(self._tables)


def excerpt_tables(tables: tuple[Table, ...], extents: Iterable[Extent]) -> tuple[Table, ...]:
    """What is left of a document's tables when these stretches of its text are joined."""
    headings: dict[int, Extent] = {}  # By position in `tables`.
    rows: dict[int, list[Extent]] = {}
    length = 0
    for start, end in extents:
        shift = length - start
        first = bisect_right(tables, start, key=lambda table: table.end)
        last = bisect_left(tables, end, key=lambda table: table.start)
        for position in range(first, last):
            table = tables[position]
            if table.heading and start <= table.heading[0] and table.heading[1] <= end:
                headings[position] = moved(table.heading, shift)
            for row in table.rows_within(start, end):
                rows.setdefault(position, []).append(moved(row, shift))
        length += end - start
    return tuple(
        replace(tables[position], heading=headings.get(position), packed_rows=pack_rows(kept))
        for position, kept in rows.items()
    )


def pack_rows(rows: Iterable[Extent]) -> bytes:
    packed = bytearray()
    for row in rows:
        packed += _PACKED_ROW.pack(*row)
    return bytes(packed)


def moved(extent: Extent, shift: int) -> Extent:
    return extent[0] + shift, extent[1] + shift
