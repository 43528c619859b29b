"""Whether a repair changed a value, or only how it is written."""

import re
import unicodedata
from datetime import date
from decimal import Decimal

from assay.evidence.conventions import Conventions, currency_words
from assay.evidence.dates import Dates
from assay.evidence.folding import RAISED, fold
from assay.evidence.numerals import is_padded, magnitudes
from assay.jsonvalues import Json, same

_UNIT = r"[^\s0-9.,()+-]{1,4}"
_AMOUNT = re.compile(
    rf"(?P<open>\()?(?P<lead>[-+])? ?(?:(?P<prefix>{_UNIT})(?:(?<=[a-z])\.)?)? ?(?P<minus>-)?"
    rf"(?P<numeral>\.?[0-9](?:[0-9.,' ]*[0-9])?)(?:/-|(?P<trail>-))? ?(?P<suffix>{_UNIT})?(?(open)\))"
)
# What punctuation can mean beside digits: a sign, a decimal mark, a fraction, a power, a percentage.
_MEANINGFUL = re.compile(
    r"(?<!\w)-(?=(?:(?:[^\w\s]|[a-z]{2,3}\.?) ?)?[0-9])|(?<=[0-9])-(?![\w\s])"
    rf"|(?<![0-9])[0-9]*+(?:(?<![a-z.])[.,][0-9]+)+|[%{RAISED}]"
)
_DIGITS = re.compile("[0-9]+")
# A phone or account number has at least this many digits, and means the same however they are grouped.
_REGROUPABLE_DIGITS = 7


def respells(old: Json, new: Json) -> bool:
    """Whether `new` is `old` in another spelling: the same letters and digits, number or date."""
    if not (_is_spelled(old) and _is_spelled(new)):
        return same(old, new)
    before, after = _text(old), _text(new)
    if before == after:
        return True
    if (one := _amount(before)) and (other := _amount(after)):
        return one[0] == other[0] and (one[1] == other[1] or not (one[1] and other[1]))
    if (days := _dates(before)) and (other_days := _dates(after)):
        # 03/04/2026 and 04/03/2026 have the same two readings, and are not the same date.
        if len(days) == 1 or len(other_days) == 1:
            return bool(set(days) & set(other_days))
        return days == other_days
    letters = _letters(before)
    return bool(letters) and letters == _letters(after) and _keeps_numbers(before, after)


def _is_spelled(value: Json) -> bool:
    return isinstance(value, str | int | Decimal) and not isinstance(value, bool)


def _text(value: Json) -> str:
    return fold(value).strip() if isinstance(value, str) else f"{Decimal(str(value)):f}"


def _amount(text: str) -> tuple[Decimal, str] | None:
    """The number and its currency, if the text is nothing more."""
    parts = _AMOUNT.fullmatch(text)
    if not parts or is_padded(parts["numeral"]) or not (readings := magnitudes(parts["numeral"], ".")):
        return None
    unit = (parts["prefix"] or "") + (parts["suffix"] or "")
    if unit and unit not in currency_words() and unicodedata.category(unit[-1]) != "Sc":
        return None
    is_negative = parts["open"] or parts["lead"] == "-" or parts["minus"] or parts["trail"]
    return readings[0].copy_negate() if is_negative else readings[0], unit


def _dates(text: str) -> tuple[date, ...]:
    """The readings of a text that is one date and nothing more."""
    printed = Dates(text, Conventions()).printed
    return next((found.readings for found in printed if (found.start, found.end) == (0, len(text))), ())


def _letters(text: str) -> str:
    """Letters, digits and symbols. Accents go, but the vowel signs of Indic scripts are letters."""
    return "".join(c for c in text if unicodedata.category(c)[0] in "LMNS" and not "\u0300" <= c <= "\u036f")


def _keeps_numbers(before: str, after: str) -> bool:
    if _MEANINGFUL.findall(before) != _MEANINGFUL.findall(after):
        return False
    groups, other_groups = _DIGITS.findall(before), _DIGITS.findall(after)
    return groups == other_groups or sum(map(len, groups)) >= _REGROUPABLE_DIGITS
