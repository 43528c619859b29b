"""The lines under one heading, sorted into rows, totals and the lines between them."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from enum import Enum, auto
from statistics import median_low

from assay.checks.places.lists.totals import LineRole, role_in
from assay.evidence.naming import terms_of
from assay.evidence.naming.terms import KNOWN
from assay.readers.table.search.cells import FIGURES, Line, Lines, Look, figure_of
from assay.readers.table.search.columns import Columns, Placed
from assay.readers.table.search.tables import Layout, Row
from assay.readers.table.search.wrapping import Gap, share_out

LONGEST_PAUSE = 14
"""In lines. A table has ended if so many pass with no row, not counting a page's header and footer."""

_CORE_SHARE = 0.9  # A column that so many rows fill is one that a row can't do without.


class _Sort(Enum):
    ROW = auto()
    ODD = auto()
    TOTAL = auto()
    LOOSE = auto()  # The rest of a row, a remark or a title.


class RowSorter:
    def __init__(self, lines: Lines, columns: Columns, wide: Sequence[Line]) -> None:
        """`wide` are the lines that the columns were made from."""
        self._lines, self._columns = lines, columns
        self._placed = {line: columns.place(line) for line in wide}
        fitting = [each for each in self._placed.values() if each and self._clashes(each) == 0] or [{}]
        self._usual_count = median_low(map(len, fitting))
        filled = Counter(number for placed in fitting for number in placed)
        # Subtotals are among these lines, so a few may lack even the columns that every row has.
        self._core = {number for number, count in filled.items() if count >= _CORE_SHARE * len(fitting)}
        self._figures = {number for number, each in enumerate(columns.all) if each.look in FIGURES}
        self._amounts = {number for number in self._figures if columns.all[number].look is Look.NUMBER}
        self._rows: list[Row] = []
        self._sums = Counter[int]()  # Of the rows since the last total.
        self._has_ended = False

    def sort(self, body: Sequence[Line], heading: Sequence[Line]) -> tuple[Layout, int]:
        """The table, and how many of the lines it took."""
        totals: list[Line] = []
        gap: Gap = []
        last: Row | None = None  # The row that the lines of the gap may belong to.
        taken = passed = 0
        title = self._title_above(heading[0] if heading else body[0])
        for position, line in enumerate(body):
            placed = self._placed[line] if line in self._placed else self._columns.place(line)
            sort = self._sort_of(line, placed, last)
            if sort is _Sort.LOOSE:
                if not self._lines.is_furniture(line):
                    gap.append((line, placed))
                    passed += 1
                if passed > LONGEST_PAUSE:
                    break
                continue
            row = None
            if sort is _Sort.TOTAL:
                totals.append(line)
                self._sums.clear()
            else:
                row = Row(line, placed or {}, [line], is_odd=sort is _Sort.ODD, heading=tuple(heading))
                self._add(row)
            title = share_out(gap, last, row, self._columns, self._lines) or title
            if row:
                row.title = title
            self._has_ended = sort is _Sort.TOTAL
            gap, last, taken, passed = [], row, position + 1, 0
        share_out(gap, last, None, self._columns, self._lines)
        headings = tuple(" ".join(column.heading) for column in self._columns.all)
        return Layout(headings=headings, rows=self._rows, totals=totals), taken

    def _title_above(self, first: Line) -> Line | None:
        above = self._lines.all[max(0, first.number - 2) : first.number]
        return next((line for line in reversed(above) if len(line.cells) == 1 and len(line.text) < 80), None)

    def _add(self, row: Row) -> None:
        self._rows.append(row)
        for number in self._amounts & row.cells.keys():
            self._sums[number] += figure_of(row.cells[number].text) or 0  # type: ignore[assignment]

    def _sort_of(self, line: Line, placed: Placed | None, last: Row | None) -> _Sort:
        is_exact = placed is not None and self._core <= placed.keys() and not self._clashes(placed)
        if not is_exact and self._lines.is_furniture(line):
            return _Sort.LOOSE
        if line.has_figures and len(line.cells) > 1 and (sort := self._as_summary(line, placed, is_exact)):
            return _Sort.TOTAL if self._has_ended else sort
        if placed is None:
            is_like_a_row = (
                line.has_figures and 2 * len(line.cells) > self._usual_count and len(line.cells) > 1
            )
            return _Sort.ODD if is_like_a_row and not self._has_ended else _Sort.LOOSE
        own_figures = {number for number in self._figures & placed.keys() if placed[number].look in FIGURES}
        is_full_enough = 2 * len(placed) > self._usual_count and len(placed) > 1
        if is_full_enough and (own_figures or not self._figures) and 2 * self._clashes(placed) < len(placed):
            # After a total come taxes and terms of payment, which may fit the columns by chance.
            if is_exact or not self._has_ended or len(placed) >= self._usual_count - 1 > 2:
                return _Sort.ROW
        if self._has_ended or (last is None and len(placed) == 1):
            return _Sort.LOOSE
        # A row has one figure in each column, so a second one is another row's.
        is_new = own_figures & last.cells.keys() if last else own_figures
        is_sparse_record = line.is_delimited and len(placed) > 1
        return _Sort.ODD if is_new or is_sparse_record else _Sort.LOOSE

    def _as_summary(self, line: Line, placed: Placed | None, is_exact: bool) -> _Sort | None:
        """TOTAL or ODD for a line that sums rows up, or may. `Total Care toothpaste` is a row all the same."""
        words = [cell.text for cell in line.cells if cell.look in (Look.TEXT, Look.CODE)]
        if not words:
            return _Sort.TOTAL if not is_exact and self._repeats_a_sum(placed) else None
        # A row that has a date, or a quantity and a price, is a row whatever it is called.
        is_plain_row = is_exact and len(self._core & self._figures) > 1
        if is_plain_row and not self._repeats_a_sum(placed):
            return None
        terms = terms_of(" ".join(words))
        role = role_in(terms)
        if role is LineRole.TOTAL:
            is_dated = any(cell.look is Look.DATE for cell in line.cells)
            if self._repeats_a_sum(placed) or (not is_dated and (terms <= KNOWN or not is_exact)):
                return _Sort.TOTAL
            return _Sort.ODD
        if role is not LineRole.OTHER and terms <= KNOWN:
            return _Sort.TOTAL if role is LineRole.CARRIED and self._repeats_a_sum(placed) else _Sort.ODD
        return None

    def _repeats_a_sum(self, placed: Placed | None) -> bool:
        for number in self._amounts & (placed or {}).keys():
            figure: Decimal | None = figure_of(placed[number].text) if placed else None
            if figure and figure == self._sums[number]:
                return True
        return False

    def _clashes(self, placed: Placed) -> int:
        return sum(self._columns.all[number].clashes_with(cell) for number, cell in placed.items())
