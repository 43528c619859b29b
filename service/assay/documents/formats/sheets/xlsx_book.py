"""An XLSX workbook's sheets: their cells, and what hides or restyles those."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple
from zipfile import ZipFile

from lxml import etree  # type: ignore[import-untyped]
from openpyxl.utils.cell import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from assay.documents.formats.sheets.cells import PLAIN, UNKNOWN, Cell, Missing, Run, Style, Value
from assay.documents.formats.sheets.conditions import comparing
from assay.documents.formats.sheets.controls import References
from assay.documents.formats.sheets.dates import is_date, serial_of
from assay.documents.formats.sheets.grid import LOWEST_ROW, WHOLE_SHEET, Area, Rule, Sheet, area_of
from assay.documents.formats.sheets.margins import margin_texts
from assay.documents.formats.sheets.number_formats import GENERAL, MOMENT, first_section
from assay.documents.formats.sheets.numbers import number_of
from assay.documents.formats.sheets.xlsx_parts import Parts, is_on, name_of
from assay.documents.formats.sheets.xlsx_styles import Styles, decoded

_NARROWEST_COLUMN = 0.1  # In characters: less than a pixel.
_PALE_TABLE = re.compile(r"TableStyle(?:Light|Medium)\d+")


class Worksheet(NamedTuple):
    sheet: Sheet
    part: str
    root: Any
    """All but its rows."""
    rich_cells: list[tuple[int, int, int]]
    """The row, column and index of each value that is kept elsewhere, as a picture in a cell is."""
    row_styles: set[Style]
    """Those that are given to whole rows."""


class Book:
    def __init__(self, archive: ZipFile) -> None:
        self.parts = Parts(archive)
        self.part = next(iter(self.parts.linked("", "officeDocument")), "xl/workbook.xml")
        self._root = self.parts.root(self.part)
        self.styles = Styles(self.root_of("styles"), self.root_of("theme"))
        self._epoch = MAC_EPOCH if is_on(self._root.find("{*}workbookPr"), "date1904") else WINDOWS_EPOCH
        self._strings = list(self._shared_strings())
        self._listed = {each.get("name", ""): each for each in self._root.iterfind("{*}sheets/{*}sheet")}
        names = {each.get("name", ""): each.text or "" for each in self._root.iter("{*}definedName")}
        self.references = References(names, self._listed, lambda name: self._read(name).sheet)

    def shown_sheets(self) -> Iterator[Worksheet]:
        for name, listed in self._listed.items():
            if listed.get("state", "visible") == "visible":
                yield self._read(name)

    def root_of(self, kind: str) -> Any:
        """Of one of the workbook's own parts. It is an empty element if there is no such part."""
        part = self._part_of(kind)
        return self.parts.root(part) if part else etree.Element(kind)

    @cached_property
    def cell_pictures(self) -> dict[int, str]:
        """The part of each picture that is placed in a cell, by the index in `Worksheet.rich_cells`."""
        listings = self.parts.linked(self.part, "richValueRel")
        pictures = [self.parts.target(part, each) for part in listings for each in self.parts.root(part)]
        keys = [[key.get("n") for key in each] for each in self.root_of("rdRichValueStructure")]
        values = [
            dict(zip(keys[int(each.get("s"))], each.iterfind("{*}v"), strict=False))
            for each in self.root_of("rdRichValue").iterfind("{*}rv")
        ]
        metadata = self.root_of("sheetMetadata")
        blocks = [values[int(each.get("i"))] for each in metadata.iterfind("{*}futureMetadata//{*}rvb")]
        found = {}
        for index, each in enumerate(metadata.iterfind("{*}valueMetadata/{*}bk/{*}rc")):
            number = blocks[int(each.get("v"))].get("_rvRel:LocalImageIdentifier") if pictures else None
            if number is not None and (picture := pictures[int(number.text)]):
                found[index] = picture
        return found

    def _part_of(self, kind: str) -> str | None:
        usual = f"xl/{kind}.xml"
        return next(iter(self.parts.linked(self.part, kind)), usual if usual in self.parts else None)

    def _shared_strings(self) -> Iterator[str | tuple[Run, ...]]:
        if part := self._part_of("sharedStrings"):
            with self.parts.open(part) as source:
                for _, string in etree.iterparse(source, tag="{*}si", resolve_entities=False):
                    yield self.styles.text(string)
                    string.clear()

    def _read(self, name: str) -> Worksheet:
        part = self.parts.target(self.part, self._listed[name])
        if part is None:
            raise KeyError(name)
        worksheet = Worksheet(Sheet(decoded(name), self._epoch), part, None, [], set())
        with self.parts.open(part) as source:
            events, number = etree.iterparse(source, tag="{*}row", resolve_entities=False), -1
            for _, row in events:
                if name_of(row.getparent()) == "sheetData":  # A control's anchor has a `row` too.
                    number = int(float(row.get("r"))) - 1 if row.get("r") else number + 1
                    self._read_row(row, number, worksheet)
                    row.clear()
        root, sheet = events.root, worksheet.sheet
        for rows in root.findall("{*}sheetData"):
            root.remove(rows)
        _read_layout(root, sheet)
        sheet.rules += self._rules(root)
        sheet.painted.extend(self._painted(part, root))
        return worksheet._replace(root=root)

    def _read_row(self, row: Any, number: int, worksheet: Worksheet) -> None:
        sheet, column = worksheet.sheet, -1
        if is_on(row, "hidden") or float(row.get("ht") or LOWEST_ROW) < LOWEST_ROW:
            sheet.hidden_rows.append(range(number, number + 1))
        if is_on(row, "customFormat"):
            worksheet.row_styles.add(self.styles.of_cell(row.get("s", "0")))
        for element in row.iterchildren("{*}c"):
            letters = element.get("r", "").rstrip("0123456789$").lstrip("$")
            column = column_index_from_string(letters) - 1 if letters else column + 1
            value, style = self._value(element), self.styles.of_cell(element.get("s", "0"))
            if element.get("t") == "d" and not is_date(first_section(style.number_format or GENERAL).code):
                style = style._replace(number_format=MOMENT)
            if index := element.get("vm"):
                worksheet.rich_cells.append((number, column, int(index) - 1))
            if value != "" or style.fill:  # An empty cell's fill shows through a text box.
                sheet.put(number, column, Cell(value, style))
        sheet.widths[number] = column + 1

    def _value(self, cell: Any) -> Value:
        children = {name_of(child): child for child in cell}
        if "is" in children:
            return self.styles.text(children["is"])
        kind, stored = cell.get("t", "n"), children["v"].text if "v" in children else None
        if not stored or (kind != "str" and stored.isspace()):
            return Missing.RESULT if "f" in children and (kind == "n" or "v" not in children) else ""
        match kind:
            case "n":
                return number_of(stored)
            case "s":
                return self._strings[int(stored)]
            case "b":
                return stored.strip().lower() in ("1", "true")
            case "d":
                serial = serial_of(stored)
                return serial if serial < 1 else serial - Decimal((self._epoch - WINDOWS_EPOCH).days)
        return decoded(stored)

    def _rules(self, root: Any) -> list[Rule]:
        ranked = []
        for group in root.iter("{*}conditionalFormatting"):  # Those of an extension too.
            references = (group.get("sqref") or group.findtext("{*}sqref", "")).split()
            if not (areas := tuple(filter(None, map(area_of, references)))):
                continue
            origin = (min(area.top for area in areas), min(area.left for area in areas))
            for each in group.iterfind("{*}cfRule"):
                style, formula = self._effect(each)
                rule = Rule(areas, style, formula, origin, is_final=is_on(each, "stopIfTrue"))
                ranked.append((int(each.get("priority", 0)), rule))
        return [rule for _, rule in sorted(ranked, key=lambda pair: pair[0])]

    def _effect(self, rule: Any) -> tuple[Style, str | None]:
        """What a rule changes, and when."""
        for scale in rule.iterchildren("{*}colorScale", "{*}dataBar", "{*}iconSet"):
            if not is_on(scale, "showValue", default=True):
                return Style(number_format=";;;@"), "TRUE"
            return PLAIN if name_of(scale) == "iconSet" else Style(fill=UNKNOWN), "TRUE"
        own = rule.find("{*}dxf")
        style = self.styles.of_rule(rule.get("dxfId", "")) if own is None else self.styles.change(own)
        formulas = [each.text or "" for each in rule.iterchildren("{*}formula", "{*}f")]
        if rule.get("type") == "cellIs":
            return style, comparing(rule.get("operator", "equal"), formulas)
        return style, next(iter(formulas), None)

    def _painted(self, part: str, root: Any) -> Iterator[Area]:
        if root.find("{*}picture") is not None:  # The sheet's background.
            yield WHOLE_SHEET
        for pivot in self.parts.linked(part, "pivotTable"):
            for location in self.parts.root(pivot).iterfind("{*}location"):
                yield from filter(None, [area_of(location.get("ref", ""))])
        for table in self.parts.linked(part, "table"):
            yield from _painted_by(self.parts.root(table))


def _painted_by(table: Any) -> Iterator[Area]:
    """Where a table's style may be dark. Excel's own styles are named in a file, but not described."""
    area, style = area_of(table.get("ref", "")), table.find("{*}tableStyleInfo[@name]")
    if area is None or style is None:
        return
    if not _PALE_TABLE.fullmatch(style.get("name")):
        yield area
        return
    if table.get("headerRowCount") != "0":
        yield area._replace(bottom=area.top)
    if table.get("totalsRowCount", "0") != "0":
        yield area._replace(top=area.bottom)
    if is_on(style, "showFirstColumn"):
        yield area._replace(right=area.left)
    if is_on(style, "showLastColumn"):
        yield area._replace(left=area.right)


def _read_layout(root: Any, sheet: Sheet) -> None:
    sheet.shows_zeros = is_on(root.find("{*}sheetViews/{*}sheetView"), "showZeros", default=True)
    for each in root.iterfind("{*}cols/{*}col"):
        if is_on(each, "hidden") or float(each.get("width") or 1) < _NARROWEST_COLUMN:
            sheet.hidden_columns.append(range(int(each.get("min")) - 1, int(each.get("max"))))
    for each in root.iterfind("{*}mergeCells/{*}mergeCell"):
        sheet.merged += filter(None, [area_of(each.get("ref", ""))])
    for margins in root.iterfind("{*}headerFooter"):
        kinds = {"first": is_on(margins, "differentFirst"), "odd": True}
        kinds["even"] = is_on(margins, "differentOddEven")
        for kind in filter(kinds.get, kinds):
            sheet.headers += margin_texts(decoded(margins.findtext(f"{{*}}{kind}Header", "")), sheet.name)
            sheet.footers += margin_texts(decoded(margins.findtext(f"{{*}}{kind}Footer", "")), sheet.name)
