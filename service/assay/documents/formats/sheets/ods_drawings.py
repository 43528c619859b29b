"""The shapes, pictures and controls of an OpenDocument sheet."""

import posixpath
import re
from base64 import b64decode
from collections.abc import Iterator
from functools import cache
from typing import Any
from zipfile import ZipFile

from assay.documents.formats.sheets.anchors import NOWHERE, Anchor
from assay.documents.formats.sheets.cells import UNKNOWN, Style, shown_runs
from assay.documents.formats.sheets.controls import DropDown, References, add_control, add_drop_down, tick_box
from assay.documents.formats.sheets.grid import Area, Label, Sheet, area_of
from assay.documents.formats.sheets.ods_styles import (
    DRAW,
    FORM,
    OFFICE,
    SVG,
    TABLE,
    TEXT,
    Styles,
    colour_of,
    length_of,
)
from assay.documents.pieces import Attachment, File

_LINK = "{http://www.w3.org/1999/xlink}href"
_CELL = re.compile(r"\.(\$?[A-Z]+\$?\d+)(?=:|$)")
_BOXES = (f"{DRAW}rect", f"{DRAW}frame")


def reference_of(address: str) -> str:
    """`$Lists.$A$1:$Lists.$A$9` as Excel writes it: `Lists!$A$1:$A$9`."""
    first, *others = _CELL.split(address)
    return f"{first.removeprefix('$')}!{':'.join(others[::2])}"


def area_at(address: str) -> Area | None:
    return area_of(reference_of(address).rpartition("!")[2])


def anchor_of(shape: Any, row: int, column: int) -> Anchor:
    """For a shape that is written in that cell."""
    end = area_at(shape.get(f"{TABLE}end-cell-address", "")) or Area(row, column, row, column)
    names = (f"{SVG}y", f"{SVG}x", f"{TABLE}end-y", f"{TABLE}end-x")
    offsets = Area(*(length_of(shape.get(name)) or 0 for name in names))
    return Anchor(Area(row, column, end.top, end.left), offsets)


class Drawings:
    def __init__(self, archive: ZipFile, media_types: dict[str, str], styles: Styles) -> None:
        self._names = set(archive.namelist())
        self._read = cache(archive.read)
        self._media_types = media_types
        self._styles = styles
        self._controls: dict[str, Any] = {}
        self._drop_downs: list[tuple[Sheet, Anchor, DropDown]] = []

    def add_forms(self, forms: Any) -> None:
        """They describe the controls, and shapes then place those."""
        for each in forms.iter(f"{FORM}*"):
            name = each.get("{http://www.w3.org/XML/1998/namespace}id") or each.get(f"{FORM}id")
            self._controls[name] = each

    def add(self, sheet: Sheet, shape: Any, anchor: Anchor, *, is_grouped: bool = False) -> None:
        """Add what is shown of a shape to the sheet."""
        if any(name.endswith("}display") and value in ("none", "printer") for name, value in shape.items()):
            return
        if shape.tag in (f"{DRAW}g", f"{DRAW}a"):
            for each in shape.iterchildren(f"{DRAW}*"):
                self.add(sheet, each, anchor, is_grouped=True)
        elif shape.tag == f"{DRAW}control":
            if (control := self._controls.get(shape.get(f"{DRAW}control"))) is not None:
                self._add_control(sheet, control, anchor)
        else:
            fill = self._fill(shape)
            if fill != UNKNOWN and not is_grouped and anchor is not NOWHERE and _is_box(shape):
                sheet.covered.append(anchor.covered)
            style = self._styles.of("graphic", shape.get(f"{DRAW}style-name"))
            beneath = style._replace(fill=fill).over(Style(colour=UNKNOWN))
            text = shown_runs(self._styles.runs(list(shape.iter(f"{TEXT}p", f"{TEXT}h"))), beneath)
            sheet.shapes.append(Label(*anchor.area[:2], text))
            self.add_enclosed(sheet, shape)

    def add_enclosed(self, sheet: Sheet, frame: Any) -> None:
        """A frame holds one thing in several forms, such as a chart and a picture of it."""
        forms = list(frame.iterchildren(f"{DRAW}object", f"{DRAW}object-ole", f"{DRAW}image"))
        if not forms:
            return
        is_picture = forms[0].tag == f"{DRAW}image"
        form = forms[-1] if is_picture else forms[0]  # After an SVG comes the same as a PNG.
        name = posixpath.normpath(form.get(_LINK, ""))
        if name in self._names:
            sheet.enclosed.append(Attachment(posixpath.basename(name), File(self._read(name)), is_picture))
        elif data := form.findtext(f"{OFFICE}binary-data"):
            sheet.enclosed.append(Attachment("object", File(b64decode(data)), is_picture))
        elif is_picture:
            sheet.leave_unread("a picture that is kept outside the file", is_small=True)
        elif not self._media_types.get(f"{name}/", "").endswith(".chart"):
            sheet.leave_unread("an embedded document")

    def add_drop_downs(self, references: References) -> None:
        """Once every sheet is read, since any may hold their choices."""
        for sheet, anchor, drop_down in self._drop_downs:
            add_drop_down(sheet, anchor, drop_down, references)

    def _fill(self, shape: Any) -> str:
        properties = self._styles.properties("graphic", shape.get(f"{DRAW}style-name"))
        is_opaque = (
            properties.get(f"{DRAW}opacity", "100%") == "100%" and f"{DRAW}opacity-name" not in properties
        )
        is_solid = is_opaque and properties.get(f"{DRAW}fill") == "solid"
        return (is_solid and colour_of(properties.get(f"{DRAW}fill-color"))) or UNKNOWN

    def _add_control(self, sheet: Sheet, control: Any, anchor: Anchor) -> None:
        caption = control.get(f"{FORM}label", "")
        match control.tag.removeprefix(FORM):
            case "checkbox":
                is_ticked = _current(control, "state") == "checked"
                add_control(sheet, anchor, tick_box(caption, is_ticked=is_ticked))
            case "radio":
                add_control(
                    sheet, anchor, tick_box(caption, is_ticked=_current(control, "selected") == "true")
                )
            case "listbox":
                self._add_list(sheet, control, anchor)
            case "fixed-text" | "frame":
                add_control(sheet, anchor, caption)
            case "text" | "textarea" | "combobox" | "formatted-text" | "number" | "date" | "time":
                add_control(sheet, anchor, _current(control, "value"))

    def _add_list(self, sheet: Sheet, control: Any, anchor: Anchor) -> None:
        options = control.findall(f"{FORM}option")
        items = tuple(each.get(f"{FORM}label", "") for each in options)
        chosen = list(_chosen(options))
        if len(chosen) > 1:
            sheet.leave_unread("a list of several choices")
            return
        drop_down = DropDown(
            chosen=chosen[0] if chosen else 0,
            link=reference_of(control.get(f"{FORM}linked-cell", "")),
            source=reference_of(control.get(f"{FORM}source-cell-range", "")),
            items=items if any(items) else (),
            links_label=control.get(f"{FORM}list-linkage-type") != "selection-indices",
        )
        self._drop_downs.append((sheet, anchor, drop_down))


def _current(control: Any, name: str) -> str:
    """What a person entered, or else what the control starts with."""
    return str(control.get(f"{FORM}current-{name}", control.get(f"{FORM}{name}", "")))


def _chosen(options: list[Any]) -> Iterator[int]:
    is_changed = any(each.get(f"{FORM}current-selected") for each in options)
    name = f"{FORM}current-selected" if is_changed else f"{FORM}selected"
    return (number for number, each in enumerate(options, start=1) if each.get(name) == "true")


def _is_box(shape: Any) -> bool:
    geometry = shape.find(f"{DRAW}enhanced-geometry")
    is_rectangle = geometry is not None and geometry.get(f"{DRAW}type") in ("rectangle", "ooxml-rect")
    return (is_rectangle or shape.tag in _BOXES) and shape.get(f"{DRAW}transform") is None
