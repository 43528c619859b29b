"""Workbooks, as a person sees them: XLSX, XLS and ODS. It needs the `office` extra.

The reader of each format fills in a `grid.Sheet` with what the file holds. From there they share one path:
`conditions` applies conditional formats, `cells` says what each cell shows, and `writing` makes the text.
"""

import io
from collections.abc import Iterator
from zipfile import ZipFile

from assay.documents.document import UnreadableDocument
from assay.documents.pieces import Attachment, File, Piece, require_extra


def read_workbook(file: File) -> Iterator[Piece]:
    """Each sheet that is shown, followed by its pictures and embedded files."""
    require_extra("office", "a workbook")
    enclosed = set()
    for piece in _pieces(file.content):
        if isinstance(piece, Attachment):
            if piece.file in enclosed:  # As a logo on every sheet is.
                continue
            enclosed.add(piece.file)
        yield piece


def _pieces(content: bytes) -> Iterator[Piece]:
    if not content.startswith(b"PK"):
        from assay.documents.formats.sheets.xls import read_xls

        yield from read_xls(content)
        return
    with ZipFile(io.BytesIO(content)) as archive:
        names = archive.namelist()
        if "xl/workbook.bin" in names:
            raise UnreadableDocument("The file is a binary workbook (XLSB). Save it as XLSX.")
        if "content.xml" in names:
            from assay.documents.formats.sheets.ods import read_ods

            yield from read_ods(archive)
        else:
            from assay.documents.formats.sheets.xlsx import read_xlsx

            yield from read_xlsx(archive)
