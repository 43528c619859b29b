"""Excel workbooks: every sheet, with each number to the precision that its cell shows."""

import io
import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

from openpyxl import load_workbook

from assay.documents.pieces import File, Piece, Text, Unread, row_of

_EXCEL = Context(prec=15)
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^-\]]*)[^\]]*\]|([$€£¥₹])|\[[^\]]*\]|[_*].')
_DIGITS = re.compile(r"([#0,]*[#0])(?:\.(0*)(#*))? ?(%?)")
_CODE_PART = re.compile(r'"([^"]*)"|\\(.)|([-() ])|0')
_CODE = re.compile(rf"(?:{_CODE_PART.pattern})+(?<=0)")


def read_workbook(file: File) -> Iterator[Piece]:
    results, formulas = (
        load_workbook(io.BytesIO(file.content), read_only=True, data_only=data_only).worksheets
        for data_only in (True, False)
    )
    for sheet, written in zip(results, formulas, strict=True):
        lines, unsolved = [], 0
        for cells, sources in zip(_rows(sheet), _rows(written), strict=True):
            unsolved += sum(map(_is_unsolved, cells, sources))
            if (line := row_of(map(_shown, cells))).strip():
                lines.append(line)
        if lines:
            hidden = "" if sheet.sheet_state == "visible" else " (hidden)"
            yield Text("\n".join([f"Sheet: {sheet.title}{hidden}", *lines]))
        if unsolved:
            yield Unread(
                f"Formulas in sheet “{sheet.title}” have no saved result. Open it in Excel and save it."
            )


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # openpyxl stops at the stated size, which some programs get wrong.
    yield from sheet.iter_rows()


def _is_unsolved(result: Any, source: Any) -> bool:
    return bool(source.data_type == "f" and result.value is None and result.data_type == "n")


def _shown(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case bool(value):
            return str(value).upper()
        case int(value):
            return _number(Decimal(value), cell.number_format or "")
        case float(value):
            return _number(_EXCEL.create_decimal(repr(value)), cell.number_format or "")
        case datetime() as moment:
            return str(moment.date() if moment.time() == time() else moment.replace(microsecond=0))
        case timedelta() as duration:
            minutes, seconds = divmod(round(duration.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell.value)


def _number(number: Decimal, number_format: str) -> str:
    """Without grouping, so that no locale is needed to read it. A format's currency or unit follows it."""
    positive, _, others = number_format.partition(";")
    if number >= 0 and number == number.to_integral_value() and _CODE.fullmatch(positive):
        return _code(int(number), positive)
    digits = _DIGITS.fullmatch(_LITERAL.sub("", positive).strip())
    if digits is None:
        return f"{number.normalize(_WIDE):f}"
    whole, decimals, optional, percent = digits.groups("")
    places = Decimal(1).scaleb(-len(decimals + optional))
    rounded = _WIDE.quantize(number.scaleb(2 if percent else 0), places)
    rounded = rounded.normalize(_WIDE) if optional else rounded
    width = whole.count("0") + (rounded < 0) + (len(decimals) + 1 if decimals else 0)
    section = others.partition(";")[0] if number < 0 and others else positive
    unit = "".join(map("".join, _LITERAL.findall(section))).strip(" -(),")
    return f"{rounded:z0{width or 1}f}{percent} {unit}".rstrip()


def _code(number: int, number_format: str) -> str:
    """The digits in their places, under a format such as `"INV-"0000` or `000-000-0000`."""
    parts = [
        None if part[0] == "0" else "".join(part.groups("")) for part in _CODE_PART.finditer(number_format)
    ]
    places = parts.count(None)
    digits = f"{number:0{places}}"
    surplus = len(digits) - places
    filling = iter([digits[: surplus + 1], *digits[surplus + 1 :]])
    return "".join(next(filling) if part is None else part for part in parts)
