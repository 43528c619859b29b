"""A number with a power of ten: `1.2345E+03` as spreadsheets export it, `1.5 × 10⁶`, and `10⁶` alone."""

import re
from collections.abc import Iterator
from decimal import Decimal

from assay.evidence.folding import RAISED
from assay.evidence.notations.worded import WordedNumber

_FACTOR = r"(?P<factor>[0-9]{1,3}+(?P<decimals>[.,][0-9]{1,17}+)?+)"
_STARTS = r"(?=[0-9])(?<![\w/#])(?<![0-9]\.)(?:(?<![0-9],)|(?=[0-9]\.))(?<!\w-)"
_WITH_E = re.compile(rf"{_STARTS}{_FACTOR}e(?P<sign>[-+])?(?P<power>[0-9]{{1,3}})(?!\w|[-/][0-9a-z]|\.[0-9])")
_WITH_TEN = re.compile(
    rf"{_STARTS}(?:{_FACTOR} ?[x*·⋅] ?)?10(?P<sign>\^?-(?={RAISED})|\^-)?"
    rf"(?P<power>(?:{RAISED}|(?<=-))[0-9](?:{RAISED}?[0-9])?)(?!{RAISED}?[0-9])"
)
_HAS_E = re.compile(r"e(?<=[0-9]e)[-+]?[0-9]")


def with_exponents(text: str) -> Iterator[WordedNumber]:
    """In order. `text` is folded. With neither decimals nor a sign, `12E45` is a code."""
    for found in _WITH_E.finditer(text) if _HAS_E.search(text) else ():
        is_exported = found["sign"] and len(found["power"]) > 1
        if found["decimals"] or is_exported:
            yield _read(found)


def with_powers_of_ten(text: str) -> Iterator[WordedNumber]:
    """Those that can be nothing else. Alone, `10⁶` may be 10 with a footnote, which `raised.py` decides."""
    for found in _WITH_TEN.finditer(text) if RAISED in text or "^-" in text else ():
        if found["factor"] or found["sign"]:
            yield _read(found)


def _read(found: re.Match[str]) -> WordedNumber:
    factor, power = (found["factor"] or "1").replace(",", "."), found["power"].replace(RAISED, "")
    sign = "-" if "-" in (found["sign"] or "") else ""
    number = Decimal(f"{factor}e{sign}{power}")
    return WordedNumber(*found.span(), (Decimal(f"{number:f}"),), has_its_scale=False)
