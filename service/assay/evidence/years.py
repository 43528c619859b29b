"""The year of a date that is printed with none, which the rest of its document gives."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from itertools import pairwise

from assay.evidence.date_parts import RANGE_LINK, PrintedDate, read_date

_LINK = re.compile(RANGE_LINK)
# Not an amount, a part of a code, or the year of a copyright or a founding.
_YEAR = re.compile(
    r"(?<![\w.,/#$€£-])(?<![$€£©] )(?<!since )(?<!\(c\) )20[0-4][0-9](?![\w/-]|[.,][0-9]| ?[$€£])"
)
_TWO_YEARS = re.compile(r"(?<![\w/-])(20[0-4][0-9]) ?[-/] ?(?:20)?([0-9]{2})(?![\w/-])")  # 2025/26
_TITLE_REACH = 1000  # Characters.
_NEIGHBOURS = 4  # How many of the dates before a print are asked for its year.
_NEAR = 245
"""In days. Seen from 10 January, 28 December is last year's, and 1 August may be either year's."""
_SAME_AFFAIR = 2 * 365  # In days. A date that is older than its neighbours by more is one of birth, or so.


class Years:
    def __init__(self, text: str, dated: Sequence[PrintedDate], months: Sequence[int]) -> None:
        """`dated` are the prints that have a year, and `months` the months of the others, both in order."""
        self._text = text
        self._dated = dated
        self._months = months

    def readings(self, start: int, end: int, month: int, day: int) -> tuple[date, ...]:
        """For the day and month that are printed between these offsets."""
        index = bisect_left(self._dated, start, key=lambda each: each.start)
        after = self._dated[index] if index < len(self._dated) else None
        before = self._dated[index - 1] if index else None
        if after and _LINK.fullmatch(self._text, end, after.start):  # Dec 15 - Jan 14, 2026
            last = max(after.readings)
            return tuple(each for each in _around(last, month, day) if each <= last)[-1:]
        if before and _LINK.fullmatch(self._text, before.end, start):
            first = min(before.readings)
            return tuple(each for each in _around(first, month, day) if each >= first)[:1]
        found = self._in_period(start, month, day) or self._near(index, month, day)
        return tuple(dict.fromkeys(found + self._in_own_year(month, day, is_alone=not found)))

    def _in_period(self, start: int, month: int, day: int) -> tuple[date, ...]:
        """A statement's rows lie in the period that heads it."""
        if not self._periods:
            return ()
        index = max(0, bisect_left(self._periods, start, key=lambda period: period[0]) - 1)
        _, first, last = self._periods[index]
        return tuple(each for each in _around(last, month, day) if first <= each <= last)

    def _near(self, index: int, month: int, day: int) -> tuple[date, ...]:
        neighbours = [each.readings[0] for each in self._dated[max(0, index - _NEIGHBOURS) : index + 1]]
        if not neighbours:
            return ()
        recent = sorted(each for each in neighbours if (max(neighbours) - each).days <= _SAME_AFFAIR)
        middle = recent[len(recent) // 2]
        return tuple(each for each in _around(middle, month, day) if abs((each - middle).days) <= _NEAR)

    def _in_own_year(self, month: int, day: int, *, is_alone: bool) -> tuple[date, ...]:
        """By a year that stands by itself, as in `Statement for 2026`. If there are several, none says."""
        if is_alone and (span := _TWO_YEARS.search(self._text, 0, _TITLE_REACH)):
            first = int(span[1])
            if int(span[2]) == (first + 1) % 100:
                # A financial year may start in April or in July.
                years = [first] * (month > 3) + [first + 1] * (month <= 6)
                return tuple(each for year in years for each in read_date(str(year), month, day))
        if len(self._lone_years) != 1 or (self._periods and not is_alone):
            return ()
        [year] = self._lone_years
        if not is_alone and any(each.readings[0].year == year for each in self._dated[:_NEIGHBOURS]):
            return ()  # It only repeats their year.
        # A statement that runs from December into January is named for the year in which it closes.
        is_last_years = self._crosses_new_year and month > 6
        return read_date(str(year - is_last_years), month, day)

    @cached_property
    def _periods(self) -> list[tuple[int, date, date]]:
        """Where each range of dates is printed, and its first and last day."""
        periods = []
        for first, last in pairwise(self._dated):
            if first.has_day and last.has_day and _LINK.fullmatch(self._text, first.end, last.start):
                periods.append((first.start, min(first.readings), max(last.readings)))
        return periods

    @cached_property
    def _lone_years(self) -> set[int]:
        years = set()
        for year in _YEAR.finditer(self._text):
            index = bisect_left(self._dated, year.end(), key=lambda each: each.end)
            if index == len(self._dated) or self._dated[index].start > year.start():
                years.add(int(year[0]))
        return years

    @cached_property
    def _crosses_new_year(self) -> bool:
        is_winter = all(month <= 3 or month >= 10 for month in self._months)
        return is_winter and any(one >= 11 and other <= 2 for one, other in pairwise(self._months))


def _around(near: date, month: int, day: int) -> list[date]:
    """That day in the year before, the same year and the next."""
    return [each for year in range(near.year - 1, near.year + 2) for each in read_date(str(year), month, day)]
