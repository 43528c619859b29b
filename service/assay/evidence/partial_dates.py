"""Dates that are printed without their day, month or year: `Mar 2021`, `1.–31. März 2026`, `03 Mar`."""

import re
from bisect import bisect_left
from calendar import monthrange
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

from assay.evidence.date_parts import (
    CODE_BEFORE,
    DAY,
    ORDINAL,
    RANGE_LINK,
    REACH,
    MonthName,
    PrintedDate,
    read_date,
)
from assay.evidence.eras import EraDates
from assay.evidence.folding import fold
from assay.evidence.naming import Term, terms_of
from assay.evidence.settling import own_date_order
from assay.evidence.years import Years

_YEAR = r"((?:19|20)[0-9]{2})"
_ENDS = r"(?![0-9]|[.,:/][0-9]|[a-z]|-[0-9]{1,2}(?![0-9/.]))"
# That of a number. A pattern that starts with it, and only then looks behind, is searched for faster.
_FIRST_DIGIT = r"[0-9](?<![0-9].)(?<![0-9][.,:/].)"
_LINK = re.compile(RANGE_LINK)

_YEAR_AFTER_NAME = re.compile(
    rf"(?:\.?(?:,? | de |[-/])|(?<=[\u0e01-\u0e4e.])\.?){_YEAR}{_ENDS}"  # Thai needs no space.
    rf"|\.? ?'([0-9]{{2}}){_ENDS}"
)
_DIGITS_BEFORE_NAME = re.compile(r"(?<![0-9])[0-9]{1,2}(?:st|nd|rd|th)?[ ./-]{0,2}\Z")
_MONTH_AND_YEAR = re.compile(rf"({_FIRST_DIGIT}(?:[0-9]|(?=/)))[/.]{_YEAR}{_ENDS}")
_EXPIRY = re.compile(
    rf"(?:exp(?:iry|ires|iration)?(?: date)?|valid thru)[.:]* ?([01][0-9])/([0-9]{{2}}){_ENDS}"
)
_LABEL_BEFORE = re.compile(r"[^\n0-9]+\Z")
_YEAR_AND_MONTH = re.compile(
    rf"({_FIRST_DIGIT}(?:(?<=1)9|(?<=2)0)[0-9]{{2}})(?:-([01][0-9])(?![-_]){_ENDS}"
    + fold(r"| ?(?:年|년) ?([0-9]{1,2}) ?(?:月|월)(?! ?[0-9]))")
)

_DAY_BEFORE_NAME = re.compile(rf"(?<![0-9a-z])(?<![0-9][.,:/]){DAY}(?:\. ?|[ /-]| (?:de|of) )?\Z")
_DAY_AFTER_NAME = re.compile(rf"\.?[ -]?(?:the )?{DAY}(?![0-9a-z%]|[.,:][0-9])")
# `03/15`, `15.03.`, and `1.3.` where it opens a range.
_DAY_AND_MONTH = re.compile(
    rf"({_FIRST_DIGIT}[0-9]?)([./])([0-9]{{1,2}})"
    r"(?:(?<=[0-9]{2}/[0-9]{2})(?![0-9/a-z]|[.,][0-9])"
    r"|(?<=[0-9]{2}\.[0-9]{2})\.(?![0-9.])|(?<!/.)(?<!/..)\.(?= ?(?:-|bis)))"
)
# With a slash it may as well be a score or a house number, unless it starts a cell or follows another.
_STARTS_A_CELL = re.compile(r"(?:\A|[\n\t|;:-]|  |[0-9]{2}/[0-9]{2}) ?\Z")
_OPENING_NUMBER = re.compile(r"([0-9]{1,2})/")
_IDEOGRAPHIC = re.compile(fold(r"([0-9](?<![0-9].)[0-9]?) ?(?:月|월) ?([0-9]{1,2}) ?(?:日|号|일)"))
# Months in one language, and common words in another. With no year, they must start a cell.
_ALSO_WORDS = frozenset(
    {"ag", "ago", "ara", "avg", "des", "dis", "dub", "gen", "kas", "kol", "led", "lip", "lis", "lug", "mac"}
    | {"mag", "nis", "out", "pro", "set", "sie", "stu", "sty", "sub", "tem", "tra"}
)
_VERB_AFTER_MAY = re.compile(r" (?:be|not|have|also|apply|only)\b")

_OPENING_DAY = re.compile(rf"({_FIRST_DIGIT}(?<![a-z#].)(?<![0-9]-.)[0-9]?){ORDINAL}\.?(?={RANGE_LINK}\Z)")
_CLOSING_DAY = re.compile(rf"{RANGE_LINK}([0-9]{{1,2}})(?: ?(?:{fold('日|号|일')})|(?=[.,;)]?(?:[\t\n]|\Z)))")


class _Yearless(NamedTuple):
    start: int
    end: int
    months_and_days: tuple[tuple[int, int], ...]


class PartialDates:
    def __init__(
        self,
        text: str,
        full: Sequence[PrintedDate],
        names: Sequence[MonthName],
        order: str | None,
        eras: EraDates,
    ) -> None:
        """`full` are the text's full dates, and `order` is that of their parts, if it is known."""
        self._text = text
        self._order = order
        self._eras = eras
        self._full = full
        self._certain = [each for each in full if each.certain]
        self._names = [name for name in names if not _overlaps(self._certain, name.start, name.end)]

    def __iter__(self) -> Iterator[PrintedDate]:
        with_years = _apart([*self._other_ends(self._certain), *self._dayless()], self._certain)
        dated = sorted([*self._certain, *with_years])
        # `5 May 18` may be a day and a quantity, but only another date is reason enough to read it so.
        taken = dated or self._full
        yearless = [each for each in sorted(self._yearless()) if not _overlaps(taken, each.start, each.end)]
        months = [each.months_and_days[0][0] for each in yearless]
        # The start of `Dec 15 - Jan 14, 2026` is needed first, since the period gives the others their year.
        opening = list(
            self._with_years(filter(self._opens_a_range, yearless), Years(self._text, dated, months))
        )
        dated = sorted([*dated, *opening])
        others = [each for each in yearless if not _overlaps(opening, each.start, each.end)]
        rest = list(self._with_years(others, Years(self._text, self._as_the_rows_are(dated), months)))
        yield from (*with_years, *opening, *rest, *_apart(self._other_ends(rest), sorted([*dated, *rest])))

    def _as_the_rows_are(self, dated: Sequence[PrintedDate]) -> list[PrintedDate]:
        """Above a row dated `12/18`, `01/12/2026` is in January.

        That settles the rows' year and no more, since `12/18` may also be when a card expires.
        """
        if self._order or not (order := self._order_in_digits):
            return list(dated)
        settled = []
        for each in dated:
            if len(each.readings) > 1 and (first := _OPENING_NUMBER.match(self._text, each.start)):
                fitting = (
                    day
                    for day in each.readings
                    if int(first[1]) == (day.day if order == "dmy" else day.month)
                )
                settled.append(each._replace(readings=tuple(fitting) or each.readings))
            else:
                settled.append(each)
        return settled

    def _opens_a_range(self, yearless: _Yearless) -> bool:
        link = _LINK.match(self._text, yearless.end)
        return bool(link and _overlaps(self._certain, link.end(), link.end() + 1))

    def _with_years(self, yearless: Iterable[_Yearless], years: Years) -> Iterator[PrintedDate]:
        for start, end, months_and_days in yearless:
            readings = [each for both in months_and_days for each in years.readings(start, end, *both)]
            if readings:
                yield PrintedDate(start, end, tuple(dict.fromkeys(readings)), has_year=False)

    def _other_ends(self, dates: Iterable[PrintedDate]) -> Iterator[PrintedDate]:
        """A day that shares the month of the date at its range's other end: `1-31 March`, `3月1日~31日`."""
        for printed in dates:
            reach = max(0, printed.start - REACH)
            starts_with_day = (
                self._text[printed.start].isdigit()
                and not self._text[printed.start : printed.start + 4].isdigit()
            )
            if starts_with_day and (day := _OPENING_DAY.search(self._text, reach, printed.start)):
                readings = [
                    each.replace(day=int(day[1])) for each in printed.readings if 0 < int(day[1]) < each.day
                ]
            elif (not printed.has_year or not self._text[printed.end - 1].isdigit()) and (
                day := _CLOSING_DAY.match(self._text, printed.end)
            ):
                readings = [
                    later
                    for each in printed.readings
                    for later in read_date(str(each.year), each.month, day[1])
                    if later > each
                ]
            else:
                continue
            if readings:
                yield PrintedDate(day.start(1), day.end(), tuple(readings), has_year=False)

    def _dayless(self) -> Iterator[PrintedDate]:
        """Each stands for the first of its month, and for the last day too where something ends in it."""
        previous_end = None
        for start, end, firsts in sorted(self._months()):
            closes_range = previous_end is not None and _LINK.fullmatch(self._text, previous_end, start)
            lasts = tuple(each.replace(day=monthrange(each.year, each.month)[1]) for each in firsts)
            if firsts and (closes_range or not CODE_BEFORE.match(self._text, start)):
                is_an_end = closes_range or self._is_labelled_as_an_end(start)
                yield PrintedDate(start, end, firsts + lasts if is_an_end else firsts, has_day=False)
                previous_end = end

    def _is_labelled_as_an_end(self, start: int) -> bool:
        label = _LABEL_BEFORE.search(self._text, max(0, start - REACH), start)
        return label is not None and Term.END in terms_of(label[0])

    def _months(self) -> Iterator[tuple[int, int, tuple[date, ...]]]:
        text, before = self._text, None
        for name in self._names:
            year = _YEAR_AFTER_NAME.match(text, name.end)
            # After a day it is a full date that doesn't exist, such as 31 February.
            has_day = _DIGITS_BEFORE_NAME.search(text, max(0, name.start - 8), name.start)
            if year and not has_day and text[name.start : name.end] not in _ALSO_WORDS:
                firsts = read_date(year[1] or year[2], name.number, 1)
                if before and firsts and _LINK.fullmatch(text, before.end, name.start):  # Jan - Mar 2026
                    its_year = firsts[0].year - (before.number > name.number)
                    yield before.start, before.end, read_date(str(its_year), before.number, 1)
                yield name.start, year.end(), firsts
            before = name
        yield from self._eras.months()
        for found in _MONTH_AND_YEAR.finditer(text):
            yield *found.span(), read_date(found[2], found[1], 1)
        for found in _EXPIRY.finditer(text):
            yield found.start(1), found.end(), read_date(found[2], found[1], 1)
        for found in _YEAR_AND_MONTH.finditer(text):
            yield *found.span(), read_date(found[1], found[2] or found[3], 1)

    def _yearless(self) -> Iterator[_Yearless]:
        yield from self._yearless_by_name()
        yield from self._yearless_in_digits()
        if not self._text.isascii():
            for found in _IDEOGRAPHIC.finditer(self._text):
                yield _Yearless(*found.span(), ((int(found[1]), int(found[2])),))

    def _yearless_by_name(self) -> Iterator[_Yearless]:
        """In `03 Mar 04 Mar` and in `Mar 03 Mar 04`, each day goes with one month."""
        text, read_until = self._text, 0
        for name in self._names:
            before = _DAY_BEFORE_NAME.search(text, max(0, name.start - REACH), name.start)
            if before and before.start() >= read_until and int(before[1]) <= 31:
                start, end, day = before.start(), name.end, before[1]
            elif after := _DAY_AFTER_NAME.match(text, name.end):
                start, end, day = name.start, after.end(), after[1]
            else:
                continue
            is_in_place = len(day) == 2 and _STARTS_A_CELL.search(text, max(0, start - 6), start)
            is_a_month = is_in_place or text[name.start : name.end] not in _ALSO_WORDS
            if is_a_month and not _VERB_AFTER_MAY.match(text, end):
                yield _Yearless(start, end, ((name.number, int(day)),))
                read_until = end

    @cached_property
    def _in_digits(self) -> list[tuple[int, int, int, int]]:
        """Where each such as `03/15` starts and ends, and its two numbers."""
        prints = []
        for found in _DAY_AND_MONTH.finditer(self._text):
            start, end = found.span()
            is_date = found[2] == "." or _STARTS_A_CELL.search(self._text, max(0, start - 6), start)
            if is_date and not _overlaps(self._full, start, end):
                prints.append((start, end, int(found[1]), int(found[3])))
        return prints

    @cached_property
    def _order_in_digits(self) -> str | None:
        """By those with a slash. `40.00.` may be an amount that ends a sentence."""
        return own_date_order(
            (first, second) for _, end, first, second in self._in_digits if self._text[end - 1] != "."
        )

    def _yearless_in_digits(self) -> Iterator[_Yearless]:
        order = self._order or self._order_in_digits
        for start, end, first, second in self._in_digits:
            day_first, month_first = (second, first), (first, second)
            if self._text[end - 1] == "." or order == "dmy":
                readings = [day_first]
            else:
                readings = [month_first] if order else [day_first, month_first]
            if possible := tuple((month, day) for month, day in readings if 1 <= month <= 12):
                yield _Yearless(start, end, possible)


def _overlaps(dates: Sequence[PrintedDate], start: int, end: int) -> bool:
    """`dates` are in order."""
    index = bisect_left(dates, end, key=lambda each: each.start)
    return index > 0 and dates[index - 1].end > start


def _apart(dates: Iterable[PrintedDate], others: Sequence[PrintedDate]) -> list[PrintedDate]:
    return [each for each in dates if not _overlaps(others, each.start, each.end)]
