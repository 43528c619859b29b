"""What a table's own arithmetic says that its columns are."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from itertools import combinations

from assay.readers.table.search.cells import Line, Lines, figure_of
from assay.readers.table.search.tables import Row, TableLayout

_ROWS_TRIED = 12
_MOST_COLUMNS_TRIED = 8  # The last ones. Every three of them are tried.
_LINES_AFTER = 40  # A total may stand this far under the last row.
_ROUNDING = Decimal("0.011")


class Arithmetic:
    def __init__(self, layout: TableLayout, rows: Sequence[Row], lines: Lines) -> None:
        self._layout, self._rows, self._lines = layout, rows, lines

    @cached_property
    def summed(self) -> set[int]:
        """The columns whose sum is printed under the table."""
        last = max(row.home.number for row in self._rows)
        below: list[Line] = self._lines.all[last + 1 : last + 1 + _LINES_AFTER]
        printed = {
            figure_of(word)
            for line in below
            for cell in line.cells
            for word in (cell.text, *cell.text.split())
        }
        sums: dict[int, Decimal] = {}
        for row in self._rows:
            for column, cell in row.cells.items():
                sums[column] = sums.get(column, Decimal(0)) + (figure_of(cell.text) or 0)
        return {column for column, total in sums.items() if total and total in printed}

    @cached_property
    def product(self) -> tuple[int, int, int] | None:
        """Three columns of which the first two, multiplied, give the third in most rows."""
        rows = [self._figures(row) for row in self._rows[:_ROWS_TRIED]]
        columns = sorted({column for row in rows for column in row})[-_MOST_COLUMNS_TRIED:]
        best, most = None, len(rows) / 2
        for one, other, result in combinations(columns, 3):
            full = [row for row in rows if {one, other, result} <= row.keys() and row[result]]
            holding = sum(abs(row[one] * row[other] - row[result]) <= _ROUNDING for row in full)
            if holding > most:
                best, most = (one, other, result), holding
        return best

    @staticmethod
    def _figures(row: Row) -> dict[int, Decimal]:
        figures = {column: figure_of(cell.text) for column, cell in row.cells.items()}
        return {column: figure for column, figure in figures.items() if figure is not None}
