"""Telling the callers who wait in this process how their extractions are getting on."""

import asyncio
from collections.abc import AsyncIterator, Container
from typing import Literal
from weakref import WeakValueDictionary

from assay.store import queue
from assay.store.database import Database
from assay.workflow.loops import wait_for
from assay.workflow.views import Extraction, View

IDS_AT_ONCE = 1000


class Partial(View):
    """A piece of a reply as the model writes it. No check has seen it."""

    validated: Literal[False] = False
    attempt: int
    text: str


class Watch:
    """One extraction, shared by everyone here who waits for it."""

    def __init__(self) -> None:
        self.wants_text = False
        self.over = asyncio.Event()
        self.outcome: Extraction | None = None
        """Known when this process did the work. Otherwise the database has it."""
        self._partials: list[Partial] = []
        self._changed = asyncio.Event()

    def add(self, partial: Partial) -> None:
        self._partials.append(partial)
        self._changed.set()

    def end(self, outcome: Extraction | None = None) -> None:
        self.outcome = outcome or self.outcome
        self.over.set()
        self._changed.set()

    async def partials(self, quiet_seconds: float) -> AsyncIterator[Partial | None]:
        """The model's text until the watch is over, and None after each long silence."""
        given = 0
        while given < len(self._partials) or not self.over.is_set():
            if given < len(self._partials):
                given += 1
                yield self._partials[given - 1]
            else:
                self._changed.clear()
                if not await wait_for(self._changed, quiet_seconds):
                    yield None


class Watches:
    def __init__(self, database: Database) -> None:
        self._database = database
        # A watch lasts as long as someone holds it, so a caller who goes away leaves nothing behind.
        self._watches: WeakValueDictionary[str, Watch] = WeakValueDictionary()
        self.are_closed = False

    def open(self, id_: str) -> Watch:
        watch = self._watches.setdefault(id_, Watch())
        if self.are_closed:
            watch.end()
        return watch

    def get(self, id_: str) -> Watch | None:
        return self._watches.get(id_)

    def end(self, id_: str, outcome: Extraction | None = None) -> None:
        if watch := self._watches.pop(id_, None):
            watch.end(outcome)

    async def poll(self, running_here: Container[str]) -> None:
        """End the watches of extractions that another process finished or erased."""
        ids = [id_ for id_ in self._watches if id_ not in running_here]
        for start in range(0, len(ids), IDS_AT_ONCE):
            some = ids[start : start + IDS_AT_ONCE]
            for id_ in set(some) - await self._database.read(queue.unfinished, some):
                self.end(id_)

    def close(self, running_here: Container[str] = ()) -> None:
        """Let callers go, apart from those whose work is still running here."""
        self.are_closed = True
        for id_ in [id_ for id_ in self._watches if id_ not in running_here]:
            self.end(id_)
