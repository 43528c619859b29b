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
    report = []
    for path, shape in islice(contract.shape.outline(), _MAX_FIELDS):
        steps = pointers.split(path)
        is_given = bool(steps) and steps[0] in contract.schema.given
        report.append(_field(path, shape, kind_at(contract.shape, path), is_given=is_given))
    return report


def _field(path: str, shape: Shape, kind: Kind, *, is_given: bool) -> FieldEnforcement:
    """A field that `is_given` is filled in by the service, so the grammar has no part in it."""
    origins = _scalar_origins(shape)
    origin: Origin | None
    if is_given:
        origin = Origin.INPUT
    elif Origin.DOCUMENT in origins:
        origin = Origin.DOCUMENT
    else:
        origin = next(iter(origins), shape.declared_origin)

    keywords: dict[str, Enforcer] = {}
    for keyword in shape.keywords:
        if keyword in _CONSTRAINTS:
            keywords[keyword] = "grammar" if not is_given and _in_grammar(keyword, shape) else "validator"
    return FieldEnforcement(
        path=path,
        type=type_name(shape),
        origin=origin,
        needs_evidence=not is_given and Origin.DOCUMENT in origins and type_name(shape) != "boolean",
        kind=None if kind is Kind.TEXT else kind,
        keywords=keywords,
    )


def _scalar_origins(shape: Shape) -> set[Origin]:
    """Where the shape's strings, numbers and listed values come from. A branch for null alone has no say."""
    origins = set()
    for variant in shape.variants:
        is_null = isinstance(variant, Choice) and variant.values == (None,)
        if isinstance(variant, Text | Number | Choice) and not is_null:
            origins.add(variant.origin)
    return origins


def _in_grammar(keyword: str, shape: Shape) -> bool:
    if keyword in ("type", "enum", "const", "required"):
        return True
    if keyword == "anyOf":
        return not shape.objects
    # The grammar must enforce it in every variant that it is about, and there must be one.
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
