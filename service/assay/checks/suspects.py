"""Values that are printed, and yet are not the date, amount or address that their field asks for."""

import re
from collections.abc import Iterator

from assay.checks.addresses import lines_around
from assay.contracts.definition import OnFail
from assay.contracts.kinds import KIND, Kind, kind_at, words_of
from assay.documents.document import Span
from assay.draft import Draft
from assay.findings import Code, Finding
from assay.task import Task

KIND_HINT = f" If the field holds something else, add `{KIND}: text` to it in the schema."
"""For the contract's author. It means nothing to the model."""

_MESSAGES = {
    Kind.DATE: "This should be a date and nothing more.",
    Kind.AMOUNT: "This should be an amount and nothing more.",
    Kind.ADDRESS: "This is only part of the address.",
}
_UNIT = r"[^\d\n]{0,12}"
_AMOUNT = re.compile(rf"{_UNIT}\d+(?:[.,']\d+|(?<![.,]\d\d)[ \u00a0\u202f]\d{3})*(?!-\w){_UNIT}")
_OTHER_DATES = {"birth", "deadline", "delivery", "due", "expiration", "expires", "expiry", "maturity"}
_OWN_DATE = re.compile(
    r"(?i)(\b(created|dated|issued|printed|sent)( on)?|(^|\b(invoice|issue|order) )date|date of issue)\Z"
)
_LABEL_PUNCTUATION = " \t:.-"
# In characters.
_WEEKDAY = 14  # What may stand with a date: "Wednesday, the".
_TITLE = 80
_LABEL_END = 40  # In a sentence, words further back are about something else.


def values_suit_their_kind(task: Task, draft: Draft) -> Iterator[Finding]:
    for path, span in draft.spans.items():
        # These are rules of thumb, so they give way where reviews have taught that such a value is right.
        if not isinstance(draft.value_at(path), str) or draft.is_vouched_for(path):
            continue
        kind = kind_at(task.contract.shape, path)
        if _borrows_date(task, path, span):
            message = "No such date was found. The one given is labelled as the document's own date."
            yield Finding(code=Code.MISSING_VALUE, message=message, paths=(path,))
        elif kind is not Kind.TEXT and _is_suspect(task, draft, path, kind):
            message = _MESSAGES[kind] + KIND_HINT
            yield Finding(code=Code.SUSPECT_VALUE, message=message, paths=(path,), on_fail=OnFail.REPAIR)


def _is_suspect(task: Task, draft: Draft, path: str, kind: Kind) -> bool:
    value, span = str(draft.value_at(path)), draft.spans[path]
    if kind is Kind.ADDRESS:
        end = draft.evidence[path][-1].end  # One that runs down a column has a span for each line.
        span = Span(span.start, end, task.document.text[span.start : end])
        return lines_around(task.document.text, draft.spans, path).cuts_address(span)
    if kind is Kind.AMOUNT and re.search(r"\d", value):
        return not _AMOUNT.fullmatch(value)
    if kind is Kind.DATE and (dates := task.index.of_text(value).date_texts()):
        rest = value.replace(dates[0], "", 1)
        return len(rest) > _WEEKDAY or bool(re.search(r"\d", rest))
    # "Due on receipt" and "Price: free" are fair answers, as is any where the document has no better.
    if _follows_its_name(task, path, span):
        return False
    return bool(task.index.printed.dates()) if kind is Kind.DATE else task.index.printed.has_numbers()


def _follows_its_name(task: Task, path: str, span: Span) -> bool:
    label = task.index.place_of(span).label
    return label.is_direct and not _name_words(path).isdisjoint(words_of(label.text)[-1:])


def _borrows_date(task: Task, path: str, span: Span) -> bool:
    """A model that finds no due date tends to give the date of issue, which does have evidence."""
    if _OTHER_DATES.isdisjoint(_name_words(path)):
        return False
    title = task.document.text[:_TITLE].lstrip().partition("\n")[0]
    if "note" in words_of(title) and _name_words(path) & _OTHER_DATES <= set(words_of(title)):
        return False  # A delivery note's own date is its date of delivery.
    label = task.index.place_of(span).label
    words = label.text[-_LABEL_END:]
    if label.gap.strip(_LABEL_PUNCTUATION) or not _OTHER_DATES.isdisjoint(words_of(words)):
        return False
    return bool(_OWN_DATE.search(words) and task.index.of_text(span.text).dates())


def _name_words(path: str) -> set[str]:
    return set(words_of(path.rpartition("/")[2]))
