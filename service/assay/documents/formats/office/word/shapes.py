"""What is drawn in a Word document: pictures, text boxes, charts and embedded files."""

from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from assay.documents.formats.office.blocks import LOWEST_AREA, Block, Box, Patch, plain
from assay.documents.formats.office.colours import VARIED, Colour, Paint, colour_of
from assay.documents.formats.office.drawingml import EMU_PER_POINT, graphic_blocks, is_hidden, shape_blocks
from assay.documents.formats.office.drawingml.palette import Palette
from assay.documents.formats.office.markup import attribute, child, is_false, is_true, points
from assay.documents.formats.office.package import PackagePart
from assay.documents.formats.office.pictures import embedded, picture
from assay.documents.pieces import Rectangle

_GROUPS = ("wgp", "grpSp", "wpc", "lockedCanvas")
_VML_SHAPES = ("shape", "rect", "roundrect", "oval", "image", "polyline")


class Drawings:
    """Those of one part. `read` gives the blocks of a text box."""

    def __init__(self, part: PackagePart, palette: Palette, read: Callable[[Element], list[Block]]) -> None:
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
            style = _vml_style(shape)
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
            if fill and _vml_floats(shape) and _is_blank_area(text, points(style.get("height"))):
                may_cover = holder.tag != "group" and shape.tag != "shape"  # That may be a mere line.
                yield Patch(fill, is_behind=style.get("z-index", "").startswith("-"), may_cover=may_cover)


def covers_in(element: Element, palette: Palette) -> Iterator[Rectangle]:
    """The filled boxes of a `drawing` or a `pict` that float in front of the text.

    Each is in points from its paragraph's top left corner. One that is placed otherwise is left out.
    """
    for frame in element.iterfind("anchor[wrapNone]"):
        shape = child(frame, "graphic/graphicData/wsp")
        is_shown = not (is_true(frame.get("behindDoc")) or is_true(attribute(frame, "docPr", "hidden")))
        is_box = attribute(shape, "spPr/prstGeom", "prst") in ("rect", "roundRect")
        left = frame.findtext("positionH[@relativeFrom='column']/posOffset")
        left = left or frame.findtext("positionH[@relativeFrom='margin']/posOffset")
        top = frame.findtext("positionV[@relativeFrom='paragraph']/posOffset")
        if is_shown and is_box and left and top and isinstance(palette.fill_of_shape(shape), Colour):
            width, height = (attribute(frame, "extent", name) for name in ("cx", "cy"))
            yield _box(*(points(each, EMU_PER_POINT) for each in (left, top, width, height)))
    for shape in element:
        style = _vml_style(shape)
        is_box = shape.tag in ("rect", "roundrect") or (
            shape.tag == "shape" and shape.find("textbox") is not None
        )
        is_shown = style.get("visibility") != "hidden" and not style.get("z-index", "").startswith("-")
        is_by_paragraph = (
            style.get("mso-position-vertical-relative", "text") == "text"
            and style.get("mso-position-horizontal-relative", "text") in ("text", "margin")
            and all(
                style.get(f"mso-position-{way}", "absolute") == "absolute"
                for way in ("horizontal", "vertical")
            )
        )
        if (
            is_box
            and is_shown
            and is_by_paragraph
            and _vml_floats(shape)
            and isinstance(_vml_fill(shape), Colour)
        ):
            yield _box(
                *(points(style.get(name)) for name in ("margin-left", "margin-top", "width", "height"))
            )


def _box(left: float, top: float, width: float, height: float) -> Rectangle:
    return Rectangle(left, top, left + width, top + height)


def _vml_style(shape: Element) -> dict[str, str]:
    declarations = (each.partition(":") for each in shape.get("style", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in declarations}


def _vml_floats(shape: Element) -> bool:
    is_wrapped = attribute(shape, "wrap", "type") not in (None, "none")
    return _vml_style(shape).get("position") == "absolute" and not is_wrapped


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
