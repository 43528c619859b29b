"""The error bound in simulations where the truth is known.

    python benchmarks/bound.py [--runs 1000]

Each run is a service's life from its first review: it fits the product's scorer, plans, looks after every ten
reviews, and goes on to successors. Only the documents and the reviewers are made up.
"""

import argparse
import math
import random
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist, median

from assay.learning.bound import Graded, Plan, contradicted, plan_tests, shown, spent_at
from assay.learning.confidence import MIN_LESSONS, Lesson, Scorer, fit
from assay.learning.signals import Signals

NORMAL = NormalDist()
REVIEWS_BETWEEN_LOOKS = 10
MOST_AUDITS = 1000


@dataclass(frozen=True)
class Record:
    score: float
    wrong: bool


@dataclass(frozen=True, kw_only=True)
class Traffic:
    """A right record's score is normal, and so is a wrong one's, with a lower mean."""

    right: float = 0.75
    auroc: float = 0.88

    @property
    def gap(self) -> float:
        return math.sqrt(2) * NORMAL.inv_cdf(self.auroc)

    def draw(self, chance: random.Random) -> Record:
        wrong = chance.random() >= self.right
        return Record(chance.gauss(0 if wrong else self.gap), wrong)

    def truth(self, cut: float) -> tuple[float, float]:
        """The true automation and error of accepting every score from `cut` up."""
        right, wrong = self.right * NORMAL.cdf(self.gap - cut), (1 - self.right) * NORMAL.cdf(-cut)
        return right + wrong, wrong / (right + wrong) if wrong else 0


def signals_of(score: float) -> dict[str, Signals]:
    return {"/total": Signals(logprob=-math.log1p(math.exp(-score - 1)), has_evidence=True)}


def confidence_of(scorer: Scorer, score: float) -> float:
    return scorer.of_record(scorer.of_fields(signals_of(score)).values())


Reviewer = Callable[[Sequence[Record], random.Random], list[int]]
"""Gives the order in which a queue is reviewed."""


def in_order(queue: Sequence[Record], chance: random.Random) -> list[int]:
    return list(range(len(queue)))


def putting_off(is_put_off: Callable[[Record], bool]) -> Reviewer:
    """A reviewer who leaves some records until up to 300 later ones are done."""
    return lambda queue, chance: sorted(
        range(len(queue)), key=lambda at: at + (chance.uniform(0, 300) if is_put_off(queue[at]) else 0)
    )


REVIEWERS = {
    "in order": in_order,
    "wrong records last": putting_off(lambda record: record.wrong),
    "doubtful records first": putting_off(lambda record: record.score > 1),
}


@dataclass(frozen=True)
class Snapshot:
    scorer: Scorer
    plan: Plan
    first: int
    """Where in the queue its labels begin."""

    def cut(self, threshold: float) -> float:
        """The score whose confidence is `threshold`."""
        low, high = -12.0, 12.0
        for _ in range(40):
            middle = (low + high) / 2
            low, high = (low, middle) if confidence_of(self.scorer, middle) >= threshold else (middle, high)
        return high


def freeze(taught: Sequence[Record], max_error: float, number: int, first: int) -> Snapshot:
    lessons = [
        Lesson(
            signals=signals_of(each.score),
            wrong_paths=["/total"] * each.wrong,
            counted=["/total"],
            wrong=each.wrong,
        )
        for each in taught
    ]
    scorer = fit(lessons)
    return Snapshot(
        scorer, plan_tests(max_error, [scorer.of_lesson(each) for each in lessons], number=number), first
    )


def cuts_shown(queue: Sequence[Record], order: Sequence[int], max_error: float) -> Iterator[float]:
    """Every cut that is shown to be safe, at any time while the queue is being reviewed."""
    reviewed: set[int] = set()
    snapshot, number, first, last = None, 1, MIN_LESSONS, None
    graded: list[Graded] = []
    for done in range(0, len(order), REVIEWS_BETWEEN_LOOKS):
        reviewed.update(order[done : done + REVIEWS_BETWEEN_LOOKS])
        if snapshot is None:
            taught = [queue[at] for at in range(first) if at in reviewed]
            if len(taught) < MIN_LESSONS:
                continue
            snapshot = freeze(taught[-300:], max_error, number, first)
            graded = [
                Graded(confidence_of(snapshot.scorer, each.score), each.wrong) for each in queue[first:]
            ]
        labels = [
            each if at in reviewed else None
            for at, each in enumerate(graded[: max(reviewed) + 1 - first], first)
        ]
        if (point := shown(snapshot.plan, labels)) and point.threshold != last:
            last = point.threshold
            yield snapshot.cut(last)
        if used := spent_at(snapshot.plan, labels):
            snapshot, number, first = None, number + 1, first + used


@dataclass(frozen=True)
class Simulation:
    broken: bool
    """Whether a false bound was shown at any time."""
    automation: float
    error: float


def simulate(
    seed: int, traffic: Traffic, max_error: float, reviewer: Reviewer, labels: int = 1000
) -> Simulation:
    """`labels` counts every review, those that fit the scorer too."""
    chance = random.Random(seed)
    queue = [traffic.draw(chance) for _ in range(labels)]
    truths = [traffic.truth(cut) for cut in cuts_shown(queue, reviewer(queue, chance), max_error)]
    return Simulation(any(error > max_error for _, error in truths), *max(truths, default=(0, 0)))


def audits_to_withdraw(seed: int, max_error: float, before: float, after: float) -> float:
    """Audits from a change in the error until the bound is withdrawn. Up to 200 passed before the change."""
    chance = random.Random(seed)
    while contradicted(max_error, past := [chance.random() < before for _ in range(chance.randrange(200))]):
        pass
    audits = [chance.random() < after for _ in range(MOST_AUDITS)]
    needed = bisect_left(
        range(MOST_AUDITS + 1), True, key=lambda n: contradicted(max_error, past + audits[:n])
    )
    return needed if needed <= MOST_AUDITS else math.inf


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    seeds = range(parser.parse_args().runs)
    usual = Traffic()
    settings = [("75% right, AUROC 0.88", usual, name) for name in REVIEWERS]
    # Here every threshold is just over the bound, so whatever is shown is false.
    settings += [
        ("89.9% right, AUROC 0.5", Traffic(right=0.899, auroc=0.5), name) for name in list(REVIEWERS)[:2]
    ]
    print("| Traffic | Reviewers | Bound ever broken | Shown | Median automation |\n|---|---|---|---|---|")
    errors = []
    for title, traffic, name in settings:
        runs = [simulate(seed, traffic, 0.1, REVIEWERS[name]) for seed in seeds]
        errors = errors or [run.error for run in runs if run.automation]
        broken, showed = sum(run.broken for run in runs), sum(run.automation > 0 for run in runs)
        figures = (broken / len(runs), showed / len(runs), median(run.automation for run in runs))
        print(f"| {title} | {name} | " + " | ".join(f"{each:.1%}" for each in figures) + " |", flush=True)
    print(f"\nMedian true error under a bound of 10%: {median(errors):.1%}")
    for title, factor in (("triples", 3), ("stays", 1)):
        audits = [audits_to_withdraw(seed, 0.1, error, factor * error) for seed, error in enumerate(errors)]
        early = sum(each <= 100 for each in audits) / len(audits)
        ever = sum(each <= MOST_AUDITS for each in audits) / len(audits)
        print(f"When it {title}: withdrawn within 100 audits in {early:.1%}", end=", ")
        print(f"within {MOST_AUDITS} in {ever:.1%}; median {median(audits)}")


if __name__ == "__main__":
    main()
