"""Field by field and keyword by keyword: what the grammar enforces, and what only the validator does."""

from dataclasses import dataclass
from itertools import islice
from typing import Literal

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.kinds import Kind, kind_at
from assay.contracts.shapes import Choice, List, Number, Object, Origin, Shape, Text, type_name
from assay.grammar import fit

Enforcer = Literal["grammar", "validator"]

# Keywords that restrict a value, bar those such as `properties` and `$ref` that only lead to others.
_CONSTRAINTS = {
    *("type", "enum", "const", "allOf", "anyOf", "oneOf", "not", "if"),
    *("pattern", "format", "minLength", "maxLength"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minItems", "maxItems", "uniqueItems", "contains", "minContains", "maxContains", "unevaluatedItems"),
    *("required", "additionalProperties", "patternProperties", "propertyNames", "unevaluatedProperties"),
    *("minProperties", "maxProperties", "dependencies", "dependentRequired", "dependentSchemas"),
}
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_MAX_FIELDS = 2_000


@dataclass(frozen=True, kw_only=True)
class FieldEnforcement:
    path: str
    type: str
    origin: Origin | None
    """None for an object or a list that leaves it to its members."""
    needs_evidence: bool
    kind: Kind | None
    """For a plain string that is taken for a date, an amount or an address."""
    keywords: dict[str, Enforcer]
    """The validator checks every keyword. Those marked `grammar` can't be broken in the first place."""


def enforcement_report(contract: Contract) -> list[FieldEnforcement]:
    """The root and each field below it, in the author's order. A recursive part is listed once."""
    return [
        _field(
            path,
            shape,
            kind_at(contract.shape, path),
            is_given=not contract.schema.given.isdisjoint(pointers.split(path)[:1]),
        )
        for path, shape in islice(contract.shape.outline(), _MAX_FIELDS)
    ]


def _field(path: str, shape: Shape, kind: Kind, *, is_given: bool) -> FieldEnforcement:
    origins = {
        each.origin
        for each in shape.variants
        if isinstance(each, Text | Number) or (isinstance(each, Choice) and each.values != (None,))
    }
    origin = Origin.DOCUMENT if Origin.DOCUMENT in origins else next(iter(origins), shape.declared_origin)
    return FieldEnforcement(
        path=path,
        type=type_name(shape),
        origin=Origin.INPUT if is_given else origin,
        needs_evidence=not is_given and Origin.DOCUMENT in origins and type_name(shape) != "boolean",
        kind=None if kind is Kind.TEXT else kind,
        keywords={
            keyword: "grammar" if not is_given and _in_grammar(keyword, shape) else "validator"
            for keyword in shape.keywords
            if keyword in _CONSTRAINTS
        },
    )


def _in_grammar(keyword: str, shape: Shape) -> bool:
    if keyword in ("type", "enum", "const", "required"):
        return True
    if keyword == "anyOf":
        return not shape.objects
    held = [_holds(keyword, each) for each in shape.variants if not isinstance(each, Choice)]
    return True in held and False not in held


def _holds(keyword: str, variant: Text | Number | List | Object) -> bool | None:
    """Whether the variant's grammar enforces the keyword. None if the keyword is for another type."""
    match variant:
        case Text() if keyword == "pattern":
            return bool(fit.pattern_of(variant))
        case Text() if keyword == "minLength":
            return variant.min_length <= 1 and not fit.pattern_of(variant)
        case Number() if keyword in _BOUNDS:
            return bool(fit.integers_of(variant))
        case List() if keyword == "minItems":
            return fit.item_counts(variant)[0] == variant.min_items
        case List() if keyword == "maxItems":
            return fit.item_counts(variant)[1] == variant.max_items
        case Object() if keyword == "additionalProperties":
            return not variant.extra.variants
    return None
