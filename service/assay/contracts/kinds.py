"""What a plain string holds, where the schema says so only in the field's name.

Users write `date: str` and `address: str` far more often than they write a pattern. Without knowing the
kind, any printed text would pass for a date, and any one line for a whole address.
"""

import re
from enum import StrEnum
from functools import lru_cache

from assay.contracts.shapes import Origin, Shape, Text, Variant

KIND = "x-assay-kind"


class Kind(StrEnum):
    TEXT = "text"
    DATE = "date"
    AMOUNT = "amount"
    ADDRESS = "address"


_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_AMOUNTS = {"amount", "price", "subtotal", "total"}
_NOT_POSTAL = re.compile(r"mail|\b(ip|ipv[46]|mac|web|url|host|server|network|wallet|memory)\b", re.I)
_ADDRESS_PARTS = {"city", "town", "postcode", "postal", "zip", "zipcode", "state", "country"}
_TIME = re.compile(r"\btime", re.I)
_NO_TIME = re.compile(r"\b(without|no|not|excluding)( \w+)? time", re.I)


def kind_at(root: Shape, pointer: str) -> Kind:
    """The kind that the author set, or else the one that the last word of the field's name gives."""
    shape = root.at(pointer)
    if not shape or not any(map(_is_plain, shape.variants)):
        return Kind.TEXT
    if KIND in shape.keywords:
        return Kind(shape.keywords[KIND])
    parent, _, name = pointer.rpartition("/")
    words = words_of(name)
    last_word = words[-1] if words else ""
    if last_word == "date" and not _asks_for_a_time(shape.description):
        return Kind.DATE
    if last_word in _AMOUNTS:
        return Kind.AMOUNT
    if last_word == "address" and "street" not in words:
        is_postal = not _NOT_POSTAL.search(" ".join([*words, shape.description]))
        if is_postal and not _splits_addresses(root.at(parent)):
            return Kind.ADDRESS
    return Kind.TEXT


def _asks_for_a_time(description: str) -> bool:
    """True of "The date and time of the sale", and false of "The date, without the time"."""
    return bool(_TIME.search(description)) and not _NO_TIME.search(description)


def _is_plain(variant: Variant) -> bool:
    return (
        isinstance(variant, Text)
        and variant.origin is Origin.DOCUMENT
        and not (variant.pattern or variant.format)
    )


@lru_cache(maxsize=256)
def _splits_addresses(record: Shape | None) -> bool:
    """Beside a field for the city, `address` means the street alone."""
    return record is not None and any(_ADDRESS_PARTS.intersection(words_of(name)) for name in record.fields())


def words_of(name: str) -> list[str]:
    """The words of a key, in snake_case or camelCase."""
    return [word.lower() for word in _WORD.findall(name)]
