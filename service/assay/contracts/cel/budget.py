"""What evaluation may cost. Work is counted and not timed, so the outcome is the same on every machine."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, Self, TypeVar

from assay.contracts.cel.values import EvaluationError
from assay.jsonvalues import Json

# A step is about one operator applied to small values.
BASE_STEPS = 200_000
STEPS_PER_VALUE = 20
MAX_STEPS = 1_000_000
_BITS_PER_BLOCK = 256

# Text is counted apart, so that room for a long document is no room for a runaway loop.
MAX_CHARACTERS_SEARCHED = 1_000_000_000
_SEARCHES_PER_COPY = 50
"""Copying is charged more than it takes, since it must bound memory too."""

_Given = TypeVar("_Given")
_Made = TypeVar("_Made")


class OverBudget(EvaluationError):
    """Unlike other errors, this one ends evaluation even if another operand could settle the result."""


class Budget:
    """Belongs to one record, and so to one thread."""

    def __init__(self, steps: int) -> None:
        self.steps_left = steps
        self._characters_left = MAX_CHARACTERS_SEARCHED
        self._made: dict[tuple[object, int], tuple[object, Any]] = {}

    @classmethod
    def for_reading(cls, variables: Json) -> Self:
        """Enough to go over all of `variables` many times, and too little to go over it once for each item.

        So a large record has room, and a runaway rule on an ordinary one is soon stopped.
        """
        steps, pending = BASE_STEPS, [variables]
        while pending and steps < MAX_STEPS:
            steps += STEPS_PER_VALUE
            if isinstance(value := pending.pop(), list | dict):
                pending.extend(value.values() if isinstance(value, dict) else value)
        return cls(steps)

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise OverBudget("the steps allowed for one record have run out")

    def spend_searching(self, characters: int) -> None:
        self._characters_left -= characters
        if self._characters_left < 0:
            raise OverBudget("the work on text allowed for one record has run out")

    def spend_on(self, value: object) -> None:
        """Pays for copying or computing with the whole of `value`, before that is done."""
        if isinstance(value, str):
            self.spend_searching(len(value) * _SEARCHES_PER_COPY)
        elif isinstance(value, list | dict):
            self.spend(len(value))
            for member in (*value, *value.values()) if isinstance(value, dict) else value:
                self.spend_on(member)
        elif isinstance(value, int | Decimal | Fraction):
            # Arithmetic on long numbers takes quadratic time. An amount such as 1234.50 is less than one
            # block and costs nothing. A number of 1,000 digits has 12 whole blocks, and costs 144 steps.
            top, bottom = value.as_integer_ratio()
            blocks = (top.bit_length() + bottom.bit_length()) // _BITS_PER_BLOCK
            self.spend(blocks**2)

    def once(self, make: Callable[[_Given], _Made], value: _Given) -> _Made:
        """`make(value)`, paid for once however often the record's rules ask for it."""
        key = (make, id(value))
        if key not in self._made:
            self.spend_on(value)
            # Holding the value keeps its id from being reused.
            self._made[key] = (value, make(value))
        made: _Made = self._made[key][1]
        return made
