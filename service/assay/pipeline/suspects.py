"""Values that are printed, and yet are not the date, amount or address that their field asks for."""

import re
from collections.abc import Iterator

from assay import pointers
from assay.checks.findings import Code, Finding
from assay.checks.verdict import Verdict
from assay.contracts.definition import OnFail
from assay.contracts.kinds import KIND, Kind, kind_at, words_of
from assay.documents.document import Span
from assay.pipeline.addresses import lines_around
from assay.pipeline.job import Job
from assay.pipeline.options import dates_in

KIND_HINT = f" If the field holds something else, add `{KIND}: text` to it in the schema."
"""For the contract's author. It means nothing to the model."""

_MESSAGES = {
    Kind.DATE: "This should be a date and nothing more.",
    Kind.AMOUNT: "This should be an amount and nothing more.",
    Kind.ADDRESS: "This is only part of the address.",
}
_UNIT = r"[^\d\n]{0,12}"
_AMOUNT = re.compile(rf"{_UNIT}\d+(?:[.,' \u00a0\u202f]\d+)*(?!-\w){_UNIT}")
_OTHER_DATES = {"birth", "deadline", "delivery", "due", "expiration", "expires", "expiry", "maturity"}
_OWN_DATE = re.compile(
    r"(?im)(\b(created|dated|issued|printed|sent)( on)?|(^|\b(invoice|issue|order) )date|date of issue)"
    r"[ \t:.-]*\Z"
)
_WEEKDAY = 14
_LABEL_REACH = 40


def suspect_values(job: Job, verdict: Verdict) -> Iterator[Finding]:
    for path, span in verdict.spans.items():
        if not isinstance(pointers.get(verdict.record, path), str) or job.layout_vouches(
            verdict.record, path
        ):
            continue
        kind = kind_at(job.contract.shape, path)
        if _borrows_date(job, path, span):
            message = "No such date was found. The one given is labelled as the document's own date."
            yield Finding(code=Code.MISSING_VALUE, message=message, paths=(path,))
        elif kind is not Kind.TEXT and _is_suspect(job, verdict, path, kind):
            message = _MESSAGES[kind] + KIND_HINT
            yield Finding(code=Code.SUSPECT_VALUE, message=message, paths=(path,), on_fail=OnFail.REPAIR)


def _is_suspect(job: Job, verdict: Verdict, path: str, kind: Kind) -> bool:
    value, span = str(pointers.get(verdict.record, path)), verdict.spans[path]
    if kind is Kind.ADDRESS:
        return lines_around(job.document.text, verdict, path).cuts_address(span)
    if kind is Kind.AMOUNT and re.search(r"\d", value):
        return not _AMOUNT.fullmatch(value)
    if kind is Kind.DATE and (dates := dates_in(job.index(value))):
        rest = value.replace(dates[0], "", 1)
        return len(rest) > _WEEKDAY or bool(re.search(r"\d", rest))
    # "Due on receipt" and "Price: free" are fair answers, as is any where the document has no better.
    follows_label = not _name_words(path).isdisjoint(words_of(_before(job, span))[-1:])
    return not follows_label and bool(job.printed.dates() if kind is Kind.DATE else job.printed.has_numbers())


def _borrows_date(job: Job, path: str, span: Span) -> bool:
    """A model that finds no due date tends to give the date of issue, which does have evidence."""
    if _OTHER_DATES.isdisjoint(_name_words(path)):
        return False
    before = _before(job, span)
    is_own = _OWN_DATE.search(before) and _OTHER_DATES.isdisjoint(words_of(before.rpartition("\n")[2]))
    return bool(is_own and job.index(span.text).dates())


def _name_words(path: str) -> set[str]:
    return set(words_of(path.rpartition("/")[2]))


def _before(job: Job, span: Span) -> str:
    return job.document.text[max(0, span.start - _LABEL_REACH) : span.start]
