"""What an expression computes with: JSON, exact fractions, timestamps and durations."""

from collections.abc import Hashable, Iterator
from datetime import datetime, timedelta
from decimal import Context, Decimal, Inexact
from enum import Flag, auto
from fractions import Fraction
from typing import Any, TypeAlias

from assay.errors import AssayError
from assay.jsonvalues import Json

Number: TypeAlias = int | Decimal | Fraction
Value: TypeAlias = Json | Fraction | datetime | timedelta

_ENDLESS_DIGITS = 34  # As many as IEEE's decimal128 holds.


class EvaluationError(AssayError):
    """The expression has no value for this record. The message names kinds of value, never a value."""


class ValueKind(Flag):
    NUMBER = auto()
    STRING = auto()
    BOOLEAN = auto()
    LIST = auto()
    OBJECT = auto()
    TIMESTAMP = auto()
    DURATION = auto()
    NULL = auto()

    def __str__(self) -> str:
        if self == ANY:
            return "any"
        names = [str(each.name).lower() for each in self]
        return " or ".join(names) or "nothing"


ANY = ~ValueKind(0)
KEY = ValueKind.STRING | ValueKind.NUMBER | ValueKind.BOOLEAN
"""What an object that an expression writes may have as a key. Those of a record are all strings."""
_KINDS = {
    int: ValueKind.NUMBER,
    Decimal: ValueKind.NUMBER,
    Fraction: ValueKind.NUMBER,
    str: ValueKind.STRING,
    bool: ValueKind.BOOLEAN,
    list: ValueKind.LIST,
    dict: ValueKind.OBJECT,
    datetime: ValueKind.TIMESTAMP,
    timedelta: ValueKind.DURATION,
    type(None): ValueKind.NULL,
}


def kind_of(value: object) -> ValueKind:
    if type(value) not in _KINDS:
        raise EvaluationError(f"a {type(value).__name__} is not an exact JSON value")
    return _KINDS[type(value)]


def as_key(value: Any) -> Hashable:
    """How an object holds this key. To a Python dict `true` would be the key 1, so it is wrapped."""
    match kind_of(value):
        case ValueKind.BOOLEAN:
            return (value,)
        case ValueKind.NUMBER if value == int(value):
            return int(value)
        case _:
            key: Hashable = value
            return key


def keys_of(members: dict[Any, Any]) -> Iterator[Value]:
    return (key[0] if isinstance(key, tuple) else key for key in members)


def identity(value: Any) -> Hashable:
    """Equal for equal values: 1 is 1.0 but not true, and a null field is an absent one."""
    match kind_of(value):
        case ValueKind.NUMBER:
            # As text, because numbers hash predictably and could be chosen to collide.
            return ValueKind.NUMBER, "{:x}/{:x}".format(*value.as_integer_ratio())
        case ValueKind.LIST:
            return ValueKind.LIST, tuple(map(identity, value))
        case ValueKind.OBJECT:
            return frozenset((key, identity(each)) for key, each in value.items() if each is not None)
        case _:
            return (value,)


def to_json(value: Value) -> Json:
    match value:
        case Fraction():
            return _written(value)
        case datetime():
            return value.isoformat().replace("+00:00", "Z")
        case timedelta():
            return f"{_written(Fraction(value // timedelta(microseconds=1), 10**6))}s"
        case list():
            return [to_json(each) for each in value]
        case dict():
            if not all(isinstance(key, str) for key in value):
                raise EvaluationError("the keys of an object in a record must be strings")
            return {key: to_json(each) for key, each in value.items()}
        case _:
            return value


def _written(number: Fraction) -> int | Decimal:
    """Every digit of a fraction that ends, and the first 34 of one that does not."""
    top, bottom = number.as_integer_ratio()
    if bottom == 1:
        return top
    # A fraction that ends has no more digits than its two parts have bits. So if this many are too few, as
    # for 1/3, it never ends.
    enough_digits = top.bit_length() + bottom.bit_length()
    try:
        return Context(prec=enough_digits, traps=[Inexact]).divide(top, bottom)
    except Inexact:
        return Context(prec=_ENDLESS_DIGITS).divide(top, bottom)
