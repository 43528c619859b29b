"""The shapes, pictures and controls of an OpenDocument sheet."""

from xml.etree.ElementTree import Element

from assay.documents.formats.office.blocks import Box
from assay.documents.formats.office.markup import points
from assay.documents.formats.office.opendocument.forms import chosen_in, entered_in
from assay.documents.formats.office.opendocument.shapes import is_box, members_of
from assay.documents.formats.office.opendocument.text import TextReader
from assay.documents.formats.office.sheets.anchors import NOWHERE, Anchor, Offsets
from assay.documents.formats.office.sheets.controls import DropDown, References, add_control, add_drop_down
from assay.documents.formats.office.sheets.grid import Area, Sheet
from assay.documents.formats.office.sheets.ods.rules import area_at, reference_of


def anchor_of(shape: Element, row: int, column: int) -> Anchor:
    """For a shape that is written in that cell."""
    end = area_at(shape.get("end-cell-address", "")) or Area(row, column, row, column)
    offsets = Offsets(*(points(shape.get(name)) for name in ("y", "x", "end-y", "end-x")))
    return Anchor(Area(row, column, end.top, end.left), offsets)


class Drawings:
    def __init__(self, reader: TextReader, references: References) -> None:
        self._reader, self._shapes = reader, reader.shapes
        self._references = references

    def add(self, sheet: Sheet, element: Element, anchor: Anchor) -> None:
        """Add what is shown of a shape, a group or a note to the sheet."""
        if element.tag == "annotation":
            sheet.shapes.append((anchor.area[:2], Box(list(self._reader.blocks(element, {})))))
        for shape in members_of([element]):
            if shape.tag == "control":
                self._add_control(sheet, self._shapes.control(shape), anchor)
                continue
            fill, is_whole = self._shapes.fill(shape), shape is element and anchor is not NOWHERE
            if is_whole and is_box(shape) and self._shapes.is_opaque(shape):
                sheet.covered.append(anchor.covered)
            sheet.shapes.append((anchor.area[:2], Box(self._shapes.contents(shape), fill)))

    def _add_control(self, sheet: Sheet, control: Element, anchor: Anchor) -> None:
        if len(chosen := chosen_in(control)) > 1:
            sheet.leave_unread("a list of several choices")
            return
        if control.tag != "listbox":
            add_control(sheet, anchor, entered_in(control))
            return
        options = control.findall("option")
        items = tuple(each.get("label", "") for each in options)
        drop_down = DropDown(
            chosen=options.index(chosen[0]) + 1 if chosen else 0,
            link=reference_of(control.get("linked-cell", "")),
            source=reference_of(control.get("source-cell-range", "")),
            items=items if any(items) else (),
            links_label=control.get("list-linkage-type") != "selection-indices",
        )
        add_drop_down(sheet, anchor, drop_down, self._references)
