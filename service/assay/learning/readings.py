"""What the layout reader makes of one field."""

from collections.abc import Iterable
from dataclasses import dataclass

from assay.checks.evidence import respells
from assay.jsonvalues import Json

_SURE = 0.8


@dataclass(frozen=True)
class Reading:
    chances: tuple[tuple[Json, float], ...]
    """Distinct values, the likeliest first and each in its likeliest spelling. None is "not stated"."""

    @classmethod
    def of(cls, chances: Iterable[tuple[Json, float]]) -> "Reading":
        """A value that is printed in several places, or spelled in several ways, has all their chances."""
        spellings: dict[Json, float] = {}
        for value, chance in chances:
            spellings[value] = spellings.get(value, 0) + chance
        values: dict[Json, float] = {}
        for spelling in sorted(spellings, key=spellings.__getitem__, reverse=True):
            value = next((each for each in values if respells(each, spelling)), spelling)
            values[value] = values.get(value, 0) + spellings[spelling]
        return cls(tuple(sorted(values.items(), key=lambda pair: -pair[1])))

    @property
    def value(self) -> Json:
        return self.chances[0][0]

    @property
    def chance(self) -> float:
        return self.chances[0][1]

    def vouches_for(self, value: Json) -> bool:
        return self.support_for(value) >= _SURE

    def agrees_with(self, value: Json) -> bool:
        return respells(self.value, value)

    def support_for(self, value: Json) -> float:
        return min(1, sum(chance for each, chance in self.chances if respells(each, value)))

    def doubt_of(self, value: Json) -> float:
        """The chance of the likeliest other value."""
        return next((min(1, chance) for each, chance in self.chances if not respells(each, value)), 0)
