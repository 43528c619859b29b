"""What was lately worked out from reviewed documents, so that the next extraction needn't do it again."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    """A cache that drops the least recently used. Threads may share it.

    `lru_cache` counts entries, and one document can be a thousand times the size of another, so this adds up
    their sizes. A key must hold all that its value depends on, the document's text included. Then nothing is
    ever stale, and a review that is no longer found can't be reached here either.
    """

    def __init__(self, *, most_bytes: int) -> None:
        self._most_bytes = self._room = most_bytes
        self._entries: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], T], bytes_of: Callable[[T], int]) -> T:
        """`bytes_of` estimates the memory that a value and its key take."""
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return self._entries[key][0]
        value = make()
        size = bytes_of(value)
        with self._lock:
            if size <= self._most_bytes and key not in self._entries:
                self._entries[key] = value, size
                self._room -= size
            while self._room < 0:
                _, (_, freed) = self._entries.popitem(last=False)
                self._room += freed
        return value
