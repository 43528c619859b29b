"""Dates as people print them."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cached_property, lru_cache
from typing import NamedTuple

from assay.evidence.conventions import Conventions, month_numbers
from assay.evidence.folding import UNSPACED, fold
from assay.evidence.matches import Matches

# A year ends here: it is not the start of an amount, a time of day or a longer code.
_END = r"(?![0-9]|[.:][0-9]|(?!t[0-9])[a-z]+[0-9])"
_NUMERIC = re.compile(
    r"([0-9](?<![0-9].)[0-9]{0,3})(?: ?([-/.]) ?([0-9]{1,2}) ?\2 ?([0-9]{1,4})(?!\2[0-9])"
    r"|(?<=(?:19|20)[0-9]{2})([01][0-9])([0-3][0-9])(?![-/_][0-9a-z]|(?!t[0-9])[a-z]))"
    r"(?![0-9]|\.[0-9]|(?<![0-9]{4}):[0-9]|(?!t[0-9])[a-z]+[0-9])"
)
_IDEOGRAPHIC = re.compile(
    fold(r"(?<![0-9])([0-9]{4}) ?(?:年|년) ?([0-9]{1,2}) ?(?:月|월) ?([0-9]{1,2}) ?(?:日|号|일)")
)
_VIETNAMESE = re.compile(fold(r"(?<![0-9])([0-9]{1,2}) tháng ([0-9]{1,2}),? (?:năm )?([0-9]{4})(?![0-9])"))
# What comes before digits that continue an identifier, as in INV-2024-01-05.
_CODE_BEFORE = re.compile(r"(?<=[0-9a-z][-/_])(?<!date-)(?<!dated-)(?<!dt-)|(?<=[a-z])(?<!date)|(?<=[0-9]\.)")

_WORD = re.compile(rf"[^\x00-\x60\x7b-\xbf\u2000-\u2bff\u3000-\u3004{UNSPACED}]{{3,}}|[\u0e01-\u0e4e]{{3,}}")
_GAP = r"[\s,./-]{0,4}"
_DAY = r"([0-9]{1,2})(?:st|nd|rd|th|er|o|°)?"
_DAY_BEFORE = re.compile(rf'(?<![0-9a-z])(?<![0-9][.:]){_DAY}"?{_GAP}(?:(?:de|of|day of)\s)?\Z')
_YEAR_AFTER = re.compile(
    rf"({_GAP})(?:del?\s)?'?([0-9]{{4}}|[0-9]{{2}}(?!,[0-9]{{2}}(?![0-9,]|\.[0-9])))"
    rf"(?:{_END}|(?<=/[0-9]{{4}})(?=:[0-9]{{2}}:))"  # Web servers join the time on.
)
# As Unix prints it, with the time before the year.
_DAY_TIME_AND_YEAR_AFTER = re.compile(rf" +([0-9]{{1,2}}) [0-9:]{{8}} (?:[a-z]{{3,4}} )?([0-9]{{4}}){_END}")
_DAY_AND_YEAR_AFTER = re.compile(rf"{_GAP}{_DAY}(?![0-9])(?!\.[0-9]{{2}}\b){_YEAR_AFTER.pattern}")
_YEAR_BEFORE = re.compile(r"(?<![0-9a-z])([0-9]{4})\.?[ /-]\Z")
_DAY_AFTER = re.compile(rf"\.?[ /-]{_DAY}{_END}")
_REACH = 16


class PrintedDate(NamedTuple):
    start: int
    end: int
    readings: tuple[date, ...]
    # False for a print such as `2 set 50`, which is more likely a quantity and a price.
    certain: bool = True


class Dates:
    """The dates in a folded text."""

    def __init__(self, text: str, conventions: Conventions) -> None:
        self._text = text
        self._conventions = conventions

    @cached_property
    def printed(self) -> list[PrintedDate]:
        return sorted([*self._numeric(), *self._worded])

    def find(self, day: date) -> Matches:
        ends = self._by_date.get(day, {})
        return Matches(list(ends), lambda start: (start, ends[start]))

    def is_worded_at(self, offset: int) -> bool:
        """Whether the offset is inside a date such as `5 March 2026`, whose parts look like numbers."""
        index = bisect_right(self._worded, offset, key=lambda printed: printed.start) - 1
        return index >= 0 and offset < self._worded[index].end and self._worded[index].certain

    @cached_property
    def _by_date(self) -> dict[date, dict[int, int]]:
        ends: dict[date, dict[int, int]] = defaultdict(dict)
        for start, end, readings, _ in self.printed:
            for reading in readings:
                ends[reading][start] = end
        return ends

    def _numeric(self) -> Iterator[PrintedDate]:
        previous_end = -2
        for match in _NUMERIC.finditer(self._text):
            first, separator, second, third, month, day = match.groups()
            if separator:
                readings = _read_numeric(first, second, third, self._conventions.date_order)
            else:
                readings = _read(first, month, day)
            start, end = match.span()
            closes_range = start == previous_end + 1
            if readings and (closes_range or not _CODE_BEFORE.match(self._text, start)):
                previous_end = end
                yield PrintedDate(start, end, readings)

    @cached_property
    def _worded(self) -> list[PrintedDate]:
        months = month_numbers(self._conventions.locale)
        found = [
            _around_month(self._text, word, str(months[word[0]]))
            for word in _WORD.finditer(self._text)
            if word[0] in months
        ]
        if not self._text.isascii():
            found += [
                PrintedDate(*at.span(), _read(*at.groups())) for at in _IDEOGRAPHIC.finditer(self._text)
            ]
            found += [
                PrintedDate(*at.span(), _read(*at.groups()[::-1])) for at in _VIETNAMESE.finditer(self._text)
            ]
        return sorted(printed for printed in found if printed and printed.readings)


def _around_month(text: str, word: re.Match[str], month: str) -> PrintedDate | None:
    start, end = word.span()
    reach = max(0, start - _REACH)
    if unix := _DAY_TIME_AND_YEAR_AFTER.match(text, end):
        return PrintedDate(start, unix.end(), _read(unix[2], month, unix[1]))
    if (after := _DAY_AND_YEAR_AFTER.match(text, end)) and len(after[3]) == 4:
        return PrintedDate(start, after.end(), _read(after[3], month, after[1]))
    if (year := _YEAR_AFTER.match(text, end)) and (day := _DAY_BEFORE.search(text, reach, start)):
        certain = len(year[2]) == 4 or not year[1].isspace()
        return PrintedDate(day.start(), year.end(), _read(year[2], month, day[1]), certain)
    if (year := _YEAR_BEFORE.search(text, reach, start)) and (day := _DAY_AFTER.match(text, end)):
        return PrintedDate(year.start(), day.end(), _read(year[1], month, day[1]))
    if after:
        return PrintedDate(start, after.end(), _read(after[3], month, after[1]), not after[2].isspace())
    return None


@lru_cache(maxsize=4096)
def _read_numeric(first: str, second: str, third: str, order: str | None) -> tuple[date, ...]:
    if len(first) == 4:
        return _read(first, second, third)
    readings = {"dmy": _read(third, second, first), "mdy": _read(third, first, second)}
    if order == "ymd":
        readings[order] = _read(first, second, third)
    return readings.get(order or "") or tuple(dict.fromkeys(readings["dmy"] + readings["mdy"]))


def _read(year: str, month: str, day: str) -> tuple[date, ...]:
    if len(day) > 2:
        return ()
    try:
        return tuple([date(full, int(month), int(day)) for full in _full_years(year)])
    except ValueError:
        return ()


def _full_years(digits: str) -> tuple[int, ...]:
    year = int(digits)
    if len(digits) != 2:
        return (year,) if year >= 1000 else ()
    # 55 may be a year of birth or of maturity; 26 and 85 leave little doubt.
    return (2000 + year,) if year < 40 else (1900 + year, 2000 + year) if year < 70 else (1900 + year,)
