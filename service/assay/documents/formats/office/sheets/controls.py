"""Form controls: a box that is ticked or not, a list's choice, a label."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from assay.documents.formats.office.blocks import plain
from assay.documents.formats.office.markup import sheet_name_in
from assay.documents.formats.office.sheets.anchors import NOWHERE, Anchor
from assay.documents.formats.office.sheets.cells import Cell, Style, shown, spans_of
from assay.documents.formats.office.sheets.grid import Area, Sheet, area_of
from assay.documents.lines import has_digits


class References:
    """Finds what a name or a reference such as `Lists!$A$1:$A$9` stands for, even on a hidden sheet."""

    def __init__(
        self, names: Mapping[str, str], sheets: Container[str], read: Callable[[str], Sheet]
    ) -> None:
        self._names = {name.lower(): reference for name, reference in names.items()}
        self._sheets = sheets
        self._read = cache(read)

    def resolve(self, reference: str, sheet: Sheet) -> tuple[Sheet, Area] | None:
        reference = reference.strip().removeprefix("=")
        name, _, cells = self._names.get(reference.lower(), reference).rpartition("!")
        name = sheet_name_in(name)
        area = area_of(cells)
        if area is not None and name in ("", sheet.name):
            return sheet, area
        return (self._read(name), area) if area is not None and name in self._sheets else None


@dataclass(frozen=True, kw_only=True)
class DropDown:
    """Or a list that is always open."""

    chosen: int
    """Counted from 1. With 0, nothing is chosen."""
    link: str
    """The cell to which it writes that number. It is often the one that the list covers."""
    source: str
    """The cells that hold its choices."""
    items: tuple[str, ...] = ()
    """The choices of a list that takes none from cells."""
    links_label: bool = False
    """Whether the linked cell may hold the choice itself, and not its number."""


def add_control(sheet: Sheet, anchor: Anchor, text: str) -> None:
    if anchor is NOWHERE:
        sheet.shapes.append((anchor.place, plain(text)))
    else:
        sheet.controls.append((anchor.place, text))


def add_drop_down(sheet: Sheet, anchor: Anchor, drop_down: DropDown, references: References) -> None:
    chosen, source = drop_down.chosen, references.resolve(drop_down.source, sheet)
    if anchor is not NOWHERE:
        sheet.covered.append(anchor.covered)
    label = None
    if link := references.resolve(drop_down.link, sheet):
        linked, (row, column, _, _) = link
        if cell := linked.cell(row, column):
            is_number = isinstance(cell.value, Decimal)
            if drop_down.links_label and not (is_number and _has_words(drop_down, source)):
                label = _item(*link, 0)
            elif isinstance(cell.value, Decimal):
                chosen = int(cell.value)
            if linked is sheet and anchor is not NOWHERE and anchor.area.holds(row, column):
                sheet.put(row, column, Cell(cell.value, Style(number_format=";;;")))
    if label is not None:
        add_control(sheet, anchor, label)
    elif 0 < chosen <= len(drop_down.items):
        add_control(sheet, anchor, drop_down.items[chosen - 1])
    elif chosen > 0 and source:
        add_control(sheet, anchor, _item(*source, chosen - 1))
    elif chosen > 0:
        sheet.leave_unread("a drop-down whose choices come from a formula or another file")


def _has_words(drop_down: DropDown, source: tuple[Sheet, Area] | None) -> bool:
    """Whether the choices are words, so that a number can't be one of them."""
    first = next(iter(drop_down.items), _item(*source, 0) if source else "")
    return not has_digits(first)


def _item(sheet: Sheet, area: Area, index: int) -> str:
    """A list is in the control's own font, however its cells are hidden."""
    cell = sheet.cell(min(area.top + index, area.bottom), area.left)
    if cell is None:
        return ""
    if isinstance(cell.value, str | tuple):
        return "".join(span.text for span in spans_of(cell.value))
    return shown(Cell(cell.value, Style(cell.style.number_format)), sheet.epoch)
