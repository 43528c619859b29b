"""Lowers a shape to Lark, which both backends read.

Sending the JSON Schema itself would leave each backend to refuse, ignore or misread its own set of keywords.
In these grammars spacing is fixed, keys come in the author's order, and any field may be `null`, which is
how the model says "not stated".
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import assert_never

from assay.contracts.schema import Schema
from assay.contracts.shapes import Choice, List, Number, Object, Shape, Text, Variant
from assay.grammar import fit, terminals
from assay.grammar.terminals import COMMA, NULL, key, literal
from assay.settings import Backend

# Where the author merely didn't forbid other keys, a small model would go on inventing them.
_MAX_UNINVITED_KEYS = 16


def lower(schema: Schema, backend: Backend) -> str:
    return Lowering(backend).grammar(written_part(schema).objects)


@lru_cache(maxsize=256)
def written_part(schema: Schema) -> Shape:
    """The record without the fields that the service fills in."""
    return replace(schema.shape, variants=[_without(each, schema.given) for each in schema.shape.objects])


def _without(record: Object, names: frozenset[str]) -> Object:
    nothing = Shape(pointer="")
    fields = {name: nothing if name in names else shape for name, shape in record.fields.items()}
    return replace(record, fields=fields)


class Lowering:
    def __init__(self, backend: Backend, *, closed: bool = False) -> None:
        """With `closed`, an object takes other keys only where the author invites them."""
        self.backend = backend
        self._closed = closed
        self._names: dict[str, str] = {}
        self._shapes: dict[Shape, str] = {}
        self._pending: list[Shape] = []
        self._lines: list[str] = []

    def grammar(self, records: list[Object]) -> str:
        start = _any_of(map(self._object, records))
        while self._pending:
            shape = self._pending.pop()
            self._lines.append(f"{self._shapes[shape]}: {_any_of(self._alternatives(shape))}")
        return "\n".join([f"start: {start}", *self._lines, ""])

    def terminal(self, body: str) -> str:
        return self._define("T", body)

    def text(self, text: Text) -> list[str]:
        plain = terminals.NON_EMPTY_STRING if text.min_length else terminals.STRING
        return [self.terminal(fit.pattern_of(text) or terminals.FORMATS.get(text.format or "", plain))]

    def number(self, number: Number) -> list[str]:
        if integers := fit.integers_of(number):
            return [literal(each) for each in integers]
        return [self.terminal(terminals.INTEGER if number.integer else terminals.NUMBER)]

    def _define(self, prefix: str, body: str) -> str:
        """The name of a rule or terminal with this body. Equal bodies share one."""
        if body not in self._names:
            self._names[body] = f"{prefix}{len(self._names)}"
            self._lines.append(f"{self._names[body]}: {body}")
        return self._names[body]

    def _rule(self, body: str) -> str:
        return self._define("r", body)

    def _value(self, shape: Shape) -> str:
        if not (shape.objects or shape.lists):
            return self._rule(_any_of(self._alternatives(shape)))
        # A container may hold itself, so it gets its name now and its body later.
        if shape not in self._shapes:
            self._shapes[shape] = f"s{len(self._shapes)}"
            self._pending.append(shape)
        return self._shapes[shape]

    def _alternatives(self, shape: Shape) -> Iterator[str]:
        for variant in shape.variants:
            yield from self._variant(variant)

    def _variant(self, variant: Variant) -> list[str]:
        match variant:
            case Choice():
                return self.choice(variant)
            case Text():
                return self.text(variant)
            case Number():
                return self.number(variant)
            case List():
                return [self._list(variant)]
            case Object():
                return [self._object(variant)]
            case _:
                assert_never(variant)

    def choice(self, choice: Choice) -> list[str]:
        # llguidance's parser allows 2,000 alternatives at one place, so scalars share one terminal.
        scalars = [literal(value) for value in choice.values if not isinstance(value, dict | list)]
        others = [literal(value) for value in choice.values if isinstance(value, dict | list)]
        return [self.terminal(_any_of(scalars)), *others] if scalars else others

    def _list(self, items: List) -> str:
        fewest, most = fit.item_counts(items)
        prefix = [*items.prefix, items.items][: None if most is None else most]
        writable = next((index for index, shape in enumerate(prefix) if not shape.variants), len(prefix))
        rest = ""
        if writable > len(items.prefix):
            left = "" if most is None else most - writable
            rest = (
                f"({COMMA} {self._value(items.items)}){{{max(0, fewest - writable)},{left}}}"
                if left != 0
                else ""
            )
        for index in reversed(range(writable)):
            item = f"{COMMA if index else ''} {self._value(prefix[index])} {rest}".strip()
            rest = self._rule(item) + ("" if index < fewest else "?")
        return f'"[" {rest} "]"'

    def _object(self, record: Object) -> str:
        """Built from the last field back: `first` starts with no comma, and `later` with one."""
        other = self._other_member(record)
        most = None if record.is_map else _MAX_UNINVITED_KEYS
        later = f"({COMMA} {other}){{0,{most or ''}}}" if other else ""
        first = self._rule(f"{other} {later}") if other else ""
        may_be_empty = True
        for name, shape in reversed(list(record.fields.items())):
            if not shape.variants:
                continue
            member = self._rule(f"{key(name)} ({self._value(shape)} | {NULL})")
            if name in record.required:
                first, may_be_empty = self._rule(f"{member} {later}"), False
                later = f"{COMMA} {first}"
            else:
                first = self._rule(_any_of(filter(None, [f"{member} {later}", first])))
                later = self._rule(f"({COMMA} {member})? {later}")
        return f'"{{" {first}{"?" if first and may_be_empty else ""} "}}"'

    def _other_member(self, record: Object) -> str | None:
        """A member whose key the schema doesn't declare."""
        if not record.extra.variants or (self._closed and not record.is_map):
            return None
        other_key = terminals.KEY
        if record.fields and self.backend is Backend.LLGUIDANCE:
            other_key += f" & ~({_any_of(map(key, record.fields))})"
        elif not record.is_map:
            # XGrammar can't say "any key but these", so a declared field could slip past its own rule.
            return None
        return self._rule(f"{self.terminal(other_key)} {self._value(record.extra)}")


def _any_of(alternatives: Iterable[str]) -> str:
    return " | ".join(dict.fromkeys(alternatives))
