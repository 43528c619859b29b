"""Cases through the pipeline, as many at once as suits the engine."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from assay.concurrency import for_each
from assay.contracts.contract import Contract
from assay.documents.document import Document, UnreadableDocument
from assay.documents.reader import FileReader
from assay.engines.base import Engine
from assay.engines.slots import SlottedEngine
from assay.engines.vision import require_vision
from assay.evaluation.cache import CachedEngine, ReplyCache
from assay.evaluation.cases import Case
from assay.evaluation.matching import Match
from assay.evaluation.results import Result
from assay.evaluation.scoring import score_record
from assay.findings import Code, Finding, Status
from assay.jsonvalues import JsonObject
from assay.learning.gate import Gate
from assay.pipeline.outcome import Outcome
from assay.pipeline.run import extract
from assay.task import Task, Validator


class BuildTask(Protocol):
    async def __call__(
        self,
        contract: Contract,
        document: Document,
        inputs: JsonObject,
        *,
        gate: Gate,
        validator: Validator | None,
    ) -> Task: ...


async def without_reviews(
    contract: Contract, document: Document, inputs: JsonObject, *, gate: Gate, validator: Validator | None
) -> Task:
    return Task(contract=contract, document=document, inputs=inputs, gate=gate, validator=validator)


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    contract: Contract
    cases: Sequence[Case]
    reader: FileReader
    match: Match
    cache: ReplyCache | None
    deadline_seconds: float
    validator: Validator | None = None
    gate: Gate = field(default_factory=Gate)
    build_task: BuildTask = without_reviews
    """With a tenant's reviews it is the service's own builder, which is in a layer above this one."""

    async def task_for(self, case: Case) -> Task:
        has_images = self.contract.definition.images
        file, document = await case.read(self.reader, for_pictures=has_images)
        task = await self.build_task(
            self.contract, document, case.inputs, gate=self.gate, validator=self.validator
        )
        return replace(task, draw_page=self.reader.pages_of(file)) if file and has_images else task


async def run_cases(evaluation: Evaluation, engine: Engine, on_result: Callable[[], None]) -> list[Result]:
    """A result for each case, in their order. An outage raises `EngineUnavailable`, and is not scored."""
    await require_vision(evaluation.contract, engine)
    engine = SlottedEngine(engine)  # The parts of long documents count too.
    results: dict[str, Result] = {}

    async def run(case: Case) -> None:
        results[case.id] = await _run_case(evaluation, case, CachedEngine(engine, evaluation.cache))
        on_result()

    await for_each(evaluation.cases, run, at_once=engine.concurrency)
    return [results[case.id] for case in evaluation.cases]


async def _run_case(evaluation: Evaluation, case: Case, engine: CachedEngine) -> Result:
    outcome = await _extract(evaluation, case, engine)
    record = None if outcome.status is Status.FAILED else outcome.record
    scores = await asyncio.to_thread(score_record, case.labels, record, evaluation.match, outcome.unread)
    return Result(case=case, outcome=outcome, scores=scores, seconds=engine.seconds)


async def _extract(evaluation: Evaluation, case: Case, engine: Engine) -> Outcome:
    try:
        task = await evaluation.task_for(case)
    except UnreadableDocument as error:
        finding = Finding(code=Code.UNREADABLE_DOCUMENT, message=str(error))
        return Outcome(findings=(finding,))
    return await extract(task, engine, deadline_seconds=evaluation.deadline_seconds)
