"""A program's schema, as a contract's.

Pydantic's schemas describe all that it would put up with, and OpenAI's strict mode then makes every field
required. Two things are put back as the program's author meant them. `fitting` undoes both for the answer.
"""

from contextlib import suppress
from copy import deepcopy
from decimal import Decimal

from assay.contracts.shapes import Number, Shape, Text
from assay.contracts.subschemas import graph_of
from assay.contracts.validator import dialect_of
from assay.jsonvalues import Json, JsonObject, MalformedJson, loads


def as_meant(schema: JsonObject) -> JsonObject:
    """A copy of a valid schema, in which a decimal is a number and a field with a default may be left out."""
    meant = deepcopy(schema)
    for node in graph_of(meant, dialect_of(meant, "").references):
        _narrow_decimal(node.keywords)
        _release_defaults(node.keywords)
    return meant


def is_decimal(shape: Shape) -> bool:
    """In a schema as it was sent: whether the field takes a fraction or a string, as `Decimal` does."""
    takes_fraction = any(isinstance(each, Number) and not each.integer for each in shape.variants)
    takes_string = any(isinstance(each, Text) for each in shape.variants)
    return takes_fraction and takes_string and _has_decimal_branches(shape.keywords)


def with_numbers(value: Json, shape: Shape) -> Json:
    """An example's record, with a number for each decimal that Pydantic has written as a string."""
    if isinstance(value, dict):
        return {key: with_numbers(member, below) for key, member, below in shape.members(value)}
    if isinstance(value, list):
        return [with_numbers(member, below) for _, member, below in shape.members(value)]
    return _as_number(value) if is_decimal(shape) else value


def _has_decimal_branches(keywords: JsonObject) -> bool:
    branches = keywords.get("anyOf")
    if not isinstance(branches, list):
        return False
    types = [each.get("type") if isinstance(each, dict) else None for each in branches]
    if types not in (["number", "string"], ["number", "string", "null"]):
        return False
    return bool(branches[1].keys() <= {"type", "pattern"})


def _narrow_decimal(keywords: JsonObject) -> None:
    """The string branch would let in `7,400.10` or `n/a`, which no `Decimal` parses and no bound holds."""
    if _has_decimal_branches(keywords):
        del keywords["anyOf"][1]
        if len(keywords["anyOf"]) == 1:
            keywords.update(keywords.pop("anyOf")[0])
        if "default" in keywords:
            keywords["default"] = _as_number(keywords["default"])


def _release_defaults(keywords: JsonObject) -> None:
    """Were it required, a document that doesn't state it would go to review, with the default at hand."""
    properties, required = keywords.get("properties"), keywords.get("required")
    if isinstance(properties, dict) and isinstance(required, list):
        keywords["required"] = [name for name in required if not _has_default(properties.get(name))]
        if not keywords["required"]:  # Draft 4 allows no empty list here.
            del keywords["required"]


def _has_default(field: Json) -> bool:
    # A constant stays required, since it tells the branches of a union apart.
    return isinstance(field, dict) and field.get("default") is not None and "const" not in field


def _as_number(value: Json) -> Json:
    if isinstance(value, str):
        with suppress(MalformedJson):
            if type(number := loads(value)) in (int, Decimal):
                return number
    return value
