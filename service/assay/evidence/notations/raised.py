"""Digits that are raised after a number: cents in `34⁹⁵`, a footnote's mark in `480²`, a power in `10⁶`."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property

from assay.evidence.dates import Dates
from assay.evidence.folding import LETTER, RAISED
from assay.evidence.notations.worded import WordedNumber
from assay.evidence.numerals import SYMBOL, is_currency_mark

# Typed superscripts each have their own `RAISED`, and the digits after a caret share one.
_DIGITS = (
    rf"(?P<raised>{RAISED}[0-9](?:{RAISED}?[0-9]){{0,2}}+)(?!{RAISED}?[0-9]|[/,]{RAISED}|/[0-9]|,[0-9]\b)"
)
_WHOLE = r"[1-9][0-9]{0,2}(?:[.,' ][0-9]{3}){1,4}+|[0-9]{1,12}+"
_AFTER_A_NUMBER = re.compile(
    rf"(?<![0-9{RAISED}])(?<![0-9][.,:/'])(?P<whole>{_WHOLE})(?P<point>[.,])? ?{_DIGITS}"
)
_CURRENCY_BEFORE = re.compile(rf"(?:{SYMBOL}|(?<![a-z])(?P<word>[a-z]{{2,3}}\.?)) ?-?\Z")
_CURRENCY_AFTER = re.compile(rf" ?(?:{SYMBOL}|(?P<word>{LETTER}{{2,4}}+))")
_IN_A_CODE = re.compile(r"(?<=[a-z_])|(?<=[a-z]-)")
_YEAR = re.compile(r"(?:19|20)[0-9]{2}")
_REACH = 8

_NOTE = re.compile(
    rf"^[ \t]*{_DIGITS}|^[ \t]*(?:(?:foot)?note |\[\^?{RAISED}?)(?P<named>[0-9]{{1,3}}\b)", re.MULTILINE
)
# Such a line may be a note whose number isn't raised. It may as well be an address, or a clause.
_NUMBERED_LINE = re.compile(
    rf"^[ \t]*\(?(?P<number>[0-9]{{1,2}})[.)]?[ \t]+(?P<words>{LETTER}[^\n{RAISED}]*+)$", re.MULTILINE
)
_SENTENCE = re.compile(r"(?:\S+ +){2,}\S+\.\s*")
_AFTER_A_WORD = re.compile(rf"(?<={LETTER})[.,)]?{_DIGITS}")
_MANY_NOTES = 30  # A higher number is a note's only where the one before it is too.
_SMALLEST_POWER_OF_TEN, _LARGEST_POWER_OF_TEN = 3, 24  # Nobody writes 100 as a power.
_POWERS_OF_TWO = (10, 12, 16, 24, 31, 32, 53, 63, 64)  # Those that are written of.


class _Meaning(Enum):
    CENTS = auto()
    MARK = auto()
    POWER = auto()
    IN_DOUBT = auto()


class RaisedDigits:
    def __init__(self, text: str, dates: Dates, magnitudes: Callable[[str], tuple[Decimal, ...]]) -> None:
        """`text` is folded, and `magnitudes` gives a numeral's readings in it."""
        self._text = text
        self._dates = dates
        self._magnitudes = magnitudes

    def __iter__(self) -> Iterator[WordedNumber]:
        """In order. A number with a footnote's mark is read as any other, so it is not among them."""
        for found in self._prints:
            meaning, span = self._meaning_of(found), found.span()
            if meaning is _Meaning.POWER:
                power = int(_digits_of(found))
                is_round = found["whole"] == "10" and _SMALLEST_POWER_OF_TEN <= power <= _LARGEST_POWER_OF_TEN
                yield WordedNumber(*span, (Decimal(10**power),) if is_round else ())
            elif meaning is not _Meaning.MARK:
                whole = max(self._magnitudes(found["whole"]))  # Before its cents, `1.299` has no decimals.
                amount = Decimal(f"{whole:.0f}.{_digits_of(found)}")
                is_in_doubt = meaning is _Meaning.IN_DOUBT
                readings = (amount, whole) if is_in_doubt else (amount,)
                yield WordedNumber(*span, readings, has_its_scale=False, is_in_doubt=is_in_doubt)

    @cached_property
    def _prints(self) -> list[re.Match[str]]:
        if RAISED not in self._text:
            return []
        return list(filter(self._is_a_whole_number, _AFTER_A_NUMBER.finditer(self._text)))

    def _is_a_whole_number(self, found: re.Match[str]) -> bool:
        """As against a date's year, the end of a code, or an amount with three decimals."""
        start, readings = found.start(), self._magnitudes(found["whole"])
        if not readings or max(readings) % 1 or self._dates.is_printed_at(start):
            return False
        return not _IN_A_CODE.match(self._text, start) or self._has_currency(found)

    def _meaning_of(self, found: re.Match[str]) -> _Meaning:
        whole, digits = found["whole"], _digits_of(found)
        number, is_priced = int(digits), self._has_currency(found)
        is_bare = not is_priced and not found["point"] and number not in self._notes
        if len(digits) != 2:
            is_a_base = len(whole) == 1 or whole == "10"
            return _Meaning.POWER if is_bare and is_a_base and number > 1 else _Meaning.MARK
        if digits.startswith("0"):
            return _Meaning.CENTS
        if is_bare and whole == "10" and number <= _LARGEST_POWER_OF_TEN:
            return _Meaning.IN_DOUBT if self._has_other_cents(found) else _Meaning.POWER
        if is_bare and whole == "2" and number in _POWERS_OF_TWO:
            return _Meaning.IN_DOUBT if self._has_other_cents(found) else _Meaning.POWER
        if is_bare and _YEAR.fullmatch(whole) and not self._has_other_cents(found):
            return _Meaning.IN_DOUBT
        return self._by_the_notes(found, number)

    def _by_the_notes(self, found: re.Match[str], number: int) -> _Meaning:
        """Two digits are cents, unless the document has a note with that number."""
        has_other_cents = self._has_other_cents(found)
        if number in self._notes:
            return _Meaning.IN_DOUBT if has_other_cents else _Meaning.MARK
        if has_other_cents:
            return _Meaning.CENTS
        line = self._numbered_lines.get(number)
        if (
            line
            and line.start() > found.end()
            and (number <= _MANY_NOTES or number - 1 in self._numbered_lines)
        ):
            return _Meaning.MARK if _SENTENCE.fullmatch(line["words"]) else _Meaning.IN_DOUBT
        # Its note may be on a page that the file lacks.
        is_among_marks = not self._marks.isdisjoint((number - 1, number, number + 1))
        return _Meaning.IN_DOUBT if is_among_marks else _Meaning.CENTS

    def _has_other_cents(self, found: re.Match[str]) -> bool:
        return len(self._sure_cents) > (found.start() in self._sure_cents)

    def _has_currency(self, found: re.Match[str]) -> bool:
        before = _CURRENCY_BEFORE.search(self._text, max(0, found.start() - _REACH), found.start())
        marks = (before, _CURRENCY_AFTER.match(self._text, found.end()))
        return any(mark and (not mark["word"] or is_currency_mark(mark["word"])) for mark in marks)

    @cached_property
    def _sure_cents(self) -> set[int]:
        """Where the prints start whose two digits are too high for a note or a power, or start with 0."""
        starts = set()
        for found in self._prints:
            digits = _digits_of(found)
            is_no_note = digits.startswith("0") or int(digits) > _MANY_NOTES
            is_a_power = found["whole"] == "2" and int(digits) in _POWERS_OF_TWO
            if len(digits) == 2 and is_no_note and not is_a_power and int(digits) not in self._notes:
                starts.add(found.start())
        return starts

    @cached_property
    def _notes(self) -> set[int]:
        return {int(note["named"] or _digits_of(note)) for note in _NOTE.finditer(self._text)}

    @cached_property
    def _numbered_lines(self) -> dict[int, re.Match[str]]:
        """The last with each number."""
        return {int(line["number"]): line for line in _NUMBERED_LINE.finditer(self._text)}

    @cached_property
    def _marks(self) -> set[int]:
        """The numbers that are raised after words, where they can't be cents."""
        return {int(_digits_of(mark)) for mark in _AFTER_A_WORD.finditer(self._text)}


def _digits_of(found: re.Match[str]) -> str:
    return found["raised"].replace(RAISED, "")
