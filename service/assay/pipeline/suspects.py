"""Values that are printed, and yet are not the date, amount or address that their field asks for."""

import re
import string
from collections.abc import Iterator, Mapping

from rapidfuzz import fuzz

from assay import pointers
from assay.checks.evidence import Printed
from assay.checks.findings import Code, Finding
from assay.checks.verdict import Verdict
from assay.contracts.definition import OnFail
from assay.contracts.kinds import KIND, Kind, kind_at, words_of
from assay.documents.document import Span
from assay.grammar.printed import MAX_OPTIONS
from assay.pipeline.addresses import Lines
from assay.pipeline.job import Job

_MESSAGES = {
    Kind.DATE: "This should be a date and nothing more.",
    Kind.AMOUNT: "This should be an amount and nothing more.",
    Kind.ADDRESS: "This is only part of the address.",
}
KIND_HINT = f" If the field holds something else, add `{KIND}: text` to it in the schema."
"""For the contract's author. It means nothing to the model."""

_UNIT = r"[^\d\n]{0,12}"
_AMOUNT = re.compile(rf"{_UNIT}\d+(?:[.,' \u00a0\u202f]\d+)*(?!-\w){_UNIT}")
_OTHER_DATES = {"birth", "deadline", "delivery", "due", "expiration", "expires", "expiry", "maturity"}
_OWN_DATE = re.compile(
    r"(?im)(\b(created|dated|issued|printed|sent)( on)?|(^|\b(invoice|issue|order) )date|date of issue)"
    r"[ \t:.-]*\Z"
)
_WEEKDAY = 14
_LABEL_REACH = 40
_LEAST_LIKENESS = 60
# Unlike `str.lower`, this never moves an offset.
_FOLD = str.maketrans(string.ascii_uppercase + "\n", string.ascii_lowercase + " ")


def suspect_values(job: Job, verdict: Verdict) -> Iterator[Finding]:
    for path, span in _spans(verdict).items():
        value = pointers.get(verdict.record, path)
        kind = kind_at(job.contract.shape, path) if isinstance(value, str) else Kind.TEXT
        if isinstance(value, str) and _borrows_date(job, path, span):
            message = "No such date was found. The one given is labelled as the document's own date."
            yield Finding(code=Code.MISSING_VALUE, message=message, paths=(path,))
        elif kind is not Kind.TEXT and _is_suspect(job, verdict, path, span, kind):
            message = _MESSAGES[kind] + KIND_HINT
            yield Finding(code=Code.SUSPECT_VALUE, message=message, paths=(path,), on_fail=OnFail.REPAIR)


def options_for(job: Job, verdict: Verdict, path: str) -> list[str]:
    """What a repair may write in a field of a known kind. Empty where any printed text will do."""
    value = pointers.get(verdict.record, path)
    old = value if isinstance(value, str) else ""
    match kind_at(job.contract.shape, path):
        case Kind.DATE:
            within = [each for each in _dates(_index(old, job)) if job.printed.find(each)]
            return within or _dates(job.printed)
        case Kind.AMOUNT:
            return _amounts(job.printed)
        case Kind.ADDRESS if span := _spans(verdict).get(path) or _nearest(old, job.document.text):
            return list(filter(None, [_lines(job, verdict, path).whole_address(span)]))
        case _:
            return []


def keeps_date(old: str, new: str, job: Job) -> bool:
    """Whether `new` is the one date in `old`, without what stood beside it."""
    return _dates(_index(old, job)) == [new]


def _is_suspect(job: Job, verdict: Verdict, path: str, span: Span, kind: Kind) -> bool:
    value = str(pointers.get(verdict.record, path))
    if kind is Kind.ADDRESS:
        return _lines(job, verdict, path).cuts_address(span)
    if kind is Kind.AMOUNT and re.search(r"\d", value):
        return not _AMOUNT.fullmatch(value)
    if kind is Kind.DATE and (dates := _dates(_index(value, job))):
        rest = value.replace(dates[0], "", 1)
        return len(rest) > _WEEKDAY or bool(re.search(r"\d", rest))
    # "Due on receipt" and "Price: free" are fair answers, as is any where the document has no better.
    has_better = job.printed.dates() if kind is Kind.DATE else job.printed.numbers()
    return bool(has_better) and not _follows_label(job.document.text, span, path)


def _borrows_date(job: Job, path: str, span: Span) -> bool:
    """A model that finds no due date tends to give the date of issue, which does have evidence."""
    if _OTHER_DATES.isdisjoint(words_of(path.rpartition("/")[2])):
        return False
    before = job.document.text[max(0, span.start - _LABEL_REACH) : span.start]
    is_own = _OWN_DATE.search(before) and _OTHER_DATES.isdisjoint(words_of(before.rpartition("\n")[2]))
    return bool(is_own and _index(span.text, job).dates())


def _follows_label(text: str, span: Span, path: str) -> bool:
    before = re.findall(r"\w+", text[max(0, span.start - _LABEL_REACH) : span.start].lower())
    return bool(before) and before[-1] in words_of(path.rpartition("/")[2])


def _amounts(printed: Printed) -> list[str]:
    """Where some numbers have cents, the others are quantities, rates and codes."""
    amounts = _texts(span for number in printed.numbers()[:MAX_OPTIONS] for span in printed.find(number))
    return [each for each in amounts if re.search(r"[.,]\d\d\b", each)] or amounts


def _index(text: str, job: Job) -> Printed:
    return Printed(text, job.contract.definition.locale)


def _dates(printed: Printed) -> list[str]:
    return _texts(span for day in printed.dates()[:MAX_OPTIONS] for span in printed.find(day.isoformat()))


def _texts(spans: Iterator[Span]) -> list[str]:
    return list(dict.fromkeys(" ".join(span.text.split()) for span in spans))


def _spans(verdict: Verdict) -> Mapping[str, Span]:
    return {path: field.evidence[0] for path, field in verdict.fields.items() if field.evidence}


def _lines(job: Job, verdict: Verdict, path: str) -> Lines:
    return Lines(job.document.text, taken=[span for at, span in _spans(verdict).items() if at != path])


def _nearest(value: str, text: str) -> Span | None:
    """The passage most like a miscopied value."""
    found = fuzz.partial_ratio_alignment(
        value[:200].translate(_FOLD), text.translate(_FOLD), score_cutoff=_LEAST_LIKENESS
    )
    return Span(found.dest_start, found.dest_end, text[found.dest_start : found.dest_end]) if found else None
