"""What Word and Excel files have in common: both are ZIP archives."""

import io
from collections.abc import Iterator
from pathlib import PurePosixPath
from zipfile import ZipFile

from assay.documents.document import UnreadableDocument
from assay.documents.pieces import Attachment, File, Piece, Unread, require_extra

_OTHERS = {
    "ppt/presentation.xml": "a PowerPoint file. Save it as a PDF",
    "xl/workbook.bin": "a binary workbook. Save it as XLSX",
    "content.xml": "an OpenDocument file. Save it as PDF, DOCX or XLSX",
}


def read_office(file: File) -> Iterator[Piece]:
    with ZipFile(io.BytesIO(file.content)) as archive:
        names = archive.namelist()
        if body := next((name for name in names if PurePosixPath(name).match("word/document*.xml")), None):
            require_extra("office", "a Word document")
            from assay.documents.formats.word import read_word

            yield from read_word(file)
            if b"<w:altChunk" in archive.read(body):
                yield Unread(
                    "The document holds text that Word has yet to import. Open it there, and save it."
                )
        elif "xl/workbook.xml" in names:
            require_extra("office", "an Excel workbook")
            from assay.documents.formats.sheets import read_workbook

            yield from read_workbook(file)
        else:
            kind = next((_OTHERS[name] for name in names if name in _OTHERS), None)
            raise UnreadableDocument(
                f"The file is {kind or 'a ZIP archive. Send each file in it by itself'}."
            )
        yield from _enclosed(archive)


def _enclosed(archive: ZipFile) -> Iterator[Attachment]:
    for name in sorted(archive.namelist(), key=lambda name: (len(name), name)):
        path = PurePosixPath(name)
        if path.parent.name in ("media", "embeddings"):
            yield Attachment(path.name, File(archive.read(name)), is_inline=path.parent.name == "media")
