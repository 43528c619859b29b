"""Excel workbooks: every sheet, with each number to the precision that its cell shows."""

import io
import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import IO, Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.xml.functions import fromstring

from assay.documents.document import UnreadableDocument
from assay.documents.lines import has_digits
from assay.documents.pieces import File, Piece, SparseRow, TextBlock, TextWriter, Unread, lined_up

_STYLES = "xl/styles.xml"
_LONGEST_FORMAT = 1_000  # Excel allows 255.
_EXCEL = Context(prec=15)
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^-\[\]]*+)[^\[\]]*+\]|([$€£¥₹])|\[[^\[\]]*+\]|[_*].')
_DIGITS = re.compile(r"([#0,]*[#0])(?:\.(0*)(#*))? ?(%?)")
_CODE_PART = re.compile(r'"([^"]*)"|\\(.)|([-() ])|0')
_CODE = re.compile(rf"(?:{_CODE_PART.pattern})+(?<=0)")


def read_workbook(file: File) -> Iterator[Piece]:
    _require_short_formats(file.content)
    for sheet in load_workbook(io.BytesIO(file.content), read_only=True).worksheets:
        with sheet._get_source() as source:  # type: ignore[attr-defined]
            parser = _Parser(source, sheet)
            rows = list(parser.filled_rows())
        if rows:
            hidden = "" if sheet.sheet_state == "visible" else " (hidden)"
            yield _written(f"Sheet: {sheet.title}{hidden}", rows)
        if parser.has_unsolved:
            yield Unread(
                f"Formulas in sheet “{sheet.title}” have no saved result. Open it in Excel and save it."
            )


def _written(title: str, rows: list[tuple[int, SparseRow]]) -> TextBlock:
    """A sheet is one table, until a row with no digits follows an empty row: that heads another."""
    writer = TextWriter()
    writer.add_line(title)
    previous = 0
    for (number, _), line in zip(rows, lined_up([row for _, row in rows]), strict=True):
        if number > previous + 1 and not has_digits(line):
            writer.end_table()
        writer.add_row(line)
        previous = number
    return writer.finish()


class _Parser(WorkSheetParser):
    """Gives only the rows and cells that the file has.

    openpyxl's `iter_rows` is built on this parser, and makes up every row and cell before the last. For one
    cell in XFD1048576, which a stray click can leave behind, that is a million rows.
    """

    def __init__(self, source: IO[bytes], sheet: Any) -> None:
        book = sheet.parent
        super().__init__(
            source,
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
        )
        self._sheet = sheet
        self.has_unsolved = False
        """Whether some formula so far has no saved result."""

    def filled_rows(self) -> Iterator[tuple[int, SparseRow]]:
        """Each with its number."""
        for number, cells in self.parse():
            texts = {}
            for cell in cells:
                if (text := _shown(ReadOnlyCell(self._sheet, **cell))).strip():
                    texts[cell["column"] - 1] = text
            if texts:
                yield number, SparseRow(texts, width=max(cell["column"] for cell in cells))

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell = super().parse_cell(element)
        if cell["value"] is None and cell["data_type"] == "n" and element.find(FORMULA_TAG) is not None:
            self.has_unsolved = True
        return cell


def _require_short_formats(content: bytes) -> None:
    """openpyxl takes quadratic time over the brackets in a number format, as soon as it opens the file."""
    with ZipFile(io.BytesIO(content)) as archive:
        if _STYLES not in archive.namelist():
            return
        styles = fromstring(archive.read(_STYLES))
    if any(len(each.get("formatCode", "")) > _LONGEST_FORMAT for each in styles.iter()):
        raise UnreadableDocument(
            f"A number format has over {_LONGEST_FORMAT:,} characters, so the workbook is damaged. "
            "Open it in Excel and save it."
        )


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
