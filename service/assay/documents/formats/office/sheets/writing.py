"""A sheet as text: its page header, the cells that can be seen, its shapes and its page footer."""

import re
from collections.abc import Iterable, Iterator

from assay.documents.formats.office.blocks import plain
from assay.documents.formats.office.colours import VARIED
from assay.documents.formats.office.sheets.conditions import unsettled
from assay.documents.formats.office.sheets.grid import Sheet
from assay.documents.formats.office.sheets.view import View
from assay.documents.formats.office.viewer import Viewer
from assay.documents.lines import has_digits
from assay.documents.pieces import Piece, SparseRow, TextBlock, TextWriter, Unread, lined_up

_PAGE = re.compile(r"Page(?: +(?:of|/))?")  # What is left of "Page 1 of 3".


def pieces_of(sheets: Iterable[Sheet]) -> Iterator[Piece]:
    """Each sheet, followed by its pictures and embedded files."""
    viewer = Viewer()
    for sheet in sheets:
        view = View(sheet)
        rows, headers = view.rows(), _margin(sheet.headers, sheet.name)
        below = [block for _, block in sorted(sheet.shapes, key=lambda shape: shape[0])]
        below += [*map(plain, _margin(sheet.footers, sheet.name)), *sheet.enclosed]
        pieces = [
            each for each in viewer.pages(([block] for block in below), VARIED) if each != TextBlock("")
        ]
        if headers or rows or any(isinstance(each, TextBlock) for each in pieces):
            yield _written([f"Sheet: {sheet.name}", *headers], rows)
        if view.has_unsolved:
            yield Unread(
                f"Formulas in sheet “{sheet.name}” have no saved result. Open it in Excel and save it."
            )
        if view.has_doubtful:
            yield unsettled(sheet)
        yield from pieces


def _written(above: list[str], rows: list[tuple[int, SparseRow]]) -> TextBlock:
    """A sheet is one table, until a row with no digits follows an empty row: that heads another."""
    writer = TextWriter()
    for text in above:
        writer.add_line(text)
    previous = -1
    for (number, _), line in zip(rows, lined_up([row for _, row in rows]), strict=True):
        if number > previous + 1 and not has_digits(line):
            writer.end_table()
        writer.add_row(line)
        previous = number
    return writer.finish()


def _margin(texts: list[str], sheet_name: str) -> list[str]:
    """Each once. By default a page is headed by the sheet's name, and ends in its own number."""
    return [
        text for text in dict.fromkeys(texts) if text not in ("", sheet_name) and not _PAGE.fullmatch(text)
    ]
