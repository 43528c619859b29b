"""Finding past extractions by what they say. There is no index, so nothing is left behind by erasure."""

import asyncio
import time
import unicodedata
from collections.abc import Sequence

from assay import pointers
from assay.findings import Status
from assay.store import extractions
from assay.store.database import Database
from assay.store.reach import Reach
from assay.store.rows import FoundRow
from assay.workflow.contracts.registry import parse_filter
from assay.workflow.records.records import Page
from assay.workflow.records.showing import extractions_in

SEARCHED_BYTES = 32 * 1024
_OPENING_BYTES = 600
_AT_ONCE = 500
_SECONDS = 1


async def search(
    database: Database,
    reach: Reach,
    query: str,
    *,
    status: Status | None,
    contract: str | None,
    cursor: str | None,
    limit: int,
) -> Page:
    """Newest first, those with every word in their record, their metadata or the start of their document.

    It stops after about a second. So a page may be short, even empty, and still have a `next_cursor`.
    """
    words, (name, version) = _folded(query).split(), parse_filter(contract)
    size, deadline = _AT_ONCE if words else limit + 1, time.monotonic() + _SECONDS
    found: list[FoundRow] = []
    while True:
        rows = await database.read(
            extractions.page,
            reach,
            status=status,
            name=name,
            version=version,
            after=cursor,
            limit=size,
        )
        found += await _matching(database, rows, words) if words else rows
        cursor = rows[-1].id if len(rows) == size else None
        if len(found) > limit or cursor is None or time.monotonic() > deadline:
            items = await extractions_in(found[:limit])
            return Page(items=items, next_cursor=items[-1].id if len(found) > limit else cursor)


async def openings(database: Database, ids: Sequence[str]) -> dict[str, str]:
    """The first words of each document that is still kept, by which a person can tell it from others."""
    texts = await database.read(extractions.openings, ids, _OPENING_BYTES)
    return {id_: " ".join(text.split())[:160] for id_, text in texts.items()}


async def _matching(database: Database, rows: Sequence[FoundRow], words: Sequence[str]) -> list[FoundRow]:
    texts = await database.read(extractions.openings, [row.id for row in rows], SEARCHED_BYTES)

    def matches(row: FoundRow) -> bool:
        values = pointers.leaves([row.metadata, row.result and row.result["record"]])
        text = _folded(
            "\n".join([texts.get(row.id, ""), *(str(each) for _, each in values if each is not None)])
        )
        return all(word in text for word in words)

    return await asyncio.to_thread(lambda: list(filter(matches, rows)))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
