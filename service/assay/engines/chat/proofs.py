"""Keeps the proof that a server is fit for use, so that it is probed once and not for every request."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

from assay.engines.base import EngineUnavailable

P = TypeVar("P")


class KeptProof(Generic[P]):
    """However many callers want a proof at once, one probe runs."""

    def __init__(self, prove: Callable[[], Coroutine[Any, Any, P]]) -> None:
        self._prove = prove
        self.kept: P | None = None
        self._probing: asyncio.Task[P] | None = None

    async def get(self, *, fresh: bool = False) -> P:
        if self.kept and not fresh:
            return self.kept
        if self._probing is None or self._probing.done():
            self._probing = asyncio.create_task(self._probe())
            # Its error is for whoever still waits, and is no news if they have all left.
            self._probing.add_done_callback(lambda task: task.cancelled() or task.exception())
        return await asyncio.shield(self._probing)

    def forget(self) -> None:
        """Trust nothing learnt so far: the server may come back with another model."""
        self.kept = None

    async def aclose(self) -> None:
        if self._probing:
            self._probing.cancel()
            await asyncio.wait([self._probing])

    async def _probe(self) -> P:
        try:
            proof = await self._prove()
        except EngineUnavailable:
            self.forget()
            raise
        # An equal proof stays, with whatever has been learnt under it.
        if self.kept is None or proof != self.kept:
            self.kept = proof
        return self.kept
