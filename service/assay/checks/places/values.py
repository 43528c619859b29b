"""The place of each single value: is it under its own label, and does another value stand there?"""

from collections.abc import Sequence
from dataclasses import replace

from assay.checks.places import faults
from assay.checks.places.choices import place_choice
from assay.checks.places.clipping import whole_print
from assay.checks.places.fields import Form, SingleField
from assay.checks.places.hints import fault_by_hints
from assay.checks.places.meanings import weigh_by_meaning
from assay.checks.places.order import end_passed_over, out_of_order
from assay.checks.places.page import Fitted, FormPage
from assay.checks.places.rivals import RivalFinder, Stated
from assay.checks.places.sums import Sums
from assay.checks.places.unlabelled import Unlabelled
from assay.checks.plan import single_fields
from assay.documents.document import Span
from assay.draft import Draft
from assay.evidence.naming.fitting import NAMES_IT
from assay.evidence.naming.lexicon import lexicon
from assay.evidence.naming.terms import KNOWN, SORTS
from assay.evidence.placement import CLEAR_FIT, Placement
from assay.findings import Finding
from assay.task import Task

_CLEARLY_BETTER = 0.25
"""By how much a rival's label must fit better. "Total" beats "Total deductions", and not "Amount due"."""
_CLEARLY_ANOTHERS = -0.45
"""A label that names something else counts even with two unknown words in it: −1 × 0.7 × 0.7."""
_SOME_FIT = 0.5
"""With less, a label doesn't speak for a total against what was paid for it."""
_MOST_RIVALS = 8
_TOP = 200  # Of a document, in characters.


def place_values(task: Task, draft: Draft) -> dict[str, Placement]:
    fields = list(single_fields(task, draft))
    if not fields:
        return {}
    page = FormPage(task, fields)
    judge = _PlaceJudge(page, draft)
    by_words = {field.path: judge.place(field) for field in fields}
    return by_words | weigh_by_meaning(page, draft, by_words)


class _PlaceJudge:
    def __init__(self, page: FormPage, draft: Draft) -> None:
        self._page = page
        self._draft = draft
        self._sums = Sums(page)
        self._unlabelled = Unlabelled(page, draft)
        self._prints = {each.path: page.prints_of(each) for each in page.fields if each.evidence}
        self._rivals = RivalFinder(page, draft, self._prints)

    def place(self, field: SingleField) -> Placement:
        if field.form is Form.CHOICE:
            return place_choice(self._page, field)
        stated = self._rivals.stated_for(field)
        if entry := self._rivals.entry_against(field, stated):
            span = self._page.span(entry.extent)
            return Placement(rivals=(span,), fault=faults.is_only_in_a_sentence(field, span, entry.label))
        if field.is_empty:
            return self._place_empty(field, stated)
        if field.evidence:
            return self._place_printed(field, stated)
        # Another check reports a value that isn't printed.
        return Placement(rivals=self._spans(stated.rivals))

    def _place_empty(self, field: SingleField, stated: Stated) -> Placement:
        if stated.own:  # The default is what the document says.
            return Placement(fit=stated.own[0].fit)
        if rivals := [each for each in stated.rivals if not each.is_zero]:  # That is as good as no amount.
            spans = self._spans(rivals)
            return Placement(rivals=spans, fault=faults.overlooked(field, spans, rivals[0].label))
        if part := self._sums.missing_part(field):
            spans = self._spans([part])
            return Placement(rivals=spans, fault=faults.overlooked(field, spans, part.label))
        implied = self._sums.implied_total(field) if field.value is None else None
        spans = (self._page.span(implied),) if implied else self._unlabelled.overlooked(field)
        return Placement(rivals=spans, fault=faults.overlooked(field, spans) if spans else None)

    def _place_printed(self, field: SingleField, stated: Stated) -> Placement:
        places = self._places_of(field)
        best = max(places, key=_by_fit)
        is_better_evidence = best.fit >= CLEAR_FIT and best.fit > places[0].fit and len(field.evidence) == 1
        own = max([best, *stated.own], key=_by_fit)  # Its label may be a word away: "Buyer: Mr Alder".
        rivals = [each for each in stated.rivals if each.fit > own.fit - _CLEARLY_BETTER]
        if own.fit == NAMES_IT and field.form is not Form.TEXT:
            rivals = [each for each in rivals if each.fit == NAMES_IT]
        if own.fit >= _SOME_FIT or field.is_grand_total:  # "VAT 0%: 0.00", and "Amount due: 0.00".
            rivals = [each for each in rivals if not each.is_zero or each.label.words == field.key_words]
        placement = Placement(
            fit=own.fit,
            best_print=self._page.span(best.extent) if is_better_evidence else None,
            rivals=self._spans(rivals),
        )
        if self._sums.bear_out(field, self._labelled(field, own), rivals):
            return replace(placement, rivals=(), adds_up=True)
        fault = self._fault_by_rivals(field, own, rivals) or self._fault_by_place(field, own, places, rivals)
        if fault is None and own.fit <= 0:
            fault = fault_by_hints(self._page, self._draft, field, self._prints[field.path])
        if fault is None and own.fit < CLEAR_FIT:
            return self._unlabelled.weigh(field, self._prints[field.path], placement)
        return replace(placement, fault=fault)

    def _fault_by_rivals(self, field: SingleField, own: Fitted, rivals: Sequence[Fitted]) -> Finding | None:
        if rivals and self._outranks(field, rivals[0], own):
            return faults.has_a_better_rival(field, self._spans(rivals), rivals[0].label)
        by_sums = self._sums.settled_rival(field, rivals)
        if by_sums is None and own.fit < _SOME_FIT:
            by_sums = self._sums.implied_total(field)
        return faults.does_not_add_up(field, self._page.span(by_sums)) if by_sums else None

    def _outranks(self, field: SingleField, rival: Fitted, own: Fitted) -> bool:
        if field.form is Form.TEXT:
            # The unlabelled name or phone number at the top of a CV is not its referee's.
            if own.fit == 0 and field.name.terms <= SORTS and own.extent[0] < _TOP < rival.extent[0]:
                return False
            # "From: Ningbo  To: Melbourne" says less than a label of the name's own, such as "Consignee:".
            is_paired = self._labelled(field, own).label.is_paired
            if rival.label.words in lexicon().alone and own.fit >= 0 and is_paired:
                return False
        elif self._has_as_good_a_label(field, rival, own):
            return False
        elif rival.fit == NAMES_IT > own.fit:
            return True  # "Grand total" beats "Total", and "Invoice date" beats "Date".
        is_guesswork = rival.label.is_adrift and rival.fit < NAMES_IT and field.form is not Form.NUMBER
        if is_guesswork and own.fit >= 0 and not field.is_party_name:
            return False
        return rival.fit - own.fit >= _CLEARLY_BETTER

    def _has_as_good_a_label(self, field: SingleField, rival: Fitted, own: Fitted) -> bool:
        """On another line, where it only shares it with other figures. For a total, that is a tax summary."""
        line = self._page.lines.at(own.extent[0])
        is_apart = line.is_run_on or line is not self._page.lines.at(rival.extent[0])
        is_number = field.form is Form.NUMBER and not field.is_grand_total
        return is_number and is_apart and own.fit >= rival.fit * own.label.weight

    def _fault_by_place(
        self, field: SingleField, own: Fitted, places: Sequence[Fitted], rivals: Sequence[Fitted]
    ) -> Finding | None:
        if whole := whole_print(self._page, field, places, self._prints):
            return faults.is_clipped(field, self._page.span(whole))
        if own.fit <= _CLEARLY_ANOTHERS and not self._sums.stands_in_for_total(field, own):
            return faults.is_anothers(field, own.label, self._spans(rivals))
        if own.fit < CLEAR_FIT and all(self._is_another_fields(field, each) for each in places):
            return faults.is_anothers(field, self._labelled(field, own).label, self._spans(rivals))
        if later := out_of_order(self._page, field):
            return faults.is_out_of_order(field, later)
        if own.fit < CLEAR_FIT and (end := end_passed_over(self._page, field, self._prints[field.path])):
            return faults.is_the_other_end(field, self._page.span(end))
        return None

    def _is_another_fields(self, field: SingleField, place: Fitted) -> bool:
        """Whether its label names a field that has no clear place of its own, and can't share this one."""
        place = self._labelled(field, place)
        owner = None if place.label.is_adrift else self._page.better_owner(field, place)
        if owner is None or owner.is_address:  # A town is part of an address.
            return False
        if owner.value == field.value:
            # A rent may be the total, and so may a subtotal that can't be null.
            may_be_the_total = owner.is_grand_total and not field.name.terms <= KNOWN
            return field.shape.nullable and not may_be_the_total and _is_of_a_kind(owner, field)
        return _is_of_a_kind(owner, field) and all(each.fit < CLEAR_FIT for each in self._places_of(owner))

    def _places_of(self, field: SingleField) -> list[Fitted]:
        return [self._page.place_of(field, extent) for extent in self._prints.get(field.path, ())]

    def _labelled(self, field: SingleField, place: Fitted) -> Fitted:
        """With its nearest label, even if that says nothing of this field."""
        labels = self._page.labels_of(field.form, place.extent)
        return place._replace(label=labels[0]) if labels else place

    def _spans(self, places: Sequence[Fitted]) -> tuple[Span, ...]:
        """One for each different text."""
        by_text: dict[str, Span] = {}
        for place in places[:_MOST_RIVALS]:
            span = self._page.span(place.extent)
            by_text.setdefault(span.text, span)
        return tuple(by_text.values())


def _is_of_a_kind(one: SingleField, other: SingleField) -> bool:
    """A `signatory` may be printed under "Buyer", and is no rival to the buyer's name."""
    return one.form is not Form.TEXT or one.is_party_name == other.is_party_name


def _by_fit(place: Fitted) -> float:
    return place.fit
