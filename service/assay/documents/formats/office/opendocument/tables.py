"""A table in an OpenDocument text, slide or chart."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias
from xml.etree.ElementTree import Element

from assay.documents.formats.office.blocks import Block, Box, Cell, Grid, Row
from assay.documents.formats.office.colours import VARIED
from assay.documents.formats.office.markup import integer, points
from assay.documents.formats.office.opendocument.styles import Properties, Styles, merged
from assay.documents.formats.office.runs import SMALLEST_SIZE
from assay.documents.pieces import Unread

ReadBlocks: TypeAlias = Callable[[Iterable[Element], Properties], Iterator[Block]]
"""It is given the text properties that the paragraphs start from."""

_MOST_REPEATS = 64
_TOO_REPEATED = Unread(f"A table repeats a cell over {_MOST_REPEATS} times. Save the file as a PDF.")


class Tables:
    def __init__(self, styles: Styles, read: ReadBlocks) -> None:
        self._styles = styles
        self._read = read

    def box_of(self, table: Element, inherited: Properties) -> Box:
        hidden_columns = _hidden_columns(table)
        rows: list[Row] = []
        last_rows: dict[int, int] = {}  # By column, the last row that the cell above takes up.
        for number, (row, is_heading) in enumerate(_table_parts(table, "table-row")):
            cells, column = [], 0
            for element in row:
                if element.tag == "table-cell":
                    last_rows[column] = number + integer(element.get("number-rows-spanned"), 1) - 1
                    cell = self._cell(element, row, table, inherited)
                else:
                    cell = Cell(is_continued=last_rows.get(column, -1) >= number)
                count = repeats(element, "columns")
                if column not in hidden_columns:
                    cells += _repeated(cell, count)
                column += count
            rows += self._as_shown(Row(cells, is_heading), row)
        style = table.get("style-name")
        is_shown = self._styles.properties("table", style, "table").get("display") != "false"
        return Box([Grid(rows)] if is_shown else [], self._styles.fill("table", style))

    def _as_shown(self, row: Row, element: Element) -> list[Row]:
        stated = self._styles.properties("table-row", element.get("style-name"), "table-row")
        is_flat = 0 < points(stated.get("row-height")) < SMALLEST_SIZE
        if is_flat or element.get("visibility", "visible") != "visible":
            return [row.emptied()]
        count = repeats(element, "rows")
        if count == 1 or not any(cell.blocks for cell in row.cells):
            return [row]
        if count > _MOST_REPEATS or element.find(".//table") is not None:
            return [row, Row([Cell([_TOO_REPEATED])])]
        return [row] * count

    def _cell(self, cell: Element, row: Element, table: Element, inherited: Properties) -> Cell:
        style = cell.get("style-name") or row.get("default-cell-style-name")
        fill = self._styles.fill("table-cell", style) or self._styles.fill("table-row", row.get("style-name"))
        # A slide's table may take its fills from a template.
        is_templated = table.get("use-first-row-styles") or table.get("use-banding-rows-styles")
        inherited = merged([inherited, self._styles.properties("table-cell", style, "text")])
        return Cell(list(self._read(cell, inherited)), fill or (VARIED if is_templated else None))


def repeats(element: Element, direction: str) -> int:
    return max(integer(element.get(f"number-{direction}-repeated")), 1)


def _table_parts(holder: Element, tag: str, *, is_heading: bool = False) -> Iterator[tuple[Element, bool]]:
    """A table's rows or columns, even within groups. Each comes with whether it is a heading."""
    for element in holder:
        if element.tag == tag:
            yield element, is_heading
        elif element.tag not in ("table-row", "table-column") and element.get("display") != "false":
            yield from _table_parts(element, tag, is_heading=is_heading or "header" in element.tag)


def _hidden_columns(table: Element) -> set[int]:
    hidden: set[int] = set()
    column = 0
    for element, _ in _table_parts(table, "table-column"):
        count = repeats(element, "columns")
        if element.get("visibility", "visible") != "visible":
            hidden.update(range(column, column + min(count, _MOST_REPEATS)))
        column += count
    return hidden


def _repeated(cell: Cell, count: int) -> list[Cell]:
    if count == 1 or not cell.blocks:
        return [cell._replace(span=count)]
    if count > _MOST_REPEATS or any(isinstance(block, Box) for block in cell.blocks):
        return [Cell([*cell.blocks, _TOO_REPEATED], cell.fill, span=count)]
    return [cell] * count
