"""What stands under a field's label: the record's own value, or a rival to it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from rapidfuzz import fuzz

from assay.checks.places.fields import Form, SingleField
from assay.checks.places.forms import has_sign
from assay.checks.places.page import Fitted, FormPage
from assay.draft import Draft
from assay.evidence.folding import fold
from assay.evidence.labelled.label import MOST_WORDS
from assay.evidence.matches import Extent, overlap
from assay.evidence.naming import Term
from assay.evidence.naming.terms import PARTS, SETTLEMENT
from assay.evidence.placement import CLEAR_FIT

_MOST_REPEATS = 3
"""A label with more different values than this is an item's, and says nothing of the whole document."""
_MOST_WORDS_OF_AN_ENTRY = 3
_SAME_TEXT = 85  # Out of 100. OCR reads a name a little differently each time.


class Stated(NamedTuple):
    """The prints under one field's labels, each list with the best first."""

    own: list[Fitted]
    rivals: list[Fitted]


class RivalFinder:
    def __init__(self, page: FormPage, draft: Draft, prints: Mapping[str, Sequence[Extent]]) -> None:
        """`prints` has those of each single value, by path."""
        self._page = page
        self._prints = prints
        singles = {each.path for each in page.fields}
        self._starts_in_lists = {span.start for path, span in draft.spans.items() if path not in singles}
        self._by_line = defaultdict[int, list[SingleField]](list)  # The fields whose values it prints.
        for field in page.fields:
            for line_start in {self._line_start(each) for each in prints.get(field.path, ())}:
                self._by_line[line_start].append(field)

    def stated_for(self, field: SingleField) -> Stated:
        stated = Stated([], [])
        places = [] if field.is_numbered else self._page.stated_for(field)
        values = {(each.label.terms, self._page.text[slice(*each.extent)]) for each in places}
        repeats = Counter(terms for terms, _ in values)
        for place in places:
            if self._is_own(field, place):
                stated.own.append(place)
            elif repeats[place.label.terms] <= _MOST_REPEATS and not self._is_taken(field, place):
                stated.rivals.append(place)
        return stated

    def entry_against(self, field: SingleField, stated: Stated) -> Fitted | None:
        """Another amount that is entered under the field's label, where only a sentence gives its own.

        "Pay a total of 400" may be a correction, a part payment or words meant for the model.
        """
        if field.form is not Form.NUMBER or not stated.own or not all(map(self._is_in_passing, stated.own)):
            return None
        least = max(stated.own[0].fit, CLEAR_FIT)
        entries = (each for each in stated.rivals if self._words_around(each) <= _MOST_WORDS_OF_AN_ENTRY)
        return next((each for each in entries if each.fit >= least and not each.is_zero), None)

    def _is_in_passing(self, place: Fitted) -> bool:
        is_run_on = self._page.lines.at(place.extent[0]).is_run_on  # There, every value has words around it.
        return not is_run_on and self._words_around(place) > MOST_WORDS

    def _words_around(self, place: Fitted) -> int:
        """In its cell, or else on its line."""
        start, end = self._page.lines.at(place.extent[0]).cell_at(place.extent[0])
        return sum(word.strip(".,:;").isalpha() for word in self._page.text[start:end].split())

    def _is_taken(self, field: SingleField, place: Fitted) -> bool:
        """Whether it is an item's value, or that of another field which its label fits as well."""
        if self._page.span(place.extent).start in self._starts_in_lists:
            return True
        for other in self._by_line[self._line_start(place.extent)]:
            has_it = other is not field and self._is_printed_at(other, place.extent)
            if Term.EMAIL in field.name.terms - other.name.terms:  # "From: Ida <ida@example.net>" has both.
                continue
            if has_it and self._is_the_firms_contact(field, other):
                return True
            if has_it and self._page.fit(other, place.extent, place.label) >= place.fit:
                return True
        return False

    @staticmethod
    def _is_the_firms_contact(field: SingleField, other: SingleField) -> bool:
        """On an order, "Buyer:" often names the person, and the letterhead the firm."""
        is_firm = [has_sign(fold(str(each.value)), "legal_form") for each in (field, other)]
        return field.is_party_name and other.name.party == field.name.party and is_firm == [True, False]

    def _is_own(self, field: SingleField, place: Fitted) -> bool:
        if field.value is None or field.value == "":
            return False
        if self._is_printed_at(field, place.extent):
            return True
        if isinstance(field.value, int | Decimal) and field.name.terms.isdisjoint(PARTS | SETTLEMENT):
            return field.value in place.readings
        if field.form is Form.NUMBER:  # A discount may be printed with or without its minus.
            own = self._page.amounts_of(field)
            return any(isinstance(each, Decimal) and abs(each) in own for each in place.readings)
        if field.form is Form.DATE:
            return not set(place.readings).isdisjoint(self._page.of_text(str(field.value)).dates())
        text, value = self._page.text[slice(*place.extent)], fold(str(field.value))
        if Term.NAME in field.name.terms or field.is_address:
            return fuzz.ratio(text[: len(value)], value[: len(text)]) >= _SAME_TEXT
        return list(filter(str.isalnum, text)) == list(filter(str.isalnum, value))

    def _is_printed_at(self, field: SingleField, extent: Extent) -> bool:
        return any(overlap(extent, each) for each in self._prints.get(field.path, ()))

    def _line_start(self, extent: Extent) -> int:
        """All run-on lines count as one, since they have no start that is near."""
        line = self._page.lines.at(extent[0])
        return -1 if line.is_run_on else line.start
