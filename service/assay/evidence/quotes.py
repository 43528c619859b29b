"""A value that is said to be printed, and its place in the record."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from assay.contracts.schema import Schema
from assay.contracts.shapes import Origin, Shape, Text
from assay.evidence.labels import Phrase, phrases_for
from assay.jsonvalues import Json, JsonObject


@dataclass(frozen=True)
class Quote:
    path: str  # A JSON Pointer.
    value: str | int | Decimal
    format: str | None = None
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
    return [
        Quote(
            path=path,
            value=value,
            format=format_of(shape),
            label=str(shape.keywords.get("title", shape.description)),
        )
        for path, value, shape in schema.shape.walk(schema.without_given(record))
        if isinstance(value, str | int | Decimal) and needs_evidence(value, shape)
    ]


def needs_evidence(value: Json, shape: Shape) -> bool:
    if value is None or isinstance(value, bool | list | dict) or shape.is_default(value):
        return False
    return shape.origin_of(value) is Origin.DOCUMENT


def format_of(shape: Shape) -> str | None:
    return next((each.format for each in shape.variants if isinstance(each, Text) and each.format), None)
