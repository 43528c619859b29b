"""The engine that the library keeps between calls, since a model can take minutes to load."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from contextvars import ContextVar
from typing import Any

from assay.engines.base import Engine, EngineStarting, EngineUnavailable
from assay.engines.choose import open_engine, wait_until_ready
from assay.engines.slots import SlottedEngine
from assay.settings import Settings

# A change to one of these needs no new engine. Any other setting is taken to need one.
_NOT_THE_ENGINES = {
    "deadline_seconds",
    "legacy_encoding",
    "max_body_bytes",
    "max_pages",
    "read_memory_bytes",
    "read_seconds",
}
_has_turn = ContextVar("has_turn", default=False)

log = logging.getLogger(__name__)


class KeptEngine:
    """At most one engine is open, because two models may not fit in memory."""

    def __init__(self) -> None:
        self._engine: Engine | None = None
        self._settings: dict[str, Any] = {}
        self._exits = AsyncExitStack()
        self._turns = asyncio.Semaphore()
        self._users = 0
        self._is_idle = asyncio.Event()
        self._has_failed = False
        self._opening = asyncio.Lock()
        self._closing: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def use(self, settings: Settings) -> AsyncIterator[Engine]:
        """The engine that these settings choose, once it is ready and has room for one more extraction."""
        if _has_turn.get() and self._engine:
            # A validator is calling. Its own extraction waits for it, so to wait for a turn could never end.
            yield self._engine
            return
        engine = await self._join(settings)
        try:
            await self._wait_for(engine)
            async with self._turns:  # An extraction's deadline starts only after this.
                _has_turn.set(True)
                yield engine
        finally:
            self._leave()

    async def aclose(self) -> None:
        self._begin_closing()
        if self._closing:
            # Awaiting the task itself would let a caller's Ctrl-C leave vLLM half stopped, and would raise
            # an error in closing again on every later call.
            await asyncio.wait([self._closing])

    async def _join(self, settings: Settings) -> Engine:
        wanted = settings.model_dump(exclude=_NOT_THE_ENGINES)
        async with self._opening:
            if self._engine and self._users and wanted != self._settings:
                await self._is_idle.wait()
            if self._engine is None or wanted != self._settings:
                await self.aclose()
                opened = await self._exits.enter_async_context(open_engine(settings))
                self._engine = SlottedEngine(opened, settings.concurrency)
                self._turns = asyncio.Semaphore(self._engine.concurrency)
                self._settings, self._has_failed = wanted, False
            self._users += 1
            self._is_idle.clear()
            return self._engine

    async def _wait_for(self, engine: Engine) -> None:
        try:
            try:
                await engine.ready()
            except EngineStarting as starting:
                if self._users == 1:  # Of a thousand calls that wait together, one says why.
                    log.warning("%s", starting)
                await wait_until_ready(engine)
        except EngineUnavailable:
            self._has_failed = True
            raise
        self._has_failed = False

    def _leave(self) -> None:
        self._users -= 1
        if not self._users:
            self._is_idle.set()
            if self._has_failed:  # The next call starts anew, when the cause may have been mended.
                self._begin_closing()

    def _begin_closing(self) -> None:
        if self._engine:
            self._engine = None
            self._closing = asyncio.create_task(_close(self._exits.pop_all()))


async def _close(exits: AsyncExitStack) -> None:
    # While Python exits it starts no work on a thread, which is how the embedded engine closes. By then
    # Python has itself stopped that engine's thread.
    with suppress(RuntimeError):
        await exits.aclose()
