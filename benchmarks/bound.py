"""The error bound in simulations where the truth is known.

    python -m benchmarks.bound [--runs 1000]

Each run is a service's life from its first review: it fits the product's scorer, plans, looks after every ten
reviews, and goes on to successors. Only the documents and the reviewers are made up.
"""

import argparse
import math
import random
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import NormalDist, mean, median

from assay.learning.bound import Graded, Plan
from assay.learning.bound.contradiction import CORRECTION_ODDS, bad_stretch, is_past_the_bound
from assay.learning.bound.plan import RISK
from assay.learning.bound.planning import plan_tests
from assay.learning.bound.prospects import spent_at
from assay.learning.bound.showing import shown
from assay.learning.confidence import MIN_LESSONS, Lesson, Scorer, fit
from assay.learning.signals import Signals
from benchmarks.markdown import print_table

NORMAL = NormalDist()
REVIEWS_BETWEEN_LOOKS = 10
MOST_AUDITS = MOST_ACCEPTED = 1000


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
SCENARIOS = [
    *((Traffic(), 0.1, name) for name in REVIEWERS),
    *((Traffic(right=right), 0.05, "in order") for right in (1, 0.99, 0.96, 0.88)),
    # Here every threshold is just over the bound, so whatever is shown is false.
    *((Traffic(right=0.899, auroc=0.5), 0.1, name) for name in list(REVIEWERS)[:2]),
]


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


def freeze(taught: Sequence[Record], max_error: float, risk: float, first: int) -> Snapshot:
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
    graded = [Graded(scorer.of_lesson(each), each.wrong) for each in lessons]
    return Snapshot(scorer, plan_tests(max_error, graded, risk=risk), first)


def cuts_shown(
    queue: Sequence[Record], order: Sequence[int], max_error: float
) -> Iterator[tuple[int, float]]:
    """Every cut that is shown to be safe while the queue is being reviewed, after how many reviews."""
    reviewed: set[int] = set()
    snapshot, risk, first, last = None, RISK, MIN_LESSONS, None
    graded: list[Graded] = []
    for done in range(0, len(order), REVIEWS_BETWEEN_LOOKS):
        reviewed.update(order[done : done + REVIEWS_BETWEEN_LOOKS])
        if snapshot is None:
            taught = [queue[at] for at in range(first) if at in reviewed]
            if len(taught) < MIN_LESSONS:
                continue
            snapshot = freeze(taught[-300:], max_error, risk, first)
            graded = [
                Graded(confidence_of(snapshot.scorer, each.score), each.wrong) for each in queue[first:]
            ]
        labels = [
            each if at in reviewed else None
            for at, each in enumerate(graded[: max(reviewed) + 1 - first], first)
        ]
        point = shown(snapshot.plan, labels)
        threshold = point.threshold if point else None
        if threshold != last:
            yield len(reviewed), math.inf if threshold is None else snapshot.cut(threshold)
            last = threshold
        if not point and (used := spent_at(snapshot.plan, labels)):
            snapshot, risk, first = None, snapshot.plan.risk_left, first + used


@dataclass(frozen=True)
class Simulation:
    broken: bool
    """Whether a false bound was shown at any time."""
    reviews: float
    """Until a bound was first shown."""
    automation: float
    error: float
    """Both at the end."""


def simulate(
    seed: int, traffic: Traffic, max_error: float, reviewer: Reviewer, labels: int = 1000
) -> Simulation:
    """`labels` counts every review, those that fit the scorer too."""
    chance = random.Random(seed)
    queue = [traffic.draw(chance) for _ in range(labels)]
    cuts = list(cuts_shown(queue, reviewer(queue, chance), max_error))
    if not cuts:
        return Simulation(False, math.inf, 0, 0)
    truths = [traffic.truth(cut) for _, cut in cuts]
    return Simulation(any(error > max_error for _, error in truths), cuts[0][0], *truths[-1])


def audits_to_withdraw(seed: int, max_error: float, before: float, after: float) -> float:
    """Audits from a change in the error until the bound is withdrawn. Up to 200 passed before the change."""
    chance = random.Random(seed)
    while bad_stretch(max_error, past := [chance.random() < before for _ in range(chance.randrange(200))]):
        pass
    audits = [chance.random() < after for _ in range(MOST_AUDITS)]
    needed = bisect_left(
        range(MOST_AUDITS + 1), True, key=lambda n: bool(bad_stretch(max_error, past + audits[:n]))
    )
    return needed if needed <= MOST_AUDITS else math.inf


def is_reported_away(seed: int, max_error: float, reported: float) -> bool:
    """Whether reports withdraw a bound, if this share of its first records is corrected at once."""
    chance = random.Random(seed)
    wrong = [chance.random() < reported for _ in range(MOST_ACCEPTED)]
    so_far = enumerate(accumulate(wrong), start=1)
    is_past = any(is_past_the_bound(max_error, corrected, accepted) for accepted, corrected in so_far)
    return is_past or bad_stretch(max_error, wrong, CORRECTION_ODDS) is not None


def withdrawals(errors: Sequence[float]) -> Iterator[list[str]]:
    """The share of bounds of 10%, with these true errors, that are withdrawn in each way."""
    factors, seeded = (3, 1), list(enumerate(errors))
    audits = []
    for factor in factors:
        audits.append([audits_to_withdraw(seed, 0.1, error, factor * error) for seed, error in seeded])
    for most in (100, MOST_AUDITS):
        yield [f"{most:,} audits", *(f"{mean(needed <= most for needed in each):.1%}" for each in audits)]
    for reported in (1, 0.25):
        row = [f"Reports of {reported:.0%} of the mistakes"]
        for factor in factors:
            ended = [is_reported_away(seed, 0.1, factor * error * reported) for seed, error in seeded]
            row.append(f"{mean(ended):.1%}")
        yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    seeds = range(parser.parse_args().runs)
    rows, errors = [], []
    for traffic, max_error, name in SCENARIOS:
        runs = [simulate(seed, traffic, max_error, REVIEWERS[name]) for seed in seeds]
        errors = errors or [run.error for run in runs if run.automation]
        scenario = [name, f"{traffic.right:.1%}", traffic.auroc, f"{max_error:.0%}"]
        broken, showed = mean(run.broken for run in runs), mean(run.automation > 0 for run in runs)
        reviews, automation = median(run.reviews for run in runs), median(run.automation for run in runs)
        rows.append([*scenario, f"{broken:.1%}", f"{showed:.1%}", f"{reviews:g}", f"{automation:.1%}"])
    headings = ["Order of reviewing", "Records right", "AUROC", "`max_error`", "Broken", "Shown"]
    print_table([*headings, "Median reviews until shown", "Median share accepted"], rows)
    print(f"In the first row, the median threshold has a true error of {median(errors):.1%}.")
    print_table(["Withdrawn by", "If the error triples", "If it stays"], withdrawals(errors))


if __name__ == "__main__":
    main()
