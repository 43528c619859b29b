"""What a review says, in the terms of another version: an earlier one too.

A value is carried over where a migration keeps, renames or computes it. Every other field is *unlabelled*,
so that nothing is learnt from a value that no reviewer saw, or from one that a field had under another
meaning.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise
from typing import cast

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.lineage import Lineage
from assay.contracts.migration import Migrator
from assay.contracts.renames import Renames, is_under
from assay.contracts.shapes import Shape
from assay.jsonvalues import Json, JsonObject

_MOST_FIELDS = 20_000
_NO_RENAMES = Renames({}, (), ())


class Translation:
    """From a lineage's source to its target."""

    def __init__(self, lineage: Lineage) -> None:
        self.source, self.target = lineage.back[0], lineage.forth[0]
        steps = [_Step.back(child, parent) for child, parent in pairwise(lineage.back)]
        steps.append(_Step(lineage.back[-1], lineage.forth[-1], _NO_RENAMES))
        steps += [_Step.forth(parent, child) for parent, child in pairwise(reversed(lineage.forth))]
        self._steps = [step for step in steps if not step.changes_nothing]
        self.computes = any(step.computed for step in self._steps)
        """Whether it runs expressions that may take long, and doesn't only move values."""

    def record(self, reviewed: JsonObject) -> JsonObject:
        """It may not fit the target's schema. Raises `NotMigrated` if a migration fails on it."""
        for step in self._steps:
            reviewed = step.record(reviewed)
        return reviewed

    def unlabelled(self, in_source: Iterable[str]) -> list[str]:
        """The target's patterns that a review says nothing of, given those that it left out in the source."""
        patterns = list(in_source)
        for step in self._steps:
            patterns = step.unlabelled(patterns)
        # The caller gives an input, so no reader needs a label for it.
        inputs = {pointers.join("", name) for name in self.target.schema.input_fields}
        return [pattern for pattern in patterns if pattern not in inputs]

    def inputs(self, given: JsonObject) -> JsonObject:
        """With each input that is a field under that field's new name."""
        renamed = {}
        for name, value in given.items():
            path = self.path(pointers.join("", name)) if name in self.source.schema.input_fields else None
            renamed[pointers.split(path)[0] if path else name] = value
        return renamed

    def path(self, in_source: str) -> str | None:
        """Where a value stands in the target, unless it is dropped or changed on the way."""
        path: str | None = in_source
        for step in self._steps:
            path = None if path is None else step.renames.new_path(path)
        return path

    def source_path(self, in_target: str) -> str | None:
        """The inverse of `path`."""
        path: str | None = in_target
        for step in reversed(self._steps):
            path = None if path is None else step.renames.old_path(path)
        return path

    def paths(self, in_source: Iterable[str]) -> list[str]:
        """A policy's patterns, each with its renames. One that names a dropped field stays as it is."""
        patterns = list(in_source)
        for step in self._steps:
            followed = []
            for pattern in patterns:
                followed += [step.renames.new_path(pattern) or pattern, *step.renames.new_paths(pattern)]
            patterns = list(dict.fromkeys(followed))
        return patterns


class _Step:
    """From one version to its child, its parent or its like. Only the way to a child runs a `migrator`."""

    def __init__(
        self, before: Contract, after: Contract, renames: Renames, migrator: Migrator | None = None
    ) -> None:
        self.renames = renames
        self._before = before
        self._after = after
        self._migrator = migrator
        self.computed = migrator.computed if migrator else {}
        has_one_schema = before.definition.record_schema == after.definition.record_schema
        self.changes_nothing = has_one_schema and renames is _NO_RENAMES
        self._unknown = [] if self.changes_nothing else list(self._unknown_fields())
        self._unknown += migrator.made_up if migrator else []
        if self._unknown or renames.pairs or self.computed:
            self._unknown += _recursions(after)  # What changed at one depth has changed at every depth.

    @classmethod
    def forth(cls, parent: Contract, child: Contract) -> "_Step":
        if child.definition.migrate is None:
            return cls(parent, child, _NO_RENAMES)
        migrator = Migrator(child)
        return cls(parent, child, migrator.renames, migrator)

    @classmethod
    def back(cls, child: Contract, parent: Contract) -> "_Step":
        renames = Migrator(child).renames.reversed() if child.definition.migrate else _NO_RENAMES
        return cls(child, parent, renames)

    def record(self, reviewed: JsonObject) -> JsonObject:
        after = self._after
        moved = self._migrator.apply(reviewed) if self._migrator else self.renames.move(reviewed, after.shape)
        return cast(JsonObject, _arranged(moved | after.schema.constants, after.shape))

    def unlabelled(self, before: Sequence[str]) -> list[str]:
        patterns = list(self._unknown)
        for pattern in before:
            patterns += self.renames.new_paths(pattern)
        for pattern, reads in self.computed.items():
            if any(is_under(read, each) or is_under(each, read) for read in reads for each in before):
                patterns.append(pattern)
        return [pattern for pattern in dict.fromkeys(patterns) if self._is_read(pattern)]

    def _is_read(self, pattern: str) -> bool:
        """Whether it is a field, and not a constant, which the service fills in."""
        is_constant = next(iter(pointers.split(pattern)), None) in self._after.schema.constants
        return bool(self._after.shape.at(pattern)) and not is_constant

    def _unknown_fields(self) -> Iterator[str]:
        """The outermost fields that get no value from the version before."""
        supplied = [*self.renames.pairs.values(), *self.computed]
        settled = None  # The outline gives each field just before those that it holds.
        for path, shape in _outline(self._after):
            if settled is not None and pointers.within(path, settled):
                continue
            if path in self.computed:
                settled = path
            elif not (self._has_source(path, shape) or any(is_under(each, path) for each in supplied)):
                settled = path
                yield path

    def _has_source(self, path: str, shape: Shape) -> bool:
        source = self.renames.old_path(path)
        if source is None or (was := self._before.shape.at(source)) is None:
            return False
        return was.description == shape.description or shape.description not in self._given_up

    @cached_property
    def _given_up(self) -> set[str]:
        """Descriptions that their fields have lost. A field that takes one over has changed its meaning."""
        lost = set()
        for path, was in _outline(self._before):
            now = self._after.shape.at(self.renames.new_path(path) or path)
            if was.description and not (now and now.description == was.description):
                lost.add(was.description)
        return lost


def _outline(contract: Contract) -> Iterator[tuple[str, Shape]]:
    """Without the root."""
    return islice(contract.shape.outline(), 1, _MOST_FIELDS)


def _recursions(contract: Contract) -> Iterator[str]:
    """The places that hold an object of a kind that they are in, where an outline stops."""
    shapes = {"": contract.shape}
    for path, shape in _outline(contract):
        shapes[path] = shape
        around = [id(kind) for above in pointers.ancestors(path) for kind in shapes[above].objects]
        if any(id(kind) in around for kind in shape.objects):
            yield path


def _arranged(value: Json, shape: Shape) -> Json:
    """With the keys that the shape has and no other, in its order, which is how the model writes them."""
    if isinstance(value, list) and shape.lists:
        return [_arranged(item, below) for _, item, below in shape.members(value)]
    if not (isinstance(value, dict) and any(each.fields or each.is_map for each in shape.objects)):
        return value
    branches = [each for each in shape.objects if each.fits(value)] if shape.objects[1:] else shape.objects
    arranged = {}
    for name in dict.fromkeys([*(branches[0].fields if branches else ()), *value]):
        if name in value and (below := shape.child(name)):
            arranged[name] = _arranged(value[name], below)
    return arranged
