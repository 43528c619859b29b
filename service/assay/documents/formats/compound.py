"""Microsoft's compound files, of which XLS workbooks and Outlook's messages are read."""

import io
from collections.abc import Iterator

from olefile import OleFileIO

from assay.documents.formats import refusal_of_compound
from assay.documents.pieces import File, Piece


def read_compound(file: File) -> Iterator[Piece]:
    """Only the streams at its top say what it is, since a message may hold a workbook, and so may a DOC."""
    with OleFileIO(io.BytesIO(file.content)) as storage:
        if storage.exists("__properties_version1.0"):
            from assay.documents.formats.mail.msg import read_msg

            yield from read_msg(storage, file.usual_charset)
        elif storage.exists("Workbook") or storage.exists("Book"):
            from assay.documents.formats.office.sheets import read_workbook

            yield from read_workbook(file)
        else:
            raise refusal_of_compound(storage.exists)
