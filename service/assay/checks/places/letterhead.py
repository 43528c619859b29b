"""The top of the first page, where a sender prints its name and address with no label."""

import re
from functools import cached_property

from assay.checks.places.clipping import over_two_lines
from assay.checks.places.forms import NAME_WORD, has_sign, looks_like_address
from assay.checks.places.page import FormPage
from assay.evidence.matches import Extent
from assay.evidence.naming import Term
from assay.evidence.naming.lexicon import IS_UNSPACED, lexicon, words_in
from assay.evidence.naming.phrases import phrases_of

_LENGTH = 500  # The most characters that a letterhead, or a party's block, is taken to have.
_LONGEST_CELL = 100
_MOST_NAMES = 3
_CONTACT = {Term.PHONE, Term.FAX, Term.EMAIL, Term.ADDRESS}
_NAME_WORDS = re.compile(rf"(?<!\w){NAME_WORD}(?:[ .'&()/-]{{1,4}}{NAME_WORD}(?![0-9])){{0,9}}")
_CELL = re.compile(r"[^\s|·•][^\n\t|·•]*+")
_PRICE_OR_CODE = re.compile(r"[0-9][.,][0-9]{2}\s*$|[0-9]{7}")


class Letterhead:
    def __init__(self, page: FormPage) -> None:
        self._page = page

    @cached_property
    def end(self) -> int:
        """It is above any other party's heading."""
        headings = [each for each in self._page.parties.headings if Term.SELLER not in each.label.terms]
        return min([_LENGTH, len(self._page.text), *(each.extent[0] for each in headings[:1])])

    @cached_property
    def issuers(self) -> list[Extent]:
        """The companies above its first contact details, or else the first below, or any name above."""
        names = [each for each in self._names() if self._could_be_issuer(each)]
        companies = [each for each in names if has_sign(self._page.text[slice(*each)], "legal_form")]
        contact = self._first_contact or 0
        above = [each for each in names if each[0] < contact]
        return ([each for each in companies if each in above] or companies[:1] or above)[:_MOST_NAMES]

    @cached_property
    def address_cells(self) -> list[Extent]:
        """Those that look like part of an address, here and in the parties' blocks."""
        end = max(
            [_LENGTH, *(each.extent[0] + _LENGTH for each in self._page.parties.headings[:_MOST_NAMES])]
        )
        cells = (each for each in _CELL.finditer(self._page.text, 0, end) if len(each[0]) <= _LONGEST_CELL)
        return [
            each.span()
            for each in cells
            if looks_like_address(each[0]) and not _PRICE_OR_CODE.search(each[0])
        ]

    def _names(self) -> list[Extent]:
        """Runs of words that start a cell, and are no label."""
        text, names = self._page.text, []
        for found in _NAME_WORDS.finditer(text, 0, self.end):
            line = self._page.lines.at(found.start())
            starts_a_cell = not text[line.cell_at(found.start())[0] : found.start()].strip()
            is_label = text[found.end() : line.end].lstrip().startswith(":")
            if line.is_run_on or (starts_a_cell and not is_label):
                names.append(over_two_lines(self._page, found.span()))
        return list(dict.fromkeys(names))

    def _could_be_issuer(self, extent: Extent) -> bool:
        folded, line = self._page.text[slice(*extent)], self._page.lines.at(extent[0])
        words = words_in(folded)
        if all(each.is_known for each in phrases_of(words)) or self._page.span(extent).text.islower():
            return False
        if has_sign(folded, "legal_form"):
            is_more_than_that = len(words) > 1 or bool(IS_UNSPACED(folded))
            return is_more_than_that and words not in lexicon().signs["legal_form"]
        return line.is_run_on or not looks_like_address(line.text)

    @cached_property
    def _first_contact(self) -> int | None:
        """Where its address, phone number, mail address or tax number starts."""
        starts = [start for start, _ in self.address_cells]
        for each in self._page.statements.of_texts:
            if each.label.terms & _CONTACT or {Term.TAX, Term.NUMBER} <= each.label.terms:
                starts.append(each.extent[0])
        return min((each for each in starts if each < self.end), default=None)
