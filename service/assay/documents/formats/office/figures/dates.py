"""A count of days, as the date or time that its cell shows.

A day is written as in ISO 8601, whatever the format's order and calendar, so that 5/3 needs no locale.
"""

import re
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache
from locale import windows_locale

from babel import localedata
from babel.dates import format_date

from assay.documents.formats.office.figures.numbers import shows_digits
from assay.documents.formats.office.figures.sections import LITERAL

USUAL_EPOCH, MAC_EPOCH = date(1899, 12, 30), date(1904, 1, 1)

_DAY = 24 * 60 * 60
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]")
_NO_FIELD = re.compile(r"am/pm|a/p|^b[12]|(?<=s)[.,]0+")
# `e` and `r` are the year of an era, `b` is the Buddhist year, and `aaa` is the weekday.
_FIELD = re.compile(r"[yerb]+|m+|d+|h+|s+|a{3,}")
_LANGUAGE = re.compile(r"\[\$[^-\[\]]*+-(?:[0-9a-f]{0,4}?([0-9a-f]{1,4})\]|([a-z]{2,3})\b)")


def is_date(code: str) -> bool:
    return bool(_fields(code))


def shown_date(serial: Decimal, code: str, epoch: date) -> str:
    fields, seconds = _fields(code), round(serial * _DAY)
    if "elapsed" in fields:
        return ("-" if seconds < 0 else "") + _clock(abs(seconds), fields, hour_digits=1)
    days, seconds = divmod(seconds, _DAY)
    has_time = bool(fields & {"hour", "minute", "second"})
    if has_time and (not days or fields <= {"hour", "minute", "second"}):
        return _clock(seconds, fields)
    if epoch == USUAL_EPOCH and 0 < days < 60:  # Excel counts a 29 February 1900, which there wasn't.
        days += 1
    try:
        day = _day(epoch + timedelta(days), fields, code)
    except OverflowError:
        return "########"  # As Excel shows it.
    return f"{day} {_clock(seconds, fields)}" if has_time and seconds else day


def _day(day: date, fields: frozenset[str], code: str) -> str:
    has_month = bool(fields & {"month", "month name"})
    if "day" in fields and has_month:
        return day.isoformat()
    if fields >= {"year", "month"}:
        return f"{day.year}-{day.month:02}"
    patterns = {"weekday": "EEEE", "day": "d", "month": "M", "month name": "LLLL", "year": "y"}
    pattern = " ".join(pattern for field, pattern in patterns.items() if field in fields)
    return format_date(day, pattern, locale=_language(code))


def _clock(seconds: int, fields: frozenset[str], hour_digits: int = 2) -> str:
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    if "hour" not in fields:
        return f"{minutes + (hours * 60 if 'elapsed' in fields else 0):02}:{seconds:02}"
    clock = f"{hours:0{hour_digits}}:{minutes:02}"
    return f"{clock}:{seconds:02}" if "second" in fields else clock


def _language(code: str) -> str:
    """That of a prefix such as `[$-407]` or `[$-de-DE]`, or else English."""
    prefix = _LANGUAGE.search(code.lower())
    if prefix is None:
        return "en"
    language = prefix[2] or windows_locale.get(int(prefix[1], 16), "en").partition("_")[0]
    return language if localedata.exists(language) else "en"


@lru_cache(maxsize=1024)
def _fields(code: str) -> frozenset[str]:
    """The parts of a date and a time that a format shows. A number's format shows none."""
    code, elapsed = _ELAPSED.subn(r"\1", code.lower())
    code = _NO_FIELD.sub("", LITERAL.sub(" ", code).strip())
    if shows_digits(code):
        return frozenset()
    fields = {"elapsed"} if elapsed else set()
    found = ["", *_FIELD.findall(code), ""]
    for before, letters, after in zip(found, found[1:], found[2:], strict=False):
        match letters[0]:
            case "m" if elapsed or before.startswith("h") or after.startswith("s"):
                fields.add("minute")
            case "m":
                fields.add("month" if len(letters) < 3 else "month name")
            case "d" | "a":
                fields.add("day" if len(letters) < 3 else "weekday")
            case letter:
                fields.add({"h": "hour", "s": "second"}.get(letter, "year"))
    return frozenset(fields)
