"""Values that are printed, and yet are not one whole date, amount or address, as their field asks."""

import re
import string
from collections.abc import Iterator, Mapping

from rapidfuzz import fuzz

from assay import pointers
from assay.checks.evidence import Printed
from assay.checks.findings import Code, Finding
from assay.checks.verdict import Verdict
from assay.contracts.definition import OnFail
from assay.contracts.kinds import KIND, Kind, kind_at
from assay.documents.document import Span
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
_WEEKDAY = 14
_LEAST_LIKENESS = 60
# Unlike `str.lower`, this never moves an offset.
_FOLD = str.maketrans(string.ascii_uppercase + "\n", string.ascii_lowercase + " ")


def suspect_values(job: Job, verdict: Verdict) -> Iterator[Finding]:
    for path, span in _spans(verdict).items():
        value = pointers.get(verdict.record, path)
        if isinstance(value, str) and (kind := kind_at(job.contract.shape, path)) is not Kind.TEXT:
            if kind is Kind.ADDRESS:
                is_suspect = _lines(job, verdict, path).cuts_address(span)
            else:  # Words alone, such as "on receipt" or "free", are a fair answer.
                is_suspect = bool(re.search(r"\d", value)) and not _is_whole(value, kind, job)
            if is_suspect:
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
            return _texts(
                span for number in job.printed.numbers()[:1000] for span in job.printed.find(number)
            )
        case Kind.ADDRESS if span := _spans(verdict).get(path) or _nearest(old, job.document.text):
            return list(filter(None, [_lines(job, verdict, path).whole_address(span)]))
        case _:
            return []


def keeps_date(old: str, new: str, job: Job) -> bool:
    """Whether `new` is the one date in `old`, without what stood beside it."""
    return _dates(_index(old, job)) == [new]


def _is_whole(value: str, kind: Kind, job: Job) -> bool:
    if kind is Kind.AMOUNT:
        return bool(_AMOUNT.fullmatch(value))
    if dates := _dates(_index(value, job)):
        rest = value.replace(dates[0], "", 1)
        return len(rest) <= _WEEKDAY and not re.search(r"\d", rest)
    # Not a full date. It may be "March 2026", unless the document has full dates to offer.
    return not job.printed.dates() or bool(re.search(r"[^\W\d]{3}", value))


def _index(text: str, job: Job) -> Printed:
    return Printed(text, job.contract.definition.locale)


def _dates(printed: Printed) -> list[str]:
    return _texts(span for day in printed.dates()[:1000] for span in printed.find(day.isoformat()))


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
