"""Cases through the pipeline, as many at once as suits the engine."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from assay.concurrency import for_each
from assay.contracts.contract import Contract
from assay.documents.reading import UnreadableDocument
from assay.engines.base import Engine
from assay.engines.slots import SlottedEngine
from assay.evaluation.cache import CachedEngine, ReplyCache
from assay.evaluation.cases import Case
from assay.evaluation.matching import Match
from assay.evaluation.results import Result
from assay.evaluation.scoring import score_record
from assay.findings import Code, Finding, Status
from assay.learning.gate import Gate
from assay.learning.reviewed import Reviewed
from assay.pipeline.outcome import Outcome
from assay.pipeline.run import extract
from assay.task import Task


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    contract: Contract
    cases: Sequence[Case]
    match: Match
    cache: ReplyCache | None
    deadline_seconds: float
    reviewed: Callable[[str], Awaitable[Sequence[Reviewed]]] | None = None
    """Finds the reviewed records most like a text, never a copy of it."""
    gate: Gate = field(default_factory=Gate)


async def run_cases(evaluation: Evaluation, engine: Engine, on_result: Callable[[], None]) -> list[Result]:
    """A result for each case, in their order. An outage raises `EngineUnavailable`, and is not scored."""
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
        document = await asyncio.to_thread(case.document)
    except UnreadableDocument as error:
        finding = Finding(code=Code.UNREADABLE_DOCUMENT, message=str(error))
        return Outcome(findings=(finding,))
    task = Task(
        contract=evaluation.contract,
        document=document,
        inputs=case.inputs,
        reviewed=await evaluation.reviewed(document.text) if evaluation.reviewed else (),
        gate=evaluation.gate,
    )
    return await extract(task, engine, deadline_seconds=evaluation.deadline_seconds)
