"""Thai dates, whose years count from the Buddha: 14 สิงหาคม 2569 is 14 August 2026."""

import re
from collections.abc import Iterator
from functools import cache

from babel import Locale

from assay.evidence.date_parts import MonthName
from assay.evidence.folding import fold

_AHEAD = 543
_SAMPLE = 20_000  # Characters.
_THAI_SHARE = 0.1  # Of the Latin letters. A bilingual form has far more, and a name in English text less.
_THAI = re.compile("[\u0e01-\u0e3a\u0e40-\u0e59]")
_LATIN = re.compile("[A-Za-z]")

_BUDDHIST = r"พ\. ?ศ\.?|พุทธศักราช|(?<![a-z])b\. ?e\b\.?"
_CHRISTIAN = r"ค\. ?ศ\.?|คริสต์ศักราช"
_ERA_AFTER_A_MONTH = rf"\.? ?(?:(?:ปี ?)?(?:(?P<buddhist>{_BUDDHIST})|(?P<christian>{_CHRISTIAN}))|ปี)"
_WORD_FOR_MONTH = "เดือน"
_YEAR = r"2[4-6][0-9]{2}"  # From 1857 to 2156.
_HAS_A_YEAR = re.compile(_YEAR)
_ANY_YEAR = re.compile(rf"(?<![0-9]){_YEAR}(?=(?:[01][0-9][0-3][0-9])?(?![0-9]))")
# `BE` with no points is also Belgium, so it counts only after a word or a year.
_MARKED_YEAR = re.compile(
    rf"(?P<era>{_BUDDHIST}|be(?<=[a-z,] be)) ?(?P<year>{_YEAR})(?![0-9]|[.,][0-9])"
    rf"|(?<![0-9])(?P<before>{_YEAR})(?= ?\(?(?:{_BUDDHIST}|be\b))"
)
# Dates in digits are as often Christian. 40 to 79 are 1997 to 2036, which no other reading comes as near to.
_SHORT_YEAR = re.compile(
    r"(?<![0-9])[0-9]{1,2}(?: ?(?P<mark>[-/.]) ?[0-9]{1,2} ?(?P=mark) ?|[ /-][a-z]{3,9}[ /-])"
    r"(?P<year>[4-7][0-9])(?![0-9]|[.,/-][0-9])"
)
_SHORT_YEAR_AFTER = re.compile(r"\.?[ /-]?(?P<year>[0-9]{2})(?![0-9]|[.,:][0-9])")
_FIRST_LIKELY = 40


def is_thai(text: str) -> bool:
    sample = text[:_SAMPLE]
    return not sample.isascii() and len(_THAI.findall(sample)) > _THAI_SHARE * len(_LATIN.findall(sample))


def thai_month_names(text: str) -> Iterator[MonthName]:
    """Thai has no spaces to find them by. Each takes in the name of an era that follows it."""
    for found in _months_in(text):
        yield MonthName(*found.span(), _month_numbers()[re.sub("[ .]", "", found["month"])])


def has_thai_month_at(text: str, offset: int) -> bool:
    return bool(_THAI.match(text, offset) and _month_pattern().match(text, offset))


def with_christian_years(text: str, *, in_thai: bool) -> str:
    """A folded text to read dates from, with the same offsets. With `in_thai`, bare years are Buddhist."""
    years: dict[int, str] = {}  # What to write at each offset.
    for found in _MARKED_YEAR.finditer(text) if _HAS_A_YEAR.search(text) else ():
        group = found.lastgroup or ""
        years[found.start(group)] = _christian(found[group])
        if found["era"]:
            years[found.start()] = " " * len(found["era"])
    if in_thai:
        years |= {found.start(): _christian(found[0]) for found in _ANY_YEAR.finditer(text)}
    has_buddhist_years = bool(years)
    if in_thai:
        years |= {found.start("year"): _christian(found["year"]) for found in _SHORT_YEAR.finditer(text)}
    for month in _months_in(text):
        if month["buddhist"]:
            years.pop(month.start("buddhist"), None)  # The month's name takes it in.
        if year := _ANY_YEAR.search(text, month.end(), month.end() + len(". 2569 ")):
            years[year.start()] = _christian(year[0])
        elif not month["christian"] and (year := _SHORT_YEAR_AFTER.match(text, month.end())):
            is_buddhist = month["buddhist"] or has_buddhist_years or int(year["year"]) >= _FIRST_LIKELY
            if is_buddhist and not has_thai_month_at(text, year.end() + 1):  # That is the next date's day.
                years[year.start("year")] = _christian(year["year"])
    return _overwritten(text, years)


def _christian(year: str) -> str:
    """With as many digits."""
    return str(int(year) - _AHEAD) if len(year) == 4 else f"{(int(year) - _AHEAD) % 100:02}"


def _overwritten(text: str, pieces: dict[int, str]) -> str:
    parts, end = list[str](), 0
    for start, piece in sorted(pieces.items()):
        parts += (text[end:start], piece)
        end = start + len(piece)
    return "".join([*parts, text[end:]])


def _months_in(text: str) -> Iterator[re.Match[str]]:
    return _month_pattern().finditer(text) if not text.isascii() and _THAI.search(text) else iter(())


@cache
def _month_pattern() -> re.Pattern[str]:
    """An abbreviation, such as ส.ค., may lack its points where no other letters touch it."""
    months = Locale("th").months["format"]
    full = "|".join(map(fold, months["wide"].values()))
    short = "|".join(
        fold(name).rstrip(".").replace(".", r"(?:\. ?)?") for name in months["abbreviated"].values()
    )
    letter = "[\u0e01-\u0e4e]"
    name = rf"(?P<month>{full}|(?<!{letter})(?:{short})(?!{letter}))"
    return re.compile(rf"(?:{_WORD_FOR_MONTH} ?)?{name}(?:{_ERA_AFTER_A_MONTH})?")


@cache
def _month_numbers() -> dict[str, int]:
    months = Locale("th").months["format"]
    names = (*months["wide"].items(), *months["abbreviated"].items())
    return {fold(name).replace(".", ""): number for number, name in names}
