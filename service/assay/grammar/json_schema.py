"""Lowers a shape to a JSON Schema, for a server that takes no grammar.

The author's own schema is never sent. Each server refuses, ignores or misreads its own set of keywords, and
llama.cpp decodes with no constraint at all under a pattern that it can't compile. So this writes only what
they all read alike, and holds the decoder to no more than `fit` allows.

As in a grammar, any field may be null. Every key is required, or llama.cpp would change their order.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias, assert_never

from assay.contracts.shapes import Choice, List, Number, Object, Shape, Text, Variant
from assay.grammar import bounds, fit, spellings
from assay.jsonvalues import Json, JsonObject, dumps
from assay.settings import Backend

Narrowing: TypeAlias = Callable[[Shape, Text | Number], Sequence[Json] | None]
"""The only values for a shape's text or number, or None where any will do."""

_NULL: JsonObject = {"type": "null"}
_MOST_VALUES_INLINE = 16
_CLASS_OR_ESCAPE = re.compile(r"\[(?:[^\]\\]|\\.)*\]|\\.")


def lower_to_schema(record: Shape, narrowing: Narrowing | None = None) -> str:
    """Raises `GrammarTooLarge` rather than give a schema that could stall a server."""
    return _SchemaLowering(narrowing).schema(replace(record, variants=[*record.objects]))


class _SchemaLowering:
    def __init__(self, narrowing: Narrowing | None) -> None:
        self._narrowing = narrowing
        self._names: dict[Shape, str] = {}  # Of those that are written once, under `$defs`.
        self._pending: list[Shape] = []
        self._enums: dict[str, str] = {}  # The name of each long list of values, by its JSON.
        self._definitions: JsonObject = {}
        self._characters = 0

    def schema(self, record: Shape) -> str:
        root = self._counted(_any_of(self._alternatives(record)))
        while self._pending:
            shape = self._pending.pop()
            self._definitions[self._names[shape]] = self._counted(_any_of(self._alternatives(shape)))
        return dumps(root | {"$defs": self._definitions} if self._definitions else root)

    def _counted(self, schema: JsonObject) -> JsonObject:
        self._characters += len(dumps(schema))
        bounds.require_length(self._characters, Backend.JSON_SCHEMA)
        return schema

    def _value(self, shape: Shape) -> list[JsonObject]:
        """The alternatives for a value. A container may hold itself, so it is named now and written later."""
        if not (shape.objects or shape.lists):
            return self._alternatives(shape)
        if shape not in self._names:
            self._names[shape] = f"s{len(self._names)}"
            self._pending.append(shape)
        return [_reference(self._names[shape])]

    def _alternatives(self, shape: Shape) -> list[JsonObject]:
        values, others = shape.choices, []
        for variant in shape.variants:
            if isinstance(variant, Choice):
                continue  # The shape has listed its values.
            if (only := self._only_values(shape, variant)) is None:
                others.append(self._variant(variant))
            else:
                values += only
        listed = [value for value in (*values, *spellings.other_spellings(values)) if value is not None]
        return [
            *others,
            *([self._enum(listed, shape)] if listed else []),
            *([_NULL] if None in values else []),
        ]

    def _only_values(self, shape: Shape, variant: Variant) -> Sequence[Json] | None:
        if isinstance(variant, Number) and (integers := fit.integers_of(variant)):
            return integers
        if self._narrowing and isinstance(variant, Text | Number):
            return self._narrowing(shape, variant)
        return None

    def _enum(self, values: Sequence[Json], shape: Shape) -> JsonObject:
        distinct = {dumps(value): value for value in values}
        for encoded in distinct:
            bounds.require_literal(encoded, shape.pointer)
        enum = {"enum": list(distinct.values())}
        if len(distinct) <= _MOST_VALUES_INLINE:
            return enum
        if (encoded := dumps(enum)) not in self._enums:
            self._enums[encoded] = f"e{len(self._enums)}"
            self._definitions[self._enums[encoded]] = self._counted(enum)
        return _reference(self._enums[encoded])

    def _variant(self, variant: Text | Number | List | Object) -> JsonObject:
        match variant:
            case Text():
                pattern = _pattern_of(variant)
                return {"type": "string", "pattern": pattern} if pattern else {"type": "string"}
            case Number():
                return {"type": "integer" if variant.integer else "number"}
            case List():
                return self._list(variant)
            case Object():
                return self._object(variant)
            case _:
                assert_never(variant)

    def _list(self, items: List) -> JsonObject:
        fewest, most = fit.item_counts(items)
        places = [shape for shape in items.prefix if shape.variants]
        if not items.items.variants:
            most = min(len(places), len(places) if most is None else most)
        counts = ({"minItems": fewest} if fewest else {}) | ({} if most is None else {"maxItems": most})
        if places and fewest == most == len(places):
            return {"type": "array", "prefixItems": [_any_of(self._value(each)) for each in places], **counts}
        # llama.cpp takes `prefixItems` for the whole list, so here any of them may stand anywhere.
        anywhere = [each for shape in (*places, items.items) for each in self._value(shape)]
        return {"type": "array", "items": _any_of(anywhere or [_NULL]), **counts}

    def _object(self, record: Object) -> JsonObject:
        members = {}
        for name, shape in record.fields.items():
            if shape.variants:
                bounds.require_literal(dumps(name), shape.pointer)
                members[name] = _any_of([*self._value(shape), _NULL])
        takes_others = record.is_map and record.extra.variants
        return {
            "type": "object",
            "properties": members,
            "required": list(members),
            "additionalProperties": _any_of(self._value(record.extra)) if takes_others else False,
        }


def _pattern_of(text: Text) -> str | None:
    """What a grammar would hold the string to, if that can be written with no backslash."""
    if not (terminal := fit.regex_of(text)):
        return None
    pattern = _CLASS_OR_ESCAPE.sub(_without_escapes, terminal.removeprefix('/"').removesuffix('"/'))
    return None if "\\" in pattern else f"^{pattern}$"


def _without_escapes(found: re.Match[str]) -> str:
    """llama.cpp compiles few escapes. In a class, most signs need none."""
    in_class = found[0] if found[0].startswith("[") else f"[{found[0]}]"
    if found[0] == r"\-":
        return "-"
    return re.sub(r"\\([.+*?(){}|$/])|\\(-)(?=\]$)", r"\1\2", in_class)


def _reference(name: str) -> JsonObject:
    return {"$ref": f"#/$defs/{name}"}


def _any_of(alternatives: Iterable[JsonObject]) -> JsonObject:
    distinct = list({dumps(each): each for each in alternatives}.values())
    return distinct[0] if len(distinct) == 1 else {"anyOf": distinct}
