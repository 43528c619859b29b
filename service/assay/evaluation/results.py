"""How one case went."""

from dataclasses import dataclass

from assay.evaluation.cases import Case
from assay.evaluation.scoring import Score
from assay.pipeline.outcome import Outcome


@dataclass(frozen=True, kw_only=True)
class Result:
    case: Case
    outcome: Outcome
    scores: tuple[Score, ...]
    seconds: float
    """The time that its model calls took when they were first made."""

    @property
    def right(self) -> bool | None:
        """Whether every scored field is right, and the status if one is expected. None with no label."""
        expected_status = self.case.expected_status
        if not self.scores and expected_status is None:
            return None
        return expected_status in (None, self.outcome.status) and all(score.right for score in self.scores)
