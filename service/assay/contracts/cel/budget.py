"""What evaluation may cost. Work is counted in steps, so the outcome is the same on every machine."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

from assay.contracts.cel.values import EvaluationError

MAX_STEPS = 1_000_000
"""For one rule. A step is about one operator applied to small values."""

CHARACTERS_COPIED_PER_STEP = 16
CHARACTERS_SEARCHED_PER_STEP = 1000

_Given = TypeVar("_Given")
_Made = TypeVar("_Made")


class OverBudget(EvaluationError):
    """Unlike other errors, this one ends evaluation even if another operand could settle the result."""


class Budget:
    """Belongs to one evaluation, and so to one thread."""

    def __init__(self, steps: int = MAX_STEPS) -> None:
        self.left = steps
        self._made: dict[tuple[object, int], tuple[object, Any]] = {}

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OverBudget("it needs more work than a rule is allowed")

    def spend_on(self, value: object) -> None:
        """Pays for copying or computing with the whole of `value`, before that is done."""
        if isinstance(value, str):
            self.spend(len(value) // CHARACTERS_COPIED_PER_STEP)
        elif isinstance(value, list | dict):
            self.spend(len(value))
            for member in (*value, *value.values()) if isinstance(value, dict) else value:
                self.spend_on(member)
        elif isinstance(value, int | Decimal | Fraction):
            # Arithmetic on long numbers takes quadratic time.
            top, bottom = value.as_integer_ratio()
            self.spend(((top.bit_length() + bottom.bit_length()) // 256) ** 2)

    def once(self, make: Callable[[_Given], _Made], value: _Given) -> _Made:
        """`make(value)`, paid for once however often a loop asks for it."""
        key = (make, id(value))
        if key not in self._made:
            self.spend_on(value)
            # Holding the value keeps its id from being reused.
            self._made[key] = (value, make(value))
        made: _Made = self._made[key][1]
        return made
