"""Refuses an expression that no record could satisfy as its author meant, and says how to mend it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from assay.contracts.cel import conversions, helpers, types
from assay.contracts.cel.budget import MAX_STEPS, Budget, OverBudget
from assay.contracts.cel.functions import FUNCTIONS
from assay.contracts.cel.hints import suggest
from assay.contracts.cel.syntax import LOOPS, BadExpression, FunctionCall, Literal, Loop, Name, Node, Select
from assay.contracts.cel.types import UNKNOWN, Type
from assay.contracts.cel.values import KEY, EvaluationError, ValueKind, kind_of

MAX_LOOP_DEPTH = 3

_BOOLEAN = Type(ValueKind.BOOLEAN)
_PARSERS: dict[str, Callable[[str], object]] = {
    "timestamp": conversions.to_timestamp,
    "duration": conversions.to_duration,
}


@dataclass(frozen=True)
class TypeChecker:
    variables: Mapping[str, Type]
    loop_depth: int = 0
    budget: Budget = field(default_factory=lambda: Budget(MAX_STEPS))
    """For compiling the patterns of all the expressions that it checks."""

    def require_condition(self, node: Node) -> None:
        kinds = self.type_of(node).kinds
        if not kinds & ValueKind.BOOLEAN:
            raise BadExpression(
                f"{_quoted(node)} is {_stated(kinds)}, where true or false is needed. "
                "Compare it with something, as in `data.total > 0` or `data.total != null`."
            )

    def type_of(self, node: Node) -> Type:
        match node:
            case Literal():
                return Type(kind_of(node.value))
            case Name():
                return self._variable(node.name)
            case Select():
                return self._field(node)
            case FunctionCall():
                return self._call(node)
            case Loop():
                return self._loop(node)

    def _variable(self, name: str) -> Type:
        if name in self.variables:
            return self.variables[name]
        if name in self.variables["data"].fields():
            raise BadExpression(f"`{name}` is not a variable. Did you mean `data.{name}`?")
        raise BadExpression(f"`{name}` is not a variable. {suggest(name, [*self.variables, 'null'])}")

    def _field(self, node: Select) -> Type:
        owner = self.type_of(node.operand)
        if not owner.kinds & ValueKind.OBJECT:
            is_list = owner.kinds & ValueKind.LIST
            fix = f"Use a loop, such as `.map(i, i.{node.key})`." if is_list else "Remove it."
            raise BadExpression(
                f"{_quoted(node.operand)} is {_stated(owner.kinds)}, so it has no field `{node.key}`. {fix}"
            )
        member = owner.member(node.key)
        if member is None:
            fix = suggest(node.key, owner.fields()) or "Declare it in the contract."
            raise BadExpression(f"{_quoted(node.operand)} has no field `{node.key}`. {fix}")
        return member

    def _loop(self, node: Loop) -> Type:
        items = self.type_of(node.items)
        if not items.kinds & (ValueKind.LIST | ValueKind.OBJECT):
            raise BadExpression(
                f"{_quoted(node.items)} is {_stated(items.kinds)}; loop over a list or an object."
            )
        if self.loop_depth == MAX_LOOP_DEPTH:
            raise BadExpression(
                f"Loops are nested more than {MAX_LOOP_DEPTH} deep, which costs too much. "
                "Use `in`, `unique` or `sum` for the inner one, or write a Python rule."
            )
        # The loop's variable is each item of a list, or each key of an object.
        variable_types = []
        if items.kinds & ValueKind.LIST:
            variable_types.append(items.item)
        if items.kinds & ValueKind.OBJECT:
            variable_types.append(Type(items.keys))
        item = types.either(variable_types)
        inner = replace(
            self, variables={**self.variables, node.variable: item}, loop_depth=self.loop_depth + 1
        )
        if node.function == "map":
            return types.list_of(inner.type_of(node.body))
        inner.require_condition(node.body)
        return types.list_of(item) if node.function == "filter" else _BOOLEAN

    def _call(self, node: FunctionCall) -> Type:
        match node.function, node.arguments:
            case "&&" | "||", operands:
                for operand in operands:
                    self.require_condition(operand)
                return _BOOLEAN
            case "?:", (condition, *branches):
                self.require_condition(condition)
                return types.either([self.type_of(each) for each in branches])
            case "[i]", (container, index):
                return self._item(container, index)
            case "[]", items:
                return types.list_of(types.either([self.type_of(each) for each in items] or [UNKNOWN]))
            case "{}", parts:
                return self._object(parts)
            case _:
                return self._function(node)

    def _object(self, parts: tuple[Node, ...]) -> Type:
        """`parts` are keys and values in turn."""
        keys = [self.type_of(part) for part in parts][::2]
        if not all(each.kinds & KEY for each in keys):
            raise BadExpression("The keys of an object are strings, whole numbers or booleans.")
        key_kinds = types.either(keys).kinds & KEY
        return Type(ValueKind.OBJECT, keys=key_kinds or KEY)  # `{}` has no keys to go by.

    def _item(self, container: Node, index: Node) -> Type:
        owner, key = self.type_of(container), self.type_of(index)
        by_position = owner.kinds & ValueKind.LIST and key.kinds & ValueKind.NUMBER
        by_key = owner.kinds & ValueKind.OBJECT and key.kinds & owner.keys
        if not (by_position or by_key):
            raise BadExpression(
                f"{_quoted(container)} is {_stated(owner.kinds)} and its index is {_stated(key.kinds)}. "
                f"Index a list with a number, or an object with a {owner.keys}."
            )
        return owner.item

    def _function(self, node: FunctionCall) -> Type:
        if node.function not in FUNCTIONS:
            names = [name for name in (*FUNCTIONS, *LOOPS, "has") if name.isidentifier() and name != "in"]
            raise BadExpression(f"There is no function `{node.function}`. {suggest(node.function, names)}")
        arguments = [self.type_of(each) for each in node.arguments]
        kinds = [each.kinds for each in arguments]
        results = [Type(each.result) for each in FUNCTIONS[node.function] if each.accepts(kinds)]
        if not results:
            raise BadExpression(_misuse(node.function, kinds))
        _check_operands(node.function, arguments)
        _check_literals(node, self.budget)
        _check_choices(node, arguments)
        if node.function == "+" and [each.kinds for each in results] == [ValueKind.LIST]:
            return types.list_of(types.either([each.item for each in arguments]))
        return types.either(results)


def _misuse(function: str, kinds: list[ValueKind]) -> str:
    """The message for a function that was given kinds of value that it doesn't take."""
    given = f"`{function}` can't take ({', '.join(map(_stated, kinds))})."
    if function == "in" and kinds[1] & ValueKind.STRING:
        return f"{given} To search text, write `has_token(text, token)` or `text.contains(part)`."
    if function == "contains" and kinds and kinds[0] & ValueKind.LIST:
        return f"{given} To search a list, write `item in list`."
    signatures = []
    for overload in FUNCTIONS[function]:
        signatures.append(f"({', '.join(map(str, overload.parameters))})")
    takes = " or ".join(signatures)
    message = f"{given} It takes {takes}."
    if "number" in takes and any(each & ValueKind.STRING for each in kinds):
        message += " `double(x)` reads a number from a string."
    return message


def _check_operands(function: str, arguments: list[Type]) -> None:
    match function, arguments:
        case "==" | "!=", [left, right]:
            _require_comparable(left.kinds, right.kinds)
        case "in", [left, right] if not right.kinds & ValueKind.OBJECT:
            _require_comparable(left.kinds, right.item.kinds)
        case "in", [left, right] if not right.kinds & ValueKind.LIST:
            _require_comparable(left.kinds, right.keys)
        case "sum" | "min" | "max", [items] if not items.item.kinds & ValueKind.NUMBER:
            raise BadExpression(
                f"`{function}` takes a list of numbers, and each item here is {_stated(items.item.kinds)}. "
                f"Pick the numbers out, as in `{function}(data.items.map(i, i.amount))`."
            )


def _require_comparable(left: ValueKind, right: ValueKind) -> None:
    if ValueKind.NULL in (left, right):  # Anything may be compared with `null`.
        return
    shared_kinds = left & right & ~ValueKind.NULL
    if not shared_kinds:
        raise BadExpression(
            f"One side is {_stated(left)} and the other is {_stated(right)}, so they are never equal. "
            "Check the quotes, or convert with `string(x)`, `double(x)` or `timestamp(x)`."
        )


def _check_choices(node: FunctionCall, arguments: list[Type]) -> None:
    """A misspelt enum member in `when` would otherwise switch its rule off unnoticed."""
    match node.function, node.arguments:
        case "in", (_, FunctionCall("[]", others)):  # data.status in ["paid", "due"]
            choices = arguments[0].choices
        case "in", (item, _):  # "urgent" in data.tags
            choices, others = arguments[1].item.choices, (item,)
        case "==" | "!=", others:  # data.status == "paid"
            choices = arguments[0].choices or arguments[1].choices
        case _:
            return
    if not choices:
        return
    for other in others:
        if isinstance(other, Literal) and isinstance(other.value, str) and other.value not in choices:
            raise BadExpression(
                f"The schema never allows `{other.value}` here. {suggest(other.value, choices)}"
            )


def _check_literals(node: FunctionCall, budget: Budget) -> None:
    match node.function, node.arguments:
        case "valid_id", (Literal(value=str(kind)), _) if kind not in helpers.id_kinds():
            fix = suggest(kind, helpers.id_kinds())
            raise BadExpression(f"`valid_id` knows no kind `{kind}`, which is its first argument. {fix}")
        case "matches", (_, Literal(value=str(pattern))):
            try:
                helpers.matches(budget, "", pattern)
            except OverBudget as error:
                raise BadExpression(
                    f"With this one, compiling the patterns takes over {MAX_STEPS:,} steps, which is the "
                    "limit. In place of a count such as `{1,200}`, use `+` and `size`."
                ) from error
            except EvaluationError as error:
                raise BadExpression(f"`matches` can't read `{pattern}`: {error}.") from error
        case "timestamp" | "duration", (Literal(value=str(text)),):
            try:
                _PARSERS[node.function](text)
            except EvaluationError as error:
                raise BadExpression(f"`{node.function}` can't read `{text}`: {error}.") from error


def _stated(kinds: ValueKind) -> str:
    """The kinds in words. Any field may be null, so that goes unsaid unless it is the only one."""
    return str(kinds & ~ValueKind.NULL or kinds)


def _quoted(node: Node) -> str:
    path = _path(node)
    return f"`{path}`" if path else "The value"


def _path(node: Node) -> str:
    match node:
        case Name():
            return node.name
        case Select() if owner := _path(node.operand):
            return f"{owner}.{node.key}"
        case FunctionCall("[i]", (container, _)) if owner := _path(container):
            return f"{owner}[…]"
        case _:
            return ""
