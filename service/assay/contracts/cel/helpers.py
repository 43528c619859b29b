"""The functions that rules call, where Python has no operator for the job."""

import math
import re
import unicodedata
from collections.abc import Hashable
from fractions import Fraction
from functools import cache
from typing import Any

import re2  # type: ignore[import-untyped]
import regex
from stdnum.util import get_number_modules

from assay.contracts.cel.budget import Budget
from assay.contracts.cel.values import EvaluationError, Number, Value, ValueKind, identity, kind_of

_MAX_PLACES = 100
_MAX_ID_LENGTH = 200
_STEPS_PER_ID = 10
_CHARACTERS_PER_NEAR_MISS = 1000
_STEPS_PER_REFUSED_PATTERN = 10_000  # RE2 may fill its memory limit before it gives up.

# In scripts written without spaces, a neighbouring letter does not continue the token.
_LETTER = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]"
# Each matches at a position that is inside a longer word or identifier, where no token starts or ends.
_INSIDE_WORD = regex.compile(rf"(?<={_LETTER}){_LETTER}", regex.V1)
_INSIDE_IDENTIFIER = regex.compile(
    rf"(?<={_LETTER})-?{_LETTER}"  # Between two letters, or before the hyphen of `A-B`.
    rf"|(?<={_LETTER}-){_LETTER}"  # After that hyphen.
    r"|(?<=\d)[.,]\d|(?<=\d[.,])\d",  # On either side of the point of `7.5`.
    regex.V1,
)


def divide(left: Number, right: Number) -> Fraction:
    if right == 0:
        raise EvaluationError("it divides by zero")
    return Fraction(left) / Fraction(right)


def remainder(left: Number, right: Number) -> Fraction:
    """It has the sign of `left`, as CEL specifies."""
    return Fraction(left) - math.trunc(divide(left, right)) * Fraction(right)


def add_up(budget: Budget, items: list[Any]) -> Fraction:
    total = Fraction(0)
    for item in _numbers(budget, items):
        budget.spend_on(total)
        total += Fraction(item)
    return total


def least(budget: Budget, items: list[Any]) -> Number | None:
    return min(_numbers(budget, items), default=None)


def greatest(budget: Budget, items: list[Any]) -> Number | None:
    return max(_numbers(budget, items), default=None)


def _numbers(budget: Budget, items: list[Any]) -> list[Number]:
    for item in items:
        if kind_of(item) is not ValueKind.NUMBER:
            raise EvaluationError(f"a list of numbers holds a value that is {kind_of(item)}")
    budget.spend_on(items)
    return items


def approx(left: Number, right: Number, tolerance: Number) -> bool:
    return abs(Fraction(left) - Fraction(right)) <= Fraction(tolerance)


def round_half_up(number: Number, places: Number = 0) -> Fraction:
    """Halves go away from zero, as on an invoice."""
    if places != int(places) or abs(int(places)) > _MAX_PLACES:
        raise EvaluationError(f"`round` takes a whole number of places, up to {_MAX_PLACES}")
    scale = Fraction(10) ** int(places)
    size = math.floor(abs(Fraction(number)) * scale + Fraction(1, 2)) / scale
    return size if number >= 0 else -size


def equal(budget: Budget, left: Value, right: Value) -> bool:
    if kind_of(left) is not kind_of(right):
        return False
    budget.spend_on(left)
    budget.spend_on(right)
    return identity(left) == identity(right) if isinstance(left, list | dict) else left == right


def is_in(budget: Budget, value: Value, items: list[Any]) -> bool:
    budget.spend_on(value)
    return identity(value) in budget.once(_identities, items)


def unique(items: list[Any]) -> bool:
    return len(_identities(items)) == len(items)


def _identities(items: list[Any]) -> set[Hashable]:
    return set(map(identity, items))


def substring(text: str, start: Number, end: Number) -> str:
    if start != int(start) or end != int(end) or not 0 <= int(start) <= int(end) <= len(text):
        raise EvaluationError("`substring` was given positions outside its string")
    return text[int(start) : int(end)]


def contains(budget: Budget, text: str, part: str) -> bool:
    budget.spend_searching(len(text))
    return part in text


def has_token(budget: Budget, text: str, token: str) -> bool:
    """Whether `token` stands whole in `text`, across case and whitespace. A blank token never does."""
    text, token = budget.once(_folded, text), budget.once(_folded, token)
    # `outage` is whole in `outage-related`, but `RUN-7` is not in `RUN-7-1` or `RUN-7.5`.
    inside = _INSIDE_IDENTIFIER if re.search(r"[\d_-]", token) else _INSIDE_WORD
    start = text.find(token) if token else -1
    while start >= 0:
        is_part_of_more = inside.match(text, start) or inside.match(text, start + len(token))
        if not is_part_of_more:
            budget.spend_searching(start)
            return True
        # A near miss is handled in Python, and so costs far more than the characters that `find` passes over.
        budget.spend_searching(_CHARACTERS_PER_NEAR_MISS + 10 * len(token))
        start = text.find(token, start + 1)
    budget.spend_searching(len(text))
    return False


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text.casefold()).split())


def compile_pattern(pattern: str) -> Any:
    """RE2, as CEL specifies: no pattern can make it backtrack."""
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = 2**21
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        raise EvaluationError("a pattern is not RE2, which has no look-around or back-references") from error


def matches(budget: Budget, text: str, pattern: str) -> bool:
    try:
        compiled = budget.once(compile_pattern, pattern)
    except EvaluationError:
        budget.spend(_STEPS_PER_REFUSED_PATTERN)
        raise
    # At worst, RE2 runs each instruction on each character. Compiling costs by the instruction too.
    budget.spend(5 + compiled.programsize // 10)
    budget.spend_searching(compiled.programsize * len(text))
    return compiled.search(text) is not None


@cache
def id_kinds() -> dict[str, Any]:
    """python-stdnum's validators by name. A rule picks from these, and never names a module to import."""
    return {
        module.__name__.removeprefix("stdnum.").replace("_.", "."): module for module in get_number_modules()
    }


def valid_id(budget: Budget, kind: str, number: str) -> bool:
    if kind not in id_kinds():
        raise EvaluationError("`valid_id` was given a kind that it does not know")
    budget.spend(_STEPS_PER_ID)
    return len(number) <= _MAX_ID_LENGTH and bool(id_kinds()[kind].is_valid(number))
