"""Whether the validator can list what is wrong with a value, in reasonable time and stack.

To say *whether* a value is valid, jsonschema-rs remembers what each `$ref` gave. To list the errors it
follows every path anew. If two branches of a recursive union have the same key, then each level of the
value doubles the paths, and 40 levels would never end. So the paths are counted here first.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from assay.contracts.subschemas import Node
from assay.jsonvalues import Json

# A repeat is a subschema that is applied to a value once more. Each may cost a tenth of a millisecond.
_BASE_REPEATS = 10_000
_REPEATS_PER_VALUE = 50
_MAX_NESTED_SUBSCHEMAS = 1_000  # The validator recurses into each, with up to 1 KB of stack.


@dataclass
class _Place:
    """The subschemas that apply at some place in a value. All the rows of a table share one."""

    paths: Counter[Node]
    """By how many paths the validator gets to each."""
    depth: int
    repeats: int
    members: dict[str | None, "_Place"] = field(default_factory=dict)

    def member(self, key: str | None) -> "_Place":
        """`None` stands for any item of a list."""
        if key not in self.members:
            entered = Counter[Node]()
            for node, count in self.paths.items():
                for child in node.any_member:
                    entered[child] += count
                if key in node.by_key:
                    entered[node.by_key[key]] += count
            self.members[key] = _place(entered, self.depth)
        return self.members[key]


def can_list_errors(nodes: Sequence[Node], value: Json) -> bool:
    """`nodes` is the schema's graph."""
    allowed = _BASE_REPEATS
    pending = [(_place(Counter([nodes[0]]), 0), value)]
    while pending:
        place, member = pending.pop()
        allowed += _REPEATS_PER_VALUE - place.repeats
        if allowed < 0 or place.depth > _MAX_NESTED_SUBSCHEMAS:
            return False
        if place.paths and isinstance(member, dict):
            pending += [(place.member(key), each) for key, each in member.items()]
        elif place.paths and isinstance(member, list):
            pending += [(place.member(None), each) for each in member]
    return True


def _place(entered: Counter[Node], depth_above: int) -> _Place:
    paths = Counter(entered)
    # The highest first, so that all paths to a subschema are counted before they are passed on.
    for node in sorted(_with_same_value(entered), key=lambda node: node.height, reverse=True):
        for child in node.same_value:
            if child.height < node.height:
                paths[child] += paths[node] * node.passes
    depth = depth_above + max((node.height for node in entered), default=0)
    return _Place(paths, depth, repeats=paths.total() - len(paths))


def _with_same_value(nodes: Iterable[Node]) -> list[Node]:
    found = list(nodes)
    seen = set(found)
    for node in found:
        for child in node.same_value:
            if child not in seen:
                seen.add(child)
                found.append(child)
    return found
