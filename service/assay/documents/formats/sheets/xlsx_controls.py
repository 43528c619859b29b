"""An XLSX sheet's form controls, the notes that stay open, and the pictures of its page header.

All three are drawn in VML. A control also has a part of its own, and in Strict Open XML only that.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from assay.documents.formats.sheets.anchors import NOWHERE, PIXEL, Anchor
from assay.documents.formats.sheets.cells import runs_of, shown_runs
from assay.documents.formats.sheets.controls import DropDown, add_control, add_drop_down, tick_box
from assay.documents.formats.sheets.grid import Area, Hidden, Label, area_of
from assay.documents.formats.sheets.xlsx_book import Book, Worksheet
from assay.documents.formats.sheets.xlsx_drawings import anchor_of
from assay.documents.formats.sheets.xlsx_parts import Parts, name_of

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
    for anchor, caption, settings, items, is_hidden in _controls(book.parts, worksheet, captions):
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
                sheet.shapes.append(Label(*place, notes.pop(place, "")))
            case "activex":
                sheet.leave_unread("an ActiveX control")
    sheet.enclosed += map(book.parts.attachment, _header_pictures(book.parts, worksheet))


def _controls(parts: Parts, worksheet: Worksheet, captions: dict[str, str]) -> list[_Control]:
    controls: dict[str, _Control] = {}
    unnumbered: dict[str, deque[str]] = defaultdict(deque)
    for place, (_, data) in enumerate(_drawn(parts, worksheet, "legacyDrawing", "ClientData")):
        shape = data.getparent()
        name = shape.get("{urn:schemas-microsoft-com:office:office}spid") or shape.get("id", "")
        key = name.partition("_x0000_s")[2]  # `_x0000_s1025` is the sheet's control 1025.
        if not key or key in controls:  # LibreOffice numbers none, and lists them in the same order.
            key = f"drawn {place}"
            unnumbered[data.get("ObjectType", "").lower()].append(key)
        controls[key] = _as_drawn(shape, data)
    for element in worksheet.root.iter("{*}control"):
        if part := parts.target(worksheet.part, element):
            key, own = element.get("shapeId"), parts.root(part)
            if key not in controls and (waiting := unnumbered[own.get("objectType", "").lower()]):
                key = waiting.popleft()
            anchor = element.find("{*}controlPr/{*}anchor")
            bare = _Control(NOWHERE if anchor is None else anchor_of(anchor), captions.get(key, ""), {}, ())
            controls[key] = _as_described(controls.get(key, bare), own)
    return list(controls.values())


def _drawn(parts: Parts, worksheet: Worksheet, tag: str, name: str) -> Iterator[tuple[str, Any]]:
    """The elements of that name in the VML that the sheet's `tag` refers to, each with its part."""
    reference = worksheet.root.find(f"{{*}}{tag}")
    part = None if reference is None else parts.target(worksheet.part, reference)
    if part and (root := parts.root(part, is_loose=True)) is not None:
        yield from ((part, element) for element in root.iter(f"{{*}}{name}"))


def _as_drawn(shape: Any, data: Any) -> _Control:
    settings = {name_of(each).lower(): (each.text or "").strip() for each in data}
    settings["objecttype"] = data.get("ObjectType", "")
    anchor = NOWHERE
    if corners := settings.get("anchor"):
        left, x, top, y, right, last_x, bottom, last_y = (int(float(each)) for each in corners.split(","))
        anchor = Anchor(Area(top, left, bottom, right), Area(*(PIXEL * at for at in (y, x, last_y, last_x))))
    for line_break in shape.iter("{*}br"):
        line_break.text = " "
    caption = " ".join("".join(line.itertext()) for line in shape.iterfind("{*}textbox/*"))
    style = "".join(shape.get("style", "").split())
    is_hidden = "visibility:hidden" in style
    if settings["objecttype"] == "Note":
        is_hidden = "visible" not in settings and "visibility:visible" not in style
    items = tuple(each.text or "" for each in data.iterfind("{*}ListItem"))
    return _Control(anchor, caption, settings, items, is_hidden)


def _as_described(control: _Control, own: Any) -> _Control:
    settings = {name.rpartition("}")[2].lower(): value for name, value in own.items()}
    if name_of(own) == "ocx" and settings.get("classid", "").upper() != _COMMAND_BUTTON:
        settings["objecttype"] = "activex"
    items = tuple(each.get("val", "") for each in own.iter("{*}item"))
    return control._replace(settings=control.settings | settings, items=items or control.items)


def _notes(book: Book, worksheet: Worksheet) -> Iterator[tuple[tuple[int, int], str]]:
    for part in book.parts.linked(worksheet.part, "comments"):
        for note in book.parts.root(part).iterfind("{*}commentList/{*}comment/{*}text"):
            if area := area_of(note.getparent().get("ref", "")):
                yield (area.top, area.left), shown_runs(runs_of(book.styles.text(note)))


def _header_pictures(parts: Parts, worksheet: Worksheet) -> Iterator[str]:
    if any("&G" in (each.text or "") for each in worksheet.root.iterfind("{*}headerFooter/*")):
        for part, image in _drawn(parts, worksheet, "legacyDrawingHF", "imagedata"):
            if picture := parts.target(part, image, "relid") or parts.target(part, image):
                yield picture
