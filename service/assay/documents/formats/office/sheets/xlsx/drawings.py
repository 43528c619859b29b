"""The text boxes, shapes, pictures and charts that lie over an XLSX sheet."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from assay.documents.formats.office.blocks import Block, Box
from assay.documents.formats.office.colours import VARIED, WHITE, Colour
from assay.documents.formats.office.drawingml import (
    EMU_PER_POINT,
    graphic_blocks,
    has_opaque_art,
    is_hidden,
    shape_blocks,
)
from assay.documents.formats.office.markup import attribute, child, integer, points
from assay.documents.formats.office.package import PackagePart
from assay.documents.formats.office.pictures import picture
from assay.documents.formats.office.sheets.anchors import NOWHERE, Anchor, Offsets
from assay.documents.formats.office.sheets.grid import Area, Finder, Hidden
from assay.documents.formats.office.sheets.xlsx.book import Book, Worksheet


def anchor_of(element: Element) -> Anchor:
    """From an element that has a `from`, and perhaps a `to`."""
    if (start := element.find("from")) is None:
        return NOWHERE
    ends = (start, next(element.iterfind("to"), start))
    cells = (integer(at.findtext(name)) for at in ends for name in ("row", "col"))
    offsets = (points(at.findtext(name), EMU_PER_POINT) for at in ends for name in ("rowOff", "colOff"))
    return Anchor(Area(*cells), Offsets(*offsets))


class Drawings:
    def __init__(self, book: Book, worksheet: Worksheet) -> None:
        self._book, self._palette = book, book.palette
        self._worksheet, self._sheet = worksheet, worksheet.sheet
        self._finder = Finder(self._sheet)
        self._hidden = (Hidden(self._sheet.hidden_rows), Hidden(self._sheet.hidden_columns))
        self._controls = {each.get("shapeId") for each in worksheet.root.iter("control")}
        self.captions: dict[str, str] = {}
        """The text of each shape that only stands in for a control, by its id."""

    def read(self) -> None:
        """Add what is shown to the sheet."""
        part, root = self._worksheet.part, self._worksheet.root
        if drawing := part.linked(attribute(root, "drawing", "r:id")):
            self._read_drawing(drawing)
        if background := attribute(root, "picture", "r:id"):
            self._sheet.enclosed.append(picture(part.linked(background)))
        self._read_cell_pictures()

    def _read_drawing(self, part: PackagePart) -> None:
        is_bare = not self._has_wide_fills()  # Whether nothing but plain cells can lie under a shape.
        for element in part.root:
            anchor, spans_cells = anchor_of(element), element.tag == "twoCellAnchor"
            is_sized = spans_cells and element.get("editAs", "twoCell") == "twoCell"
            is_flat = anchor is not NOWHERE and "0" in child(element, "ext").attrib.values()
            if is_flat or (is_sized and anchor.is_within(*self._hidden)):
                continue
            for shape in self._shown_shapes(element):
                fill = self._palette.fill_of_shape(shape) if shape.tag == "sp" else VARIED
                is_whole = spans_cells and element.find("grpSp") is None
                if is_whole and _is_box(shape) and (isinstance(fill, Colour) or has_opaque_art(shape, part)):
                    self._sheet.covered.append(anchor.covered)
                if fill is None and is_bare and spans_cells and self._is_on_white(anchor.area):
                    fill = WHITE
                self._sheet.shapes.append((anchor.area[:2], Box(self._blocks(shape, part), fill)))
                is_bare = is_bare and fill in (None, WHITE)

    def _shown_shapes(self, group: Element) -> Iterator[Element]:
        for shape in group:
            if (shape_id := attribute(shape, "*/cNvPr", "id")) and shape_id in self._controls:
                lines = ("".join(text.text or "" for text in line.iter("t")) for line in shape.iter("p"))
                self.captions[shape_id] = " ".join(lines)
            elif shape.tag == "grpSp" and not is_hidden(shape):
                yield from self._shown_shapes(shape)
            elif shape.tag in ("sp", "pic", "graphicFrame") and not is_hidden(shape):
                yield shape

    def _blocks(self, shape: Element, part: PackagePart) -> list[Block]:
        if (data := shape.find("graphic/graphicData")) is not None:
            return list(graphic_blocks(data, part, self._palette, self._book.shown_names))
        return shape_blocks(shape, part, self._palette)

    def _has_wide_fills(self) -> bool:
        """Whether whole rows, columns or merged ranges are coloured, which their other cells don't say."""
        columns = self._worksheet.root.iterfind("cols/col")
        merged = filter(None, (self._sheet.cell(area.top, area.left) for area in self._sheet.merged))
        styles = (
            *self._worksheet.row_styles,
            *(self._book.styles.of_cell(column.get("style", "0")) for column in columns),
            *(cell.style for cell in merged),
        )
        return any(style.fill not in (None, WHITE) for style in styles)

    def _is_on_white(self, area: Area) -> bool:
        fills = (self._sheet.rows[row][column].style.fill for row, column in self._finder.cells_in(area))
        return not self._sheet.painted and all(fill in (None, WHITE) for fill in fills)

    def _read_cell_pictures(self) -> None:
        """A picture that is placed in a cell. The cell itself holds `#VALUE!`, for programs that can't."""
        for (row, column), index in self._worksheet.rich_cells:
            self._sheet.rows.get(row, {}).pop(column, None)
            if row in self._hidden[0] or column in self._hidden[1]:
                continue
            if part := self._book.cell_pictures.get(index):
                self._sheet.enclosed.append(picture(part))
            else:
                self._sheet.leave_unread("a cell of linked data")


def _is_box(shape: Element) -> bool:
    """Whether it fills all that is within its anchor."""
    return attribute(shape, "spPr/prstGeom", "prst") == "rect" and not integer(
        attribute(shape, "spPr/xfrm", "rot")
    )
