"""PowerPoint slides as a slide show shows them. So speaker notes and hidden slides are left out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from assay.documents.document import UnreadableDocument
from assay.documents.formats.office_colours import VARIED, WHITE, Colour, Paint
from assay.documents.formats.office_drawings import (
    EMU_PER_POINT,
    Palette,
    embedded,
    fill_in,
    graphic_blocks,
    pictures_in,
    text_blocks,
)
from assay.documents.formats.office_numerals import LEVELS
from assay.documents.formats.office_parts import Part, attribute, child, integer, is_false, is_true, points
from assay.documents.formats.office_pictures import is_opaque
from assay.documents.formats.office_text import Block, Cell, Grid, Row, Viewer
from assay.documents.formats.slides import Shape, slide_blocks
from assay.documents.lines import has_digits
from assay.documents.pieces import Piece, Rectangle

_TITLES = ("title", "ctrTitle")
_MARGINALS = ("dt", "ftr", "sldNum", "hdr")
_TURN = 21_600_000  # A full one, in the unit of `rot`.
# "No Style, No Grid" and "No Style, Table Grid".
_PLAIN_TABLES = (None, "{2D5ABB26-0587-4C30-8999-92F81FD0307C}", "{5940675A-B579-460E-94D1-54222C63F5DA}")


class _Frame(NamedTuple):
    """How the coordinates within a group map to those of the slide."""

    left: float = 0
    top: float = 0
    across: float = 1
    down: float = 1
    is_exact: bool = True
    """A turned or flipped group's shapes are taken to be where they would be without that."""

    def place(self, transform: Element) -> Rectangle:
        left, top, width, height = _measures(transform, "off", "ext")
        if round(integer(transform.get("rot")) / _TURN * 4) % 2:  # On its side, about its centre.
            left, top, width, height = left + (width - height) / 2, top + (height - width) / 2, height, width
        left, top = self.left + left * self.across, self.top + top * self.down
        return Rectangle(left, top, left + width * self.across, top + height * self.down)

    def within(self, transform: Element) -> "_Frame":
        left, top, width, height = _measures(transform, "off", "ext")
        inner_left, inner_top, inner_width, inner_height = _measures(transform, "chOff", "chExt")
        across, down = width / inner_width if inner_width else 1, height / inner_height if inner_height else 1
        return _Frame(
            self.left + (left - inner_left * across) * self.across,
            self.top + (top - inner_top * down) * self.down,
            self.across * across,
            self.down * down,
            self.is_exact
            and not any(integer(value) or is_true(value) for value in transform.attrib.values()),
        )


def read_powerpoint(main: Part) -> Iterator[Piece]:
    viewer = Viewer()
    entries = (main.linked(entry.get("r:id")) for entry in main.root.iterfind("sldIdLst/sldId"))
    for part in dict.fromkeys(entries):
        if part is None:
            raise UnreadableDocument("A slide is missing from the file. Save or download it again.")
        if not is_false(part.root.get("show")):
            yield from _Slide(part, main).pieces(viewer)


class _Slide:
    def __init__(self, part: Part, main: Part) -> None:
        self._part = part
        self._main = main
        layout = part.related("slideLayout")
        master = layout.related("slideMaster") if layout else None
        self._layers = [each for each in (part, layout, master) if each]
        self._layout = layout.root if layout else Element("")
        self._master = master.root if master else Element("")
        roles = dict(child(self._master, "clrMap").attrib)
        for root in (self._layout, part.root):
            roles |= child(root, "clrMapOvr/overrideClrMapping").attrib
        self._palette = Palette((master or main).related_root("theme"), roles)
        self._animated = {target.get("spid") for target in part.root.iterfind("timing//spTgt")}
        size = (points(attribute(main.root, "sldSz", side), EMU_PER_POINT, 720) for side in ("cx", "cy"))
        self._bounds = Rectangle(0, 0, *size)
        self._background, self._wallpaper = self._background_of()

    def pieces(self, viewer: Viewer) -> Iterator[Piece]:
        shapes: list[Shape] = []
        for part in self._layers:
            shapes[:0] = self._shapes(child(part.root, "cSld/spTree"), part, _Frame())
            if is_false(part.root.get("showMasterSp")):
                break
        blocks = slide_blocks(shapes, self._bounds, self._background)
        return viewer.pages([[*blocks, *self._wallpaper]], self._background)

    def _background_of(self) -> tuple[Paint, list[Block]]:
        """Its paint, and its picture if it is one."""
        for part in self._layers:
            if (stated := part.root.find("cSld/bg/bgPr")) is not None:
                return self._palette.paint(fill_in(stated)) or WHITE, list(pictures_in(stated, part))
            if (themed := part.root.find("cSld/bg/bgRef")) is not None:
                is_plain = themed.get("idx") == "1001"  # The theme's others are gradients and pictures.
                return (self._palette.paint(themed) or WHITE if is_plain else VARIED), []
        return self._palette.named("bg1") or WHITE, []

    def _shapes(self, group: Element, part: Part, frame: _Frame) -> Iterator[Shape]:
        for element in group:
            if is_true(attribute(element, "*/cNvPr", "hidden")):
                continue
            if element.tag == "grpSp":
                yield from self._shapes(element, part, frame.within(child(element, "grpSpPr/xfrm")))
            elif element.tag in ("sp", "pic", "graphicFrame"):
                # A placeholder on a layout or a master holds a prompt, and is not shown.
                is_prompt = part is not self._part and _placeholder(element) is not None
                if not is_prompt:
                    yield self._shape(element, part, frame)

    def _shape(self, element: Element, part: Part, frame: _Frame) -> Shape:
        lineage = [element, *self._models(element)]
        placed = (found for each in lineage for found in (each.find("spPr/xfrm"), each.find("xfrm")))
        transform = next((each for each in placed if each is not None), Element(""))
        blocks = [
            *text_blocks(child(element, "txBody"), self._palette, self._list_styles(lineage)),
            *pictures_in(element, part),
            *pictures_in(child(element, "spPr"), part),
        ]
        if (data := element.find("graphic/graphicData")) is not None:
            blocks += self._graphic(data, part)
        fill = VARIED if element.tag == "pic" else self._palette.fill_of_shape(*lineage)
        if is_true(element.get("useBgFill")):
            fill = self._background
        if _placeholder(element) is not None and not blocks:
            fill = None  # An empty placeholder is not drawn at all.
        is_cover = (
            (isinstance(fill, Colour) or _is_opaque_picture(element, part))
            and attribute(element, "spPr/prstGeom", "prst") in ("rect", "roundRect")
            and frame.is_exact
            and integer(transform.get("rot")) % (_TURN // 4) == 0
            and self._animated.isdisjoint([attribute(element, "*/cNvPr", "id")])
        )
        return Shape(
            bounds=frame.place(transform),
            blocks=blocks,
            fill=fill,
            is_cover=is_cover and not (self._animated and frame != _Frame()),  # Its group may be animated.
            is_title=_role(element) == "title",
        )

    def _models(self, shape: Element) -> Iterator[Element]:
        """The placeholders of the layout and of the master that a placeholder takes after."""
        if (own := _placeholder(shape)) is None:
            return
        index = own.get("idx", "0")
        for model in self._layout.iterfind("cSld/spTree/*"):
            if (theirs := _placeholder(model)) is not None and theirs.get("idx", "0") == index:
                yield (shape := model)
                break
        for model in self._master.iterfind("cSld/spTree/*"):
            if _role(model) == _role(shape):
                yield model
                break

    def _list_styles(self, lineage: Sequence[Element]) -> list[Element]:
        """What a shape's text inherits, nearest first."""
        shape, *models = lineage
        styles = [_coloured(child(shape, "style/fontRef"))]
        for model in models:
            styles += [child(model, "txBody/lstStyle"), _coloured(child(model, "style/fontRef"))]
        if _role(shape) in ("title", "body"):
            styles.append(child(self._master, f"txStyles/{_role(shape)}Style"))
        return [*styles, child(self._main.root, "defaultTextStyle")]

    def _graphic(self, data: Element, part: Part) -> Iterator[Block]:
        if (table := data.find("tbl")) is not None:
            yield self._table(table, part)
        elif (source := data.find("oleObj")) is not None:
            enclosed = part.linked(source.get("r:id"))
            yield embedded(enclosed)
            if not (enclosed and enclosed.content.startswith(b"PK")):
                yield from pictures_in(child(source, "pic"), part)
        else:
            yield from graphic_blocks(data, part, self._palette)

    def _table(self, table: Element, part: Part) -> Grid:
        options = child(table, "tblPr")
        # PowerPoint knows its own table styles by heart, so a file needn't say what colours they have.
        is_styled = options.findtext("tableStyleId") not in _PLAIN_TABLES
        usual_fill = VARIED if is_styled else self._palette.paint(fill_in(options))
        rows: list[Row] = []
        for row in table.iterfind("tr"):
            cells = []
            for cell in row.iterfind("tc"):
                fill = fill_in(child(cell, "tcPr"))
                blocks = [
                    *text_blocks(child(cell, "txBody"), self._palette),
                    *pictures_in(child(cell, "tcPr"), part),
                ]
                cells.append(
                    Cell(
                        [] if is_true(cell.get("hMerge")) else blocks,
                        usual_fill if fill is None else self._palette.paint(fill),
                        is_continued=is_true(cell.get("vMerge")),
                    )
                )
            # New tables have this on, even those whose first row is a name and a value like any other.
            is_heading = not rows and is_true(options.get("firstRow")) and not _has_digits(row)
            rows.append(Row(cells, is_heading))
        return Grid(rows)


def _measures(transform: Element, offset: str, extent: str) -> list[float]:
    """The left, the top, the width and the height, in points."""
    names = ((offset, "x"), (offset, "y"), (extent, "cx"), (extent, "cy"))
    return [points(attribute(transform, path, name), EMU_PER_POINT) for path, name in names]


def _placeholder(shape: Element) -> Element | None:
    return shape.find("*/nvPr/ph")


def _role(shape: Element) -> str | None:
    """Which of the master's placeholders it answers to. None if it is no placeholder."""
    if (placeholder := _placeholder(shape)) is None:
        return None
    kind = placeholder.get("type")
    return "title" if kind in _TITLES else kind if kind in _MARGINALS else "body"


def _coloured(font_reference: Element) -> Element:
    """A list style that gives the colour of a shape's own style to each level."""
    style = Element("lstStyle")
    for level in range(LEVELS) if len(font_reference) else ():
        style.append(properties := Element(f"lvl{level + 1}pPr"))
        properties.append(defaults := Element("defRPr"))
        defaults.append(fill := Element("solidFill"))
        fill.extend(font_reference)
    return style


def _is_opaque_picture(shape: Element, part: Part) -> bool:
    source = shape.find("blipFill/blip")
    if source is None or any(effect.tag != "extLst" for effect in source):
        return False
    return is_opaque(part.linked(source.get("r:embed")))


def _has_digits(row: Element) -> bool:
    return any(has_digits(text.text or "") for text in row.iter("t"))
