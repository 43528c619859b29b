"""Every operator and function, with the kinds of value that it takes and gives."""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from assay.contracts.cel import conversions, helpers
from assay.contracts.cel.budget import Budget
from assay.contracts.cel.values import ANY, KEY, EvaluationError, Value, ValueKind, as_key, kind_of

NUMBER, STRING, BOOLEAN = ValueKind.NUMBER, ValueKind.STRING, ValueKind.BOOLEAN
LIST, OBJECT = ValueKind.LIST, ValueKind.OBJECT
TIMESTAMP, DURATION = ValueKind.TIMESTAMP, ValueKind.DURATION


@dataclass(frozen=True)
class Overload:
    parameters: tuple[ValueKind, ...]
    result: ValueKind
    apply: Callable[..., Any]
    """Takes the budget, then the arguments."""

    def accepts(self, kinds: Sequence[ValueKind]) -> bool:
        return len(kinds) == len(self.parameters) and all(map(operator.and_, kinds, self.parameters))


def _paid(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function whose cost is the size of its arguments."""

    def apply(budget: Budget, *arguments: Value) -> Any:
        for argument in arguments:
            budget.spend_on(argument)
        return function(*arguments)

    return apply


def _exact(function: Callable[..., Any]) -> Callable[..., Any]:
    """Decimals round to their context's precision; fractions never round."""
    return _paid(lambda *numbers: function(*map(Fraction, numbers)))


def _affix(test: Callable[[str, str], bool]) -> Callable[..., Any]:
    """It reads no more of the text than the affix is long."""

    def apply(budget: Budget, text: str, affix: str) -> bool:
        budget.spend_on(affix)
        return test(text, affix)

    return apply


def _ordering(compare: Callable[[Any, Any], Any]) -> list[Overload]:
    ordered = NUMBER | STRING | BOOLEAN | TIMESTAMP | DURATION
    return [Overload((kind, kind), BOOLEAN, _paid(compare)) for kind in ordered]


def _unchanged(kind: ValueKind) -> Overload:
    """A conversion to the kind that the value has already."""
    return Overload((kind,), kind, lambda _, value: value)


FUNCTIONS: dict[str, list[Overload]] = {
    "+": [
        Overload((NUMBER, NUMBER), NUMBER, _exact(operator.add)),
        Overload((STRING, STRING), STRING, _paid(operator.add)),
        Overload((LIST, LIST), LIST, _paid(operator.add)),
        Overload((TIMESTAMP, DURATION), TIMESTAMP, _paid(operator.add)),
        Overload((DURATION, TIMESTAMP), TIMESTAMP, _paid(operator.add)),
        Overload((DURATION, DURATION), DURATION, _paid(operator.add)),
    ],
    "-": [
        Overload((NUMBER, NUMBER), NUMBER, _exact(operator.sub)),
        Overload((TIMESTAMP, TIMESTAMP), DURATION, _paid(operator.sub)),
        Overload((TIMESTAMP, DURATION), TIMESTAMP, _paid(operator.sub)),
        Overload((DURATION, DURATION), DURATION, _paid(operator.sub)),
    ],
    "*": [Overload((NUMBER, NUMBER), NUMBER, _exact(operator.mul))],
    "/": [Overload((NUMBER, NUMBER), NUMBER, _paid(helpers.divide))],
    "%": [Overload((NUMBER, NUMBER), NUMBER, _paid(helpers.remainder))],
    "!": [Overload((BOOLEAN,), BOOLEAN, _paid(operator.not_))],
    "==": [Overload((ANY, ANY), BOOLEAN, helpers.equal)],
    "!=": [Overload((ANY, ANY), BOOLEAN, lambda *arguments: not helpers.equal(*arguments))],
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
    "in": [
        Overload((ANY, LIST), BOOLEAN, helpers.is_in),
        Overload((KEY | ValueKind.NULL, OBJECT), BOOLEAN, lambda _, key, members: as_key(key) in members),
    ],
    "size": [Overload((STRING | LIST | OBJECT,), NUMBER, lambda _, value: len(value))],
    "sum": [Overload((LIST,), NUMBER, helpers.add_up)],
    "min": [Overload((LIST,), NUMBER | ValueKind.NULL, helpers.least)],
    "max": [Overload((LIST,), NUMBER | ValueKind.NULL, helpers.greatest)],
    "unique": [Overload((LIST,), BOOLEAN, _paid(helpers.unique))],
    "abs": [Overload((NUMBER,), NUMBER, _exact(abs))],
    "approx": [Overload((NUMBER, NUMBER, NUMBER), BOOLEAN, _paid(helpers.approx))],
    "round": [
        Overload((NUMBER,), NUMBER, _paid(helpers.round_half_up)),
        Overload((NUMBER, NUMBER), NUMBER, _paid(helpers.round_half_up)),
    ],
    "lower": [Overload((STRING,), STRING, _paid(str.lower))],
    "upper": [Overload((STRING,), STRING, _paid(str.upper))],
    "trim": [Overload((STRING,), STRING, _paid(str.strip))],
    "substring": [Overload((STRING, NUMBER, NUMBER), STRING, _paid(helpers.substring))],
    "contains": [Overload((STRING, STRING), BOOLEAN, helpers.contains)],
    "startsWith": [Overload((STRING, STRING), BOOLEAN, _affix(str.startswith))],
    "endsWith": [Overload((STRING, STRING), BOOLEAN, _affix(str.endswith))],
    "matches": [Overload((STRING, STRING), BOOLEAN, helpers.matches)],
    "has_token": [Overload((STRING, STRING), BOOLEAN, helpers.has_token)],
    "valid_id": [Overload((STRING, STRING), BOOLEAN, helpers.valid_id)],
    "int": [
        Overload((NUMBER,), NUMBER, _paid(math.trunc)),
        Overload((STRING,), NUMBER, _paid(conversions.to_integer)),
        Overload((TIMESTAMP,), NUMBER, _paid(conversions.to_unix_time)),
    ],
    "double": [_unchanged(NUMBER), Overload((STRING,), NUMBER, _paid(conversions.to_number))],
    "bool": [_unchanged(BOOLEAN), Overload((STRING,), BOOLEAN, _paid(conversions.to_boolean))],
    "string": [
        Overload((NUMBER | STRING | BOOLEAN | TIMESTAMP | DURATION,), STRING, _paid(conversions.to_text))
    ],
    "timestamp": [
        _unchanged(TIMESTAMP),
        Overload((STRING,), TIMESTAMP, _paid(conversions.to_timestamp)),
        Overload((NUMBER,), TIMESTAMP, _paid(conversions.from_unix_time)),
    ],
    "duration": [_unchanged(DURATION), Overload((STRING,), DURATION, _paid(conversions.to_duration))],
}


def call(function: str, arguments: list[Value], budget: Budget) -> Value:
    kinds = tuple(map(kind_of, arguments))
    try:
        result: Value = _overload(function, kinds).apply(budget, *arguments)
    except (OverflowError, UnicodeError) as error:
        raise EvaluationError(f"`{function}` was given a value that is out of range") from error
    return result


@cache
def _overload(function: str, kinds: tuple[ValueKind, ...]) -> Overload:
    for overload in FUNCTIONS[function]:
        if overload.accepts(kinds):
            return overload
    raise EvaluationError(f"`{function}` was given {' and '.join(map(str, kinds))}")
