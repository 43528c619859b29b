"""Workbooks, as a person sees them: XLSX, XLS and ODS.

The reader of each format fills in a `grid.Sheet` with what the file holds. From there they share one path:
`conditions` applies conditional formats, `cells` says what each cell shows, and `writing` makes the text.
"""

from collections.abc import Iterator

from assay.documents.pieces import File, Piece, require_extra


def read_workbook(file: File) -> Iterator[Piece]:
    """An XLS file. The other kinds are ZIP archives, which `read_office` opens."""
    require_extra("office", "a workbook")
    from assay.documents.formats.office.sheets.xls import read_xls

    return read_xls(file.content)
