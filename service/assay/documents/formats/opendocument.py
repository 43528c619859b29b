"""OpenDocument text, slides and drawings, as LibreOffice shows them. Changes read as accepted."""

import math
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from assay.documents.document import UnreadableDocument
from assay.documents.formats.office_colours import WHITE, Colour
from assay.documents.formats.office_parts import Package, attribute, child, is_false, is_true, points
from assay.documents.formats.office_text import Block, Viewer, plain
from assay.documents.formats.opendocument_styles import Properties, Styles, fill_of
from assay.documents.formats.opendocument_text import SHAPES, TextReader
from assay.documents.formats.slides import Shape, slide_blocks
from assay.documents.pieces import Piece, Rectangle

_CONTENT = "content.xml"
_MANIFEST = "META-INF/manifest.xml"
_MEDIA_TYPE = re.compile(rb"application/vnd\.oasis\.opendocument\.([a-z]+)")
_ROTATION = re.compile(r"rotate\s*\(([^()]*)\)")
_TRANSLATION = re.compile(r"translate\s*\(\s*([^\s,()]+)[\s,]+([^\s,()]+)\s*\)")


def kind_of_opendocument(package: Package) -> str | None:
    """Such as `text` or `spreadsheet`. None for any other archive."""
    if _MANIFEST in package and package.part(_MANIFEST).root.find("file-entry/encryption-data") is not None:
        raise UnreadableDocument("The OpenDocument file is encrypted. Remove its password.")
    if "mimetype" in package and (media_type := _MEDIA_TYPE.match(package.read("mimetype"))):
        return media_type[1].decode()
    if _CONTENT in package and b"opendocument:xmlns:office" in package.read(_CONTENT):
        return child(package.part(_CONTENT).root, "body/*").tag
    return None


def read_opendocument(package: Package) -> Iterator[Piece]:
    file = _File(package)
    if (text := file.content.find("body/text")) is not None:
        yield from _text(file, text)
    viewer = Viewer()
    for page in file.content.iterfind("body/*/page"):
        yield from _slide(file, page, viewer)


class _File:
    """The content, and the master pages, which are in a part of their own with the common styles."""

    def __init__(self, package: Package) -> None:
        self.content = package.part(_CONTENT).root
        common = package.part("styles.xml").root if "styles.xml" in package else Element("")
        self.styles, self.master_styles = Styles(common, self.content), Styles(common, common)
        self.reader = TextReader(package, self.content, self.styles)
        self.master_reader = TextReader(package, common, self.master_styles)
        self.masters = {page.get("name"): page for page in common.iterfind("master-styles/master-page")}
        layers = common.iterfind("master-styles/layer-set/layer")
        self.hidden_layers = {
            each.get("name") for each in layers if each.get("display") in ("none", "printer")
        }
        self.declared = {each.get("name"): each.text for each in self.content.iterfind("body/*/*[@name]")}

    def layout(self, master: Element) -> Properties:
        return self.master_styles.properties("page-layout", master.get("page-layout-name"), "page-layout")


def _text(file: _File, text: Element) -> Iterator[Piece]:
    defaults = file.styles.defaults("paragraph", "text")
    body = list(file.reader.blocks(text, defaults))
    masters = _masters_in_use(file, text)
    margins: dict[str, list[Block]] = {"header": [], "footer": []}
    for master in masters:
        for element in master:  # Such as `header`, `header-first` and `footer-left`.
            kind = element.tag.partition("-")[0]
            if kind in margins and not is_false(attribute(master, kind, "display")):
                is_shown = not is_false(element.get("display"))
                margins[kind] += file.master_reader.blocks(element, defaults) if is_shown else ()
    papers = {fill_of(file.layout(master)) or WHITE for master in masters} or {WHITE}
    parts = [margins["header"], body, margins["footer"], file.reader.notes]
    has_backdrop = file.reader.has_backdrop or file.master_reader.has_backdrop or len(papers) > 1
    return Viewer().pages(parts, papers.pop() if len(papers) == 1 else WHITE, has_backdrop=has_backdrop)


def _masters_in_use(file: _File, text: Element) -> list[Element]:
    """A paragraph or a table names the master of the page that it starts, and a master that of the next."""
    names: list[str | None] = []
    for element in text.iter():
        if family := {"p": "paragraph", "h": "paragraph", "table": "table"}.get(element.tag):
            name = file.styles.properties(family, element.get("style-name"), "").get("master-page-name")
            if name or not names:
                names.append(
                    name or ("Standard" if "Standard" in file.masters else next(iter(file.masters), ""))
                )
    used: dict[str | None, Element] = {}
    for name in names:
        while name in file.masters and name not in used:
            used[name] = file.masters[name]
            name = used[name].get("next-style-name")
    return list(used.values())


def _slide(file: _File, page: Element, viewer: Viewer) -> Iterator[Piece]:
    own = file.styles.properties("drawing-page", page.get("style-name"), "drawing-page")
    if own.get("visibility") == "hidden":
        return
    master = file.masters.get(page.get("master-page-name"), Element(""))
    inherited = file.master_styles.properties("drawing-page", master.get("style-name"), "drawing-page")
    painted = own if "fill" in own or is_false(own.get("background-visible")) else inherited
    background = fill_of(painted) or WHITE
    shapes = []
    for element in _members(master, file):
        role = element.get("class")
        if role is None and not is_false(own.get("background-objects-visible")):
            shapes.append(_shape(element, file.master_reader))
        elif is_true(own.get(f"display-{role}")) and (
            text := file.declared.get(page.get(f"use-{role}-name"))
        ):
            shapes.append(Shape(bounds=_bounds(element), blocks=[plain(text)]))  # A footer, or a fixed date.
    is_animated = next(page.iterfind(".//*[@targetElement]"), None) is not None
    for element in _members(page, file):
        if not is_true(element.get("placeholder")):
            shapes.append(_shape(element, file.reader, may_move=is_animated and "id" in element.attrib))
    size = (points(file.layout(master).get(f"page-{side}"), default=math.inf) for side in ("width", "height"))
    blocks = slide_blocks(shapes, Rectangle(0, 0, *size), background)
    yield from viewer.pages([[*blocks, *file.reader.wallpaper(painted)]], background)


def _members(group: Element, file: _File) -> Iterator[Element]:
    for element in group:
        if element.get("display") in ("none", "printer") or element.get("layer") in file.hidden_layers:
            continue
        if element.tag in ("g", "a"):
            yield from _members(element, file)
        elif element.tag in SHAPES:
            yield element


def _shape(element: Element, reader: TextReader, *, may_move: bool = False) -> Shape:
    fill = reader.fill(element)
    outline = attribute(element, "enhanced-geometry", "type") or element.tag
    is_square = outline in ("frame", "rect", "rectangle", "ooxml-rect") and "transform" not in element.attrib
    return Shape(
        bounds=_bounds(element),
        blocks=reader.contents(element),
        fill=fill,
        is_cover=is_square and isinstance(fill, Colour) and not may_move,
        is_title=element.get("class") == "title",
    )


def _bounds(shape: Element) -> Rectangle:
    """A turned shape is drawn at the origin, turned about it anticlockwise, and then moved."""
    left, top = (points(shape.get(name) or shape.get(f"{name}1")) for name in ("x", "y"))
    width, height = points(shape.get("width")), points(shape.get("height"))
    rotation = _ROTATION.search(shape.get("transform", ""))
    translation = _TRANSLATION.search(shape.get("transform", ""))
    angle = points(rotation[1]) if rotation else 0
    right, down = map(points, translation.groups()) if translation else (0, 0)
    corners = [(x, y) for x in (left, left + width) for y in (top, top + height)]
    xs = [right + x * math.cos(angle) + y * math.sin(angle) for x, y in corners]
    ys = [down - x * math.sin(angle) + y * math.cos(angle) for x, y in corners]
    return Rectangle(min(xs), min(ys), max(xs), max(ys))
