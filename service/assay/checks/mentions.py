"""Every place at which a file states a value for a field. `several.py` looks for rounds of them."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import islice, takewhile

from assay.checks.places.fields import Form, SingleField, single_field
from assay.checks.places.forms import could_be
from assay.contracts.shapes import Shape
from assay.documents.document import Document
from assay.documents.lines import has_digits
from assay.evidence.labelled.statements import Statement
from assay.evidence.matches import Extent
from assay.evidence.naming import FieldName, Term, Terms, fit_of_terms
from assay.evidence.page_numbers import first_pages
from assay.task import Task

_SURE_FIT = 0.8
"""A label with an unknown word fits less. "Original invoice no." is not the document's own number."""
_EXCERPT = 4_900
"""In characters. Four of these are few enough for `Statements` to search them all."""
_LONGEST_LEAD = 30
_TIME_AFTER = re.compile(r"[ ,t-]{1,3}[0-9]{1,2}:[0-9]{2}")
_NOT_MORE_OF_A_CODE = re.compile(r":|^[0-9]{1,2}[./-][0-9]{1,2}[./-][0-9]{2,4}$|^[^0-9]*[^\W\d][^0-9]*$")


def _implied_field(form: Form, *terms: Term) -> SingleField:
    name = FieldName(wordings=(frozenset(terms),), mentioned=frozenset())
    return single_field("", Shape(pointer=""), name, form)


# A bill has these even if the contract doesn't ask for them.
BILL_NUMBER = _implied_field(Form.TEXT, Term.INVOICE, Term.NUMBER)
BILL_TOTAL = _implied_field(Form.NUMBER, Term.TOTAL)


@dataclass(frozen=True)
class Mention:
    extent: Extent
    """In the folded text."""
    values: frozenset[Hashable]
    """The ways in which it can be read."""

    @property
    def start(self) -> int:
        return self.extent[0]


class Mentions:
    def __init__(self, task: Task, identifiers: Sequence[SingleField]) -> None:
        self._task = task
        if len(task.statements.ranges) > 1 and (excerpt := _around_a_seam(task, identifiers)):
            task = replace(task, document=Document(excerpt))
        self._printed, self._statements = task.index.printed, task.statements
        self.text = self._statements.text
        self.lines = self._statements.lines

    def quote(self, mention: Mention) -> str:
        words = self._printed.folded.span(mention.extent).text.split()
        return f'"{" ".join([*words[:1], *takewhile(_continues_a_code, words[1:])])[:60]}"'

    def of(self, field: SingleField) -> list[Mention]:
        """What stands under the label that the field's value has, or under another that names the field."""
        pool = self._statements.of_texts if field.form is Form.TEXT else self._statements.of_numbers
        if field.form is Form.DATE:
            pool = self._statements.of_dates
        own_label, found = self._label_of(field), []
        for each in pool:
            is_named = each.label.terms == own_label or _names(each, field)
            if is_named and could_be(field, each, self._printed) and (values := self._values_of(each, field)):
                found.append(Mention(each.extent, values))
        return found

    @cached_property
    def figures(self) -> list[Mention]:
        """Every number and date that has a label."""
        statements = (*self._statements.of_numbers, *self._statements.of_dates)
        return [Mention(each.extent, frozenset(each.readings)) for each in statements]

    @cached_property
    def time_stamps(self) -> list[Mention]:
        """A till prints the date and the time of a sale, often with no label. The value is the day."""
        found = []
        for start, end in self._statements.ranges:
            for extent, days in self._printed.dates_between(start, end):
                if _TIME_AFTER.match(self.text, extent[1]):
                    found.append(Mention(extent, frozenset(days)))
        return found

    def subtotals(self) -> Iterator[Mention]:
        for each in self._statements.of_numbers:
            if each.label.terms == {Term.NET, Term.TOTAL} and each.label.weight == 1 and any(each.readings):
                yield Mention(each.extent, frozenset(each.readings))

    def settlements(self) -> Iterator[Mention]:
        """Each payment that settles a bill: it covers the total before it, or change is given for it.

        Its value is what the bill came to: 80 for `Cash 100 / Change 20`.
        """
        total: set[Decimal] = set()
        payment: Statement | None = None
        for each in self._statements.of_numbers:
            terms = each.label.terms
            if Term.CHANGE in terms and payment:
                came_to = {paid - change for paid in _amounts(payment) for change in _amounts(each)}
                if came_to := {amount for amount in came_to if amount > 0}:
                    yield Mention(payment.extent, frozenset(came_to))
            elif Term.PAID in terms and total and max(_amounts(each), default=0) >= max(total):
                yield Mention(each.extent, frozenset(total))
                total = set()
            elif _names(each, BILL_TOTAL):
                total = _amounts(each) - {Decimal(0)}
            payment = each if Term.PAID in terms and Term.NUMBER not in terms else None

    def _label_of(self, field: SingleField) -> Terms | None:
        """The label beside or above the record's own value, unless it names something else."""
        if not field.evidence:
            return None
        extent, reader = (
            self._task.index.printed.folded.extent(field.evidence[0]),
            self._task.statements.labels,
        )
        labels = reader.of_number(extent) if field.form is Form.NUMBER else reader.of_text(extent[0])
        if not labels:
            return None
        fit = fit_of_terms(labels[0].terms, field.name)
        is_a_label = labels[0].is_set_off or field.form is not Form.TEXT
        return labels[0].terms if fit > 0 or (fit == 0 and is_a_label) else None

    def _values_of(self, statement: Statement, field: SingleField) -> frozenset[Hashable]:
        if field.form is not Form.TEXT:
            return frozenset(filter(None, statement.readings))
        words = self.text[slice(*statement.extent)].split()
        if Term.NUMBER in field.name.terms:  # What follows a code on its line may change from page to page.
            first = next((position for position, word in enumerate(words) if has_digits(word)), 0)
            words = [words[first], *takewhile(_continues_a_code, words[first + 1 :])]
        return frozenset([as_value("".join(words))])


def as_value(folded: str) -> str:
    return "".join(filter(str.isalnum, folded))


def _continues_a_code(word: str) -> bool:
    """As "20" does in `TI-113/19 - 20`. A plain word, a date or a time doesn't."""
    return not _NOT_MORE_OF_A_CODE.search(word)


def _names(statement: Statement, field: SingleField) -> bool:
    return fit_of_terms(statement.label.terms, field.name) * statement.label.weight >= _SURE_FIT


def _amounts(statement: Statement) -> set[Decimal]:
    return {abs(each) for each in statement.readings if isinstance(each, Decimal)}


def _around_a_seam(task: Task, identifiers: Sequence[SingleField]) -> str | None:
    """Only a long file's ends are searched for labels. This adds where a second document may start."""
    text = task.statements.text
    seams = [start for start, _ in islice(first_pages(text), 1, 2)]
    for field in identifiers:
        seams += _other_value_after_its_lead(field, task)
    if not seams:
        return None
    seam, pieces, taken = min(seams), [], 0
    for start, end in ((0, _EXCERPT), (seam - _EXCERPT, seam + _EXCERPT), (len(text) - _EXCERPT, len(text))):
        pieces.append(text[max(taken, start) : end])
        taken = max(taken, end)
    return "\n".join(pieces)


def _other_value_after_its_lead(field: SingleField, task: Task) -> Iterator[int]:
    """If the words before its value also come before another, the offset of the later of the two."""
    if not field.evidence:
        return
    text, (start, end) = task.statements.text, task.index.printed.folded.extent(field.evidence[0])
    lead = (
        text[max(task.statements.lines.at(start).start, start - _LONGEST_LEAD) : start]
        .rstrip()
        .rpartition("\t")[2]
    )
    if any(map(str.isalpha, lead)):
        another = re.compile(rf"{re.escape(lead)}\s{{0,40}}+(?!{re.escape(text[start:end])})\w").search(text)
        if another:
            yield max(start, another.start())
