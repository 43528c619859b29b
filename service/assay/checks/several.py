"""A file that holds several documents, under a contract for one.

Two things must hold. Something marks a second document: an identifier's label comes again with another value,
say, or the page numbers start again. And the record's other labels take turns with those marks:

    Invoice no. 101   Total 80.00   Invoice no. 102   Total 95.50

A copy or a repeated header has no second identifier. Attached terms have no second total, and a card slip has
the same one. A reference to another invoice is too short to be a document.
"""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from assay.checks.mentions import BILL_NUMBER, BILL_TOTAL, Mention, Mentions, as_value
from assay.checks.places.fields import Form, SingleField
from assay.checks.plan import plan_of, single_fields
from assay.documents.lines import words_in
from assay.draft import Draft
from assay.evidence.folding import fold
from assay.evidence.matches import Extent
from assay.evidence.naming import Term, terms_of
from assay.evidence.naming.terms import PARTIES, RECIPIENT, SENDER
from assay.evidence.page_numbers import first_pages
from assay.findings import Code, Finding
from assay.task import Task

_MOST_MARKS = 8
_MOST_FIELDS = 40
_MOST_IDENTIFIERS = 8
_MOST_VALUES = 1_000
_WHOLE_DOCUMENT = 200
"""In characters. A shorter stretch is a document only if it is a third as long as the one beside it."""
_LINES_OF_A_BILL = 5
"""The fewest from one bill's subtotal or payment to the next's. Fewer are one bill in two currencies."""
_ONE_LAYOUT = 0.5
"""Two stretches that have this share of their words in common are of one layout."""
_WORDS_OF_A_FORM = 60
"""More words in common than a page's header and footer have, so that the whole form is printed twice."""
_WORD_AND_CODE = re.compile(r"\b([^\W\d]++) #?([A-Z]*+[-/]?[0-9]{3}[\w/-]*+)")
_EACH_PARTY_HAS = PARTIES | {Term.TAX, Term.PHONE, Term.FAX, Term.EMAIL, Term.ADDRESS, Term.TIME}


class Recurrence(Enum):
    """How a field is stated in two stretches of a file."""

    NOWHERE = auto()
    ONCE = auto()  # Not in both.
    SAME = auto()
    DIFFERENT = auto()


class Cut(NamedTuple):
    """Two stretches that may each be a document."""

    between: Extent
    """From one mark to the next."""
    outside: Extent
    """What follows the second mark or, since marks may stand at the foot, what precedes the first."""


def file_is_one_document(task: Task, draft: Draft) -> Iterator[Finding]:
    fields = [each for each in single_fields(task, draft) if each.form is not Form.CHOICE][:_MOST_FIELDS]
    if not any(each.evidence for each in fields) or plan_of(task.contract).lists_documents:
        return
    if (sign := _Suspect(task, draft, fields).sign()) and not _picks_a_document(task):
        message = f"The file seems to hold more than one document: {sign}. Send it as a bundle."
        yield Finding(code=Code.SEVERAL_DOCUMENTS, message=message)


def _picks_a_document(task: Task) -> bool:
    """Whether the contract says which of the file's documents it is for: "the date of order PO-1042"."""
    shapes = (task.contract.shape, *task.outline.values.values())
    named = {each.groups() for shape in shapes for each in _WORD_AND_CODE.finditer(shape.description)}
    codes = {code for word, code in named if terms_of(word) in ({Term.INVOICE}, {Term.ORDER})}
    return any(fold(code) in task.statements.text for code in codes)


class _Suspect:
    """A file, looked at as if it might be several documents."""

    def __init__(self, task: Task, draft: Draft, fields: Sequence[SingleField]) -> None:
        self._fields = fields
        self._draft = draft
        self._identifiers = [each for each in fields if _may_identify(each)][:_MOST_IDENTIFIERS]
        self._mentions = Mentions(task, self._identifiers)
        self._text = self._mentions.text
        self._figures: dict[Extent, set[Hashable]] = {}

    def sign(self) -> str | None:
        """What shows that there is a second document, in words."""
        quote = self._mentions.quote
        for field in (*self._identifiers, BILL_NUMBER):
            identities = self._identities(field)
            for first, second in _changes(identities):
                if any(each.start > second.start and each.values == first.values for each in identities):
                    continue  # One document has both, and the first comes again on its next page or its copy.
                if any(self._has_two_identities(cut, field) for cut in self._cuts(first, second)):
                    return f"{quote(first)} and {quote(second)} each have values of their own"
        for first, second in pairwise(self._first_pages):
            if any(self._starts_again(cut) for cut in self._cuts(first, second)):
                return "its page numbers start again, with other values under the same labels"
        for first, second in _changes(self._mentions.time_stamps):
            if any(map(self._has_two_totals, self._cuts(first, second))):
                return f"it has one total on {quote(first)} and another on {quote(second)}"
        for first, second in _changes(self._mentions.subtotals()):
            if self._are_apart(first, second) and any(map(self._has_two_totals, self._cuts(first, second))):
                return f"the subtotals {quote(first)} and {quote(second)} each lead to a total of their own"
        for first, second in _changes(self._mentions.settlements()):
            if self._are_apart(first, second) and not self._are_added_up([first], [second]):
                return f"the payments {quote(first)} and {quote(second)} each settle a bill of their own"
        return None

    def _has_two_identities(self, cut: Cut, identifier: SingleField) -> bool:
        total = self._recurrence(self._totals, cut)
        if Recurrence.DIFFERENT in (total, self._recurrence(self._mentions.time_stamps, cut)):
            return True
        if Term.NUMBER in identifier.name.terms and self._are_of_one_layout(cut, words=_WORDS_OF_A_FORM):
            return True
        others = self._others(cut, but=identifier)
        if Recurrence.DIFFERENT in others:
            # A credit note gives the number and the date of its invoice too, but only one total.
            return self._are_of_one_layout(cut) or (total is not Recurrence.ONCE and _mostly_recur(others))
        # Two bills for one amount, on one day.
        is_repeated = self._are_of_one_layout(cut) or len(self._first_pages) > 1
        return total is not Recurrence.ONCE and _mostly_recur([total, *others]) and is_repeated

    def _starts_again(self, cut: Cut) -> bool:
        total = self._recurrence(self._totals, cut)
        if total is not Recurrence.NOWHERE:
            return total is Recurrence.DIFFERENT
        others = self._others(cut)
        return Recurrence.DIFFERENT in others and _mostly_recur(others)

    def _has_two_totals(self, cut: Cut) -> bool:
        """That nothing adds up. A bill for gas and water has a total for each, and then one for both."""
        if self._recurrence(self._totals, cut) is not Recurrence.DIFFERENT:
            return False
        return not self._are_added_up(_within(self._totals, cut.between), _within(self._totals, cut.outside))

    def _cuts(self, first: Mention, second: Mention) -> Iterator[Cut]:
        between = (first.start, second.start)
        if self._text.count("\n", *between) <= 1 and not self._mentions.lines.at(first.start).is_run_on:
            return  # They are rows of a table.
        for outside in ((second.start, len(self._text)), (0, first.start)):
            shorter, longer = sorted(end - start for start, end in (between, outside))
            if shorter >= min(_WHOLE_DOCUMENT, longer / 3):
                yield Cut(between, outside)

    def _others(self, cut: Cut, but: SingleField | None = None) -> list[Recurrence]:
        """Of the fields other than the total. A text that differs proves little: both parties have a name."""
        found = []
        for field, mentions in self._of_other_fields:
            if field is not but:
                recurrence = self._recurrence(mentions, cut)
                is_weak = field.form is Form.TEXT and recurrence is Recurrence.DIFFERENT
                found.append(Recurrence.SAME if is_weak else recurrence)
        return found

    def _recurrence(self, mentions: Sequence[Mention], cut: Cut) -> Recurrence:
        ours, theirs = _within(mentions, cut.between), _within(mentions, cut.outside)
        if not (ours and theirs):
            return Recurrence.ONCE if mentions else Recurrence.NOWHERE
        # Under any label, since a card slip repeats the bill's total as its "amount", and then adds a tip.
        for some, others, stretch in ((ours, theirs, cut.outside), (theirs, ours, cut.between)):
            stated = self._figures_in(stretch).union(*(each.values for each in others))
            if all(each.values & stated for each in some):
                return Recurrence.SAME
        return Recurrence.DIFFERENT

    def _figures_in(self, stretch: Extent) -> set[Hashable]:
        if stretch not in self._figures:
            figures = _within(self._mentions.figures, stretch)
            self._figures[stretch] = {value for each in figures for value in each.values}
        return self._figures[stretch]

    def _are_of_one_layout(self, cut: Cut, *, words: int = 5) -> bool:
        ours, theirs = (words_in(self._text[start : min(end, start + 10_000)]) for start, end in cut)
        return len(ours & theirs) >= max(words, _ONE_LAYOUT * len(ours | theirs))

    def _are_apart(self, first: Mention, second: Mention) -> bool:
        return self._text.count("\n", first.start, second.start) >= _LINES_OF_A_BILL

    def _are_added_up(self, some: Sequence[Mention], others: Sequence[Mention]) -> bool:
        sums = {one + other for one in _amounts(some) for other in _amounts(others)}
        return any(sums & each.values for each in self._totals)

    def _identities(self, field: SingleField) -> list[Mention]:
        """Its mentions, but for those whose value the record gives to another field or to an item."""
        mentions = self._mentions.of(field)
        if len({each.values for each in mentions}) < 2:
            return []
        own = {field.path}
        if field is BILL_NUMBER:
            own = {each.path for each in self._identifiers if each.name.terms == field.name.terms}
        taken = {value for path, value in self._values.items() if path not in own}
        return [each for each in mentions if each.values.isdisjoint(taken)]

    @cached_property
    def _values(self) -> dict[str, str]:
        """The record's, as they are printed, by path."""
        spans = islice(self._draft.spans.items(), _MOST_VALUES)
        return {path: as_value(fold(span.text)) for path, span in spans}

    @cached_property
    def _first_pages(self) -> list[Mention]:
        return [Mention(each, frozenset([each])) for each in islice(first_pages(self._text), _MOST_MARKS)]

    @cached_property
    def _totals(self) -> list[Mention]:
        fields = [BILL_TOTAL, *(each for each in self._fields if each.is_grand_total)]
        return [mention for field in fields for mention in self._mentions.of(field)]

    @cached_property
    def _of_other_fields(self) -> list[tuple[SingleField, list[Mention]]]:
        return [(each, self._mentions.of(each)) for each in self._fields if not each.is_grand_total]


def _may_identify(field: SingleField) -> bool:
    """A text or a code can, unless its label recurs in one document: for each party, or in a quoted mail."""
    return field.form is Form.TEXT and field.name.terms.isdisjoint({*_EACH_PARTY_HAS, SENDER, RECIPIENT})


def _changes(mentions: Iterable[Mention]) -> Iterable[tuple[Mention, Mention]]:
    """The first mention of each value, paired with that of the next."""
    firsts: list[Mention] = []
    for mention in mentions:
        if len(firsts) < _MOST_MARKS and all(mention.values.isdisjoint(each.values) for each in firsts):
            firsts.append(mention)
    return pairwise(firsts)


def _mostly_recur(fields: Sequence[Recurrence]) -> bool:
    return fields.count(Recurrence.SAME) + fields.count(Recurrence.DIFFERENT) > fields.count(Recurrence.ONCE)


def _within(mentions: Iterable[Mention], stretch: Extent) -> list[Mention]:
    return [each for each in mentions if stretch[0] <= each.start < stretch[1]]


def _amounts(mentions: Sequence[Mention]) -> set[Decimal]:
    return {value for each in mentions[:_MOST_MARKS] for value in each.values if isinstance(value, Decimal)}
