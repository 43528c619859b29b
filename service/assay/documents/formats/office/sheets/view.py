"""Which of a sheet's cells can be seen, once they are hidden, merged, restyled and covered."""

from collections import defaultdict
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from assay.documents.formats.office.colours import VARIED
from assay.documents.formats.office.figures.dates import is_date
from assay.documents.formats.office.figures.sections import GENERAL, section_for
from assay.documents.formats.office.sheets.cells import Cell, Missing, shown
from assay.documents.formats.office.sheets.conditions import apply_rules
from assay.documents.formats.office.sheets.grid import Area, Finder, Hidden, Place, Sheet
from assay.documents.pieces import SparseRow, holds_for_each_row

_COLUMN_CHARACTERS = 12
_Texts = dict[int, dict[int, str]]


class _Merged(NamedTuple):
    area: Area
    cell: Cell


class View:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._finder = Finder(sheet)
        self._hidden_rows = Hidden(sheet.hidden_rows)
        self._hidden_columns = Hidden(sheet.hidden_columns)
        self.has_unsolved = False
        """Whether some formula has no saved result."""
        self.has_doubtful = False
        """Whether some cell may be hidden or struck out by a conditional format."""

    def rows(self) -> list[tuple[int, SparseRow]]:
        """Each with its place among the rows that are shown. Hidden columns leave no gap."""
        self._paint()
        doubtful = apply_rules(self._sheet, self._finder)
        merged = self._merge()
        self._cover(merged)
        texts = self._take_texts()
        self.has_doubtful = any(column in texts.get(row, ()) for row, column in doubtful)
        self._add_controls(texts)
        self._repeat_names(texts, merged)
        place, rows = cache(self._hidden_columns.shown_before), []
        for number, row in sorted(texts.items()):
            cells = {place(column): text for column, text in row.items()}
            width = max(place(self._sheet.widths.get(number, 0)), max(cells) + 1)
            rows.append((self._hidden_rows.shown_before(number), SparseRow(cells, width)))
        return rows

    def _paint(self) -> None:
        for area in self._sheet.painted:
            for row, column in self._finder.cells_in(area):
                value, style = self._sheet.rows[row][column]
                self._sheet.put(row, column, Cell(value, style._replace(fill=VARIED)))

    def _merge(self) -> dict[Place, _Merged]:
        """A merged range shows its first cell's value only, in whatever part of it isn't hidden."""
        merged = {}
        for area in self._sheet.merged:
            first = self._sheet.cell(area.top, area.left)
            for row, column in self._finder.cells_in(area):
                self._sheet.rows[row].pop(column, None)
            place = (self._hidden_rows.next_shown(area.top), self._hidden_columns.next_shown(area.left))
            if first is not None and area.holds(*place):
                self._sheet.put(*place, first)
                merged[place] = _Merged(area, first)
        return merged

    def _cover(self, merged: dict[Place, _Merged]) -> None:
        for area in self._sheet.covered:
            for row, column in self._finder.cells_in(area):
                cells = self._sheet.rows[row]
                if column not in cells:
                    continue
                if whole := merged.get((row, column)):
                    sticks_out = not area.holds(whole.area.bottom, whole.area.right)
                else:  # Long text runs on into the empty cells to its right.
                    room = _COLUMN_CHARACTERS * (area.right - column + 1)
                    is_text = not isinstance(cells[column].value, Decimal) and column + 1 not in cells
                    sticks_out = is_text and len(shown(cells[column], self._sheet.epoch)) > room
                if not sticks_out:
                    del cells[column]

    def _take_texts(self) -> _Texts:
        """Empties the sheet as it goes, so that its cells and their texts aren't all in memory at once."""
        texts: _Texts = defaultdict(dict)
        while self._sheet.rows:
            row, cells = self._sheet.rows.popitem()
            if row in self._hidden_rows:
                continue
            for column, cell in cells.items():
                is_zero = isinstance(cell.value, Decimal) and not cell.value
                if column in self._hidden_columns or (is_zero and not self._sheet.shows_zeros):
                    continue
                self.has_unsolved |= cell.value is Missing.RESULT
                if text := shown(cell, self._sheet.epoch):
                    texts[row][column] = text
        return texts

    def _add_controls(self, texts: _Texts) -> None:
        added = defaultdict(list)
        for (row, column), text in self._sheet.controls:
            if text:
                added[self._hidden_rows.next_shown(row), self._hidden_columns.next_shown(column)].append(text)
        for (row, column), parts in added.items():
            texts[row][column] = " ".join([texts[row].get(column, ""), *parts])

    def _repeat_names(self, texts: _Texts, merged: dict[Place, _Merged]) -> None:
        """A name holds for each row that it spans. An amount is theirs together, and is said once."""
        starts = {row: min(cells) for row, cells in texts.items()}
        for (top, column), (area, cell) in merged.items():
            text = texts.get(top, {}).get(column)
            if text and _is_name(cell, text, is_first=column == starts[top]):
                for row in self._finder.rows_in(area._replace(top=top + 1)):
                    if row in texts:
                        texts[row].setdefault(column, text)


def _is_name(cell: Cell, text: str, *, is_first: bool) -> bool:
    """A whole number is taken for one only at the start of its row, where an order's number stands."""
    if isinstance(cell.value, Decimal):
        code = section_for(cell.value, cell.style.number_format or GENERAL).code
        return is_date(code) or (is_first and text[-1].isdigit() and "." not in text)
    return holds_for_each_row(text)
