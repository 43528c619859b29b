"""The exact validator of a schema: formats asserted, and no reference ever fetched."""

import re
from dataclasses import dataclass
from typing import Any

import jsonschema_rs
import referencing.jsonschema
from referencing import Specification

from assay import pointers
from assay.contracts.problems import Problem, UnusableContract
from assay.jsonvalues import JsonObject

# A pattern that needs more steps than this fails the value, rather than holding up the service.
_PATTERNS = jsonschema_rs.FancyRegexOptions(backtrack_limit=100_000)


@dataclass(frozen=True)
class Draft:
    uri: str
    references: Specification[Any]
    unknown: frozenset[str]
    """Keywords of other drafts, which mean nothing in this one."""
    ref_hides_siblings: bool = False


_SINCE_2020 = frozenset({"prefixItems", "$dynamicRef"})
_SINCE_2019 = _SINCE_2020 | {"unevaluatedProperties", "dependentSchemas", "$recursiveRef"}
_SINCE_7 = _SINCE_2019 | {"if", "then", "else"}
_DRAFTS = {
    "2020-12": Draft(
        "https://json-schema.org/draft/2020-12/schema",
        referencing.jsonschema.DRAFT202012,
        frozenset({"additionalItems", "$recursiveRef"}),
    ),
    "2019-09": Draft(
        "https://json-schema.org/draft/2019-09/schema", referencing.jsonschema.DRAFT201909, _SINCE_2020
    ),
    "07": Draft("http://json-schema.org/draft-07/schema#", referencing.jsonschema.DRAFT7, _SINCE_2019, True),
    "06": Draft("http://json-schema.org/draft-06/schema#", referencing.jsonschema.DRAFT6, _SINCE_7, True),
    "04": Draft(
        "http://json-schema.org/draft-04/schema#", referencing.jsonschema.DRAFT4, _SINCE_7 | {"const"}, True
    ),
}
_DRAFT_URI = re.compile(r"https?://json-schema\.org/(?:draft[-/](?P<name>[\d-]+)/)?schema#?")


def draft_of(schema: JsonObject, path: str) -> Draft:
    """The draft that `$schema` names, or 2020-12."""
    named = _DRAFT_URI.fullmatch(str(schema.get("$schema", _DRAFTS["2020-12"].uri)))
    draft = named and _DRAFTS.get(named["name"] or "2020-12")
    if not draft:
        known = ", ".join(each.uri for each in _DRAFTS.values())
        raise UnusableContract(Problem(f"{path}/$schema", f"This draft is unknown. Use one of: {known}."))
    return draft


def build_validator(schema: JsonObject, path: str = "") -> jsonschema_rs.Validator:
    """`path` is where the schema stands in its contract, for the problems that this raises."""
    try:
        return jsonschema_rs.validator_for(
            {**schema, "$schema": draft_of(schema, path).uri},
            validate_formats=True,
            offline=True,
            pattern_options=_PATTERNS,
        )
    except jsonschema_rs.ValidationError as error:
        raise UnusableContract(_problem(schema, path, error)) from error
    except (jsonschema_rs.ReferencingError, ValueError) as error:
        raise UnusableContract(Problem(path, f"This is not a valid schema: {error}")) from error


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
    references = {
        at: to for at, to in pointers.leaves(schema) if at.endswith("/$ref") and isinstance(to, str)
    }
    named = [at for at, to in references.items() if f"{to.split('#')[0] or to[1:]}'" in message]
    fix = "Nothing is ever fetched: put the target under `$defs`, and refer to it as `#/$defs/NAME`."
    target = f"`{references[named[0]]}`" if named else f"A reference ({message})"
    return Problem(path + (named[0] if named else ""), f"{target} is not in this schema. {fix}")
