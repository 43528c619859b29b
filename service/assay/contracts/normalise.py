"""Builds the shape of a valid JSON Schema, of any draft from 4 to 2020-12."""

import math
from collections.abc import Iterator
from typing import Any

import jsonschema_rs

from assay import pointers
from assay.contracts.clauses import Clause, Expander, Subschema
from assay.contracts.problems import Problem, UnusableContract
from assay.contracts.shapes import Choice, List, Number, Object, Origin, Shape, Text, Variant
from assay.jsonvalues import Json, JsonObject, same

ORIGIN = "x-assay-origin"
_TYPES = ("object", "array", "string", "number", "integer", "boolean", "null")
# A schema with no `type` admits every type, but its author means the one that its keywords are about.
_IMPLIED_TYPES = {
    "object": ("properties", "required", "patternProperties", "additionalProperties"),
    "array": ("items", "prefixItems", "minItems", "maxItems"),
    "string": ("pattern", "minLength", "maxLength"),
}


def shape_of(schema: JsonObject, path: str = "") -> Shape:
    """`path` is where the schema stands in its contract, for the problems that this raises."""
    return _Normaliser(schema, path).run()


class _Normaliser:
    def __init__(self, schema: JsonObject, path: str) -> None:
        self._expander = Expander(schema, path)
        self._shapes: dict[tuple[frozenset[Subschema], Origin | None], Shape] = {}
        self._unfilled: list[tuple[Shape, tuple[Subschema, ...]]] = []

    def run(self) -> Shape:
        root = self._shape([self._expander.root], None)
        while self._unfilled:
            self._fill(*self._unfilled.pop())
        return root

    def _shape(self, subschemas: list[Subschema], origin: Origin | None) -> Shape:
        """The shape of a value that satisfies all of `subschemas`. It is filled later, so cycles close."""
        self._expander.spend(1)
        key = frozenset(subschemas), origin
        if key not in self._shapes:
            pointer = subschemas[0].pointer if subschemas else ""
            self._shapes[key] = Shape(pointer=pointer, declared_origin=origin)
            self._unfilled.append((self._shapes[key], tuple(subschemas)))
        return self._shapes[key]

    def _fill(self, shape: Shape, subschemas: tuple[Subschema, ...]) -> None:
        clauses = self._expander.clauses(subschemas)
        origins = [_declared_origin(clause) or shape.declared_origin for clause in clauses]
        for clause, origin in zip(clauses, origins, strict=True):
            shape.variants.extend(self._variants(clause, origin))
            for subschema in clause.binding:
                for keyword, value in subschema.keywords.items():
                    shape.keywords.setdefault(keyword, value)
        # The null branch of `anyOf: [X, null]` has no say in where X comes from.
        said = {origin for each, origin in zip(clauses, origins, strict=True) if _types(each) != ["null"]}
        if said:
            shape.declared_origin = said.pop() if len(said) == 1 else None

    def _variants(self, clause: Clause, origin: Origin | None) -> Iterator[Variant]:
        if (values := _listed_values(clause)) is not None:
            if values:
                yield Choice(origin=origin or Origin.INFERRED, values=values)
            return
        types = _types(clause)
        if "object" in types:
            yield self._object(clause, origin)
        if "array" in types:
            yield self._list(clause, origin)
        if "string" in types:
            yield _text(clause, origin or Origin.DOCUMENT)
        if "integer" in types:
            yield _number(clause, origin or Origin.DOCUMENT, integer="number" not in types)
        if "boolean" in types:
            yield Choice(origin=origin or Origin.INFERRED, values=(True, False))
        if "null" in types:
            yield Choice(origin=origin or Origin.INFERRED, values=(None,))

    def _object(self, clause: Clause, origin: Origin | None) -> Object:
        required = [name for names in clause.values("required") for name in names]
        declared = [name for each in clause.binding + clause.possible for name in _properties(each)]
        fields = {
            name: self._shape(self._field(clause, name), origin)
            for name in dict.fromkeys(declared + required)
        }
        others = [extra for each in clause.binding if (extra := self._extra(each))]
        invited = clause.values("patternProperties") or any(
            isinstance(extra, dict) and extra for extra in clause.values("additionalProperties")
        )
        return Object(
            fields=fields,
            required=frozenset(required),
            extra=self._shape(others, origin),
            is_map=bool(invited) or not declared,
        )

    def _field(self, clause: Clause, name: str) -> list[Subschema]:
        below = self._expander.below
        found = [below(each, "properties", name) for each in clause.binding if name in _properties(each)]
        possible = [below(each, "properties", name) for each in clause.possible if name in _properties(each)]
        if possible and not found:
            found.append(self._expander.any_of(possible))
        for each in clause.binding:
            matching = [
                pattern for pattern in each.keywords.get("patternProperties", ()) if _matches(pattern, name)
            ]
            found += [below(each, "patternProperties", pattern) for pattern in matching]
            if "additionalProperties" in each.keywords and not matching and name not in _properties(each):
                found.append(below(each, "additionalProperties"))
        return found

    def _extra(self, subschema: Subschema) -> Subschema | None:
        """What `subschema` asks of the value of an undeclared key, if anything."""
        below, keywords = self._expander.below, subschema.keywords
        options = [
            below(subschema, "patternProperties", each) for each in keywords.get("patternProperties", ())
        ]
        if "additionalProperties" in keywords:
            return self._expander.any_of([*options, below(subschema, "additionalProperties")])
        return None

    def _list(self, clause: Clause, origin: Origin | None) -> List:
        parts = [self._items(each) for each in clause.binding]
        rest = [rest for _, rest in parts if rest]
        prefix = [
            [item for prefix, rest in parts if (item := prefix[index] if index < len(prefix) else rest)]
            for index in range(max((len(prefix) for prefix, _ in parts), default=0))
        ]
        return List(
            prefix=tuple(self._shape(each, origin) for each in prefix),
            items=self._shape(rest, origin),
            min_items=max(map(int, clause.values("minItems")), default=0),
            max_items=min(map(int, clause.values("maxItems")), default=None),
        )

    def _items(self, subschema: Subschema) -> tuple[list[Subschema], Subschema | None]:
        """The subschemas of the first items, by position, and the one of all the others."""
        below, keywords = self._expander.below, subschema.keywords
        old_style = isinstance(keywords.get("items"), list)
        prefix, rest = ("items", "additionalItems") if old_style else ("prefixItems", "items")
        first = [below(subschema, prefix, index) for index in range(len(keywords.get(prefix, ())))]
        return first, below(subschema, rest) if rest in keywords else None


def _properties(subschema: Subschema) -> JsonObject:
    properties: JsonObject = subschema.keywords.get("properties", {})
    return properties


def _matches(pattern: str, name: str) -> bool:
    return jsonschema_rs.is_valid({"pattern": pattern}, name)


def _declared_origin(clause: Clause) -> Origin | None:
    for subschema in clause.binding:
        if ORIGIN in subschema.keywords:
            if subschema.keywords[ORIGIN] not in list(Origin):
                at = pointers.join(subschema.pointer, ORIGIN)
                raise UnusableContract(Problem(at, "An origin is `document`, `inferred` or `input`."))
            return Origin(subschema.keywords[ORIGIN])
    return None


def _types(clause: Clause) -> list[str]:
    """The types that every subschema allows. `number` brings `integer` with it."""
    stated = [[each] if isinstance(each, str) else each for each in clause.values("type")]
    if not stated:
        implied = [name for name, keywords in _IMPLIED_TYPES.items() if any(map(clause.values, keywords))]
        return implied or list(_TYPES)
    return [
        name
        for name in _TYPES
        if all(name in each or (name == "integer" and "number" in each) for each in stated)
    ]


def _listed_values(clause: Clause) -> tuple[Json, ...] | None:
    """The values that `enum` and `const` leave, or None where there are neither."""
    lists = [[value] for value in clause.values("const")] + clause.values("enum")
    if not lists:
        return None
    types = _types(clause) if clause.values("type") else _TYPES
    return tuple(
        value
        for value in lists[0]
        if _type_of(value) in types and all(any(same(value, each) for each in other) for other in lists[1:])
    )


def _type_of(value: Any) -> str:
    names = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}
    return names.get(type(value)) or ("integer" if value == int(value) else "number")


def _text(clause: Clause, origin: Origin) -> Text:
    return Text(
        origin=origin,
        pattern=next(iter(clause.values("pattern")), None),
        format=next(iter(clause.values("format")), None),
        min_length=max(map(int, clause.values("minLength")), default=0),
        max_length=min(map(int, clause.values("maxLength")), default=None),
    )


def _number(clause: Clause, origin: Origin, *, integer: bool) -> Number:
    # In draft 4 the exclusive keywords are booleans. Ignoring those only widens the bounds by one.
    def limits(keyword: str) -> list[Any]:
        return [limit for limit in clause.values(keyword) if not isinstance(limit, bool)]

    least = [
        *map(math.ceil, limits("minimum")),
        *(math.floor(each) + 1 for each in limits("exclusiveMinimum")),
    ]
    most = [
        *map(math.floor, limits("maximum")),
        *(math.ceil(each) - 1 for each in limits("exclusiveMaximum")),
    ]
    bounds = (max(least), min(most)) if integer and least and most else None
    return Number(origin=origin, integer=integer, bounds=bounds)
