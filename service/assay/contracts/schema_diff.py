"""What changed between two schemas, place by place.

Shapes give the structure. They are a loose fit, so the keywords are read from the subschemas themselves,
and a keyword that changed in a way that isn't understood here is taken to break everyone it could.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import jsonschema_rs

from assay import pointers
from assay.contracts.changes import Change, Party
from assay.contracts.clauses import Expander, Subschema
from assay.contracts.problems import UnusableContract
from assay.contracts.shapes import Number, Shape, Text, either
from assay.contracts.validator import dialect_of
from assay.jsonvalues import Json, JsonObject, dumps, same

Containment = jsonschema_rs.canonical.Containment

MAX_PLACES = 10_000
_WIDER, _NARROWER = (Party.STRICT,), (Party.STORED,)
_SURPRISE = (Party.STRICT, Party.TOLERANT)
_LOWER_BOUNDS = {"minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"}
_UPPER_BOUNDS = {"maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"}
_RESTRICTIONS = {"pattern", "format", "multipleOf", "uniqueItems"}
_ANNOTATIONS = {
    "description",
    "title",
    "default",
    "examples",
    "deprecated",
    "readOnly",
    "writeOnly",
    "$comment",
}
_IN_SHAPES = {"type", "enum", "const", "required"}
_FOLLOWED = {"properties", "items", "additionalProperties", "allOf", "anyOf", "$ref", "$defs", "definitions"}
_NAMING = {"$schema", "$id", "$anchor"}

_Found = tuple[str, str, tuple[Party, ...]]  # A path, a message and whom it breaks.


@dataclass(frozen=True)
class _SchemaSpot:
    """One place in one of the schemas."""

    schema: JsonObject
    expander: Expander
    shape: Shape
    written: tuple[Subschema, ...]

    @cached_property
    def subschemas(self) -> tuple[Subschema, ...]:
        """All that have a say here, in any branch."""
        clauses = (clause for each in self.written for clause in self.expander.clauses((each,)))
        return tuple(dict.fromkeys(each for clause in clauses for each in clause.binding))

    @property
    def identity(self) -> tuple[Subschema, ...]:
        """The same for every reference to one definition."""
        return tuple(each for each in self.subschemas if each.keywords.keys() != {"$ref"})

    @cached_property
    def keywords(self) -> dict[str, list[Any]]:
        found: dict[str, list[Any]] = {}
        for subschema in self.subschemas:
            for keyword, value in subschema.keywords.items():
                if (
                    keyword == "oneOf"
                ):  # Its branches are followed. What is left is that they exclude each other.
                    found.setdefault(keyword, []).append(True)
                elif keyword not in _FOLLOWED | _NAMING or (keyword == "items" and isinstance(value, list)):
                    found.setdefault(keyword, []).append(value)
        return found

    @property
    def required(self) -> frozenset[str]:
        return frozenset.intersection(*(each.required for each in self.shape.objects))

    @property
    def is_open(self) -> bool:
        return any(each.extra.variants for each in self.shape.objects)

    @property
    def is_branched(self) -> bool:
        return len(self.shape.objects) > 1 or len(self.shape.lists) > 1

    def field(self, name: str) -> "_SchemaSpot":
        having = [each for each in self.subschemas if name in each.keywords.get("properties", ())]
        shape = either([each.fields[name] for each in self.shape.objects if name in each.fields])
        return self._below(shape, having, "properties", name)

    def items(self) -> "_SchemaSpot":
        having = [each for each in self.subschemas if isinstance(each.keywords.get("items"), dict)]
        return self._below(either([each.items for each in self.shape.lists]), having, "items")

    def extra(self) -> "_SchemaSpot":
        having = [each for each in self.subschemas if "additionalProperties" in each.keywords]
        return self._below(
            either([each.extra for each in self.shape.objects]), having, "additionalProperties"
        )

    def _below(self, shape: Shape, parents: list[Subschema], *steps: str) -> "_SchemaSpot":
        return replace(
            self, shape=shape, written=tuple(self.expander.below(each, *steps) for each in parents)
        )


def schema_changes(part: str, old: tuple[JsonObject, Shape], new: tuple[JsonObject, Shape]) -> list[Change]:
    """Each is a schema with its shape."""
    if dumps(old[0]) == dumps(new[0]):
        return []
    covered = {Party.STRICT: _covers(old[0], new[0]), Party.STORED: _covers(new[0], old[0])}
    at_risk = (*(() if covered[Party.STRICT] else _SURPRISE), *(() if covered[Party.STORED] else _NARROWER))
    found = list(_Walk(at_risk).run(_root(*old), _root(*new)))
    named = {party for _, _, breaks in found for party in breaks}
    # The walk is checked against the whole schemas. Mere doubt counts only if it found no harm at all.
    missed = [party for party, is_so in covered.items() if is_so is False or (is_so is None and not named)]
    if unexplained := tuple(party for party in missed if party not in named):
        found.append(("", "The schemas can't be shown to admit the same records.", unexplained))
    return [Change(part=part, path=path, message=message, breaks=breaks) for path, message, breaks in found]


def _root(schema: JsonObject, shape: Shape) -> _SchemaSpot:
    expander = Expander(schema, "")
    return _SchemaSpot(schema, expander, shape, (expander.root,))


def _covers(one: JsonObject, other: JsonObject) -> bool | None:
    """Whether `one` admits all that `other` does. None where that can't be settled."""
    try:
        wide, narrow = (
            jsonschema_rs.canonicalize(
                {**each, "$schema": dialect_of(each, "").uri}, validate_formats=True, offline=True
            )
            for each in (one, other)
        )
        answer = Containment.YES if wide == narrow else wide.covers(narrow)
    except ValueError:
        return None
    return answer == Containment.YES if answer in (Containment.YES, Containment.NO) else None


@dataclass(frozen=True)
class _Walk:
    at_risk: tuple[Party, ...]
    """Whom a change that isn't understood may break."""

    def run(self, old: _SchemaSpot, new: _SchemaSpot) -> Iterator[_Found]:
        pending = deque([("", old, new, False, frozenset[object]())])
        try:
            for _ in range(MAX_PLACES):
                if not pending:
                    return
                path, old, new, in_branch, above = pending.popleft()
                if (pair := (old.identity, new.identity)) in above:  # Recursion shows once.
                    continue
                in_branch = in_branch or old.is_branched or new.is_branched
                yield from self._here(path, old, new, in_branch)
                pending += [
                    (pointers.join(path, step), was, now, in_branch, above | {pair})
                    for step, was, now in _children(old, new)
                ]
        except UnusableContract:  # The expansion's budget is spent.
            pass
        yield "", "The schemas are too large to compare to the end.", self.at_risk

    def _here(self, path: str, old: _SchemaSpot, new: _SchemaSpot, in_branch: bool) -> Iterator[_Found]:
        values = [(path, message, breaks) for message, breaks in _value_changes(old.shape, new.shape)]
        yield from values
        if old.shape.objects and new.shape.objects:
            yield from _object_changes(path, old, new)
        if (old.is_branched or new.is_branched) and _branches(old.shape) != _branches(new.shape):
            yield path, "The branches of the union changed.", self.at_risk
        for keyword in dict.fromkeys([*old.keywords, *new.keywords]):
            was, now = old.keywords.get(keyword, []), new.keywords.get(keyword, [])
            if keyword in _IN_SHAPES:
                # Shapes merge the branches of a union, so a change in one of them can go unseen.
                if in_branch and keyword != "required" and not values and not same(was, now):
                    yield path, f"`{keyword}` changed in a branch of a union.", self.at_risk
            elif not same(was, now):
                yield path, _told(keyword, was, now), self._whom(keyword, was, now, in_branch)
            elif not _is_annotation(keyword) and '"$ref"' in dumps(was) and _targets(old) != _targets(new):
                yield path, f"What `{keyword}` refers to may have changed.", self.at_risk

    def _whom(self, keyword: str, was: list[Any], now: list[Any], in_branch: bool) -> tuple[Party, ...]:
        if _is_annotation(keyword):
            return ()
        if in_branch or len(was) > 1 or len(now) > 1:
            return self.at_risk
        if keyword in _RESTRICTIONS:
            was, now = ([each for each in values if each is not False] for values in (was, now))
            # To a consumer, a date is a type of its own.
            looser = _SURPRISE if keyword == "format" else _WIDER
            return (*(looser if was else ()), *(_NARROWER if now else ()))
        if keyword in _LOWER_BOUNDS | _UPPER_BOUNDS and not any(isinstance(each, bool) for each in was + now):
            if not (was and now):
                return _WIDER if was else _NARROWER
            return _NARROWER if (now[0] > was[0]) == (keyword in _LOWER_BOUNDS) else _WIDER
        return self.at_risk


def _children(old: _SchemaSpot, new: _SchemaSpot) -> Iterator[tuple[str, _SchemaSpot, _SchemaSpot]]:
    known = set(_names(new.shape))
    yield from ((name, old.field(name), new.field(name)) for name in _names(old.shape) if name in known)
    if old.shape.lists and new.shape.lists:
        yield "*", old.items(), new.items()
    if old.is_open and new.is_open and any(each.extra().keywords for each in (old, new)):
        yield "*", old.extra(), new.extra()


def _object_changes(path: str, old: _SchemaSpot, new: _SchemaSpot) -> Iterator[_Found]:
    before, after = _names(old.shape), _names(new.shape)
    old_required, new_required = old.required, new.required
    for name in before | after:
        at, was, now = pointers.join(path, name), name in old_required, name in new_required
        if name not in after:
            strict = _WIDER if was or new.is_open else ()
            stored = () if new.is_open and not new.extra().keywords else _NARROWER
            yield at, "The field is gone.", (*strict, Party.TOLERANT, *stored)
        elif name not in before:
            strict = () if old.is_open and not old.extra().keywords else _WIDER
            message = f"A new {'required' if now else 'optional'} field."
            if old.is_open and not now:
                message += " The object was open, so an old record may hold anything under this key."
            yield at, message, (*strict, *(_NARROWER if now or old.is_open else ()))
        elif was != now:
            yield at, f"It is now {'required' if now else 'optional'}.", _NARROWER if now else _SURPRISE
    if old.is_open != new.is_open:
        message = f"Other keys are now {'allowed' if new.is_open else 'refused'}."
        yield path, message, _WIDER if new.is_open else _NARROWER
    if [name for name in before if name in after] != [name for name in after if name in before]:
        yield path, "The fields are in another order.", ()


def _value_changes(old: Shape, new: Shape) -> Iterator[tuple[str, tuple[Party, ...]]]:
    gained, lost = _beyond(new, old), _beyond(old, new)
    if gained and lost and all(each.is_choice and "const" in each.keywords for each in (old, new)):
        yield f"The constant was {_listed(lost)}, and is {_listed(gained)}.", (*_SURPRISE, *_NARROWER)
        return
    if gained:
        yield f"It may now be {_listed(gained)}.", _SURPRISE
    if lost:
        yield f"It can no longer be {_listed(lost)}.", _NARROWER


def _beyond(one: Shape, other: Shape) -> list[str]:
    """In words, the types and members that `one` admits and `other` doesn't."""
    types, members = _types(other), {_key(value) for value in other.choices}
    extra = [name for name in _types(one) if name not in types]
    extra = [name for name in extra if name != "any integer" or "any fraction" not in extra] + [
        dumps(value) for value in one.choices if _key(value) not in members and _type(value) not in types
    ]
    is_new_number = "any fraction" in extra and "any integer" not in types
    return [
        "any number" if is_new_number and name == "any fraction" else name for name in dict.fromkeys(extra)
    ]


def _types(shape: Shape) -> list[str]:
    numbers = [each for each in shape.variants if isinstance(each, Number)]
    present = {
        "any string": any(isinstance(each, Text) for each in shape.variants),
        "any integer": numbers,
        "any fraction": not all(each.integer for each in numbers),
        "a list": shape.lists,
        "an object": shape.objects,
    }
    return [name for name, found in present.items() if found]


def _type(value: Json) -> str | None:
    """The type that admits the value whatever it is, where there is one."""
    if isinstance(value, str):
        return "any string"
    if value is None or isinstance(value, bool | list | dict):
        return None
    return "any integer" if value == int(value) else "any fraction"


def _key(value: Json) -> object:
    # In Python True equals 1, and a list has no hash.
    return (dumps(value),) if isinstance(value, bool | list | dict) else value


def _names(shape: Shape) -> dict[str, None]:
    return dict.fromkeys(
        name for each in shape.objects for name, field in each.fields.items() if field.variants
    )


def _branches(shape: Shape) -> list[object]:
    objects = [(set(each.fields), each.required, bool(each.extra.variants)) for each in shape.objects]
    return [*objects, len(shape.lists)]


def _targets(place: _SchemaSpot) -> str:
    return dumps([place.schema.get("$defs"), place.schema.get("definitions")])


def _is_annotation(keyword: str) -> bool:
    return keyword in _ANNOTATIONS or keyword.startswith("x-")


def _told(keyword: str, was: list[Any], now: list[Any]) -> str:
    before, after = (_listed(map(dumps, values), "and") or "not set" for values in (was, now))
    return (
        f"`{keyword}` was {before}, and is {after}." if len(before + after) < 100 else f"`{keyword}` changed."
    )


def _listed(words: Iterable[str], conjunction: str = "or") -> str:
    return f" {conjunction} ".join(words)
