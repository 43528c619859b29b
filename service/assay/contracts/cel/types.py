"""What can be known of a value before there is a record."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from operator import or_

from assay.contracts import shapes
from assay.contracts.cel.values import ANY, KEY, ValueKind, kind_of
from assay.jsonvalues import Json

_VARIANT_KINDS = {
    shapes.Text: ValueKind.STRING,
    shapes.Number: ValueKind.NUMBER,
    shapes.List: ValueKind.LIST,
    shapes.Object: ValueKind.OBJECT,
}


@dataclass(frozen=True)
class Type:
    """Members are looked up on demand, because a schema may be recursive."""

    kinds: ValueKind
    member: Callable[[str], "Type | None"] = lambda _: UNKNOWN
    """The type under a key, or under `*` for any item. None where there is no such member."""
    fields: Callable[[], Iterable[str]] = tuple
    choices: frozenset[str] = frozenset()
    """The only strings that it may be, where the schema lists them."""
    keys: ValueKind = ValueKind.STRING
    """What its keys may be, if it is an object."""

    @property
    def item(self) -> "Type":
        return self.member("*") or UNKNOWN


UNKNOWN: Type = Type(ANY, keys=KEY)


def of_shape(shape: shapes.Shape) -> Type:
    listed = shape.choices
    # A `Choice` counts as null here. The kinds of its values are added below.
    kinds = _any_of(_VARIANT_KINDS.get(type(each), ValueKind.NULL) for each in shape.variants)
    declared = Type(kinds, cache(lambda step: _of_child(shape, step)), shape.fields)
    if not listed:
        return declared
    # Beside free text, an enum doesn't limit which strings there may be.
    choices = [] if kinds & ValueKind.STRING else [value for value in listed if isinstance(value, str)]
    return replace(either([declared, of_values(listed)]), choices=frozenset(choices))


def _of_child(shape: shapes.Shape, step: str) -> Type | None:
    child = shape.child(step)
    if child is None and step == "*":
        child = shapes.either(list(shape.fields().values()))
    return of_shape(child) if child and child.variants else None


def of_values(values: Sequence[Json]) -> Type:
    """The type of something that is one of `values`."""
    objects = [value for value in values if isinstance(value, dict)]

    @cache
    def member(step: str) -> Type | None:
        found: list[Json] = []
        if step == "*":
            for each in objects:
                found += each.values()
            for value in values:
                if isinstance(value, list):
                    found += value
        else:
            found = [each[step] for each in objects if step in each]
        return of_values(found) if found else None

    def fields() -> set[str]:
        return set[str]().union(*objects)

    return Type(_any_of(map(kind_of, values)), member, fields)


def list_of(item: Type) -> Type:
    return Type(ValueKind.LIST, lambda step: item if step == "*" else None)


def either(types: Sequence[Type]) -> Type:
    """The type of something that has one of `types`."""

    @cache
    def member(step: str) -> Type | None:
        containers = [each for each in types if each.kinds & (ValueKind.LIST | ValueKind.OBJECT)]
        found = [child for each in containers if (child := each.member(step))]
        return either(found) if found else None

    if len(types) == 1:
        return types[0]
    kinds = _any_of(each.kinds for each in types)
    keys = _any_of(each.keys for each in types)
    return Type(kinds, member, cache(lambda: {key for each in types for key in each.fields()}), keys=keys)


def _any_of(kinds: Iterable[ValueKind]) -> ValueKind:
    return reduce(or_, set(kinds), ValueKind(0))
