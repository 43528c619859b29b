"""From all the readings to the outcome: choose, check and gate."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from assay.checks.run import check
from assay.checks.verdict import Verdict
from assay.pipeline.choose import choose
from assay.pipeline.doubts import doubted_paths
from assay.pipeline.judgements import without_judgements_of_text
from assay.pipeline.outcome import Outcome
from assay.pipeline.signals import signals_of
from assay.readers.base import Reading, SoFar
from assay.readers.session import ModelSession
from assay.task import Task


class Conclusion(NamedTuple):
    verdict: Verdict
    outcome: Outcome
    doubted: Sequence[str]
    """The paths that are worth a second reading."""


class Judge:
    """Weighs one more reading together with the earlier ones."""

    def __init__(self, task: Task, earlier: Sequence[Reading], model: ModelSession) -> None:
        self._task = task
        self._earlier = earlier
        self._model = model
        self._early: tuple[Reading, Conclusion] | None = None

    @property
    def so_far(self) -> SoFar:
        return SoFar(self._earlier, verdict_with=self._verdict_with, expect_last=self._conclude_early)

    async def conclude(self, last: Reading) -> Conclusion:
        if self._early and self._early[0] is last:
            conclusion = self._early[1]
        else:
            verdict = await asyncio.to_thread(self._verdict_with, last)
            if self._task.pictured_pages:
                verdict = await without_judgements_of_text(self._task, verdict, self._model)
            conclusion = await asyncio.to_thread(self._through_gate, last, verdict)
        return conclusion._replace(outcome=replace(conclusion.outcome, attempts=tuple(self._model.attempts)))

    def _conclude_early(self, last: Reading) -> None:
        if not self._task.pictured_pages:  # Their judgements may take the model again.
            self._early = last, self._through_gate(last, self._verdict_with(last))

    def _verdict_with(self, last: Reading) -> Verdict:
        return check(self._task, choose(self._task, (*self._earlier, last)))

    def _through_gate(self, last: Reading, verdict: Verdict) -> Conclusion:
        task, readings = self._task, (*self._earlier, last)
        outcome = Outcome(
            record=verdict.record,
            findings=verdict.causes_first,
            fields=verdict.fields,
            signals=signals_of(task, readings, verdict, lacks_logprobs=self._model.has_lacked_logprobs),
            engine=self._model.info,
        ).through(task.gate)
        return Conclusion(verdict, outcome, doubted_paths(task, outcome) if outcome.findings else ())
