"""A second look, by meaning, at the values on which words had nothing to say: `tenant` under "Inquilino".

The nearness of two short texts is a rough guide. A field's own label is its nearest on the page about three
times in four, and `prosecutor` lies nearer to "Lawyer" than `defendant` does to "Réu". So no value is faulted
for having a distant label. It takes another label that fits the field clearly better, and fits no other field
better still. `python -m benchmarks.mistakes DATA forms` measures what the margins catch and what they hold.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from assay.checks.places import faults
from assay.checks.places.fields import Form, SingleField
from assay.checks.places.forms import could_be
from assay.checks.places.page import FormPage
from assay.documents.lines import has_digits
from assay.draft import Draft
from assay.evidence.labelled.label import ValueLabel
from assay.evidence.labelled.statements import Statement
from assay.evidence.matches import overlap
from assay.evidence.naming import Term
from assay.evidence.naming.terms import KNOWN
from assay.evidence.naming.unknown import nearness, spelt_out, wordings_of
from assay.evidence.placement import CLEAR_FIT, Placement

# All are cosines, or differences between them.
_SAME_MEANING = 0.75
"""A label that is this near may be a translation of the field's name. Less may be only its subject."""
_RELATED = 0.55
"""Below this, the order of a field's labels is mostly noise."""
_NEAR = 0.65
_CLEARLY_NEARER = 0.35
"""A spare label, whose value no field has, must be `_NEAR` and beat the value's own label by this much."""
_BETTER_EXCHANGED = 0.15
"""What two fields must gain together by exchanging labels. Noise cancels out here, so less is enough."""

# The model takes about 10 ms for each new text.
_MOST_FIELDS, _MOST_LABELS = 60, 80
_LABEL_REACH = 200  # In characters, back from its value.


class Entry(NamedTuple):
    """A value on the form."""

    statement: Statement
    form: Form
    label: str
    """In plain words."""

    @property
    def as_printed(self) -> ValueLabel:
        return self.statement.label._replace(words=(self.label,))


def weigh_by_meaning(
    page: FormPage, draft: Draft, placements: Mapping[str, Placement]
) -> dict[str, Placement]:
    """The placements that the labels' meanings change. The model is asked only if there may be any."""
    if _is_a_bill(page, placements):
        return {}
    fields = [
        each for each in page.fields if (each.evidence or each.is_empty) and each.form is not Form.CHOICE
    ]
    unsettled = [each for each in fields if _is_unsettled(each, placements[each.path])][:_MOST_FIELDS]
    if all(each.name.terms <= KNOWN for each in unsettled):
        return {}
    form = _FormByMeaning(page, draft, unsettled)
    if not form.has_a_question() or not form.measure():
        return {}
    return {each.path: form.place(each, placements[each.path]) for each in unsettled}


def _is_a_bill(page: FormPage, placements: Mapping[str, Placement]) -> bool:
    """The vocabulary is made for bills. Where it has found one's number or total, it knows the language."""
    for field in page.fields:
        is_of_a_bill = field.is_grand_total or field.name.terms == {Term.INVOICE, Term.NUMBER}
        placement = placements.get(field.path)
        if (
            is_of_a_bill
            and placement
            and (placement.fit >= CLEAR_FIT or placement.adds_up or placement.fault)
        ):
            return True
    return False


def _is_unsettled(field: SingleField, placement: Placement) -> bool:
    return placement.fit < CLEAR_FIT and not (placement.fault or placement.adds_up or field.is_numbered)


class _FormByMeaning:
    def __init__(self, page: FormPage, draft: Draft, fields: Sequence[SingleField]) -> None:
        self._page = page
        self._fields = fields
        self._entries = self._open_entries(draft)
        self._held: dict[str, list[Entry]] = {}  # By path, the entries that print the field's value.
        for field in fields:
            prints = page.prints_of(field) if field.evidence else []
            self._held[field.path] = [
                each
                for each in self._entries
                if each.form is field.form and any(overlap(each.statement.extent, at) for at in prints)
            ]
        self._near: dict[str, dict[str, float]] = {}  # By path and label.

    def has_a_question(self) -> bool:
        """A value with no label has none to compare, and an empty field needs an entry to spare."""
        return any(self._held[each.path] or (each.is_empty and self._free(each)) for each in self._fields)

    def measure(self) -> bool:
        """Ask the model. False if there is none."""
        wordings = [wordings_of(each.path, each.shape) for each in self._fields]
        table = nearness(wordings, list(dict.fromkeys(each.label for each in self._entries)))
        self._near = {field.path: near for field, near in zip(self._fields, table or (), strict=False)}
        return table is not None

    def place(self, field: SingleField, placement: Placement) -> Placement:
        near = self._near[field.path]
        own = self._own(field)
        if field.is_empty:
            stated = self._nearest_free(field)
            if own or not stated or near[stated.label] < _SAME_MEANING:
                return placement
            rivals = (self._page.span(stated.statement.extent),)
            return replace(
                placement, rivals=rivals, fault=faults.overlooked(field, rivals, stated.as_printed)
            )
        if own is None:
            return placement
        if rival := self._exchanged(field, own) or self._nearer(field, own):
            rivals = (self._page.span(rival.statement.extent),)
            return replace(
                placement, rivals=rivals, fault=faults.has_a_better_rival(field, rivals, rival.as_printed)
            )
        is_nearest = near[own.label] == max(near.values()) and self._is_nearest_field(field, own)
        return (
            replace(placement, fit=CLEAR_FIT)
            if is_nearest and near[own.label] >= _SAME_MEANING
            else placement
        )

    def _exchanged(self, field: SingleField, own: Entry) -> Entry | None:
        """Another field's entry, if the two fields would fit clearly better with each other's."""
        best, best_gain = None, _BETTER_EXCHANGED
        for other in self._fields:
            theirs = self._own(other)
            if other is field or theirs is None or other.is_empty or theirs.form is not own.form:
                continue
            ours_gains = self._near[field.path][theirs.label] - self._near[field.path][own.label]
            theirs_gains = self._near[other.path][own.label] - self._near[other.path][theirs.label]
            is_related = (
                max(self._near[field.path][theirs.label], self._near[other.path][own.label]) >= _RELATED
            )
            if is_related and ours_gains + theirs_gains >= best_gain and self._suits(field, theirs):
                best, best_gain = theirs, ours_gains + theirs_gains
        return best

    def _nearer(self, field: SingleField, own: Entry) -> Entry | None:
        """A spare entry that fits clearly better. Any better one will do if another field shares `own`."""
        near = self._near[field.path]
        is_anothers = any(
            own in self._held[other.path] and self._near[other.path][own.label] > near[own.label]
            for other in self._fields
            if not other.is_empty
        )
        if is_anothers:
            rival = max(self._free(field), key=lambda each: near[each.label], default=None)
            return rival if rival and near[rival.label] > near[own.label] else None
        rival = self._nearest_free(field)
        is_clear = rival and near[rival.label] >= max(_NEAR, near[own.label] + _CLEARLY_NEARER)
        # "Airline" is near to `flight`, but a name is no rival to a code, nor an amount to a percentage.
        return rival if rival and is_clear and self._look_of(rival) == self._look_of(own) else None

    def _look_of(self, entry: Entry) -> tuple[bool, bool]:
        """Whether its value has digits, and whether a percent sign follows it."""
        start, end = entry.statement.extent
        return has_digits(self._page.text[start:end]), "%" in self._page.text[end : end + 2]

    def _own(self, field: SingleField) -> Entry | None:
        return max(self._held[field.path], key=lambda each: self._near[field.path][each.label], default=None)

    def _nearest_free(self, field: SingleField) -> Entry | None:
        """Of the spare entries that fit no other field better, the one that fits this field best."""
        free = [each for each in self._free(field) if self._is_nearest_field(field, each)]
        return max(free, key=lambda each: self._near[field.path][each.label], default=None)

    def _is_nearest_field(self, field: SingleField, entry: Entry) -> bool:
        return self._near[field.path][entry.label] == max(near[entry.label] for near in self._near.values())

    def _free(self, field: SingleField) -> list[Entry]:
        """The entries that could be this field's, and whose label has no value of the record under it."""
        taken = {each.label for entries in self._held.values() for each in entries}
        return [each for each in self._entries if each.label not in taken and self._suits(field, each)]

    def _suits(self, field: SingleField, entry: Entry) -> bool:
        """It has the field's form, and its words don't say that it is something else."""
        statement = entry.statement
        if entry.form is not field.form or self._page.fit(field, statement.extent, statement.label) < 0:
            return False
        return could_be(field, statement, self._page.printed)

    def _open_entries(self, draft: Draft) -> list[Entry]:
        """Those that words have given to no field, and that are in no list of the record."""
        unsettled = {each.path for each in self._fields}
        taken = {span.start for path, span in draft.spans.items() if path not in unsettled}
        entries: list[Entry] = []
        labels = set()
        values = list(self._labelled_values())
        given = {each.label.words for _, each in values if self._page.span(each.extent).start in taken}
        for form, statement in values:
            if statement.label.words in given:  # A row's other figures go with the one that is taken.
                continue
            start = statement.extent[0]
            label = spelt_out(statement.label.words, self._page.text[max(0, start - _LABEL_REACH) : start])
            labels.add(label)
            if len(labels) > _MOST_LABELS or len(entries) == 4 * _MOST_LABELS:
                break
            entries.append(Entry(statement, form, label))
        return entries

    def _labelled_values(self) -> Iterator[tuple[Form, Statement]]:
        """Only where the layout leaves no doubt which label is whose. Meaning is too rough for the others."""
        forms, statements = {each.form for each in self._fields}, self._page.statements
        for form in (Form.DATE, Form.NUMBER, Form.TEXT):
            if form not in forms:
                continue
            of_form = statements.of_texts if form is Form.TEXT else statements.of_numbers
            seen = set()
            for each in statements.of_dates if form is Form.DATE else of_form:
                label = each.label
                is_plain = label.is_paired or not (label.is_loose or form is Form.TEXT)
                is_sure = is_plain and label.is_set_off and label.weight == 1
                if (
                    is_sure and each.extent not in seen
                ):  # The label beside a value comes before the one above.
                    seen.add(each.extent)
                    yield form, each
