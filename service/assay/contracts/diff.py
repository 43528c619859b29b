"""What changed between two versions of a contract, and whom it breaks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assay import pointers
from assay.contracts.changes import Change, Party
from assay.contracts.contract import Contract
from assay.contracts.identity import YEAR_STARTS
from assay.contracts.migration import Migrator, check_migration
from assay.contracts.problems import UnusableContract
from assay.contracts.renames import is_under
from assay.contracts.schema_diff import schema_changes
from assay.contracts.shapes import Shape
from assay.jsonvalues import Json, JsonObject, dumps

_CALLERS = (Party.CALLERS,)
_PICTURES_ON = "Pages now go to the model as pictures too, which takes an engine with vision."
_PICTURES_OFF = "Pages no longer go to the model as pictures."
_NO_CHAIN = Change(
    part="migrate", message="No chain of migrations leads from the old version.", breaks=(Party.STORED,)
)


def diff(old: Contract, new: Contract, steps: Sequence[Contract] | None) -> list[Change]:
    """`steps` are the versions whose migrations lead from `old` to `new`, oldest first, if any do."""
    broken = [_NO_CHAIN] if steps is None else list(_broken_migrations(old, steps))
    # A migration that is broken excuses nothing.
    migrators = [Migrator(step) for step in steps] if steps and not broken else []
    schemas = [(each.definition.record_schema, each.shape) for each in (old, new)]
    records = schema_changes("schema", schemas[0], schemas[1], _renamed(old, new, migrators))
    changes = [_judged(change, old, new, migrators) for change in records]
    return [
        *changes,
        *_input_changes(old, new),
        *broken,
        *_harmless(old, new),
        *_identity_changes(old, new, migrators),
    ]


def _renamed(old: Contract, new: Contract, steps: Sequence[Migrator]) -> dict[str, str]:
    """The new pattern of each field that some step renames, by its old one."""
    renamed = {}
    for index, step in enumerate(steps):
        for source, target in step.renames.pairs.items():
            was, now = _before(source, steps[:index]), _after(target, steps[index + 1 :])
            if was and now and old.shape.at(was) and new.shape.at(now) and not _is_implied(was, now, steps):
                renamed[was] = now
    return renamed


def _is_implied(was: str, now: str, steps: Sequence[Migrator]) -> bool:
    """Whether a field has kept its name in its object, wherever that has gone."""
    holder, _, name = was.rpartition("/")
    return now == f"{_after(holder, steps)}/{name}"


def _before(path: str | None, steps: Sequence[Migrator]) -> str | None:
    for step in reversed(steps):
        path = None if path is None else step.renames.old_path(path)
    return path


def _after(path: str | None, steps: Sequence[Migrator]) -> str | None:
    for step in steps:
        path = None if path is None else step.renames.new_path(path)
    return path


def _judged(change: Change, old: Contract, new: Contract, steps: Sequence[Migrator]) -> Change:
    """A change to the schema, in the light of the inputs and the migrations."""
    if Party.STORED not in change.breaks:
        return change
    field = next(iter(pointers.split(change.path)), None)
    if field in old.schema.input_fields and field in new.schema.input_fields:
        change = replace(change, breaks=(*change.breaks, Party.CALLERS))
    if steps and (field in new.schema.constants or _is_covered(change.path, new, steps)):
        still_broken = tuple(party for party in change.breaks if party is not Party.STORED)
        return replace(change, breaks=still_broken, migrated=True)
    return change


def _is_covered(path: str, new: Contract, steps: Sequence[Migrator]) -> bool:
    """Whether a migration sets or removes the path, or makes it an object of renamed fields.

    A value that a migration computes is taken on trust here, and validated when a record is read.
    """
    # Only the last one's values were checked against the new schema, but an earlier one supplies a field.
    for index, step in enumerate(steps):
        if migration := step.contract.definition.migrate:
            patterns = [_named_at_last(each, steps[index + 1 :]) for each in migration.set]
            removed = [each for each in migration.remove if each not in step.renames.pairs]
            patterns += [_named_at_last(each, steps[index:]) for each in removed]
            if any(is_under(path, pattern) for pattern in patterns):
                return True
    return _is_assembled(path, new, steps)


def _named_at_last(path: str, steps: Sequence[Migrator]) -> str:
    """A field that is dropped on the way is shown under its object's last name."""
    holder, _, name = path.rpartition("/")
    return _after(path, steps) or (path and f"{_named_at_last(holder, steps)}/{name}")


def _is_assembled(path: str, new: Contract, steps: Sequence[Migrator]) -> bool:
    """Whether it is an object into which fields are moved, and that requires no other."""
    shape = new.shape.at(path)
    moved = []
    for index, step in enumerate(steps):
        moved += [_after(target, steps[index + 1 :]) for target in step.renames.pairs.values()]
    if not (shape and shape.objects and any(each and each.startswith(f"{path}/") for each in moved)):
        return False
    required = [pointers.join(path, name) for branch in shape.objects for name in branch.required]
    return all(each in moved or _is_covered(each, new, steps) for each in required)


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
    for change in schema_changes("inputs", _declared_inputs(old), _declared_inputs(new), {}):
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
    before, after = (
        each.definition.model_dump(exclude={"record_schema", "inputs", "identity"}) for each in (old, new)
    )
    for part in before:
        if part == "rules":
            old_rules = {rule["name"]: rule for rule in before[part]}
            new_rules = {rule["name"]: rule for rule in after[part]}
            yield from _named(part, old_rules, new_rules)
        elif part == "catalogs":
            yield from _named(part, before[part], after[part])
        elif part == "images" and before[part] != after[part]:
            yield Change(part=part, message=_PICTURES_ON if after[part] else _PICTURES_OFF)
        elif dumps(before[part]) != dumps(after[part]):
            yield Change(part=part, message=_fate(before[part], after[part]))


def _identity_changes(old: Contract, new: Contract, steps: Sequence[Migrator]) -> Iterator[Change]:
    """Neither the order of the pointers nor a rename that the identity follows is a change."""
    before = {_after(path, steps): _year_start(old, path) for path in old.definition.identity}
    after = {path: _year_start(new, path) for path in new.definition.identity}
    if before == after:
        return
    if not after:
        yield Change(part="identity", message="It is gone, so no record is held as a duplicate.")
        return
    named = [f"{path} (its year, from month {month})" if month else path for path, month in after.items()]
    effect = f"A record goes to review if an accepted one has the same {', '.join(named)}."
    yield Change(part="identity", message=f"{'It changed' if before else 'It is new'}. {effect}")


def _year_start(contract: Contract, path: str) -> Json:
    shape = contract.shape.at(path)
    return shape.keywords.get(YEAR_STARTS) if shape else None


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
