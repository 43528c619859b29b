"""A value that is said to be printed, and its place in the record."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from assay.checks.evidence.labels import Phrase, phrases_for


@dataclass(frozen=True)
class Claim:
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
