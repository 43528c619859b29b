"""The documents in a bundle, as files of their own. `FileReader` unpacks, cuts and joins them."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace

from assay.documents.document import Document, Page, UnreadableDocument
from assay.documents.formats import Format, format_of
from assay.documents.pieces import File
from assay.documents.reading import document_of_scans
from assay.documents.tables import Table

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
    """What reading these pages would give once they are cut out. None if only reading them can tell.

    That is so for plain text, for pages of which a part was not read, and for a document from the store.
    Scans are laid out anew, which takes a few milliseconds a page.
    """
    if not 1 <= first <= last <= len(document.pages):
        return None
    pages = document.pages[first - 1 : last]
    if any(page.context is None or page.source.attachments for page in pages):
        return None
    recognised = [page.recognised for page in pages if page.recognised]
    taken = document_of_scans(recognised) if len(recognised) == len(pages) else _excerpt(document, pages)
    # Whether blank pages are refused depends on who reads them.
    return taken if taken and taken.text.strip() else None


def _excerpt(document: Document, pages: tuple[Page, ...]) -> Document | None:
    """None unless they are laid out as they would be with no other pages around them."""
    start, end = pages[0].start, pages[-1].end
    tables = _tables_between(document, start, end)
    if tables is None or not all(_stands_within(page, pages[0].number, pages[-1].number) for page in pages):
        return None
    moved = []
    for index, page in enumerate(pages):
        source = replace(page.source, index=index)
        moved.append(
            replace(page, number=index + 1, start=page.start - start, end=page.end - start, source=source)
        )
    return Document(document.text[start:end], tuple(moved), tables=tables)


def _stands_within(page: Page, first: int, last: int) -> bool:
    assert page.context is not None
    return first <= page.number - page.context.before and page.number + page.context.after <= last


def _tables_between(document: Document, start: int, end: int) -> tuple[Table, ...] | None:
    """With offsets from `start`. None if one goes on outside."""
    earliest = bisect_right(document.tables, start, key=lambda table: table.end)
    tables = document.tables[earliest : bisect_left(document.tables, end, key=lambda table: table.start)]
    if any(table.start < start or end < table.end for table in tables):
        return None
    return tuple(table.moved(-start) for table in tables)
