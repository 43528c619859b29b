"""Where each value of a migration's `set` comes from, as far as its expression shows.

`data.vendor` gives an old value unchanged, and `null` is made up. In
`data.items.map(i, {"quantity": i.qty, "unit": "each"})` there is one of each. Anything else is computed.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from assay import pointers
from assay.contracts.cel.syntax import FunctionCall, Literal, Loop, Name, Node, Select
from assay.contracts.shapes import Shape


@dataclass(frozen=True)
class Trace:
    pattern: str
    """In the new record."""
    reads: tuple[str, ...]
    """Patterns in the old record. There are none for a value that is made up."""
    is_copy: bool = False
    """Whether it is the one value that it reads."""


def traces_of(pattern: str, expression: Node, shape: Shape) -> list[Trace]:
    """`shape` is that of the new record."""
    return list(_traces(pattern, expression, shape, {"data": ""}))


def _traces(pattern: str, node: Node, shape: Shape, variables: Mapping[str, str]) -> Iterator[Trace]:
    if path := _path(node, variables):
        yield Trace(pattern, (path,), is_copy=_has_as_many_lists(path, pattern))
    elif members := _members(node):
        declared = shape.at(pattern)
        for key in {**members, **(declared.fields() if declared else {})}:
            yield from _traces(pointers.join(pattern, key), members.get(key, Literal(None)), shape, variables)
    elif isinstance(node, Loop) and node.function == "map" and _members(node.body):
        items = _path(node.items, variables)
        if items and _has_as_many_lists(items, pattern):
            yield Trace(pattern, (items,), is_copy=True)
            yield from _traces(f"{pattern}/*", node.body, shape, {**variables, node.variable: f"{items}/*"})
        else:
            yield Trace(pattern, tuple(_reads(node, variables)))
    else:
        yield Trace(pattern, tuple(_reads(node, variables)))


def _path(node: Node, variables: Mapping[str, str]) -> str | None:
    """That of `data.customer.name`, and None for any other kind of expression."""
    if isinstance(node, Name):
        return variables.get(node.name)
    if isinstance(node, Select) and (above := _path(node.operand, variables)) is not None:
        return pointers.join(above, node.key)
    return None


def _members(node: Node) -> dict[str, Node]:
    """Those of an object that is written out, with plain keys."""
    if not (isinstance(node, FunctionCall) and node.function == "{}"):
        return {}
    members = {}
    for key, value in zip(node.arguments[::2], node.arguments[1::2], strict=True):
        if not (isinstance(key, Literal) and isinstance(key.value, str)):
            return {}
        members[key.value] = value
    return members


def _reads(node: Node, variables: Mapping[str, str]) -> Iterator[str]:
    if (path := _path(node, variables)) is not None:
        yield path
    elif isinstance(node, Select):
        yield from _reads(node.operand, variables)
    elif isinstance(node, FunctionCall):
        for argument in node.arguments:
            yield from _reads(argument, variables)
    elif isinstance(node, Loop):
        yield from _reads(node.items, variables)
        yield from _reads(node.body, {name: at for name, at in variables.items() if name != node.variable})


def _has_as_many_lists(one: str, other: str) -> bool:
    return pointers.split(one).count("*") == pointers.split(other).count("*")
