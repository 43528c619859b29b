"""JSON read strictly and written exactly: `7400.10` stays `7400.10` from the model to the caller."""

import json
from decimal import Decimal, InvalidOperation
from typing import Any, NoReturn, TypeAlias

import msgspec

from assay.errors import AssayError

# Fractions are Decimals, never floats. Members are `Any` because a recursive alias would need a cast
# at every step into a record.
Json: TypeAlias = bool | int | Decimal | str | list[Any] | dict[str, Any] | None
JsonObject: TypeAlias = dict[str, Any]

MAX_DEPTH = 100
# Most consumers read a number as a double, and would turn a larger one into infinity.
_LARGEST = Decimal("1.7976931348623157e308")
_SMALLEST_EXPONENT = -324
_MAX_NUMBER_LENGTH = 400
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
_encoder = msgspec.json.Encoder(decimal_format="number")


class MalformedJson(AssayError):
    """The text is not one JSON value, or holds one that programs would read in different ways."""


def loads(text: str | bytes) -> Json:
    """The value of `text`. Duplicate keys, NaN, 1e400, lone surrogates and any text around it all fail."""
    try:
        value: Json = json.loads(
            text.decode() if isinstance(text, bytes) else text,
            object_pairs_hook=_object,
            parse_float=_decimal,
            parse_int=lambda digits: int(_decimal(digits)),
            parse_constant=_constant,
        )
    except ValueError as error:
        raise MalformedJson(str(error)) from error
    except RecursionError as error:
        raise MalformedJson(_TOO_DEEP) from error
    _check_members(value, depth=0)
    return value


def dumps(value: object, *, indent: int | None = None) -> str:
    """Compact JSON with keys in their given order. Dataclasses, enums and datetimes are written too.

    An `indent` of 0 gives one line with a space after each colon and comma.
    """
    encoded = _encoder.encode(value)
    return (encoded if indent is None else msgspec.json.format(encoded, indent=indent)).decode()


def same(left: Json, right: Json) -> bool:
    """Equality as JSON Schema defines it: 1 equals 1.0, but not true."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(left[key], right[key]) for key in left)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    return isinstance(left, bool) == isinstance(right, bool) and left == right


def has_lone_surrogate(text: str) -> bool:
    """Whether UTF-8 can't hold the text. Trying takes a tenth of the time that a search does."""
    if text.isascii():
        return False
    try:
        text.encode()
    except UnicodeEncodeError:
        return True
    return False


def _object(pairs: list[tuple[str, Json]]) -> JsonObject:
    members: JsonObject = {}
    for key, value in pairs:
        if key in members:
            raise MalformedJson(f"the key {json.dumps(key[:80])} appears twice")
        members[key] = value
    return members


def _decimal(digits: str) -> Decimal:
    try:
        number = Decimal(digits)
    except InvalidOperation:
        number = Decimal("Infinity")
    too_large = len(digits) > _MAX_NUMBER_LENGTH or number.copy_abs() > _LARGEST
    if too_large or number.adjusted() < _SMALLEST_EXPONENT:
        raise MalformedJson(f"the number {digits[:24]} is out of range")
    return number


def _constant(name: str) -> NoReturn:
    raise MalformedJson(f"{name} is not a JSON value")


def _check_members(value: Json, depth: int) -> None:
    if isinstance(value, str):
        if has_lone_surrogate(value):
            raise MalformedJson("a string holds half of a surrogate pair")
    elif isinstance(value, list | dict):
        if depth >= MAX_DEPTH:
            raise MalformedJson(_TOO_DEEP)
        for member in (*value, *value.values()) if isinstance(value, dict) else value:
            _check_members(member, depth + 1)
