"""A table on a slide."""

from xml.etree.ElementTree import Element

from assay.documents.formats.office.blocks import Cell, Grid, Row
from assay.documents.formats.office.colours import VARIED
from assay.documents.formats.office.drawingml import pictures_in, shape_blocks
from assay.documents.formats.office.drawingml.palette import Palette, fill_in
from assay.documents.formats.office.markup import child, is_true
from assay.documents.formats.office.package import PackagePart
from assay.documents.lines import has_digits

# "No Style, No Grid" and "No Style, Table Grid".
_PLAIN_TABLES = (None, "{2D5ABB26-0587-4C30-8999-92F81FD0307C}", "{5940675A-B579-460E-94D1-54222C63F5DA}")


def grid_of(table: Element, part: PackagePart, palette: Palette) -> Grid:
    options = child(table, "tblPr")
    # PowerPoint knows its own table styles by heart, so a file needn't say what colours they have.
    is_styled = options.findtext("tableStyleId") not in _PLAIN_TABLES
    usual_fill = VARIED if is_styled else palette.paint(fill_in(options))
    rows: list[Row] = []
    for row in table.iterfind("tr"):
        cells = []
        for cell in row.iterfind("tc"):
            fill = fill_in(child(cell, "tcPr"))
            blocks = [*shape_blocks(cell, part, palette), *pictures_in(child(cell, "tcPr"), part)]
            paint = usual_fill if fill is None else palette.paint(fill)
            cells.append(
                Cell(
                    [] if is_true(cell.get("hMerge")) else blocks,
                    paint,
                    is_continued=is_true(cell.get("vMerge")),
                )
            )
        # New tables have this on, even those whose first row is a name and a value like any other.
        is_heading = not rows and is_true(options.get("firstRow")) and not _has_digits(row)
        rows.append(Row(cells, is_heading))
    return Grid(rows)


def _has_digits(row: Element) -> bool:
    return any(has_digits(text.text or "") for text in row.iter("t"))
