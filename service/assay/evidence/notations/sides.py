"""Whether an amount that has no sign is a debit or a credit: `15.00 DR`, or a column headed "Paid out"."""

import re
from bisect import bisect_right
from functools import cached_property, lru_cache
from typing import NamedTuple

from assay.evidence.dates import Dates
from assay.evidence.folding import Folded
from assay.evidence.matches import Extent
from assay.evidence.naming import Term, terms_of
from assay.evidence.naming.terms import MONEY
from assay.evidence.notations.side_letters import Mark, marks_of_sides
from assay.evidence.notations.side_names import (
    LETTERS,
    MARKS,
    Columns,
    columns_among,
    heads_marks,
    side_named,
    side_under,
)
from assay.evidence.numerals import SYMBOL, magnitudes

# It ends its cell, which `Dr Smith` and `Credit card` don't.
_MARK_AFTER = re.compile(
    rf"(?: ?(?:{SYMBOL}|eur|usd|gbp|inr))?[ \t|;(]{{0,8}}({'|'.join([*MARKS, *LETTERS])})"
    r"\.?+\)?(?= ?[^a-z ]|  | ?\Z)"
)
_LONGEST_LINE = 400
# A line with no digit, and an amount on one of the next two.
_ABOVE_AN_AMOUNT = re.compile(
    r"^[^\n0-9]{3,200}+$(?=(?:\n++[^\n]{0,400}+)??\n++[^\n]{0,400}?[0-9](?:[.,][0-9]{2}|[\t|;]|$))",
    re.MULTILINE,
)
_SEPARATORS = ("\t", "|", ";")
_CELL = re.compile(r'[^\s|;"]+(?: [^\s|;"]+)*')
_CENTS = re.compile(r"[.,][0-9]{2}")
_SLACK = 2  # By how many characters an amount may miss the heading that it stands under.
_AMOUNT = re.compile(r"(?<![0-9.,])-?[0-9][0-9.,']*[.,][0-9]{2}(?![0-9.,])")
_MOST_MARKED = 3  # Columns of one table.
_LONGEST_TITLE = 5  # Words.


class Side(NamedTuple):
    term: Term
    """DEBIT or CREDIT."""
    end: int
    """Of the amount, or of the mark that follows it."""
    is_certain: bool = True
    may_be_a_minus: bool = False
    """For a field that says nothing of signs. A bank's debit may, and so may `CR` on a bill."""


class _Heading(NamedTuple):
    start: int
    line: str
    sides: frozenset[Term]
    """Both for a table with a column for each, and one for a title such as "Withdrawals"."""
    columns: Columns
    marked: tuple[str, ...]
    """The cells, such as `Af Bij`, under which a row may name its side."""


class Sides:
    def __init__(self, text: str, folded: Folded, dates: Dates) -> None:
        """`text` has the offsets of the folded text, and semicolons between the cells of a CSV table."""
        self._text = text
        self._folded = folded
        self._dates = dates

    def of(self, start: int, end: int) -> Side | None:
        """The side that a mark or a column gives to the numeral there."""
        mark = _MARK_AFTER.match(self._text, end)
        if mark and mark[1] in MARKS:
            return Side(MARKS[mark[1]], mark.end(), may_be_a_minus=True)
        if letter := self._letters.get(end):
            return Side(letter.side, letter.end, may_be_a_minus=letter.side is Term.DEBIT)
        if term := self._by_column(start, end):
            return Side(term, end, may_be_a_minus=term is Term.DEBIT)
        return Side(LETTERS[mark[1]], mark.end(), is_certain=False) if mark else None

    def hinted(self, start: int, end: int) -> Side | None:
        """The side that the row's words, a running balance or the title above suggest."""
        line_start, line_end = self._line_of(start)
        heading = _last_before(self._headings, start)
        term = None
        if heading and len(heading.sides) == 2:
            term = self._by_balance(start, end)
        term = term or side_named(self._text[line_start:line_end])
        if not term and heading and len(heading.sides) == 1:
            [term] = heading.sides
        return Side(term, end, is_certain=False) if term else None

    @cached_property
    def _letters(self) -> dict[int, Mark]:
        return marks_of_sides(self._text, self._folded, self._dates)

    @cached_property
    def _headings(self) -> list[_Heading]:
        headings: list[_Heading] = []
        for line in _ABOVE_AN_AMOUNT.finditer(self._text):
            cells, words = _CELL.findall(line[0]), line[0].replace("|", " ").replace(";", " ").split()
            columns = columns_among(cells)
            marked = tuple(filter(heads_marks, cells))[:_MOST_MARKED] if len(cells) > 1 else ()
            terms = terms_of(line[0])
            sides = frozenset(side for side in (Term.DEBIT, Term.CREDIT) if side in terms)
            if columns or (Term.BALANCE in terms and columns_among(words)) or {"dr", "cr"} <= set(words):
                sides = frozenset((Term.DEBIT, Term.CREDIT))
            # Inside a table with both columns, "Direct debit" is a row's description that has wrapped.
            is_title = len(words) <= _LONGEST_TITLE and not (headings and len(headings[-1].sides) == 2)
            if marked and not sides and headings and len(headings[-1].sides) == 1:
                sides = headings[-1].sides  # The table is still under its title.
            if len(sides) == 2 or marked or (sides and is_title):
                headings.append(_Heading(line.start(), line[0], sides, columns, marked))
        return headings

    @cached_property
    def _tables(self) -> list[_Heading]:
        return [heading for heading in self._headings if len(heading.sides) == 2 or heading.marked]

    def _by_column(self, start: int, end: int) -> Term | None:
        heading = _last_before(self._tables, start)
        if heading is None or (above := self._column_heading(heading, start, end)) is None:
            return None
        if heading.columns or not heading.marked:
            return heading.columns.get(above)
        if named := _amount_columns(heading.line):
            is_an_amount = above in named
        else:
            is_an_amount = Term.BALANCE not in terms_of(above) and bool(_CENTS.match(self._text, end - 3))
        return self._marked_in_row(heading, start) if is_an_amount else None

    def _marked_in_row(self, heading: _Heading, offset: int) -> Term | None:
        """The side that the row names in a column for that."""
        for cell in _CELL.finditer(self._text, *self._line_of(offset)):
            for marked in heading.marked:
                term = side_under(marked, cell[0])
                if term and self._column_heading(heading, *cell.span()) == marked:
                    return term
        return None

    def _column_heading(self, heading: _Heading, start: int, end: int) -> str | None:
        line_start, line_end = self._line_of(start)
        separator = next((each for each in _SEPARATORS if each in heading.line), None)
        if separator is None:
            cells = list(_CELL.finditer(heading.line))
            left, right = start - line_start, end - line_start
            above = [
                cell[0] for cell in cells if cell.start() - _SLACK < right and left < cell.end() + _SLACK
            ]
            return above[0] if len(above) == 1 and len(cells) > 1 else None
        headings = [cell.strip(' "') for cell in heading.line.split(separator)]
        cell_count = self._text.count(separator, line_start, line_end) + 1
        # A row may leave out its last cell if that is empty. Any other gap would shift its cells.
        lacks_the_last = cell_count == len(headings) - 1 and headings[-1] in heading.columns
        if cell_count != len(headings) and not (lacks_the_last and self._keeps_empty_cells(separator)):
            return None
        return headings[self._text.count(separator, line_start, start)]

    def _keeps_empty_cells(self, separator: str) -> bool:
        return separator in self._doubled_separators

    @cached_property
    def _doubled_separators(self) -> set[str]:
        return {separator for separator in _SEPARATORS if separator * 2 in self._text}

    def _by_balance(self, start: int, end: int) -> Term | None:
        """A debit is what the balance after it has lost since the balance on a line above."""
        line_start, line_end = self._line_of(start)
        before = _AMOUNT.findall(self._text, max(0, line_start - _LONGEST_LINE), line_start)[-1:]
        after = _AMOUNT.findall(self._text, end, line_end)[-1:]
        amounts = []
        for numeral in (*before, self._text[start:end], *after):
            amounts += [
                -each if numeral[0] == "-" else each for each in magnitudes(numeral.lstrip("-"), None)
            ]
        if len(amounts) != 3 or not (before and after):
            return None
        old, amount, new = amounts
        return {-amount: Term.DEBIT, amount: Term.CREDIT}.get(new - old)

    def _line_of(self, offset: int) -> Extent:
        reach = max(0, offset - _LONGEST_LINE)
        end = self._text.find("\n", offset, offset + _LONGEST_LINE)
        start = max(reach, self._text.rfind("\n", reach, offset) + 1)
        return start, end if end >= 0 else min(len(self._text), offset + _LONGEST_LINE)


def _last_before(headings: list[_Heading], offset: int) -> _Heading | None:
    index = bisect_right(headings, offset, key=lambda heading: heading.start)
    return headings[index - 1] if index else None


@lru_cache(maxsize=256)
def _amount_columns(heading: str) -> frozenset[str]:
    cells = _CELL.findall(heading)
    return frozenset(cell for cell in cells if terms_of(cell) & MONEY and Term.BALANCE not in terms_of(cell))
