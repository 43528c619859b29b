"""Values that are printed with no label: the issuer's name and address, a lone date, and the currency."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assay.checks.addresses import AddressLines
from assay.checks.places import faults
from assay.checks.places.currency import stated_currency
from assay.checks.places.fields import Form, SingleField
from assay.checks.places.forms import has_sign, is_all_known, looks_like_address
from assay.checks.places.letterhead import Letterhead
from assay.checks.places.page import OF_DATES, FormPage
from assay.documents.document import Span
from assay.draft import Draft
from assay.evidence import respells
from assay.evidence.folding import fold
from assay.evidence.labelled.label import NO_LABEL
from assay.evidence.matches import Extent
from assay.evidence.naming import Term
from assay.evidence.naming.lexicon import lexicon, words_in
from assay.evidence.naming.terms import PARTIES
from assay.evidence.placement import CLEAR_FIT, Placement
from assay.findings import Finding

_MOST_DIGITS_IN_A_NAME = 4  # A year.


class Unlabelled:
    def __init__(self, page: FormPage, draft: Draft) -> None:
        self._page = page
        self._letterhead = Letterhead(page)
        self._taken = [span for field in page.fields for span in field.evidence]
        self._taken += list(draft.spans.values())[:200]

    def overlooked(self, field: SingleField) -> tuple[Span, ...]:
        """What the document states for an empty field, where its form and position say so."""
        if field.name.terms == {Term.CURRENCY}:
            return stated_currency(self._page, field)
        if field.value is not None or field.is_numbered:
            return ()
        return tuple(span for span in self._likely_values(field) if not self._is_taken(span))

    def weigh(self, field: SingleField, prints: Sequence[Extent], placement: Placement) -> Placement:
        """The placement of a value that has no clear label."""
        likely = self._likely_values(field)
        spans = [self._page.span(extent) for extent in prints]
        others = tuple(each for each in likely if not any(_overlap(each, span) for span in spans))
        value = self._page.text[slice(*prints[0])]
        if fault := self._fault_of_form(field, value, likely, others):
            return replace(placement, rivals=fault.rivals, fault=fault)
        if others and field.is_address and self._is_only_the_billing_address(field, prints):
            return replace(placement, rivals=others, fault=faults.is_anothers(field, NO_LABEL, others))
        if any(_is_all_of(field, each) for each in likely if each not in others) and placement.fit >= 0:
            is_sure = not field.is_party_name or has_sign(value, "legal_form") or len(likely) == 1
            placement = replace(placement, fit=max(placement.fit, CLEAR_FIT if is_sure else 0))
        return replace(placement, rivals=placement.rivals + others)

    def _is_only_the_billing_address(self, field: SingleField, prints: Sequence[Extent]) -> bool:
        blocks = (self._page.parties.block_at(start, frozenset()) for start, _ in prints)
        is_the_buyers = all(each.is_unbroken and each.roles == {Term.BUYER} for each in blocks)
        return field.name.terms & (PARTIES | {Term.DELIVERY}) == {Term.DELIVERY} and is_the_buyers

    def _fault_of_form(
        self, field: SingleField, value: str, likely: tuple[Span, ...], others: tuple[Span, ...]
    ) -> Finding | None:
        """`others` are those of the likely values that the field's own doesn't touch."""
        if field.is_party_name and _is_no_name(value):
            return faults.has_another_form(field, "a name and nothing more", likely)
        if not (field.is_address and likely):
            return None
        if others and not looks_like_address(value) and (has_sign(value, "legal_form") or "," not in value):
            return faults.has_another_form(field, "an address", others)
        lacks_street = has_sign(fold(likely[0].text), "street") and not has_sign(value, "street")
        return faults.is_clipped(field, likely[0]) if lacks_street and not others else None

    def _likely_values(self, field: SingleField) -> tuple[Span, ...]:
        if field.name.party == Term.SELLER and field.is_party_name and self._page.is_purchase_order:
            return ()
        if field.is_party_name and field.name.party != Term.BUYER and Term.BANK not in field.name.terms:
            is_issuer = field.name.party == Term.SELLER or field.value is not None
            return tuple(map(self._page.span, self._letterhead.issuers)) if is_issuer else ()
        if field.is_address:
            return tuple(self._addresses(field))
        if field.form is Form.DATE and field.name.terms - {Term.INVOICE} == {Term.DATE}:
            return self._lone_date(field)
        return ()

    def _addresses(self, field: SingleField) -> Iterator[Span]:
        """The first address in the field's party's block, or in the letterhead."""
        roles, letterhead = field.name.terms & (PARTIES | {Term.DELIVERY}), self._letterhead
        for cell in letterhead.address_cells:
            block = self._page.parties.block_at(cell[0], frozenset())
            issuer = set() if self._page.is_purchase_order else {Term.SELLER}
            is_issuers = cell[0] < letterhead.end and (roles | block.roles) <= issuer
            if block.roles & roles or (is_issuers and letterhead.issuers):
                yield self._whole_address(self._page.span(cell), field)
                return

    def _whole_address(self, line: Span, field: SingleField) -> Span:
        others = [span for each in self._page.fields if each is not field for span in each.evidence]
        block = AddressLines(self._page.original, taken=others).block_around(line)
        return block if block and "\t" not in block.text else line  # Or it has the next column too.

    def _lone_date(self, field: SingleField) -> tuple[Span, ...]:
        """A document's only date is its own, unless a label says otherwise."""
        dates = [
            each
            for start, end in self._page.statements.ranges
            for each in self._page.printed.dates_between(start, end)
        ]
        if len({readings for _, readings in dates}) != 1:
            return ()
        extent = dates[0][0]
        labels = [each for each in self._page.labels_of(Form.DATE, extent) if each.terms & OF_DATES]
        is_anothers = bool(labels) if field.value is None else self._page.place_of(field, extent).fit < 0
        return () if is_anothers else (self._page.span(extent),)

    def _is_taken(self, span: Span) -> bool:
        return any(_overlap(span, each) for each in self._taken)


def _is_all_of(field: SingleField, likely: Span) -> bool:
    """A name or an address that has more or less than the letterhead's is not borne out by it."""
    return field.form is not Form.TEXT or respells(likely.text, field.value)


def _is_no_name(folded: str) -> bool:
    """An address, a label such as "Cash", or anything with a code or a date in it."""
    is_address = looks_like_address(folded) and not has_sign(folded, "legal_form")
    is_label = is_all_known(folded) and " " not in folded.strip()
    has_code = sum(map(str.isdigit, folded)) > _MOST_DIGITS_IN_A_NAME
    return is_address or is_label or has_code or words_in(folded) in lexicon().signs["legal_form"]


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end
