"""What changed between two versions of a contract, and whom it breaks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assay import pointers
from assay.contracts.changes import Change, Party
from assay.contracts.contract import Contract
from assay.contracts.migration import check_migration, is_under
from assay.contracts.problems import UnusableContract
from assay.contracts.schema_diff import schema_changes
from assay.contracts.shapes import Shape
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
    working_steps = steps if steps and not broken else ()  # A migration that is broken excuses nothing.
    changes = [_judged(change, old, new, working_steps) for change in records]
    return [*changes, *_input_changes(old, new), *broken, *_harmless(old, new)]


def _judged(change: Change, old: Contract, new: Contract, steps: Sequence[Contract]) -> Change:
    """A change to the schema, in the light of the inputs and the migrations."""
    if Party.STORED not in change.breaks:
        return change
    field = next(iter(pointers.split(change.path)), None)
    if field in old.schema.input_fields and field in new.schema.input_fields:
        change = replace(change, breaks=(*change.breaks, Party.CALLERS))
    if steps and (field in new.schema.constants or _is_covered(change.path, steps)):
        still_broken = tuple(party for party in change.breaks if party is not Party.STORED)
        return replace(change, breaks=still_broken, migrated=True)
    return change


def _is_covered(path: str, steps: Sequence[Contract]) -> bool:
    """Whether a migration sets or removes the path.

    A value that a migration computes is taken on trust here, and validated when a record is read.
    """
    # Only the last one's values were checked against the new schema, but an earlier one supplies a field.
    for step in steps:
        migration = step.definition.migrate
        if migration and any(is_under(path, pattern) for pattern in (*migration.set, *migration.remove)):
            return True
    return False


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
    for change in schema_changes("inputs", _declared_inputs(old), _declared_inputs(new)):
        yield replace(change, breaks=_CALLERS if _refuses_more(change, old, new) else ())


def _declared_inputs(contract: Contract) -> tuple[JsonObject, Shape]:
    no_inputs = {"type": "object", "additionalProperties": False}
    return contract.definition.inputs or no_inputs, contract.inputs_schema.shape


def _refuses_more(change: Change, old: Contract, new: Contract) -> bool:
    """Whether inputs that the old version took may be refused after this change to `inputs`."""
    steps = pointers.split(change.path)
    # Callers can pass only the inputs that a contract declares, even where its object is open.
    if len(steps) == 1:
        [name] = steps
        if not old.inputs_shape.child(name):
            return name in new.inputs_schema.required
        if not new.inputs_shape.child(name):
            return True
    return Party.STORED in change.breaks  # Old inputs are to `inputs` what stored records are to `schema`.


def _harmless(old: Contract, new: Contract) -> Iterator[Change]:
    """What changes the records that are made, but not the form that they may take."""
    before, after = (each.definition.model_dump(exclude={"record_schema", "inputs"}) for each in (old, new))
    for part in before:
        if part == "rules":
            old_rules = {rule["name"]: rule for rule in before[part]}
            new_rules = {rule["name"]: rule for rule in after[part]}
            yield from _named(part, old_rules, new_rules)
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
    if before in absent:
        return "It is new."
    if after in absent:
        return "It is gone."
    return "It changed."
