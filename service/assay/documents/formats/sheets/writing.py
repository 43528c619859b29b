"""A sheet as text: its page header, the cells that can be seen, its shapes and its page footer."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from assay.documents.formats.sheets.cells import UNKNOWN, Cell, Missing, shown
from assay.documents.formats.sheets.conditions import apply_rules, unsettled
from assay.documents.formats.sheets.dates import is_date
from assay.documents.formats.sheets.grid import Area, Finder, Hidden, Sheet
from assay.documents.formats.sheets.number_formats import GENERAL, section_for
from assay.documents.lines import has_digits
from assay.documents.pieces import Piece, SparseRow, TextBlock, TextWriter, Unread, lined_up

_LONGEST_REPEATED = 80
_AMOUNT = re.compile(r"\d[.,]\d\d(?![\d.,])")
_PAGE = re.compile(r"Page(?: +(?:of|/))?")  # What is left of "Page 1 of 3".
_COLUMN_CHARACTERS = 12

_Texts = dict[int, dict[int, str]]


def pieces_of(sheet: Sheet) -> Iterator[Piece]:
    view = _View(sheet)
    block = _written(sheet, view.rows())
    if block is not None:
        yield block
    if view.has_unsolved:
        yield Unread(f"Formulas in sheet “{sheet.name}” have no saved result. Open it in Excel and save it.")
    if view.has_doubtful:
        yield unsettled(sheet)
    yield from sheet.enclosed


def _written(sheet: Sheet, rows: list[tuple[int, SparseRow]]) -> TextBlock | None:
    """A sheet is one table, until a row with no digits follows an empty row: that heads another."""
    above = _margin(sheet.headers, sheet.name)
    below = [shape.text for shape in sorted(sheet.shapes, key=lambda shape: shape[:2]) if shape.text]
    below += _margin(sheet.footers, sheet.name)
    if not (above or rows or below):
        return None
    writer = TextWriter()
    for text in (f"Sheet: {sheet.name}", *above):
        writer.add_line(text)
    previous = -1
    for (number, _), line in zip(rows, lined_up([row for _, row in rows]), strict=True):
        if number > previous + 1 and not has_digits(line):
            writer.end_table()
        writer.add_row(line)
        previous = number
    for text in below:
        writer.add_line(f"\n{text}")
    return writer.finish()


def _margin(texts: list[str], sheet_name: str) -> list[str]:
    """Each once. By default a page is headed by the sheet's name, and ends in its own number."""
    return [
        text for text in dict.fromkeys(texts) if text not in ("", sheet_name) and not _PAGE.fullmatch(text)
    ]


class _View:
    """The cells that can be seen."""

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
        texts = self._texts()
        self.has_doubtful = any(column in texts.get(row, ()) for row, column in doubtful)
        self._add_controls(texts)
        self._repeat_names(texts, merged)
        place, rows = self._hidden_columns.shown_before, []
        for number, row in sorted(texts.items()):
            cells = {place(column): text for column, text in row.items()}
            width = max(place(self._sheet.widths.get(number, 0)), max(cells) + 1)
            rows.append((self._hidden_rows.shown_before(number), SparseRow(cells, width)))
        return rows

    def _paint(self) -> None:
        for area in self._sheet.painted:
            for row, column in self._finder.cells_in(area):
                value, style = self._sheet.rows[row][column]
                self._sheet.put(row, column, Cell(value, style._replace(fill=UNKNOWN)))

    def _merge(self) -> dict[tuple[int, int], Area]:
        """A merged range shows its first cell's value only, in whatever part of it isn't hidden."""
        merged = {}
        for area in self._sheet.merged:
            first = self._sheet.cell(area.top, area.left)
            for row, column in self._finder.cells_in(area):
                self._sheet.rows[row].pop(column, None)
            place = (self._hidden_rows.next_shown(area.top), self._hidden_columns.next_shown(area.left))
            if first is not None and area.holds(*place):
                self._sheet.put(*place, first)
                merged[place] = area
        return merged

    def _cover(self, merged: dict[tuple[int, int], Area]) -> None:
        for area in self._sheet.covered:
            for row, column in self._finder.cells_in(area):
                cells = self._sheet.rows[row]
                if column not in cells:
                    continue
                if whole := merged.get((row, column)):
                    sticks_out = not area.holds(whole.bottom, whole.right)
                else:  # Long text runs on into the empty cells to its right.
                    room = _COLUMN_CHARACTERS * (area.right - column + 1)
                    is_text = not isinstance(cells[column].value, Decimal) and column + 1 not in cells
                    sticks_out = is_text and len(shown(cells[column], self._sheet.epoch)) > room
                if not sticks_out:
                    del cells[column]

    def _texts(self) -> _Texts:
        texts: _Texts = defaultdict(dict)
        for row, cells in self._sheet.rows.items():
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
        for row, column, text in self._sheet.controls:
            if text:
                added[self._hidden_rows.next_shown(row), self._hidden_columns.next_shown(column)].append(text)
        for (row, column), parts in added.items():
            texts[row][column] = " ".join([texts[row].get(column, ""), *parts])

    def _repeat_names(self, texts: _Texts, merged: dict[tuple[int, int], Area]) -> None:
        """A name holds for each row that it spans. An amount is theirs together, and is said once."""
        starts = {row: min(cells) for row, cells in texts.items()}
        for (top, column), area in merged.items():
            text = texts.get(top, {}).get(column)
            if text and _is_name(self._sheet.rows[top][column], text, is_first=column == starts[top]):
                for row in self._finder.rows_in(area._replace(top=top + 1)):
                    if row in texts:
                        texts[row].setdefault(column, text)


def _is_name(cell: Cell, text: str, *, is_first: bool) -> bool:
    """A whole number is taken for one only at the start of its row, where an order's number stands."""
    if isinstance(cell.value, Decimal):
        code = section_for(cell.value, cell.style.number_format or GENERAL).code
        return is_date(code) or (is_first and text[-1].isdigit() and "." not in text)
    return len(text) <= _LONGEST_REPEATED and not _AMOUNT.search(text)
