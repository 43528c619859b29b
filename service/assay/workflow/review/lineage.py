"""Which stored row each row of a reviewer's record is, once rows were inserted, removed or moved."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping, Sequence

from rapidfuzz.distance import Levenshtein

from assay import pointers
from assay.jsonvalues import Json

_RARE = 8
"""A value that more rows than this share, such as a quantity of 1, is no way to find one of them."""
_NEAR = 8
"""How many rows past its neighbour's a row is looked for, if it has no rare value."""


class Lineage:
    """`rows` has, for a list's pointer in the reviewer's record, each item's index in the stored list.

    A new item has None, and a list that is not named keeps its positions. With `{"/items": [0, 2, None]}`,
    the second of three stored rows was removed, and one was added at the end.
    """

    def __init__(self, rows: Mapping[str, Sequence[int | None]]) -> None:
        self.rows = rows
        self._stored_steps: dict[str, dict[str, str]] = {}
        self._present_steps: dict[str, dict[str, str]] = {}
        for pointer, origins in rows.items():
            present: dict[str, str] = {}
            for index, origin in enumerate(origins):
                if origin is not None:
                    present.setdefault(str(origin), str(index))  # A second copy of a row is a new one.
            self._present_steps[pointer] = present
            self._stored_steps[pointer] = {index: origin for origin, index in present.items()}

    def before(self, pointer: str) -> str | None:
        """Where a value of the reviewer's record is in the stored one. None in a new item."""
        present = stored = ""
        for step in pointer.split("/")[1:]:
            origin = self._stored_steps[present].get(step) if present in self.rows else step
            if origin is None:
                return None
            present, stored = f"{present}/{step}", f"{stored}/{origin}"
        return stored

    def after(self, stored_pointer: str) -> str | None:
        """Where a value of the stored record is in the reviewer's. None in an item that was removed."""
        present = ""
        for origin in stored_pointer.split("/")[1:]:
            step = self._present_steps[present].get(origin) if present in self.rows else origin
            if step is None:
                return None
            present = f"{present}/{step}"
        return present


def guess_lineage(stored: Json, record: Json) -> Lineage:
    """For a record that comes whole. A row is the stored one that it equals, or else is most like."""
    return Lineage(dict(_lists(stored, record, "")))


def _lists(stored: Json, value: Json, pointer: str) -> Iterator[tuple[str, list[int | None]]]:
    if isinstance(value, dict) and isinstance(stored, dict):
        for key, member in value.items():
            if isinstance(member, dict | list):
                yield from _lists(stored.get(key), member, pointers.join(pointer, key))
    elif isinstance(value, list):
        stored_items = stored if isinstance(stored, list) else []
        origins = _Pairing(stored_items, value).origins()
        yield pointer, origins
        for index, origin in enumerate(origins):
            if origin is not None:
                yield from _lists(stored_items[origin], value[index], f"{pointer}/{index}")


_Traits = frozenset[tuple[str, Hashable]]


class _Pairing:
    """The rows of one list. No step compares every row with every other, since there may be 30,000."""

    def __init__(self, stored: Sequence[Json], rows: Sequence[Json]) -> None:
        self._stored, self._rows = stored, rows
        self._origins: list[int | None] = [None] * len(rows)
        self._free = set(range(len(stored)))

    def origins(self) -> list[int | None]:
        self._pair_equal()
        if self._free and (unpaired := self._unpaired()):
            old = {origin: frozenset(_traits(self._stored[origin])) for origin in sorted(self._free)}
            new = {index: frozenset(_traits(self._rows[index])) for index in unpaired}
            self._pair_by_rare_values(old, new)
            self._pair_by_position(old, new)
        return self._origins

    def _pair_equal(self) -> None:
        """First those that kept their order, so that of two equal rows each gets its own. Then any moved."""
        numbers: dict[Hashable, int] = {}
        old = [numbers.setdefault(_frozen(row), len(numbers)) for row in self._stored]
        new = [numbers.setdefault(_frozen(row), len(numbers)) for row in self._rows]
        for block in Levenshtein.editops(old, new).as_matching_blocks():
            for offset in range(block.size):
                self._pair(block.b + offset, block.a + offset)
        waiting = defaultdict[int, deque[int]](deque)
        for origin in sorted(self._free):
            waiting[old[origin]].append(origin)
        for index in self._unpaired():
            if equals := waiting[new[index]]:
                self._pair(index, equals.popleft())

    def _pair_by_rare_values(self, old: Mapping[int, _Traits], new: Mapping[int, _Traits]) -> None:
        holders = defaultdict[Hashable, list[int]](list)
        for origin, traits in old.items():
            for trait in traits:
                holders[trait].append(origin)
        pairs = []
        for index, traits in new.items():
            rare = (holders[trait] for trait in traits if len(holders[trait]) <= _RARE)
            for origin in set[int]().union(*rare):
                if likeness := _likeness(old[origin], traits):
                    pairs.append((-likeness, abs(origin - index), index, origin))
        for _, _, index, origin in sorted(pairs):
            if self._origins[index] is None and origin in self._free:
                self._pair(index, origin)

    def _pair_by_position(self, old: Mapping[int, _Traits], new: Mapping[int, _Traits]) -> None:
        """A row that is little like the one in its place is still that one, if it kept a code or name."""
        counts = Counter(trait for row in self._stored for trait in _traits(row))
        expected = 0
        for index in range(len(self._rows)):
            if self._origins[index] is None:
                near = [each for each in range(expected, expected + _NEAR) if each in self._free]
                likeness = {each: _likeness(old[each], new[index]) for each in near}
                if any(likeness.values()):
                    self._pair(index, max(likeness, key=likeness.__getitem__))
                elif expected in self._free and any(counts[each] == 1 for each in old[expected] & new[index]):
                    self._pair(index, expected)
            if (origin := self._origins[index]) is not None:
                expected = origin + 1

    def _pair(self, index: int, origin: int) -> None:
        self._origins[index] = origin
        self._free.remove(origin)

    def _unpaired(self) -> list[int]:
        return [index for index, origin in enumerate(self._origins) if origin is None]


def _likeness(stored: _Traits, row: _Traits) -> float:
    """The share of their values that two rows have in common, or 0 if that is under half of the shorter's."""
    shared = len(stored & row)
    return shared / len(stored | row) if shared and 2 * shared >= min(len(stored), len(row)) else 0


def _traits(value: Json, column: str = "") -> Iterator[tuple[str, Hashable]]:
    """Each value that a row states, with its column."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _traits(member, f"{column}/{key}")
    elif isinstance(value, list):
        for item in value:
            yield from _traits(item, f"{column}/*")
    elif value is not None:
        yield column, _frozen(value)


def _frozen(value: Json) -> Hashable:
    """Equal for two values that differ only in the order of keys, or in null for a key that is left out."""
    if isinstance(value, dict):
        return frozenset((key, _frozen(member)) for key, member in value.items() if member is not None)
    if isinstance(value, list):
        return tuple(map(_frozen, value))
    return (bool, value) if isinstance(value, bool) else value  # In Python, True equals 1.
