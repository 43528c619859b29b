"""A document as the column `files.layout` holds it: MessagePack, with all but the text.

The names of these fields are in users' databases. Never rename one, and give a new one a default, so that
older rows still open. The classes in `assay.documents` are then free to change.
"""

import msgspec

from assay.documents.document import Document, Page, PageSource
from assay.documents.tables import Table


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


class StoredTable(msgspec.Struct):
    """Tabs divide its cells, as in every table that a format records."""

    heading: tuple[int, int] | None
    rows: bytes
    """8 bytes for each, little-endian: its start and its end."""
    column_count: int


class StoredDocument(msgspec.Struct, omit_defaults=True):
    text: str
    """Always empty, since the text is in `submissions`. Version 0.1.0 can't open a row without the key."""
    pages: tuple[StoredPage, ...]
    unread: tuple[str, ...]
    guessed_encoding: str | None
    tables: tuple[StoredTable, ...] = ()
    """Version 0.1.0 kept none, so they are found from the lines of its documents."""
    small_unread: tuple[str, ...] = ()


_decoder = msgspec.msgpack.Decoder(StoredDocument)


def encode(document: Document) -> bytes:
    stored = StoredDocument(
        text="",
        pages=tuple(map(_stored_page, document.pages)),
        unread=document.unread,
        guessed_encoding=document.guessed_encoding,
        tables=tuple(map(_stored_table, document.tables)),
        small_unread=document.small_unread,
    )
    return msgspec.msgpack.encode(stored)


def decode(layout: bytes, text: str) -> Document:
    stored = _decoder.decode(layout)
    return Document(
        text,
        pages=tuple(map(_page, stored.pages)),
        unread=stored.unread,
        guessed_encoding=stored.guessed_encoding,
        tables=tuple(map(_table, stored.tables)),
        small_unread=stored.small_unread,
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


def _stored_table(table: Table) -> StoredTable:
    return StoredTable(heading=table.heading, rows=table.packed_rows, column_count=table.column_count)


def _table(stored: StoredTable) -> Table:
    return Table(heading=stored.heading, packed_rows=stored.rows, column_count=stored.column_count)
