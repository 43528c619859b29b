"""Dates as people print them."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from datetime import date
from functools import cached_property, lru_cache
from typing import TypeAlias

from assay.evidence.boxes import Boxed, boxed_in
from assay.evidence.buddhist import has_thai_month_at, thai_month_names, with_christian_years
from assay.evidence.conventions import Conventions, month_numbers
from assay.evidence.date_parts import (
    CODE_BEFORE,
    DAY,
    DAY_BEFORE,
    END,
    GAP,
    RANGE_LINK,
    REACH,
    MonthName,
    PrintedDate,
    read_date,
)
from assay.evidence.eras import EraDates
from assay.evidence.folding import UNSPACED, fold
from assay.evidence.matches import Matches
from assay.evidence.naming import Term, terms_of
from assay.evidence.partial_dates import PartialDates
from assay.evidence.settling import own_date_order

_NUMERIC = re.compile(
    r"([0-9](?<![0-9].)[0-9]{0,3})(?: ?([-/.]) ?([0-9]{1,2}) ?\2 ?([0-9]{1,4})(?!\2[0-9])"
    r"|(?<=(?:19|20)[0-9]{2})([01][0-9])([0-3][0-9])(?![-/_][0-9a-z]|(?!t[0-9])[a-z]))"
    r"(?![0-9]|\.[0-9]|(?<![0-9]{4}):[0-9]|(?!t[0-9])[a-z]+[0-9])"
)
_IDEOGRAPHIC = re.compile(
    fold(r"(?<![0-9])([0-9]{4}) ?(?:年|년) ?([0-9]{1,2}) ?(?:月|월) ?([0-9]{1,2}) ?(?:日|号|일)")
)
_VIETNAMESE = re.compile(fold(r"(?<![0-9])([0-9]{1,2}) tháng ([0-9]{1,2}),? (?:năm )?([0-9]{4})(?![0-9])"))

_WORD = re.compile(rf"[^\x00-\x60\x7b-\xbf\u2000-\u2bff\u3000-\u3004{UNSPACED}]{{2,}}")
_YEAR_AFTER = re.compile(
    rf"({GAP})(?:del?\s)?'?([0-9]{{4}}|[0-9]{{2}}(?!,[0-9]{{2}}(?![0-9,]|\.[0-9])))"
    rf"(?:{END}|(?<=/[0-9]{{4}})(?=:[0-9]{{2}}:))"  # Web servers join the time on.
)
# As Unix prints it, with the time before the year.
_DAY_TIME_AND_YEAR_AFTER = re.compile(rf" +([0-9]{{1,2}}) [0-9:]{{8}} (?:[a-z]{{3,4}} )?([0-9]{{4}}){END}")
_DAY_AND_YEAR_AFTER = re.compile(rf"{GAP}{DAY}(?![0-9])(?!\.[0-9]{{2}}\b){_YEAR_AFTER.pattern}")
_CLOSES_A_RANGE = re.compile(r"(?:(?<=[a-z] [0-9])|(?<=[a-z] [0-9]{2})) ?- ?[0-9]{2}")  # March 1 - 31
_YEAR_BEFORE = re.compile(r"(?<![0-9a-z])([0-9]{4})\.?[ /-]\Z")
_DAY_AFTER = re.compile(rf"\.?[ /-]{DAY}{END}")
_DAYS_AND_YEAR_AFTER = re.compile(rf"\.? ?{DAY}{RANGE_LINK}{DAY}(?:, ?| )([0-9]{{4}}){END}")
_BOXED = (
    re.compile(r"([0-9]{2})[-/.]?([0-9]{2})[-/.]?((?:19|20)[0-9]{2}|(?<=[-/.])[0-9]{2})"),
    re.compile(r"((?:19|20)[0-9]{2})[-/.]?([0-9]{2})[-/.]?([0-9]{2})"),
)
_RUN_TOGETHER = re.compile(
    r"[0-3](?<![0-9a-z./-].)(?<![0-9] .)[0-9]( ?)[0-3][0-9]\1(?:19|20)[0-9]{2}(?![0-9a-z]|[.,/-][0-9])"
)
_SEPARATOR = re.compile(r" ?([-/.]) ?")
_Style: TypeAlias = tuple[str, int]
"""The separator of a date in digits, and the length of its year."""


class Dates:
    """The dates in a folded text."""

    def __init__(self, text: str, conventions: Conventions, *, in_thai: bool = False) -> None:
        """`in_thai` says that a year such as 2569 is Buddhist, though nothing beside it says so."""
        self._text = with_christian_years(text, in_thai=in_thai)
        self._conventions = conventions
        self._eras = EraDates(text, conventions.locale)

    @cached_property
    def printed(self) -> list[PrintedDate]:
        numeric, orders = self._numeric()
        # The `8.8.14` of `令和8.8.14` is no date of its own.
        era_ends = {each.end for each in self._eras.days}
        numeric = [each for each in numeric if each.end not in era_ends]
        full = sorted([*numeric, *self._worded])
        order = self._conventions.date_order or orders.get(("/", 2))
        partial = PartialDates(self._text, full, self._month_names, order, self._eras)
        return sorted([*full, *partial, *self._boxed()])

    def find(self, day: date) -> Matches:
        ends = self._by_date.get(day, {})
        return Matches(list(ends), lambda start: (start, ends[start]))

    def find_month(self, year: int, month: int) -> Matches:
        """The dates that lie in it, and the month by itself."""
        ends: dict[int, int] = {}
        for day in range(1, 32):
            for each in read_date(str(year), month, day):
                ends |= self._by_date.get(each, {})
        return Matches(sorted(ends), lambda start: (start, ends[start]))

    def years(self) -> list[int]:
        return list(self._by_year)

    def find_year(self, year: int) -> Matches:
        """The dates that print it."""
        ends = self._by_year.get(year, {})
        return Matches(list(ends), lambda start: (start, ends[start]))

    def between(self, start: int, end: int) -> list[PrintedDate]:
        first, last = (bisect_left(self.printed, at, key=lambda each: each.start) for at in (start, end))
        return self.printed[first:last]

    def is_worded_at(self, offset: int) -> bool:
        """Whether the offset is inside a date such as `5 March 2026`, whose parts look like numbers."""
        index = bisect_right(self._worded, offset, key=lambda printed: printed.start) - 1
        return index >= 0 and offset < self._worded[index].end and self._worded[index].certain

    def is_printed_at(self, offset: int) -> bool:
        """Whether the offset is inside a date of any kind."""
        index = bisect_right(self.printed, offset, key=lambda printed: printed.start) - 1
        return index >= 0 and offset < self.printed[index].end and self.printed[index].certain

    @cached_property
    def _by_date(self) -> dict[date, dict[int, int]]:
        ends: dict[date, dict[int, int]] = defaultdict(dict)
        for printed in self.printed:
            for reading in printed.readings:
                ends[reading][printed.start] = printed.end
        return ends

    @cached_property
    def _by_year(self) -> dict[int, dict[int, int]]:
        ends: dict[int, dict[int, int]] = defaultdict(dict)
        for printed in self.printed:
            if printed.has_year and printed.certain:
                ends[printed.readings[0].year][printed.start] = printed.end
        return ends

    def _numeric(self) -> tuple[list[PrintedDate], dict[_Style, str | None]]:
        """With the order of day and month that the dates of each style agree on.

        A date that is printed in another style may well come from another system. And one with a short
        year may be no date, as the sort code `20-04-77` is not, so it says nothing of those with a long one.
        """
        dates: list[PrintedDate] = []
        by_style = defaultdict[_Style, set[tuple[int, int]]](set)
        ambiguous = []  # Positions in `dates`.
        for match in _NUMERIC.finditer(self._text):
            first, separator, second, third, month, day = match.groups()
            if separator:
                readings = _read_numeric(first, second, third, self._conventions.date_order)
            else:
                readings = read_date(first, month, day)
            closes_range = bool(dates) and match.start() == dates[-1].end + 1
            if not readings or (CODE_BEFORE.match(self._text, match.start()) and not closes_range):
                continue
            if separator and len(first) <= 2 and not self._conventions.date_order:
                for year_length in {2, len(third)}:
                    by_style[separator, year_length].add((int(first), int(second)))
                if len(readings) > 1:
                    ambiguous.append(len(dates))
            dates.append(PrintedDate(*match.span(), readings))
        orders = {style: own_date_order(numbers) for style, numbers in by_style.items()}
        for index in ambiguous:
            dates[index] = self._settled(dates[index], orders)
        return dates, orders

    def _boxed(self) -> Iterator[PrintedDate]:
        """`1 4 0 8 2 0 2 6`. It has its year in full, or marks between its parts."""
        for start, end, joined in (*boxed_in(self._text), *self._run_together()):
            readings: tuple[date, ...] = ()
            for pattern in _BOXED:
                if parts := pattern.fullmatch(joined):
                    readings += _read_numeric(*parts.groups(), self._conventions.date_order)
            if readings:
                yield PrintedDate(start, end, tuple(dict.fromkeys(readings)), certain=False)

    def _run_together(self) -> Iterator[Boxed]:
        """`14082026` or `14 08 2026`, as a page's boxes are read. Only a date's label makes it a date."""
        for found in _RUN_TOGETHER.finditer(self._text):
            label = self._text[max(0, found.start() - REACH) : found.start()].rpartition("\n")[2]
            if Term.DATE in terms_of(label.rstrip().rpartition("\t")[2]):
                yield Boxed(*found.span(), found[0].replace(" ", ""))

    def _settled(self, printed: PrintedDate, orders: Mapping[_Style, str | None]) -> PrintedDate:
        first, separator, second, _, third = _SEPARATOR.split(self._text[printed.start : printed.end])
        return printed._replace(readings=_read_numeric(first, second, third, orders[separator, len(third)]))

    @cached_property
    def _month_names(self) -> list[MonthName]:
        months = month_numbers(self._conventions.locale)
        words = _WORD.finditer(self._text)
        names = [MonthName(*word.span(), months[word[0]]) for word in words if word[0] in months]
        return sorted([*names, *thai_month_names(self._text)])

    @cached_property
    def _worded(self) -> list[PrintedDate]:
        months = month_numbers(self._conventions.locale)
        found: list[PrintedDate | None] = [*self._eras.days]
        for name in self._month_names:
            found += _range_after_month(self._text, name) or [_around_month(self._text, name, months)]
        if not self._text.isascii():
            found += [
                PrintedDate(*at.span(), read_date(*at.groups())) for at in _IDEOGRAPHIC.finditer(self._text)
            ]
            found += [
                PrintedDate(*at.span(), read_date(*at.groups()[::-1]))
                for at in _VIETNAMESE.finditer(self._text)
            ]
        return sorted(printed for printed in found if printed and printed.readings)


def _range_after_month(text: str, name: MonthName) -> list[PrintedDate]:
    """The two ends of `March 1 - 31, 2026`."""
    days = _DAYS_AND_YEAR_AFTER.match(text, name.end)
    if not days or int(days[1]) >= int(days[2]):
        return []
    return [
        PrintedDate(name.start, days.end(1), read_date(days[3], name.number, days[1])),
        PrintedDate(days.start(2), days.end(), read_date(days[3], name.number, days[2])),
    ]


def _starts_with_month(text: str, offset: int, months: Container[str]) -> bool:
    word = _WORD.match(text, offset + 1)
    return bool(word and word[0] in months) or has_thai_month_at(text, offset + 1)


def _around_month(text: str, name: MonthName, months: Container[str]) -> PrintedDate | None:
    start, end, month = name
    reach = max(0, start - REACH)
    if unix := _DAY_TIME_AND_YEAR_AFTER.match(text, end):
        return PrintedDate(start, unix.end(), read_date(unix[2], month, unix[1]))
    if (after := _DAY_AND_YEAR_AFTER.match(text, end)) and len(after[3]) == 4:
        return PrintedDate(start, after.end(), read_date(after[3], month, after[1]))
    if (year := _YEAR_AFTER.match(text, end)) and (day := DAY_BEFORE.search(text, reach, start)):
        if len(year[2]) == 2 and " " in year[1] and _starts_with_month(text, year.end(), months):
            return None  # The next date's day, as in `1 Mar - 31 Mar`.
        certain = len(year[2]) == 4 or not year[1].isspace()
        return PrintedDate(day.start(), year.end(), read_date(year[2], month, day[1]), certain)
    if (year := _YEAR_BEFORE.search(text, reach, start)) and (day := _DAY_AFTER.match(text, end)):
        return PrintedDate(year.start(), day.end(), read_date(year[1], month, day[1]))
    if after and not _CLOSES_A_RANGE.match(text, after.start(2)):
        return PrintedDate(start, after.end(), read_date(after[3], month, after[1]), not after[2].isspace())
    return None


@lru_cache(maxsize=4096)
def _read_numeric(first: str, second: str, third: str, order: str | None) -> tuple[date, ...]:
    if len(first) == 4:
        return read_date(first, second, third)
    readings = {"dmy": read_date(third, second, first), "mdy": read_date(third, first, second)}
    if order == "ymd":
        readings[order] = read_date(first, second, third)
    return readings.get(order or "") or tuple(dict.fromkeys(readings["dmy"] + readings["mdy"]))
