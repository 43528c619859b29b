"""What changed between two versions of a contract, and whom it breaks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assay import pointers
from assay.contracts.changes import Change, Party
from assay.contracts.contract import Contract
from assay.contracts.migration import check_migration, is_under
from assay.contracts.problems import UnusableContract
from assay.contracts.schema_diff import schema_changes
from assay.jsonvalues import Json, JsonObject, dumps

_CALLERS = (Party.CALLERS,)
_NO_CHAIN = Change(
    part="migrate", message="No chain of migrations leads from the old version.", breaks=(Party.STORED,)
)


def diff(old: Contract, new: Contract, steps: Sequence[Contract] | None) -> list[Change]:
    """`steps` are the versions whose migrations lead from `old` to `new`, oldest first, if any do."""
    records = schema_changes(
        "schema", (old.definition.record_schema, old.shape), (new.definition.record_schema, new.shape)
    )
    broken = [_NO_CHAIN] if steps is None else list(_broken_migrations(old, steps))
    return [
        *(_judged(change, old, new, steps if steps and not broken else ()) for change in records),
        *_input_changes(old, new),
        *broken,
        *_harmless(old, new),
    ]


def _judged(change: Change, old: Contract, new: Contract, steps: Sequence[Contract]) -> Change:
    """A change to the schema, in the light of the inputs and the migrations."""
    if Party.STORED not in change.breaks:
        return change
    field = next(iter(pointers.split(change.path)), None)
    if field in old.schema.input_fields and field in new.schema.input_fields:
        change = replace(change, breaks=(*change.breaks, Party.CALLERS))
    if steps and (field in new.schema.constants or _is_covered(change.path, new, steps)):
        return replace(change, breaks=tuple(p for p in change.breaks if p is not Party.STORED), migrated=True)
    return change


def _is_covered(path: str, new: Contract, steps: Sequence[Contract]) -> bool:
    """A value that a migration computes is taken on trust here, and validated when a record is read."""
    migrations = [each.definition.migrate for each in steps if each.definition.migrate]
    # Only the last one's values were checked against the new schema, but an earlier one supplies a field.
    return any(is_under(path, pattern) for each in migrations for pattern in (*each.set, *each.remove))


def _broken_migrations(old: Contract, steps: Sequence[Contract]) -> Iterator[Change]:
    for before, after in zip([old, *steps], steps, strict=False):
        try:
            check_migration(before, after)
        except UnusableContract as error:
            for problem in error.problems:
                path = problem.path.removeprefix("/migrate")
                yield Change(part="migrate", path=path, message=problem.message, breaks=(Party.STORED,))


def _input_changes(old: Contract, new: Contract) -> Iterator[Change]:
    before, after = old.schema.input_fields, new.schema.input_fields
    for name in {**before, **after}:
        path = pointers.join("", name)
        if name not in after:
            breaks = () if new.inputs_shape.child(name) else _CALLERS
            yield Change(part="inputs", path=path, message="The field is no longer an input.", breaks=breaks)
        elif name not in before and name in new.schema.required:
            yield Change(part="inputs", path=path, message="A new required input.", breaks=_CALLERS)
    declared = [
        (
            each.definition.inputs or {"type": "object", "additionalProperties": False},
            each.inputs_schema.shape,
        )
        for each in (old, new)
    ]
    for change in schema_changes("inputs", *declared):
        yield replace(change, breaks=_CALLERS if _refuses_more(change, old, new) else ())


def _refuses_more(change: Change, old: Contract, new: Contract) -> bool:
    """Callers can pass only the inputs that a contract declares, even where its object is open."""
    steps = pointers.split(change.path)
    if len(steps) == 1 and not old.inputs_shape.child(steps[0]):
        return steps[0] in new.inputs_schema.required
    return Party.STORED in change.breaks or (len(steps) == 1 and not new.inputs_shape.child(steps[0]))


def _harmless(old: Contract, new: Contract) -> Iterator[Change]:
    """What changes the records that are made, but not the form that they may take."""
    before, after = (each.definition.model_dump(exclude={"record_schema", "inputs"}) for each in (old, new))
    for part in before:
        if part == "rules":
            yield from _named(
                part, *({rule["name"]: rule for rule in each[part]} for each in (before, after))
            )
        elif part == "catalogs":
            yield from _named(part, before[part], after[part])
        elif dumps(before[part]) != dumps(after[part]):
            yield Change(part=part, message=_fate(before[part], after[part]))


def _named(part: str, before: JsonObject, after: JsonObject) -> Iterator[Change]:
    for name in before | after:
        if dumps(before.get(name)) != dumps(after.get(name)):
            yield Change(
                part=part, path=pointers.join("", name), message=_fate(before.get(name), after.get(name))
            )


def _fate(before: Json, after: Json) -> str:
    absent: tuple[Json, ...] = (None, "", [])
    return "It is new." if before in absent else "It is gone." if after in absent else "It changed."
