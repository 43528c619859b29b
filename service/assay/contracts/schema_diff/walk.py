"""The walk through both schemas, side by side."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from assay import pointers
from assay.contracts.changes import Party
from assay.contracts.problems import UnusableContract
from assay.contracts.schema_diff.differences import NARROWER, SURPRISE, SchemaDifference
from assay.contracts.schema_diff.keywords import (
    LOWER_BOUNDS,
    RESTRICTIONS,
    UPPER_BOUNDS,
    broken_by_bound,
    broken_by_restriction,
    is_annotation,
    keyword_message,
)
from assay.contracts.schema_diff.objects import ObjectKeys, keys_of, object_changes, requirement_change
from assay.contracts.schema_diff.spots import SchemaSpot
from assay.contracts.schema_diff.values import implied_origin_change, value_changes
from assay.contracts.shapes import Shape
from assay.jsonvalues import dumps, same

MAX_PLACES = 10_000
# These are compared through the shapes.
_IN_SHAPES = {"type", "enum", "const", "required"}


class _Visit(NamedTuple):
    """One place that both schemas have, waiting to be compared."""

    old_path: str
    path: str
    old: SchemaSpot
    new: SchemaSpot
    in_branch: bool
    """Whether a union of objects or lists stands above it."""
    ancestors: frozenset[object]


@dataclass(frozen=True)
class SchemaWalk:
    """Goes through both schemas side by side, breadth first."""

    at_risk: tuple[Party, ...]
    """Whom a change that isn't understood may break."""
    renamed: Mapping[str, str]
    """Each new pattern, by its old one."""

    def run(self, old: SchemaSpot, new: SchemaSpot) -> Iterator[SchemaDifference]:
        pending = deque([_Visit("", "", old, new, in_branch=False, ancestors=frozenset())])
        try:
            for old_path, path in self.renamed.items():
                yield SchemaDifference(path, f"It was `{old_path}`.", SURPRISE + NARROWER, is_rename=True)
                yield from requirement_change(path, _is_required(old, old_path), _is_required(new, path))
                is_branched = _is_in_branch(old, old_path) or _is_in_branch(new, path)
                pending.append(
                    _Visit(old_path, path, old.at(old_path), new.at(path), is_branched, frozenset())
                )
            for _ in range(MAX_PLACES):
                if not pending:
                    return
                old_path, path, old, new, in_branch, ancestors = pending.popleft()
                pair = (old.identity, new.identity)
                if pair in ancestors:  # Recursion shows once.
                    continue
                in_branch = in_branch or old.is_branched or new.is_branched
                keys = keys_of(old, old_path, self.renamed), keys_of(new, path, self.renamed.values())
                yield from self._here(path, old, new, keys, in_branch)
                # A rename applies at one depth, so a recursion below it is compared again.
                if not any(each.startswith(f"{old_path}/") for each in self.renamed):
                    ancestors |= {pair}
                for step, was, now in _children(old, new, keys):
                    below = pointers.join(old_path, step), pointers.join(path, step)
                    pending.append(_Visit(*below, was, now, in_branch, ancestors))
        except UnusableContract:  # The expansion's budget is spent.
            pass
        yield SchemaDifference("", "The schemas are too large to compare to the end.", self.at_risk)

    def _here(
        self, path: str, old: SchemaSpot, new: SchemaSpot, keys: ObjectKeys, in_branch: bool
    ) -> Iterator[SchemaDifference]:
        """The differences at one place, without those below it."""
        changed_values = list(value_changes(path, old.shape, new.shape))
        yield from changed_values
        if old.shape.declared_origin is None and new.shape.declared_origin is None:
            yield from implied_origin_change(path, old.shape, new.shape)
        if old.shape.objects and new.shape.objects:
            yield from object_changes(path, old, new, keys)
        if (old.is_branched or new.is_branched) and _branches(old.shape) != _branches(new.shape):
            yield SchemaDifference(path, "The branches of the union changed.", self.at_risk)

        for keyword in dict.fromkeys([*old.keywords, *new.keywords]):
            was, now = old.keywords.get(keyword, []), new.keywords.get(keyword, [])
            if keyword in _IN_SHAPES:
                # Shapes merge the branches of a union, so a change in one of them can go unseen.
                could_be_unseen = in_branch and keyword != "required" and not changed_values
                if could_be_unseen and not same(was, now):
                    yield SchemaDifference(path, f"`{keyword}` changed in a branch of a union.", self.at_risk)
            elif not same(was, now):
                breaks = self._broken_by(keyword, was, now, in_branch)
                yield SchemaDifference(path, keyword_message(keyword, was, now), breaks)
            elif not is_annotation(keyword):
                # The walk follows no `$ref` inside a keyword such as `not`, so any changed definition counts.
                has_reference = '"$ref"' in dumps(was)
                if has_reference and _definitions(old) != _definitions(new):
                    yield SchemaDifference(
                        path, f"What `{keyword}` refers to may have changed.", self.at_risk
                    )

    def _broken_by(self, keyword: str, was: list[Any], now: list[Any], in_branch: bool) -> tuple[Party, ...]:
        """Whom a keyword's change breaks. `was` or `now` is empty where that schema lacks the keyword."""
        if is_annotation(keyword):
            return ()
        if in_branch or len(was) > 1 or len(now) > 1:
            return self.at_risk
        if keyword in RESTRICTIONS:
            return broken_by_restriction(keyword, was, now)
        is_flag = any(isinstance(each, bool) for each in was + now)  # As draft 4's `exclusiveMinimum` is.
        if keyword in LOWER_BOUNDS | UPPER_BOUNDS and not is_flag:
            return broken_by_bound(keyword, was, now)
        return self.at_risk


def _children(
    old: SchemaSpot, new: SchemaSpot, keys: ObjectKeys
) -> Iterator[tuple[str, SchemaSpot, SchemaSpot]]:
    """The places one level down that both schemas have, each with the step that leads to it."""
    before, after = keys
    for name in before:
        if name in after:
            yield name, old.field(name), new.field(name)
    if old.shape.lists and new.shape.lists:
        yield "*", old.items(), new.items()
    if old.is_open and new.is_open and not (old.takes_anything_else and new.takes_anything_else):
        yield "*", old.extra(), new.extra()


def _is_required(root: SchemaSpot, path: str) -> bool:
    holder = root.at(next(pointers.ancestors(path)))
    return bool(holder.shape.objects) and pointers.split(path)[-1] in holder.required


def _is_in_branch(root: SchemaSpot, path: str) -> bool:
    return any(root.at(above).is_branched for above in pointers.ancestors(path))


def _branches(shape: Shape) -> list[object]:
    """Enough about a union's branches to tell whether one was added, removed or given other keys."""
    objects = [(set(each.fields), each.required, bool(each.extra.variants)) for each in shape.objects]
    return [*objects, len(shape.lists)]


def _definitions(spot: SchemaSpot) -> str:
    return dumps([spot.schema.get("$defs"), spot.schema.get("definitions")])
