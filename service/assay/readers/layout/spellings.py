"""The ways in which a piece of print becomes a value. Reviewed records show which one a field uses."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import TypeAlias

from assay.evidence import Printed
from assay.jsonvalues import Json, same

Spelling: TypeAlias = Callable[[str, str | None], Json]
"""From the print and the contract's locale to a value, or None if it isn't exactly one such value."""


def _as_printed(text: str, locale: str | None) -> Json:
    return " ".join(text.split())


def _lines_joined_by_commas(text: str, locale: str | None) -> Json:
    return ", ".join(" ".join(line.split()).rstrip(",") for line in text.splitlines() if line.strip())


def _unspaced(text: str, locale: str | None) -> Json:
    return "".join(text.split())


def _date(text: str, locale: str | None) -> Json:
    dates = Printed(text, locale).dates()
    return dates[0].isoformat() if len(dates) == 1 else None


def _number(text: str, locale: str | None) -> int | Decimal | None:
    numbers = Printed(text, locale).numbers()
    if len(numbers) != 1:
        return None
    return int(numbers[0]) if numbers[0].as_tuple().exponent == 0 else numbers[0]


def _number_in_a_string(text: str, locale: str | None) -> Json:
    number = _number(text, locale)
    return None if number is None else f"{Decimal(number):f}"


_SPELLINGS: tuple[Spelling, ...] = (
    _as_printed,
    _lines_joined_by_commas,
    _unspaced,
    _date,
    _number,
    _number_in_a_string,
)


def usual_spelling(pairs: Sequence[tuple[str, Json]], locale: str | None) -> Spelling | None:
    """The one that turns the most of these prints into their reviewed values. The plainest wins a tie."""
    best, most = None, 0
    for spelling in _SPELLINGS:
        if (hits := sum(same(spelling(text, locale), value) for text, value in pairs)) > most:
            best, most = spelling, hits
        if most == len(pairs):
            break
    return best
