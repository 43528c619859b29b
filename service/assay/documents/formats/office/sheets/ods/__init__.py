"""OpenDocument spreadsheets. Their text, shapes and styles are those of `opendocument`."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from assay.documents.formats.office.markup import child, is_false
from assay.documents.formats.office.opendocument.styles import Styles
from assay.documents.formats.office.opendocument.text import TextReader
from assay.documents.formats.office.package import PackagePart
from assay.documents.formats.office.sheets.cells import shown_spans
from assay.documents.formats.office.sheets.controls import References
from assay.documents.formats.office.sheets.grid import Sheet
from assay.documents.formats.office.sheets.ods.drawings import Drawings
from assay.documents.formats.office.sheets.ods.styles import CellStyles, spans_in
from assay.documents.formats.office.sheets.ods.table import SheetMaker
from assay.documents.formats.office.sheets.writing import pieces_of
from assay.documents.pieces import Piece

_PRINTED_FIELDS = ("page-number", "page-count", "date", "time", "file-name", "title")


def read_ods(content: PackagePart) -> Iterator[Piece]:
    return pieces_of(_Book(content).shown_sheets())


class _Book:
    def __init__(self, content: PackagePart) -> None:
        self._content = content
        self._common = content.package.root_of("styles.xml")
        self._styles = CellStyles(content.package, Styles(self._common, Element("")))
        page_styles = Styles(self._common, child(self._common, "automatic-styles"))
        self._page_reader = TextReader(content.package, self._common, page_styles)
        self._pages = {each.get("name"): each for each in self._common.iterfind("master-styles/master-page")}

    def shown_sheets(self) -> list[Sheet]:
        tables, root = self._tables()
        shown = []
        for table in tables:
            stated = self._styles.all.properties
            if not is_false(stated("table", table.style, "table").get("display")):
                self._add_margins(
                    table.sheet, stated("table", table.style, "").get("master-page-name", "Default")
                )
                shown.append(table)
        sheets = {table.sheet.name: table.sheet for table in tables}
        reader = TextReader(self._content.package, root, self._styles.all)
        reader.shapes.shown_sheets = {table.sheet.name for table in shown}
        drawings = Drawings(reader, References({}, sheets, sheets.__getitem__))
        for table in shown:
            for element, anchor in table.drawn:
                drawings.add(table.sheet, element, anchor)
        return [table.sheet for table in shown]

    def _tables(self) -> tuple[list[SheetMaker], Element]:
        """With the root of the content, from which the rows are gone."""
        tables, table, copies = [], SheetMaker(self._styles), 0
        for element in self._content.stream():
            match element.tag:
                case "automatic-styles":
                    self._styles = CellStyles(self._content.package, Styles(self._common, element))
                    table = SheetMaker(self._styles)
                case "table-column":
                    table.add_column(element)
                case "table-row":
                    copies += table.add_row(element, copies)
                    element.clear()
                case "table":
                    table.finish(element)
                    tables.append(table)
                    table = SheetMaker(self._styles)
        return tables, element

    def _add_margins(self, sheet: Sheet, page_name: str) -> None:
        for margin in self._pages.get(page_name, ()):
            for each in margin.iter():
                if each.tag in (*_PRINTED_FIELDS, "sheet-name"):
                    each.text = sheet.name if each.tag == "sheet-name" else ""
            if not is_false(margin.get("display")):
                texts = sheet.headers if margin.tag.startswith("header") else sheet.footers
                for region in [each for each in margin if each.tag.startswith("region-")] or [margin]:
                    texts.append(shown_spans(spans_in(self._page_reader.blocks(region, {}))))
