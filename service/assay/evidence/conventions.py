"""What a locale settles, and the names of months and currencies. Babel's data loads on first use."""

from dataclasses import dataclass
from functools import cache

from babel import Locale
from babel.numbers import get_decimal_symbol, get_group_symbol, list_currencies

from assay.evidence.folding import fold
from assay.evidence.notations.languages import languages

_CURRENCY_ABBREVIATIONS = ("rm", "rs", "rp", "kr", "fr", "sfr", "ksh", "tk", "dh", "zł", "euro", "руб")


@dataclass(frozen=True)
class Conventions:
    """None leaves the question open, so that either reading is evidence."""

    locale: str | None = None
    decimal_mark: str | None = None
    group_mark: str | None = None
    date_order: str | None = None  # Such as "dmy".


@cache
def conventions_of(locale: str | None) -> Conventions:
    if locale is None:
        return Conventions()
    pattern = Locale.parse(locale).date_formats["short"].pattern.lower()
    date_order = "".join(sorted("dmy", key=pattern.find))
    return Conventions(locale, fold(get_decimal_symbol(locale)), fold(get_group_symbol(locale)), date_order)


@cache
def month_numbers(locale: str | None) -> dict[str, int]:
    """Months by their folded names, full and abbreviated, without a final point."""
    months = {"sept": 9, "mrz": 3}
    for language in reversed(languages()):  # Where two share a name for different months, the earlier wins.
        months |= language.months
    return months | _months_in(locale) if locale else months


@cache
def currency_words() -> frozenset[str]:
    return frozenset(fold(word) for word in (*list_currencies(), *_CURRENCY_ABBREVIATIONS))


@cache
def _months_in(locale: str) -> dict[str, int]:
    months = Locale.parse(locale).months
    names = {
        fold(name).rstrip("."): number
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in months[context][width].items()
    }
    unaccented = {"".join(c for c in name if not "\u0300" <= c <= "\u036f"): n for name, n in names.items()}
    return unaccented | names
