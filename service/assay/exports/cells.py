"""One value as the XML of a workbook's cell (ECMA-376, part 1, 18.3.1.4), with the styles that cells use.

A cell has a type, and no cell is given a formula. So text such as `=1+1` or `007` needs no guard: it is text.
"""

import math
import re
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import IntEnum, StrEnum
from typing import TypeAlias
from xml.sax.saxutils import escape

from assay.contracts.meanings import EXACT

Value: TypeAlias = bool | int | Decimal | str | date | datetime | None
"""A `datetime` with a zone must be in UTC."""

LONGEST_TEXT = 32_767
"""What Excel allows in a cell, counted in UTF-16 units."""
_MOST_DIGITS = 15
"""A spreadsheet's numbers are doubles. It shows this many digits, and turns any further ones into zeros."""
_NINES = (9,) * (_MOST_DIGITS - 1)
_MOST_DECIMALS = 20
_DAY_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001 (A spreadsheet's times have no zone.)
# Excel takes 1900 for a leap year and LibreOffice doesn't, so they count days alike only from here.
_FIRST_DAY = date(1900, 3, 1)
_DAY = timedelta(days=1)
_NOT_XML = "\x00-\x08\x0b-\x1f\ufffe\uffff"
"""What XML can't hold or would change. Each is written as an escape, such as `_x0001_`."""
# So is the start of anything that would be read as an escape. The next escape's underscore would end it too.
_UNWRITABLE = re.compile(f"[{_NOT_XML}]|_(?=x[0-9A-Fa-f]{{1,4}}[_{_NOT_XML}])")
_NEEDS_CARE = re.compile(f"[{_NOT_XML}<>&]|_x")

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


class Style(IntEnum):
    HEADING = 1
    TEXT = 2
    MARKED = 3
    DATE = 4
    SECONDS = 5
    MILLISECONDS = 6
    UTC = 7
    NUMBER = 8  # With no decimals. Each of the next styles shows one more.


class Misfit(StrEnum):
    """Why a cell can't hold a value as what it is, in the words that the reader gets."""

    DIGITS = "A spreadsheet keeps 15 digits, so longer numbers are written as text. SUM leaves them out."
    EARLY = "Dates before March 1900 are written as text."
    FINE = "Times with parts of a millisecond are written as text."
    LONG = (
        "A cell holds 32,767 characters, so longer texts are cut short. The sheet Long texts has them whole."
    )


def fitted(number: Decimal) -> Decimal:
    """Without the last zeros of its fraction, if there are more of them than a cell can show."""
    if misfit_of(number) is None:
        return number
    shorter = number.normalize(EXACT)
    return number if misfit_of(shorter) else shorter


def misfit_of(value: Value) -> Misfit | None:
    if isinstance(value, str):
        is_long = len(value) > LONGEST_TEXT // 2 and len(value.encode("utf-16-le")) > 2 * LONGEST_TEXT
        return Misfit.LONG if is_long else None
    if isinstance(value, int):
        return Misfit.DIGITS if abs(value) >= 10**_MOST_DIGITS else None
    if isinstance(value, Decimal):
        # The last zeros of a fraction take no room, since the cell's style shows them.
        _, digits, exponent = value.normalize(EXACT).as_tuple()
        zeros, decimals = max(int(exponent), 0), -int(value.as_tuple().exponent)
        # LibreOffice shows 9999999999999.99 as 10000000000000.00, though it has only 15 digits.
        is_rounded_up = decimals > 0 and value.as_tuple().digits[: _MOST_DIGITS - 1] == _NINES
        is_long = len(digits) + zeros > _MOST_DIGITS or decimals > _MOST_DECIMALS
        return Misfit.DIGITS if is_long or is_rounded_up else None
    if isinstance(value, datetime):
        return Misfit.FINE if value.microsecond % 1000 else misfit_of(value.date())
    return Misfit.EARLY if value is not None and value < _FIRST_DAY else None


def cell(at: str, value: Value) -> str:
    """For a value that has no misfit. A number shows the decimals that it was written with: `7400.10`."""
    if isinstance(value, str):
        return text_cell(at, value, Style.TEXT)
    if isinstance(value, bool):
        return f'<c r="{at}" t="b"><v>{value:d}</v></c>'
    if isinstance(value, int):
        return _number_cell(at, value, Style.NUMBER)
    if isinstance(value, Decimal):
        decimals = max(-int(value.as_tuple().exponent), 0)
        return _number_cell(at, f"{value:f}", Style.NUMBER + decimals)
    if isinstance(value, datetime):
        local = Style.MILLISECONDS if value.microsecond else Style.SECONDS
        days = (value.replace(tzinfo=None) - _DAY_ZERO) / _DAY
        if not days.is_integer():  # The nearest double may be too early, and LibreOffice then drops a second.
            days = math.nextafter(days, math.inf)
        return _number_cell(at, days, Style.UTC if value.tzinfo else local)
    return "" if value is None else _number_cell(at, (value - _DAY_ZERO.date()).days, Style.DATE)


def text_cell(at: str, text: str, style: Style) -> str:
    """The text stands in the cell itself, since the usual table of shared strings would grow in memory."""
    return f'<c r="{at}" s="{style:d}" t="inlineStr"><is><t xml:space="preserve">{escaped(text)}</t></is></c>'


def escaped(text: str) -> str:
    if not _NEEDS_CARE.search(text):
        return text
    return escape(_UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text))


def _number_cell(at: str, number: object, style: int) -> str:
    return f'<c r="{at}" s="{style:d}"><v>{number}</v></c>'


def styles() -> str:
    """The style sheet, whose formats are in the order of `Style`."""
    seconds = r"yyyy\-mm\-dd\ hh:mm:ss"
    codes = [r"yyyy\-mm\-dd", seconds, f"{seconds}.000", f"{seconds}.000&quot; UTC&quot;", "0"]
    codes += ["0." + "0" * decimals for decimals in range(1, _MOST_DECIMALS + 1)]
    numbered = list(enumerate(codes, 164))  # Lower numbers are built in: 0 is General, and 49 is text.
    # Each has a number format, a font and a fill.
    formats = [(0, 0, 0), (49, 1, 0), (49, 0, 0), (49, 0, 2), *((number, 0, 0) for number, _ in numbered)]
    font = '<sz val="11"/><name val="Calibri"/>'
    return "".join(
        [
            f'<styleSheet xmlns="{MAIN}"><numFmts count="{len(codes)}">',
            *(f'<numFmt numFmtId="{number}" formatCode="{code}"/>' for number, code in numbered),
            f'</numFmts><fonts count="2"><font>{font}</font><font><b/>{font}</font></fonts>',
            '<fills count="3"><fill><patternFill patternType="none"/></fill>',
            '<fill><patternFill patternType="gray125"/></fill>',
            '<fill><patternFill patternType="solid"><fgColor rgb="FFFFE9A8"/></patternFill></fill></fills>',
            '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>',
            '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>',
            f'<cellXfs count="{len(formats)}">',
            *(
                f'<xf numFmtId="{number}" fontId="{font_id}" fillId="{fill_id}" borderId="0" xfId="0" '
                'applyNumberFormat="1" applyFont="1" applyFill="1"/>'
                for number, font_id, fill_id in formats
            ),
            '</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>',
            "</styleSheet>",
        ]
    )
