"""The documents in a bundle, as files of their own. `FileReader` unpacks, cuts and joins them."""

from dataclasses import dataclass

from assay.documents.document import Document, UnreadableDocument
from assay.documents.formats import Format, format_of
from assay.documents.pieces import File

_TIFF_STARTS = (b"II", b"MM")


@dataclass(frozen=True)
class Enclosure:
    file: File
    is_cover_note: bool = False
    """Whether it is the headers and body of a mail that has attachments."""
    fault: str | None = None
    """Why it can't be read, where the mail only names it. Its file is then empty, so reading fails too."""


def can_cut(file: File) -> bool:
    """Whether it is a PDF, a TIFF or plain text. Any other image has one page, however many frames."""
    try:
        kind = format_of(file.content)
    except UnreadableDocument:
        return False
    return kind in (Format.PDF, Format.TEXT) or (kind is Format.IMAGE and file.content[:2] in _TIFF_STARTS)


def pages_of_document(document: Document, first: int, last: int) -> Document | None:
    """What reading these pages would give once they are cut out. None if only reading them can tell."""
    return None
