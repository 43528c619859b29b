"""Replies take turns to be checked and stored, so that the engine gets its next work sooner.

A batch of replies that shared the CPU would all finish late and together. Their successors would then start
together, and the engine would stand idle through every such round.
"""

import asyncio

from assay.engines.base import Completion, Engine, EngineInfo, Request

TURNS_AT_ONCE = 2
"""One reply is checked while another waits for the disk."""
TURN_SECONDS = 0.05
"""A run that needs longer goes on beside the next, so a slow rule or database holds up no other."""


class PacedEngine:
    """The engine as one run uses it. A reply is handed over with a turn, which lasts until the next call."""

    def __init__(self, engine: Engine, turns: asyncio.Semaphore) -> None:
        self.concurrency = engine.concurrency
        self._engine = engine
        self._turns = turns
        self._turn: asyncio.TimerHandle | None = None

    async def ready(self, *, fresh: bool = False) -> EngineInfo:
        return await self._engine.ready(fresh=fresh)

    async def complete(self, request: Request) -> Completion:
        self.end_turn()
        completion = await self._engine.complete(request)
        await self._turns.acquire()
        self.end_turn()  # That of another window of the same document.
        self._turn = asyncio.get_running_loop().call_later(TURN_SECONDS, self.end_turn)
        return completion

    def end_turn(self) -> None:
        if self._turn:
            self._turn.cancel()
            self._turn = None
            self._turns.release()
