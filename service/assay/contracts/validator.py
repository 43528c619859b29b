"""The exact validator of a schema: formats asserted, and no reference ever fetched."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import jsonschema_rs
import referencing.jsonschema
from referencing import Specification

from assay import pointers
from assay.contracts import limits, regexes
from assay.contracts.effort import Listable, listable_errors
from assay.contracts.formats import LOCAL_FORMATS, has_local_format
from assay.contracts.problems import Problem, UnusableContract
from assay.contracts.subschemas import Node, graph_of
from assay.jsonvalues import Json, JsonObject

_TOO_COSTLY = "The value breaks the schema, and finding all the places where it does would take too long"
_LOCAL_TESTS = {name: partial(has_local_format, name) for name in LOCAL_FORMATS}


@dataclass(frozen=True)
class Dialect:
    """One draft of JSON Schema."""

    number: int
    uri: str
    unknown: frozenset[str]
    """Keywords of other drafts, which mean nothing in this one."""

    @property
    def references(self) -> Specification[Any]:
        return referencing.jsonschema.specification_with(self.uri)

    @property
    def ref_hides_siblings(self) -> bool:
        """Up to draft 7, any keyword that stands beside a `$ref` is ignored."""
        return self.number <= jsonschema_rs.Draft7


# Keywords by when they came or went. Draft 7, for example, knows none of `_SINCE_2019`.
_UNTIL_2019 = frozenset({"additionalItems", "$recursiveRef"})
_SINCE_2020 = frozenset({"prefixItems", "$dynamicRef"})
_SINCE_2019 = _SINCE_2020 | {"unevaluatedProperties", "dependentSchemas", "$recursiveRef"}
_SINCE_7 = _SINCE_2019 | {"if", "then", "else"}
_DIALECTS = {
    "2020-12": Dialect(
        jsonschema_rs.Draft202012, "https://json-schema.org/draft/2020-12/schema", _UNTIL_2019
    ),
    "2019-09": Dialect(
        jsonschema_rs.Draft201909, "https://json-schema.org/draft/2019-09/schema", _SINCE_2020
    ),
    "07": Dialect(jsonschema_rs.Draft7, "http://json-schema.org/draft-07/schema#", _SINCE_2019),
    "06": Dialect(jsonschema_rs.Draft6, "http://json-schema.org/draft-06/schema#", _SINCE_7),
    "04": Dialect(jsonschema_rs.Draft4, "http://json-schema.org/draft-04/schema#", _SINCE_7 | {"const"}),
}
_LATEST = "2020-12"
_DRAFT_URI = re.compile(r"https?://json-schema\.org/(?:draft[-/](?P<name>[\d-]+)/)?schema#?")


def dialect_of(schema: JsonObject, path: str) -> Dialect:
    """The draft that `$schema` names, or 2020-12."""
    if "$schema" not in schema:
        return _DIALECTS[_LATEST]
    if uri := _DRAFT_URI.fullmatch(str(schema["$schema"])):
        name = uri["name"] or _LATEST  # `http://json-schema.org/schema#` names no draft.
        if name in _DIALECTS:
            return _DIALECTS[name]
    known = ", ".join(each.uri for each in _DIALECTS.values())
    raise UnusableContract(Problem(f"{path}/$schema", f"This draft is unknown. Use one of: {known}."))


class Validator:
    """jsonschema-rs, which is asked for a value's errors only where it can list them without harm."""

    def __init__(self, compiled: jsonschema_rs.Validator, nodes: list[Node]) -> None:
        self._compiled = compiled
        self._nodes = nodes

    def is_valid(self, value: Json) -> bool:
        return self._compiled.is_valid(value)

    def iter_errors(self, value: Json) -> Iterator[jsonschema_rs.ValidationError]:
        """At least one error for any value that isn't valid."""
        if self.is_valid(value):
            return
        listable = listable_errors(self._nodes, value)
        if listable is Listable.ALL:
            yield from self._compiled.iter_errors(value)
            return
        if listable is Listable.FIRST:
            try:
                self._compiled.validate(value)
            except jsonschema_rs.ValidationError as first:
                yield first
        # The list is incomplete, and this last error says so.
        yield from _REFUSER.iter_errors(None)


class _AlwaysFails:
    """A keyword that no value satisfies, so that the library makes an error with Assay's message."""

    def __init__(self, *_: object) -> None:
        pass

    def validate(self, _: object) -> None:
        raise ValueError(_TOO_COSTLY)


_REFUSER = jsonschema_rs.validator_for({"refuse": True}, keywords={"refuse": _AlwaysFails})


def _yielding_pattern() -> type:
    """The library's own `pattern` keyword, but called for one value at a time.

    The library keeps Python's lock until it has been through a whole record, and a pattern that backtracks
    may take 5 ms for each value. Coming back here after each lets the event loop run.
    """

    @cache  # A pattern that many fields have is compiled once.
    def compiled(pattern: str) -> jsonschema_rs.Validator:
        return jsonschema_rs.validator_for({"pattern": pattern}, pattern_options=regexes.OPTIONS)

    class Pattern:
        def __init__(self, _: object, pattern: str, __: object) -> None:
            self._validator = compiled(pattern)

        def validate(self, value: Json) -> None:
            try:
                self._validator.validate(value)
            except jsonschema_rs.ValidationError as error:
                raise ValueError(error.message) from None

    return Pattern


def build_validator(schema: JsonObject, path: str = "", *, is_stored: bool = False) -> Validator:
    """`path` is where the schema stands in its contract, for the problems that this raises."""
    dialect = dialect_of(schema, path)
    nodes = graph_of(schema, dialect.references)
    if not is_stored:
        limits.require_affordable(nodes, path)
    compile_schema = partial(
        jsonschema_rs.validator_for,
        {**schema, "$schema": dialect.uri},
        formats=_later_formats(dialect.number) | _LOCAL_TESTS,
        validate_formats=True,
        offline=True,
        pattern_options=regexes.OPTIONS,
    )
    try:
        compiled = compile_schema()  # This one names a pattern that is not valid, and its place.
        if "pattern" in regexes.backtracking_keywords(schema):
            compiled = compile_schema(keywords={"pattern": _yielding_pattern()})
    except jsonschema_rs.ValidationError as error:
        raise UnusableContract(_problem(schema, path, error)) from error
    except (jsonschema_rs.ReferencingError, ValueError) as error:
        raise UnusableContract(Problem(path, f"This is not a valid schema: {error}")) from error
    return Validator(compiled, nodes)


@cache
def _later_formats(draft: int) -> dict[str, Callable[..., bool]]:
    """A test for each format that is newer than the draft.

    Generators write `format: uuid` under draft 7, which has no such format and would skip it.
    """
    known = set(jsonschema_rs.known_formats(draft))
    tests: dict[str, Callable[..., bool]] = {}
    for name in jsonschema_rs.known_formats(jsonschema_rs.Draft202012):
        if name not in known:
            tests[name] = jsonschema_rs.validator_for({"format": name}, validate_formats=True).is_valid
    return tests


def _problem(schema: JsonObject, path: str, error: jsonschema_rs.ValidationError) -> Problem:
    if error.kind.name == "$ref":
        return _broken_reference(schema, path, error.message)
    if error.instance_path[-1:] == ["type"]:
        fix = ' The types are object, array, string, number, integer, boolean and "null", with its quotes.'
    else:
        fix = "" if "$schema" in schema else " If it is written for an older draft, name that in `$schema`."
    message = f"This is not valid JSON Schema: {error.message[:300]}.{fix}"
    return Problem(pointers.join(path, *error.instance_path), message)


def _broken_reference(schema: JsonObject, path: str, message: str) -> Problem:
    """The library names the target but not where the `$ref` stands, so look for it."""
    fix = "Nothing is ever fetched: put the target under `$defs`, and refer to it as `#/$defs/NAME`."
    for pointer, reference in pointers.leaves(schema):
        if not (pointer.endswith("/$ref") and isinstance(reference, str)):
            continue
        # Of `other.json#/a` the message quotes 'other.json', and of `#/$defs/a` it quotes '/$defs/a'.
        quoted = reference.split("#")[0] or reference[1:]
        if f"{quoted}'" in message:
            return Problem(path + pointer, f"`{reference}` is not in this schema. {fix}")
    return Problem(path, f"A reference ({message}) is not in this schema. {fix}")
