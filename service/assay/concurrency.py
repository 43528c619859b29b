"""Doing several things at once."""

import asyncio
from collections.abc import AsyncIterable, Callable, Coroutine, Iterable
from typing import Any, TypeVar

from assay.errors import raising_first_error

Item = TypeVar("Item")
Result = TypeVar("Result")


async def gather(steps: Iterable[Coroutine[Any, Any, Result]]) -> list[Result]:
    """As `asyncio.gather`, but the first error cancels the rest."""
    with raising_first_error(Exception):
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(step) for step in steps]
    return [task.result() for task in tasks]


async def for_each(
    items: Iterable[Item] | AsyncIterable[Item],
    work: Callable[[Item], Coroutine[Any, Any, None]],
    *,
    at_once: int,
) -> None:
    """Do `work` on every item, on up to `at_once` at a time. The first error cancels the rest.

    Items are taken as room comes free, so a long stream of documents is never in memory all at once.
    """
    room = asyncio.Semaphore(at_once)

    async def start(item: Item) -> None:
        await room.acquire()
        group.create_task(work(item)).add_done_callback(lambda _: room.release())

    with raising_first_error():
        async with asyncio.TaskGroup() as group:
            if isinstance(items, AsyncIterable):
                async for item in items:
                    await start(item)
            else:
                for item in items:
                    await start(item)
