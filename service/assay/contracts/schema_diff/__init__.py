"""What changed between two schemas, place by place.

Shapes give the structure. They are a loose fit, so the keywords are read from the subschemas themselves,
and a keyword that changed in a way that isn't understood here is taken to break everyone it could.
"""

from collections.abc import Mapping

import jsonschema_rs

from assay.contracts.changes import Change, Party
from assay.contracts.schema_diff.differences import NARROWER, SURPRISE, SchemaDifference
from assay.contracts.schema_diff.spots import root_of
from assay.contracts.schema_diff.walk import SchemaWalk
from assay.contracts.shapes import Shape
from assay.contracts.standard import standardised
from assay.contracts.validator import dialect_of
from assay.jsonvalues import JsonObject, dumps

Containment = jsonschema_rs.canonical.Containment


def schema_changes(
    part: str, old: tuple[JsonObject, Shape], new: tuple[JsonObject, Shape], renamed: Mapping[str, str]
) -> list[Change]:
    """`old` and `new` are each a schema with its shape. A `renamed` field is compared with its old self.

    A walk through both finds and words the changes. jsonschema-rs also compares the schemas whole, which
    gives no places, but clears parties that can't be harmed and catches harm that the walk missed.
    """
    if dumps(old[0]) == dumps(new[0]) and not renamed:
        return []
    old_schema, new_schema = standardised(old[0]), standardised(new[0])
    is_safe = {Party.STRICT: _covers(old_schema, new_schema), Party.STORED: _covers(new_schema, old_schema)}
    at_risk: tuple[Party, ...] = ()
    if not is_safe[Party.STRICT]:
        at_risk += SURPRISE
    if not is_safe[Party.STORED]:
        at_risk += NARROWER

    differences = list(
        SchemaWalk(at_risk, renamed).run(root_of(old_schema, old[1]), root_of(new_schema, new[1]))
    )
    if unexplained := _unexplained_harm(is_safe, differences):
        message = "The schemas can't be shown to admit the same records."
        differences.append(SchemaDifference("", message, unexplained))
    changes = []
    for path, message, breaks, is_rename in differences:
        still_broken = SURPRISE if is_rename else breaks
        changes.append(Change(part=part, path=path, message=message, breaks=still_broken, migrated=is_rename))
    return changes


def _unexplained_harm(
    is_safe: dict[Party, bool | None], differences: list[SchemaDifference]
) -> tuple[Party, ...]:
    """The parties that comparing the whole schemas doesn't clear, and that no difference names."""
    named: set[Party] = set()
    for difference in differences:
        named.update(difference.breaks)
    unexplained = []
    for party, safe in is_safe.items():
        # Mere doubt counts only if the walk found no harm at all.
        is_harmed = safe is False or (safe is None and not named)
        if is_harmed and party not in named:
            unexplained.append(party)
    return tuple(unexplained)


def _covers(one: JsonObject, other: JsonObject) -> bool | None:
    """Whether `one` admits all that `other` does. None where that can't be settled."""
    try:
        wide, narrow = _canonical(one), _canonical(other)
        answer = Containment.YES if wide == narrow else wide.covers(narrow)
    except ValueError:
        return None
    if answer not in (Containment.YES, Containment.NO):
        return None
    return answer == Containment.YES


def _canonical(schema: JsonObject) -> jsonschema_rs.CanonicalSchema:
    with_dialect = {**schema, "$schema": dialect_of(schema, "").uri}
    return jsonschema_rs.canonicalize(with_dialect, validate_formats=True, offline=True)
