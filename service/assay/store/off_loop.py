"""Long computations inside a store function.

On SQLite a store function has a thread to itself. On PostgreSQL it runs on the event loop's thread, and lets
other tasks run only while it waits for the server.
"""

import asyncio
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from sqlalchemy.util.concurrency import await_only, in_greenlet

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
Content = TypeVar("Content", str, bytes)

_LARGE = 2**20
"""Below this many bytes or characters, a pass over a document is too short to be worth a change of thread."""


def off_loop(compute: Callable[[Content], T], content: Content) -> T:
    """`compute(content)`, on another thread if the content is large and this is the event loop's."""
    return off_loop_if(len(content) >= _LARGE, compute, content)


def off_loop_if(is_long: bool, compute: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    if is_long and in_greenlet():
        return await_only(asyncio.to_thread(compute, *arguments))
    return compute(*arguments)
