"""When a value that was read counts as the value on its label."""

import re
import unicodedata
from collections.abc import Hashable
from decimal import Decimal
from enum import StrEnum
from typing import TypeVar

from assay.jsonvalues import Json, same

T = TypeVar("T")

_PLAIN_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")


class Match(StrEnum):
    EXACT = "exact"  # Equal as JSON values.
    FOLDED = "folded"  # Case, spacing and Unicode form aside.
    ALNUM = "alnum"  # Punctuation and symbols aside too.


def matches(expected: Json, actual: Json, match: Match) -> bool:
    """Two strings are always compared as text, because `1.10` and `1.1` may be two versions."""
    if match is Match.EXACT:
        return same(expected, actual)
    if isinstance(expected, str) and isinstance(actual, str):
        return _fold(expected, match) == _fold(actual, match)
    return same(_as_number(expected), _as_number(actual))


def fingerprints(value: Json, match: Match) -> set[Hashable]:
    """Keys of which two values that match share at least one."""
    if isinstance(value, str):
        return {value, _fold(value, match), _as_number(value)}
    # In Python True equals 1, and a list has no hash.
    return {repr(value) if isinstance(value, bool | list | dict) else value}


def _fold(text: str, match: Match) -> str:
    # Case folding can undo a normal form, so Unicode (section 3.13) normalises on both sides of it.
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    unspaced = "".join(folded.split())
    if match is not Match.ALNUM:
        return unspaced
    # Marks stay, since Indic scripts and Thai write vowels with them. "$" and "€" stay apart.
    return "".join(char for char in unspaced if unicodedata.category(char)[0] in "LMN") or unspaced


def _as_number(value: T) -> T | Decimal:
    return Decimal(value) if isinstance(value, str) and _PLAIN_DECIMAL.fullmatch(value.strip()) else value
