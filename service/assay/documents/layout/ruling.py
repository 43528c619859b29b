"""Where a page's rules are, for telling where a cell ends."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from assay.documents.pieces import Rectangle


class Ruling:
    def __init__(self, rules: Iterable[Rectangle]) -> None:
        self._across: list[Rectangle] = []
        self._down: list[Rectangle] = []
        for rule in rules:
            (self._across if rule.width > rule.height else self._down).append(rule)
        self._across.sort(key=lambda rule: rule.middle)
        self._down.sort(key=lambda rule: rule.centre)

    def divides(self, upper: Rectangle, lower: Rectangle) -> bool:
        """Whether a rule runs between the two, all along the lower, that is no underline of the upper."""
        first = bisect_right(self._across, upper.middle, key=lambda rule: rule.middle)
        last = bisect_left(self._across, lower.middle, key=lambda rule: rule.middle)
        return any(
            rule.left < lower.left + 0.5
            and rule.right > lower.right
            and max(abs(rule.left - upper.left), abs(rule.right - upper.right)) > 1.5
            for rule in self._across[first:last]
        )

    def wall(self, beside: Rectangle, start: float, end: float) -> Rectangle | None:
        """The rule down the page that is level with a box and nearest to it, between `start` and `end`."""
        first = bisect_left(self._down, start, key=lambda rule: rule.centre)
        last = bisect_right(self._down, end, key=lambda rule: rule.centre)
        walls = (rule for rule in self._down[first:last] if rule.top < beside.middle < rule.bottom)
        return min(walls, key=lambda rule: abs(rule.centre - beside.centre), default=None)
