"""Builds the shape of a valid JSON Schema, of any draft from 4 to 2020-12.

`clauses` first turns references and unions into a list of clauses. Here each clause becomes variants, one for
each type that it allows. So `{"anyOf": [{"type": "string"}, {"type": "null"}]}` has two clauses, and its
shape has a `Text` and a `Choice` of null. The fields of an object and the items of a list are shapes in turn.

A small schema can expand vastly, so every loop over its parts is paid for with `spend`, which ends the work
at `clauses.MAX_WORK`.
"""

import math
from collections.abc import Hashable, Iterator
from typing import Any

import jsonschema_rs

from assay import pointers
from assay.contracts import regexes
from assay.contracts.clauses import Clause, Expander, Subschema
from assay.contracts.formats import LOCAL_FORMATS, local_spellings
from assay.contracts.problems import Problem, UnusableContract
from assay.contracts.shapes import Choice, List, Number, Object, Origin, Shape, Text, Variant
from assay.jsonvalues import Json, JsonObject

ORIGIN = "x-assay-origin"
_KEY_RULES = frozenset({"patternProperties", "additionalProperties"})
_TYPE_NAMES = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}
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
_STEPS_PER_LOOK = 1 / 16  # At one keyword, key or listed value.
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
        """Give an empty shape its variants, its keywords and its origin."""
        clauses = self._expander.clauses(subschemas)
        origins = [_declared_origin(clause) or shape.declared_origin for clause in clauses]
        origins_of_values = set()
        for clause, origin in zip(clauses, origins, strict=True):
            shape.variants.extend(self._shared_variants(clause, origin))
            for subschema in clause.binding:
                self._expander.spend(len(subschema.keywords) * _STEPS_PER_LOOK)
                for keyword, value in subschema.keywords.items():
                    shape.keywords.setdefault(keyword, value)
            # The null branch of `anyOf: [X, null]` has no say in where X comes from.
            if _types(clause) != ["null"]:
                origins_of_values.add(origin)

        # `Shape.fields` looks up each key that one branch declares in every branch that invites other keys.
        maps = sum(each.is_map for each in shape.objects)
        declared_keys = sum(len(each.fields) for each in shape.objects)
        self._expander.spend(maps * declared_keys * _STEPS_PER_LOOK)

        if len(origins_of_values) == 1:
            shape.declared_origin = origins_of_values.pop()
        elif origins_of_values:  # The branches disagree.
            shape.declared_origin = None

    def _shared_variants(self, clause: Clause, origin: Origin | None) -> list[Variant]:
        """The clause's variants. A definition that many fields refer to is worked out once."""
        restricting = []
        for subschema in clause.binding:
            if not subschema.keywords.keys() <= _ONLY_DESCRIBING:
                restricting.append(subschema)
        bare_clause = Clause(tuple(restricting), clause.possible)
        variants = self._known_variants.get((bare_clause, origin))
        if variants is None:
            variants = list(self._variants(bare_clause, origin))
            self._known_variants[bare_clause, origin] = variants
        # Whatever reads the shapes still goes through its members once for each use.
        self._expander.spend(sum(map(_member_count, variants)) * _STEPS_PER_LOOK)
        return variants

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
        required: list[str] = []
        for names in clause.values("required"):
            required += names
        declared = _declaring(clause.binding)
        possible = _declaring(clause.possible)
        with_key_rules = [each for each in clause.binding if not _KEY_RULES.isdisjoint(each.keywords)]
        self._expander.spend((len(required) + sum(map(len, possible.values()))) * _STEPS_PER_LOOK)

        fields = {}
        for name in dict.fromkeys([*declared, *possible, *required]):
            subschemas = self._declared(name, declared.get(name, []), possible.get(name, []))
            for each in with_key_rules:
                subschemas += self._by_key_rules(each, name)
            fields[name] = self._shape(subschemas, origin)

        for_other_keys = []
        for each in clause.binding:
            if extra := self._extra(each):
                for_other_keys.append(extra)
        declares_keys = bool(declared or possible)
        return Object(
            fields=fields,
            required=frozenset(required),
            extra=self._shape(for_other_keys, origin),
            is_map=_invites_other_keys(clause) or not declares_keys,
        )

    def _declared(self, name: str, binding: list[Subschema], possible: list[Subschema]) -> list[Subschema]:
        """What `properties` asks of a field. A conditional has a say only if nothing else declares it."""
        if binding:
            return [self._expander.below(each, "properties", name) for each in binding]
        if possible:
            # Which conditional will apply is unknown, so the field may be what any of them describes.
            options = [self._expander.below(each, "properties", name) for each in possible]
            return [self._expander.any_of(options)]
        return []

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
        """What `subschema` asks of the value of an undeclared key, if anything.

        The key isn't known, so its value may fit any of `patternProperties`, or `additionalProperties`.
        Without the latter, a key that matches no pattern may hold anything.
        """
        options = []
        for pattern in subschema.keywords.get("patternProperties", ()):
            options.append(self._expander.below(subschema, "patternProperties", pattern))
        if "additionalProperties" not in subschema.keywords:
            return None
        options.append(self._expander.below(subschema, "additionalProperties"))
        return self._expander.any_of(options)

    def _list(self, clause: Clause, origin: Origin | None) -> List:
        """Each item must satisfy what every subschema asks of its position.

        If one has `prefixItems: [A, B]` and another has `items: C`, the first item is both A and C, the
        second is B and C, and the others are C.
        """
        item_rules = []
        for subschema in clause.binding:
            first, rest = self._items(subschema)
            if first or rest:
                item_rules.append((first, rest))
        positions = max((len(first) for first, _ in item_rules), default=0)
        self._expander.spend(positions * len(item_rules) * _STEPS_PER_LOOK)

        prefix = []
        for position in range(positions):
            for_position = []
            for first, rest in item_rules:
                if position < len(first):
                    for_position.append(first[position])
                elif rest:
                    for_position.append(rest)
            prefix.append(self._shape(for_position, origin))
        for_the_rest = [rest for _, rest in item_rules if rest]
        return List(
            prefix=tuple(prefix),
            items=self._shape(for_the_rest, origin),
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


def _invites_other_keys(clause: Clause) -> bool:
    """Whether it describes undeclared keys. An `additionalProperties` of `true` or `{}` only permits them."""
    if clause.values("patternProperties"):
        return True
    return any(isinstance(extra, dict) and extra for extra in clause.values("additionalProperties"))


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
    stated = clause.values("type")
    if not stated:
        return _implied_types(clause) or list(_TYPES)
    allowed = list(_TYPES)
    for written in stated:
        names = [written] if isinstance(written, str) else list(written)
        if "number" in names:
            names.append("integer")
        allowed = [name for name in allowed if name in names]
    return allowed


def _implied_types(clause: Clause) -> list[str]:
    implied = []
    for name, keywords in _IMPLIED_TYPES.items():
        if any(clause.values(keyword) for keyword in keywords):
            implied.append(name)
    return implied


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
    """Equal where JSON Schema has values equal: 1 is 1.0 but not true, and keys may come in any order."""
    if isinstance(value, dict):
        return frozenset((key, _comparable(member)) for key, member in value.items())
    if isinstance(value, list):
        return "list", *map(_comparable, value)
    return isinstance(value, bool), value


def _type_of(value: Any) -> str:
    if type(value) in _TYPE_NAMES:
        return _TYPE_NAMES[type(value)]
    return "integer" if value == int(value) else "number"


def _text(clause: Clause, origin: Origin) -> Text:
    pattern = next(iter(clause.values("pattern")), None)
    text_format = next(iter(clause.values("format")), None)
    spellings: tuple[str, ...] = ()
    if pattern and text_format in LOCAL_FORMATS:
        text_format = LOCAL_FORMATS[text_format]
        spellings = local_spellings(pattern, text_format)
    return Text(
        origin=origin,
        pattern=pattern,
        format=text_format,
        spellings=spellings,
        min_length=max(map(int, clause.values("minLength")), default=0),
        max_length=min(map(int, clause.values("maxLength")), default=None),
    )


def _number(clause: Clause, origin: Origin, *, integer: bool) -> Number:
    # In draft 4 the exclusive keywords are booleans. Ignoring those only widens the bounds by one.
    def limits(keyword: str) -> list[Any]:
        return [limit for limit in clause.values(keyword) if not isinstance(limit, bool)]

    # Each limit becomes the last integer within it: `minimum: 0.5` and `exclusiveMinimum: 0` both give 1.
    least = [math.ceil(limit) for limit in limits("minimum")]
    least += [math.floor(limit) + 1 for limit in limits("exclusiveMinimum")]
    most = [math.floor(limit) for limit in limits("maximum")]
    most += [math.ceil(limit) - 1 for limit in limits("exclusiveMaximum")]
    bounds = (max(least), min(most)) if integer and least and most else None
    return Number(origin=origin, integer=integer, bounds=bounds)
