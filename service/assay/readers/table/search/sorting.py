"""Whether a line under a heading is a row, a total, or neither."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from enum import Enum, auto
from statistics import median_low

from assay.checks.places.lists.totals import LineRole, role_in
from assay.evidence.naming import Term, terms_of
from assay.evidence.naming.terms import KNOWN
from assay.readers.table.search.cells import FIGURES, Line, Lines, Look, figure_of
from assay.readers.table.search.columns import Columns, Placed
from assay.readers.table.search.tables import Row

_FEWEST_SUMMED = 4
_CORE_SHARE = 0.9  # A column that so many rows fill is one that a row can't do without.


class LineSort(Enum):
    ROW = auto()
    ODD = auto()  # It may be a row. The model will say.
    TOTAL = auto()
    LOOSE = auto()  # The rest of a row, a remark or a title.


class LineSorter:
    """It is shown the lines in order, and told of each row and total, since a total has the sum above it."""

    def __init__(
        self, lines: Lines, columns: Columns, wide: Mapping[Line, Placed | None], heading: Sequence[Line]
    ) -> None:
        """`wide` are the lines that the columns were made from, each as they place it."""
        self._lines, self._columns = lines, columns
        fitting = [placed for placed in wide.values() if placed and not self._clashes(placed)] or [{}]
        self._usual_count = median_low(map(len, fitting))
        filled = Counter(number for placed in fitting for number in placed)
        # Subtotals are among these lines, so a few may lack even the columns that every row has.
        self._core = {number for number, count in filled.items() if count >= _CORE_SHARE * len(fitting)}
        self._figures = {number for number, each in enumerate(columns.all) if each.look in FIGURES}
        self._amounts = {number for number in self._figures if columns.all[number].look is Look.NUMBER}
        self._headed_width = _headed_width(heading, wide)
        self._sums = defaultdict[int, Decimal](Decimal)  # Of the rows since the last total.
        self._count = 0
        self._follows_a_total = False

    def note_row(self, row: Row) -> None:
        self._count += 1
        self._follows_a_total = False
        for number in self._amounts & row.cells.keys():
            self._sums[number] += figure_of(row.cells[number].text) or 0

    def note_total(self) -> None:
        self._sums.clear()
        self._count, self._follows_a_total = 0, True

    def sort_of(self, line: Line, placed: Placed | None, last: Row | None) -> LineSort:
        is_exact = placed is not None and self._core <= placed.keys() and not self._clashes(placed)
        looks = {at: cell.look for at, cell in (placed or {}).items()}
        figures = {at for at in self._figures & looks.keys() if looks[at] is self._columns.all[at].look}
        # The last row of each page may well be the same, as a page's footer is.
        if not is_exact and len(figures) < 2 and self._lines.is_furniture(line):
            return LineSort.LOOSE
        if line.has_figures and len(line.cells) > 1 and (sort := self._as_summary(line, placed, is_exact)):
            is_a_tax_or_the_like = (
                self._follows_a_total and not is_exact and not self._has_a_rows_words(placed)
            )
            return LineSort.TOTAL if is_a_tax_or_the_like else sort
        count = len(line.cells if placed is None else placed)
        is_full_enough = 2 * count > self._usual_count and count > 1
        if line.is_delimited and line.cells[-1].left >= self._headed_width > 0:
            return LineSort.ODD  # A delimiter in one of its cells has pushed the others along.
        if placed is None:
            return (
                LineSort.ODD
                if is_full_enough and line.has_figures and not self._follows_a_total
                else LineSort.LOOSE
            )
        has_its_mark = figures if self._figures else min(self._core, default=0) in placed
        is_like_a_row = is_full_enough and has_its_mark and 2 * self._clashes(placed) < count
        # After a total come taxes and terms of payment, which may fit the columns by chance.
        if is_like_a_row and (is_exact or not self._follows_a_total or count >= self._usual_count - 1 > 2):
            return LineSort.ROW
        if last and count > 1 and self._has_a_key_like(last, placed):
            return LineSort.ODD
        if self._follows_a_total or (count == 1 and (last is None or not figures & self._amounts)):
            return LineSort.LOOSE
        # A row has one figure in each column, so a second one is another row's.
        is_new = figures & last.cells.keys() if last else figures
        is_sparse_record = line.is_delimited and count > 1
        return LineSort.ODD if is_new or is_sparse_record else LineSort.LOOSE

    def _has_a_key_like(self, row: Row, placed: Placed) -> bool:
        """Whether the line opens with a code or a date of its own, though its figures are missing."""
        ours, theirs = placed.get(0), row.cells.get(0)
        if ours is None or theirs is None or ours.look is Look.TEXT:
            return False
        return ours.look is theirs.look and len(ours.text) == len(theirs.text)

    def _as_summary(self, line: Line, placed: Placed | None, is_exact: bool) -> LineSort | None:
        """TOTAL for a line that sums rows up, and ODD for one that may, such as `Total Care toothpaste`."""
        words = [cell.text for cell in line.cells if cell.look in (Look.TEXT, Look.CODE)]
        if not words:
            return LineSort.TOTAL if not is_exact and self._repeats_a_sum(placed) else None
        terms = terms_of(" ".join(words))
        role, is_dated = role_in(terms), any(cell.look is Look.DATE for cell in line.cells)
        if is_exact and is_dated:
            return None
        if role is LineRole.OTHER:
            return self._as_unnamed_total(placed, is_exact)
        if role in (LineRole.TOTAL, LineRole.CARRIED) and self._repeats_a_sum(placed):
            return LineSort.TOTAL
        if Term.CARRIED in terms and terms <= KNOWN and not is_dated:
            return LineSort.TOTAL
        # `Total Security Ltd` has words that we don't know, and where a row has its name.
        is_no_row = not self._has_a_rows_words(placed) or (
            not self._count and len(self._columns.all) > 2 * len(line.cells)
        )
        if role is LineRole.TOTAL and not is_dated and (terms <= KNOWN or is_no_row):
            return LineSort.TOTAL
        # `Delivery  1  5.00  5.00` is a row, by its quantity and its price.
        has_figures_of_its_own = is_exact and len(self._core & self._figures) > 1
        if Term.TOTAL in terms or role is LineRole.CARRIED:
            return LineSort.ODD
        return LineSort.ODD if terms <= KNOWN and not has_figures_of_its_own else None

    def _has_a_rows_words(self, placed: Placed | None) -> bool:
        """Whether it fills each column that every row does, amounts aside, with words of its own."""
        if placed is None or not self._core - self._amounts <= placed.keys():
            return False
        return (
            not terms_of(" ".join(cell.text for cell in placed.values() if cell.look is Look.TEXT)) <= KNOWN
        )

    def _as_unnamed_total(self, placed: Placed | None, is_exact: bool) -> LineSort | None:
        """A total in words that we don't know has the sum in every column. A row may have it in one."""
        repeated = self._repeats_a_sum(placed)
        if self._count < _FEWEST_SUMMED or not repeated:
            return None
        if not is_exact or repeated == len(self._amounts & (placed or {}).keys()) > 1:
            return LineSort.TOTAL
        return LineSort.ODD if len(self._amounts) == 1 else None

    def _repeats_a_sum(self, placed: Placed | None) -> int:
        """In how many columns the line has the sum of the rows since the last total."""
        figures = {at: figure_of(cell.text) for at, cell in (placed or {}).items() if at in self._amounts}
        return sum(bool(figure) and figure == self._sums[at] for at, figure in figures.items())

    def _clashes(self, placed: Placed) -> int:
        return sum(self._columns.all[number].clashes_with(cell) for number, cell in placed.items())


def _headed_width(heading: Sequence[Line], rows: Collection[Line]) -> float:
    """How many columns a delimited heading has. 0 if many rows have more, under no heading."""
    if not (heading and heading[-1].is_delimited):
        return 0
    width = max(line.cells[-1].right for line in heading)
    return width if 4 * sum(line.cells[-1].right > width for line in rows) < len(rows) else 0
