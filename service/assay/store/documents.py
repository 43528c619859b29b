"""A document as the column `files.layout` holds it: MessagePack, with all but the text.

The names of these fields are in users' databases. Never rename one, and give a new one a default, so that
older rows still open. The classes in `assay.documents` are then free to change.
"""

import msgspec

from assay.documents.document import Document, Page, PageSource


class StoredPageSource(msgspec.Struct):
    attachments: tuple[int, ...]
    index: int
    turn: int


class StoredPage(msgspec.Struct):
    number: int
    start: int
    end: int
    source: StoredPageSource
    aspect: float
    words: bytes
    """21 bytes for each, little-endian: start, end and cell in 4 each, four edges in 2 each, and a flag."""
    columns: tuple[tuple[tuple[int, int], ...], ...]


class StoredDocument(msgspec.Struct, kw_only=True):
    text: str = ""
    """Always empty, since the text is in `submissions`. Version 0.1.0 can't open a row without the key."""
    pages: tuple[StoredPage, ...]
    unread: tuple[str, ...]
    guessed_encoding: str | None


_decoder = msgspec.msgpack.Decoder(StoredDocument)


def encode(document: Document) -> bytes:
    stored = StoredDocument(
        pages=tuple(map(_stored_page, document.pages)),
        unread=document.unread,
        guessed_encoding=document.guessed_encoding,
    )
    return msgspec.msgpack.encode(stored)


def decode(layout: bytes, text: str) -> Document:
    stored = _decoder.decode(layout)
    return Document(
        text,
        pages=tuple(map(_page, stored.pages)),
        unread=stored.unread,
        guessed_encoding=stored.guessed_encoding,
    )


def _stored_page(page: Page) -> StoredPage:
    source = page.source
    return StoredPage(
        number=page.number,
        start=page.start,
        end=page.end,
        source=StoredPageSource(attachments=source.attachments, index=source.index, turn=source.turn),
        aspect=page.aspect,
        words=page.words,
        columns=page.columns,
    )


def _page(stored: StoredPage) -> Page:
    source = stored.source
    return Page(
        number=stored.number,
        start=stored.start,
        end=stored.end,
        source=PageSource(attachments=source.attachments, index=source.index, turn=source.turn),
        aspect=stored.aspect,
        words=stored.words,
        columns=stored.columns,
    )
