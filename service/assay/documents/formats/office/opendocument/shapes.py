"""OpenDocument's shapes and frames, and the pictures and charts in them."""

import re
from base64 import b64decode
from collections.abc import Collection, Iterable, Iterator
from xml.etree.ElementTree import Element

from assay.documents.formats.office.blocks import LOWEST_AREA, Block, Box, Patch, plain
from assay.documents.formats.office.colours import VARIED, Colour, Paint
from assay.documents.formats.office.markup import attribute, is_false, points, sheet_name_in
from assay.documents.formats.office.opendocument.forms import entered_in
from assay.documents.formats.office.opendocument.styles import Properties, Styles, fill_of, merged
from assay.documents.formats.office.opendocument.tables import ReadBlocks
from assay.documents.formats.office.package import Package
from assay.documents.formats.office.pictures import embedded, is_opaque, picture, size_in_points
from assay.documents.pieces import Attachment, File, Rectangle, Unread

SHAPES = frozenset(
    (
        *("frame", "custom-shape", "rect", "ellipse", "circle", "polygon", "regular-polygon", "path"),
        *("caption", "line", "polyline", "connector", "measure", "control", "g"),
    )
)

_OPACITIES = ("opacity", "image-opacity")
_AFTER_SHEET = re.compile(r"\.\$?[A-Z]+\$?\d")  # What follows its name, in `Sales.B2:Sales.B9`.
_UNREAD_OBJECT = Unread("An embedded object is of a kind that Assay doesn't read. Save the file as a PDF.")


def is_switched_off(element: Element) -> bool:
    return element.get("display") in ("none", "printer")


def members_of(group: Iterable[Element], hidden_layers: Collection[str | None] = ()) -> Iterator[Element]:
    """The shapes that are shown, even within groups and links."""
    for element in group:
        if is_switched_off(element) or element.get("layer") in hidden_layers:
            continue
        if element.tag in ("g", "a"):
            yield from members_of(element, hidden_layers)
        elif element.tag in SHAPES:
            yield element


def is_box(shape: Element) -> bool:
    """Whether it fills all of its bounds."""
    outline = attribute(shape, "enhanced-geometry", "type") or shape.tag
    return outline in ("frame", "rect", "rectangle", "ooxml-rect") and "transform" not in shape.attrib


class Shapes:
    def __init__(self, package: Package, part: Element, styles: Styles, read: ReadBlocks) -> None:
        self._package = package
        self._styles = styles
        self._read = read
        self._controls = {each.get("id"): each for each in part.iterfind(".//forms//*[@id]")}
        self.shown_sheets: Collection[str] = ()
        """A chart's values are left out if they are the cells of these, which are read already."""

    def control(self, shape: Element) -> Element:
        """A form describes it, and the shape only places it."""
        return self._controls.get(shape.get("control"), Element(""))

    def contents(self, shape: Element) -> list[Block]:
        """What one shape or frame shows."""
        of_text = self._styles.properties("paragraph", shape.get("text-style-name"), "text")
        inherited = merged([self._styles.of_shape(shape, "text"), of_text])
        if shape.tag == "control":
            return [plain(entered_in(self.control(shape)))]
        if shape.tag != "frame":
            return [*self._read(shape, inherited), *self.wallpaper(self._styles.of_shape(shape, "graphic"))]
        for element in shape:  # The first is what the frame shows. The others stand in for it.
            if element.tag in ("text-box", "table"):
                return list(self._read([element], inherited))
            if element.tag == "image":
                # A drawing such as SVG comes with a copy in pixels, which is the one that OCR reads.
                copies = shape.findall("image")
                return [self._picture(copies[-1], shape), *self._read(element, inherited)]
            if element.tag in ("object", "object-ole"):
                return list(self._object(element))
        return []

    def fill(self, shape: Element) -> Paint | None:
        if shape.tag in ("line", "polyline", "connector", "measure"):
            return None
        if attribute(shape, "image", "href") and shape[0].tag == "image":
            return VARIED
        stated = self._styles.of_shape(shape, "graphic")
        return fill_of(stated if shape.tag == "frame" else {"fill": "solid", **stated})

    def is_opaque(self, shape: Element) -> bool:
        """Whether nothing shows through its colour, its gradient or its picture."""
        stated = self._styles.of_shape(shape, "graphic")
        if stated.get("opacity-name") or any(
            points(stated.get(name), default=100) < 100 for name in _OPACITIES
        ):
            return False
        if (address := attribute(shape, "image", "href")) and shape[0].tag == "image":
            image = self._package.find(address)
            return image is not None and is_opaque(image.content)
        return stated.get("fill") == "gradient" or isinstance(self.fill(shape), Colour)

    def wallpaper(self, stated: Properties) -> Iterator[Block]:
        """The picture that fills a shape or a page."""
        image = self._styles.find("fill-image", stated.get("fill-image-name"))
        if stated.get("fill") == "bitmap" and image is not None:
            yield self._picture(image, image)

    def anchored(self, anchor: Element) -> Iterator[Block]:
        """A shape or a group in flowing text, whose place on the page is not known."""
        wrap = self._styles.of_shape(anchor, "graphic").get("wrap")
        floats = wrap == "run-through" and anchor.get("anchor-type") != "as-char"
        for shape in members_of([anchor]):
            stated = self._styles.of_shape(shape, "graphic")
            if is_false(stated.get("visible")):
                continue
            fill, is_grouped = self.fill(shape), shape is not anchor
            yield Box(self.contents(shape), fill)
            is_blank = not "".join(shape.itertext()).strip()
            if fill and is_blank and (floats or is_grouped) and points(shape.get("height")) >= LOWEST_AREA:
                yield Patch(fill, stated.get("run-through") == "background", may_cover=not is_grouped)

    def _picture(self, image: Element, frame: Element) -> Block:
        if data := image.findtext("binary-data"):
            return Attachment("picture", File(b64decode(data)), is_inline=True)
        part = self._package.find(image.get("href", ""))
        clip = self._styles.of_shape(frame, "graphic").get("clip", "").removeprefix("rect(")
        sides = [points(side) for side in clip.replace(",", " ").split()]
        if len(sides) != 4 or not any(sides) or (size := size_in_points(part)) is None:
            return picture(part)
        (top, right, bottom, left), (width, height) = sides, size
        return picture(part, Rectangle(left / width, top / height, right / width, bottom / height))

    def _object(self, element: Element) -> Iterator[Block]:
        """A chart, as its titles, its labels and the table of its values, or a file of another program."""
        folder = element.get("href", "")
        content = self._package.find(f"{folder}/content.xml")
        if content and (chart := content.root.find("body/chart/chart[table]")) is not None:
            for text in (*chart.iterfind(".//title/p"), *chart.iterfind(".//data-label/p")):
                yield plain("".join(text.itertext()))
            sources = (series.get("values-cell-range-address", "") for series in chart.iter("series"))
            if not all(sheet_name_in(_AFTER_SHEET.split(each)[0]) in self.shown_sheets for each in sources):
                yield from self._read(chart.iterfind("table"), {})
        elif (enclosed := self._package.find(folder)) and enclosed.content:
            yield from embedded(enclosed)
        else:
            yield _UNREAD_OBJECT
