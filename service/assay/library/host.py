"""The thread on which the library works.

An engine belongs to the event loop that opened it. A caller may have no loop, a new one for each call, or
one that is running and so can't be entered, as in a notebook. So the library has a loop of its own.
"""

import asyncio
import atexit
import os
import threading
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from typing import Any, TypeVar

from assay.documents.reader import FileReader
from assay.library.engine import KeptEngine

T = TypeVar("T")

_MOST_THREADS = 256
"""A validator may wait for a network. With asyncio's own few threads, some such would stop every call."""


class Host:
    def __init__(self) -> None:
        self.engine = KeptEngine()
        self.file_reader = lru_cache(maxsize=1)(FileReader)
        """Calls share one, since it limits how many files are read at once."""
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(_MOST_THREADS, thread_name_prefix="assay"))
        self._calls: set[asyncio.Task[Any]] = set()
        # A daemon, or Python would wait for it before it ran the exit handler that stops it.
        self._thread = threading.Thread(target=self._loop.run_forever, name="assay", daemon=True)
        self._thread.start()

    def start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        """Cancelling the future cancels the work."""
        return asyncio.run_coroutine_threadsafe(self._as_call(work), self._loop)

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        future = self.start(work)
        try:
            return future.result()
        finally:
            future.cancel()  # After Ctrl-C, the engine must not go on decoding for nobody.

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._end_everything(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _as_call(self, work: Coroutine[Any, Any, T]) -> T:
        call = asyncio.create_task(work)
        self._calls.add(call)
        call.add_done_callback(self._calls.discard)
        return await call

    async def _end_everything(self) -> None:
        for call in self._calls:
            call.cancel()
        await asyncio.gather(*self._calls, return_exceptions=True)
        await self.engine.aclose()


_host: Host | None = None
_lock = threading.Lock()
_parents_hosts: list[Host | None] = []


def the_host() -> Host:
    global _host
    with _lock:
        _host = _host or Host()
        return _host


@atexit.register
def close() -> None:
    """Stop the engine that `extract` keeps, and cancel any call under way. A later call starts it again.

    This happens by itself when the program ends. Call it sooner to have the GPU back.
    """
    global _host
    with _lock:
        host, _host = _host, None
    if host:
        host.close()


def _start_afresh() -> None:
    """A forked process has no thread but the one that forked, so it needs a host of its own."""
    global _host, _lock
    _parents_hosts.append(_host)  # Were it collected, its finalizers would close what the parent still uses.
    _host, _lock = None, threading.Lock()


os.register_at_fork(after_in_child=_start_afresh)
