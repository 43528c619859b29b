"""A time's offset is no guess: the document gives it, or else the contract's `timezone`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import timedelta, timezone
from typing import NamedTuple, cast
from zoneinfo import ZoneInfo

from assay import pointers
from assay.documents.document import Span
from assay.draft import Draft
from assay.evidence.quotes import Quote, quotes_of
from assay.evidence.times import Moment, moment_of
from assay.evidence.zones import offsets_of
from assay.findings import Code, Finding
from assay.jsonvalues import Json, JsonObject
from assay.task import Task

_NO_ZONE = (
    "The document prints this time with no zone, so its offset is a guess. "
    "Set the contract's `timezone`, such as Europe/Vienna."
)
_WITH_OFFSET = re.compile(r"(?P<clock>[0-9Tt :-]{5,19}(?:\.[0-9]{1,9})?)(?:[Zz]|[-+][0-9]{2}:[0-9]{2})")


class _Offsets(NamedTuple):
    """Those that a printed time may have, the likeliest first. There are none if nothing gives its zone."""

    allowed: tuple[timedelta, ...]
    is_one_zone: bool


def times_have_their_zone(task: Task, draft: Draft) -> Iterator[Finding]:
    """It asks for no repair, since the model knows no more of the zone than the document says."""
    quotes = _quotes_if_any_is_a_time(task, draft.values)
    for quote, moment in _times(quotes):
        if span := draft.spans.get(quote.path):
            allowed = _offsets(task, span, moment).allowed
            if moment.clock.utcoffset() not in allowed:
                message = f"This time is in {timezone(allowed[0])}." if allowed else _NO_ZONE
                yield Finding(code=Code.NOT_IN_DOCUMENT, message=message, paths=(quote.path,))


def in_their_zones(task: Task, record: JsonObject) -> JsonObject:
    """The record with each printed time in its zone, where that is known.

    A model copies the time from the page, and then writes `Z` because the format needs some offset.
    """
    quotes = _quotes_if_any_is_a_time(task, record)
    moments = {quote.path: moment for quote, moment in _times(quotes)}
    if not moments:
        return record
    # Without its offset, a time is found even where another one is printed beside it.
    clocks = {quote.path: _without_offset(quote) for quote in quotes if quote.path in moments}
    evidence = task.index.cite([replace(each, value=clocks.get(each.path, each.value)) for each in quotes])
    zoned = {}
    for path in moments.keys() & evidence.keys():
        allowed, is_one_zone = _offsets(task, evidence[path][0], moments[path])
        if is_one_zone and moments[path].clock.utcoffset() not in allowed:
            zoned[path] = clocks[path] + _written(allowed[0])
    return cast(JsonObject, _replaced(record, "", zoned)) if zoned else record


def _quotes_if_any_is_a_time(task: Task, record: JsonObject) -> list[Quote]:
    """Most records have no time, and this is the quicker way to see that."""
    texts = (value for _, value in pointers.leaves(record) if isinstance(value, str))
    return quotes_of(task.contract.schema, record) if any(map(_WITH_OFFSET.fullmatch, texts)) else []


def _times(quotes: list[Quote]) -> Iterator[tuple[Quote, Moment]]:
    for quote in quotes:
        has_offset = isinstance(quote.value, str) and _WITH_OFFSET.fullmatch(quote.value)
        if has_offset and (moment := moment_of(str(quote.value), quote.format)):
            yield quote, moment


def _offsets(task: Task, span: Span, moment: Moment) -> _Offsets:
    zones, day = task.index.printed.setting_of(span, moment)
    name = task.contract.definition.timezone
    own = offsets_of((ZoneInfo(name),), moment.clock, day) if name else ()
    if not zones:
        return _Offsets(own, is_one_zone=bool(own))
    printed = offsets_of(zones, moment.clock, day)
    # Of the zones that are all called IST, the contract's is the one meant.
    if len(zones) > 1 and (both := tuple(offset for offset in printed if offset in own)):
        return _Offsets(both, is_one_zone=True)
    return _Offsets(printed, is_one_zone=len(zones) == 1)


def _without_offset(quote: Quote) -> str:
    return _WITH_OFFSET.sub(r"\g<clock>", str(quote.value))


def _written(offset: timedelta) -> str:
    hours, minutes = divmod(abs(offset) // timedelta(minutes=1), 60)
    return f"{'-' if offset < timedelta() else '+'}{hours:02}:{minutes:02}" if offset else "Z"


def _replaced(value: Json, path: str, new: Mapping[str, str]) -> Json:
    """In one pass, since each of a long list's rows may have a time."""
    if isinstance(value, dict):
        return {key: _replaced(member, pointers.join(path, key), new) for key, member in value.items()}
    if isinstance(value, list):
        return [_replaced(item, f"{path}/{index}", new) for index, item in enumerate(value)]
    return new.get(path, value)
