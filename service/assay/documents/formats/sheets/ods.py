"""OpenDocument spreadsheets. A row or a cell may stand for a million like it, which cost nothing if empty."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any
from zipfile import ZipFile

from lxml import etree  # type: ignore[import-untyped]

from assay.documents.document import UnreadableDocument
from assay.documents.formats.sheets.anchors import NOWHERE, PIXEL
from assay.documents.formats.sheets.cells import UNKNOWN, Cell, Missing, Style, Value, shown_runs
from assay.documents.formats.sheets.conditions import comparing
from assay.documents.formats.sheets.controls import References
from assay.documents.formats.sheets.dates import serial_of
from assay.documents.formats.sheets.grid import LOWEST_ROW, Area, Label, Rule, Sheet
from assay.documents.formats.sheets.number_formats import MOMENT
from assay.documents.formats.sheets.numbers import number_of
from assay.documents.formats.sheets.ods_drawings import Drawings, anchor_of, area_at
from assay.documents.formats.sheets.ods_styles import (
    DRAW,
    LOCAL_CURRENCY,
    OFFICE,
    STYLE,
    TABLE,
    TEXT,
    Styles,
    length_of,
)
from assay.documents.formats.sheets.writing import pieces_of
from assay.documents.pieces import Piece

_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_MANIFEST = "{urn:oasis:names:tc:opendocument:xmlns:manifest:1.0}"
_MAX_COPIES = 500_000
_USUAL_FORMATS = {"percentage": "0.##########%", "date": MOMENT, "time": "[hh]:mm:ss"}
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_FIGURE = re.compile(r"[-\d\s.,()\[\]]")
_ADDRESSES = re.compile(r"(?:'[^']*'|\S)+")
_OWN_CELL = re.compile(r"\[\.(\$?[A-Z]+\$?\d+)\]")
_OWN_VALUE = re.compile(r"^(?:of:)?(?:cell-content(?:\(\)|-is-))?")
_CONDITION = re.compile(r"([a-z-]+)(?:\((.*)\))?")


def read_ods(archive: ZipFile) -> Iterator[Piece]:
    for sheet in _Book(archive).shown_sheets():
        yield from pieces_of(sheet)


class _Book:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        manifest, styles = self._root("META-INF/manifest.xml"), Styles()
        if manifest.find(f".//{_MANIFEST}encryption-data") is not None:
            raise UnreadableDocument("The workbook is encrypted. Remove its password.")
        types = {
            each.get(f"{_MANIFEST}full-path"): each.get(f"{_MANIFEST}media-type", "") for each in manifest
        }
        shared = self._root("styles.xml")
        # A page's header has styles of its own, whose names the sheets use for others.
        self._page_styles = Styles()
        for each in shared.iterchildren(f"{OFFICE}styles", f"{OFFICE}automatic-styles"):
            styles.add(each)
            self._page_styles.add(each)
        self._pages = {each.get(f"{STYLE}name"): each for each in shared.iter(f"{STYLE}master-page")}
        self._styles, self._drawings = styles, Drawings(archive, types, styles)
        self._copies = 0

    def shown_sheets(self) -> list[Sheet]:
        sheets: dict[str, Sheet] = {}
        shown, table = [], None
        kinds = (f"{TABLE}table{each}" for each in ("", "-column", "-row"))
        tags = (*kinds, f"{OFFICE}automatic-styles", f"{OFFICE}forms")
        with self._archive.open("content.xml") as source:
            for _, element in etree.iterparse(source, tag=tags, resolve_entities=False):
                if element.tag == f"{OFFICE}automatic-styles":
                    self._styles.add(element)
                elif element.tag == f"{OFFICE}forms":
                    self._drawings.add_forms(element)
                elif (own := _sheet_of(element)) is not None:
                    table = table or _Table(own, self._styles, self._drawings)
                    if element.tag == f"{TABLE}table-column":
                        table.add_column(element)
                    elif element.tag == f"{TABLE}table-row":
                        self._copies += table.add_row(element, _MAX_COPIES - self._copies)
                        element.clear()
                    else:
                        properties = self._styles.properties("table", element.get(f"{TABLE}style-name"))
                        sheet = sheets[table.sheet.name] = table.finish(element)
                        if properties.get(f"{TABLE}display") != "false":
                            self._add_margins(sheet, properties.get(f"{STYLE}master-page-name", "Default"))
                            shown.append(sheet)
                        table = None
        self._drawings.add_drop_downs(References({}, sheets, sheets.__getitem__))
        return shown

    def _root(self, name: str) -> Any:
        """An empty element if there is no such part."""
        if name not in self._archive.namelist():
            return etree.Element("missing")
        return etree.fromstring(self._archive.read(name), etree.XMLParser(resolve_entities=False))

    def _add_margins(self, sheet: Sheet, page_name: str) -> None:
        for margin in self._pages.get(page_name, ()):
            if margin.get(f"{STYLE}display") == "false":
                continue
            texts = sheet.headers if str(margin.tag).startswith(f"{STYLE}header") else sheet.footers
            for region in margin.findall(f"{STYLE}*") or [margin]:
                texts.append(shown_runs(self._page_styles.runs(region.findall(f"{TEXT}p"), sheet.name)))


class _Table:
    """Makes a sheet from its columns and rows, as they come."""

    def __init__(self, element: Any, styles: Styles, drawings: Drawings) -> None:
        self.sheet = Sheet(element.get(f"{TABLE}name", ""))
        self._styles, self._drawings = styles, drawings
        self._row = 0
        self._column_ends: list[int] = []
        self._column_styles: list[str | None] = []
        self._conditional: dict[str, list[Area]] = defaultdict(list)
        """The cells of each style that holds conditional formats."""

    def add_column(self, column: Any) -> None:
        start = self._column_ends[-1] if self._column_ends else 0
        end = start + _count(column, "number-columns-repeated")
        self._column_ends.append(end)
        self._column_styles.append(column.get(f"{TABLE}default-cell-style-name"))
        if self._is_hidden(column, "table-column", "column-width", least=PIXEL):
            self.sheet.hidden_columns.append(range(start, end))

    def add_row(self, row: Any, copies_left: int) -> int:
        """Gives how many cells it made by repeating others."""
        rows = range(self._row, self._row + _count(row, "number-rows-repeated"))
        self._row = rows.stop
        is_hidden = self._is_hidden(row, "table-row", "row-height", least=LOWEST_ROW * PIXEL * 4 // 3)
        if is_hidden:
            self.sheet.hidden_rows.append(rows)
        copies, last, columns = 0, 0, range(0)
        for element in row.iterchildren(f"{TABLE}table-cell", f"{TABLE}covered-table-cell"):
            columns = range(columns.stop, columns.stop + _count(element, "number-columns-repeated"))
            height, width = _count(element, "number-rows-spanned"), _count(element, "number-columns-spanned")
            if height * width > 1:
                top, left = rows.start, columns.start
                self.sheet.merged.append(Area(top, left, top + height - 1, left + width - 1))
            if not is_hidden and len(element):
                self._add_drawn(element, rows.start, columns.start)
            if (value := self._value(element)) != "":
                copies += len(rows) * len(columns) - 1
                _require_few(copies, copies_left)
                self._fill_in(value, element, rows, columns)
                last = columns.stop
            elif len(columns) == 1 and element.get(f"{TABLE}style-name"):  # An empty cell of a ruled table.
                last = columns.stop
        if rows.start in self.sheet.rows:
            self.sheet.widths |= dict.fromkeys(rows, last)
        return copies

    def finish(self, table: Any) -> Sheet:
        for shape in table.iterfind(f"{TABLE}shapes/{DRAW}*"):
            self._drawings.add(self.sheet, shape, NOWHERE)
        for group in table.iterfind(f"{_CALC}conditional-formats/*"):
            addresses = _ADDRESSES.findall(group.get(f"{_CALC}target-range-address", ""))
            if areas := tuple(filter(None, map(area_at, addresses))):
                self.sheet.rules += (self._rule(each, areas) for each in group)
        if not self.sheet.rules:  # LibreOffice writes them both ways, and other programs only in styles.
            for name, cells in self._conditional.items():
                areas = tuple(cells)
                self.sheet.rules += (self._rule(each, areas) for each in self._styles.conditions(name))
        return self.sheet

    def _is_hidden(self, element: Any, family: str, size: str, *, least: int) -> bool:
        properties = self._styles.properties(family, element.get(f"{TABLE}style-name"))
        length = length_of(properties.get(f"{STYLE}{size}"))
        is_fitted = properties.get(f"{STYLE}use-optimal-{size}") == "true"
        is_shut = length is not None and length < least and not is_fitted
        return is_shut or element.get(f"{TABLE}visibility", "visible") != "visible"

    def _add_drawn(self, cell: Any, row: int, column: int) -> None:
        for shape in cell.iterchildren(f"{DRAW}*"):
            self._drawings.add(self.sheet, shape, anchor_of(shape, row, column))
        for note in cell.iterchildren(f"{OFFICE}annotation"):
            if note.get(f"{OFFICE}display") == "true":
                runs = self._styles.runs(note.findall(f"{TEXT}p"))
                self.sheet.shapes.append(Label(row, column, shown_runs(runs)))

    def _fill_in(self, value: Value, element: Any, rows: range, columns: range) -> None:
        name = element.get(f"{TABLE}style-name") or element.getparent().get(f"{TABLE}default-cell-style-name")
        usual = Style(_USUAL_FORMATS.get(element.get(f"{OFFICE}value-type")))
        for column in columns:
            own_name = name or self._column_style(column)
            style = self._styles.of("table-cell", own_name)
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

    def _value(self, cell: Any) -> Value:
        kind = "string" if cell.get(f"{_CALC}value-type") == "error" else cell.get(f"{OFFICE}value-type")
        stored = cell.get(f"{OFFICE}{kind}-value") or cell.get(f"{OFFICE}value")
        match kind if stored else None:
            case "float" | "percentage" | "currency":
                return number_of(stored)
            case "date":
                return serial_of(stored)
            case "time":
                return _days(stored)
            case "boolean":
                return bool(stored.lower() == "true")
        runs = self._styles.runs(list(cell.iterchildren(f"{TEXT}p", f"{TEXT}h")))
        if not runs and cell.get(f"{TABLE}formula") and not kind and cell.find(f"{TEXT}p") is None:
            return Missing.RESULT
        # The paragraphs hold the text as its format shows it, and the attribute holds it bare.
        return cell.get(f"{OFFICE}string-value") or runs or ""

    def _rule(self, rule: Any, areas: tuple[Area, ...]) -> Rule:
        settings = {name.rpartition("}")[2]: value for name, value in rule.items()}
        origin = area_at(settings.get("base-cell-address", "")) or areas[0]
        if rule.tag in (f"{_CALC}color-scale", f"{_CALC}data-bar"):
            return Rule(areas, Style(fill=UNKNOWN), "TRUE", origin[:2])
        style = self._styles.change(settings.get("apply-style-name", ""))
        formula = _formula(settings.get("value") or settings.get("condition", ""))
        return Rule(areas, style, formula, origin[:2], is_final=True)


def _sheet_of(element: Any) -> Any:
    """The sheet that a row or a column is in, or that it is. `None` for a table within a shape."""
    table = element if element.tag == f"{TABLE}table" else next(element.iterancestors(f"{TABLE}table"), None)
    return table if table is not None and table.getparent().tag == f"{OFFICE}spreadsheet" else None


def _count(element: Any, name: str) -> int:
    return max(int(element.get(f"{TABLE}{name}", 1)), 1)


def _require_few(copies: int, limit: int) -> None:
    if copies > limit:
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


def _formula(condition: str) -> str | None:
    """A condition such as `>5` or `formula-is([.$D2]="void")`, as Excel writes it."""
    condition = _OWN_CELL.sub(r"\1", _OWN_VALUE.sub("", condition)).replace(";", ",")
    named = _CONDITION.fullmatch(condition)
    if named is None:
        return f"@{condition.replace('!=', '<>')}"
    match named[1]:
        case "formula-is" | "is-true-formula":
            return named[2]
        case "between" | "not-between":
            return comparing(named[1].replace("-b", "B"), (named[2] or "").split(","))
        case "contains-text":
            return f"NOT(ISERROR(SEARCH({named[2]},@)))"
        case "is-error":
            return "ISERROR(@)"
    return None
