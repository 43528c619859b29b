"""What the classifier makes of one field of one document."""

from collections.abc import Sequence
from dataclasses import dataclass

from assay.jsonvalues import Json, same

TEACHING_REVIEWS = 20
"""With fewer, holding each out in turn says too little of how far the classifier can be trusted."""
_KNOWING_REVIEWS = 3


@dataclass(frozen=True, kw_only=True)
class Guess:
    """One choice of the field."""

    value: Json
    chance: float
    reviews: int
    """How many reviewed documents have this choice."""
    is_named: bool
    """Whether its name says what it is about, which `true`, `other` and null don't."""
    nearness: float
    """How much nearer in meaning the document is to its name than to any other's. 0 if that is unknown."""


@dataclass(frozen=True)
class Ranking:
    guesses: Sequence[Guess]
    """One for each choice, the likeliest first."""
    is_familiar: bool = True
    """Whether the document is of the reviews' kind. Their chances were measured on no other."""

    @property
    def best(self) -> Guess:
        return self.guesses[0]

    @property
    def is_taught(self) -> bool:
        """Whether the chances have been measured on reviews like the document."""
        return self.is_familiar and can_teach([each.reviews for each in self.guesses])

    def knows(self, guess: Guess) -> bool:
        """Whether reviews have shown it what this choice looks like, so that it can tell when it is not."""
        return self.is_taught and guess.reviews >= _KNOWING_REVIEWS

    def of(self, value: Json) -> Guess | None:
        return next((each for each in self.guesses if same(each.value, value)), None)


def can_teach(reviews_by_choice: Sequence[int]) -> bool:
    """Reviews that all have one choice don't show how to tell it from another."""
    total = sum(reviews_by_choice)
    return total >= TEACHING_REVIEWS and max(reviews_by_choice) < total
