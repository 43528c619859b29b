"""Which contract a document belongs to. Each gets a score in log-odds, against 0 for "none of them"."""

from collections.abc import Sequence
from dataclasses import dataclass

from assay.pipeline.split.fitting import Fitting
from assay.pipeline.split.known import ALIKE, Precedents, likeness_of
from assay.pipeline.split.pages import BundlePage

_PER_COVERAGE = 14
_EVEN_COVERAGE = 0.18
_PER_TITLE = 4


@dataclass(frozen=True)
class Scores:
    of_contracts: tuple[float, ...]
    of_none: float = 0

    @property
    def ranking(self) -> list[int]:
        """The contracts' indexes, the best first."""
        return sorted(range(len(self.of_contracts)), key=lambda index: -self.of_contracts[index])

    @property
    def is_recognised(self) -> bool:
        return max(self.of_contracts) > self.of_none

    @property
    def lead(self) -> float:
        """Of the best answer over the next, where "none" is an answer too."""
        best, second, *_ = sorted([*self.of_contracts, self.of_none], reverse=True)
        return best - second


def scores_of(pages: Sequence[BundlePage], fitting: Fitting, precedents: Precedents) -> Scores:
    shown = [*pages[:3], *pages[3:][-1:]]
    scores = []
    for profile, coverage, title in zip(
        fitting.profiles, fitting.coverages(shown), fitting.title_fits(pages[0]), strict=True
    ):
        score = _PER_COVERAGE * (coverage - _EVEN_COVERAGE) + _PER_TITLE * title
        examples = profile.contract.definition.examples[:8]
        if any(likeness_of(pages[0], BundlePage(each.text)) >= ALIKE for each in examples):
            score += 4
        scores.append(score)
    if known := precedents.starting_like(pages[0]):
        sure = max(*scores, 0) + 8
        if known[0].contract is None:
            return Scores(tuple(scores), of_none=sure)
        scores = [
            sure if each.contract == known[0].contract else score
            for each, score in zip(fitting.profiles, scores, strict=True)
        ]
    return Scores(tuple(scores))
