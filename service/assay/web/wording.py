"""Codes, names and figures in plain words."""

import re
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from typing import Any

from babel.dates import format_timedelta

from assay.checks.printed import ORIGIN_HINT
from assay.jsonvalues import Json, dumps
from assay.shares import exact_percent, percent

_REASONS = {
    "truncated": "The answer was cut off",
    "repetition": "Listed too often",
    "refused": "The model declined",
    "malformed_json": "The answer was garbled",
    "schema_invalid": "Not in the right form",
    "missing_value": "A value is missing",
    "not_in_document": "Not in the document",
    "suspect_value": "Looks wrong for its field",
    "misplaced": "Taken from the wrong place",
    "overlooked": "Left out",
    "several_documents": "More than one document",
    "duplicate": "Duplicate",
    "unrecognised": "Fits no contract",
    "unsure_split": "May be cut wrongly",
    "replaced": "Cut anew",
    "rule_failed": "Breaks a rule",
    "empty_record": "Nothing was found",
    "unconfirmed_repair": "Changed on a second try",
    "conflict": "Two readings disagree",
    "doubtful_text": "Hard to read",
    "incomplete": "Part of it was not read",
    "low_confidence": "Not sure enough",
    "bound_not_shown": "No error bound yet",
    "audit": "Random audit",
    "unreadable_document": "The file can't be read",
    "deadline_exceeded": "Took too long",
    "reported": "Reported as wrong",
    "expired": "Reason erased with the document",
}
_SOURCES = {
    "repair": "From the model's second try",
    "layout": "Read from its place in similar documents",
    "classifier": "Chosen by likeness, in place of the model's choice",
    "table": "Read from its column",
    "reviewer": "From a reviewer",
}
_WORD_GAP = re.compile(r"[\s_.-]+|(?<=[a-z])(?=[A-Z])")


def words(name: str, acronyms: Collection[str] = ()) -> str:
    """`seller_gstin` as `Seller GSTIN`."""
    parts = [each.upper() if each.upper() in acronyms else each for each in _WORD_GAP.split(name) if each]
    text = " ".join(each.lower() if each.istitle() else each for each in parts) or name or "(no name)"
    return text[0].upper() + text[1:]


def reason(code: str) -> str:
    """A finding's code, or `rule_failed:RULE`."""
    code, _, rule = code.partition(":")
    return f"Rule: {words(rule).lower()}" if rule else _REASONS.get(code) or words(code)


def for_reviewer(message: str) -> str:
    return message.replace(ORIGIN_HINT, "").replace("min_confidence takes", "the contract's policy takes")


def as_shown(text: str) -> str:
    """A document's text, with every character at the offset that evidence gives for it."""
    # A browser would drop the first half of a CRLF, and any NUL.
    return text.replace("\r\n", " \n").replace("\r", "\n").replace("\0", "\ufffd")


def _plain(value: Json) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return value if isinstance(value, str) else "" if value is None else dumps(value)


def person(name: str) -> str:
    """A key's name without its id."""
    return name.rpartition(" (")[0] or name


def _confidence(share: float) -> str:
    """In whole points, since it is an estimate. Nothing is certain, either way."""
    return "<1%" if share < 0.01 else percent(min(share, 0.99))


def _ago(moment: datetime) -> str:
    passed = datetime.now(UTC) - moment
    return (
        "just now"
        if passed.total_seconds() < 60
        else f"{format_timedelta(passed, 'minute', locale='en')} ago"
    )


FILTERS: dict[str, Callable[..., Any]] = {
    "words": words,
    "reason": reason,
    "reason_of": lambda finding: reason(f"{finding.code}:{finding.rule or ''}"),
    "source": lambda source: _SOURCES.get(source, ""),
    "as_shown": as_shown,
    "plain": _plain,
    "person": person,
    "ago": _ago,
    "json": dumps,
    "count": "{:,}".format,
    "confidence": _confidence,
    "percent": percent,
    "exact_percent": exact_percent,
}
