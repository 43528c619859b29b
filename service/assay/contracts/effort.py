"""How much of what is wrong with a value the validator can list, in reasonable time and stack.

jsonschema-rs is quick to say *whether* a value is valid. But it builds every error before it gives the first,
each with a copy of the value, and with the errors of every branch of a union. So 3,000 empty rows that each
lack 3,000 keys take gigabytes. And if two branches of a recursive union have the same key, each level of the
value doubles the errors, so that 40 levels would never end.

The most errors that there could be are therefore counted here first.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from assay.contracts.subschemas import Node
from assay.jsonvalues import Json

# Cost is counted in small errors, each of which takes 20 to 200 microseconds.
# The allowance grows with the value, so that a long table can have all its errors listed: a record with
# 1,000 values is allowed 20,000 + 50 × 1,000 errors.
_BASE_ERRORS = 20_000
_ERRORS_PER_VALUE = 50
_MAX_ERRORS = 500_000
_CHARACTERS_PER_ERROR = 1_000  # Copying this much into an error costs as much as another.
_CHARACTERS_PER_VALUE = 50  # What a copy of any value takes in memory, besides its text.
_MAX_NESTED_SUBSCHEMAS = 1_000  # The validator recurses into each, with up to 1 KB of stack.
_MAX_COUNTING_STEPS = 1_000_000


class Listable(Enum):
    ALL = auto()
    FIRST = auto()
    NONE = auto()


def listable_errors(nodes: Sequence[Node], value: Json) -> Listable:
    """`nodes` is the schema's graph."""
    counter = _CostCounter()
    try:
        cost = counter.cost(counter.applicable(Counter([nodes[0]]), depth_above=0), value)
    except _TooIntricate:
        return Listable.NONE
    allowed = min(_BASE_ERRORS + _ERRORS_PER_VALUE * counter.values, _MAX_ERRORS)
    if cost.of_all <= allowed:
        return Listable.ALL
    return Listable.FIRST if cost.of_first <= allowed else Listable.NONE


@dataclass(kw_only=True)
class _Applicable:
    """The subschemas that apply at some place in a value. All the rows of a table share one."""

    paths: Counter[Node]
    """By how many paths the validator gets to each. Under `anyOf: [A, A]` it reaches A by two."""
    depth: int
    """How many subschemas the validator is inside of when it gets here."""
    errors: int
    """One for each path."""
    missing_keys: int
    """The errors that an object could have besides."""
    quoted: int
    """How many characters of the schema the errors would hold."""
    has_union: bool
    members: dict[str | None, "_Applicable"] = field(default_factory=dict)
    """What applies one level down, by key, as far as it has been worked out."""


class _Cost(NamedTuple):
    of_all: int
    """Of listing every error."""
    of_first: int
    """Of finding only the first."""
    characters: int
    """About how large the value is."""


class _TooIntricate(Exception):
    """The validator would recurse too deeply, or the counting itself would take too long."""


class _CostCounter:
    def __init__(self) -> None:
        self.values = 0
        self._steps = 0

    def cost(self, applicable: _Applicable, value: Json) -> _Cost:
        """The worst that listing the errors of `value`, and of everything in it, could cost."""
        self.values += 1
        characters = _CHARACTERS_PER_VALUE
        errors = applicable.errors
        members = []
        if isinstance(value, str):
            characters += len(value)
        elif isinstance(value, list):
            members = [self.cost(self._member(applicable, None), each) for each in value]
        elif isinstance(value, dict):
            members = [self.cost(self._member(applicable, key), each) for key, each in value.items()]
            characters += sum(map(len, value))
            errors += applicable.missing_keys
        characters += sum(each.characters for each in members)

        # Each error holds a copy of the value, and may quote the schema. So 10 errors on a value of 5,000
        # characters cost as much as 10 + 50,000 / 1,000 = 60 small ones.
        copied_characters = errors * characters + applicable.quoted
        own = errors + copied_characters // _CHARACTERS_PER_ERROR
        of_all = own + sum(each.of_all for each in members)
        if applicable.has_union:  # The one error of a union holds all those of its branches.
            return _Cost(of_all, of_all, characters)
        of_first = max((each.of_first for each in members), default=0)
        return _Cost(of_all, of_first, characters)

    def applicable(self, entered: Counter[Node], depth_above: int) -> _Applicable:
        """What applies to a value, given the subschemas by which the validator gets to it."""
        paths = Counter(entered)
        # The highest first, so that all paths to a subschema are counted before they are passed on.
        for node in sorted(_with_same_value(entered), key=lambda node: node.height, reverse=True):
            self._steps += 1 + len(node.same_value)
            for child in node.same_value:
                if child.height < node.height:  # Otherwise the link closes a loop.
                    paths[child] += paths[node] * node.passes
        depth = depth_above + max((node.height for node in entered), default=0)
        if depth > _MAX_NESTED_SUBSCHEMAS or self._steps > _MAX_COUNTING_STEPS:
            raise _TooIntricate
        return _Applicable(
            paths=paths,
            depth=depth,
            errors=paths.total(),
            missing_keys=sum(count * node.required_keys for node, count in paths.items()),
            quoted=sum(count * node.quoted_characters for node, count in paths.items()),
            has_union=any("anyOf" in node.keywords or "oneOf" in node.keywords for node in paths),
        )

    def _member(self, parent: _Applicable, key: str | None) -> _Applicable:
        """What applies to one member of an object. A `key` of None stands for any item of a list."""
        if not parent.paths:
            return parent
        if key not in parent.members:
            entered = Counter[Node]()
            for node, count in parent.paths.items():
                self._steps += 1 + len(node.any_member)
                for child in node.any_member:
                    entered[child] += count
                if key in node.by_key:
                    entered[node.by_key[key]] += count
            parent.members[key] = self.applicable(entered, parent.depth)
        return parent.members[key]


def _with_same_value(nodes: Iterable[Node]) -> list[Node]:
    """`nodes`, and all that they lead to for the same value, as through `$ref` and `allOf`."""
    found = list(nodes)
    seen = set(found)
    for node in found:
        for child in node.same_value:
            if child not in seen:
                seen.add(child)
                found.append(child)
    return found
