"""A keyword that changed: whom that breaks, and how to say it."""

from typing import Any

from assay.contracts.changes import Party
from assay.contracts.schema_diff.differences import NARROWER, SURPRISE, WIDER, listed
from assay.jsonvalues import dumps

_LONGEST_QUOTED = 100  # Characters of a keyword's old and new values together.

LOWER_BOUNDS = {"minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"}
UPPER_BOUNDS = {"maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"}
RESTRICTIONS = {"pattern", "format", "multipleOf", "uniqueItems"}
_ANNOTATIONS = {
    "description",
    "title",
    "default",
    "examples",
    "deprecated",
    "readOnly",
    "writeOnly",
    "$comment",
}


def broken_by_restriction(keyword: str, was: list[Any], now: list[Any]) -> tuple[Party, ...]:
    """Lifting one widens and imposing one narrows. A change, as from one pattern to another, does both."""
    # `uniqueItems: false` restricts nothing.
    is_lifted = any(each is not False for each in was)
    is_imposed = any(each is not False for each in now)
    breaks: tuple[Party, ...] = ()
    if is_lifted:
        breaks += SURPRISE if keyword == "format" else WIDER  # To a consumer, a date is a type of its own.
    if is_imposed:
        breaks += NARROWER
    return breaks


def broken_by_bound(keyword: str, was: list[Any], now: list[Any]) -> tuple[Party, ...]:
    if not now:
        return WIDER
    if not was:
        return NARROWER
    is_raised = now[0] > was[0]
    if keyword in LOWER_BOUNDS:
        return NARROWER if is_raised else WIDER
    return WIDER if is_raised else NARROWER


def is_annotation(keyword: str) -> bool:
    return keyword in _ANNOTATIONS or keyword.startswith("x-")


def keyword_message(keyword: str, was: list[Any], now: list[Any]) -> str:
    before = listed(map(dumps, was), "and") or "not set"
    after = listed(map(dumps, now), "and") or "not set"
    if len(before) + len(after) >= _LONGEST_QUOTED:
        return f"`{keyword}` changed."
    return f"`{keyword}` was {before}, and is {after}."
