"""Excel's workbooks since 2007, Strict Open XML among them."""

from collections.abc import Iterator
from zipfile import ZipFile

from assay.documents.formats.sheets.writing import pieces_of
from assay.documents.formats.sheets.xlsx_book import Book
from assay.documents.formats.sheets.xlsx_controls import read_controls
from assay.documents.formats.sheets.xlsx_drawings import Drawings
from assay.documents.pieces import Piece


def read_xlsx(archive: ZipFile) -> Iterator[Piece]:
    book = Book(archive)
    for worksheet in book.shown_sheets():
        drawings = Drawings(book, worksheet)
        drawings.read()
        read_controls(book, worksheet, drawings.captions)
        for embedded in book.parts.linked(worksheet.part, "oleObject", "package"):
            worksheet.sheet.enclosed.append(book.parts.attachment(embedded, is_inline=False))
        yield from pieces_of(worksheet.sheet)
    # WPS Office keeps the pictures that are placed in cells here, and names them in formulas.
    if "xl/cellimages.xml" in book.parts:
        yield from map(book.parts.attachment, book.parts.linked("xl/cellimages.xml", "image"))
