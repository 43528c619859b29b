"""Digits that a word or a letter scales: `$2.5M`, `4.5 lakh`, `3,2 Mio. €`, `1億2000万`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal
from enum import Enum, auto
from functools import cache, cached_property
from typing import NamedTuple

from assay.evidence.conventions import currency_words
from assay.evidence.folding import RAISED, UNSPACED, Folded, fold
from assay.evidence.notations.languages import currency_names, language_code, languages
from assay.evidence.notations.ranges import low_end_before
from assay.evidence.notations.spelling import WORD_LETTER
from assay.evidence.notations.sums import Sum, shifted
from assay.evidence.notations.worded import WordedNumber
from assay.evidence.numerals import SYMBOL, is_in_range, is_padded

_LETTERS = {"k": 3, "l": 5, "m": 6, "b": 9, "t": 12}
# Abbreviations that mean nothing else after a number. Any other of so few letters needs a currency.
_SURE = frozenset(
    {"bn", "jt", "juta", "lac", "lacs", "lakh", "mila", "milj", "mio", "mld", "mln", "mrd", "rb", "ribu"}
    | {"tsd", "tys", "ezer", "mii", "bln"}
)
_LONGEST_ABBREVIATION = 4
_EITHER = ("mil", "bin", "mn", "mill", "tis")  # Scales as often as not, with no currency.
_KARATS = ("9", "10", "14", "18", "22", "24")

_NUMERAL = r"[0-9]{1,12}+(?:[.,'][0-9]{1,12}+){0,4}+"
_BEFORE_LETTERS = re.compile(
    rf"([0-9](?<![0-9].)(?<![0-9][.,'/:].)[0-9]{{0,11}}+(?:[.,'][0-9]{{1,12}}+){{0,4}}+)"
    rf"(?=[ -]?({WORD_LETTER}+|[{UNSPACED}]))"
)
_FURTHER = re.compile(rf" ?({_NUMERAL})")
_WORD = re.compile(f"{WORD_LETTER}+")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
# It goes on as a longer word or a code; or it is a kilogram, a kilometre or the rest of a Korean syllable.
_GOES_ON = re.compile(
    rf"(?<![{UNSPACED}])(?:{WORD_LETTER}|[0-9_]|-[0-9]+[a-z]*-)|(?<=千)[克米瓦卡焦葉]|[\u11a8-\u11ff]"
)
_SQUARED_OR_CUBED = re.compile(f"{RAISED}[23]")
_ARTICLE = fold("제")  # 제5조 is article 5.
_CENTS = re.compile(r"[.,][0-9]{2}\Z")
_REACH = 24
# A currency that has a number on its other side belongs to that one, as in `5 m EUR 12.00`.
_CURRENCY_BEFORE = re.compile(
    rf"(?<![0-9])(?<![0-9] )(?:({SYMBOL})|(?<![a-z])([a-z]{{2,4}})\.?) ?(?:[-(]?|{_NUMERAL}[kmb]-)\Z"
)
_CURRENCY_AFTER = re.compile(rf"\.? ?(?:de |d'|di )?(?:({SYMBOL})|({WORD_LETTER}++))(?!\.? ?[0-9])")
_WORD_BEFORE = re.compile(rf"({WORD_LETTER}+|[0-9a-z][-_])\Z")
_CAPITALS_AFTER = re.compile(r"\.? +[A-Z]{2}")
_SMALL_LETTERS_AFTER = re.compile(r" [a-z]{2}")
_DEBIT_MARK = re.compile(r"[0-9] ?dr\b")


class ScaleWord(NamedTuple):
    text: str
    exponent: int
    end: int


class _Belief(Enum):
    SCALED = auto()
    EITHER = auto()
    BARE = auto()


def scale_word_at(text: str, offset: int, locale: str | None) -> ScaleWord | None:
    """The longest that starts there. Where languages differ, as on `billion`, the locale's wins."""
    word = _WORD.match(text, offset)
    for scale, exponent in _scales(language_code(locale)).get(
        word[0] if word else text[offset : offset + 1], ()
    ):
        end = offset + len(scale)
        if text.startswith(scale, offset) and not _GOES_ON.match(text, end):
            return ScaleWord(scale, exponent, end)
    return None


def is_sure(word: ScaleWord) -> bool:
    """Whether it can be nothing but a scale."""
    return word.text in _SURE or len(word.text) > _LONGEST_ABBREVIATION or not word.text.isascii()


@cache
def _scales(own_language: str | None) -> dict[str, list[tuple[str, int]]]:
    """The longest first, under their first word, or their first letter in a script without spaces."""
    exponents = dict(_LETTERS)
    for language in sorted(languages(), key=lambda each: each.code != own_language):
        exponents = dict(language.scales) | exponents
    filed = defaultdict(list)
    for scale in sorted(exponents, key=len, reverse=True):
        word = _WORD.match(scale)
        filed[word[0] if word else scale[0]].append((scale, exponents[scale]))
    return dict(filed)


class ScaledNumbers:
    def __init__(
        self, folded: Folded, text: str, locale: str | None, magnitudes: Callable[[str], tuple[Decimal, ...]]
    ) -> None:
        """`text` has the offsets of the folded text, and `magnitudes` gives a numeral's readings in it."""
        self._folded = folded
        self._text = text
        self._locale = locale
        self._magnitudes = magnitudes

    def __iter__(self) -> Iterator[WordedNumber]:
        read_until, scales = 0, _scales(language_code(self._locale))
        for numeral in _BEFORE_LETTERS.finditer(self._text):
            if numeral[2] not in scales:
                continue
            if numeral.start() < read_until or not (word := self._word_after(numeral.end())):
                continue
            belief = self._belief(numeral, word)
            if belief is _Belief.BARE or not self._is_a_number(numeral):
                continue
            number = self._read(numeral, word)._replace(is_certain=belief is _Belief.SCALED)
            if low_end := self._low_end(numeral, word, read_until):
                yield low_end
            yield number
            read_until = number.end

    def _word_after(self, offset: int) -> ScaleWord | None:
        has_gap = self._text.startswith((" ", "-"), offset)
        word = scale_word_at(self._text, offset + has_gap, self._locale)
        return None if word and self._text[offset] == "-" and not is_sure(word) else word

    def _is_a_number(self, numeral: re.Match[str]) -> bool:
        """As against the end of a code, such as `AB12M`."""
        start = numeral.start()
        if (
            is_padded(numeral[0])
            or not self._magnitudes(numeral[0])
            or self._text.endswith((_ARTICLE, RAISED), 0, start)
        ):
            return False
        word = _WORD_BEFORE.search(self._text, max(0, start - _REACH), start)
        if not word or word[0] in currency_words():
            return True
        return bool(low_end_before(self._text, start)) or is_in_range(self._text, *numeral.span())

    def _read(self, numeral: re.Match[str], word: ScaleWord) -> WordedNumber:
        """With any further parts, as in `1 crore 20 lakh`, `5千万` and `3万5000`."""
        readings = self._magnitudes(numeral[0])
        first = Sum((shifted(readings[0], word.exponent),))
        so_far, end = first, word.end
        while is_sure(word) and (further := self._further(so_far, end)):
            so_far, end = further
        if so_far is not first:
            return WordedNumber(numeral.start(), end, (so_far.total,))
        return WordedNumber(numeral.start(), end, tuple(shifted(each, word.exponent) for each in readings))

    def _further(self, so_far: Sum, end: int) -> tuple[Sum, int] | None:
        is_unspaced = bool(_IS_UNSPACED.match(self._text, end - 1))
        longer: Sum | None = so_far
        if numeral := _FURTHER.match(self._text, end):
            readings = self._magnitudes(numeral[1])
            whole = [each for each in readings if each == each.to_integral_value()]
            longer = so_far.plus(whole[0]) if whole else None
        word = self._word_after(numeral.end() if numeral else end) if self._text[end : end + 1] else None
        if longer and word and is_sure(word):
            longer = longer.times(10**word.exponent)
            return (longer, word.end) if longer else None
        touches = numeral and numeral[0] == numeral[1]
        return (longer, numeral.end()) if longer and numeral and is_unspaced and touches else None

    def _belief(self, numeral: re.Match[str], word: ScaleWord) -> _Belief:
        """A word such as `million` always scales. A letter may be a unit, a size or a receipt's tax code."""
        digits, touches = numeral[0], word.end - len(word.text) == numeral.end()
        currency = self._currency_of(numeral.start(), word.end)
        if is_sure(word):
            # After a space, so few letters may start an item's name, as in `1 RB COKLAT`.
            starts_a_name = not (touches or currency) and len(word.text) <= 2 and digits.isdigit()
            return _Belief.EITHER if starts_a_name else _Belief.SCALED
        if not currency and _SQUARED_OR_CUBED.match(self._text, word.end):
            return _Belief.BARE
        has_cents = bool(_CENTS.search(digits))
        if word.text in ("l", "lcr", "kcr") and currency not in ("rs", "inr", "₹"):
            return _Belief.BARE
        if word.text == "cr":
            return self._crore_or_credit(digits, bool(currency))
        if currency and has_cents and word.text == "t":
            return _Belief.BARE
        if currency:
            return _Belief.EITHER if has_cents and not touches else _Belief.SCALED
        if word.text in _EITHER:
            return _Belief.EITHER
        return self._letter_with_no_currency(digits, word) if touches else _Belief.BARE

    def _letter_with_no_currency(self, digits: str, word: ScaleWord) -> _Belief:
        printed = self._folded.span((word.end - 1, min(len(self._text), word.end + _REACH))).text
        is_whole = digits.isdigit()
        match printed[0] if len(word.text) == 1 else "":
            case "k":
                return _Belief.SCALED
            case "K" if is_whole and len(digits) not in (2, 3):  # A 4K screen, a lamp of 2700K, or a code.
                return _Belief.BARE
            case "K":
                return _Belief.EITHER if digits in _KARATS else _Belief.SCALED
            case "M" if _SMALL_LETTERS_AFTER.match(printed, 1):
                return _Belief.SCALED
            case "M":  # On a label or among capitals it may be metres, as in `1.5M CABLE`.
                return _Belief.EITHER if is_whole or _CAPITALS_AFTER.match(printed, 1) else _Belief.SCALED
            case "B" if not is_whole:
                return _Belief.EITHER if _CENTS.search(digits) else _Belief.SCALED
        return _Belief.BARE

    def _crore_or_credit(self, digits: str, has_currency: bool) -> _Belief:
        if self._marks_debits:
            return _Belief.BARE
        if _CENTS.search(digits) and (self._is_an_account or "," in digits or not has_currency):
            return _Belief.EITHER if has_currency else _Belief.BARE
        return _Belief.SCALED if has_currency or "." in digits else _Belief.EITHER

    @cached_property
    def _marks_debits(self) -> bool:
        return bool(_DEBIT_MARK.search(self._text))

    @cached_property
    def _is_an_account(self) -> bool:
        return any(word in self._text for word in ("balance", "debit", "credit", "refund", "statement"))

    def _currency_of(self, start: int, end: int) -> str | None:
        low_end = low_end_before(self._text, start)
        for at in (start, *([low_end.start] if low_end else ())):
            before = _CURRENCY_BEFORE.search(self._text, max(0, at - _REACH), at)
            if before and (before[1] or self._is_currency(before, 2)):
                return before[1] or before[2]
        after = _CURRENCY_AFTER.match(self._text, end)
        if after and (after[1] or after[2] in currency_names() or self._is_currency(after, 2)):
            return after[1] or after[2]
        return None

    def _is_currency(self, found: re.Match[str], group: int) -> bool:
        """Some codes are also words, such as `all` and `top`, so those of three letters need capitals."""
        word = found[group]
        return word in currency_words() and (
            len(word) != 3 or self._folded.span(found.span(group)).text.isupper()
        )

    def _low_end(self, numeral: re.Match[str], word: ScaleWord, read_until: int) -> WordedNumber | None:
        """In `$5-10 million`, the 5 is millions too."""
        low = low_end_before(self._text, numeral.start(), read_until)
        lows = self._magnitudes(self._text[low.start : low.end]) if low else ()
        highs = self._magnitudes(numeral[0])
        if not low or not lows or not 0 < lows[0] < highs[0]:
            return None
        magnitudes = tuple(shifted(each, word.exponent) for each in lows if each < max(highs))
        return WordedNumber(low.start, low.end, magnitudes, low.shares_the_scale(max(lows), max(highs)))
