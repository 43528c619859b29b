"""Excel's workbooks since 2007.

openpyxl's reader finds no sheet in Strict Open XML, drops shapes and controls, and refuses styles that Excel
opens, so only its tables and its conversions are used.
"""

from collections.abc import Iterator

from assay.documents.formats.office.package import PackagePart
from assay.documents.formats.office.pictures import embedded, picture
from assay.documents.formats.office.sheets.grid import Sheet
from assay.documents.formats.office.sheets.writing import pieces_of
from assay.documents.formats.office.sheets.xlsx.book import Book
from assay.documents.formats.office.sheets.xlsx.controls import read_controls
from assay.documents.formats.office.sheets.xlsx.drawings import Drawings
from assay.documents.pieces import Piece


def read_xlsx(main: PackagePart) -> Iterator[Piece]:
    return pieces_of(_sheets(main))


def _sheets(main: PackagePart) -> Iterator[Sheet]:
    book = Book(main)
    for name in book.shown_names:
        worksheet = book.read(name)
        drawings = Drawings(book, worksheet)
        drawings.read()
        read_controls(book, worksheet, drawings.captions)
        for part in (*worksheet.part.all_related("oleObject"), *worksheet.part.all_related("package")):
            worksheet.sheet.enclosed += embedded(part)
        yield worksheet.sheet
    # WPS Office keeps the pictures that are placed in cells here, and names them in formulas.
    if listing := main.package.find("xl/cellimages.xml"):
        yield Sheet("", enclosed=[picture(part) for part in listing.all_related("image")])
