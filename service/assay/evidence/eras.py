"""Dates by the eras of Japan and Taiwan. 令和8年, R8 and 民國115年 are all 2026."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cached_property

from assay.evidence.date_parts import REACH, PrintedDate, read_date
from assay.evidence.naming import Term, terms_of

# The year before each era's first, by its name, its first character and its initial.
_ZERO_YEARS = {
    **dict.fromkeys(("令和", "令", "r"), 2018),
    **dict.fromkeys(("平成", "平", "h"), 1988),
    **dict.fromkeys(("昭和", "昭", "s"), 1925),
    **dict.fromkeys(("大正", "t"), 1911),
    **dict.fromkeys(("明治", "m"), 1867),
    **dict.fromkeys(("中華民國", "中华民国", "民國", "民国"), 1911),
}
_REPUBLIC = _ZERO_YEARS["民國"]
_KANJI = str.maketrans("〇零○元一二三四五六七八九壱弐参", "0001123456789123")
_TENS = str.maketrans({"拾": "十", "廿": "二十", "卅": "三十"})

_NUMBER = "(?:[0-9]{1,4}|[〇零○元一二三四五六七八九壱弐参十拾廿卅百]{1,5})"
_NAMES = "|".join(name for name in _ZERO_YEARS if not name.isascii())
_ERA = rf"(?P<era>{_NAMES}|(?<![0-9a-z])(?<![0-9a-z][-_./])[rhstm]\.?)"
# The Christian year may stand beside the era's: 令和8年(2026年)8月.
_YEAR_AND_MONTH = (
    rf"(?:{_ERA}\s?\s?|(?<![0-9]))(?P<year>{_NUMBER})(?: ?\([0-9]{{4}}\))?[ \t]*年(?: ?\([^()\n]{{2,8}}\))?"
    rf"[ \t]*(?P<month>{_NUMBER})[ \t]*月"
)
_IN_WORDS = re.compile(rf"{_YEAR_AND_MONTH}(?:[ \t]*(?P<day>{_NUMBER})[ \t]*[日号])?")
_IN_DIGITS = re.compile(
    rf"(?:{_ERA} ?|(?<![0-9a-z])(?<![0-9a-z][-_./]))(?P<year>[0-9]{{1,3}}|元)(?P<mark>[-./]) ?"
    r"(?P<month>[0-9]{1,2})(?P=mark) ?(?P<day>[0-9]{1,2})(?![0-9a-z]|[-./][0-9])"
)
_MAY_HAVE_AN_INITIAL = re.compile(r"[rhstm](?<![0-9a-z].)\.? ?[0-9]{1,2}[-./] ?[0-9]{1,2}[-./]")
_IDEOGRAPH = re.compile("[\u3041-\u30ff\u4e00-\u9fff]")
_RECENT_IN_TAIWAN = range(90, 140)  # With no era's name, only these are taken for its years.


class EraDates:
    def __init__(self, text: str, locale: str | None) -> None:
        """`text` is folded."""
        self._text = text
        has_ideographs = not text.isascii() and bool(_IDEOGRAPH.search(text))
        self._is_eastern = has_ideographs or (locale or "").startswith(("ja", "zh"))
        self._is_taiwanese = (locale or "").endswith("TW") or "民國" in text

    @cached_property
    def days(self) -> list[PrintedDate]:
        prints = [found for found in self._in_words() if found["day"]]
        if self._is_eastern or _MAY_HAVE_AN_INITIAL.search(self._text):
            prints += filter(self._is_a_date, _IN_DIGITS.finditer(self._text))
        dates = (PrintedDate(*found.span(), self._read(found, found["day"])) for found in prints)
        return [each for each in dates if each.readings]

    def months(self) -> Iterator[tuple[int, int, tuple[date, ...]]]:
        """Where each that has no day starts and ends, and its first day."""
        for found in self._in_words():
            if not found["day"] and (readings := self._read(found, "1")):
                yield *found.span(), readings

    def _in_words(self) -> Iterator[re.Match[str]]:
        return _IN_WORDS.finditer(self._text) if "年" in self._text else iter(())

    def _is_a_date(self, found: re.Match[str]) -> bool:
        """`R8.8.14` may be a release, and `115.08.14` a section, unless something says otherwise."""
        if not found["era"]:
            return self._is_taiwanese or (
                self._is_eastern and found["mark"] == "/" and len(found["year"]) == 3
            )
        if self._is_eastern or found[0] == self._text.strip():
            return True
        label = self._text[max(0, found.start() - REACH) : found.start()].rpartition("\n")[2]
        return found["era"][0] in "rhs" and Term.DATE in terms_of(label)

    def _read(self, found: re.Match[str], day: str) -> tuple[date, ...]:
        year = _number_of(found["year"])
        if found["era"]:
            zero = _ZERO_YEARS[found["era"].rstrip(".")]
            is_possible = 0 < year < (_RECENT_IN_TAIWAN.stop if zero == _REPUBLIC else 100)
        elif year in _RECENT_IN_TAIWAN:
            zero, is_possible = _REPUBLIC, self._is_taiwanese or year >= 100
        else:  # A Christian year is read here only if it is spelt out or glossed, as in 二〇二六年.
            zero, is_possible = 0, year >= 1000 and (not found["year"].isdigit() or "(" in found[0])
        return read_date(str(zero + year), _number_of(found["month"]), _number_of(day)) if is_possible else ()


def _number_of(numeral: str) -> int:
    """Kanji are written digit by digit, as in 二〇二六, or with their tens and hundreds, as in 二十六."""
    rest, total = numeral.translate(_TENS).translate(_KANJI), 0
    for sign, worth in (("百", 100), ("十", 10)):
        if sign in rest:
            count, _, rest = rest.partition(sign)
            total += worth * (int(count) if count.isdigit() else 1)
    return total + (int(rest) if rest.isdigit() else 0)
