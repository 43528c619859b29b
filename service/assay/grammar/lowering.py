"""Lowers a shape to Lark, which both backends read.

Sending the JSON Schema itself would leave each backend to refuse, ignore or misread its own set of keywords.
In these grammars spacing is fixed, keys come in the author's order, and any field may be `null`, which is
how the model says "not stated".

The backends recurse from rule to rule, so the rules are kept shallow: a wide object is a low tree of rules,
and never a chain with a link for each field.

A closed object with a required `name` and an optional `age` becomes, but for quoting and the rules' names:

    start: "{" "name": r1 r2? "}"
    r1: STRING | null
    r2: ", " "age": r3
    r3: INTEGER | null

In a real grammar `T0` is a terminal, `r1` a rule that is shared by all that have its body, and `s2` the rule
of a shape that holds objects or lists. Each is numbered as it is first needed, so the order of the calls in
this module decides the grammar's bytes.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import assert_never

from assay import jsonvalues
from assay.contracts.outline import written_part
from assay.contracts.schema import Schema
from assay.contracts.shapes import Choice, List, Number, Object, Shape, Text, Variant
from assay.grammar import bounds, fit, spellings, terminals
from assay.grammar.terminals import COMMA, NULL, key, literal
from assay.jsonvalues import Json
from assay.settings import Backend

# Where the author merely didn't forbid other keys, a small model would go on inventing them.
_MAX_UNINVITED_KEYS = 16
# What llguidance's parser holds for each key that may come next.
_ITEMS_PER_KEY = 3
# XGrammar takes quadratic time over the length of a rule.
_MAX_MEMBERS_IN_A_RULE = 32


def lower(schema: Schema, backend: Backend) -> str:
    return Lowering(backend).grammar(written_part(schema))


class Lowering:
    def __init__(self, backend: Backend, *, closed: bool = False) -> None:
        """With `closed`, an object takes other keys only where the author invites them."""
        self.backend = backend
        self._closed = closed
        self._names: dict[str, str] = {}  # Of rules and terminals, by their body.
        self._shapes: dict[Shape, str] = {}  # The name of each one's rule.
        self._pending: list[Shape] = []  # Those whose rule has a name, and no body yet.
        self._enums: dict[tuple[int, ...], list[str]] = {}
        self._rules: dict[str, str] = {}
        self._terminals: dict[str, str] = {}
        self._characters = 0
        self._is_composed = True  # Whether all the text that the grammar forces is in NFC.
        self._pointer = ""  # Of the shape at hand, for messages.

    def grammar(self, record: Shape) -> str:
        """Raises `GrammarTooLarge` rather than give a grammar that could harm a backend."""
        start = self._alternatives(replace(record, variants=[*record.objects]))
        self._rules = {"start": start, **self._rules}
        while self._pending:
            shape = self._pending.pop()
            self._rules[self._shapes[shape]] = self._counted(self._alternatives(shape))
        lines = [f"{name}: {body}" for name, body in (self._rules | self._terminals).items()]
        if self.backend is Backend.LLGUIDANCE and not self._is_composed:
            lines.insert(0, spellings.NO_FORCING)
        grammar = "\n".join([*lines, ""])
        bounds.require_length(len(grammar), self.backend)
        bounds.require_shallow(self._rules)
        return grammar

    def terminal(self, body: str) -> str:
        return self._define("T", body, self._terminals)

    def text(self, text: Text) -> list[str]:
        """The alternatives for a string. A repair's grammar overrides this, `number` and `listed`."""
        if regex := fit.regex_of(text):
            return [self.terminal(regex)]
        return [self.terminal(terminals.NON_EMPTY_STRING if text.min_length else terminals.STRING)]

    def number(self, number: Number) -> list[str]:
        if integers := fit.integers_of(number):
            return self.one_of(integers)
        return [self.terminal(terminals.INTEGER if number.integer else terminals.NUMBER)]

    def listed(self, shape: Shape) -> list[str]:
        """Every value that the shape lists. An enum that many fields refer to is spelt out only once."""
        identity = tuple(id(each) for each in shape.variants if isinstance(each, Choice))
        if identity not in self._enums:
            self._enums[identity] = self.one_of(shape.choices)
        return list(self._enums[identity])

    def one_of(self, values: Sequence[Json]) -> list[str]:
        scalars, containers = [], []
        # A model may have read a value in its other spelling. Without that, it would pick another value.
        for value in (*values, *spellings.other_spellings(values)):
            self._note_literal(value)
            if isinstance(value, dict | list):
                containers.append(literal(value))
            else:
                scalars.append(literal(value))
        # llguidance's parser allows 2,000 alternatives at one place, so scalars share one terminal.
        return [self.terminal(_any_of(scalars)), *containers] if scalars else containers

    def note_forced(self, encoded: str) -> None:
        """The grammar may force the model to write this JSON text, or any part of it."""
        self._is_composed = self._is_composed and spellings.is_composed(encoded)

    def _note_literal(self, value: Json) -> None:
        encoded = jsonvalues.dumps(value)
        bounds.require_literal(encoded, self._pointer)
        self.note_forced(encoded)

    def _define(self, prefix: str, body: str, definitions: dict[str, str]) -> str:
        """The name of a rule or terminal with this body. Equal bodies share one."""
        if body not in self._names:
            self._names[body] = f"{prefix}{len(self._names)}"
            definitions[self._names[body]] = self._counted(body)
        return self._names[body]

    def _counted(self, body: str) -> str:
        """Stop as soon as the grammar is too long, since references can make a small schema a vast one."""
        self._characters += len(body)
        bounds.require_length(self._characters, self.backend)
        return body

    def _rule(self, body: str) -> str:
        return self._define("r", body, self._rules)

    def _value(self, shape: Shape) -> str:
        """The name of the rule for a value of this shape."""
        if shape not in self._shapes:
            if shape.objects or shape.lists:
                # A container may hold itself, so it gets its name now and its body later.
                self._shapes[shape] = f"s{len(self._shapes)}"
                self._pending.append(shape)
            else:
                self._shapes[shape] = self._rule(self._alternatives(shape))
        return self._shapes[shape]

    def _alternatives(self, shape: Shape) -> str:
        outer, self._pointer = self._pointer, shape.pointer
        self._require_narrow(shape)
        alternatives = self.listed(shape)
        for variant in shape.variants:
            alternatives += self._variant(variant)
        self._pointer = outer
        return _any_of(alternatives)

    def _variant(self, variant: Variant) -> list[str]:
        match variant:
            case Choice():
                return []  # Those of a shape are lowered together.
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

    def _require_narrow(self, shape: Shape) -> None:
        """Refuse a union that can start in more ways than llguidance's parser has room for.

        It follows all the branches at once, until a key or a value tells them apart.
        """
        if self.backend is not Backend.LLGUIDANCE:
            return
        branches = len(shape.lists) + sum(isinstance(value, dict | list) for value in shape.choices)
        first_keys = sum(map(_count_first_keys, shape.objects))
        if branches + _ITEMS_PER_KEY * first_keys > bounds.MAX_PARSER_ITEMS:
            most = bounds.MAX_PARSER_ITEMS
            excess = (
                f"This can start in too many ways. The limit is {most // _ITEMS_PER_KEY} first keys over "
                f"all the objects of a union, or {most:,} lists and objects in an enum"
            )
            fix = "Use fewer branches, or give each a required field, such as a tag, as its first."
            raise bounds.GrammarTooLarge(shape.pointer, excess, fix)

    def _list(self, items: List) -> str:
        """For 2 to 5 items of one shape, this gives `"[" item ("," item){1,4} "]"`."""
        fewest, most = fit.item_counts(items)
        # A place for each item of the prefix, and one for the first item after it.
        places: list[str] = []
        for shape in [*items.prefix, items.items][:most]:
            if not shape.variants:  # Nothing can stand here, so the list ends before it.
                break
            value = self._value(shape)
            places.append(f"{COMMA} {value}" if places else value)

        goes_past_prefix = len(places) > len(items.prefix)
        if goes_past_prefix and len(places) != most:
            further = self._rule(f"{COMMA} {self._value(items.items)}")
            at_least = max(0, fewest - len(places))
            at_most = None if most is None else most - len(places)
            places[-1] += " " + _repeated(further, at_least, at_most)

        needed, optional = places[:fewest], places[fewest:]
        if optional:
            needed.append(f"{self._first_few(optional)}?")
        return " ".join(['"["', *needed, '"]"'])

    def _first_few(self, places: list[str]) -> str:
        """A rule for the first of `places`, or the first two, and so on.

        The plain way, `a (b (c d?)?)?`, would be as deep as the list is long. Halving keeps it shallow:
        the first few of a, b, c, d are the first few of a, b, or else `a b` and the first few of c, d.
        """
        if len(places) == 1:
            return self._rule(places[0])
        left, right = _halves(places)
        return self._rule(f"{self._first_few(left)} | {self._in_sequence(left)} {self._first_few(right)}")

    def _object(self, record: Object) -> str:
        """The declared members in the author's order, and then any others."""
        members = {}
        for name, shape in record.fields.items():
            if shape.variants:
                self._note_literal(name)
                value_or_null = self._rule(f"{self._value(shape)} | {NULL}")
                members[name] = f"{key(name)} {value_or_null}"

        other = self._other_member(record)
        others = ""
        if other:
            most = None if record.is_map else _MAX_UNINVITED_KEYS
            others = _repeated(self._rule(f"{COMMA} {other}"), 0, most)

        if written := fit.keys_always_written(record):
            return _in_braces(f"{self._in_order(members, written)} {others}")

        # With no key that is sure to be there, no comma is sure to be either. So the object is empty, or
        # starts with some declared members, or starts with an undeclared one.
        openings = []
        if members:
            openings.append(self._some_of(list(members.values())))
        if other:
            openings.append(other)
        if not openings:
            return _in_braces("")
        content = self._rule(_any_of(f"{opening} {others}" for opening in openings))
        return _in_braces(f"{content}?")

    def _in_order(self, members: dict[str, str], written: frozenset[str]) -> str:
        """The members in order, where those in `written` must be there and the others may.

        An optional member brings its own comma. That follows it until a member is sure to have been written,
        and leads it from then on. If only b is sure, this gives `(a ",")? b ("," c)?`.
        """
        parts = []
        has_begun = False
        for name, member in members.items():
            if name in written:
                parts.append(f"{COMMA} {member}" if has_begun else member)
                has_begun = True
            else:
                parts.append(self._rule(f"{COMMA} {member}" if has_begun else f"{member} {COMMA}") + "?")
        return self._in_sequence(parts)

    def _in_sequence(self, parts: list[str]) -> str:
        """One after another. Many are gathered into rules, and those into rules: three levels hold 32,768."""
        size = _MAX_MEMBERS_IN_A_RULE
        while len(parts) > size:
            parts = [self._rule(" ".join(parts[at : at + size])) for at in range(0, len(parts), size)]
        return " ".join(parts)

    def _some_of(self, members: list[str]) -> str:
        """One or more of `members`, in order, with commas between them.

        The first one that is written is in the left half, or else all are in the right half. For a and b
        that gives `a ("," b)? | b`. Halving keeps the rules shallow.
        """
        if len(members) == 1:
            return members[0]
        left, right = _halves(members)
        later = self._in_sequence([self._rule(f"{COMMA} {member}") + "?" for member in right])
        return self._rule(f"{self._some_of(left)} {self._rule(later)} | {self._some_of(right)}")

    def _other_member(self, record: Object) -> str | None:
        """A member whose key the schema doesn't declare."""
        if not record.extra.variants or (self._closed and not record.is_map):
            return None
        other_key = terminals.KEY
        if record.fields and self.backend is Backend.LLGUIDANCE:
            # A declared key in its other spelling would take the value out of its field.
            declared = [*record.fields, *spellings.other_spellings(record.fields)]
            other_key += f" & ~({_any_of(map(key, declared))})"
        elif not record.is_map:
            # XGrammar can't say "any key but these", so a declared field could slip past its own rule.
            return None
        return self._rule(f"{self.terminal(other_key)} {self._value(record.extra)}")


def _count_first_keys(record: Object) -> int:
    """How many of its declared keys an object may start with."""
    written = fit.keys_always_written(record)
    count = 0
    for name, shape in record.fields.items():
        if shape.variants:
            count += 1
            if name in written:  # No later key can come first.
                break
    return count


def _repeated(symbol: str, fewest: int, most: int | None) -> str:
    """As in `r1{0,16}`, or `r1{0,}` for no limit."""
    upper = "" if most is None else most
    return f"{symbol}{{{fewest},{upper}}}"


def _in_braces(content: str) -> str:
    return f'"{{" {content} "}}"'


def _halves(parts: list[str]) -> tuple[list[str], list[str]]:
    return parts[: len(parts) // 2], parts[len(parts) // 2 :]


def _any_of(alternatives: Iterable[str]) -> str:
    return " | ".join(dict.fromkeys(alternatives))
