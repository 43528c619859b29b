"""A Word table, and what its style gives to each cell."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias
from xml.etree.ElementTree import Element

from assay.documents.formats.office.blocks import Block, Cell, Grid, Row
from assay.documents.formats.office.markup import attribute, child, integer, is_on, is_true, points
from assay.documents.formats.office.runs import SMALLEST_SIZE
from assay.documents.formats.office.word.controls import shown_within, shows_prompt
from assay.documents.formats.office.word.styles import UNSTATED, Properties, Styles, properties_in

# The bits of `tblLook`, which says what parts of its style a table uses.
_TABLE_OPTIONS = {
    "firstRow": 0x20,
    "lastRow": 0x40,
    "firstColumn": 0x80,
    "lastColumn": 0x100,
    "noHBand": 0x200,
    "noVBand": 0x400,
}

_ReadCell: TypeAlias = Callable[[Element, Properties], list[Block]]
"""It is given the run properties that the table's style has for the cell."""


class _Position(NamedTuple):
    """That of a row among a table's rows, or of a cell among its row's cells."""

    number: int
    among: int


class _TableStyle:
    """What a table's style gives to each cell. That may differ in the first row, or in every other."""

    def __init__(self, table: Element, styles: Styles) -> None:
        self.styles = styles
        self._name = styles.style_of("table", attribute(table, "tblPr/tblStyle"))
        stated = {**styles.properties(self._name, "tblPr"), **properties_in(table, "tblPr")}
        self.fill = styles.shading(stated.get("shd"))
        self._band_height = max(integer(stated.get("tblStyleRowBandSize", UNSTATED).get("val")), 1)
        self._band_width = max(integer(stated.get("tblStyleColBandSize", UNSTATED).get("val")), 1)
        look = stated.get("tblLook", Element("", val="04A0"))
        bits = int(look.get("val", "0"), 16)
        self._options = {
            name
            for name, bit in _TABLE_OPTIONS.items()
            if (is_true(look.get(name)) if name in look.attrib else bits & bit)
        }

    def properties(self, path: str, row: _Position, column: _Position) -> Properties:
        found = dict(self.styles.properties(self._name, path))
        for region in self._regions(row, column):
            found.update(self.styles.properties(self._name, f"tblStylePr[@type='{region}']/{path}"))
        return found

    def _regions(self, row: _Position, column: _Position) -> Iterator[str]:
        """Those that a cell is in. The later ones win."""
        is_top = row.number == 0 and "firstRow" in self._options
        is_bottom = row.number == row.among - 1 and "lastRow" in self._options
        is_left = column.number == 0 and "firstColumn" in self._options
        is_right = column.number == column.among - 1 and "lastColumn" in self._options
        yield "wholeTable"
        if "noVBand" not in self._options and not (is_left or is_right):
            yield f"band{(column.number - ('firstColumn' in self._options)) // self._band_width % 2 + 1}Vert"
        if "noHBand" not in self._options and not (is_top or is_bottom):
            yield f"band{(row.number - ('firstRow' in self._options)) // self._band_height % 2 + 1}Horz"
        edges = {
            "firstCol": is_left,
            "lastCol": is_right,
            "firstRow": is_top,
            "lastRow": is_bottom,
        }
        yield from (region for region, applies in edges.items() if applies)


def grid_of(table: Element, styles: Styles, read: _ReadCell) -> Grid:
    style = _TableStyle(table, styles)
    rows = list(shown_within(table, ("tr",)))
    shown = []
    for number, element in enumerate(rows):
        cells = list(_cells(element, style, _Position(number, len(rows)), read))  # Hidden clauses count too.
        row = Row(cells, is_on(element.find("trPr/tblHeader")))
        shown.append(row.emptied() if _is_hidden_row(element) else row)
    return Grid(shown)


def _cells(row: Element, style: _TableStyle, place: _Position, read: _ReadCell) -> Iterator[Cell]:
    if (skipped := integer(attribute(row, "trPr/gridBefore"))) > 0:
        yield Cell(span=skipped)
    row_fill = style.styles.shading(row.find("tblPrEx/shd")) or style.fill
    cells = list(_cells_within(row))
    for number, (cell, is_prompt) in enumerate(cells):
        column = _Position(number, len(cells))
        direct = properties_in(cell, "tcPr")
        shading = {**style.properties("tcPr", place, column), **direct}.get("shd")
        is_empty = is_prompt or "cellDel" in direct or row.find("trPr/del") is not None
        yield Cell(
            [] if is_empty else read(cell, style.properties("rPr", place, column)),
            style.styles.shading(shading) or row_fill,
            span=max(integer(attribute(cell, "tcPr/gridSpan")), 1),
            is_continued="vMerge" in direct and direct["vMerge"].get("val") != "restart",
        )


def _cells_within(holder: Element, *, is_prompt: bool = False) -> Iterator[tuple[Element, bool]]:
    """Each with whether it holds a control's placeholder. Such a cell is empty, but keeps its column."""
    for element in holder:
        if element.tag == "tc":
            yield element, is_prompt
        else:
            yield from _cells_within(element, is_prompt=is_prompt or shows_prompt(element))


def _is_hidden_row(row: Element) -> bool:
    height = child(row, "trPr/trHeight")
    is_flat = height.get("hRule") == "exact" and 0 < points(height.get("val"), 20) < SMALLEST_SIZE
    return is_flat or is_on(row.find("trPr/hidden"))
