"""Replies take turns to be checked, so that the engine gets its next work sooner.

A batch of replies that shared the CPU would all finish late and together. Their successors would then start
together, and the engine would stand idle through every such round.
"""

import asyncio

TURNS_AT_ONCE = 1
"""Checks hold Python's lock, so two at once would only take it from each other."""
TURN_SECONDS = 0.05
"""An extraction that needs longer goes on beside the next, so a slow rule holds up no other."""


class Turn:
    """One extraction's turn. It is taken when a reply comes, and ends with its next call or its write."""

    def __init__(self, turns: asyncio.Semaphore) -> None:
        self._turns = turns
        self._expiry: asyncio.TimerHandle | None = None

    async def take(self) -> None:
        await self._turns.acquire()
        self.end()  # That of another window of the same document.
        self._expiry = asyncio.get_running_loop().call_later(TURN_SECONDS, self.end)

    def end(self) -> None:
        if self._expiry:
            self._expiry.cancel()
            self._expiry = None
            self._turns.release()
