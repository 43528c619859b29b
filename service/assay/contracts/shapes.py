"""A schema in normal form: for each place in a record, the kinds of value that may stand there.

A shape is a loose fit. It admits what the schema admits, and often more, because it leaves out what
only a validator can judge (`not`, conditionals, `multipleOf`). The grammar, the prompt and the checks
all read shapes, so that none of them needs to know about drafts, `$ref` or `allOf`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypeAlias

from assay import pointers
from assay.jsonvalues import MAX_DEPTH, Json, JsonObject, same


class Origin(StrEnum):
    DOCUMENT = "document"  # Printed in the document, in some spelling.
    INFERRED = "inferred"  # Judged by the model.
    INPUT = "input"  # Given by the caller.


@dataclass(frozen=True, kw_only=True)
class Choice:
    """One of a few values: an enum, a constant, a boolean or null."""

    origin: Origin
    values: tuple[Json, ...]


@dataclass(frozen=True, kw_only=True)
class Text:
    origin: Origin
    pattern: str | None = None
    format: str | None = None
    spellings: tuple[str, ...] = ()
    """For a time that its pattern spells otherwise than its format does, those ways, such as `hh:mm`."""
    min_length: int = 0
    max_length: int | None = None


@dataclass(frozen=True, kw_only=True)
class Number:
    origin: Origin
    integer: bool = False
    bounds: tuple[int, int] | None = None
    """The least and the greatest value, for an integer that has both."""


@dataclass(frozen=True, kw_only=True)
class List:
    prefix: tuple["Shape", ...]
    items: "Shape"
    min_items: int
    max_items: int | None

    def member(self, step: str) -> "Shape":
        return self.prefix[int(step)] if step.isdecimal() and int(step) < len(self.prefix) else self.items


@dataclass(frozen=True, kw_only=True)
class Object:
    fields: Mapping[str, "Shape"]
    required: frozenset[str]
    extra: "Shape"
    """What any other key may hold. It has no variants when the object is closed."""
    is_map: bool
    """Whether the author means there to be other keys, rather than just not forbidding them."""

    def member(self, step: str) -> "Shape":
        return self.fields.get(step, self.extra)

    def fits(self, value: JsonObject) -> bool:
        """Whether the value has the right keys and tags to be this branch of a union."""
        if not self.required <= value.keys():
            return False
        for key, member in value.items():
            # Null is "not stated", which any field may be.
            if member is not None and not self.member(key).variants_for(member, deep=False):
                return False
        return True


Variant: TypeAlias = Choice | Text | Number | List | Object


@dataclass(eq=False, repr=False, kw_only=True)
class Shape:
    """Shapes form a graph, with cycles where the schema is recursive. They compare by identity."""

    pointer: str
    """Where the author wrote it."""
    variants: list[Variant] = field(default_factory=list)
    keywords: dict[str, Any] = field(default_factory=dict)
    """Every keyword that applies here, with its first value."""
    declared_origin: Origin | None = None
    """From `x-assay-origin`, here or on what contains it."""

    @property
    def description(self) -> str:
        text = self.keywords.get("description")
        return text if isinstance(text, str) else ""

    @property
    def nullable(self) -> bool:
        return any(isinstance(variant, Choice) and None in variant.values for variant in self.variants)

    @property
    def choices(self) -> list[Json]:
        """Every enum member, constant, boolean and null, over every branch. A value may come twice."""
        values: list[Json] = []
        for variant in self.variants:
            if isinstance(variant, Choice):
                values += variant.values
        return values

    @property
    def objects(self) -> list[Object]:
        return [variant for variant in self.variants if isinstance(variant, Object)]

    @property
    def lists(self) -> list[List]:
        return [variant for variant in self.variants if isinstance(variant, List)]

    def is_default(self, value: Json) -> bool:
        return "default" in self.keywords and same(self.keywords["default"], value)

    def fields(self) -> dict[str, "Shape"]:
        """The declared keys, over every branch.

        Each has the shape that `child` gives. Asking `child` would go through every branch for every key,
        so the branches that can hold a key are found first: those that declare it, and those that are maps.
        """
        branches = self.objects
        declaring: dict[str, list[int]] = {}
        maps = []
        for index, branch in enumerate(branches):
            for name in branch.fields:
                declaring.setdefault(name, []).append(index)
            if branch.is_map and branch.extra.variants:
                maps.append(index)

        found = {}
        for name, indexes in declaring.items():
            if name == "*" or name.isdecimal():  # Such a key names the items of a list too.
                child = self.child(name)
            else:
                holding = sorted({*indexes, *maps})
                child = either([branches[index].member(name) for index in holding])
            if child and child.variants:
                found[name] = child
        return found

    def child(self, step: str) -> "Shape | None":
        """The shape of a key or a list item (`*` or an index), or None if the author has no such field."""
        children = [each.member(step) for each in self.objects if each.is_map or step in each.fields]
        if step == "*" or step.isdecimal():
            children += [each.member(step) for each in self.lists]
        if step == "*":
            for each in self.lists:
                children += each.prefix
        child = either(children)
        return child if child.variants else None

    def at(self, pointer: str) -> "Shape | None":
        shape: Shape | None = self
        for step in pointers.split(pointer):
            shape = shape and shape.child(step)
        return shape

    def variants_for(self, value: Json, *, deep: bool = True) -> list[Variant]:
        """The variants that `value` could be an instance of.

        With `deep`, an object's keys and tags pick among a union's branches. If it fits none, all are given.
        """
        of_its_type = [variant for variant in self.variants if _admits(variant, value)]
        if deep and isinstance(value, dict) and len(of_its_type) > 1:
            fitting = [each for each in of_its_type if not isinstance(each, Object) or each.fits(value)]
            return fitting or of_its_type
        return of_its_type

    def required_in(self, value: JsonObject) -> frozenset[str]:
        """The keys that `value` needs, whichever branch it belongs to."""
        required = [each.required for each in self.variants_for(value) if isinstance(each, Object)]
        return frozenset.intersection(*required) if required else frozenset()

    def members(self, value: Json) -> Iterator[tuple[str, Json, "Shape"]]:
        """Each member of a list or an object, with its key or index and its shape."""
        if isinstance(value, dict | list):
            containers = [each for each in self.variants_for(value) if isinstance(each, Object | List)]
            for key, member in value.items() if isinstance(value, dict) else enumerate(value):
                yield str(key), member, either([each.member(str(key)) for each in containers])

    def walk(self, value: Json, pointer: str = "") -> Iterator[tuple[str, Json, "Shape"]]:
        """`value` and everything in it, parents first, each with its pointer and its shape."""
        yield pointer, value, self
        for step, member, shape in self.members(value):
            if isinstance(member, dict | list):
                yield from shape.walk(member, pointers.join(pointer, step))
            else:
                yield pointers.join(pointer, step), member, shape

    def origin_of(self, value: Json) -> Origin:
        """The origin of a scalar. Where the schema leaves it in doubt, the one that needs evidence."""
        variants = self.variants_for(value)
        # A value that the schema lists counts as that, even if free text beside the enum admits it too.
        origins = [each.origin for each in variants if isinstance(each, Choice)]
        if not origins:
            origins = [each.origin for each in variants if isinstance(each, Text | Number)]
        if origins:
            return Origin.DOCUMENT if Origin.DOCUMENT in origins else origins[0]
        # No variant admits the value.
        if self.declared_origin:
            return self.declared_origin
        return Origin.INFERRED if self.is_choice else Origin.DOCUMENT

    @property
    def is_choice(self) -> bool:
        return bool(self.variants) and all(isinstance(variant, Choice) for variant in self.variants)

    def children(self) -> Iterator["Shape"]:
        for each in self.objects:
            yield from (*each.fields.values(), each.extra)
        for other in self.lists:
            yield from (*other.prefix, other.items)

    def outline(self, pointer: str = "") -> Iterator[tuple[str, "Shape"]]:
        """This shape and each field below it, in order, with `*` for list items. Recursion shows once."""
        pending = [(pointer, self, frozenset[Shape]())]
        while pending:
            path, shape, ancestors = pending.pop()
            yield path, shape
            # A union makes a new shape each time, so only the depth ends a recursion that passes through one.
            if shape in ancestors or len(ancestors) >= MAX_DEPTH:
                continue
            members = shape.fields()
            item = shape.child("*")
            if item and item.keywords:  # Items of which the schema says nothing are left out.
                members["*"] = item
            ancestors |= {shape}
            for step in reversed(members):  # `pending` is a stack, so the first field goes on last.
                pending.append((pointers.join(path, step), members[step], ancestors))

    def reachable(self) -> list["Shape"]:
        """This shape and every one below it, each once."""
        found, seen = [self], {self}
        for shape in found:
            new = [child for child in dict.fromkeys(shape.children()) if child not in seen]
            seen.update(new)
            found.extend(new)
        return found


def either(shapes: list[Shape]) -> Shape:
    """The shape that admits what any of `shapes` does. Of no shapes, it is one that admits nothing."""
    if len(shapes) == 1 and shapes[0].variants:  # By far the commonest case.
        return shapes[0]
    shapes = [shape for shape in dict.fromkeys(shapes) if shape.variants]
    if len(shapes) == 1:
        return shapes[0]

    variants: dict[int, Variant] = {}  # By identity, since shapes with one definition share its variants.
    for shape in shapes:
        for variant in shape.variants:
            variants[id(variant)] = variant
    keywords: dict[str, Any] = {}
    for shape in reversed(shapes):  # So the first shape's value of a keyword wins.
        keywords |= shape.keywords
    origins = {shape.declared_origin for shape in shapes}
    return Shape(
        pointer=shapes[0].pointer if shapes else "",
        variants=list(variants.values()),
        keywords=keywords,
        declared_origin=origins.pop() if len(origins) == 1 else None,
    )


def type_name(shape: Shape) -> str:
    """The shape's types in words, such as `string or null`."""
    names: list[str] = []
    for variant in shape.variants:
        names += _type_names(variant)
    null_last = sorted(dict.fromkeys(names), key=lambda name: name == "null")
    return " or ".join(null_last)


def _type_names(variant: Variant) -> list[str]:
    match variant:
        case Choice():
            return [_listed_type_name(value) for value in variant.values]
        case Text():
            return ["string"]
        case Number():
            return ["integer" if variant.integer else "number"]
        case List():
            return ["array"]
        case Object():
            return ["object"]


def _listed_type_name(value: Json) -> str:
    if value is None:
        return "null"
    return "boolean" if isinstance(value, bool) else "enum"


def _admits(variant: Variant, value: Json) -> bool:
    match variant:
        case Choice():
            return any(same(value, option) for option in variant.values)
        case Text():
            return isinstance(value, str)
        case Number():
            return value is not None and not isinstance(value, bool | str | list | dict)
        case List():
            return isinstance(value, list)
        case Object():
            return isinstance(value, dict)
