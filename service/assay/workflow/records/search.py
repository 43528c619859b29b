"""Finding past extractions by what they say.

There is no index: a search reads the stored texts, newest first, and stops when its time is up. So submitting
costs nothing extra, erasure leaves nothing behind, and both databases find the same.
"""

import asyncio
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

import msgspec

from assay.documents.names import on_one_line
from assay.sharing.quota import Quota
from assay.store import extractions, search
from assay.store.database import Database
from assay.store.rows import SearchedRow
from assay.store.search import Scope
from assay.workflow.records.matching import Occurrence, Words, folded, give_way
from assay.workflow.records.showing import extractions_in
from assay.workflow.views import Extraction

_SECONDS = 3
_AT_ONCE = 200
_SHORT_BYTES = 32 * 1024
"""Texts up to this size are fetched `_AT_ONCE` at a time, and longer ones singly."""
_BETWEEN_PAUSES = 8
_PASSAGES = 3
_OPENING_BYTES = 2000
_OPENING_LENGTH = 160


class Opening(NamedTuple):
    """What a person can tell a document from others by."""

    name: str | None
    words: str
    """Its first. Empty if it is erased, or no text has been read from it."""


class Passage(NamedTuple):
    source: str
    """`document`, `record` or `metadata`."""
    text: str


@dataclass(kw_only=True)
class Found:
    """One page of a search."""

    items: list[Extraction] = field(default_factory=list)
    passages: dict[str, list[Passage]] = field(default_factory=dict)
    """Where the words stand in each item, by its id. A word in the file's name may have none."""
    next_cursor: str | None = None
    """None if there is nothing older to look through."""
    searched: int = 0
    without_text: int = 0
    """How many of those searched had no document to look in: it was erased, unreadable or not read yet."""
    stopped_at: datetime | None = None
    """If time ran out: when the last one that was searched was submitted."""


class _Result(msgspec.Struct):
    record: msgspec.Raw


# A number stays as it was written, so `7400.10` finds it.
_JSON = msgspec.json.Decoder(float_hook=str)
_RESULT = msgspec.json.Decoder(_Result)


class Search:
    def __init__(self, database: Database) -> None:
        self._database = database
        # However many search at once, they hold at most two connections, threads and long documents.
        self._turns = Quota(total=2, per_tenant=1)

    async def count(self, scope: Scope, most: int) -> int:
        return await self._database.read(search.count, scope, most)

    async def page(self, scope: Scope, words: Words, cursor: str | None, limit: int) -> Found:
        """Newest first, those that have every word in their document, its name, their record or metadata.

        If time runs out, a page may be short, even empty, and still have a `next_cursor`.
        """
        if words.patterns:
            found = await self._look_through(scope, words, cursor, limit)
            ids: Sequence[str] = list(found.passages)
        else:
            ids = await self._database.read(search.ids, scope, cursor, limit + 1)
            found = Found(next_cursor=ids[limit - 1] if len(ids) > limit else None)
        rows = await self._database.read(extractions.find_each, scope.reach.tenant, ids[:limit])
        found.items = await extractions_in(rows[::-1])
        return found

    async def openings(self, ids: Sequence[str]) -> dict[str, Opening]:
        """An extraction that has just been deleted has none."""
        shown = {}
        for row in await self._database.read(search.openings, ids, _OPENING_BYTES):
            words = on_one_line((row.start or b"").decode(errors="ignore"))
            shown[row.extraction_id] = Opening(row.name, words[:_OPENING_LENGTH])
        return shown

    async def _look_through(self, scope: Scope, words: Words, cursor: str | None, limit: int) -> Found:
        found, deadline = Found(), time.monotonic() + _SECONDS
        while True:
            async with self._turns.take():
                rows = await self._database.read(search.texts, scope, cursor, _AT_ONCE + 1, _SHORT_BYTES)
                batch = rows[:_AT_ONCE]
                hits = await asyncio.to_thread(_hits_among, batch, words, limit - len(found.passages))
            for row in batch:
                is_long = row.is_longer_than(_SHORT_BYTES)
                passages = await self._in_long(row.id, words) if is_long else hits.get(row.id)
                if passages is not None:
                    found.passages[row.id] = passages
                found.searched += 1
                found.without_text += not row.text_bytes
                cursor = row.id
                if row is rows[-1]:
                    return found
                is_full = len(found.passages) == limit
                is_late = (is_long or row is batch[-1]) and time.monotonic() > deadline
                if is_full or is_late:
                    found.next_cursor, found.stopped_at = cursor, None if is_full else row.created_at
                    return found
            if not rows:
                return found

    async def _in_long(self, id_: str, words: Words) -> list[Passage] | None:
        async with self._turns.take():
            row = await self._database.read(search.whole_texts, id_)
            return await asyncio.to_thread(_passages_in, row, words) if row else None


def _hits_among(rows: Sequence[SearchedRow], words: Words, most: int) -> dict[str, list[Passage]]:
    """The first of the short ones that have every word."""
    hits = {}
    for number, row in enumerate(rows):
        if number % _BETWEEN_PAUSES == 0:
            give_way()
        if not row.is_longer_than(_SHORT_BYTES) and (passages := _passages_in(row, words)) is not None:
            hits[row.id] = passages
            if len(hits) == most:
                break
    return hits


def _passages_in(row: SearchedRow, words: Words) -> list[Passage] | None:
    """Those that show why it is a hit. None if a word is missing."""
    missing = list(words.patterns)
    occurrences: list[tuple[str, re.Pattern[str], Occurrence]] = []
    for source, text in _texts_of(row):
        for pattern, occurrence in words.occurrences(text, missing).items():
            occurrences.append((source, pattern, occurrence))
            missing.remove(pattern)
        if not missing:
            break
    if missing:
        return None
    passages: list[Passage] = []
    for source, pattern, occurrence in occurrences:
        is_shown = source == "name" or any(pattern.search(folded(each.text)) for each in passages)
        if not is_shown and len(passages) < _PASSAGES:
            passages.append(Passage(source, words.passage(occurrence)))
    return passages


def _texts_of(row: SearchedRow) -> Iterator[tuple[str, bytes]]:
    yield "name", (row.name or "").encode()
    yield "document", row.text or b""
    if row.result is not None:
        yield "record", _values_in(_RESULT.decode(row.result).record)
    yield "metadata", _values_in(row.metadata)


def _values_in(written: str | msgspec.Raw) -> bytes:
    """The strings and numbers of a JSON text. Its keys are the same in every record, so they are left out."""
    values, waiting = [], [_JSON.decode(written)]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list):
            waiting.extend(reversed(value.values() if isinstance(value, dict) else value))
        elif value is not None and not isinstance(value, bool):
            values.append(str(value))
    return " | ".join(values).encode()
