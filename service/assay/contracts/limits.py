"""Refuses a small schema that would cost the native validator its stack or minutes of work."""

from collections.abc import Iterator, Sequence

from assay import pointers
from assay.contracts import regexes
from assay.contracts.problems import Problem, UnusableContract
from assay.contracts.subschemas import Node
from assay.jsonvalues import Json, JsonObject

MAX_CHAIN = 64
"""The validator recurses along such a chain at each of a value's 100 levels, with up to 1 MB of stack."""

MAX_PATTERN_BYTES = 200_000_000
MAX_WRITTEN_OUT = 1_000_000
MAX_POINTER_CHARACTERS = 50_000_000
MAX_UNEVALUATED_STEPS = 100_000
_PROPERTIES_PER_STEP = 8


def require_short_pointers(written: Json) -> None:
    """Every value has a pointer that repeats the keys above it, so a long key costs once for each of them."""
    total = 0
    pending = [(written, 0)]
    while pending:
        value, length = pending.pop()
        total += length
        if isinstance(value, dict):
            pending += [(member, length + 1 + len(key)) for key, member in value.items()]
        elif isinstance(value, list):
            pending += [(member, length + len("/0")) for member in value]
    if total > MAX_POINTER_CHARACTERS:
        message = (
            f"The paths to its values take {total:,} characters in all, and the limit is "
            f"{MAX_POINTER_CHARACTERS:,}. Shorten the keys that have much below them."
        )
        raise UnusableContract(Problem("", message))


def require_affordable(nodes: Sequence[Node], path: str) -> None:
    """`nodes` is the schema's graph, and `path` is where the schema stands in its contract."""
    for excesses in (_long_chains, _repeated_evaluation, _costly_patterns):
        for node, message in excesses(nodes):
            raise UnusableContract(
                Problem(_pointer_to(node.keywords, nodes[0].keywords, path) or path, message)
            )


def _long_chains(nodes: Sequence[Node]) -> Iterator[tuple[Node, str]]:
    longest = max(nodes, key=lambda node: node.height)
    if longest.height > MAX_CHAIN:
        message = (
            f"This leads through {longest.height:,} references and combinations, such as `allOf`, for one "
            f"value. The limit is {MAX_CHAIN}. Point each reference at its final target."
        )
        yield longest, message


def _repeated_evaluation(nodes: Sequence[Node]) -> Iterator[tuple[Node, str]]:
    """For an `unevaluated` keyword, the validator compiles again all that applies to the same value.

    So each such keyword doubles the size of what is below it, and some 16 inside one another pass the limit.
    """
    sizes: dict[Node, int] = {}  # In steps: one for a subschema, and a fraction for each of its properties.
    total = 0
    for node in sorted(nodes, key=lambda node: node.height):
        below = sum(sizes.get(child, 0) for child in node.same_value)
        sizes[node] = 1 + len(node.by_key) // _PROPERTIES_PER_STEP + below * node.passes
        if node.passes > 1:
            total += sizes[node]
        if total > MAX_UNEVALUATED_STEPS:
            message = (
                f"Its `unevaluated` keywords take over {MAX_UNEVALUATED_STEPS:,} steps, which is the limit. "
                "Keep them on the outermost schema alone, or use `additionalProperties`."
            )
            yield node, message


def _costly_patterns(nodes: Sequence[Node]) -> Iterator[tuple[Node, str]]:
    room = MAX_PATTERN_BYTES
    seen = set()  # The validator compiles equal patterns once.
    for node in nodes:
        for pattern in _patterns(node.keywords):
            if pattern in seen:
                continue
            seen.add(pattern)
            # A count on one character is cheap however high it is, or else it is refused at once.
            if "){" in pattern and regexes.written_out(pattern) > MAX_WRITTEN_OUT:
                message = (
                    f"With its counts written out, this pattern is over the limit of {MAX_WRITTEN_OUT:,} "
                    "characters. Use `+` or `*`, with `maxLength`."
                )
                yield node, message
            room -= regexes.compiled_bytes(pattern, at_most=room)
            if room < 0:
                message = (
                    f"With this one, the schema's patterns compile to over {MAX_PATTERN_BYTES:,} bytes, "
                    "which is the limit. In place of a count such as `{1,200}`, use `+` with `maxLength`."
                )
                yield node, message


def _patterns(keywords: JsonObject) -> Iterator[str]:
    if isinstance(pattern := keywords.get("pattern"), str):
        yield pattern
    if isinstance(by_pattern := keywords.get("patternProperties"), dict):
        yield from by_pattern


def _pointer_to(sought: JsonObject, value: Json, pointer: str) -> str | None:
    if value is sought:
        return pointer
    if isinstance(value, dict | list):
        for step, member in value.items() if isinstance(value, dict) else enumerate(value):
            if found := _pointer_to(sought, member, pointers.join(pointer, step)):
                return found
    return None
