"""An OpenDocument sheet's cells. One may stand for a million like it, which cost nothing if empty."""

import re
from bisect import bisect_right
from collections import defaultdict
from decimal import Decimal
from xml.etree.ElementTree import Element

from assay.documents.document import UnreadableDocument
from assay.documents.formats.office.figures.numbers import number_of
from assay.documents.formats.office.markup import child, is_true, points
from assay.documents.formats.office.opendocument.shapes import SHAPES
from assay.documents.formats.office.opendocument.tables import repeats
from assay.documents.formats.office.runs import SMALLEST_SIZE
from assay.documents.formats.office.sheets.anchors import NOWHERE, PIXEL, Anchor
from assay.documents.formats.office.sheets.built_in import MOMENT
from assay.documents.formats.office.sheets.cells import Cell, Missing, Style, Value, serial_of
from assay.documents.formats.office.sheets.grid import Area, Sheet
from assay.documents.formats.office.sheets.ods.drawings import anchor_of
from assay.documents.formats.office.sheets.ods.number_styles import LOCAL_CURRENCY
from assay.documents.formats.office.sheets.ods.rules import rules_of
from assay.documents.formats.office.sheets.ods.styles import CellStyles

_MAX_COPIES = 500_000
_USUAL_FORMATS = {"percentage": "0.##########%", "date": MOMENT, "time": "[hh]:mm:ss"}
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_FIGURE = re.compile(r"[-\d\s.,()\[\]]")


class SheetMaker:
    """Makes a sheet from its columns and rows, as they come."""

    def __init__(self, styles: CellStyles) -> None:
        self.sheet = Sheet("")
        self.style: str | None = None
        self.drawn: list[tuple[Element, Anchor]] = []
        """Its shapes, and the notes that stay open."""
        self._styles = styles
        self._row = 0
        self._column_ends: list[int] = []
        self._column_styles: list[str | None] = []
        self._conditional: dict[str, list[Area]] = defaultdict(list)
        """The cells of each style that holds conditional formats."""

    def add_column(self, column: Element) -> None:
        start = self._column_ends[-1] if self._column_ends else 0
        end = start + repeats(column, "columns")
        self._column_ends.append(end)
        self._column_styles.append(column.get("default-cell-style-name"))
        if self._is_hidden(column, "table-column", "column-width", least=PIXEL):
            self.sheet.hidden_columns.append(range(start, end))

    def add_row(self, row: Element, copies_before: int) -> int:
        """Gives how many cells it made by repeating others."""
        rows = range(self._row, self._row + repeats(row, "rows"))
        self._row = rows.stop
        is_hidden = self._is_hidden(row, "table-row", "row-height", least=SMALLEST_SIZE)
        if is_hidden:
            self.sheet.hidden_rows.append(rows)
        copies, last, columns = 0, 0, range(0)
        for element in row:
            columns = range(columns.stop, columns.stop + repeats(element, "columns"))
            height, width = (
                int(element.get("number-rows-spanned", 1)),
                int(element.get("number-columns-spanned", 1)),
            )
            if height * width > 1:
                top, left = rows.start, columns.start
                self.sheet.merged.append(Area(top, left, top + height - 1, left + width - 1))
            if not is_hidden and len(element):
                self._add_drawn(element, rows.start, columns.start)
            name = element.get("style-name") or row.get("default-cell-style-name")
            if (value := self._value(element, name or self._column_style(columns.start))) != "":
                copies += len(rows) * len(columns) - 1
                _require_few(copies_before + copies)
                self._fill_in(value, element, name, rows, columns)
                last = columns.stop
            elif len(columns) == 1 and element.get("style-name"):  # An empty cell of a ruled table.
                last = columns.stop
        if rows.start in self.sheet.rows:
            self.sheet.widths |= dict.fromkeys(rows, last)
        return copies

    def finish(self, table: Element) -> None:
        self.sheet.name, self.style = table.get("name", ""), table.get("style-name")
        self.drawn += ((shape, NOWHERE) for shape in child(table, "shapes"))
        self.sheet.rules += rules_of(table, self._conditional, self._styles)

    def _is_hidden(self, element: Element, family: str, size: str, *, least: float) -> bool:
        stated = self._styles.all.properties(family, element.get("style-name"), family)
        is_shut = points(stated.get(size), default=least) < least and not is_true(
            stated.get(f"use-optimal-{size}")
        )
        return is_shut or element.get("visibility", "visible") != "visible"

    def _add_drawn(self, cell: Element, row: int, column: int) -> None:
        for each in cell:
            if (
                each.tag in SHAPES
                or each.tag == "a"
                or (each.tag == "annotation" and is_true(each.get("display")))
            ):
                self.drawn.append((each, anchor_of(each, row, column)))

    def _fill_in(self, value: Value, element: Element, name: str | None, rows: range, columns: range) -> None:
        usual = Style(_USUAL_FORMATS.get(element.get("value-type", "")))
        for column in columns:
            own_name = name or self._column_style(column)
            style = self._styles.of(own_name)
            if self._styles.conditions(own_name):
                self._conditional[own_name].append(Area(rows.start, column, rows.stop - 1, column))
            if usual.number_format and style.number_format in (None, "General"):
                style = usual.over(style)
            if style.number_format and LOCAL_CURRENCY in style.number_format:
                symbol = _FIGURE.sub("", "".join(element.itertext()))[:5]
                style = style._replace(number_format=style.number_format.replace(LOCAL_CURRENCY, symbol))
            for row in rows:
                self.sheet.put(row, column, Cell(value, style))

    def _column_style(self, column: int) -> str:
        index = bisect_right(self._column_ends, column)
        return (index < len(self._column_styles) and self._column_styles[index]) or "Default"

    def _value(self, cell: Element, style: str) -> Value:
        kind = cell.get("value-type")  # LibreOffice adds a second, which wins. It differs only for an error.
        stored = cell.get(f"{kind}-value") or cell.get("value", "")
        match kind if stored else None:
            case "float" | "percentage" | "currency":
                return number_of(stored)
            case "date":
                return serial_of(stored)
            case "time":
                return _days(stored)
            case "boolean":
                return is_true(stored.lower())
        if cell.get("formula") and not kind and cell.find("p") is None:
            return Missing.RESULT
        # The paragraphs hold the text as its format shows it, and the attribute holds it bare.
        return cell.get("string-value") or self._styles.text(cell, style)


def _require_few(copies: int) -> None:
    if copies > _MAX_COPIES:
        raise UnreadableDocument(
            f"The workbook repeats its values into over {_MAX_COPIES:,} cells. "
            "Remove the rows and columns that aren't needed."
        )


def _days(duration: str) -> Decimal:
    """From `PT36H30M00S`."""
    found = _DURATION.fullmatch(duration)
    if found is None:
        raise ValueError(duration)
    days, hours, minutes, seconds = map(float, found.groups("0")[1:])
    return number_of((-1 if found[1] else 1) * (days + hours / 24 + minutes / 1440 + seconds / 86400))
