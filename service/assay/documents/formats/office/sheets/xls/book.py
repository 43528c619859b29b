"""An XLS workbook as xlrd opens it, with the records that xlrd passes over. [MS-XLS] describes those."""

import io
from collections.abc import Iterator
from struct import unpack_from
from typing import Any

import xlrd  # type: ignore[import-untyped]
from xlrd.biffh import bofcodes, error_text_from_code, unpack_unicode  # type: ignore[import-untyped]
from xlrd.formula import FMLA_TYPE_COND_FMT, decompile_formula  # type: ignore[import-untyped]

from assay.documents.document import UnreadableDocument
from assay.documents.formats.office.blocks import Box
from assay.documents.formats.office.colours import BLACK, VARIED, WHITE, Colour, Paint
from assay.documents.formats.office.figures.dates import MAC_EPOCH, USUAL_EPOCH
from assay.documents.formats.office.figures.numbers import number_of
from assay.documents.formats.office.runs import SMALLEST_SIZE
from assay.documents.formats.office.sheets.built_in import NUMBER_FORMATS
from assay.documents.formats.office.sheets.cells import PLAIN, Cell, Span, Style, Value
from assay.documents.formats.office.sheets.controls import References
from assay.documents.formats.office.sheets.grid import Area, Sheet
from assay.documents.formats.office.sheets.xls.charts import CHART_RECORDS, chart_blocks

CONTINUE = 0x3C
_END, _SHEET = 0x0A, 0x85
_SHOWN_CHART_SHEET = b"\0\2"
_SYSTEM_COLOURS = {0x40: BLACK, 0x41: WHITE, 0x7FFF: BLACK}
_SOLID = 1
_TWIPS = 20  # To a point.


class Book:
    def __init__(self, content: bytes) -> None:
        try:
            self._book = xlrd.open_workbook(
                file_contents=content,
                formatting_info=True,
                on_demand=True,
                ragged_rows=True,
                logfile=io.StringIO(),
            )
        except xlrd.XLRDError as error:
            if "encrypted" in str(error):
                raise UnreadableDocument("The workbook is encrypted. Remove its password.") from error
            raise
        self.is_97 = self._book.biff_version >= 80
        """Whether it is from Excel 97 or later, whose records differ from those before."""
        self.encoding: str = self._book.encoding
        self._fonts = dict(enumerate(map(self._font, self._book.font_list)))
        self._styles = dict(enumerate(map(self._style, self._book.xf_list)))
        self._indexes = {name: index for index, name in enumerate(self._book.sheet_names())}
        names = {each.name: each.result.text for each in self._book.name_obj_list if each.result}
        self.references = References(names, self._indexes, lambda name: self._read(self._indexes[name]))

    def shown_sheets(self) -> Iterator[tuple[Sheet, list[tuple[int, bytes]]]]:
        """Each with its records."""
        for index in range(self._book.nsheets):
            if not self._book._sheet_visibility[index]:
                yield self._read(index), list(self.records(self._book._sh_abs_posn[index]))

    def chart_sheets(self) -> Iterator[Sheet]:
        """Those that hold a chart in place of cells."""
        for kind, data in self.records():
            if self.is_97 and kind == _SHEET and data[4:6] == _SHOWN_CHART_SHEET:
                records = self.records(self._book.base + unpack_from("<I", data)[0])
                sheet = Sheet(unpack_unicode(data, 6, lenlen=1))
                sheet.enclosed.append(Box(chart_blocks(sheet, list(records), self.is_shown)))
                yield sheet

    def is_shown(self, number: int) -> bool:
        """Whether the sheet that formulas name by this number is in this workbook, and not hidden."""
        index, _ = xlrd.formula.get_externsheet_local_range(self._book, number)
        return bool(index >= 0 and not self._book._sheet_visibility[index])

    def records(self, start: int | None = None) -> Iterator[tuple[int, bytes]]:
        """The type and content of each. Of a chart, only a few kinds. With no `start`, the workbook's own."""
        stream, position, depth = self._book.mem or b"", self._book.base if start is None else start, 0
        while position + 4 <= len(stream):
            kind, length = unpack_from("<HH", stream, position)
            position += 4 + length
            depth += (kind in bofcodes) - (kind == _END)
            if not depth:
                return
            if depth == 1 or kind in CHART_RECORDS:
                yield kind, stream[position - length : position]

    def colour(self, index: int) -> Paint:
        rgb = self._book.colour_map.get(index)
        return Colour(*rgb) if rgb else _SYSTEM_COLOURS.get(index, VARIED)

    def spans(self, text: str, changes: list[tuple[int, int]]) -> tuple[Span, ...]:
        """`changes` are the offsets at which fonts start, in units of UTF-16."""
        units = text.encode("utf-16-le", "replace")
        starts = [(0, -1), *sorted(changes)]
        ends = [*(start for start, _ in starts[1:]), len(units)]
        return tuple(
            Span(units[2 * start : 2 * end].decode("utf-16-le", "replace"), self._fonts.get(font, PLAIN))
            for (start, font), end in zip(starts, ends, strict=True)
            if start < end
        )

    def formula(self, tokens: bytes, row: int = 0, column: int = 0) -> str:
        """As it is typed in that cell, or `?` if xlrd can't tell."""
        try:
            text = decompile_formula(self._book, tokens, len(tokens), FMLA_TYPE_COND_FMT, row, column)
        except (xlrd.formula.FormulaError, xlrd.XLRDError, AssertionError, IndexError):
            return "?"
        return str(text or "?")

    def _font(self, font: Any) -> Style:
        return Style(
            colour=self.colour(font.colour_index),
            is_struck=bool(font.struck_out),
            is_raised=font.escapement == 1,
            is_blank=0 < font.height < SMALLEST_SIZE * _TWIPS,
        )

    def _style(self, style: Any) -> Style:
        pattern, fill = style.background.fill_pattern, None
        if pattern:
            fill = self.colour(style.background.pattern_colour_index) if pattern == _SOLID else VARIED
        own = self._book.format_map.get(style.format_key)
        number_format = (own and own.format_str) or NUMBER_FORMATS.get(style.format_key)
        return self._fonts.get(style.font_index, PLAIN)._replace(number_format=number_format, fill=fill)

    def _read(self, index: int) -> Sheet:
        source = self._book.sheet_by_index(index)
        sheet = Sheet(source.name, MAC_EPOCH if self._book.datemode else USUAL_EPOCH)
        sheet.shows_zeros = bool(source.show_zero_values)
        for row in range(source.nrows):
            sheet.widths[row] = source.row_len(row)
            for column, kind in enumerate(source.row_types(row)):
                if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    style = self._styles.get(source.cell_xf_index(row, column), PLAIN)
                    sheet.put(row, column, Cell(self._value(source, row, column), style))
        for row, each in source.rowinfo_map.items():
            # Some programs give the height of a row that they leave to Excel as 0.
            if each.hidden or (each.height_mismatch and each.height < SMALLEST_SIZE * _TWIPS):
                sheet.hidden_rows.append(range(row, row + 1))
        for column, each in source.colinfo_map.items():
            if each.hidden or not each.width:
                sheet.hidden_columns.append(range(column, column + 1))
        sheet.merged += (Area(top, left, end - 1, stop - 1) for top, end, left, stop in source.merged_cells)
        if self._book.on_demand:
            self._book.unload_sheet(index)
        return sheet

    def _value(self, source: Any, row: int, column: int) -> Value:
        value = source.cell_value(row, column)
        match source.cell_type(row, column):
            case xlrd.XL_CELL_TEXT:
                changes = source.rich_text_runlist_map.get((row, column))
                return self.spans(value, changes) if changes else str(value)
            case xlrd.XL_CELL_BOOLEAN:
                return bool(value)
            case xlrd.XL_CELL_ERROR:
                return str(error_text_from_code.get(value, "#N/A"))
        return number_of(value)
