"""The index of a document's numbers."""

import re
import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from heapq import merge

from assay.evidence.boxes import boxed_in
from assay.evidence.conventions import Conventions
from assay.evidence.csv_tables import with_semicolons_in_tables
from assay.evidence.dates import Dates
from assay.evidence.folding import RAISED, Folded
from assay.evidence.matches import DRAWERS, Extent, Matches, Offsets, offsets
from assay.evidence.notations.asked import ANY_NUMBER, NumberFormat
from assay.evidence.notations.exponents import with_exponents, with_powers_of_ten
from assay.evidence.notations.raised import RaisedDigits
from assay.evidence.notations.scales import ScaledNumbers
from assay.evidence.notations.spelt import spelt_numbers
from assay.evidence.notations.sums import shifted
from assay.evidence.notations.worded import WordedNumber
from assay.evidence.notations.zeros import dashes, zero_words
from assay.evidence.numerals import NUMERAL, is_in_ratio, is_padded, magnitudes, stands_alone
from assay.evidence.readings import NumberReader, Readings
from assay.evidence.settling import own_decimal_mark

# A point starts a numeral in `.50`, but not in `Rs.50` or `Total....50`.
_RUN = re.compile(r"[0-9.](?:(?<=[0-9])|(?<![\w.)].)(?=[0-9]))[0-9]*(?:[.,'][0-9]+)*")
_SPACED = re.compile(
    r"[1-9](?<![0-9].)(?:(?<![0-9][.,:/-].)|(?<=[0-9] [0-9]00-.))"
    r"[0-9]{0,2}(?: [0-9]{3}){1,5}+(?:[.,][0-9]+)?+(?![.,]?[0-9])"
)
_LONGEST = 64  # Characters. A search of a range starts this much earlier, so as not to cut a numeral in two.
_BINDING_SPACES = ("\u00a0", "\u2007", "\u2009", "\u202f")
_BEFORE_A_GROUP = re.compile(
    r"(?<![0-9])(?:(?<![0-9][.,:/-])|(?<=[0-9] [0-9]00-))([0-9]{1,3}) (?=[0-9]{3}(?![0-9]))"
)
_AFTER_A_GROUP = re.compile(r"(?<=[0-9]')")
_FURTHER_GROUP = re.compile(r"'[0-9]{3}")
_NEXT_AMOUNT = re.compile(
    r"[^0-9\n]{1,8}(?:[0-9]{1,2} ?% +)?([0-9]{1,3}(?:[ .,][0-9]{3}){0,4}(?:[.,][0-9]{2})?)"
)
_PADDED_BOXES = re.compile(r"0[\s|\[\]]+[0-9]")
_SEPARATORS = str.maketrans("", "", ".,' ")
_BARE_COMMA_BEFORE = re.compile(r"(?<=[^\s0-9],)")
_BARE_COMMA_AFTER = re.compile(r",[^\s0-9]")


class Numbers:
    """Numerals are filed under their significant digits, and read in context only when asked for.

    Numbers that need their words, such as `2.5M` and `thirty`, are few. They are read in one pass.
    """

    def __init__(self, folded: Folded, conventions: Conventions, dates: Dates) -> None:
        self._folded = folded
        self._conventions = conventions
        self._dates = dates

    def all(self, asked: NumberFormat) -> Iterator[Decimal]:
        """Every reading of every print, in the document's order. Boxes and dashes come last."""
        for _, readings in self.between(0, len(self._text), asked):
            yield from readings
        for boxed in self._boxed:
            yield from self._read_worded(boxed, asked)
        if self._dashes:
            yield Decimal(0)

    def between(
        self, start: int, end: int, asked: NumberFormat
    ) -> Iterator[tuple[Extent, tuple[Decimal, ...]]]:
        """Each number that starts in this range, in order. Its extent takes in a sign that it may have."""
        numerals = self._numerals(max(0, start - _LONGEST), end + _LONGEST)
        found: list[tuple[int, Readings]] = []
        for at, numeral in sorted(each for each in numerals if start <= each[0] < end):
            found.append((at, self._read_numeral(at, at + len(numeral), asked)))
        if worded := self._worded_between(start, end):
            found += [(each.start, self._read_worded(each, asked)) for each in worded]
            found.sort(key=lambda each: each[0])
        return (_with_extent(readings) for _, readings in found if readings)

    def worded_between(self, start: int, end: int) -> Iterator[tuple[Extent, tuple[Decimal, ...]]]:
        """Those of `between` that are more than a numeral, such as `2.5M` and `thirty`."""
        for worded in self._worded_between(start, end):
            if readings := self._read_worded(worded, ANY_NUMBER):
                yield _with_extent(readings)

    def any(self) -> bool:
        numerals = self._numerals()
        in_digits = any(self._read_numeral(at, at + len(numeral), ANY_NUMBER) for at, numeral in numerals)
        return in_digits or any(self._text[each.start].isdigit() for each in self._worded)

    def find(self, number: Decimal, asked: NumberFormat, *, padded: bool = True) -> Matches:
        """`padded` says whether a print such as `007` counts."""
        found = self._find_numerals(number, asked, padded) | self._find_worded(number, asked, padded)
        if not number:
            return found | Matches(list(self._dashes), self._dashes.get)
        if not asked.is_money and number == number.to_integral_value() and 1000 <= number <= 9999:
            return found | self._dates.find_year(int(number))
        return found

    def has_inner_comma_at(self, offset: int) -> bool:
        """Whether the comma there groups a number's digits or marks its decimals."""
        for run in _RUN.finditer(self._text, max(0, offset - 32), offset + 32):
            if run.start() < offset < run.end():
                return not self._is_row(*run.span()) and stands_alone(self._text, *run.span())
        return False

    def is_part_of_a_number(self, start: int, end: int) -> bool:
        """Whether a scale or a no-break space makes more of the digits there, or they are raised."""
        is_grouped = _AFTER_A_GROUP.match(self._text, start) or _FURTHER_GROUP.match(self._text, end)
        return bool(is_grouped) or self._is_worded_at(start) or self._text.endswith(RAISED, 0, start)

    def is_in_doubt(self, start: int, end: int) -> bool:
        """Whether this is a print such as `480¹²`, in a document that doesn't say which reading is meant."""
        worded = self._worded_at(end - 1) if RAISED in self._text[start:end] else None
        return worded is not None and worded.is_in_doubt and worded.start >= start

    def _find_numerals(self, number: Decimal, asked: NumberFormat, padded: bool) -> Matches:
        digits = _digits_of(number)
        wanted = {shifted(number.copy_abs(), -shift): shift for shift in sorted(self._reader.shifts(asked))}

        def shifts_needed(numeral: str) -> set[int]:
            if _significant_digits(numeral) != digits or (is_padded(numeral) and not padded):
                return set()
            return {wanted[each] if number else 0 for each in self._magnitudes(numeral) if each in wanted}

        starts, ends = offsets(), offsets()
        needed: dict[str, set[int]] = {}  # A number that is printed a million times is spelled in a few ways.
        filed = iter(self._drawers.get(hash(digits) % DRAWERS, ()))
        for start, end in zip(filed, filed, strict=True):
            numeral = self._text[start:end]
            if numeral not in needed:
                needed[numeral] = shifts_needed(numeral)
            if not (shifts := needed[numeral]):
                continue
            # Citing goes by how many candidates a value has, so not every 20 may be one for 0.2.
            if 0 not in shifts and shifts.isdisjoint(
                self._reader.shifts_at((start, end), self._magnitudes(numeral), asked)
            ):
                continue
            if starts and starts[-1] == start:  # In a row, `5,00` is 5 both whole and by its first cell.
                ends[-1] = end
            else:
                starts.append(start)
                ends.append(end)

        def confirm(start: int) -> Extent | None:
            return self._read_numeral(start, ends[bisect_left(starts, start)], asked).get(number)

        return Matches(starts, confirm)

    def _find_worded(self, number: Decimal, asked: NumberFormat, padded: bool) -> Matches:
        extents = {}
        for worded in self._worded_by_digits.get(_digits_of(number), ()):
            is_left_out = not padded and _PADDED_BOXES.match(self._text, worded.start)
            if not is_left_out and (extent := self._read_worded(worded, asked).get(number)):
                extents[worded.start] = extent
        return Matches(list(extents), extents.get)

    def _read_numeral(self, start: int, end: int, asked: NumberFormat) -> Readings:
        text = self._text
        is_alone = stands_alone(text, start, end, may_be_padded=asked.is_quantity)
        if not (is_alone or (not asked.is_money and is_in_ratio(text, start, end))):
            return {}
        if (end - start <= 4 and self._dates.is_worded_at(start)) or self._is_worded_at(start):
            return {}
        magnitudes = self._magnitudes(text[start:end])
        return self._reader.read((start, end), magnitudes, asked) if magnitudes else {}

    def _read_worded(self, worded: WordedNumber, asked: NumberFormat) -> Readings:
        if not worded.magnitudes:
            return {}
        extent = (worded.start, worded.end)
        return self._reader.read(extent, worded.magnitudes, asked, is_worded=worded.has_its_scale)

    def _worded_between(self, start: int, end: int) -> list[WordedNumber]:
        starts = self._worded_starts
        return self._worded[bisect_left(starts, start) : bisect_left(starts, end)]

    def _is_worded_at(self, offset: int) -> bool:
        worded = self._worded_at(offset)
        return worded is not None and worded.is_certain

    def _worded_at(self, offset: int) -> WordedNumber | None:
        index = bisect_right(self._worded_starts, offset) - 1
        return self._worded[index] if index >= 0 and offset < self._worded[index].end else None

    def _magnitudes(self, numeral: str) -> tuple[Decimal, ...]:
        readings = magnitudes(numeral, self._conventions.decimal_mark)
        return magnitudes(numeral, self._own_decimal_mark) if len(readings) > 1 else readings

    @cached_property
    def _own_decimal_mark(self) -> str | None:
        return own_decimal_mark(self._text)

    @cached_property
    def _text(self) -> str:
        """The folded text, with the same offsets, and with separators that are easier to read."""
        return with_semicolons_in_tables(_with_apostrophes_in_numbers(self._folded))

    @cached_property
    def _reader(self) -> NumberReader:
        return NumberReader(self._text, self._folded, self._dates, self._conventions.locale)

    @cached_property
    def _worded(self) -> list[WordedNumber]:
        """In order. The `million` of `5 million` is no number of its own, so none overlaps another."""
        text, locale = self._text, self._conventions.locale
        scaled = ScaledNumbers(self._folded, text, locale, self._magnitudes)
        found: list[WordedNumber] = []
        raised = RaisedDigits(text, self._dates, self._magnitudes)
        in_digits = (with_exponents(text), with_powers_of_ten(text), raised, scaled)
        for each in merge(
            *in_digits, spelt_numbers(text, locale), zero_words(text), key=lambda each: each[:2]
        ):
            if not found or each.start >= found[-1].end:
                found.append(each)
        return found

    @cached_property
    def _worded_starts(self) -> list[int]:
        return [each.start for each in self._worded]

    @cached_property
    def _worded_by_digits(self) -> dict[str, list[WordedNumber]]:
        filed = defaultdict(list)
        for worded in merge(self._worded, self._boxed):
            for digits in set(map(_digits_of, worded.magnitudes)):
                filed[digits].append(worded)
        return filed

    @cached_property
    def _boxed(self) -> list[WordedNumber]:
        """`1 4 0 3` is evidence for 1403. It may as well be a row of four numbers, and states those."""
        found = []
        for start, end, joined in boxed_in(self._text):
            if readings := self._magnitudes(joined):
                found.append(WordedNumber(start, end, readings, has_its_scale=False))
        return found

    @cached_property
    def _dashes(self) -> dict[int, Extent]:
        return {extent[0]: extent for extent in dashes(self._text)}

    @cached_property
    def _drawers(self) -> dict[int, Offsets]:
        """The start and the end of each numeral, in order, under a hash of its significant digits."""
        drawers = defaultdict[int, Offsets](offsets)
        for start, numeral in self._numerals():
            drawer = drawers[hash(_significant_digits(numeral)) % DRAWERS]
            drawer.append(start)
            drawer.append(start + len(numeral))
        return drawers

    def _numerals(self, first: int = 0, last: int = sys.maxsize) -> Iterator[tuple[int, str]]:
        """Each numeral with its start, in order. They overlap where a print can be divided in two ways."""
        spaced_ones = _SPACED.finditer(self._text, first, last)
        spaced = next(spaced_ones, None)
        swallowed_until = 0  # A spaced numeral that can only be one number has no runs of its own.
        for start, run, is_cell in self._runs(first, last):
            while spaced and spaced.start() <= start:
                as_one, as_several = _spaced_readings(spaced, self._conventions)
                if as_one:
                    yield spaced.start(), spaced[0]
                if not as_several:
                    swallowed_until = spaced.end()
                spaced = next(spaced_ones, None)
            if is_cell or start >= swallowed_until:
                yield start, run

    def _runs(self, first: int, last: int) -> Iterator[tuple[int, str, bool]]:
        """Each run of digits and marks. Where its commas may divide cells, those follow, marked as cells."""
        for match in _RUN.finditer(self._text, first, last):
            start, run = match.start(), match[0]
            yield start, run, False
            if "," in run and self._is_row(start, match.end()):
                for cell in run.split(","):
                    yield start, cell, True
                    start += len(cell) + 1

    def _is_row(self, start: int, end: int) -> bool:
        """Whether the run's commas may divide cells: it is no number, or touches another bare comma."""
        text = self._text
        return bool(
            not NUMERAL.fullmatch(text, start, end)
            or _BARE_COMMA_BEFORE.match(text, start)
            or _BARE_COMMA_AFTER.match(text, end)
        )


def _with_extent(readings: Readings) -> tuple[Extent, tuple[Decimal, ...]]:
    """The stretch that shows all the values, and those."""
    starts, ends = zip(*readings.values(), strict=True)
    return (min(starts), max(ends)), tuple(readings)


def _digits_of(number: Decimal) -> str:
    """Its significant ones."""
    return "".join(map(str, number.as_tuple().digits)).strip("0")


def _significant_digits(numeral: str) -> str:
    """The same for `1,250.00` and `1250`, whatever the locale."""
    return (numeral if numeral.isdigit() else numeral.translate(_SEPARATORS)).strip("0")


def _spaced_readings(spaced: re.Match[str], conventions: Conventions) -> tuple[bool, bool]:
    """Whether a print such as `2 150.00` may be one number, and whether it may be a quantity and a price."""
    numeral = spaced[0]
    if " 0" in numeral:
        return True, False
    if _multiplies_out(spaced):
        return False, True
    if "," in numeral:
        return True, conventions.group_mark == "."
    return conventions.group_mark != "," or numeral.count(" ") > 1, True


def _multiplies_out(spaced: re.Match[str]) -> bool:
    """In `2 140,00 280,00`, the next number shows that it is a quantity and a price."""
    quantity, *prices = spaced[0].split(" ")
    following = _NEXT_AMOUNT.match(spaced.string, spaced.end())
    if len(prices) != 1 or not following:
        return False
    return any(
        int(quantity) * price in magnitudes(following[1], None) for price in magnitudes(prices[0], None)
    )


def _with_apostrophes_in_numbers(folded: Folded) -> str:
    """A no-break or thin space is there to hold a number together, so it groups digits as `'` does."""
    if not any(space in folded.original for space in _BINDING_SPACES):
        return folded.text

    def replace(gap: re.Match[str]) -> str:
        return gap[1] + "'" if folded.span((gap.end(1), gap.end())).text in _BINDING_SPACES else gap[0]

    return _BEFORE_A_GROUP.sub(replace, folded.text)
