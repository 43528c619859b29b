"""Computes an expression, and notes which of the record's values decided the result.

Those values are what a failed rule points at, for the reviewer and for a repair. So a value of the record
travels with its pointer, and counts as *read* only once something is computed from it. When
`data.items.all(i, i.amount > 0)` is false, only the amounts that aren't positive were read.
"""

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
    """Once the items have been read: their values, and what that read."""


@dataclass(frozen=True, eq=False, slots=True)
class Comparison:
    """What the two sides of a comparison came to."""

    left: Value
    right: Value


@dataclass(eq=False, slots=True)
class _Reads:
    """The values that were read. It is a tree, so what a loop reads on every pass is shared, not copied."""

    parts: list["_RecordValue | Comparison | _Reads"] = field(default_factory=list)


_Term: TypeAlias = Value | _RecordValue | _Picked
"""What a node gives: a plain value, or one that is yet to be read."""
_Scope: TypeAlias = Mapping[str, _Term]
"""The variables of the loops that a node is in."""


class Evaluator:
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
        return _pointers(self._record_values())

    def pointers_tested(self) -> tuple[str, ...]:
        """Those read, but for any that could have been anything except null."""
        return _pointers(each for each in self._record_values() if not each.only_present)

    def false_comparisons(self) -> list[Comparison]:
        """Those that the result rests on, but for any whose sides are just fields and literals."""
        return [each for each in _flatten(self._reads) if isinstance(each, Comparison)]

    def _record_values(self) -> Iterator[_RecordValue]:
        return (each for each in _flatten(self._reads) if isinstance(each, _RecordValue))

    def _value(self, node: Node, scope: _Scope) -> Value:
        value: Value = self._read(self._term(node, scope))
        return value

    def _test(self, node: Node, scope: _Scope) -> bool:
        value = self._value(node, scope)
        if not isinstance(value, bool):
            raise EvaluationError(f"a condition is {kind_of(value)}, not true or false")
        return value

    def _read(self, term: _Term) -> Any:
        """The term's plain value. Any values of the record in it are noted as read."""
        if isinstance(term, _RecordValue):
            self._reads.parts.append(term)
            return term.value
        if not isinstance(term, _Picked):
            return term
        if term.values is None:
            self._budget.spend(len(term.items))
            with self._separate_reads() as reads:
                term.values = [self._read(item) for item in term.items], reads
        values, reads = term.values
        self._reads.parts.append(reads)
        return values

    @contextmanager
    def _separate_reads(self) -> Iterator[_Reads]:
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
        """The term, once its pointer is paid for. That is as long as its keys, and may stay in memory."""
        if isinstance(term, _RecordValue):
            self._budget.spend(len(term.pointer) // _POINTER_CHARACTERS_PER_STEP)
        return term

    def _invariant(self, node: Node) -> _Term:
        """A part of a loop that uses no loop variable, such as `lower(document)`, is computed once."""
        if node not in self._invariants:
            with self._separate_reads() as reads:
                self._invariants[node] = self._term(node, {}), reads
        term, reads = self._invariants[node]
        self._reads.parts.append(reads)
        return term

    def _call(self, node: FunctionCall, scope: _Scope) -> _Term:
        match node.function, node.arguments:
            case "&&" | "||", operands:
                return self._settle(((each, scope) for each in operands), decided_by=node.function == "||")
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
                # In an object, `in` looks at the keys alone.
                has_keys = isinstance(term, _RecordValue) and isinstance(term.value, dict)
                members = self._outline(term) if has_keys else self._read(term)
                return call("in", [sought, members], self._budget)
            case "size", (operand,):
                return call("size", [self._outline(self._term(operand, scope))], self._budget)
            case "==" | "!=" | "<" | "<=" | ">" | ">=" | "approx", _:
                return self._compare(node, scope)
            case function, arguments:
                return call(function, [self._value(each, scope) for each in arguments], self._budget)

    def _compare(self, node: FunctionCall, scope: _Scope) -> Value:
        values, says_more = [], False
        for argument in node.arguments:
            term = self._term(argument, scope)
            values.append(self._read(term))
            says_more = says_more or not (isinstance(term, _RecordValue) or isinstance(argument, Literal))
        result = call(node.function, values, self._budget)
        if says_more and not result:
            self._reads.parts.append(Comparison(values[0], values[1]))
        return result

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
                tests = ((node.body, each) for each in scopes)
                # Only the outermost loop goes on after a failure, to name every item that fails.
                return self._settle(tests, decided_by=False, find_all=not scope)
            case "exists":
                tests = ((node.body, each) for each in scopes)
                return self._settle(tests, decided_by=True)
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

    def _settle(
        self, tests: Iterable[tuple[Node, _Scope]], *, decided_by: bool, find_all: bool = False
    ) -> bool:
        """`||` and `exists` are decided by any test that is true, and `&&` and `all` by any that is false.

        One deciding test gives the result whatever errors the others meet, as CEL specifies. Only the
        deciding tests count as read: `a == b || c` says nothing of `a` when `c` made it true. With
        `find_all`, the tests after the first deciding one are run too.
        """
        deciding: list[_Reads] = []
        others: list[_Reads] = []
        first_failure = None
        for node, scope in tests:
            with self._separate_reads() as reads:
                try:
                    if self._test(node, scope) == decided_by:
                        deciding.append(reads)
                    else:
                        others.append(reads)
                except OverBudget:
                    raise
                except EvaluationError as error:
                    first_failure = first_failure or (error, reads)
            if deciding and not find_all:
                break
        if deciding:
            self._reads.parts.extend(deciding)
            return decided_by
        if first_failure:
            failure, reads = first_failure
            self._reads.parts.append(reads)
            raise failure
        self._reads.parts.extend(others)
        return not decided_by


@contextmanager
def _depth_limited() -> Iterator[None]:
    try:
        yield
    except RecursionError as error:
        raise OverBudget("it builds a value that is nested too deeply") from error


def _flatten(reads: _Reads) -> Iterator[_RecordValue | Comparison]:
    pending: list[_RecordValue | Comparison | _Reads] = [reads]
    seen = set()
    while pending:
        part = pending.pop()
        if not isinstance(part, _Reads):
            yield part
        elif part not in seen:
            seen.add(part)
            pending.extend(reversed(part.parts))


def _pointers(read: Iterable[_RecordValue]) -> tuple[str, ...]:
    """The pointer of every scalar in the values that were read, each once."""
    # A loop may read one large value on every pass, so repeats are dropped before their leaves are listed.
    distinct = {(each.pointer, id(each.value)): each for each in read}
    found: dict[str, None] = {}
    for each in distinct.values():
        for pointer, _ in pointers.leaves(each.value, each.pointer):
            found[pointer] = None
    return tuple(found)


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
    """`term[index]`. Unlike a field, an item that is absent is an error."""
    if isinstance(term, _RecordValue):
        member = _index(term.value, index)
        step = index if isinstance(index, str) else int(index)
        return _RecordValue(pointers.join(term.pointer, step), member)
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
