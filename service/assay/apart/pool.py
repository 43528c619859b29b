"""The processes apart, and the memory and time that each piece of work may have."""

import asyncio
import time
from collections.abc import Sequence
from typing import Any

from assay.apart.messages import Order
from assay.apart.process import Offers, OutOfMemory, Process
from assay.errors import AssayError
from assay.evidence.embeddings import vectors_of
from assay.sharing.cores import own_cores
from assay.sharing.quota import Quota

_BASE_BYTES = 192 * 2**20
_BYTES_PER_CHARACTER = 32
"""With `_BASE_BYTES`, what the indexes of ordinary text take. See docs/explanation/isolation.md."""
_SMALL_BYTES = 256 * 2**20
_IDLE_SECONDS = 60


class TooLarge(AssayError):
    """The work needs more memory or time than the operator allows."""


class OutOfTime(Exception):
    """The work was stopped. A `TimeoutError` might be the work's own."""


class Pool:
    def __init__(self, memory_bytes: int) -> None:
        """One tenant's processes get `memory_bytes` between them, and all tenants' half as much again."""
        self._most = memory_bytes
        self._memory = Quota(total=memory_bytes * 3 // 2, per_tenant=memory_bytes, name="memory apart")
        self._idle: dict[Process, float] = {}  # With the time since which it has been.

    async def carry_out(
        self, order: Order, *, size: int, seconds: float, offers: Offers | None = None
    ) -> Any:
        """What the order's function gives. `size` is about how many characters it works on.

        It is first given the memory that such a size usually takes, so that several fit at once. If that is
        too little, it starts again with all that a tenant may have. Waiting for memory takes no `seconds`.
        Small work that makes no calls is soon over, so it doesn't wait behind long documents.
        """
        usual = min(self._most, _BASE_BYTES + _BYTES_PER_CHARACTER * size)
        for allowance in sorted({usual, self._most}):
            async with self._memory.take(allowance if offers or allowance > _SMALL_BYTES else 0):
                started, limit = time.monotonic(), asyncio.timeout(seconds)
                try:
                    async with limit:
                        return await self._in_process(order, offers or {}, allowance)
                except OutOfMemory:
                    seconds -= time.monotonic() - started
                except TimeoutError:
                    if not limit.expired():
                        raise
                    raise OutOfTime from None
        raise TooLarge(
            f"The document needs over {self._most:,} bytes of memory. "
            "Split it, or raise ASSAY_READ_MEMORY_BYTES."
        )

    async def end_idle(self, seconds: float = _IDLE_SECONDS) -> None:
        """End the processes that have had no work for this long."""
        stale = [each for each, since in self._idle.items() if time.monotonic() - since >= seconds]
        for process in stale:
            del self._idle[process]
        await asyncio.gather(*(process.end() for process in stale))

    async def aclose(self) -> None:
        await self.end_idle(0)

    async def _in_process(self, order: Order, offers: Offers, allowance: int) -> Any:
        process = await self._take()
        try:
            answer = await process.carry_out(order, {**offers, "vectors": _vectors_of}, allowance)
            # Starting takes a second, so a process that has stayed small is kept for the next order.
            is_reusable = not answer.is_still_busy and process.memory_bytes <= _BASE_BYTES
            if is_reusable and len(self._idle) < own_cores():
                self._idle[process] = time.monotonic()
        finally:
            if process not in self._idle:
                await process.end()
        return answer.result()

    async def _take(self) -> Process:
        while self._idle:
            process, _ = self._idle.popitem()
            if process.is_alive:
                return process
            await process.end()
        return await Process.start()


async def _vectors_of(texts: Sequence[str]) -> object:
    """The embedding model outweighs a process apart, so they all borrow the service's."""
    return await asyncio.to_thread(vectors_of, texts)
