"""The threads behind `asyncio.to_thread`. With one pool for all, a tenant's slow rule would fill it."""

import os
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from threading import Lock
from typing import Any, ParamSpec, TypeVar

from assay.sharing.party import current_party

P = ParamSpec("P")
T = TypeVar("T")

THREADS_PER_TENANT = min(32, (os.cpu_count() or 1) + 4)
"""As many as Python's own pool has."""
_TENANTS_AT_ONCE = 8


class TenantThreads(ThreadPoolExecutor):
    """Each tenant has a line of its own, which up to `THREADS_PER_TENANT` threads work through."""

    def __init__(self) -> None:
        super().__init__(THREADS_PER_TENANT * _TENANTS_AT_ONCE, "tenant")
        self._lines = defaultdict[str, deque[tuple[Future[Any], Callable[[], object]]]](deque)
        self._working = Counter[str]()
        self._lock = Lock()

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        tenant, future = current_party().tenant, Future[T]()
        with self._lock:
            self._lines[tenant].append((future, partial(fn, *args, **kwargs)))
            if self._working[tenant] < THREADS_PER_TENANT:
                self._working[tenant] += 1
                super().submit(self._work_through, tenant)
        return future

    def _work_through(self, tenant: str) -> None:
        while True:
            with self._lock:
                if not self._lines[tenant]:
                    self._working[tenant] -= 1
                    return
                future, work = self._lines[tenant].popleft()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except BaseException as error:
                    future.set_exception(error)
