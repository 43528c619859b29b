"""A value that is said to be printed, and its place in the record."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from assay.contracts.schema import Schema
from assay.contracts.shapes import Number, Origin, Shape, Text
from assay.evidence.labels import Phrase, phrases_for
from assay.evidence.notations.asked import NumberFormat, names_a_unit, number_format
from assay.evidence.printed import ValueFormat
from assay.jsonvalues import Json, JsonObject


@dataclass(frozen=True)
class Quote:
    path: str  # A JSON Pointer.
    value: str | int | Decimal
    format: ValueFormat = None
    label: str = ""  # The field's title or description.

    @cached_property
    def field(self) -> str:
        """The path with its list indexes starred, which the same field of every item shares."""
        return "/".join("*" if key.isdecimal() else key for key in self.path.split("/"))

    @property
    def item(self) -> str:
        """The path of the innermost list item that holds the value, or "" outside any list."""
        keys = self.path.split("/")
        while keys and not keys[-1].isdecimal():
            keys.pop()
        return "/".join(keys)

    @property
    def phrases(self) -> tuple[Phrase, ...]:
        return phrases_for(tuple(key for key in self.field.split("/") if key not in ("", "*")), self.label)


def quotes_of(schema: Schema, record: JsonObject) -> list[Quote]:
    """The values that need evidence, in order."""
    values = list(schema.shape.walk(schema.without_given(record)))
    has_unit_field = any(
        map(names_a_unit, {_key_of(path) for path, value, _ in values if isinstance(value, str)})
    )
    quotes = []
    for path, value, shape in values:
        if isinstance(value, str | int | Decimal) and needs_evidence(value, shape):
            is_text = isinstance(value, str)
            value_format = format_of(shape) if is_text else number_format_of(path, shape, has_unit_field)
            quotes.append(
                Quote(path, value, value_format, str(shape.keywords.get("title", shape.description)))
            )
    return quotes


def needs_evidence(value: Json, shape: Shape) -> bool:
    if value is None or isinstance(value, bool | list | dict) or shape.is_default(value):
        return False
    return shape.origin_of(value) is Origin.DOCUMENT


def format_of(shape: Shape) -> str | None:
    return next((each.format for each in shape.variants if isinstance(each, Text) and each.format), None)


def number_formats_in(fields: Mapping[str, Shape]) -> list[NumberFormat]:
    """Those of these fields, which are given by path, and of the fields of their objects and items."""
    formats: dict[NumberFormat, None] = {}
    waiting, seen = list(fields.items()), set()
    while waiting:
        path, shape = waiting.pop()
        if any(isinstance(each, Number) for each in shape.variants):
            formats[number_format_of(path, shape)] = None
        # A schema may be recursive, and then a place in it comes round again.
        if shape.pointer not in seen:
            seen.add(shape.pointer)
            waiting += shape.fields().items()
            waiting += [(path, each.items) for each in shape.lists]
    return list(formats)


def number_format_of(path: str, shape: Shape, has_unit_field: bool = False) -> NumberFormat:
    """`has_unit_field` says whether the record states its amounts' units, such as "thousands", apart."""
    maximum = shape.keywords.get("maximum", shape.keywords.get("exclusiveMaximum"))
    said = f"{shape.keywords.get('title', '')}. {shape.description}"
    return number_format(_key_of(path), said, is_at_most_one=maximum == 1, has_unit_field=has_unit_field)


def _key_of(path: str) -> str:
    """The last one that is no list index."""
    return next((key for key in reversed(path.split("/")) if not key.isdecimal()), "")
