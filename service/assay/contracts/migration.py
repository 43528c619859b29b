"""Reading a record of an earlier version as a later one, by what the later one declares in `migrate`."""

from collections.abc import Iterator

from assay import pointers
from assay.contracts.cel import types
from assay.contracts.cel.checker import TypeChecker
from assay.contracts.cel.hints import suggest
from assay.contracts.cel.syntax import BadExpression, names_in
from assay.contracts.cel.values import EvaluationError
from assay.contracts.contract import Contract
from assay.contracts.definition import Migration
from assay.contracts.problems import Problem, UnusableContract
from assay.contracts.renames import Renames, indexed_list, is_under
from assay.contracts.rules import MigratedValue, compile_migration
from assay.contracts.shapes import Shape, type_name
from assay.contracts.tracing import traces_of
from assay.errors import AssayError
from assay.jsonvalues import Json, JsonObject


class NotMigrated(AssayError):
    """A record can't be read as the version that was asked for."""


class Migrator:
    """One version's migration, ready to run."""

    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self._values = compile_migration(contract.definition, contract.shape)
        migrate = contract.definition.migrate
        pairs, removed = (dict(migrate.rename), migrate.remove) if migrate else ({}, [])
        self._declared = Renames(dict(pairs), removed, ())
        self.computed: dict[str, tuple[str, ...]] = {}
        """The new patterns that `set` works out, each with the old ones that it reads."""
        self.made_up: list[str] = []
        """Those that it gives a value without reading the old record."""
        for pattern, value in self._values.items():
            for trace in traces_of(pattern, value.expression, contract.shape):
                if trace.is_copy and trace.reads[0] not in pairs and self._is_vacated(trace.reads[0]):
                    pairs[trace.reads[0]] = trace.pattern
                elif trace.reads:
                    self.computed[trace.pattern] = trace.reads
                else:
                    self.made_up.append(trace.pattern)
        self.renames = Renames(pairs, removed, [*self.computed, *self.made_up])
        """Those in `rename`, and each `set` that copies a field which doesn't stay where it was."""

    def apply(self, old: JsonObject) -> JsonObject:
        """A new record: `rename` and `remove`, then `set`, which reads the old record, then the constants."""
        record: Json = self._declared.move(old, self.contract.shape)
        for pattern, value in self._values.items():
            computed = self._computed(pattern, value, old)
            if computed is None and self._stays_unstated(pattern):
                continue
            for pointer in pointers.expand(record, pattern):
                record = pointers.put(record, pointer, computed)
        if not isinstance(record, dict):
            raise NotMigrated(f"The migration to {self.contract.reference} doesn't give an object.")
        return self.contract.filled(record | self.contract.schema.constants, {})

    def _is_vacated(self, old: str) -> bool:
        if self._declared.new_path(old) != old or not self.contract.shape.at(old):
            return True
        return any(is_under(old, pattern) for pattern in self._values)

    def _stays_unstated(self, pattern: str) -> bool:
        """CEL reads an absent field as null, which a renamed optional field may not take."""
        field = self.contract.shape.at(pattern)
        return bool(field and not field.nullable) and self.renames.old_path(pattern) not in (None, pattern)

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


def check_migration(old: Contract, new: Contract) -> None:
    """Raises `UnusableContract` if the migration of `new` can't work on the records of `old`."""
    if problems := [*_rename_problems(old, new), *_set_problems(old, new), *_remove_problems(old, new)]:
        raise UnusableContract(*problems)


def _rename_problems(old: Contract, new: Contract) -> Iterator[Problem]:
    if (migrate := new.definition.migrate) is None:
        return
    vacated = [*migrate.rename, *migrate.remove]
    for source, target in migrate.rename.items():
        at = pointers.join("/migrate/rename", source)
        was, now = old.shape.at(source), new.shape.at(target)
        if was is None or now is None:
            above, _, name = source.rpartition("/")
            parent = old.shape.at(above)
            fix = suggest(name, parent.fields() if parent else ()) or "Write the old pointer, then the new."
            yield Problem(at, f"{old.reference} has no field `{source}`. {fix}")
        elif path := indexed_list(source, old.shape):
            yield Problem(
                at, f"A field is renamed in every item of a list. Write `{path}/*` in place of the index."
            )
        elif not _may_agree(was, now):
            types_ = f"`{source}` is {type_name(was)}, and `{target}` is {type_name(now)}."
            yield Problem(at, f"{types_} Convert the value in `set`, and list `{source}` in `remove`.")
        elif _declares(old, target) and not any(is_under(target, each) for each in vacated):
            yield Problem(at, f"{old.reference} has `{target}` too. Rename that one, or list it in `remove`.")
        elif _is_required(new, source) and not _is_refilled(source, migrate):
            yield Problem(at, f"The new schema still requires `{source}`. Give it a value in `set`.")


def _may_agree(was: Shape, now: Shape) -> bool:
    """Whether some value but null could fit both. An enum's members are judged when a record is read."""
    ours, theirs = (set(type_name(each).replace("integer", "number").split(" or ")) for each in (was, now))
    return "enum" in ours | theirs or bool(ours & theirs - {"null"})


def _declares(contract: Contract, path: str) -> bool:
    *above, name = pointers.split(path)
    parent = contract.shape.at(pointers.join("", *above))
    return bool(parent and name in parent.fields())


def _is_refilled(path: str, migrate: Migration) -> bool:
    return any(pointers.overlap(path, each) for each in (*migrate.set, *migrate.rename.values()))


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
        elif _is_required(new, path) and not _is_refilled(path, migrate):
            yield Problem(at, f"The new schema requires `{path}`. Keep it, or give it a value in `set`.")


def _is_required(contract: Contract, path: str) -> bool:
    *above, name = pointers.split(path)
    parent = contract.shape.at(pointers.join("", *above))
    return bool(parent and parent.objects and all(name in each.required for each in parent.objects))
