"""Background work: loops that outlive their own failures, and jobs that last as long as their lease."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

from assay.errors import AssayError
from assay.store.database import DatabaseUnavailable

T = TypeVar("T")

RENEWALS_PER_LEASE = 5
"""A lease is renewed this often within its length, so that a slow write or two doesn't lose it."""

log = logging.getLogger(__name__)


class LeaseLost(AssayError):
    """The job was cancelled, or another process has taken it over. Nothing more of it may be written."""


async def repeat(
    step: Callable[[], Awaitable[None]], seconds: float, wake: asyncio.Event | None = None
) -> None:
    """Run `step` now, then every `seconds` and whenever `wake` is set, until cancelled."""
    wake = wake or asyncio.Event()
    failing = False
    while True:
        wake.clear()
        try:
            await step()
            failing = False
        except DatabaseUnavailable as outage:
            if not failing:
                log.warning("%s is waiting. %s", step.__qualname__, outage)
            failing = True
        except Exception:
            log.exception("%s failed, and will be tried again.", step.__qualname__)
        await wait_for(wake, seconds)


async def while_leased(
    job: Coroutine[Any, Any, T], renew: Callable[[], Awaitable[bool]], lease_seconds: float
) -> T:
    """Run a job, and renew its lease meanwhile. If `renew` says no, stop the job and raise `LeaseLost`."""
    running = asyncio.create_task(job)
    try:
        while True:
            await asyncio.wait([running], timeout=lease_seconds / RENEWALS_PER_LEASE)
            if running.done():
                return running.result()
            if not await renew():
                raise LeaseLost
    finally:
        await cancel([running])


async def wait_for(event: asyncio.Event, seconds: float | None) -> bool:
    """Whether the event was set in time."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            return await event.wait()
    return False


async def cancel(tasks: Iterable[asyncio.Task[Any]]) -> None:
    await asyncio.gather(*[task for task in tasks if task.cancel()], return_exceptions=True)


@asynccontextmanager
async def in_background(*jobs: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        yield
    finally:
        await cancel(tasks)
