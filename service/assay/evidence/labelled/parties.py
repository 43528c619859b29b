"""Whose block a print is in. Under "Bill to", an address or a tax number is the buyer's."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from assay.evidence.labelled.statements import Statement, Statements
from assay.evidence.naming.terms import PARTIES, Term, Terms

_ROLES = PARTIES | {Term.DELIVERY}
_WITH_A_ROLE = {Term.NAME, Term.ADDRESS, Term.COMPANY}
_AFTER_THE_PARTIES = {Term.TOTAL, Term.QUANTITY, Term.PRICE, Term.DESCRIPTION}
_BLOCK = 400  # The most characters that one party's details take.
_MOST_LINES = 5
_AMOUNT = re.compile(r"(?<![\w.,/-])[0-9]+[.,][0-9]{2}(?![\w.,/-])")
_BLANK_LINE = re.compile(r"\n\s*\n")


class PartyBlock(NamedTuple):
    roles: Terms = frozenset()
    is_unbroken: bool = False
    """Whether only a few lines, and no blank one, lie between the heading and the print."""


class Parties:
    def __init__(self, statements: Statements) -> None:
        self._statements = statements
        self._text = statements.text

    @cached_property
    def headings(self) -> list[Statement]:
        """The first text under each party's heading."""
        return [each for each in self._statements.of_texts if self._is_heading(each)]

    def block_at(self, offset: int, label: Terms) -> PartyBlock:
        """`label` is that of the print. A block has one tax number, so a second is outside it."""
        last = bisect_right(self.headings, offset, key=lambda each: each.extent[0])
        near = [each for each in self.headings[max(0, last - 4) : last] if offset - each.extent[0] < _BLOCK]
        near = [each for each in near if self._is_in_column_of(each, offset)]
        if not near:
            return PartyBlock()
        start = near[-1].extent[0]
        between = self._text[start:offset]
        if _AMOUNT.search(between) or self._has_ended(near[-1], offset, label):
            return PartyBlock()
        is_unbroken = between.count("\n") <= _MOST_LINES and not _BLANK_LINE.search(between)
        return PartyBlock(
            near[-1].label.terms & _ROLES, is_unbroken and not self._statements.lines.at(start).is_run_on
        )

    def _is_heading(self, statement: Statement) -> bool:
        label = statement.label
        roles = label.terms - _WITH_A_ROLE
        if not (roles and roles <= _ROLES and label.weight == 1):
            return False
        # In running text, "delivery" is mostly a note or terms, and "shop" is said in passing.
        if label.terms == {Term.DELIVERY}:
            return not self._statements.lines.at(statement.extent[0]).is_run_on
        return not (label.is_adrift and Term.SELLER in roles)

    def _is_in_column_of(self, heading: Statement, offset: int) -> bool:
        """Two blocks may stand side by side. In `Name:⇥Alder` the cells are a label and its value."""
        start = heading.extent[0]
        first, line = self._statements.lines.at(start), self._statements.lines.at(offset)
        beside = [each for each in self.headings if first.start <= each.extent[0] <= first.end]
        if first.is_run_on or first == line or len({each.extent[0] for each in beside}) < 2:
            return True
        cell = first.cell_in_line_with(line, offset)
        return cell is not None and cell[0] <= start < cell[1]

    def _has_ended(self, heading: Statement, offset: int, label: Terms) -> bool:
        texts = self._statements.of_texts
        first = bisect_right(texts, heading.extent[0], key=lambda each: each.extent[0])
        last = bisect_right(texts, offset, key=lambda each: each.extent[0])
        for each in texts[first:last]:
            is_repeat = each.label.terms == label and each.extent[1] <= offset
            if each.label.terms & _AFTER_THE_PARTIES or (
                is_repeat and self._is_in_column_of(heading, each.extent[0])
            ):
                return True
        return False
