"""Rewrites a schema so that it says in standard JSON Schema what its author meant.

The validator, the shape and the diff all read the rewritten schema, so they agree. The contract keeps the one
that was written, which is what its digest covers.
"""

from copy import deepcopy

from assay import jsonvalues
from assay.contracts.formats import MOST_PATTERNS, format_beside
from assay.contracts.subschemas import REFERENCES, Node, graph_of
from assay.contracts.validator import dialect_of
from assay.jsonvalues import Json, JsonObject

_NULLABLE = ("nullable", "x-nullable")  # OpenAPI 3.0's word, and Swagger 2's.
# Beside `type` and `enum`, only these can refuse a null. The others apply to strings, objects and so on.
_MAY_REFUSE_NULL = (*REFERENCES, "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "const")
_DESCRIBING = ("description", "title", "default", "example", "examples", "$defs", "definitions")


def standardised(written: JsonObject, path: str = "") -> JsonObject:
    """`written` itself where there is nothing to rewrite. It need not be a valid schema."""
    text = jsonvalues.dumps(written)
    if 'nullable"' not in text and not ('"format"' in text and '"pattern"' in text):
        return written
    schema, dialect = deepcopy(written), dialect_of(written, path)
    nodes = graph_of(schema, dialect.references)
    _reconcile_formats(nodes)
    # Whether one is nullable depends on its branches as they were written, so all are found first.
    nullable = [node.keywords for node in nodes if _is_nullable(node.keywords)]
    for node in nodes:
        for keyword in _NULLABLE:
            if isinstance(node.keywords.get(keyword), bool):
                del node.keywords[keyword]
    for keywords in nullable:
        _admit_null(keywords, is_only_a_ref=dialect.ref_hides_siblings and "$ref" in keywords)
    return schema


def _reconcile_formats(nodes: list[Node]) -> None:
    examined = set()
    for node in nodes:
        written = node.keywords.get("format")
        patterns = [each.get("pattern") for each in (node.keywords, *_branches(node.keywords, "allOf"))]
        pattern = next((each for each in patterns if isinstance(each, str)), None)
        if not isinstance(written, str) or pattern is None:
            continue
        examined.add((pattern, written))
        if len(examined) > MOST_PATTERNS:
            return
        if meant := format_beside(pattern, written):
            node.keywords["format"] = meant
        else:
            del node.keywords["format"]


def _is_nullable(keywords: JsonObject) -> bool:
    if _says_nullable(keywords):
        return True
    # `allOf: [{$ref: ...}, {nullable: true}]` is how generators get round a `$ref` that hides its siblings.
    for branch in _branches(keywords, "allOf"):
        if _says_nullable(branch) and all(key in _NULLABLE or _only_describes(key) for key in branch):
            return True
    # Null fits each of these branches, which `oneOf` would hold against it.
    return sum(map(_says_nullable, _branches(keywords, "oneOf"))) > 1


def _says_nullable(keywords: JsonObject) -> bool:
    return any(keywords.get(keyword) is True for keyword in _NULLABLE)


def _admit_null(keywords: JsonObject, *, is_only_a_ref: bool) -> None:
    """Changes the subschema in place. Its `properties` and `items` stay where a `$ref` would find them.

    `{type: string}` becomes `{type: [string, "null"]}`, and `{$ref: X}` becomes
    `{anyOf: [{$ref: X}, {type: "null"}]}`.
    """
    moved = {}
    for keyword in list(keywords):
        # What a `$ref` hides goes with it, and so stays hidden.
        if keyword in _MAY_REFUSE_NULL or (is_only_a_ref and not _only_describes(keyword)):
            moved[keyword] = keywords.pop(keyword)
    if isinstance(types := keywords.get("type"), str | list):
        keywords["type"] = _with([types] if isinstance(types, str) else types, "null")
    if isinstance(members := keywords.get("enum"), list):
        keywords["enum"] = _with(members, None)
    if moved or not ("type" in keywords or "enum" in keywords):
        keywords["anyOf"] = [moved, {"type": "null"}]


def _with(members: list[Json], member: Json) -> list[Json]:
    return members if member in members else [*members, member]


def _only_describes(keyword: str) -> bool:
    return keyword in _DESCRIBING or keyword.startswith("x-")


def _branches(keywords: JsonObject, combinator: str) -> list[JsonObject]:
    branches = keywords.get(combinator)
    return [each for each in branches if isinstance(each, dict)] if isinstance(branches, list) else []
