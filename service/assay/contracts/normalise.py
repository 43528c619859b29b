"""Builds the shape of a valid JSON Schema, of any draft from 4 to 2020-12."""

import math
from collections.abc import Hashable, Iterator
from typing import Any

import jsonschema_rs

from assay import pointers
from assay.contracts import regexes
from assay.contracts.clauses import Clause, Expander, Subschema
from assay.contracts.problems import Problem, UnusableContract
from assay.contracts.shapes import Choice, List, Number, Object, Origin, Shape, Text, Variant
from assay.jsonvalues import Json, JsonObject

ORIGIN = "x-assay-origin"
_KEY_RULES = frozenset({"patternProperties", "additionalProperties"})
_TYPES = ("object", "array", "string", "number", "integer", "boolean", "null")
# A schema with no `type` admits every type, but its author means the one that its keywords are about.
_IMPLIED_TYPES = {
    "object": ("properties", "required", "patternProperties", "additionalProperties"),
    "array": ("items", "prefixItems", "minItems", "maxItems"),
    "string": ("pattern", "minLength", "maxLength"),
}
# A subschema with no other keywords, such as a `$ref` with a description, adds nothing to the variants.
_ONLY_DESCRIBING = frozenset({"$ref", "allOf", "anyOf", "oneOf", "default", "description", "title", ORIGIN})
# Work is counted in steps, each about as long as it takes to make one shape.
_STEPS_PER_LOOK = 1 / 16
_STEPS_PER_BACKTRACKING_MATCH = 20


def shape_of(schema: JsonObject, path: str = "", *, is_stored: bool = False) -> Shape:
    """`path` is where the schema stands in its contract, for the problems that this raises."""
    return _Normaliser(Expander(schema, path, is_limited=not is_stored)).run()


class _Normaliser:
    def __init__(self, expander: Expander) -> None:
        self._expander = expander
        self._known_variants: dict[tuple[Clause, Origin | None], list[Variant]] = {}
        self._patterns: dict[str, jsonschema_rs.Validator] = {}
        self._shapes: dict[tuple[frozenset[Subschema], Origin | None], Shape] = {}
        self._unfilled: list[tuple[Shape, tuple[Subschema, ...]]] = []

    def run(self) -> Shape:
        root = self._shape([self._expander.root], None)
        while self._unfilled:
            self._fill(*self._unfilled.pop())
        return root

    def _shape(self, subschemas: list[Subschema], origin: Origin | None) -> Shape:
        """The shape of a value that satisfies all of `subschemas`. It is filled later, so cycles close."""
        self._expander.spend(max(1, len(subschemas)))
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
            shape.variants.extend(self._shared_variants(clause, origin))
            for subschema in clause.binding:
                self._expander.spend(len(subschema.keywords) * _STEPS_PER_LOOK)
                for keyword, value in subschema.keywords.items():
                    shape.keywords.setdefault(keyword, value)
        # Each key that one branch declares is looked up in every branch that invites other keys.
        maps = sum(each.is_map for each in shape.objects)
        self._expander.spend(maps * sum(len(each.fields) for each in shape.objects) * _STEPS_PER_LOOK)
        # The null branch of `anyOf: [X, null]` has no say in where X comes from.
        said = {origin for each, origin in zip(clauses, origins, strict=True) if _types(each) != ["null"]}
        if said:
            shape.declared_origin = said.pop() if len(said) == 1 else None

    def _shared_variants(self, clause: Clause, origin: Origin | None) -> list[Variant]:
        """A definition that many fields refer to is worked out once."""
        telling = tuple(each for each in clause.binding if not each.keywords.keys() <= _ONLY_DESCRIBING)
        key = Clause(telling, clause.possible), origin
        if key not in self._known_variants:
            self._known_variants[key] = list(self._variants(*key))
        # Whatever reads the shapes still goes through its members once for each use.
        self._expander.spend(sum(map(_member_count, self._known_variants[key])) * _STEPS_PER_LOOK)
        return self._known_variants[key]

    def _variants(self, clause: Clause, origin: Origin | None) -> Iterator[Variant]:
        self._expander.spend(sum(map(len, clause.values("enum"))) * _STEPS_PER_LOOK)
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
        declared = _declaring(clause.binding)
        possible = _declaring(clause.possible)
        by_rule = [each for each in clause.binding if not _KEY_RULES.isdisjoint(each.keywords)]
        self._expander.spend((len(required) + sum(map(len, possible.values()))) * _STEPS_PER_LOOK)
        fields = {}
        for name in dict.fromkeys([*declared, *possible, *required]):
            subschemas = self._declared(name, declared.get(name, []), possible.get(name, []))
            for each in by_rule:
                subschemas += self._by_key_rules(each, name)
            fields[name] = self._shape(subschemas, origin)
        others = [extra for each in clause.binding if (extra := self._extra(each))]
        invited = clause.values("patternProperties") or any(
            isinstance(extra, dict) and extra for extra in clause.values("additionalProperties")
        )
        return Object(
            fields=fields,
            required=frozenset(required),
            extra=self._shape(others, origin),
            is_map=bool(invited) or not (declared or possible),
        )

    def _declared(self, name: str, binding: list[Subschema], possible: list[Subschema]) -> list[Subschema]:
        """What `properties` asks of a field. A conditional has a say only if nothing else declares it."""
        found = [self._expander.below(each, "properties", name) for each in binding or possible]
        return found if binding or not found else [self._expander.any_of(found)]

    def _by_key_rules(self, subschema: Subschema, name: str) -> list[Subschema]:
        """What `patternProperties` or `additionalProperties` asks of a field."""
        below, keywords = self._expander.below, subschema.keywords
        self._expander.spend(_STEPS_PER_LOOK)
        matching = [each for each in keywords.get("patternProperties", ()) if self._matches(each, name)]
        if "additionalProperties" in keywords and not matching and name not in _properties(subschema):
            return [below(subschema, "additionalProperties")]
        return [below(subschema, "patternProperties", pattern) for pattern in matching]

    def _matches(self, pattern: str, name: str) -> bool:
        backtracks = regexes.backtracking_parts(pattern)
        self._expander.spend(_STEPS_PER_BACKTRACKING_MATCH if backtracks else _STEPS_PER_LOOK)
        if pattern not in self._patterns:
            self._patterns[pattern] = jsonschema_rs.validator_for(
                {"pattern": pattern}, pattern_options=regexes.OPTIONS
            )
        return self._patterns[pattern].is_valid(name)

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
        parts = [part for part in map(self._items, clause.binding) if any(part)]
        longest = max((len(prefix) for prefix, _ in parts), default=0)
        self._expander.spend(longest * len(parts) * _STEPS_PER_LOOK)
        rest = [rest for _, rest in parts if rest]
        prefix = [
            [item for prefix, rest in parts if (item := prefix[index] if index < len(prefix) else rest)]
            for index in range(longest)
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


def _declaring(subschemas: tuple[Subschema, ...]) -> dict[str, list[Subschema]]:
    """For each key, in order, those of `subschemas` that have it under `properties`."""
    found: dict[str, list[Subschema]] = {}
    for subschema in subschemas:
        for name in _properties(subschema):
            found.setdefault(name, []).append(subschema)
    return found


def _member_count(variant: Variant) -> int:
    match variant:
        case Choice():
            return len(variant.values)
        case Object():
            return len(variant.fields)
        case List():
            return len(variant.prefix)
    return 0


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
    values = [value for value in lists[0] if _type_of(value) in types]
    for other in lists[1:]:
        allowed = set(map(_comparable, other))
        values = [value for value in values if _comparable(value) in allowed]
    return tuple(values)


def _comparable(value: Json) -> Hashable:
    """Equal where JSON Schema has values equal: 1 is 1.0 but not true, and the order of keys is nothing."""
    if isinstance(value, dict):
        return frozenset((key, _comparable(member)) for key, member in value.items())
    if isinstance(value, list):
        return "list", *map(_comparable, value)
    return isinstance(value, bool), value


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
