"""An XLSX sheet's form controls, the notes that stay open, and the pictures of its page header.

All three are drawn in VML. A control also has a part of its own, and in Strict Open XML only that.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from assay.documents.formats.office.blocks import Block, plain
from assay.documents.formats.office.markup import attribute, child, parse
from assay.documents.formats.office.package import PackagePart
from assay.documents.formats.office.pictures import picture
from assay.documents.formats.office.runs import tick_box
from assay.documents.formats.office.sheets.anchors import NOWHERE, PIXEL, Anchor, Offsets
from assay.documents.formats.office.sheets.cells import shown_spans, spans_of
from assay.documents.formats.office.sheets.controls import DropDown, add_control, add_drop_down
from assay.documents.formats.office.sheets.grid import Area, Hidden, Place, Sheet, area_of
from assay.documents.formats.office.sheets.xlsx.book import Book, Worksheet
from assay.documents.formats.office.sheets.xlsx.drawings import anchor_of

# Excel's VML is not quite XML. It leaves `<br>` open, and has marks such as `<![endif]>`.
_NOT_XML = re.compile(r"</?br\s*/?>|<!\[(?:if|endif)[^<>]*>")
_COMMAND_BUTTON = "{D7053240-CE69-11CD-A777-00DD01143C57}"


class _Control(NamedTuple):
    anchor: Anchor
    caption: str
    settings: dict[str, str]
    """By their names in lower case, which are the same in VML as in the control's own part."""
    items: tuple[str, ...]
    is_hidden: bool = False


def read_controls(book: Book, worksheet: Worksheet, captions: dict[str, str]) -> None:
    """Add what is shown to the sheet. `captions` are those that its drawing has, by the control's id."""
    sheet, notes = worksheet.sheet, dict(_notes(book, worksheet))
    hidden = (Hidden(sheet.hidden_rows), Hidden(sheet.hidden_columns))
    for anchor, caption, settings, items, is_hidden in _controls(worksheet, captions):
        if is_hidden or anchor.is_within(*hidden):
            continue
        match settings.get("objecttype", "").lower():
            case "checkbox" | "radio":
                is_ticked = settings.get("checked", "0").lower() in ("1", "checked")
                add_control(sheet, anchor, tick_box(caption, is_ticked=is_ticked))
            case "list" if settings.get("seltype", "single").lower() != "single":
                sheet.leave_unread("a list of several choices")
            case "drop" | "list":
                link, source = settings.get("fmlalink", ""), settings.get("fmlarange", "")
                drop_down = DropDown(
                    chosen=int(settings.get("sel") or 0), link=link, source=source, items=items
                )
                add_drop_down(sheet, anchor, drop_down, book.references)
            case "label" | "gbox" | "editbox" | "edit":
                add_control(sheet, anchor, caption)
            case "note":
                place = (int(settings.get("row", 0)), int(settings.get("column", 0)))
                sheet.shapes.append((place, plain(notes.pop(place, ""))))
            case "activex":
                sheet.leave_unread("an ActiveX control")
    sheet.enclosed += _header_pictures(worksheet)


def _controls(worksheet: Worksheet, captions: dict[str, str]) -> list[_Control]:
    controls: dict[str, _Control] = {}
    unnumbered: dict[str, deque[str]] = defaultdict(deque)
    drawing = worksheet.part.linked(attribute(worksheet.root, "legacyDrawing", "r:id"))
    for place, shape in enumerate(_vml(drawing, worksheet.sheet).iterfind(".//*[ClientData]")):
        name, data = shape.get("spid") or shape.get("id", ""), child(shape, "ClientData")
        key = name.partition("_x0000_s")[2]  # `_x0000_s1025` is the sheet's control 1025.
        if not key or key in controls:  # LibreOffice numbers none, and lists them in the same order.
            key = f"drawn {place}"
            unnumbered[data.get("ObjectType", "").lower()].append(key)
        controls[key] = _as_drawn(shape, data)
    for element in worksheet.root.iter("control"):
        if part := worksheet.part.linked(element.get("r:id")):
            key, own = element.get("shapeId", ""), part.root
            if key not in controls and (waiting := unnumbered[own.get("objectType", "").lower()]):
                key = waiting.popleft()
            bare = _Control(anchor_of(child(element, "controlPr/anchor")), captions.get(key, ""), {}, ())
            controls[key] = _as_described(controls.get(key, bare), own)
    return list(controls.values())


def _vml(part: PackagePart | None, sheet: Sheet) -> Element:
    """An empty element if there is none."""
    try:
        return (
            parse(_NOT_XML.sub(" ", part.content.decode(errors="replace")).encode()) if part else Element("")
        )
    except ParseError:
        sheet.leave_unread("damaged controls or notes")
        return Element("")


def _as_drawn(shape: Element, data: Element) -> _Control:
    settings = {each.tag.lower(): (each.text or "").strip() for each in data}
    settings["objecttype"] = data.get("ObjectType", "")
    anchor = NOWHERE
    if corners := settings.get("anchor"):
        left, x, top, y, right, last_x, bottom, last_y = (int(float(each)) for each in corners.split(","))
        anchor = Anchor(
            Area(top, left, bottom, right), Offsets(*(PIXEL * at for at in (y, x, last_y, last_x)))
        )
    caption = " ".join("".join(line.itertext()) for line in shape.iterfind("textbox/*"))
    style = "".join(shape.get("style", "").split())
    is_hidden = "visibility:hidden" in style
    if settings["objecttype"] == "Note":
        is_hidden = "visible" not in settings and "visibility:visible" not in style
    items = tuple(each.text or "" for each in data.iterfind("ListItem"))
    return _Control(anchor, caption, settings, items, is_hidden)


def _as_described(control: _Control, own: Element) -> _Control:
    settings = {name.lower(): value for name, value in own.items()}
    if own.tag == "ocx" and settings.get("classid", "").upper() != _COMMAND_BUTTON:
        settings["objecttype"] = "activex"
    items = tuple(each.get("val", "") for each in own.iter("item"))
    return control._replace(settings=control.settings | settings, items=items or control.items)


def _notes(book: Book, worksheet: Worksheet) -> Iterator[tuple[Place, str]]:
    for note in worksheet.part.related_root("comments").iterfind("commentList/comment"):
        if area := area_of(note.get("ref", "")):
            yield area[:2], shown_spans(spans_of(book.styles.text(child(note, "text"))))


def _header_pictures(worksheet: Worksheet) -> Iterator[Block]:
    drawing = worksheet.part.linked(attribute(worksheet.root, "legacyDrawingHF", "r:id"))
    if drawing and any("&G" in (each.text or "") for each in worksheet.root.iterfind("headerFooter/*")):
        for image in _vml(drawing, worksheet.sheet).iter("imagedata"):
            yield picture(drawing.linked(image.get("relid") or image.get("r:id")))
