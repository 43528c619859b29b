"""What is drawn in a Word document: pictures, text boxes, charts and embedded files."""

from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from assay.documents.formats.office_colours import VARIED, WHITE, Paint, blots_out, colour_of, is_alike
from assay.documents.formats.office_drawings import (
    EMU_PER_POINT,
    Palette,
    embedded,
    graphic_blocks,
    pictures_in,
    share,
)
from assay.documents.formats.office_parts import Part, attribute, child, is_false, is_true, points
from assay.documents.formats.office_pictures import picture
from assay.documents.formats.office_text import MAY_BE_COVERED, Block, Box, plain
from assay.documents.pieces import Rectangle

_GROUPS = ("wgp", "grpSp", "wpc", "lockedCanvas")
_VML_SHAPES = ("shape", "rect", "roundrect", "oval", "image", "polyline")
_LOWEST_AREA = 6  # In points. A lower shape is a rule, with no room for text on it or under it.


class Drawings:
    """Those that one paragraph anchors. `read` gives the blocks of a text box."""

    def __init__(self, part: Part, palette: Palette, read: Callable[[Element], list[Block]]) -> None:
        self._part = part
        self._palette = palette
        self._read = read
        self._blocks: list[Block] = []
        self._floating: list[Paint] = []
        self.is_behind_text = False
        """Whether something painted lies behind the paragraph itself."""

    @property
    def has_backdrop(self) -> bool:
        """Whether something painted floats where any text may lie on it."""
        return bool(self._floating)

    def blocks(self) -> list[Block]:
        """A text box with no fill is taken to lie on the painted shapes that are anchored with it."""
        return [Box(self._blocks, VARIED if self._floating else None)] if self._blocks else []

    def add(self, element: Element) -> None:
        if element.tag == "drawing":
            for frame in element:
                if not is_true(attribute(frame, "docPr", "hidden")):
                    self._blocks += self._shapes(child(frame, "graphic/graphicData"), frame)
        elif (source := element.find("OLEObject")) is not None or element.find("objectEmbed") is not None:
            part = self._part.linked(
                (child(element, "objectEmbed") if source is None else source).get("r:id")
            )
            preview = list(self._vml_shapes(element))
            if preview or element.find("shape/imagedata") is None:
                # An office file is read in full, so the picture that stands for it would add nothing.
                is_whole = part is not None and part.content.startswith(b"PK")
                self._blocks += [embedded(part), *([] if is_whole else preview)]
        else:
            self._blocks += self._vml_shapes(element)

    def _shapes(self, holder: Element, frame: Element) -> Iterator[Block]:
        for shape in holder:
            if is_true(attribute(shape, "cNvPr", "hidden") or attribute(shape, "*/cNvPr", "hidden")):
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
        yield from pictures_in(shape, self._part)
        yield from pictures_in(child(shape, "spPr"), self._part)
        fill = VARIED if shape.tag == "pic" else self._palette.fill_of_shape(shape)
        text = child(shape, "txbx/txbxContent")
        yield Box(self._read(text), fill)
        floats = frame.find("wrapNone") is not None
        if points(attribute(frame, "extent", "cy"), EMU_PER_POINT) >= _LOWEST_AREA and (floats or is_grouped):
            is_behind = is_true(frame.get("behindDoc"))
            yield from self._float(fill, text, is_behind=is_behind, may_cover=not is_grouped)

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
            floats = style.get("position") == "absolute" and attribute(shape, "wrap", "type") in (
                None,
                "none",
            )
            if floats and points(style.get("height")) >= _LOWEST_AREA:
                is_behind = style.get("z-index", "").startswith("-")
                may_cover = holder.tag != "group" and shape.tag != "shape"  # That may be a mere line.
                yield from self._float(fill, text, is_behind=is_behind, may_cover=may_cover)

    def _float(
        self, fill: Paint | None, text: Element, *, is_behind: bool, may_cover: bool
    ) -> Iterator[Block]:
        if fill is None or next(text.iter("t"), None) is not None:
            return
        if not is_alike(fill, WHITE):
            self._floating.append(fill)
            self.is_behind_text |= is_behind
        if may_cover and not is_behind and blots_out(fill):
            yield MAY_BE_COVERED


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
    return (
        share(written) if written.endswith("%") else points(written, 65_536 if written.endswith("f") else 1)
    )
