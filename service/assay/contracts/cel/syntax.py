"""An expression's text, as a tree."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeAlias

from cel_expr_python import cel  # type: ignore[import-untyped]
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from assay.errors import AssayError

MAX_LENGTH = 4000
LOOPS = ("all", "exists", "exists_one", "filter", "map")

# With macros off, `items.all(i, ...)` arrives as written instead of as an accumulator loop.
_PARSER = cel.NewEnv(config=cel.NewEnvConfigFromYaml("stdlib: {disable_macros: true}"))
_DECIMAL = re.compile(r"(-?)[\s-]*(\d*\.?\d+)(?:[eE]([+-]?\d+))?")
_MAX_DIGITS = 400

# The parser gives its tree as protobuf. These are the field numbers of each message in the CEL
# specification's syntax.proto, and of the google.protobuf.Any that the tree comes in.
_ANY_VALUE = 2
_PARSED_EXPR, _PARSED_SOURCE_INFO = 2, 3
_SOURCE_POSITIONS = 4
_POSITION_ID, _POSITION_OFFSET = 1, 2
_EXPR_ID, _EXPR_CONSTANT, _EXPR_IDENT, _EXPR_SELECT = 2, 3, 4, 5
_EXPR_CALL, _EXPR_LIST, _EXPR_STRUCT = 6, 7, 8
_IDENT_NAME = 1
_SELECT_OPERAND, _SELECT_FIELD = 1, 2
_CALL_TARGET, _CALL_FUNCTION, _CALL_ARGUMENTS = 1, 2, 3
_LIST_ELEMENTS = 1
_STRUCT_MESSAGE_NAME, _STRUCT_ENTRIES = 1, 2
_ENTRY_KEY, _ENTRY_VALUE = 3, 4
_NULL, _BOOL, _INT, _UINT, _DOUBLE, _STRING = 1, 2, 3, 4, 5, 6  # Of a `Constant`.


class BadExpression(AssayError):
    """The expression could never work. The message gives the fix."""


@dataclass(frozen=True, eq=False)
class Literal:
    value: bool | int | Decimal | str | None


@dataclass(frozen=True, eq=False)
class Name:
    name: str


@dataclass(frozen=True, eq=False)
class Select:
    """`operand.key`, or `operand["key"]`."""

    operand: "Node"
    key: str


@dataclass(frozen=True, eq=False)
class FunctionCall:
    """A function, an operator, or the `[]` and `{}` that build lists and objects. `a.f(b)` is `f(a, b)`."""

    function: str
    arguments: tuple["Node", ...]

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset().union(*map(names_in, self.arguments))


@dataclass(frozen=True, eq=False)
class Loop:
    """`items.function(variable, body)`."""

    function: str
    items: "Node"
    variable: str
    body: "Node"

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(self.items) | (names_in(self.body) - {self.variable})


Node: TypeAlias = Literal | Name | Select | FunctionCall | Loop


def names_in(node: Node) -> frozenset[str]:
    """The variables that `node` takes from outside itself."""
    match node:
        case Literal():
            return frozenset()
        case Name():
            return frozenset({node.name})
        case Select():
            return names_in(node.operand)
        case FunctionCall() | Loop():
            return node.names


def parse(source: str) -> Node:
    if len(source) > MAX_LENGTH:
        raise BadExpression(
            f"The expression has {len(source):,} characters and the limit is {MAX_LENGTH:,}. "
            "Split it into several rules, or move long lists to `catalogs`."
        )
    if re.search("[\ud800-\udfff]", source):
        raise BadExpression("The expression holds half of a surrogate pair; remove it.")
    try:
        serialized = _PARSER.compile(source, disable_check=True).serialize()
    except RuntimeError as error:
        raise BadExpression(_explain(str(error))) from error
    parsed = _Protobuf(serialized).child(_ANY_VALUE)
    offsets = {}
    for position in parsed.child(_PARSED_SOURCE_INFO).children(_SOURCE_POSITIONS):
        offsets[position.get(_POSITION_ID)] = position.get(_POSITION_OFFSET, 0)
    return _TreeBuilder(source, offsets).node(parsed.child(_PARSED_EXPR))


def _explain(error: str) -> str:
    if "recursion limit" in error:
        return (
            "The expression is more than 32 levels deep. Split it, or write a long sum as `sum([a, b, c])`."
        )
    found = re.search(r"<input>:(\d+):(\d+): (?:Syntax error: )?(.*?)(?: \[\w+\])?$", error, re.MULTILINE)
    cause = f" at line {found[1]}, column {found[2]}: {found[3]}" if found else ""
    return f"This is not CEL{cause}. Compare with `==`, combine with `&&`, `||` and `!`, and quote strings."


class _Protobuf:
    """A protobuf message read by field number, which spares a dependency on generated classes."""

    def __init__(self, encoded: bytes) -> None:
        self._fields = [(each.field_number, each.data) for each in UnknownFieldSet(Empty.FromString(encoded))]

    def __contains__(self, number: int) -> bool:
        return self.get(number) is not None

    def get(self, number: int, default: object = None) -> Any:
        return next((data for found, data in self._fields if found == number), default)

    def text(self, number: int) -> str:
        return bytes(self.get(number, b"")).decode()

    def child(self, number: int) -> "_Protobuf":
        return _Protobuf(self.get(number, b""))

    def children(self, number: int) -> list["_Protobuf"]:
        return [_Protobuf(data) for found, data in self._fields if found == number]


@dataclass(frozen=True)
class _TreeBuilder:
    """Turns the parser's tree into ours."""

    source: str
    offsets: dict[int, int]
    """Where in `source` each of the parser's nodes starts, by its id."""

    def node(self, expr: _Protobuf) -> Node:
        if _EXPR_CONSTANT in expr:
            return self._literal(expr.child(_EXPR_CONSTANT), self.offsets[expr.get(_EXPR_ID)])
        if _EXPR_IDENT in expr:
            return Name(expr.child(_EXPR_IDENT).text(_IDENT_NAME))
        if _EXPR_SELECT in expr:
            select = expr.child(_EXPR_SELECT)
            return Select(self.node(select.child(_SELECT_OPERAND)), select.text(_SELECT_FIELD))
        if _EXPR_CALL in expr:
            call = expr.child(_EXPR_CALL)
            arguments = call.children(_CALL_TARGET) + call.children(_CALL_ARGUMENTS)  # `a.f(b)` is `f(a, b)`.
            return _call(call.text(_CALL_FUNCTION), tuple(map(self.node, arguments)))
        if _EXPR_LIST in expr:
            elements = expr.child(_EXPR_LIST).children(_LIST_ELEMENTS)
            return FunctionCall("[]", tuple(map(self.node, elements)))
        return self._object(expr.child(_EXPR_STRUCT))

    def _object(self, struct: _Protobuf) -> Node:
        if _STRUCT_MESSAGE_NAME in struct:
            raise BadExpression('Rules have no message types; write an object as `{"key": value}`.')
        keys_and_values = []
        for entry in struct.children(_STRUCT_ENTRIES):
            keys_and_values.append(self.node(entry.child(_ENTRY_KEY)))
            keys_and_values.append(self.node(entry.child(_ENTRY_VALUE)))
        return FunctionCall("{}", tuple(keys_and_values))

    def _literal(self, constant: _Protobuf, offset: int) -> Literal:
        if _NULL in constant:
            return Literal(None)
        if _BOOL in constant:
            return Literal(bool(constant.get(_BOOL)))
        if _INT in constant:
            # Protobuf gives the 64 bits without their sign.
            return Literal(int.from_bytes(constant.get(_INT).to_bytes(8), signed=True))
        if _UINT in constant:
            return Literal(constant.get(_UINT))
        if _DOUBLE in constant:
            return Literal(self._decimal(offset))
        if _STRING in constant:
            return Literal(constant.text(_STRING))
        raise BadExpression("Records hold no bytes; remove the `b` before the string.")

    def _decimal(self, offset: int) -> Decimal:
        """The number as it was written. The parser has already rounded its own copy to a double."""
        found = _DECIMAL.match(self.source, offset)
        if found is None:
            raise BadExpression("A number can't be read; write it plainly, such as `-12.50`.")
        sign, digits, exponent = found.groups("0")
        if len(digits) + abs(int(exponent)) > _MAX_DIGITS:
            raise BadExpression(
                f"The number {found[0][:24]} is out of range; use at most {_MAX_DIGITS} digits."
            )
        return Decimal(f"{sign}{digits}e{exponent}")


def _call(function: str, arguments: tuple[Node, ...]) -> Node:
    """The node for what the parser gives as a call, which includes operators, loops and `has`."""
    match function, arguments:
        case "_[_]", (operand, Literal(value=str(key))):
            return Select(operand, key)
        case "map", (items, Name(name=variable), condition, body):
            return Loop("map", Loop("filter", items, variable, condition), variable, body)
        case _, (items, Name(name=variable), body) if function in LOOPS:
            return Loop(function, items, variable, body)
        case _ if function in LOOPS:
            raise BadExpression(f"Give `{function}` a name for each item: `data.items.{function}(i, ...)`.")
        case "has", (Select() as field,):
            return FunctionCall("!=", (field, Literal(None)))
        case "has", _:
            raise BadExpression("`has` takes one field, such as `has(data.total)`.")
        case "-_", _:
            return FunctionCall("-", (Literal(0), *arguments))
        case "_[_]", _:
            return FunctionCall("[i]", arguments)
        case _ if function.isidentifier():
            return FunctionCall(function, arguments)
        case _:
            # The parser spells operators `_+_`, `!_` and `@in`.
            return FunctionCall(re.sub("[_@]", "", function), arguments)
