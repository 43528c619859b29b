"""What one schema says about one place in a record."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from assay import pointers
from assay.contracts.clauses import Expander, Subschema
from assay.contracts.shapes import Shape, either
from assay.jsonvalues import JsonObject

# These lead to other subschemas, which are compared in their turn.
_FOLLOWED = {"properties", "items", "additionalProperties", "allOf", "anyOf", "$ref", "$defs", "definitions"}
_NAMING = {"$schema", "$id", "$anchor"}


@dataclass(frozen=True)
class SchemaSpot:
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

    def field(self, name: str) -> "SchemaSpot":
        having = [each for each in self.subschemas if name in each.keywords.get("properties", ())]
        shape = either([each.fields[name] for each in self.shape.objects if name in each.fields])
        return self._below(shape, having, "properties", name)

    def items(self) -> "SchemaSpot":
        having = [each for each in self.subschemas if isinstance(each.keywords.get("items"), dict)]
        return self._below(either([each.items for each in self.shape.lists]), having, "items")

    def extra(self) -> "SchemaSpot":
        having = [each for each in self.subschemas if "additionalProperties" in each.keywords]
        return self._below(
            either([each.extra for each in self.shape.objects]), having, "additionalProperties"
        )

    def at(self, pattern: str) -> "SchemaSpot":
        spot = self
        for step in pointers.split(pattern):
            if step != "*":
                spot = spot.field(step)
            elif spot.shape.lists:
                spot = spot.items()
            else:
                spot = spot.extra()
        return spot

    def _below(self, shape: Shape, parents: list[Subschema], *steps: str) -> "SchemaSpot":
        return replace(
            self, shape=shape, written=tuple(self.expander.below(each, *steps) for each in parents)
        )


def root_of(schema: JsonObject, shape: Shape) -> SchemaSpot:
    expander = Expander(schema, "")
    return SchemaSpot(schema, expander, shape, (expander.root,))
