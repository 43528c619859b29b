"""Whom "From" and "To" name. A bill goes from the seller to the buyer, and a purchase order the other way."""

import re
from functools import cached_property

from assay.evidence.labelled.cells import LineFinder, LineOfCells
from assay.evidence.labelled.label import FIGURE, NO_LABEL, ValueLabel
from assay.evidence.matches import Extent
from assay.evidence.naming.lexicon import lexicon, words_in
from assay.evidence.naming.phrases import terms_of_words
from assay.evidence.naming.terms import PARTIES, RECIPIENT, SENDER, Term, Terms
from assay.evidence.printed import Printed

_HEAD = 1_000  # A document's title is within so many characters of its start.
_LINE = re.compile(r"[^\n]+")
_IN_CAPITALS = re.compile(r"\W*+[^\W\da-zа-я]{2}").match  # Or in a script that has none.
_IN_A_LETTER: dict[str, Terms] = {Term.SELLER: frozenset({SENDER}), Term.BUYER: frozenset({RECIPIENT})}
_AFTER_THE_NAME = 0.9
"""The weight of an honorific such as 御中. It speaks of that name alone, and heads no block."""


class Addressing:
    def __init__(self, printed: Printed, lines: LineFinder, own_words: Terms) -> None:
        self._folded = printed.folded
        self._lines = lines
        self._own_words = own_words

    def applied_to(self, label: ValueLabel, line: LineOfCells) -> ValueLabel:
        """The vocabulary gives such words as they are meant on a bill. Any other label stays as it is."""
        if not (label.terms and label.terms < PARTIES):
            return label
        if label.words not in lexicon().alone and label.words not in lexicon().signs["addressee"]:
            return label
        [party] = label.terms
        is_mail_header = "@" in line.text and not line.is_run_on and label.words in lexicon().alone
        asked = _IN_A_LETTER[party] & self._own_words
        if asked and (is_mail_header or self._own_words.isdisjoint(PARTIES)):
            return label._replace(terms=asked)
        if is_mail_header:  # Either party may write a mail.
            return NO_LABEL
        return label._replace(terms=PARTIES - label.terms) if self.is_purchase_order else label

    def honorific_after(self, line: LineOfCells, start: int) -> ValueLabel:
        """In Japanese and Korean, a company is addressed by a word after its name."""
        if line.text.isascii() or line.cell_at(start)[0] != start:
            return NO_LABEL
        cell, signs = "".join(words_in(self._folded.text[slice(*line.cell_at(start))])), lexicon().signs
        honorific = next((each for each in signs["after_addressee"] if cell.endswith(each[0])), None)
        # Without a legal form it may be a department, under the company's name.
        if not honorific or not any(not word.isascii() and word in cell for word, *_ in signs["legal_form"]):
            return NO_LABEL
        return ValueLabel(frozenset({Term.BUYER}), honorific, _AFTER_THE_NAME)

    @cached_property
    def is_purchase_order(self) -> bool:
        """By its title. A bill or a delivery note only refers to one, in a label."""
        lines = [self._lines.at(each.start()) for each in _LINE.finditer(self._folded.text, 0, _HEAD)]
        cells = [(line, cell) for line in lines if not line.is_run_on for cell in line.cells]
        if any(terms_of_words(self._title_in(cell)) - {Term.NUMBER} == {Term.INVOICE} for _, cell in cells):
            return False
        return any(self._is_title_of_an_order(line, cell) for line, cell in cells)

    def _is_title_of_an_order(self, line: LineOfCells, cell: Extent) -> bool:
        text, words = self._folded.text[slice(*cell)], self._title_in(cell)
        if words and terms_of_words(words[-1:]) <= {Term.NUMBER}:
            words = words[:-1]
        if words not in lexicon().signs["purchase_order"] or ":" in text or len(line.cells) > 2:
            return False
        is_alone = len(line.cells) == 1 and not FIGURE.search(text)
        return is_alone or line.start == 0 or _IN_CAPITALS(self._folded.span(cell).text) is not None

    def _title_in(self, cell: Extent) -> tuple[str, ...]:
        """A cell's words, up to its first figure or colon."""
        return words_in(FIGURE.split(self._folded.text[slice(*cell)].partition(":")[0], maxsplit=1)[0])
