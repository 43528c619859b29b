"""The process's own side. It carries out one order at a time, and ends when the service does."""

import asyncio
import gc
import inspect
import logging
import os
import pickle
import resource
import signal
import socket
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from typing import Any
from weakref import WeakSet

from assay.apart.messages import CancelCall, Order, Returned, ServiceCall, receive_pickled, send
from assay.errors import AssayError

log = logging.getLogger("assay.apart")

_OBJECTS_BETWEEN_COLLECTIONS = 20_000
"""A long list's indexes are a million small objects that all stay in use. At Python's own 700, looking
for garbage among them takes as long as the checks do."""


class Parent:
    """The service, as the work in this process can call on it."""

    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._writer = writer
        self._numbers = count()
        self._asked: dict[int | None, asyncio.Future[Returned]] = {}

    async def ask(self, name: str, *arguments: object) -> Any:
        number = next(self._numbers)
        answer = self._asked[number] = asyncio.get_running_loop().create_future()
        send(self._writer, ServiceCall(number, name, arguments))
        try:
            return (await answer).result()
        except asyncio.CancelledError:
            send(self._writer, CancelCall(number))
            raise
        finally:
            del self._asked[number]

    def tell(self, name: str, *arguments: object) -> None:
        send(self._writer, ServiceCall(None, name, arguments))

    def hear(self, answer: Returned) -> None:
        if (asked := self._asked.get(answer.number)) and not asked.done():
            asked.set_result(answer)


class _Threads(ThreadPoolExecutor):
    """Python's own pool, which also tells whether any work is left in it."""

    def __init__(self) -> None:
        super().__init__()
        self._submitted = WeakSet[Future[Any]]()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future = super().submit(fn, *args, **kwargs)
        self._submitted.add(future)
        return future

    @property
    def are_busy(self) -> bool:
        return not all(future.done() for future in list(self._submitted))


async def _serve() -> None:
    reader, writer = await asyncio.open_connection(sock=socket.socket(fileno=os.dup(0)))
    parent, threads = Parent(writer), _Threads()
    asyncio.get_running_loop().set_default_executor(threads)
    _borrow_embedding_model(parent)
    async with asyncio.TaskGroup() as orders:
        while pickled := await receive_pickled(reader):
            try:
                message = pickle.loads(pickled)
            except AssayError as error:  # A contract is built anew here, and may have become unusable.
                send(writer, Returned(None, error=error))
                continue
            if isinstance(message, Order):
                orders.create_task(_carry_out(message, parent, writer, threads))
            else:
                parent.hear(message)
            del pickled, message  # They may hold a whole document.
        os._exit(0)  # Leaving in good order would wait for the work's threads.


def _borrow_embedding_model(parent: Parent) -> None:
    from assay.evidence.embeddings.vectors import take_vectors_from  # Late, for the reason in `main`.

    loop, loop_thread = asyncio.get_running_loop(), threading.current_thread()

    def ask(texts: Sequence[str]) -> Any:
        if threading.current_thread() is loop_thread:
            raise RuntimeError(
                "Checks must run on a thread: the loop can't wait for an answer that it reads."
            )
        return asyncio.run_coroutine_threadsafe(parent.ask("vectors", texts), loop).result()

    take_vectors_from(ask)


async def _carry_out(order: Order, parent: Parent, writer: asyncio.StreamWriter, threads: _Threads) -> None:
    try:
        if inspect.iscoroutinefunction(order.function):
            value = await order.function(parent, *order.arguments)
        else:  # On a thread, so that this process still notices if the service goes.
            value = await asyncio.to_thread(order.function, *order.arguments)
        send(writer, Returned(None, value, is_still_busy=threads.are_busy))
    except AssayError as error:
        send(writer, Returned(None, error=error, is_still_busy=threads.are_busy))
    except Exception:
        log.exception("Work in a process apart raised an error.")
        os._exit(1)


def main() -> None:
    # A signal to the whole group is for the service, which lets running work finish.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A dump would be a copy that erasure never reaches.

    # Imported only now, since they take a moment in which a signal would end this process.
    from assay.settings import Settings
    from assay.telemetry.logs import configure_logging, use_log_format

    configure_logging(logging.WARNING)
    use_log_format(Settings().log_format)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    asyncio.run(_serve())


if __name__ == "__main__":
    main()
