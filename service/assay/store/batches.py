"""Committing writes together. SQLite has one writer, and each commit waits for the disk."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from sqlalchemy import Connection

T = TypeVar("T")

MOST_IN_A_BATCH = 32
"""The first of a batch waits for the last, and so does every other process."""


@dataclass(eq=False)
class _Write:
    change: Callable[[Connection], Any]
    answer: Future[Any] = field(default_factory=Future)


class Batches:
    """No write waits for company. Those that came while the writer was busy share its next transaction."""

    def __init__(
        self, writer: Executor, transaction: Callable[[], AbstractContextManager[Connection]]
    ) -> None:
        """`writer` has one thread."""
        self._writer = writer
        self._transaction = transaction
        self._waiting = deque[_Write]()

    async def write(self, change: Callable[[Connection], T]) -> T:
        write = _Write(change)
        self._waiting.append(write)
        self._writer.submit(self._commit_waiting)
        result: T = await asyncio.wrap_future(write.answer)
        return result

    def _commit_waiting(self) -> None:
        batch: list[_Write] = []
        while self._waiting and len(batch) < MOST_IN_A_BATCH:
            write = self._waiting.popleft()
            if write.answer.set_running_or_notify_cancel():
                batch.append(write)
        while batch:
            batch = self._commit(batch)

    def _commit(self, batch: list[_Write]) -> list[_Write]:
        """Gives those that must run again, because another's error has undone them.

        A savepoint for each would spare that, but would copy every page that it changes, at every write.
        """
        results, at_fault = [], batch
        try:
            with self._transaction() as connection:
                for write in batch:
                    at_fault = [write]
                    results.append(write.change(connection))
                at_fault = batch  # A commit that fails may have reached the disk, so none is run again.
        except BaseException as error:
            for write in at_fault:
                write.answer.set_exception(error)
            return [write for write in batch if write not in at_fault]
        for write, result in zip(batch, results, strict=True):
            write.answer.set_result(result)
        return []
