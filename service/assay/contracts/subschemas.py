"""The graph of a schema: which subschemas lead the validator to which others, and for what value.

It is built in Python before the validator is, so that Assay can tell what the validator would be in for.
Unlike a shape it follows every keyword, `not` and `contains` included, and the schema need not be valid.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from referencing import Registry, Specification
from referencing.exceptions import Unresolvable

from assay.jsonvalues import JsonObject, dumps

if TYPE_CHECKING:
    from referencing._core import Resolver

REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
_UNEVALUATED = ("unevaluatedProperties", "unevaluatedItems")
_FOR_THE_SAME_VALUE = (
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "if",
    "then",
    "else",
    "dependentSchemas",
    "dependencies",
)
_FOR_ANY_MEMBER = (
    *("patternProperties", "additionalProperties", "propertyNames"),
    *("items", "prefixItems", "additionalItems", "contains"),
    *_UNEVALUATED,
)
_QUOTED_IN_ERRORS = ("enum", "const", "pattern", "not")
_KEYED = ("dependentSchemas", "dependencies", "patternProperties")
# What `referencing` raises for a schema that isn't valid. The validator then says what is wrong with it.
_INVALID = (Unresolvable, AttributeError, KeyError, TypeError, ValueError)


@dataclass(eq=False, repr=False)
class Node:
    keywords: JsonObject
    same_value: list["Node"] = field(default_factory=list)
    """Those that apply to the very value that this one does, such as the branches of `anyOf`."""
    by_key: dict[str, "Node"] = field(default_factory=dict)
    any_member: list["Node"] = field(default_factory=list)
    """Those that may apply to any item of a list, or to any member of an object."""
    height: int = 0
    """The length of the longest chain of `same_value` that starts here."""

    @property
    def passes(self) -> int:
        """To learn what is unevaluated, the validator goes through `same_value` a second time."""
        return 2 if any(keyword in self.keywords for keyword in _UNEVALUATED) else 1

    @cached_property
    def required_keys(self) -> int:
        """How many keys it may find missing from an object."""
        lists = [self.keywords.get("required")]
        for keyword in ("dependentRequired", "dependencies"):
            if isinstance(by_key := self.keywords.get(keyword), dict):
                lists += by_key.values()
        return sum(len(each) for each in lists if isinstance(each, list))

    @cached_property
    def quoted_characters(self) -> int:
        """How much of it an error may hold."""
        return sum(len(dumps(self.keywords[each])) for each in _QUOTED_IN_ERRORS if each in self.keywords)


def root_resolver(schema: JsonObject, specification: Specification[Any]) -> "Resolver[Any]":
    """With its anchors and ids indexed. Otherwise each look-up of one would search the whole schema."""
    resource = specification.create_resource(schema)
    uri = resource.id() or ""
    registry: Registry[Any] = Registry().with_resource(uri, resource)
    try:
        return registry.crawl().resolver(uri)
    except _INVALID:
        return registry.resolver(uri)


def graph_of(schema: JsonObject, specification: Specification[Any]) -> list[Node]:
    """Every subschema that the root leads to. The root is first."""
    nodes: dict[int, Node] = {}
    unfilled: list[tuple[Node, Resolver[Any]]] = []

    def node_for(keywords: JsonObject, resolver: "Resolver[Any]") -> Node:
        if id(keywords) not in nodes:
            nodes[id(keywords)] = Node(keywords)
            unfilled.append((nodes[id(keywords)], resolver))
        return nodes[id(keywords)]

    def below(keywords: JsonObject, resolver: "Resolver[Any]") -> Node:
        with suppress(*_INVALID):
            resolver = resolver.in_subresource(specification.create_resource(keywords))
        return node_for(keywords, resolver)

    try:
        node_for(schema, root_resolver(schema, specification))
    except _INVALID:
        return [Node(schema)]
    while unfilled:
        node, resolver = unfilled.pop()
        node.same_value += [below(each, resolver) for each in _under(node.keywords, _FOR_THE_SAME_VALUE)]
        node.same_value += [node_for(*target) for target in _targets(node.keywords, resolver)]
        node.any_member += [below(each, resolver) for each in _under(node.keywords, _FOR_ANY_MEMBER)]
        if isinstance(properties := node.keywords.get("properties"), dict):
            for name, each in properties.items():
                if isinstance(each, dict):
                    node.by_key[name] = below(each, resolver)
    found = list(nodes.values())
    _set_heights(found)
    return found


def _under(keywords: JsonObject, names: tuple[str, ...]) -> Iterator[JsonObject]:
    """The subschemas under these keywords. `true` and `false` lead nowhere, and are left out."""
    for name, value in keywords.items():
        if name not in names:
            continue
        if name in _KEYED and isinstance(value, dict):
            subschemas = list(value.values())
        elif isinstance(value, list):
            subschemas = value
        else:
            subschemas = [value]
        for each in subschemas:
            if isinstance(each, dict):
                yield each


def _targets(keywords: JsonObject, resolver: "Resolver[Any]") -> Iterator[tuple[JsonObject, "Resolver[Any]"]]:
    for keyword in REFERENCES:
        if isinstance(reference := keywords.get(keyword), str):
            try:
                target = resolver.lookup(reference)
            except _INVALID:
                continue
            if isinstance(target.contents, dict):
                yield target.contents, target.resolver


def _set_heights(nodes: list[Node]) -> None:
    """Depth first, without recursion. The link that closes a loop adds nothing: the validator stops there."""
    seen: set[Node] = set()
    for start in nodes:
        if start in seen:
            continue
        seen.add(start)
        path = [(start, iter(start.same_value))]
        while path:
            node, unvisited = path[-1]
            child = next((each for each in unvisited if each not in seen), None)
            if child is None:
                node.height = 1 + max((each.height for each in node.same_value), default=0)
                path.pop()
            else:
                seen.add(child)
                path.append((child, iter(child.same_value)))
