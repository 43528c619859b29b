"""The values that a printed number is evidence for, given what stands around it and what a field asks."""

import re
from decimal import Decimal
from typing import TypeAlias

from assay.evidence.dates import Dates
from assay.evidence.folding import Folded, fold
from assay.evidence.matches import Extent
from assay.evidence.naming import Term
from assay.evidence.notations.asked import NumberFormat, Percentages
from assay.evidence.notations.captions import Captions
from assay.evidence.notations.ranges import high_end_after
from assay.evidence.notations.sides import Sides
from assay.evidence.notations.sums import shifted
from assay.evidence.numerals import rises, signs

Readings: TypeAlias = dict[Decimal, Extent]
"""Each value with the extent that shows it, which takes in its sign. The plainest comes first."""

_PERCENT = fold("per ?cent|pct|prozent|pour ?cent|por ?ciento|por cento|per cento|procent|persen|процент\\w*")
_PERCENT_AFTER = re.compile(
    rf"\)? ?(?:[%٪]|(?:{_PERCENT})\b|(?P<mille>‰)|(?P<points>(?:bps|basis points?)\b))"
)
_PERCENT_BEFORE = re.compile(r"(?<=%)(?<![0-9]%)(?<![0-9] %)")  # As in Turkish.
_PERCENT_IN_A_LABEL = re.compile(r"%(?<![0-9]%)(?<![0-9] %)")
_SPACED_MINUS = re.compile(r"(?:(?<=[\t|;])|(?<=  ))- \S")
_LABEL_REACH = 2000  # Characters, which is room for the rows of a table under its heading.
_PARTS_OF_ONE = (-2, -3, -4)  # Percent, per mille and basis points, as powers of ten.
_LARGEST_IN_ITS_UNITS = 100_000  # Nobody prints so many millions, so such an amount is not in millions.


class NumberReader:
    def __init__(self, text: str, folded: Folded, dates: Dates, locale: str | None) -> None:
        self._text = text
        self._captions = Captions(text, locale)
        self._sides = Sides(text, folded, dates)

    def shifts(self, asked: NumberFormat) -> set[int]:
        """The powers of ten by which a reading may differ from its print."""
        shifts = {0, -asked.exponent} | {each - asked.exponent for each in self._captions.exponents}
        return shifts if asked.percentages is Percentages.AS_PRINTED else shifts.union(_PARTS_OF_ONE)

    def read(
        self, extent: Extent, magnitudes: tuple[Decimal, ...], asked: NumberFormat, *, is_worded: bool = False
    ) -> Readings:
        shifts = self.shifts_at(extent, magnitudes, asked, is_worded=is_worded)
        if len(magnitudes) > 1 and not is_worded and self._captions.scale_of(*extent):
            magnitudes = (max(magnitudes),)  # A table in thousands doesn't show three decimals of them.
        readings: Readings = {}
        for sign, signed_extent in self._signs(extent, asked).items():
            for shift in shifts:
                for magnitude in magnitudes:
                    number = shifted(magnitude, shift)
                    readings.setdefault(
                        number.copy_negate() if sign < 0 and number else number, signed_extent
                    )
        return readings

    def shifts_at(
        self, extent: Extent, magnitudes: tuple[Decimal, ...], asked: NumberFormat, *, is_worded: bool = False
    ) -> tuple[int, ...]:
        """Those of `shifts` that hold for this print."""
        start, end = extent
        if (percent := self._percent_after(start, end)) or _PERCENT_BEFORE.match(self._text, start):
            fraction = -3 if percent and percent["mille"] else -4 if percent and percent["points"] else -2
            match asked.percentages:
                case Percentages.AS_PRINTED:
                    return (0,)
                case Percentages.AS_FRACTIONS:
                    return (fraction,)
                case Percentages.EITHER:
                    return 0, fraction
        if asked.percentages is Percentages.AS_FRACTIONS:
            is_labelled = _PERCENT_IN_A_LABEL.search(self._text, max(0, start - _LABEL_REACH), start)
            return (0, -2) if is_labelled else (0,)
        if not is_worded and (scale := self._captions.scale_of(start, end)):
            may_stay = asked.keeps_table_units or not scale.is_certain
            return (0, scale.exponent - asked.exponent) if may_stay else (scale.exponent - asked.exponent,)
        if not asked.exponent:
            return (0,)
        # With no scale beside it, a numeral may be in the field's units already: `Revenue 2.5`, `1250 ct`.
        if asked.exponent > 0:
            may_stay = not is_worded and (asked.exponent <= 3 or min(magnitudes) < _LARGEST_IN_ITS_UNITS)
        else:
            may_stay = self._text[start:end].isdigit()
        return (0, -asked.exponent) if may_stay else (-asked.exponent,)

    def _percent_after(self, start: int, end: int) -> re.Match[str] | None:
        """In `3-4%`, the 3 is a percentage too."""
        high = high_end_after(self._text, end)
        is_low_end = high and rises(self._text[start:end], high[1])
        return _PERCENT_AFTER.match(self._text, high.end() if high and is_low_end else end)

    def _signs(self, extent: Extent, asked: NumberFormat) -> dict[int, Extent]:
        printed = signs(self._text, *extent)
        if -1 in printed:
            if asked.is_taken_off and asked.debit_sign is None:
                return {-1: printed[-1], 1: extent}
            # Where a sign is asked for, brackets are one, and so is a dash that opens the amount's cell.
            is_bracketed = self._text[printed[-1][0]] == "(" and not self._text[slice(*extent)].isdigit()
            is_a_sign = is_bracketed or _SPACED_MINUS.match(self._text, printed[-1][0])
            if 1 not in printed or (is_a_sign and asked.debit_sign is not None):
                return {-1: printed[-1]}
        side = self._sides.of(*extent)
        if asked.debit_sign is None:
            return {**printed, -1: (extent[0], side.end)} if side and side.may_be_a_minus else printed
        side = side or self._sides.hinted(*extent)
        if side is None:
            return printed
        sign = asked.debit_sign if side.term is Term.DEBIT else -asked.debit_sign
        by_side = {sign or -1: (extent[0], side.end)}
        return by_side if sign and side.is_certain else printed | by_side
