"""A contract's rules and migration, checked against its schema and made ready to run."""

import logging
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Any, TypeAlias, TypeVar

from assay import pointers
from assay.contracts.cel import types
from assay.contracts.cel.budget import Budget
from assay.contracts.cel.checker import TypeChecker
from assay.contracts.cel.evaluator import Evaluator
from assay.contracts.cel.hints import suggest
from assay.contracts.cel.syntax import BadExpression, Node, parse
from assay.contracts.cel.values import ValueKind, to_json
from assay.contracts.definition import Definition, Migration, Rule
from assay.contracts.problems import MAX_PROBLEMS, Problem, UnusableContract
from assay.contracts.renames import Renames, indexed_list, is_under
from assay.contracts.shapes import Shape
from assay.jsonvalues import Json, JsonObject

MAX_RULES = 200
MAX_MIGRATED_FIELDS = 200
ENTRY_POINT_GROUP = "assay.rules"

_log = logging.getLogger(__name__)
_Result = TypeVar("_Result")


@dataclass(frozen=True, kw_only=True)
class RuleContext:
    """What a Python rule is given. These are copies, in which an absent field is None."""

    data: Any
    inputs: JsonObject
    document: str
    catalogs: dict[str, list[Any]]


@dataclass(frozen=True)
class Violation:
    """What a Python rule yields for each thing that is wrong."""

    message: str
    paths: Iterable[str] = ()
    """JSON Pointers into the record. Without any, the rule's `paths` in the contract are used."""


PythonRule: TypeAlias = Callable[[RuleContext], Iterable[Violation]]


@dataclass(frozen=True, kw_only=True)
class CompiledRule:
    written: Rule
    when: Node | None
    check: Node | PythonRule


@dataclass(frozen=True)
class MigratedValue:
    """One value of `migrate.set`."""

    expression: Node

    def evaluate(self, old_record: Json) -> Json:
        """Raises `EvaluationError` if the expression has no value for this record."""
        budget = Budget.for_reading(old_record)
        return to_json(Evaluator({"data": old_record}, budget).result(self.expression))


def compile_rules(
    definition: Definition, shape: Shape, inputs_shape: Shape, *, is_stored: bool = False
) -> tuple[CompiledRule, ...]:
    """Raises `UnusableContract`, with a problem for everything that needs mending."""
    if len(definition.rules) > MAX_RULES:
        message = (
            f"There are {len(definition.rules)} rules and the limit is {MAX_RULES}; join some with `&&`."
        )
        raise UnusableContract(Problem("/rules", message))
    checker = _checker(
        is_stored,
        {
            "data": types.of_shape(shape),
            "inputs": types.of_shape(inputs_shape),
            "document": types.Type(ValueKind.STRING),
            "catalogs": types.of_values([definition.catalogs]),
        },
    )
    problems = _Problems()
    names = [rule.name for rule in definition.rules]
    compiled = []
    for index, rule in enumerate(definition.rules):
        at = f"/rules/{index}"
        if rule.name in names[:index]:
            problems.add(f"{at}/name", f"An earlier rule is named `{rule.name}` too; rename one of them.")
        for position, path in enumerate(rule.paths):
            problems.attempt(f"{at}/paths/{position}", _require_field, path, shape)
        when = None if rule.when is None else problems.attempt(f"{at}/when", _condition, rule.when, checker)
        check: Node | PythonRule | None
        if rule.check is None:
            check = problems.attempt(f"{at}/python", _installed, rule.python)
        else:
            check = problems.attempt(f"{at}/check", _condition, rule.check, checker)
        if check is not None:
            compiled.append(CompiledRule(written=rule, when=when, check=check))
    problems.refuse_any()
    return tuple(compiled)


def refuse_python_rules(written: JsonObject) -> None:
    """For a caller's own contract, which could use an operator's rule to query a trusted system.

    Call it before the contract is built, since that imports the rules and tells which are installed.
    """
    rules = written.get("rules") if "schema" in written else None
    message = (
        "An inline contract can't name a Python rule. Have an admin store the contract, and send its name."
    )
    problems = [
        Problem(f"/rules/{index}/python", message)
        for index, rule in enumerate(rules if isinstance(rules, list) else [])
        if isinstance(rule, dict) and rule.get("python") is not None
    ]
    if problems:
        raise UnusableContract(*problems)


def compile_migration(
    definition: Definition, shape: Shape, *, is_stored: bool = True
) -> Mapping[str, MigratedValue]:
    """The values of `migrate.set` by pointer. Raises `UnusableContract`.

    The old version's schema is not at hand, so the fields that they read are taken on trust, as are
    those in `migrate.remove` and the old pointers in `migrate.rename`.
    """
    sources = definition.migrate.set if definition.migrate else {}
    if len(sources) > MAX_MIGRATED_FIELDS:
        message = f"It sets {len(sources)} fields and the limit is {MAX_MIGRATED_FIELDS}; set whole objects."
        raise UnusableContract(Problem("/migrate/set", message))
    problems = _Problems()
    checker = _checker(is_stored, {"data": types.UNKNOWN})
    if migrate := definition.migrate:
        if len(migrate.rename) > MAX_MIGRATED_FIELDS:
            message = f"It renames {len(migrate.rename)} fields and the limit is {MAX_MIGRATED_FIELDS}."
            raise UnusableContract(Problem("/migrate/rename", f"{message} Rename whole objects."))
        for path in migrate.rename:
            problems.attempt(pointers.join("/migrate/rename", path), _require_rename, path, migrate, shape)
    compiled = {}
    for path, source in sources.items():
        at = pointers.join("/migrate/set", path)
        problems.attempt(at, _require_field, path, shape)
        if value := problems.attempt(at, _migrated_value, source, checker):
            compiled[path] = value
    problems.refuse_any()
    return compiled


class _Problems:
    """Gathers every problem, so that the author can mend them all at once."""

    def __init__(self) -> None:
        self._found: list[Problem] = []

    def add(self, path: str, message: str) -> None:
        self._found.append(Problem(path, message))
        if len(self._found) == MAX_PROBLEMS:
            self.refuse_any()

    def attempt(self, path: str, step: Callable[..., _Result], *arguments: object) -> _Result | None:
        try:
            return step(*arguments)
        except BadExpression as error:
            self.add(path, str(error))
            return None

    def refuse_any(self) -> None:
        if self._found:
            raise UnusableContract(*self._found)


def _checker(is_stored: bool, variables: Mapping[str, types.Type]) -> TypeChecker:
    """A stored contract must load whatever its patterns cost, or its records couldn't be read."""
    return TypeChecker(variables, budget=Budget(sys.maxsize)) if is_stored else TypeChecker(variables)


def _condition(source: str, checker: TypeChecker) -> Node:
    node = parse(source)
    checker.require_condition(node)
    return node


def _migrated_value(source: str, checker: TypeChecker) -> MigratedValue:
    node = parse(source)
    checker.type_of(node)
    return MigratedValue(node)


def _require_rename(source: str, migrate: Migration, shape: Shape) -> None:
    target = migrate.rename[source]
    if any(not path or path.endswith("/*") for path in (source, target)):
        raise BadExpression("Both pointers must end in a field's name, such as `/items/*/qty`.")
    _require_field(target, shape)
    if list(migrate.rename.values()).count(target) > 1:
        raise BadExpression(f"Another field is renamed to `{target}` too. Join the two in `set`.")
    if source in migrate.remove:
        raise BadExpression(f"`{source}` is in `remove` too. Leave it out there: a rename removes it.")
    if any(is_under(target, pattern) for pattern in migrate.set):
        raise BadExpression(f"`set` would overwrite `{target}`. Keep only one of the two.")
    _require_same_list(source, target, migrate, shape)


def _require_same_list(source: str, target: str, migrate: Migration, shape: Shape) -> None:
    """A value is renamed within its own item, so no list may come or go above it."""
    if path := indexed_list(target, shape):
        raise BadExpression(
            f"A field is renamed in every item of a list. Write `{path}/*` in place of the index."
        )
    if pointers.split(source).count("*") != pointers.split(target).count("*"):
        raise BadExpression("A rename can't move a value into a list or out of one. Work it out in `set`.")
    old_list, new_list = (path.rpartition("/*/")[0] for path in (source, target))
    lists = {old: new for old, new in migrate.rename.items() if old.count("/*/") == new.count("/*/")}
    if old_list and Renames(lists, migrate.remove, ()).new_path(old_list) != new_list:
        raise BadExpression(
            f"`{old_list}` doesn't become `{new_list}`. A field stays in its own list, so rename that too, "
            "and write the field's old pointer with the list's old name."
        )


def _require_field(path: str, shape: Shape) -> None:
    for step in pointers.split(path):
        child = shape.child(step)
        if child is None:
            fix = "Name the items of a list with `*`." if shape.lists else suggest(step, shape.fields())
            raise BadExpression(
                f"`{path}` is not a field: there is no `{step}`. {fix or 'Remove that step.'}"
            )
        shape = child


def _installed(name: str) -> PythonRule:
    installed = entry_points(group=ENTRY_POINT_GROUP)
    if name not in installed.names:
        raise BadExpression(
            f"No Python rule named `{name}` is installed. Install the package that has it as an "
            f"`{ENTRY_POINT_GROUP}` entry point. {suggest(name, installed.names)}".rstrip()
        )
    try:
        function: PythonRule = installed[name].load()
    except Exception as error:
        _log.exception("The Python rule %s could not be imported.", name)
        raise BadExpression(f"Importing the Python rule `{name}` failed; the log has the cause.") from error
    if not callable(function):
        raise BadExpression(f"The entry point `{name}` is not a function; point it at one.")
    return function
