"""Giving a contract's record the form of the program's own type.

A stored contract may have more fields than the program asks for, and leave out some that strict mode
requires. No value is ever changed: one that the program's schema refuses makes the record a `Misfit`.
"""

from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from assay.api.chat.schemas import is_decimal
from assay.contracts.contract import Contract
from assay.contracts.shapes import Choice, List, Number, Object, Shape, Text, either, type_name
from assay.errors import AssayError
from assay.jsonvalues import Json, JsonObject, dumps

_MOST_COMPARED = 10_000
_MOST_TOLD = 10
_NOTHING = either([])


class Misfit(AssayError):
    """An accepted record is not an instance of the program's schema."""


def disagreements(wanted: Shape, stored: Contract) -> list[str]:
    """Why no record of the contract could serve the program. Empty if one may."""
    return list(islice(_disagreements(wanted, stored), _MOST_TOLD))


def fitted(record: JsonObject, wanted: Contract, stored: Contract | None) -> str:
    """The record as JSON that the `wanted` schema admits. `stored` gives the defaults of what it lacks."""
    value = _fitted(record, wanted.shape, stored.shape if stored else _NOTHING)
    assert isinstance(value, dict)
    if problems := list(islice(wanted.schema.problems(value, "", may_lack=frozenset()), _MOST_TOLD)):
        raise Misfit(" ".join(map(str, problems)))
    return dumps(value)


def _disagreements(wanted: Shape, stored: Contract) -> Iterator[str]:
    for path, shape in islice(wanted.outline(), _MOST_COMPARED):
        if (theirs := stored.shape.at(path)) is None:
            # Even an optional field counts: its null would say "not stated" of what nobody looked for.
            if stored.shape.at(path.rpartition("/")[0]):
                yield f"It has no `{path}`."
        elif _types(shape) and not _types(shape) & _types(theirs):
            yield f"Its `{path}` is {type_name(theirs)}, and not {type_name(shape)}."


def _types(shape: Shape) -> set[type]:
    """The Python types of its values, apart from null. Every number counts as a `Decimal`."""
    types: set[type] = set()
    for variant in shape.variants:
        match variant:
            case Choice():
                types.update(Decimal if type(each) is int else type(each) for each in variant.values)
            case Text():
                types.add(str)
            case Number():
                types.add(Decimal)
            case List():
                types.add(list)
            case Object():
                types.add(dict)
    return types - {type(None)}


def _fitted(value: Json, wanted: Shape, stored: Shape) -> Json:
    if isinstance(value, dict) and wanted.objects:
        branch, members = _best_branch(value, wanted, stored)
        return {
            key: _fitted(member, branch.member(key), stored.child(key) or _NOTHING)
            for key, member in members.items()
        }
    if isinstance(value, list):
        items = stored.child("*") or _NOTHING
        return [_fitted(member, shape, items) for _, member, shape in wanted.members(value)]
    if isinstance(value, Decimal):
        return _spelt(value, wanted)
    return value


def _best_branch(value: JsonObject, wanted: Shape, stored: Shape) -> tuple[Object, JsonObject]:
    """Of a union's branches that the value can be made to fit, the one that keeps most of it."""

    def merit(option: tuple[Object, JsonObject]) -> tuple[bool, int]:
        branch, members = option
        return branch.fits(members), len(members.keys() & value.keys())

    options = [(branch, _members(value, branch, stored)) for branch in wanted.objects]
    return options[0] if len(options) == 1 else max(options, key=merit)


def _members(value: JsonObject, branch: Object, stored: Shape) -> JsonObject:
    """In the program's order, with "not stated" written as its schema has it."""
    members = {}
    for name, shape in branch.fields.items():
        if name in value and (value[name] is not None or shape.nullable):
            members[name] = value[name]
        elif name not in value and (default := _default(stored.child(name))) is not None:
            members[name] = default
        elif name not in branch.required:
            continue
        elif (default := _default(shape)) is not None:
            members[name] = default
        elif shape.nullable:
            members[name] = None
        elif shape.lists:
            members[name] = []
    if branch.extra.variants:
        members |= {name: member for name, member in value.items() if name not in branch.fields}
    return members


def _default(shape: Shape | None) -> Json:
    return shape.keywords.get("default") if shape else None


def _spelt(number: Decimal, wanted: Shape) -> Json:
    """The number as the program's parser will read it right."""
    # Pydantic reads a JSON fraction as a double, which keeps about 16 digits. A string keeps them all.
    if is_decimal(wanted) and Decimal(repr(float(number))) != number:
        return format(number, "f")
    # JSON Schema takes 2.0 for an integer, and Pydantic's strict mode doesn't.
    numbers = [each for each in wanted.variants if isinstance(each, Number)]
    if numbers and all(each.integer for each in numbers) and number == number.to_integral_value():
        return int(number)
    return number
