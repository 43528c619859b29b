"""Follows `$ref`, `allOf`, `anyOf` and `oneOf` until only plain keywords are left.

The result is a list of clauses. A value is valid only if it satisfies every subschema of some clause.
For example, `{"allOf": [A], "anyOf": [B, C]}` has two clauses: itself with A and B, and itself with A and C.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING, Any

from referencing.exceptions import Unresolvable

from assay import pointers
from assay.contracts.problems import Problem, UnusableContract
from assay.contracts.subschemas import REFERENCES, root_resolver
from assay.contracts.validator import dialect_of
from assay.jsonvalues import Json, JsonObject

if TYPE_CHECKING:
    from referencing._core import Resolver

# Unions multiply: an `allOf` of three unions with five branches each has 125 clauses. Past this many, a
# further union is no longer multiplied out. Its fields may be written, and the validator judges the rest.
_MAX_PRODUCT = 64
MAX_WORK = 200_000
"""In steps, each about as long as it takes to make one clause or one shape."""
_SUBSCHEMAS_PER_STEP = 8  # Copying one from clause to clause is cheap.
# What is kept of a subschema whose other keywords are hidden by its `$ref`.
_ANNOTATIONS = ("$ref", "default", "description", "title", "x-assay-origin")


@dataclass(frozen=True)
class Subschema:
    """One object of the schema. Its pointer identifies it."""

    pointer: str
    keywords: JsonObject = field(compare=False)
    resolver: "Resolver[Any]" = field(compare=False)
    options: tuple["Subschema", ...] | None = None
    """Set on a union that the author didn't write as one. With no options, it is the schema `false`."""


@dataclass(frozen=True)
class Clause:
    """One way for a value to be valid."""

    binding: tuple[Subschema, ...] = ()
    """The value must satisfy all of these."""
    possible: tuple[Subschema, ...] = ()
    """Subschemas that apply only sometimes, such as `then`. They name fields, and restrict nothing."""

    def __and__(self, other: "Clause") -> "Clause":
        return Clause(_distinct(*self.binding, *other.binding), _distinct(*self.possible, *other.possible))

    def values(self, keyword: str) -> list[Any]:
        return [each.keywords[keyword] for each in self.binding if keyword in each.keywords]


class Expander:
    """Gives the clauses of any part of one schema, and counts the work that is done on that schema."""

    def __init__(self, schema: JsonObject, path: str, *, is_limited: bool = True) -> None:
        self._path = path
        self._is_limited = is_limited
        self._dialect = dialect_of(schema, path)
        self._pointers = dict(_object_pointers(schema, path))
        self._subschemas: dict[str, Subschema] = {}
        self._expanded: dict[Subschema, list[Clause]] = {}
        self._open: set[Subschema] = set()  # Those whose expansion has begun and not ended.
        self._work = 0.0
        self.root = self._subschema(schema, path, root_resolver(schema, self._dialect.references))

    def below(self, parent: Subschema, *steps: str | int) -> Subschema:
        """The subschema that `steps` lead to, as in `below(parent, "properties", "total")`."""
        contents: Any = parent.keywords
        for step in steps:
            contents = contents[step]
        resolver = parent.resolver
        if isinstance(contents, dict):
            resolver = resolver.in_subresource(self._dialect.references.create_resource(contents))
        return self._subschema(contents, pointers.join(parent.pointer, *steps), resolver)

    def any_of(self, options: list[Subschema]) -> Subschema:
        if len(options) == 1:
            return options[0]
        return Subschema(options[0].pointer if options else "", {}, self.root.resolver, tuple(options))

    def clauses(self, subschemas: tuple[Subschema, ...]) -> list[Clause]:
        """The ways to satisfy all of `subschemas` at once."""
        clauses = [Clause()]
        for subschema in subschemas:
            clauses = self._product(clauses, self._expand(subschema))
        return clauses

    def spend(self, work: float) -> None:
        """Count work, so that a small schema with a vast expansion is refused quickly."""
        self._work += work
        if self._is_limited and self._work > MAX_WORK:
            message = (
                f"Its unions and references combine in too many ways: the limit is {MAX_WORK:,} steps. "
                "Flatten some `anyOf` or `oneOf`."
            )
            raise UnusableContract(Problem(self._path, message))

    def _expand(self, subschema: Subschema) -> list[Clause]:
        if subschema in self._open:
            message = "This `$ref` leads back to itself without describing a value. Break the loop."
            raise UnusableContract(Problem(subschema.pointer, message))
        if subschema not in self._expanded:
            self._open.add(subschema)
            self._expanded[subschema] = self._expand_anew(subschema)
            self._open.remove(subschema)
        return self._expanded[subschema]

    def _expand_anew(self, subschema: Subschema) -> list[Clause]:
        if subschema.options is not None:
            return self._union(subschema.options)
        possible = _flattened(self._union(tuple(self._conditionals(subschema))))
        clauses = [Clause((subschema,), possible)]
        for part in (*self._targets(subschema), *self._branches(subschema, "allOf")):
            clauses = self._product(clauses, self._expand(part))
        for keyword in ("anyOf", "oneOf"):
            if keyword in subschema.keywords:
                clauses = self._product(clauses, self._union(self._branches(subschema, keyword)))
        return clauses

    def _union(self, options: tuple[Subschema, ...]) -> list[Clause]:
        found: dict[Clause, None] = {}
        for option in options:
            clauses = self._expand(option)
            self.spend(_size(clauses) / _SUBSCHEMAS_PER_STEP)
            found.update(dict.fromkeys(clauses))
        return list(found)

    def _product(self, left: list[Clause], right: list[Clause]) -> list[Clause]:
        """The ways to satisfy both one of `left` and one of `right`."""
        both_are_unions = len(left) > 1 and len(right) > 1
        if both_are_unions and len(left) * len(right) > _MAX_PRODUCT:
            self.spend(_size(right) / _SUBSCHEMAS_PER_STEP)
            right = [Clause(possible=_flattened(right))]
        clauses = []
        for one, other in product(left, right):
            both = one & other
            clauses.append(both)
            self.spend(1 + _size([both]) // _SUBSCHEMAS_PER_STEP)
        return clauses

    def _branches(self, subschema: Subschema, keyword: str) -> tuple[Subschema, ...]:
        count = len(subschema.keywords.get(keyword, ()))
        return tuple(self.below(subschema, keyword, index) for index in range(count))

    def _conditionals(self, subschema: Subschema) -> Iterator[Subschema]:
        for keyword in ("then", "else"):
            if keyword in subschema.keywords:
                yield self.below(subschema, keyword)
        for keyword in ("dependentSchemas", "dependencies"):
            for name, dependent in subschema.keywords.get(keyword, {}).items():
                if isinstance(dependent, dict):
                    yield self.below(subschema, keyword, name)

    def _targets(self, subschema: Subschema) -> Iterator[Subschema]:
        for keyword in REFERENCES:
            if isinstance(reference := subschema.keywords.get(keyword), str):
                at = pointers.join(subschema.pointer, keyword)
                try:
                    target = subschema.resolver.lookup(reference)
                except Unresolvable as error:
                    message = f"`{reference}` is not in this schema. Put its target under `$defs`."
                    raise UnusableContract(Problem(at, message)) from error
                pointer = self._pointers.get(id(target.contents), at)
                yield self._subschema(target.contents, pointer, target.resolver)

    def _subschema(self, contents: Json, pointer: str, resolver: "Resolver[Any]") -> Subschema:
        if not isinstance(contents, dict):  # The schema `true` or `false`.
            return Subschema(pointer, {}, resolver, options=() if contents is False else None)
        if pointer in self._subschemas:
            return self._subschemas[pointer]
        ref_hides_siblings = self._dialect.ref_hides_siblings and "$ref" in contents
        keywords = {}
        for name, value in contents.items():
            is_hidden = ref_hides_siblings and name not in _ANNOTATIONS
            if not is_hidden and name not in self._dialect.unknown:
                keywords[name] = value
        self._subschemas[pointer] = Subschema(pointer, keywords, resolver)
        return self._subschemas[pointer]


def _size(clauses: list[Clause]) -> int:
    return sum(len(clause.binding) + len(clause.possible) for clause in clauses)


def _distinct(*subschemas: Subschema) -> tuple[Subschema, ...]:
    return tuple(dict.fromkeys(subschemas))


def _flattened(clauses: list[Clause]) -> tuple[Subschema, ...]:
    """Every subschema that any of the clauses has."""
    subschemas: list[Subschema] = []
    for clause in clauses:
        subschemas += clause.binding + clause.possible
    return _distinct(*subschemas)


def _object_pointers(value: Json, pointer: str) -> Iterator[tuple[int, str]]:
    """Where each object stands, by identity: a resolved reference gives the object but not its place."""
    if isinstance(value, dict | list):
        yield id(value), pointer
        for step, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _object_pointers(member, pointers.join(pointer, step))
