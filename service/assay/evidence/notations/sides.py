"""Whether an amount that has no sign is a debit or a credit: `15.00 DR`, or a column headed "Paid out"."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from assay.evidence.matches import Extent
from assay.evidence.naming import Term, terms_of
from assay.evidence.numerals import SYMBOL, magnitudes

_MARKS = {"dr": Term.DEBIT, "db": Term.DEBIT, "debit": Term.DEBIT, "cr": Term.CREDIT, "credit": Term.CREDIT}
# Soll and Haben, and débito and crédito. On a receipt, the same letters are tax codes.
_LETTERS = {"s": Term.DEBIT, "h": Term.CREDIT, "d": Term.DEBIT, "c": Term.CREDIT}
_HEADINGS = _MARKS | {"out": Term.DEBIT, "in": Term.CREDIT}
# It ends its cell, which `Dr Smith` and `Credit card` don't.
_MARK_AFTER = re.compile(
    rf"(?: ?(?:{SYMBOL}|eur|usd|gbp|inr))?[ \t|;(]{{0,8}}({'|'.join([*_MARKS, *_LETTERS])})"
    r"\.?+\)?(?= ?[^a-z ]|  | ?\Z)"
)
_LONGEST_LINE = 400
# A line with no digit, and an amount on one of the next two.
_ABOVE_AN_AMOUNT = re.compile(
    r"^[^\n0-9]{3,200}+$(?=(?:\n++[^\n]{0,400}+)??\n++[^\n]{0,400}?[0-9](?:[.,][0-9]{2}|[\t|;]|$))",
    re.MULTILINE,
)
_SEPARATORS = ("\t", "|", ";")
_ALIGNED_CELL = re.compile(r"\S+(?: \S+)*")
_SLACK = 2  # By how many characters an amount may miss the heading that it stands under.
_AMOUNT = re.compile(r"(?<![0-9.,])-?[0-9][0-9.,']*[.,][0-9]{2}(?![0-9.,])")
_LONGEST_TITLE = 5  # Words.


class Side(NamedTuple):
    term: Term
    """DEBIT or CREDIT."""
    end: int
    """Of the amount, or of the mark that follows it."""
    is_certain: bool = True


class _Heading(NamedTuple):
    start: int
    line: str
    sides: frozenset[Term]
    """Both for a table with a column for each, and one for a title such as "Withdrawals"."""


class Sides:
    def __init__(self, text: str) -> None:
        """`text` is folded, with semicolons between the cells of a CSV table."""
        self._text = text

    def of(self, start: int, end: int) -> Side | None:
        """The side that a mark or a column gives to the numeral there."""
        if mark := _MARK_AFTER.match(self._text, end):
            if mark[1] in _MARKS:
                return Side(_MARKS[mark[1]], mark.end())
            return Side(_LETTERS[mark[1]], mark.end(), is_certain=False)
        heading = self._heading_above(start)
        if heading is None or len(heading.sides) < 2:
            return None
        term = _side_named(self._column_heading(heading.line, start, end) or "")
        return Side(term, end) if term else None

    def hinted(self, start: int, end: int) -> Side | None:
        """The side that the row's words, a running balance or the title above suggest."""
        line_start, line_end = self._line_of(start)
        heading = self._heading_above(start)
        term = None
        if heading and len(heading.sides) == 2:
            term = self._by_balance(start, end)
        term = term or _side_named(self._text[line_start:line_end])
        if not term and heading and len(heading.sides) == 1:
            [term] = heading.sides
        return Side(term, end, is_certain=False) if term else None

    def _heading_above(self, offset: int) -> _Heading | None:
        index = bisect_right(self._headings, offset, key=lambda heading: heading.start)
        return self._headings[index - 1] if index else None

    @cached_property
    def _headings(self) -> list[_Heading]:
        headings: list[_Heading] = []
        for line in _ABOVE_AN_AMOUNT.finditer(self._text):
            words = line[0].replace("|", " ").replace(";", " ").split()
            sides = frozenset(side for side in (Term.DEBIT, Term.CREDIT) if side in terms_of(line[0]))
            if {"dr", "cr"} <= set(words) or {"in", "out"} <= set(_cells(line[0])):
                sides = frozenset((Term.DEBIT, Term.CREDIT))
            # Inside a table with both columns, "Direct debit" is a row's description that has wrapped.
            is_title = len(words) <= _LONGEST_TITLE and not (headings and len(headings[-1].sides) == 2)
            if len(sides) == 2 or (sides and is_title):
                headings.append(_Heading(line.start(), line[0], sides))
        return headings

    def _column_heading(self, heading: str, start: int, end: int) -> str | None:
        line_start, line_end = self._line_of(start)
        separator = next((each for each in _SEPARATORS if each in heading), None)
        if separator is None:
            cells = list(_ALIGNED_CELL.finditer(heading))
            left, right = start - line_start, end - line_start
            above = [
                cell[0] for cell in cells if cell.start() - _SLACK < right and left < cell.end() + _SLACK
            ]
            return above[0] if len(above) == 1 and len(cells) > 1 else None
        headings = heading.split(separator)
        cell_count = self._text.count(separator, line_start, line_end) + 1
        # A row may leave out its last cell if that is empty. Any other gap would shift its cells.
        lacks_the_last = cell_count == len(headings) - 1 and _side_named(headings[-1]) is not None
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


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"[\t|;]|  ", line)]


def _side_named(words: str) -> Term | None:
    """None if they name both, as "Debit/Credit" does."""
    if term := _HEADINGS.get(words.strip(" .")):
        return term
    named = [side for side in (Term.DEBIT, Term.CREDIT) if side in terms_of(words)]
    return named[0] if len(named) == 1 else None
