"""CEL's conversions: `int`, `double`, `bool`, `string`, `timestamp` and `duration`."""

import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from fractions import Fraction

from assay.contracts.cel.values import EvaluationError, Number, Value, to_json

_MAX_EXPONENT = 400
_UNSIGNED = r"(?:[0-9]{1,400}(?:\.[0-9]{0,400})?|\.[0-9]{1,400})"
_INTEGER = re.compile(r"[+-]?[0-9]{1,400}")
_NUMBER = re.compile(rf"[+-]?{_UNSIGNED}(?:[eE](?P<exponent>[+-]?[0-9]{{1,9}}))?")
_BOOLEANS = {
    **dict.fromkeys(("1", "t", "true", "True", "TRUE"), True),
    **dict.fromkeys(("0", "f", "false", "False", "FALSE"), False),
}
_DURATION_PART = re.compile(rf"({_UNSIGNED})(h|ms|m|s|us|ns)")
_DURATION = re.compile(rf"[+-]?(?:(?:{_DURATION_PART.pattern})++|0)")
_NANOSECONDS = {"h": 3600 * 10**9, "m": 60 * 10**9, "s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def to_integer(text: str) -> int:
    if not _INTEGER.fullmatch(text):
        raise EvaluationError("a string is not a whole number; `int(double(x))` drops a fraction")
    return int(text)


def to_number(text: str) -> Decimal:
    found = _NUMBER.fullmatch(text)
    if not found:
        raise EvaluationError("a string is not a number such as 12.50 or 1e3")
    # An exact number takes memory by its exponent.
    if abs(int(found["exponent"] or 0)) > _MAX_EXPONENT:
        raise EvaluationError("a string holds a number that is out of range")
    return Decimal(text)


def to_boolean(text: str) -> bool:
    if text not in _BOOLEANS:
        raise EvaluationError("a string is neither true nor false")
    return _BOOLEANS[text]


def to_text(value: Value) -> str:
    written = to_json(value)
    if isinstance(written, bool):
        return str(written).lower()
    return f"{Decimal(written):f}" if isinstance(written, int | Decimal) else str(written)


def to_timestamp(text: str) -> datetime:
    """A date is its midnight, and a time with no offset is in UTC."""
    try:
        moment = datetime.fromisoformat(text.upper())
    except ValueError as error:
        raise EvaluationError("a string is not a date or time such as 2026-01-31") from error
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def to_unix_time(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(seconds=1)


def from_unix_time(seconds: Number) -> datetime:
    if seconds != int(seconds):
        raise EvaluationError("`timestamp` takes a whole number of seconds")
    return _EPOCH + timedelta(seconds=int(seconds))


def to_duration(text: str) -> timedelta:
    """To the nearest microsecond."""
    if not _DURATION.fullmatch(text):
        raise EvaluationError("a string is not a duration such as 720h or 1h30m")
    parts = _DURATION_PART.findall(text)
    nanoseconds = sum(Fraction(amount) * _NANOSECONDS[unit] for amount, unit in parts)
    try:
        length = timedelta(microseconds=round(Fraction(nanoseconds, 1000)))
        return -length if text.startswith("-") else length
    except OverflowError as error:
        raise EvaluationError("a string holds a duration that is out of range") from error
