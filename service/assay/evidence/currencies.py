"""A currency's code, printed as its symbol beside an amount."""

import re
from contextlib import suppress
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.numbers import get_currency_symbol, get_territory_currencies, list_currencies

from assay.evidence.folding import LETTER, fold
from assay.evidence.matches import NOWHERE, Matches

_CODE = re.compile(r"\b[A-Z]{3}\b")
# What is printed, though Babel's data has another symbol or none.
_CUSTOMARY = {
    "INR": ("rs",),
    "USD": ("us$",),
    "AUD": ("au$",),
    "CAD": ("c$",),
    "SGD": ("s$",),
    "CNY": ("元", "rmb"),
    "JPY": ("円",),
    "KRW": ("원",),
    "RUB": ("руб",),
    "TRY": ("tl",),
    "RON": ("lei",),
    "EUR": ("euro",),
}


class Currencies:
    """`$` is any dollar or peso, unless the locale or another code in the document says which."""

    def __init__(self, original: str, folded: str, locale: str | None) -> None:
        self._folded = folded
        territory = Locale.parse(locale).territory if locale else None
        self._local = set(get_territory_currencies(territory)) if territory else set()
        self._named = set(filter(is_currency, set(_CODE.findall(original))))

    def find(self, code: str) -> Matches:
        rivals = (self._named | self._local) - {code}
        symbols = _symbols(code).difference(*map(_symbols, rivals))
        if not symbols:
            return NOWHERE
        found = re.finditer("|".join(map(_beside_amount, sorted(symbols, key=len)[::-1])), self._folded)
        extents = {each.start(): each.span() for each in found}
        return Matches(list(extents), extents.get)


def is_currency(value: str) -> bool:
    return len(value) == 3 and value in _codes()


@cache
def _codes() -> frozenset[str]:
    return frozenset(list_currencies())


@cache
def _symbols(code: str) -> frozenset[str]:
    """Its symbols in English and at home. A code starts with that of its country."""
    locales = [Locale("en")]
    with suppress(UnknownLocaleError, ValueError):
        locales.append(Locale.parse(f"und_{code[:2]}"))
    symbols = {fold(get_currency_symbol(code, locale)).strip(". ") for locale in locales}
    return frozenset({*symbols, *map(fold, _CUSTOMARY.get(code, ()))} - {"", fold(code)})


def _beside_amount(symbol: str) -> str:
    """A pattern. One letter, as for the rand, is a symbol only beside an amount with cents."""
    alone = rf"{re.escape(symbol)}(?<!{LETTER}.{{{len(symbol)}}})(?!{LETTER})"
    if len(symbol) == 1 and symbol.isascii() and symbol.isalpha():
        return rf"{alone}(?= ?[0-9][0-9 ,]{{0,20}}[.,][0-9]{{2}}\b)"
    after_amount = "|".join(rf"(?<=[0-9]{gap}.{{{len(symbol)}}})" for gap in ("", r"\s", ",-", r",-\s"))
    in_heading = rf"(?<=\(.{{{len(symbol)}}})(?=\.?\))"
    return rf"{alone}(?:(?=[.:]?\s{{0,3}}[-(]?\.?[0-9])|{after_amount}|{in_heading})"
