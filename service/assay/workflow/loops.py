"""Background work that outlives its own failures."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any

from assay.store.database import DatabaseUnavailable

log = logging.getLogger(__name__)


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
