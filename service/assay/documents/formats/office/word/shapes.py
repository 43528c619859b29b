"""What is drawn in a Word document: pictures, text boxes, charts and embedded files."""

from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from assay.documents.formats.office.blocks import LOWEST_AREA, Block, Box, Patch, plain
from assay.documents.formats.office.colours import VARIED, Paint, colour_of
from assay.documents.formats.office.drawingml import EMU_PER_POINT, graphic_blocks, is_hidden, shape_blocks
from assay.documents.formats.office.drawingml.palette import Palette
from assay.documents.formats.office.markup import attribute, child, is_false, is_true, points
from assay.documents.formats.office.package import Part
from assay.documents.formats.office.pictures import embedded, picture
from assay.documents.pieces import Rectangle

_GROUPS = ("wgp", "grpSp", "wpc", "lockedCanvas")
_VML_SHAPES = ("shape", "rect", "roundrect", "oval", "image", "polyline")


class Drawings:
    """Those of one part. `read` gives the blocks of a text box."""

    def __init__(self, part: Part, palette: Palette, read: Callable[[Element], list[Block]]) -> None:
        self._part = part
        self._palette = palette
        self._read = read

    def blocks(self, element: Element) -> Iterator[Block]:
        """Those of a `drawing`, a `pict` or an `object`."""
        source = next((each for each in element if each.tag in ("OLEObject", "objectEmbed")), None)
        if element.tag == "drawing":
            for frame in element:
                if not is_true(attribute(frame, "docPr", "hidden")):
                    yield from self._shapes(child(frame, "graphic/graphicData"), frame)
        elif source is None:
            yield from self._vml_shapes(element)
        elif (preview := list(self._vml_shapes(element))) or element.find("shape/imagedata") is None:
            yield from embedded(self._part.linked(source.get("r:id")), preview)

    def _shapes(self, holder: Element, frame: Element) -> Iterator[Block]:
        for shape in holder:
            if is_hidden(shape):
                continue
            if shape.tag in _GROUPS:
                yield from self._shapes(shape, frame)
            elif shape.tag in ("wsp", "pic"):
                yield from self._shape(shape, frame, is_grouped=holder.tag in _GROUPS)
            elif shape.tag in ("chart", "relIds", "contentPart"):
                yield from graphic_blocks(holder, self._part, self._palette)
            elif shape.tag == "graphicFrame":
                yield from self._shapes(child(shape, "graphic/graphicData"), frame)
            elif shape.tag in ("sp", "txSp"):
                yield from (plain(text.text or "") for text in shape.iter("t"))

    def _shape(self, shape: Element, frame: Element, *, is_grouped: bool) -> Iterator[Block]:
        fill = VARIED if shape.tag == "pic" else self._palette.fill_of_shape(shape)
        text = child(shape, "txbx/txbxContent")
        yield Box([*shape_blocks(shape, self._part, self._palette), *self._read(text)], fill)
        floats = is_grouped or frame.find("wrapNone") is not None
        if fill and floats and _is_blank_area(text, points(attribute(frame, "extent", "cy"), EMU_PER_POINT)):
            yield Patch(fill, is_behind=is_true(frame.get("behindDoc")), may_cover=not is_grouped)

    def _vml_shapes(self, holder: Element) -> Iterator[Block]:
        """VML is the older way to draw, and still that of watermarks and of embedded files' pictures."""
        for shape in holder:
            style = {}
            for declaration in shape.get("style", "").split(";"):
                name, _, value = declaration.partition(":")
                style[name.strip()] = value.strip()
            if style.get("visibility") == "hidden":
                continue
            if shape.tag == "group":
                yield from self._vml_shapes(shape)
            if shape.tag not in _VML_SHAPES:
                continue
            for image in shape.iterfind("imagedata"):
                if link := image.get("r:id") or image.get("relid"):
                    crop = (_vml_share(image.get(f"crop{side}", "")) for side in Rectangle._fields)
                    yield picture(self._part.linked(link), Rectangle(*crop))
            if word_art := attribute(shape, "textpath", "string"):
                yield plain(word_art)
                continue
            fill, text = _vml_fill(shape), child(shape, "textbox/txbxContent")
            yield Box(self._read(text), fill)
            is_wrapped = attribute(shape, "wrap", "type") not in (None, "none")
            floats = style.get("position") == "absolute" and not is_wrapped
            if fill and floats and _is_blank_area(text, points(style.get("height"))):
                may_cover = holder.tag != "group" and shape.tag != "shape"  # That may be a mere line.
                yield Patch(fill, is_behind=style.get("z-index", "").startswith("-"), may_cover=may_cover)


def _is_blank_area(text: Element, height: float) -> bool:
    return height >= LOWEST_AREA and text.find(".//t") is None


def _vml_fill(shape: Element) -> Paint | None:
    stated = child(shape, "fill")
    if shape.find("imagedata") is not None:
        return VARIED
    if is_false(shape.get("filled")) or is_false(stated.get("on")) or stated.get("opacity") == "0":
        return None
    if stated.get("type", "solid") != "solid" or stated.get("opacity"):
        return VARIED
    # A colour may be followed by its place in the theme, as in `#4472c4 [3204]`.
    return colour_of((stated.get("color") or shape.get("fillcolor", "white")).partition(" ")[0]) or VARIED


def _vml_share(written: str) -> float:
    """A half is `.5`, `50%` or `32768f`."""
    return points(written, {"%": 100, "f": 65_536}.get(written[-1:], 1))
