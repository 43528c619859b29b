"""An XLSX workbook's sheets, and the cells in them."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import column_index_from_string

from assay.documents.document import UnreadableDocument
from assay.documents.formats.office.drawingml.palette import Palette
from assay.documents.formats.office.figures.dates import MAC_EPOCH, USUAL_EPOCH, is_date
from assay.documents.formats.office.figures.numbers import number_of
from assay.documents.formats.office.figures.sections import GENERAL, first_section
from assay.documents.formats.office.markup import attribute, child, integer, is_true
from assay.documents.formats.office.package import PackagePart
from assay.documents.formats.office.runs import SMALLEST_SIZE
from assay.documents.formats.office.sheets.built_in import MOMENT
from assay.documents.formats.office.sheets.cells import Cell, Missing, Span, Style, Value, serial_of
from assay.documents.formats.office.sheets.controls import References
from assay.documents.formats.office.sheets.grid import Place, Sheet
from assay.documents.formats.office.sheets.xlsx.layout import read_layout
from assay.documents.formats.office.sheets.xlsx.styles import Stylesheet, decoded


class Worksheet(NamedTuple):
    sheet: Sheet
    part: PackagePart
    root: Element
    """All but its rows."""
    rich_cells: list[tuple[Place, int]]
    """The place and the index of each value that is kept elsewhere, as a picture in a cell is."""
    row_styles: set[Style]
    """Those that are given to whole rows."""


class Book:
    def __init__(self, main: PackagePart) -> None:
        self._main = main
        self.palette = Palette(self._root_of("theme"), {})
        self.styles = Stylesheet(self._root_of("styles"), self.palette)
        self._epoch = MAC_EPOCH if is_true(attribute(main.root, "workbookPr", "date1904")) else USUAL_EPOCH
        self._strings = list(self._shared_strings())
        self._listed = {decoded(each.get("name", "")): each for each in main.root.iterfind("sheets/sheet")}
        self.shown_names = dict.fromkeys(name for name, each in self._listed.items() if _is_shown(each))
        """In the order of their tabs."""
        names = {each.get("name", ""): each.text or "" for each in main.root.iter("definedName")}
        self.references = References(names, self._listed, lambda name: self.read(name).sheet)

    def read(self, name: str) -> Worksheet:
        if (part := self._main.linked(self._listed[name].get("r:id"))) is None:
            raise UnreadableDocument("A sheet is missing from the file. Save or download it again.")
        worksheet = Worksheet(Sheet(name, self._epoch), part, Element(""), [], set())
        number, is_past_cells = -1, False  # A control's anchor, which comes later, has a `row` too.
        for element in part.stream():
            is_past_cells = is_past_cells or element.tag == "sheetData"
            if element.tag == "row" and not is_past_cells:
                number = integer(element.get("r"), number + 2) - 1
                self._read_row(element, number, worksheet)
                element.clear()
        root = element
        child(root, "sheetData").clear()
        read_layout(worksheet.sheet, root, part, self.styles)
        return worksheet._replace(root=root)

    @cached_property
    def cell_pictures(self) -> dict[int, PackagePart | None]:
        """Each picture that is placed in a cell, by the index in `Worksheet.rich_cells`."""
        if (listing := self._main.related("richValueRel")) is None:
            return {}
        pictures = [listing.linked(each.get("r:id")) for each in listing.root]
        keys = [[key.get("n") for key in each] for each in self._root_of("rdRichValueStructure")]
        values = [
            dict(zip(keys[integer(each.get("s"))], each.iterfind("v"), strict=False))
            for each in self._root_of("rdRichValue").iterfind("rv")
        ]
        metadata = self._root_of("sheetMetadata")
        blocks = [values[integer(each.get("i"))] for each in metadata.iterfind("futureMetadata//rvb")]
        found = {}
        for index, each in enumerate(metadata.iterfind("valueMetadata/bk/rc")):
            if (number := blocks[integer(each.get("v"))].get("_rvRel:LocalImageIdentifier")) is not None:
                found[index] = pictures[integer(number.text)]
        return found

    def _part_of(self, kind: str) -> PackagePart | None:
        return self._main.related(kind) or self._main.package.find(f"xl/{kind}.xml")

    def _root_of(self, kind: str) -> Element:
        part = self._part_of(kind)
        return part.root if part else Element(kind)

    def _shared_strings(self) -> Iterator[str | tuple[Span, ...]]:
        part = self._part_of("sharedStrings")
        for element in part.stream() if part else ():
            if element.tag == "si":
                yield self.styles.text(element)
                element.clear()

    def _read_row(self, row: Element, number: int, worksheet: Worksheet) -> None:
        sheet, column = worksheet.sheet, -1
        if is_true(row.get("hidden")) or float(row.get("ht") or SMALLEST_SIZE) < SMALLEST_SIZE:
            sheet.hidden_rows.append(range(number, number + 1))
        if is_true(row.get("customFormat")):
            worksheet.row_styles.add(self.styles.of_cell(row.get("s", "0")))
        for element in row.findall("c"):
            letters = element.get("r", "").rstrip("0123456789$").lstrip("$")
            column = column_index_from_string(letters) - 1 if letters else column + 1
            value, style = self._value(element), self.styles.of_cell(element.get("s", "0"))
            if element.get("t") == "d" and not is_date(first_section(style.number_format or GENERAL).code):
                style = style._replace(number_format=MOMENT)
            if index := element.get("vm"):
                worksheet.rich_cells.append(((number, column), int(index) - 1))
            if value != "" or style.fill:  # An empty cell's fill shows through a text box.
                sheet.put(number, column, Cell(value, style))
        sheet.widths[number] = column + 1

    def _value(self, cell: Element) -> Value:
        if (string := cell.find("is")) is not None:
            return self.styles.text(string)
        kind, stored = cell.get("t", "n"), cell.findtext("v")
        if not stored or (kind != "str" and stored.isspace()):
            return Missing.RESULT if cell.find("f") is not None and (kind == "n" or stored is None) else ""
        match kind:
            case "n":
                return number_of(stored)
            case "s":
                return self._strings[int(stored)]
            case "b":
                return is_true(stored.strip().lower())
            case "d":
                serial = serial_of(stored)
                return serial if serial < 1 else serial - Decimal((self._epoch - USUAL_EPOCH).days)
        return decoded(stored)


def _is_shown(listed: Element) -> bool:
    return listed.get("state", "visible") == "visible"
