"""Where the values that a migration leaves unchanged stand before it and after it."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from itertools import zip_longest
from typing import NamedTuple

from assay import pointers
from assay.contracts.shapes import Shape
from assay.jsonvalues import Json, JsonObject


class _Move(NamedTuple):
    source: list[str]
    target: list[str] | None
    """None where the value has no place in the other version."""


class Renames:
    """`pairs` has each old pattern's new one. What no pattern names stays where it is.

    The `dropped` patterns of the old record have no place in the new, and the `written` ones of the new
    have none in the old. The longest pattern decides, so a field can be moved out of a dropped object.
    """

    def __init__(self, pairs: Mapping[str, str], dropped: Iterable[str], written: Iterable[str]) -> None:
        self.pairs = pairs
        self._dropped = list(dropped)
        self._written = list(written)
        self._forwards = _moves(pairs, self._dropped)
        self._backwards = _moves({new: old for old, new in pairs.items()}, self._written)

    def reversed(self) -> "Renames":
        return Renames({new: old for old, new in self.pairs.items()}, self._written, self._dropped)

    def new_path(self, old: str) -> str | None:
        """None if the value is dropped, or another takes its place."""
        new = _follow(old, self._forwards)
        return new if new is not None and _follow(new, self._backwards) == old else None

    def old_path(self, new: str) -> str | None:
        """None if no old value stands there, as under a name that another field has given up."""
        old = _follow(new, self._backwards)
        return old if old is not None and _follow(old, self._forwards) == new else None

    def new_paths(self, old: str) -> list[str]:
        """Everywhere that the values at or below a pattern end up. Some may move out of their object."""
        found: list[str] = []
        for pattern in (old, *(_common(old, source) for source in self.pairs)):
            new = None if pattern is None else self.new_path(pattern)
            if new is not None and not any(is_under(new, each) for each in found):
                found.append(new)
        return found

    def move(self, old: JsonObject, shape: Shape) -> JsonObject:
        """A copy with each value in its new place, and none that is dropped. `shape` is the new one."""
        record = deepcopy(old)
        taken = []
        # All are taken out before any is put back, so two fields can swap their names.
        for source, target in self._forwards:
            # The last item first, so that dropping one doesn't shift those that are still to come.
            for pointer in reversed(pointers.expand(record, pointers.join("", *source))):
                steps = pointers.split(pointer)
                was_there, value = _take(record, steps)
                if target is not None:
                    taken.append((_rebased(steps, source, target), was_there, value))
        for steps, was_there, value in sorted(taken, key=lambda each: len(each[0])):
            if was_there or _needs_null(record, steps, shape):
                _place(record, steps, value)
        return record


def indexed_list(path: str, shape: Shape) -> str | None:
    """A list above the path of which it names one item, and not all."""
    for above in pointers.ancestors(path):
        holder = shape.at(above)
        if holder and holder.lists and not holder.objects and not pointers.within(path, f"{above}/*"):
            return above
    return None


def is_under(pointer: str, pattern: str) -> bool:
    """Whether `pointer` is at or below a place that `pattern` names."""
    return _starts_with(pointers.split(pointer), pointers.split(pattern))


def _starts_with(steps: Sequence[str], wanted: Sequence[str]) -> bool:
    return len(wanted) <= len(steps) and all(
        want in ("*", step) for want, step in zip(wanted, steps, strict=False)
    )


def _common(one: str, other: str) -> str | None:
    """The pattern for what is under both, if anything is. `/*/name` and `/buyer` give `/buyer/name`."""
    steps = []
    for ours, theirs in zip_longest(pointers.split(one), pointers.split(other), fillvalue="*"):
        if ours != theirs and "*" not in (ours, theirs):
            return None
        steps.append(theirs if ours == "*" else ours)
    return pointers.join("", *steps)


def _moves(pairs: Mapping[str, str], lost: Iterable[str]) -> list[_Move]:
    """The longest first."""
    moves = [_Move(pointers.split(source), pointers.split(target)) for source, target in pairs.items()]
    moves += [_Move(pointers.split(source), None) for source in lost if source not in pairs]
    return sorted(moves, key=lambda move: -len(move.source))


def _follow(pointer: str, moves: Sequence[_Move]) -> str | None:
    steps = pointers.split(pointer)
    for source, target in moves:
        if _starts_with(steps, source):
            return None if target is None else pointers.join("", *_rebased(steps, source, target))
    return pointer


def _rebased(steps: Sequence[str], source: Sequence[str], target: Sequence[str]) -> list[str]:
    """From `/items/*` to `/lines/*`, the steps of `/items/3/qty` become those of `/lines/3/qty`."""
    indexes = iter([step for step, want in zip(steps, source, strict=False) if want == "*"])
    return [*(next(indexes) if step == "*" else step for step in target), *steps[len(source) :]]


def _take(record: JsonObject, steps: Sequence[str]) -> tuple[bool, Json]:
    """Remove a value, and give it after whether there was one."""
    if steps:
        holder, key = pointers.get(record, pointers.join("", *steps[:-1])), steps[-1]
        if isinstance(holder, dict) and key in holder:
            return True, holder.pop(key)
        if isinstance(holder, list) and key.isdecimal() and int(key) < len(holder):
            return True, holder.pop(int(key))
    return False, None


def _needs_null(record: JsonObject, steps: Sequence[str], shape: Shape) -> bool:
    """Whether a value that wasn't stated, as in an object that is null, must be spelled out as null."""
    above = pointers.join("", *steps[:-1])
    holder, parent = pointers.get(record, above), shape.at(above)
    if not (isinstance(holder, dict) and parent and (field := parent.child(steps[-1]))):
        return False
    return field.nullable and steps[-1] in parent.required_in(holder)


def _place(record: JsonObject, steps: Sequence[str], value: Json) -> None:
    """Objects that are missing on the way are made."""
    holder: Json = record
    for step in steps[:-1]:
        if isinstance(holder, dict) and not isinstance(holder.get(step), dict | list):
            holder[step] = {}
        holder = pointers.get(holder, pointers.join("", step))
    if isinstance(holder, dict):
        holder[steps[-1]] = value
