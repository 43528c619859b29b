"""From a cell to a field's value."""

import re
from collections.abc import Hashable
from datetime import date
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache
from typing import Final

import regex

from assay.checks.places.lists.grid import Grid
from assay.contracts.shapes import Text
from assay.documents.lines import has_digits
from assay.evidence.folding import fold
from assay.evidence.notations.asked import NumberFormat
from assay.evidence.numerals import AMBIGUOUS
from assay.evidence.quotes import format_of
from assay.jsonvalues import Json
from assay.readers.table.fields import Field
from assay.readers.table.search.cells import Cell, Look, figure_of


class Unfit(Enum):
    UNFIT = auto()


UNFIT: Final = Unfit.UNFIT
"""In place of a value, for a cell that can't be its field's, as `see below` can't be an amount."""

_YES_OR_NO = {
    "true": True,
    "yes": True,
    "y": True,
    "☒": True,
    "false": False,
    "no": False,
    "n": False,
    "☐": False,
}
_PATTERN_SECONDS = 0.1
_CELLS_KEPT = 1_024
_FIRST_NUMBER = re.compile(r"\d+")
_NO_UNIT = re.compile(r"[\d\s.,'’()+–−-]")
_NUMERAL = re.compile(r"\d[\d.,]*\d")


class Notation(Enum):
    """Which of two readings a column's cells have, where the document leaves that open."""

    USUAL = auto()
    ISO_DAY_FIRST = auto()
    ISO_MONTH_FIRST = auto()
    FRACTION = auto()  # 20% is 0.2.
    GROUPED = auto()  # 1.150 is 1150.
    CREDITS_NEGATIVE = auto()  # `86.62 CR` is -86.62.
    DEBITS_NEGATIVE = auto()


_SIDE_OF_NOTATION = {Notation.CREDITS_NEGATIVE: "CR", Notation.DEBITS_NEGATIVE: "DR"}


def notations_for(field: Field) -> list[Notation]:
    if field.is_number:
        return [Notation.USUAL, Notation.FRACTION, Notation.GROUPED, *_SIDE_OF_NOTATION]
    return [
        Notation.USUAL,
        *([] if field.shape.is_choice else [Notation.ISO_DAY_FIRST, Notation.ISO_MONTH_FIRST]),
    ]


def side_of(cell: Cell) -> str:
    """`CR` or `DR`, if the cell ends with that."""
    side = cell.text.rstrip(".")[-2:].upper()
    return side if side in _SIDE_OF_NOTATION.values() else ""


class Values:
    """A cell is read as evidence is, so the document's own conventions and the contract's locale hold."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        # A cell is tried for each field that it may hold, and in each notation.
        self._numbers_in = lru_cache(maxsize=_CELLS_KEPT)(self._read_numbers)

    def of(self, cell: Cell | None, field: Field, notation: Notation = Notation.USUAL) -> Json | Unfit:
        if cell is None:
            return None
        if cell.look is Look.NOTHING and not (field.is_needed and not field.is_number):
            return None
        if field.is_number:
            return self._number(cell, field, notation)
        if field.shape.is_choice:
            return _member(cell.text, field)
        if field.wants_iso_date or notation in (Notation.ISO_DAY_FIRST, Notation.ISO_MONTH_FIRST):
            return self._date(cell, notation)
        return cell.text if _suits(cell.text, field) else UNFIT

    def form_of(self, cell: Cell | None, field: Field) -> Hashable:
        """What in a figure's print may change its value: a unit, a side, or having two readings."""
        if cell and cell.look is Look.DATE and field.wants_iso_date:
            return len(self._days(cell)) > 1
        if cell is None or not field.is_number or cell.look is not Look.NUMBER:
            return None
        unit = _NO_UNIT.sub("", cell.text)
        return unit, not field.is_integer and _is_ambiguous(cell) and self._has_two_sizes(cell, field)

    def _has_two_sizes(self, cell: Cell, field: Field) -> bool:
        return len({abs(each) for each in self._readings(cell, field)}) > 1

    def _readings(self, cell: Cell, field: Field) -> list[Decimal]:
        return self._numbers_in(cell.start, cell.end, field.number_format)

    def _read_numbers(self, start: int, end: int, asked: NumberFormat) -> list[Decimal]:
        start, end = map(self._grid.folded_offset, (start, end))
        found = self._grid.printed.numbers_between(start, end, asked)
        text = self._grid.printed.folded.text
        # A cell may be the start of a longer numeral, where a space was lost or may group thousands.
        within = [(extent, own) for extent, own in found if not has_digits(text[end : extent[1]])]
        # Elsewhere `1 250` may be two numbers. In one cell it is one, so the first at its longest is taken.
        return list(min(within, key=lambda each: (each[0][0], -each[0][1]))[1]) if within else []

    def _number(self, cell: Cell, field: Field, notation: Notation) -> Json | Unfit:
        rough = figure_of(cell.text.lstrip("xX× "))  # A count may be written `x2`.
        if rough is None:
            return UNFIT
        readings = self._readings(cell, field) or [rough]
        if side_of(cell) == _SIDE_OF_NOTATION.get(notation):
            readings = [-abs(each) for each in readings]
        if field.is_integer:
            readings = [each for each in readings if each == each.to_integral_value()]
        if not readings:
            return UNFIT
        number = min(readings, key=lambda each: _cost(each, rough, cell, field, notation))
        return int(number) if field.is_integer or number.as_tuple().exponent == 0 else number

    def _date(self, cell: Cell, notation: Notation) -> Json | Unfit:
        days = self._days(cell)
        first = _FIRST_NUMBER.search(cell.text)
        if len(days) > 1 and first:
            is_month_first = notation is Notation.ISO_MONTH_FIRST
            days = (
                tuple(day for day in days if int(first[0]) == (day.month if is_month_first else day.day))
                or days
            )
        return days[0].isoformat() if days else UNFIT

    def _days(self, cell: Cell) -> tuple[date, ...]:
        found = list(self._grid.printed.dates_between(*map(self._grid.folded_offset, (cell.start, cell.end))))
        return found[0][1] if len(found) == 1 else ()


def _cost(number: Decimal, rough: Decimal, cell: Cell, field: Field, notation: Notation) -> tuple[bool, ...]:
    """What speaks against one reading of a cell, the weightiest first. The index's order settles the rest."""
    is_negative = rough < 0 and not field.number_format.is_taken_off
    is_negative = is_negative or side_of(cell) == _SIDE_OF_NOTATION.get(notation)
    has_another_sign = (number < 0) != is_negative and not (field.number_format.debit_sign and rough >= 0)
    if "%" in cell.text:
        return has_another_sign, (abs(number) == abs(rough)) == (notation is Notation.FRACTION)
    # No currency has three decimals but a few dinars, so 12.500 is twelve thousand five hundred.
    is_grouped = (field.number_format.is_money or notation is Notation.GROUPED) and _is_ambiguous(cell)
    return has_another_sign, is_grouped and abs(number) < abs(rough)


def _is_ambiguous(cell: Cell) -> bool:
    numeral = _NUMERAL.search(cell.text)
    return numeral is not None and bool(AMBIGUOUS.fullmatch(numeral[0]))


def _member(text: str, field: Field) -> Json | Unfit:
    """The choice that the cell spells, case and punctuation aside."""
    choices = field.shape.choices
    if any(isinstance(each, bool) for each in choices):
        return _YES_OR_NO.get(text.casefold(), UNFIT)
    for choice in choices:
        if choice is not None and _letters(str(choice)) == _letters(text):
            return choice
    return UNFIT


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text))) or text


def _suits(text: str, field: Field) -> bool:
    """Whether the text is the field's value as it stands. A time, say, would have to be written otherwise."""
    if format_of(field.shape) in ("date-time", "time", "duration"):
        return False
    for variant in field.shape.variants:
        if isinstance(variant, Text) and variant.min_length <= len(text) <= (variant.max_length or len(text)):
            try:
                if not variant.pattern or regex.search(variant.pattern, text, timeout=_PATTERN_SECONDS):
                    return True
            except (TimeoutError, regex.error):
                return False
    return False
