"""The prints of one value, checked only as far as somebody looks."""

from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import merge
from itertools import groupby
from typing import TypeAlias

# Start and end in the folded text.
Extent: TypeAlias = tuple[int, int]
Offsets: TypeAlias = "array[int]"

DRAWERS = 16_384
"""An index files its offsets by hash, in this many drawers, and sorts out a drawer when it is searched.

An entry for each distinct key would take 300 bytes, and a 64 MiB ledger has eight million numerals.
"""
_BATCH = 8


def offsets(values: Iterable[int] = ()) -> Offsets:
    """A sequence that takes 4 bytes for each offset, where a list takes 40. An index has millions."""
    return array("I", values)


class Matches:
    """`candidates` are ascending offsets that an index offers; `confirm` gives the extent of a true one.

    A value may be printed 50,000 times and cited once, so candidates are confirmed a few at a time.
    """

    def __init__(self, candidates: Sequence[int], confirm: Callable[[int], Extent | None]) -> None:
        self.candidates = candidates
        self._confirm = confirm
        self._batches: dict[int, list[Extent]] = {}

    def __iter__(self) -> Iterator[Extent]:
        return self.after(0)

    def __or__(self, other: "Matches") -> "Matches":
        if not (self.candidates and other.candidates):
            return self if self.candidates else other
        candidates = offsets(start for start, _ in groupby(merge(self.candidates, other.candidates)))
        return Matches(candidates, lambda start: self.at(start) or other.at(start))

    def after(self, offset: int) -> Iterator[Extent]:
        """Those that start at `offset` or later, nearest first."""
        first = bisect_left(self.candidates, offset) // _BATCH * _BATCH
        for index in range(first, len(self.candidates), _BATCH):
            yield from (extent for extent in self._batch(index) if extent[0] >= offset)

    def before(self, offset: int) -> Iterator[Extent]:
        """Those that start before `offset`, nearest first."""
        last = bisect_left(self.candidates, offset) // _BATCH * _BATCH
        for index in range(last, -1, -_BATCH):
            yield from (extent for extent in reversed(self._batch(index)) if extent[0] < offset)

    def _batch(self, index: int) -> list[Extent]:
        if index not in self._batches:
            confirmed = map(self._confirm, self.candidates[index : index + _BATCH])
            self._batches[index] = [extent for extent in confirmed if extent]
        return self._batches[index]

    def at(self, start: int) -> Extent | None:
        index = bisect_left(self.candidates, start)
        offered = index < len(self.candidates) and self.candidates[index] == start
        return self._confirm(start) if offered else None


NOWHERE = Matches((), lambda start: None)


def overlap(one: Extent, other: Extent) -> bool:
    return one[0] < other[1] and other[0] < one[1]
