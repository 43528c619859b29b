"""PowerPoint slides as a slide show shows them. So speaker notes and hidden slides are left out.

python-pptx can't tell what is seen, since it gives no inherited colour or size, and it passes over a shape
that is saved in two forms, as one with an equation is.
"""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from assay.documents.document import UnreadableDocument
from assay.documents.formats.office.blocks import Block
from assay.documents.formats.office.colours import VARIED, WHITE, Colour, Paint
from assay.documents.formats.office.drawingml import (
    EMU_PER_POINT,
    graphic_blocks,
    has_opaque_art,
    is_hidden,
    pictures_in,
    shape_blocks,
)
from assay.documents.formats.office.drawingml.palette import Palette, fill_in
from assay.documents.formats.office.drawingml.text import list_style_of
from assay.documents.formats.office.markup import attribute, child, integer, is_false, is_true, points
from assay.documents.formats.office.package import PackagePart
from assay.documents.formats.office.pictures import embedded
from assay.documents.formats.office.powerpoint.frames import TURN, Frame
from assay.documents.formats.office.powerpoint.placeholders import models_of, placeholder_of, role_of
from assay.documents.formats.office.powerpoint.tables import grid_of
from assay.documents.formats.office.slides import SlideShape, slide_blocks
from assay.documents.formats.office.viewer import Viewer
from assay.documents.pieces import Piece, Rectangle


def read_powerpoint(main: PackagePart) -> Iterator[Piece]:
    viewer = Viewer()
    entries = (main.linked(entry.get("r:id")) for entry in main.root.iterfind("sldIdLst/sldId"))
    for part in dict.fromkeys(entries):
        if part is None:
            raise UnreadableDocument("A slide is missing from the file. Save or download it again.")
        if not is_false(part.root.get("show")):
            yield from _Slide(part, main).pieces(viewer)


class _Slide:
    def __init__(self, part: PackagePart, main: PackagePart) -> None:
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
        shapes: list[SlideShape] = []
        for part in self._layers:
            shapes[:0] = self._shapes(child(part.root, "cSld/spTree"), part, Frame())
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

    def _shapes(self, group: Element, part: PackagePart, frame: Frame) -> Iterator[SlideShape]:
        for element in group:
            if is_hidden(element):
                continue
            if element.tag == "grpSp":
                yield from self._shapes(element, part, frame.within(child(element, "grpSpPr/xfrm")))
            elif element.tag in ("sp", "pic", "graphicFrame"):
                # A placeholder on a layout or a master holds a prompt, and is not shown.
                is_prompt = part is not self._part and placeholder_of(element) is not None
                if not is_prompt:
                    yield self._shape(element, part, frame)

    def _shape(self, element: Element, part: PackagePart, frame: Frame) -> SlideShape:
        lineage = [element, *models_of(element, self._layout, self._master)]
        placed = (found for each in lineage for found in (each.find("spPr/xfrm"), each.find("xfrm")))
        transform = next((each for each in placed if each is not None), Element(""))
        blocks = shape_blocks(element, part, self._palette, self._list_styles(lineage))
        if (data := element.find("graphic/graphicData")) is not None:
            blocks += self._graphic(data, part)
        fill = VARIED if element.tag == "pic" else self._palette.fill_of_shape(*lineage)
        if is_true(element.get("useBgFill")):
            fill = self._background
        if placeholder_of(element) is not None and not blocks:
            fill = None  # An empty placeholder is not drawn at all.
        is_cover = (
            (isinstance(fill, Colour) or has_opaque_art(element, part))
            and attribute(element, "spPr/prstGeom", "prst") in ("rect", "roundRect")
            and frame.is_exact
            and integer(transform.get("rot")) % (TURN // 4) == 0
            and self._animated.isdisjoint([attribute(element, "*/cNvPr", "id")])
        )
        return SlideShape(
            bounds=frame.place(transform),
            blocks=blocks,
            fill=fill,
            is_cover=is_cover and not (self._animated and frame != Frame()),  # Its group may be animated.
            is_title=role_of(element) == "title",
        )

    def _list_styles(self, lineage: Sequence[Element]) -> list[Element]:
        """What a shape's text inherits, nearest first."""
        shape, *models = lineage
        styles = []
        for model in models:
            styles += [child(model, "txBody/lstStyle"), list_style_of(model)]
        if role_of(shape) in ("title", "body"):
            styles.append(child(self._master, f"txStyles/{role_of(shape)}Style"))
        return [*styles, child(self._main.root, "defaultTextStyle")]

    def _graphic(self, data: Element, part: PackagePart) -> Iterator[Block]:
        if (table := data.find("tbl")) is not None:
            yield grid_of(table, part, self._palette)
        elif (source := data.find("oleObj")) is not None:
            yield from embedded(part.linked(source.get("r:id")), pictures_in(child(source, "pic"), part))
        else:
            yield from graphic_blocks(data, part, self._palette)
