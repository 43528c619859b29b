"""How well each print on the page fits each of a record's fields."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from assay.checks.places.fields import Form, SingleField
from assay.checks.places.forms import could_be
from assay.documents.document import Span
from assay.documents.lines import has_digits
from assay.evidence.labelled.label import NO_LABEL, ValueLabel
from assay.evidence.labelled.parties import Parties
from assay.evidence.labelled.statements import Statement
from assay.evidence.matches import Extent
from assay.evidence.naming import Term, Terms, fit_of_terms, terms_of
from assay.evidence.naming.fitting import NAMES_ANOTHER
from assay.evidence.naming.lexicon import words_in
from assay.evidence.naming.terms import KNOWN, MONEY, PARTIES
from assay.evidence.placement import CLEAR_FIT
from assay.evidence.quotes import format_of, number_format_of
from assay.task import Task

OF_DATES = {Term.DATE, Term.DUE, Term.START, Term.END, Term.BIRTH, Term.ORDER, Term.DELIVERY}
_MOST_PRINTS = 40
"""Of one value. Its evidence is looked at besides, and that is the print under the likeliest label."""

_MOST_TWINS = 8
_OF_DOCUMENTS = {Term.INVOICE, Term.ORDER, Term.NUMBER}
_GAP = 40  # In characters, between a label and its value.
_TITLE_REACH = 120  # In characters, from the start of the document.

_STARTS_WITH_THE_KEY = 0.8  # "Minimum payment due" for `minimum_payment`.
# One that a colon or a figure follows is the next value's label.
_WORD_AFTER = re.compile(r"(?: | ?\((?:the )?\"?)([^\W\d]{3,}+)(?![^\w\n]*[:0-9])")
_NO_CENTS = 0.4
_CENTS = re.compile(r"[0-9][.,][0-9]{2}(?![0-9.,/-])")
_SMALL_AND_BARE = re.compile(r"(?<=[a-z:][ \t])[1-9][0-9]{0,2}(?=\s*$|\s+[a-z]{4})", re.MULTILINE)

# The fit of a label such as "VAT no." for a party's field, by the block that it is in.
_IN_ITS_BLOCK = 1.0
_THE_SELLERS_BY_DEFAULT = 0.8  # What a bill says of nobody in particular, it says of its issuer.
_NOBODYS = 0.45
_PERHAPS_THE_OTHERS = -0.3
_UNLABELLED_IN_ITS_BLOCK = 0.75


class Fitted(NamedTuple):
    """A print, and how well its place fits one field."""

    fit: float
    extent: Extent
    label: ValueLabel
    readings: tuple[Decimal, ...] | tuple[date, ...] = ()

    @property
    def is_zero(self) -> bool:
        return bool(self.readings) and not any(self.readings)


class FormPage:
    """The document as a form: labels, and what is written under them."""

    def __init__(self, task: Task, fields: Sequence[SingleField]) -> None:
        self.fields = fields
        self.printed = task.index.printed
        self.statements = task.statements
        self.text = task.statements.text
        self.lines = task.statements.lines
        self.original = task.document.text
        self.of_text = task.index.of_text
        self.parties = Parties(task.statements)
        self._amounts: dict[str, set[Decimal]] = {}  # By the string that holds them.
        self._by_term: dict[Form, dict[str, list[Statement]]] = {}

    @property
    def is_purchase_order(self) -> bool:
        """Then its letterhead is not the seller's."""
        return self.statements.labels.addressing.is_purchase_order

    def span(self, extent: Extent) -> Span:
        return self.printed.folded.span(extent)

    def prints_of(self, field: SingleField) -> list[Extent]:
        """Where the field's value is printed, its evidence first."""
        cited = [self.printed.folded.extent(span) for span in field.evidence[:1]]
        if isinstance(field.value, str):
            matches = self.printed.matches(field.value, format_of(field.shape))
        elif isinstance(field.value, int | Decimal):
            matches = self.printed.matches(field.value, number_format_of(field.path, field.shape))
        else:
            return cited
        return list(dict.fromkeys([*cited, *islice(matches, _MOST_PRINTS)]))

    def amounts_of(self, field: SingleField) -> set[Decimal]:
        """What the field's value may stand for, without its sign. A string may have two readings."""
        if isinstance(field.value, str):
            if field.value not in self._amounts:
                self._amounts[field.value] = {abs(each) for each in self.of_text(field.value).numbers()}
            return self._amounts[field.value]
        return {abs(Decimal(field.value))} if isinstance(field.value, int | Decimal) else set()

    def place_of(self, field: SingleField, extent: Extent) -> Fitted:
        """A label beside the print outweighs one above it, unless it says nothing of this field.

        Or unless it has no colon and names something else, since it may head the next column's block.
        """
        labels = self.labels_of(field.form, extent)
        if around := self._label_around(field, extent, labels):
            return around
        places = [Fitted(fit, extent, label) for label in labels if (fit := self.fit(field, extent, label))]
        if len(places) > 1 and field.form is Form.TEXT and places[0].fit < 0 < places[1].fit:
            has_colon = self.text[max(0, extent[0] - _GAP) : extent[0]].rstrip().endswith(":")
            return places[0] if has_colon or places[1].label.is_loose else places[1]
        if places:
            return places[0]
        return Fitted(self._fit_by_block_alone(field, extent), extent, NO_LABEL)

    def _label_around(self, field: SingleField, extent: Extent, labels: list[ValueLabel]) -> Fitted | None:
        """In a sentence, a word after the value may complete its name: "Job lint failed", "230 employees"."""
        following = _WORD_AFTER.match(self.text, extent[1])
        if not following or not (completing := terms_of(following[1]) & field.name.terms - KNOWN):
            return None
        before = labels[0].terms & field.name.terms if labels else frozenset()
        label = ValueLabel(before | completing, words_in(following[1]), is_set_off=False, is_loose=True)
        fit = self.fit(field, extent, label)
        return Fitted(fit, extent, label) if fit >= CLEAR_FIT else None

    def labels_of(self, form: Form, extent: Extent) -> list[ValueLabel]:
        labels = self.statements.labels
        if form is Form.NUMBER:
            return labels.of_number(extent)
        return labels.of_date(extent) if form is Form.DATE else labels.of_text(extent[0])

    def stated_for(self, field: SingleField) -> list[Fitted]:
        """What stands under a label that is clearly this field's, and no other's more so. The best first."""
        found = []
        for statement in self._sharing_a_term(field):
            fit = self.fit(field, statement.extent, statement.label)
            is_clear = fit >= CLEAR_FIT * (statement.label.weight if statement.label.heads_a_row else 1)
            if is_clear and could_be(field, statement, self.printed):
                fitted = Fitted(fit, statement.extent, statement.label, statement.readings)
                if not self.better_owner(field, fitted):
                    found.append(fitted)
        return sorted(found, key=lambda each: (-each.fit, each.extent))

    def better_owner(self, field: SingleField, place: Fitted) -> SingleField | None:
        """Another field that the label clearly names, and better than this one."""
        best, best_fit = None, max(place.fit, CLEAR_FIT - 0.01)
        for other in self._fields_named_by(place.label.terms):
            if other is field or other.form is not field.form:
                continue
            fit = self.fit(other, place.extent, place.label)
            if fit > best_fit and could_be(other, Statement(place.extent, place.label), self.printed):
                best, best_fit = other, fit
        return best

    def fit(self, field: SingleField, extent: Extent, label: ValueLabel) -> float:
        fit = self._fit(field, extent, label)
        if fit < CLEAR_FIT and _starts_with_the_key(label, field):
            fit = max(fit, _STARTS_WITH_THE_KEY * label.weight)
        if fit >= CLEAR_FIT and self._has_a_twins_words(field, label):
            fit = _NOBODYS
        if fit < 0 and field.form is Form.TEXT and not self._may_be_about(label, extent):
            return 0
        if fit > 0 and field.name.terms & MONEY and Term.RATE not in label.terms and self._is_a_count(extent):
            fit *= _NO_CENTS
        # A till prints the date at the end of any line, and a currency stands with any amount.
        is_beside_any = field.form is Form.DATE and label.terms.isdisjoint(OF_DATES)
        if is_beside_any or Term.CURRENCY in field.name.terms:
            return max(fit, 0)
        return max(fit, _PERHAPS_THE_OTHERS) if label.is_loose else fit

    def _may_be_about(self, label: ValueLabel, extent: Extent) -> bool:
        """A name that stands by a title, or under "Date due", is not thereby a number or a date."""
        if Term.DATE in label.terms:
            return any(self.printed.dates_between(extent[0], extent[0] + 1))
        if has_digits(self.text[slice(*extent)]):
            return True
        is_a_title = Term.DELIVERY in label.terms and self._is_beside_the_title(extent[0])
        return not (is_a_title or label.terms & KNOWN <= _OF_DOCUMENTS)

    def _is_beside_the_title(self, start: int) -> bool:
        """On the document's first line, with no colon before it."""
        if start >= _TITLE_REACH:
            return False
        lead = self.text[:start]
        return ":" not in lead and "\n" not in lead.strip()

    def _has_a_twins_words(self, field: SingleField, label: ValueLabel) -> bool:
        """The vocabulary makes `cash` and `card` one term, so their keys' own words must tell them apart."""
        for twin in self._twins.get(field.name.terms, ()):
            ours, theirs = (
                set(field.key_words) - set(twin.key_words),
                set(twin.key_words) - set(field.key_words),
            )
            if ours and theirs and theirs <= set(label.words) and ours.isdisjoint(label.words):
                return True
        return False

    @cached_property
    def _twins(self) -> dict[Terms, list[SingleField]]:
        """The fields whose keys come to the same terms, by those."""
        by_terms = defaultdict[Terms, list[SingleField]](list)
        for field in self.fields:
            by_terms[field.name.terms].append(field)
        return {terms: fields for terms, fields in by_terms.items() if 1 < len(fields) <= _MOST_TWINS}

    def _is_a_count(self, extent: Extent) -> bool:
        """A small bare number, in a document whose amounts have cents: the 30 of `Terms: Net 30`."""
        found = _SMALL_AND_BARE.match(self.text, extent[0])
        return bool(found and found.end() == extent[1] and self._has_cents)

    @cached_property
    def _has_cents(self) -> bool:
        return len(list(islice(_CENTS.finditer(self.text, *self.statements.ranges[0]), 2))) == 2

    def _fit(self, field: SingleField, extent: Extent, label: ValueLabel) -> float:
        party = field.name.party
        if party and field.form is Form.TEXT and label.terms and label.terms.isdisjoint(PARTIES):
            if_its_own = fit_of_terms(label.terms | {party}, field.name)
            if if_its_own > CLEAR_FIT and label.terms & (field.name.terms - PARTIES):
                return if_its_own * label.weight * self._share_by_block(field, extent, label.terms)
        return fit_of_terms(label.terms, field.name) * label.weight

    def _share_by_block(self, field: SingleField, extent: Extent, label: Terms) -> float:
        block = self.parties.block_at(extent[0], label)
        if field.name.party in block.roles:
            return _IN_ITS_BLOCK
        if block.roles & PARTIES or (block.roles and field.name.party == Term.SELLER):
            return NAMES_ANOTHER if block.is_unbroken else _PERHAPS_THE_OTHERS
        # Above a heading such as "Vendor" is the letterhead of whoever sent it an order.
        sellers = [each.extent[0] for each in self.parties.headings if Term.SELLER in each.label.terms]
        is_sellers = (
            field.name.party == Term.SELLER
            and Term.NAME not in label
            and not self.is_purchase_order
            and extent[0] > min(sellers, default=-1)
        )
        return _THE_SELLERS_BY_DEFAULT if is_sellers else _NOBODYS

    def _fit_by_block_alone(self, field: SingleField, extent: Extent) -> float:
        if not field.name.party or not (field.is_address or field.is_party_name):
            return 0
        block = self.parties.block_at(extent[0], frozenset())
        if not block.is_unbroken or block.roles.isdisjoint(PARTIES):
            return 0
        if field.name.party in block.roles:
            return _UNLABELLED_IN_ITS_BLOCK
        return NAMES_ANOTHER if field.is_address else _PERHAPS_THE_OTHERS

    def _sharing_a_term(self, field: SingleField) -> list[Statement]:
        """No other statement can fit, and a wide record can't afford to try them all on each field."""
        if field.form not in self._by_term:
            self._by_term[field.form] = defaultdict(list)
            for statement in self._statements_of(field.form):
                for term in statement.label.terms:
                    self._by_term[field.form][term].append(statement)
        by_term = self._by_term[field.form]
        return list(dict.fromkeys(each for term in field.telling_terms for each in by_term.get(term, ())))

    def _statements_of(self, form: Form) -> list[Statement]:
        if form is Form.NUMBER:
            return self.statements.of_numbers
        return self.statements.of_dates if form is Form.DATE else self.statements.of_texts

    def _fields_named_by(self, label: Terms) -> list[SingleField]:
        found = {each.path: each for term in sorted(label) for each in self._fields_by_term.get(term, ())}
        return list(found.values())

    @cached_property
    def _fields_by_term(self) -> dict[str, list[SingleField]]:
        by_term = defaultdict[str, list[SingleField]](list)
        for field in self.fields:
            if not field.is_numbered:
                for term in field.telling_terms:
                    by_term[term].append(field)
        return by_term


def _starts_with_the_key(label: ValueLabel, field: SingleField) -> bool:
    """What follows may be anything but "year to date"."""
    key = field.key_words
    return len(key) > 1 and label.words[: len(key)] == key and Term.CUMULATIVE not in label.terms
