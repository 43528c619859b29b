"""Reading a record of an earlier version as a later one, by what the later one declares in `migrate`."""

from collections.abc import Iterator, Sequence

from assay import pointers
from assay.contracts.cel import types
from assay.contracts.cel.checker import TypeChecker
from assay.contracts.cel.syntax import BadExpression, names_in
from assay.contracts.cel.values import EvaluationError
from assay.contracts.contract import Contract
from assay.contracts.problems import Problem, UnusableContract
from assay.contracts.rules import MigratedValue, compile_migration
from assay.errors import AssayError
from assay.jsonvalues import Json, JsonObject, same


class NotMigrated(AssayError):
    """A record can't be read as the version that was asked for."""


def steps_from(source: Contract, lineage: Sequence[Contract]) -> list[Contract]:
    """The versions whose migrations lead from `source` to the first of `lineage`, oldest first.

    Each of `lineage` migrates from the next. A version with the schema of `source` stands in for it, and
    one that declares no migration is offered earlier records as they are.
    """
    if source.version and source.version > (lineage[0].version or source.version):
        if same(source.definition.record_schema, lineage[0].definition.record_schema):
            return []
        raise NotMigrated(
            f"{source.reference} is later than {lineage[0].reference}, and migrations lead only forwards. "
            f"Run the document again under {lineage[0].reference}."
        )
    for index, contract in enumerate(lineage):
        migrate = contract.definition.migrate
        if contract.digest == source.digest:
            return list(reversed(lineage[:index]))
        # A file has no number, and is taken for the version that the other one migrates from.
        if migrate and source.version in (None, migrate.from_version):
            return list(reversed(lineage[: index + 1]))
        if same(contract.definition.record_schema, source.definition.record_schema):
            return list(reversed(lineage[:index]))
    if lineage[-1].definition.migrate is None:
        return list(reversed(lineage[:-1]))
    raise NotMigrated(
        f"No chain of migrations leads from {source.reference} to {lineage[0].reference}. "
        "Store a version that declares one in `migrate`, or run the document again."
    )


class Migrator:
    """One version's migration, ready to run."""

    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self._values = compile_migration(contract.definition, contract.shape)
        self._removed = contract.definition.migrate.remove if contract.definition.migrate else []

    def apply(self, old: JsonObject) -> JsonObject:
        """A new record: `remove` first, then `set`, whose values read the old record, then the constants."""
        record: Json = old
        for pattern in self._removed:
            record = _without(record, pointers.split(pattern))
        for pattern, value in self._values.items():
            computed = self._computed(pattern, value, old)
            for pointer in pointers.expand(record, pattern):
                record = pointers.put(record, pointer, computed)
        if not isinstance(record, dict):
            raise NotMigrated(f"The migration to {self.contract.reference} doesn't give an object.")
        return self.contract.filled(record | self.contract.schema.constants, {})

    def _computed(self, pattern: str, value: MigratedValue, old: JsonObject) -> Json:
        try:
            return value.evaluate(old)
        except EvaluationError as error:
            reference = self.contract.reference
            raise NotMigrated(f"The migration to {reference} has no value for {pattern}: {error}") from error


def require_fit(record: JsonObject, contract: Contract) -> None:
    if problem := next(contract.schema.problems(record, "", may_lack=frozenset()), None):
        raise NotMigrated(
            f"The migrated record doesn't fit {contract.reference}. {problem} "
            "Store a version whose `migrate` covers this, or run the document again."
        )


def placeholders(contract: Contract) -> list[str]:
    """The patterns that a version's migration sets without reading the old record."""
    values = compile_migration(contract.definition, contract.shape)
    return [pattern for pattern, value in values.items() if _is_fixed(value)]


def is_under(pointer: str, pattern: str) -> bool:
    """Whether `pointer` is at or below a place that `pattern` names."""
    wanted, steps = pointers.split(pattern), pointers.split(pointer)
    return len(wanted) <= len(steps) and all(
        want in ("*", step) for want, step in zip(wanted, steps, strict=False)
    )


def check_migration(old: Contract, new: Contract) -> None:
    """Raises `UnusableContract` if the migration of `new` can't work on the records of `old`."""
    if problems := [*_set_problems(old, new), *_remove_problems(old, new)]:
        raise UnusableContract(*problems)


def _set_problems(old: Contract, new: Contract) -> Iterator[Problem]:
    checker = TypeChecker({"data": types.of_shape(old.shape)})
    for path, value in compile_migration(new.definition, new.shape).items():
        at = pointers.join("/migrate/set", path)
        try:
            checker.type_of(value.expression)
            if _is_fixed(value) and "*" not in pointers.split(path):
                yield from (Problem(at, misfit) for misfit in _misfits(new, path, value.evaluate({})))
        except (BadExpression, EvaluationError) as error:
            yield Problem(at, f"On a record of {old.reference}: {error}")


def _is_fixed(value: MigratedValue) -> bool:
    """Whether it reads nothing of the old record."""
    return not names_in(value.expression)


def _misfits(contract: Contract, path: str, value: Json) -> Iterator[str]:
    for error in contract.schema.validator.iter_errors(pointers.put({}, path, value)):
        # What an object lacks may be the business of another line of the migration.
        if pointers.within(pointers.join("", *error.instance_path), path) and error.kind.name != "required":
            yield f"The new schema refuses this value: {error.message[:300]}."


def _remove_problems(old: Contract, new: Contract) -> Iterator[Problem]:
    if (migrate := new.definition.migrate) is None:
        return
    for index, path in enumerate(migrate.remove):
        at = f"/migrate/remove/{index}"
        if not path or old.shape.at(path) is None:
            yield Problem(at, f"{old.reference} has no field `{path}`. Mend the pointer, or leave it out.")
        elif _is_required(new, path) and not any(pointers.overlap(path, each) for each in migrate.set):
            yield Problem(at, f"The new schema requires `{path}`. Keep it, or give it a value in `set`.")


def _is_required(contract: Contract, path: str) -> bool:
    *above, name = pointers.split(path)
    parent = contract.shape.at(pointers.join("", *above))
    return bool(parent and parent.objects and all(name in each.required for each in parent.objects))


def _without(value: Json, steps: Sequence[str]) -> Json:
    """A copy of the value that lacks whatever `steps` lead to. The step `*` is every member."""
    if not steps or not isinstance(value, dict | list):
        return value
    members = value if isinstance(value, dict) else {str(index): item for index, item in enumerate(value)}
    step, further = steps[0], steps[1:]
    kept = {}
    for key, member in members.items():
        if step not in ("*", key):
            kept[key] = member
        elif further:
            kept[key] = _without(member, further)
    return kept if isinstance(value, dict) else list(kept.values())
