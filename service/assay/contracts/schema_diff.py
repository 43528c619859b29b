"""What changed between two schemas, place by place.

Shapes give the structure. They are a loose fit, so the keywords are read from the subschemas themselves,
and a keyword that changed in a way that isn't understood here is taken to break everyone it could.
"""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import jsonschema_rs

from assay import pointers
from assay.contracts.changes import Change, Party
from assay.contracts.clauses import Expander, Subschema
from assay.contracts.problems import UnusableContract
from assay.contracts.shapes import Number, Shape, Text, either
from assay.contracts.standard import standardised
from assay.contracts.validator import dialect_of
from assay.jsonvalues import Json, JsonObject, dumps, same

Containment = jsonschema_rs.canonical.Containment

MAX_PLACES = 10_000
_LONGEST_QUOTED = 100  # Characters of a keyword's old and new values together.

# Whom each sort of change breaks.
_WIDER = (Party.STRICT,)
"""More is allowed, as under a higher `maximum`. The old schema may refuse a new record."""
_NARROWER = (Party.STORED,)
"""Less is allowed. The new schema may refuse an old record."""
_SURPRISE = (Party.STRICT, Party.TOLERANT)
"""So much more is allowed, such as a new type or enum member, that a consumer's code may not expect it."""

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
# These are compared through the shapes.
_IN_SHAPES = {"type", "enum", "const", "required"}
# These lead to other subschemas, which are compared in their turn.
_FOLLOWED = {"properties", "items", "additionalProperties", "allOf", "anyOf", "$ref", "$defs", "definitions"}
_NAMING = {"$schema", "$id", "$anchor"}

_Keys: TypeAlias = tuple[dict[str, None], dict[str, None]]
"""Those of one object, in the old schema and in the new."""


class _Difference(NamedTuple):
    path: str
    message: str
    breaks: tuple[Party, ...]
    is_rename: bool = False


@dataclass(frozen=True)
class _SchemaSpot:
    """What one of the two schemas says about one place in a record."""

    schema: JsonObject
    expander: Expander
    shape: Shape
    written: tuple[Subschema, ...]

    @cached_property
    def subschemas(self) -> tuple[Subschema, ...]:
        """All that have a say here, in any branch."""
        found: list[Subschema] = []
        for each in self.written:
            for clause in self.expander.clauses((each,)):
                found += clause.binding
        return tuple(dict.fromkeys(found))

    @property
    def identity(self) -> tuple[Subschema, ...]:
        """The same for every reference to one definition."""
        return tuple(each for each in self.subschemas if each.keywords.keys() != {"$ref"})

    @cached_property
    def keywords(self) -> dict[str, list[Any]]:
        """The keywords to compare here, each with its value in every subschema that has it."""
        found: dict[str, list[Any]] = {}
        for subschema in self.subschemas:
            for keyword, value in subschema.keywords.items():
                is_tuple = keyword == "items" and isinstance(value, list)  # The walk doesn't go into these.
                if keyword == "oneOf":
                    # Its branches are followed. What is left is that they exclude each other.
                    found.setdefault(keyword, []).append(True)
                elif is_tuple or keyword not in _FOLLOWED | _NAMING:
                    found.setdefault(keyword, []).append(value)
        return found

    @property
    def required(self) -> frozenset[str]:
        return frozenset.intersection(*(each.required for each in self.shape.objects))

    @property
    def is_open(self) -> bool:
        return any(each.extra.variants for each in self.shape.objects)

    @property
    def takes_anything_else(self) -> bool:
        """Whether an undeclared key may hold any value at all."""
        return self.is_open and not self.extra().keywords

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

    def at(self, pattern: str) -> "_SchemaSpot":
        spot = self
        for step in pointers.split(pattern):
            if step != "*":
                spot = spot.field(step)
            elif spot.shape.lists:
                spot = spot.items()
            else:
                spot = spot.extra()
        return spot

    def _below(self, shape: Shape, parents: list[Subschema], *steps: str) -> "_SchemaSpot":
        return replace(
            self, shape=shape, written=tuple(self.expander.below(each, *steps) for each in parents)
        )


def schema_changes(
    part: str, old: tuple[JsonObject, Shape], new: tuple[JsonObject, Shape], renamed: Mapping[str, str]
) -> list[Change]:
    """`old` and `new` are each a schema with its shape. A `renamed` field is compared with its old self.

    A walk through both finds and words the changes. jsonschema-rs also compares the schemas whole, which
    gives no places, but clears parties that can't be harmed and catches harm that the walk missed.
    """
    if dumps(old[0]) == dumps(new[0]) and not renamed:
        return []
    old_schema, new_schema = standardised(old[0]), standardised(new[0])
    is_safe = {Party.STRICT: _covers(old_schema, new_schema), Party.STORED: _covers(new_schema, old_schema)}
    at_risk: tuple[Party, ...] = ()
    if not is_safe[Party.STRICT]:
        at_risk += _SURPRISE
    if not is_safe[Party.STORED]:
        at_risk += _NARROWER

    differences = list(_Walk(at_risk, renamed).run(_root(old_schema, old[1]), _root(new_schema, new[1])))
    if unexplained := _unexplained_harm(is_safe, differences):
        message = "The schemas can't be shown to admit the same records."
        differences.append(_Difference("", message, unexplained))
    changes = []
    for path, message, breaks, is_rename in differences:
        still_broken = _SURPRISE if is_rename else breaks
        changes.append(Change(part=part, path=path, message=message, breaks=still_broken, migrated=is_rename))
    return changes


def _unexplained_harm(is_safe: dict[Party, bool | None], differences: list[_Difference]) -> tuple[Party, ...]:
    """The parties that comparing the whole schemas doesn't clear, and that no difference names."""
    named: set[Party] = set()
    for difference in differences:
        named.update(difference.breaks)
    unexplained = []
    for party, safe in is_safe.items():
        # Mere doubt counts only if the walk found no harm at all.
        is_harmed = safe is False or (safe is None and not named)
        if is_harmed and party not in named:
            unexplained.append(party)
    return tuple(unexplained)


def _root(schema: JsonObject, shape: Shape) -> _SchemaSpot:
    expander = Expander(schema, "")
    return _SchemaSpot(schema, expander, shape, (expander.root,))


def _covers(one: JsonObject, other: JsonObject) -> bool | None:
    """Whether `one` admits all that `other` does. None where that can't be settled."""
    try:
        wide, narrow = _canonical(one), _canonical(other)
        answer = Containment.YES if wide == narrow else wide.covers(narrow)
    except ValueError:
        return None
    if answer not in (Containment.YES, Containment.NO):
        return None
    return answer == Containment.YES


def _canonical(schema: JsonObject) -> jsonschema_rs.CanonicalSchema:
    with_dialect = {**schema, "$schema": dialect_of(schema, "").uri}
    return jsonschema_rs.canonicalize(with_dialect, validate_formats=True, offline=True)


class _Visit(NamedTuple):
    """One place that both schemas have, waiting to be compared."""

    old_path: str
    path: str
    old: _SchemaSpot
    new: _SchemaSpot
    in_branch: bool
    """Whether a union of objects or lists stands above it."""
    ancestors: frozenset[object]


@dataclass(frozen=True)
class _Walk:
    """Goes through both schemas side by side, breadth first."""

    at_risk: tuple[Party, ...]
    """Whom a change that isn't understood may break."""
    renamed: Mapping[str, str]
    """Each new pattern, by its old one."""

    def run(self, old: _SchemaSpot, new: _SchemaSpot) -> Iterator[_Difference]:
        pending = deque([_Visit("", "", old, new, in_branch=False, ancestors=frozenset())])
        try:
            for old_path, path in self.renamed.items():
                yield _Difference(path, f"It was `{old_path}`.", _SURPRISE + _NARROWER, is_rename=True)
                yield from _requirement_change(path, _is_required(old, old_path), _is_required(new, path))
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
                keys = _keys(old, old_path, self.renamed), _keys(new, path, self.renamed.values())
                yield from self._here(path, old, new, keys, in_branch)
                # A rename applies at one depth, so a recursion below it is compared again.
                if not any(each.startswith(f"{old_path}/") for each in self.renamed):
                    ancestors |= {pair}
                for step, was, now in _children(old, new, keys):
                    below = pointers.join(old_path, step), pointers.join(path, step)
                    pending.append(_Visit(*below, was, now, in_branch, ancestors))
        except UnusableContract:  # The expansion's budget is spent.
            pass
        yield _Difference("", "The schemas are too large to compare to the end.", self.at_risk)

    def _here(
        self, path: str, old: _SchemaSpot, new: _SchemaSpot, keys: _Keys, in_branch: bool
    ) -> Iterator[_Difference]:
        """The differences at one place, without those below it."""
        value_changes = list(_value_changes(path, old.shape, new.shape))
        yield from value_changes
        if old.shape.declared_origin is None and new.shape.declared_origin is None:
            yield from _implied_origin_change(path, old.shape, new.shape)
        if old.shape.objects and new.shape.objects:
            yield from _object_changes(path, old, new, keys)
        if (old.is_branched or new.is_branched) and _branches(old.shape) != _branches(new.shape):
            yield _Difference(path, "The branches of the union changed.", self.at_risk)

        for keyword in dict.fromkeys([*old.keywords, *new.keywords]):
            was, now = old.keywords.get(keyword, []), new.keywords.get(keyword, [])
            if keyword in _IN_SHAPES:
                # Shapes merge the branches of a union, so a change in one of them can go unseen.
                could_be_unseen = in_branch and keyword != "required" and not value_changes
                if could_be_unseen and not same(was, now):
                    yield _Difference(path, f"`{keyword}` changed in a branch of a union.", self.at_risk)
            elif not same(was, now):
                breaks = self._broken_by(keyword, was, now, in_branch)
                yield _Difference(path, _keyword_message(keyword, was, now), breaks)
            elif not _is_annotation(keyword):
                # The walk follows no `$ref` inside a keyword such as `not`, so any changed definition counts.
                has_reference = '"$ref"' in dumps(was)
                if has_reference and _definitions(old) != _definitions(new):
                    yield _Difference(path, f"What `{keyword}` refers to may have changed.", self.at_risk)

    def _broken_by(self, keyword: str, was: list[Any], now: list[Any], in_branch: bool) -> tuple[Party, ...]:
        """Whom a keyword's change breaks. `was` or `now` is empty where that schema lacks the keyword."""
        if _is_annotation(keyword):
            return ()
        if in_branch or len(was) > 1 or len(now) > 1:
            return self.at_risk
        if keyword in _RESTRICTIONS:
            return _broken_by_restriction(keyword, was, now)
        is_flag = any(isinstance(each, bool) for each in was + now)  # As draft 4's `exclusiveMinimum` is.
        if keyword in _LOWER_BOUNDS | _UPPER_BOUNDS and not is_flag:
            return _broken_by_bound(keyword, was, now)
        return self.at_risk


def _broken_by_restriction(keyword: str, was: list[Any], now: list[Any]) -> tuple[Party, ...]:
    """Lifting one widens and imposing one narrows. A change, as from one pattern to another, does both."""
    # `uniqueItems: false` restricts nothing.
    is_lifted = any(each is not False for each in was)
    is_imposed = any(each is not False for each in now)
    breaks: tuple[Party, ...] = ()
    if is_lifted:
        breaks += _SURPRISE if keyword == "format" else _WIDER  # To a consumer, a date is a type of its own.
    if is_imposed:
        breaks += _NARROWER
    return breaks


def _broken_by_bound(keyword: str, was: list[Any], now: list[Any]) -> tuple[Party, ...]:
    if not now:
        return _WIDER
    if not was:
        return _NARROWER
    is_raised = now[0] > was[0]
    if keyword in _LOWER_BOUNDS:
        return _NARROWER if is_raised else _WIDER
    return _WIDER if is_raised else _NARROWER


def _children(
    old: _SchemaSpot, new: _SchemaSpot, keys: _Keys
) -> Iterator[tuple[str, _SchemaSpot, _SchemaSpot]]:
    """The places one level down that both schemas have, each with the step that leads to it."""
    before, after = keys
    for name in before:
        if name in after:
            yield name, old.field(name), new.field(name)
    if old.shape.lists and new.shape.lists:
        yield "*", old.items(), new.items()
    if old.is_open and new.is_open and not (old.takes_anything_else and new.takes_anything_else):
        yield "*", old.extra(), new.extra()


def _object_changes(path: str, old: _SchemaSpot, new: _SchemaSpot, keys: _Keys) -> Iterator[_Difference]:
    before, after = keys
    old_required, new_required = old.required, new.required
    for name in before | after:
        at = pointers.join(path, name)
        was_required, is_required = name in old_required, name in new_required
        if name not in after:
            yield _removed_field(at, new, was_required=was_required)
        elif name not in before:
            yield _added_field(at, old, is_required=is_required)
        else:
            yield from _requirement_change(at, was_required, is_required)

    if new.is_open and not old.is_open:
        yield _Difference(path, "Other keys are now allowed.", _WIDER)
    elif old.is_open and not new.is_open:
        yield _Difference(path, "Other keys are now refused.", _NARROWER)

    old_order = [name for name in before if name in after]
    new_order = [name for name in after if name in before]
    if old_order != new_order:
        yield _Difference(path, "The fields are in another order.", ())


def _requirement_change(path: str, was_required: bool, is_required: bool) -> Iterator[_Difference]:
    if is_required and not was_required:
        yield _Difference(path, "It is now required.", _NARROWER)
    elif was_required and not is_required:
        yield _Difference(path, "It is now optional.", _SURPRISE)


def _is_required(root: _SchemaSpot, path: str) -> bool:
    holder = root.at(next(pointers.ancestors(path)))
    return bool(holder.shape.objects) and pointers.split(path)[-1] in holder.required


def _is_in_branch(root: _SchemaSpot, path: str) -> bool:
    return any(root.at(above).is_branched for above in pointers.ancestors(path))


def _removed_field(path: str, new: _SchemaSpot, *, was_required: bool) -> _Difference:
    breaks = []
    if was_required or new.is_open:  # A new record lacks the key, or may hold anything under it.
        breaks.append(Party.STRICT)
    breaks.append(Party.TOLERANT)
    if not new.takes_anything_else:  # An old record still has the key.
        breaks.append(Party.STORED)
    return _Difference(path, "The field is gone.", tuple(breaks))


def _added_field(path: str, old: _SchemaSpot, *, is_required: bool) -> _Difference:
    breaks = []
    if not old.takes_anything_else:  # The old schema may refuse the key.
        breaks.append(Party.STRICT)
    if is_required or old.is_open:  # An old record lacks the key, or may hold anything under it.
        breaks.append(Party.STORED)
    message = f"A new {'required' if is_required else 'optional'} field."
    if old.is_open and not is_required:
        message += " The object was open, so an old record may hold anything under this key."
    return _Difference(path, message, tuple(breaks))


def _value_changes(path: str, old: Shape, new: Shape) -> Iterator[_Difference]:
    """The types and listed values that were gained or lost."""
    gained, lost = _listed(_beyond(new, old)), _listed(_beyond(old, new))
    are_constants = all(each.is_choice and "const" in each.keywords for each in (old, new))
    if gained and lost and are_constants:
        yield _Difference(path, f"The constant was {lost}, and is {gained}.", _SURPRISE + _NARROWER)
        return
    if gained:
        yield _Difference(path, f"It may now be {gained}.", _SURPRISE)
    if lost:
        yield _Difference(path, f"It can no longer be {lost}.", _NARROWER)


def _implied_origin_change(path: str, old: Shape, new: Shape) -> Iterator[_Difference]:
    """A new description can make a summary of a field, which its author should hear of."""
    was, now = ({each.origin for each in shape.variants if isinstance(each, Text)} for shape in (old, new))
    if was and now and was != now:
        yield _Difference(path, f"Its origin was `{_listed(was)}`, and is `{_listed(now)}`.", ())


def _beyond(one: Shape, other: Shape) -> list[str]:
    """In words, the types and members that `one` admits and `other` doesn't.

    Beyond an integer, a number admits "any fraction". Beyond a string it admits "any number".
    """
    other_types = _types(other)
    words = [name for name in _types(one) if name not in other_types]
    if "any integer" in words and "any fraction" in words:
        words.remove("any integer")
        words[words.index("any fraction")] = "any number"

    other_members = {_key(value) for value in other.choices}
    for value in one.choices:
        if _key(value) not in other_members and _type(value) not in other_types:
            words.append(dumps(value))
    return list(dict.fromkeys(words))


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


def _keys(spot: _SchemaSpot, path: str, renamed: Collection[str]) -> dict[str, None]:
    """The declared keys that can hold a value, over every branch, as a set that keeps their order.

    Those that are `renamed` are compared apart.
    """
    names: dict[str, None] = {}
    for branch in spot.shape.objects:
        for name, field in branch.fields.items():
            if field.variants and pointers.join(path, name) not in renamed:
                names[name] = None
    return names


def _branches(shape: Shape) -> list[object]:
    """Enough about a union's branches to tell whether one was added, removed or given other keys."""
    objects = [(set(each.fields), each.required, bool(each.extra.variants)) for each in shape.objects]
    return [*objects, len(shape.lists)]


def _definitions(spot: _SchemaSpot) -> str:
    return dumps([spot.schema.get("$defs"), spot.schema.get("definitions")])


def _is_annotation(keyword: str) -> bool:
    return keyword in _ANNOTATIONS or keyword.startswith("x-")


def _keyword_message(keyword: str, was: list[Any], now: list[Any]) -> str:
    before = _listed(map(dumps, was), "and") or "not set"
    after = _listed(map(dumps, now), "and") or "not set"
    if len(before) + len(after) >= _LONGEST_QUOTED:
        return f"`{keyword}` changed."
    return f"`{keyword}` was {before}, and is {after}."


def _listed(words: Iterable[str], conjunction: str = "or") -> str:
    return f" {conjunction} ".join(words)
