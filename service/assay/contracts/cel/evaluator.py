"""Computes an expression, and notes which of the record's values decided the result."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from assay import pointers
from assay.contracts.cel.budget import Budget, OverBudget
from assay.contracts.cel.functions import call
from assay.contracts.cel.syntax import FunctionCall, Literal, Loop, Name, Node, Select
from assay.contracts.cel.values import KEY, EvaluationError, Value, ValueKind, as_key, keys_of, kind_of
from assay.jsonvalues import Json

_POINTER_CHARACTERS_PER_STEP = 64


@dataclass(frozen=True, slots=True)
class _RecordValue:
    """A value of the record. Stepping through it reads nothing; computing with it does."""

    pointer: str
    value: Any
    only_present: bool = False
    """Whether all that was learnt of it is that it is not null."""


@dataclass(slots=True)
class _Picked:
    """A list that the expression made, whose items may be fields that nothing has read yet."""

    items: list["_Term"]
    values: "tuple[list[Any], _Reads] | None" = None


@dataclass(eq=False, slots=True)
class _Reads:
    """A tree, so that what a loop reads on every pass is shared rather than copied."""

    parts: list["_RecordValue | _Reads"] = field(default_factory=list)


_Term: TypeAlias = Value | _RecordValue | _Picked
_Scope: TypeAlias = Mapping[str, _Term]


class Evaluation:
    """One use of an expression. `variables["data"]` is the record."""

    def __init__(self, variables: Mapping[str, Json], budget: Budget) -> None:
        self._variables: _Scope = {**variables, "data": _RecordValue("", variables["data"])}
        self._budget = budget
        self._reads = _Reads()
        self._invariants: dict[Node, tuple[_Term, _Reads]] = {}

    def result(self, node: Node) -> Value:
        with _depth_limited():
            value = self._value(node, {})
            # Lists can share members, so a value that was cheap to make may be huge to write out.
            self._budget.spend_on(value)
        return value

    def holds(self, node: Node) -> bool:
        with _depth_limited():
            return self._test(node, {})

    def pointers_read(self) -> tuple[str, ...]:
        """The values that the result rests on. A list is named itself when only its length mattered."""
        return _pointers(_flatten(self._reads))

    def pointers_tested(self) -> tuple[str, ...]:
        """Those read, but for any that could have been anything except null."""
        return _pointers(each for each in _flatten(self._reads) if not each.only_present)

    def _value(self, node: Node, scope: _Scope) -> Value:
        value: Value = self._read(self._term(node, scope))
        return value

    def _test(self, node: Node, scope: _Scope) -> bool:
        value = self._value(node, scope)
        if not isinstance(value, bool):
            raise EvaluationError(f"a condition is {kind_of(value)}, not true or false")
        return value

    def _read(self, term: _Term) -> Any:
        if isinstance(term, _RecordValue):
            self._reads.parts.append(term)
            return term.value
        if not isinstance(term, _Picked):
            return term
        if term.values is None:
            self._budget.spend(len(term.items))
            with self._apart() as reads:
                term.values = [self._read(item) for item in term.items], reads
        self._reads.parts.append(term.values[1])
        return term.values[0]

    @contextmanager
    def _apart(self) -> Iterator[_Reads]:
        """Collects reads on their own, for the caller to keep or drop."""
        outer, self._reads = self._reads, _Reads()
        try:
            yield self._reads
        finally:
            self._reads = outer

    def _term(self, node: Node, scope: _Scope) -> _Term:
        self._budget.spend(1)
        match node:
            case Literal():
                return node.value
            case Name():
                return scope[node.name] if node.name in scope else self._variables[node.name]
            case Select():
                return self._paid(_select(self._term(node.operand, scope), node.key))
            case _ if scope and node.names.isdisjoint(scope):
                return self._invariant(node)
            case FunctionCall():
                return self._call(node, scope)
            case Loop():
                return self._loop(node, scope)

    def _paid(self, term: _Term) -> _Term:
        """A pointer is as long as the keys in it, and may be kept to the end."""
        if isinstance(term, _RecordValue):
            self._budget.spend(len(term.pointer) // _POINTER_CHARACTERS_PER_STEP)
        return term

    def _invariant(self, node: Node) -> _Term:
        """A part of a loop that uses no loop variable, such as `lower(document)`, is computed once."""
        if node not in self._invariants:
            with self._apart() as reads:
                self._invariants[node] = self._term(node, {}), reads
        term, reads = self._invariants[node]
        self._reads.parts.append(reads)
        return term

    def _call(self, node: FunctionCall, scope: _Scope) -> _Term:
        match node.function, node.arguments:
            case "&&" | "||", operands:
                return self._settle(((each, scope) for each in operands), by=node.function == "||")
            case "?:", (condition, if_true, if_false):
                return self._term(if_true if self._test(condition, scope) else if_false, scope)
            case "[i]", (container, index):
                return self._paid(_index(self._term(container, scope), self._value(index, scope)))
            case "[]", items:
                return _Picked([self._term(each, scope) for each in items])
            case "{}", parts:
                return _object([self._value(each, scope) for each in parts])
            case "==" | "!=", (operand, Literal(value=None)) | (Literal(value=None), operand):
                return self._is_null(self._term(operand, scope)) == (node.function == "==")
            case "in", (item, container):
                sought, term = self._value(item, scope), self._term(container, scope)
                has_keys = isinstance(term, _RecordValue) and isinstance(term.value, dict)
                return call(
                    "in", [sought, self._outline(term) if has_keys else self._read(term)], self._budget
                )
            case "size", (operand,):
                return call("size", [self._outline(self._term(operand, scope))], self._budget)
            case function, arguments:
                return call(function, [self._value(each, scope) for each in arguments], self._budget)

    def _is_null(self, term: _Term) -> bool:
        if not isinstance(term, _RecordValue):
            return term is None
        self._reads.parts.append(_RecordValue(term.pointer, None, only_present=term.value is not None))
        return term.value is None

    def _outline(self, term: _Term) -> Any:
        """The value, for a use that depends on its length or its keys and not on its members."""
        if isinstance(term, _RecordValue):
            self._reads.parts.append(_RecordValue(term.pointer, None))
            return term.value
        return term.items if isinstance(term, _Picked) else term

    def _loop(self, node: Loop, scope: _Scope) -> _Term:
        scopes = ({**scope, node.variable: item} for item in self._items(self._term(node.items, scope)))
        match node.function:
            case "all":
                return self._settle(((node.body, each) for each in scopes), by=False, find_all=not scope)
            case "exists":
                return self._settle(((node.body, each) for each in scopes), by=True)
            case "exists_one":
                return sum(self._test(node.body, each) for each in scopes) == 1
            case "filter":
                return _Picked([each[node.variable] for each in scopes if self._test(node.body, each)])
            case _:
                return _Picked([self._term(node.body, each) for each in scopes])

    def _items(self, term: _Term) -> Iterable[_Term]:
        """The items of a list, or the keys of an object."""
        if isinstance(term, _RecordValue) and isinstance(term.value, list) and term.value:
            fields = (_RecordValue(f"{term.pointer}/{index}", item) for index, item in enumerate(term.value))
            return map(self._paid, fields)
        items = self._outline(term)
        if not isinstance(items, list | dict):
            raise EvaluationError(f"it loops over {kind_of(items)}")
        return keys_of(items) if isinstance(items, dict) else items

    def _settle(self, tests: Iterable[tuple[Node, _Scope]], *, by: bool, find_all: bool = False) -> bool:
        """`by` if any test gives it, whatever errors the others meet, as CEL specifies.

        Only the tests that settle the result count as read: `a == b || c` says nothing of `a` when
        `c` made it true. With `find_all`, a finding can name every item that fails.
        """
        reads: dict[bool, list[_Reads]] = {True: [], False: []}
        failure = None
        for node, scope in tests:
            with self._apart() as own:
                try:
                    reads[self._test(node, scope)].append(own)
                except OverBudget:
                    raise
                except EvaluationError as error:
                    failure = failure or (error, own)
            if reads[by] and not find_all:
                break
        if failure and not reads[by]:
            self._reads.parts.append(failure[1])
            raise failure[0]
        self._reads.parts.extend(reads[by] or reads[not by])
        return by if reads[by] else not by


@contextmanager
def _depth_limited() -> Iterator[None]:
    try:
        yield
    except RecursionError as error:
        raise OverBudget("it builds a value that is nested too deeply") from error


def _flatten(reads: _Reads) -> Iterator[_RecordValue]:
    pending: list[_RecordValue | _Reads] = [reads]
    seen = set()
    while pending:
        part = pending.pop()
        if isinstance(part, _RecordValue):
            yield part
        elif part not in seen:
            seen.add(part)
            pending.extend(reversed(part.parts))


def _pointers(fields: Iterable[_RecordValue]) -> tuple[str, ...]:
    distinct = {(each.pointer, id(each.value)): each for each in fields}.values()
    found = (pointer for each in distinct for pointer, _ in pointers.leaves(each.value, each.pointer))
    return tuple(dict.fromkeys(found))


def _select(term: _Term, key: str) -> _Term:
    """An absent field is null, and so is any field of null."""
    if isinstance(term, _RecordValue):
        return _RecordValue(pointers.join(term.pointer, key), _select(term.value, key))
    if isinstance(term, dict):
        return term.get(key)
    if term is None:
        return None
    raise EvaluationError(f"it takes `{key}` from something that is not an object")


def _index(term: _Term, index: Any) -> _Term:
    if isinstance(term, _RecordValue):
        member = _index(term.value, index)
        return _RecordValue(
            pointers.join(term.pointer, index if isinstance(index, str) else int(index)), member
        )
    members: Any = term.items if isinstance(term, _Picked) else term
    found: _Term = members[_key(members, index)]
    return found


def _key(members: Value, index: Any) -> Hashable:
    if isinstance(members, dict) and kind_of(index) & KEY and as_key(index) in members:
        return as_key(index)
    is_position = (
        kind_of(index) is ValueKind.NUMBER and isinstance(members, list) and 0 <= index < len(members)
    )
    if is_position and index == int(index):
        return int(index)
    raise EvaluationError("it asks for an item or a key that is not there")


def _object(parts: list[Value]) -> Value:
    members: dict[Any, Value] = {}
    for written, value in zip(parts[::2], parts[1::2], strict=True):
        key = as_key(written)
        if not isinstance(key, str | int | tuple) or key in members:
            raise EvaluationError(
                "the keys of an object must be different strings, whole numbers or booleans"
            )
        members[key] = value
    return members
