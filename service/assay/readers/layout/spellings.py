"""The ways in which a piece of print becomes a value. Reviewed records show which one a field uses."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import TypeAlias

from assay.evidence import Printed
from assay.jsonvalues import Json, same

Spelling: TypeAlias = Callable[[str, str | None], Json]
"""From the print and the contract's locale to a value, or None if it isn't exactly one such value."""

_ONE_MARK = re.compile(r"\D*\d{1,3}([.,])\d{3}\D*")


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


def _number_grouped_by(marks: str, text: str, locale: str | None) -> Json:
    """With no locale, `58,000` and `58.000` have two readings. Reviews show which marks group thousands."""
    if (found := _ONE_MARK.fullmatch(text)) and found[1] in marks:
        readings = Printed(text, locale).numbers()
        if len(readings) == 2:
            return int(max(readings, key=abs))
    return _number(text, locale)


def _number_in_a_string(text: str, locale: str | None) -> Json:
    number = _number(text, locale)
    return None if number is None else f"{Decimal(number):f}"


_SPELLINGS: tuple[Spelling, ...] = (
    _as_printed,
    _lines_joined_by_commas,
    _unspaced,
    _date,
    _number,
    *(partial(_number_grouped_by, marks) for marks in (",", ".", ",.")),
    _number_in_a_string,
)


class Spelled:
    """A print with its reviewed value. It remembers which spellings turn the one into the other."""

    def __init__(self, text: str, value: Json, locale: str | None, *, is_mended: bool) -> None:
        self.text = text
        self.value = value
        self.is_mended = is_mended
        self._locale = locale
        self._tried: dict[Spelling, bool] = {}

    def follows(self, spelling: Spelling) -> bool:
        if spelling not in self._tried:
            self._tried[spelling] = same(spelling(self.text, self._locale), self.value)
        return self._tried[spelling]


def usual_spelling(prints: Sequence[Spelled]) -> Spelling | None:
    """The one that turns the most of these prints into their reviewed values. The plainest wins a tie."""
    best, fewest = None, len(prints)
    for spelling in _SPELLINGS:
        # Trying one takes a search of the print, so counting stops once a spelling can't be the best.
        misses = len(list(islice((each for each in prints if not each.follows(spelling)), fewest)))
        if misses < fewest:
            best, fewest = spelling, misses
    # A reviewer who mends what OCR misread leaves a value that no spelling gives.
    return best or (_as_printed if any(each.is_mended for each in prints) else None)
