"""A record's fields, sorted by whether they grow with the document."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.kinds import words_of
from assay.contracts.schema import Schema
from assay.contracts.shapes import List, Number, Object, Origin, Shape, Text

_MAX_FIELDS = 1_000


@dataclass(frozen=True, kw_only=True)
class Outline:
    """Each field that the model writes, by pointer. `""` is a record that can't be split."""

    lists: Mapping[str, Shape]
    values: Mapping[str, Shape]

    def names(self, path: str) -> frozenset[str]:
        """The words in the keys of a list's items."""
        return frozenset(word for at, _ in below(self.lists[path]) for word in words_of(at))

    @cached_property
    def item_words(self) -> frozenset[str]:
        """The same, over all the lists."""
        return frozenset().union(*map(self.names, self.lists))

    def is_printed(self, path: str) -> bool:
        """Whether the field is, or holds, a `document` value."""
        variants = (
            each for _, shape in below(self.lists.get(path) or self.values[path]) for each in shape.variants
        )
        return any(isinstance(each, Text | Number) and each.origin is Origin.DOCUMENT for each in variants)


@lru_cache(maxsize=256)
def outline_of(contract: Contract) -> Outline:
    record = written_part(contract.schema)
    # The limit is for a few definitions that use one another, and so spell out millions of fields.
    most = max(_MAX_FIELDS, sum(len(shape.fields()) for shape in record.reachable()))
    fields = dict(islice(_fields("", record, frozenset()), most + 1))
    if len(fields) > most:
        fields = {"": record}
    lists = {path: shape for path, shape in fields.items() if _is_list(shape)}
    return Outline(lists=lists, values={path: shape for path, shape in fields.items() if path not in lists})


def may_lack(shape: Shape, path: str) -> bool:
    """Whether the field has a default or is optional, or lies in an object that is or may be null."""
    for step in pointers.split(path):
        if step not in shape.fields():  # An item of a list, or a map's key: there is no such field to lack.
            return False
        if shape.nullable or not all(step in each.required for each in shape.objects):
            return True
        shape = shape.fields()[step]
    return shape.keywords.get("default") is not None


def below(shape: Shape) -> list[tuple[str, Shape]]:
    """The shape and the fields in it."""
    return list(islice(shape.outline(), _MAX_FIELDS))


def grows_with_document(shape: Shape) -> bool:
    return any(each.is_map for each in shape.objects) or any(map(_is_open, shape.lists))


def _is_open(items: List) -> bool:
    return bool(items.items.variants) and not items.items.is_choice


def _is_list(shape: Shape) -> bool:
    return (
        len(shape.lists) == 1 and _is_open(shape.lists[0]) and not shape.lists[0].prefix and _is_alone(shape)
    )


def _is_alone(shape: Shape) -> bool:
    """Whether the shape has one variant, null aside."""
    return len(shape.variants) == 1 + shape.nullable


def _fields(path: str, shape: Shape, above: frozenset[Shape]) -> Iterator[tuple[str, Shape]]:
    is_plain = len(shape.objects) == 1 and _is_alone(shape) and not shape.objects[0].is_map
    if is_plain and shape.fields() and shape not in above:
        for name, field in shape.fields().items():
            yield from _fields(pointers.join(path, name), field, above | {shape})
    else:
        yield path, shape


@lru_cache(maxsize=256)
def written_part(schema: Schema) -> Shape:
    """The record without the fields that the service fills in."""
    return replace(schema.shape, variants=[_without(each, schema.given) for each in schema.shape.objects])


def _without(record: Object, names: frozenset[str]) -> Object:
    nothing = Shape(pointer="")
    fields = {name: nothing if name in names else shape for name, shape in record.fields.items()}
    return replace(record, fields=fields)
