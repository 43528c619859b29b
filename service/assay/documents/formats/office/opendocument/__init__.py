"""OpenDocument text, slides and drawings, as LibreOffice shows them. Changes read as accepted.

odfdo can't tell what is seen, since it follows no style to its parents, and it mixes comments into the text.
"""

import math
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from assay.documents.formats.office.blocks import Block, Patch, plain
from assay.documents.formats.office.colours import VARIED, WHITE
from assay.documents.formats.office.markup import attribute, child, is_false, is_true, points
from assay.documents.formats.office.opendocument.shapes import Shapes, is_box, is_switched_off, members_of
from assay.documents.formats.office.opendocument.styles import Properties, Styles, fill_of
from assay.documents.formats.office.opendocument.text import TextReader
from assay.documents.formats.office.package import PackagePart
from assay.documents.formats.office.slides import SlideShape, slide_blocks
from assay.documents.formats.office.viewer import Viewer
from assay.documents.pieces import Piece, Rectangle

_ROTATION = re.compile(r"rotate\s*\(([^()]*)\)")
_TRANSLATION = re.compile(r"translate\s*\(\s*([^\s,()]+)[\s,]+([^\s,()]+)\s*\)")


def read_text(content: PackagePart) -> Iterator[Piece]:
    file, text = _Contents(content), child(content.root, "body/text")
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
    if len(papers) > 1:  # Only a layout would tell which text is on which paper.
        body.append(Patch(VARIED, is_behind=True, may_cover=False))
    parts = [margins["header"], body, margins["footer"], file.reader.notes]
    return Viewer().pages(parts, papers.pop() if len(papers) == 1 else WHITE)


def read_slides(content: PackagePart) -> Iterator[Piece]:
    file, viewer = _Contents(content), Viewer()
    for page in content.root.iterfind("body/*/page"):
        yield from _slide(file, page, viewer)


class _Contents:
    """The content, and the master pages, which are in a part of their own with the common styles."""

    def __init__(self, content: PackagePart) -> None:
        common = content.package.root_of("styles.xml")
        self.styles = Styles(common, child(content.root, "automatic-styles"))
        self.master_styles = Styles(common, child(common, "automatic-styles"))
        self.reader = TextReader(content.package, content.root, self.styles)
        self.master_reader = TextReader(content.package, common, self.master_styles)
        self.masters = {page.get("name"): page for page in common.iterfind("master-styles/master-page")}
        layers = common.iterfind("master-styles/layer-set/layer")
        self.hidden_layers = {each.get("name") for each in layers if is_switched_off(each)}
        self.declared = {each.get("name"): each.text for each in content.root.iterfind("body/*/*[@name]")}

    def layout(self, master: Element) -> Properties:
        return self.master_styles.properties("page-layout", master.get("page-layout-name"), "page-layout")


def _masters_in_use(file: _Contents, text: Element) -> list[Element]:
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


def _slide(file: _Contents, page: Element, viewer: Viewer) -> Iterator[Piece]:
    own = file.styles.properties("drawing-page", page.get("style-name"), "drawing-page")
    if own.get("visibility") == "hidden":
        return
    master = file.masters.get(page.get("master-page-name"), Element(""))
    inherited = file.master_styles.properties("drawing-page", master.get("style-name"), "drawing-page")
    painted = own if "fill" in own or is_false(own.get("background-visible")) else inherited
    background = fill_of(painted) or WHITE
    shapes = []
    for element in members_of(master, file.hidden_layers):
        role = element.get("class")
        if role is None and not is_false(own.get("background-objects-visible")):
            shapes.append(_shape(element, file.master_reader.shapes))
        elif is_true(own.get(f"display-{role}")) and (
            text := file.declared.get(page.get(f"use-{role}-name"))
        ):
            shapes.append(
                SlideShape(bounds=_bounds(element), blocks=[plain(text)])
            )  # A footer, or a fixed date.
    is_animated = next(page.iterfind(".//*[@targetElement]"), None) is not None
    for element in members_of(page, file.hidden_layers):
        if not is_true(element.get("placeholder")):
            shapes.append(
                _shape(element, file.reader.shapes, may_move=is_animated and "id" in element.attrib)
            )
    size = (points(file.layout(master).get(f"page-{side}"), default=math.inf) for side in ("width", "height"))
    blocks = slide_blocks(shapes, Rectangle(0, 0, *size), background)
    yield from viewer.pages([[*blocks, *file.reader.shapes.wallpaper(painted)]], background)


def _shape(element: Element, shapes: Shapes, *, may_move: bool = False) -> SlideShape:
    return SlideShape(
        bounds=_bounds(element),
        blocks=shapes.contents(element),
        fill=shapes.fill(element),
        is_cover=is_box(element) and shapes.is_opaque(element) and not may_move,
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
