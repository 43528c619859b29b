"""Whether one way of reading the same documents does worse than another, beyond chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb
from typing import Literal

FALSE_REFUSALS = 0.05
"""The most often that an equally good way is called worse, over all the tests together."""
_EACH = FALSE_REFUSALS / 3
"""Bonferroni's correction: a third for whole records, one for wrong acceptances, and one for all fields."""
MIN_RECORDS = 6
"""With fewer, even losing every one of them could be chance: five coins all fall one way 3% of the time."""


@dataclass(frozen=True, kw_only=True)
class SideScore:
    """How one side did on one document."""

    wrong: tuple[str, ...]
    """The fields that it got wrong."""
    accepted: bool

    @property
    def wrongly_accepted(self) -> bool:
        return self.accepted and bool(self.wrong)


@dataclass(frozen=True, kw_only=True)
class Pair:
    """Both sides on one document. It names fields of the schema, and holds nothing of the document."""

    fields: tuple[str, ...]
    old: SideScore
    new: SideScore
    unjudged: int = 0

    @property
    def is_informative(self) -> bool:
        """Two total failures, as when no prompt fits the context, don't show that the sides are alike."""
        return min(len(self.old.wrong), len(self.new.wrong)) < len(self.fields)


@dataclass(frozen=True, kw_only=True)
class SignTest:
    """An exact, one-sided test on the records where the two sides differ."""

    records: int
    old_wrong: int
    new_wrong: int
    better: int
    worse: int
    p_value: float
    threshold: float
    failed: bool


@dataclass(frozen=True, kw_only=True)
class Judgement:
    verdict: Literal["no_worse", "worse", "too_few"]
    records: SignTest
    """A record is worse when more of its fields are wrong."""
    wrong_accepted: SignTest
    fields: dict[str, SignTest]
    unjudged: int
    """Values left out because they are a new enum member, which no reviewer could have chosen."""

    @property
    def tests(self) -> dict[str, SignTest]:
        return {"whole records": self.records, "wrong and accepted": self.wrong_accepted} | self.fields


def judge(pairs: Sequence[Pair]) -> Judgement:
    scored = [pair for pair in pairs if pair.fields]
    names = sorted({name for pair in scored for name in pair.fields})
    records = sign_test([(len(pair.old.wrong), len(pair.new.wrong)) for pair in scored], _EACH)
    accepted = sign_test([(pair.old.wrongly_accepted, pair.new.wrongly_accepted) for pair in scored], _EACH)
    fields = {name: sign_test(_mistakes(name, scored), _EACH / len(names)) for name in names}
    verdict: Literal["no_worse", "worse", "too_few"]
    if any(test.failed for test in (records, accepted, *fields.values())):
        verdict = "worse"
    elif sum(pair.is_informative for pair in scored) >= MIN_RECORDS:
        verdict = "no_worse"
    else:
        verdict = "too_few"
    return Judgement(
        verdict=verdict,
        records=records,
        wrong_accepted=accepted,
        fields=fields,
        unjudged=sum(pair.unjudged for pair in pairs),
    )


def sign_test(mistakes: Sequence[tuple[int, int]], threshold: float) -> SignTest:
    """`mistakes` are each record's, on the old side and the new.

    If the sides are equally good, each record on which they differ is a coin toss. The p-value is the chance
    that the new side loses at least this many tosses: 9 worse and 1 better gives (10 + 1) / 1024, or 0.011.
    """
    better = sum(new < old for old, new in mistakes)
    worse = sum(new > old for old, new in mistakes)
    differing = better + worse
    p_value = sum(comb(differing, count) for count in range(worse, differing + 1)) / (1 << differing)
    return SignTest(
        records=len(mistakes),
        old_wrong=sum(old > 0 for old, _ in mistakes),
        new_wrong=sum(new > 0 for _, new in mistakes),
        better=better,
        worse=worse,
        p_value=p_value,
        threshold=threshold,
        failed=p_value <= threshold,
    )


def _mistakes(name: str, pairs: Sequence[Pair]) -> list[tuple[int, int]]:
    return [(name in pair.old.wrong, name in pair.new.wrong) for pair in pairs if name in pair.fields]
