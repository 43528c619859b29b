"""A number, to the precision that its cell shows."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from assay.documents.formats.office.figures.sections import LITERAL, literals

_EXCEL = Context(prec=15)
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)
_PLACEHOLDER = re.compile(r"[0#?]|general|standard|g/", re.IGNORECASE)
_DIGITS = re.compile(r"([#?0,]*[#?0]|(?=\.))(?:\.(0*)([#?]*))? ?(%?)")
_CODE_PART = re.compile(r'"([^"]*)"|\\(.)|([-() ])|0')
_CODE = re.compile(rf"(?:{_CODE_PART.pattern})+(?<=0)")


def number_of(stored: str | float) -> Decimal:
    """To Excel's 15 digits, so that 0.1 + 0.2 is 0.3. Digits alone may be a code, and are all kept."""
    if isinstance(stored, str) and stored.isdecimal() and len(stored) < 100:
        return Decimal(stored)
    return _EXCEL.create_decimal(repr(float(stored)))


@lru_cache(maxsize=1024)
def shows_digits(code: str) -> bool:
    """`"n/a"` shows none, whatever the number."""
    return bool(_PLACEHOLDER.search(LITERAL.sub("", code)))


def shown_number(number: Decimal, code: str) -> str:
    """Without grouping, so that no locale is needed to read it. A format's currency or unit follows it."""
    is_code, placeholders, unit = _layout(code)
    if is_code and number >= 0 and number == number.to_integral_value():
        return _code(int(number), code)
    digits = _DIGITS.fullmatch(placeholders)
    if digits is None:
        plain = f"{number.normalize(_WIDE):zf}"
        return f"{plain} {unit}".rstrip() if placeholders.lower() == "general" else plain
    whole, decimals, optional, percent = digits.groups("")
    places = Decimal(1).scaleb(-len(decimals + optional))
    rounded = _WIDE.quantize(number.scaleb(2 if percent else 0), places)
    rounded = rounded.normalize(_WIDE) if optional else rounded
    width = whole.count("0") + (rounded < 0) + (len(decimals) + 1 if decimals else 0)
    return f"{rounded:z0{width or 1}f}{percent} {unit}".rstrip()


@lru_cache(maxsize=1024)
def _layout(code: str) -> tuple[bool, str, str]:
    """Whether a format is for codes, its placeholders, and its unit. Neither has the format's sign."""
    return bool(_CODE.fullmatch(code)), LITERAL.sub("", code).strip(" +-()"), literals(code).strip(" +-(),")


def _code(number: int, code: str) -> str:
    """The digits in their places, under a format such as `"INV-"0000` or `000-000-0000`."""
    parts = [None if part[0] == "0" else "".join(part.groups("")) for part in _CODE_PART.finditer(code)]
    places = parts.count(None)
    digits = f"{number:0{places}}"
    surplus = len(digits) - places
    filling = iter([digits[: surplus + 1], *digits[surplus + 1 :]])
    return "".join(next(filling) if part is None else part for part in parts)
