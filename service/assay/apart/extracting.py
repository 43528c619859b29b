"""The pipeline for a long document, in a process apart. Its calls still go through the service's engine."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from assay.apart.child import Parent
from assay.apart.messages import Order
from assay.apart.pool import OutOfTime, Pool, TooLarge
from assay.checks.findings import Code, Finding
from assay.checks.verdict import Status
from assay.contracts.contract import Contract
from assay.contracts.regexes import backtracking_keywords
from assay.engines.base import Completion, Engine, EngineInfo, Request
from assay.pipeline import run
from assay.pipeline.job import Job
from assay.pipeline.long.run import is_wide
from assay.pipeline.outcome import Attempt, Outcome

LONG_CHARACTERS = 64 * 1024
"""About 25 pages. On a shorter text, the costliest step takes about as long as a process does to start."""


def grace_after(deadline_seconds: float) -> float:
    """The time after the deadline in which the parts that were read may still be merged and checked."""
    return max(1, deadline_seconds / 10)


async def extract(pool: Pool, job: Job, engine: Engine, deadline_seconds: float) -> Outcome:
    """As the pipeline's own `extract`, which most jobs go to directly."""
    if len(job.document.text) <= LONG_CHARACTERS and not is_wide(job) and not _has_slow_keys(job.contract):
        return await run.extract(job, engine, deadline_seconds)
    info = await engine.ready()
    attempts: list[Attempt] = []

    def note(attempt: Attempt) -> None:
        attempts.append(attempt)
        if job.on_attempt:
            job.on_attempt(attempt)

    async def complete(request: Request, is_streamed: bool) -> Completion:
        return await engine.complete(replace(request, on_text=job.on_text if is_streamed else None))

    offers: dict[str, Callable[..., object]] = {
        "ready": lambda fresh: engine.ready(fresh=fresh),
        "complete": complete,
        "text": job.on_text or (lambda text: None),
        "attempt": note,
    }
    portable = replace(job, on_text=None, on_attempt=None)
    order = Order(_extract_here, (portable, engine.concurrency, deadline_seconds))
    seconds = deadline_seconds + grace_after(deadline_seconds)
    try:
        outcome: Outcome = await pool.carry_out(
            order, size=len(job.document.text), seconds=seconds, offers=offers
        )
    except OutOfTime:
        late = await run.missed_deadline(engine, deadline_seconds)
        outcome = Outcome(status=Status.NEEDS_REVIEW, findings=(late,), engine=info)
    except TooLarge as error:
        finding = Finding(code=Code.UNREADABLE_DOCUMENT, message=str(error))
        outcome = Outcome(status=Status.FAILED, findings=(finding,), engine=info)
    return replace(outcome, attempts=tuple(attempts))


@lru_cache(maxsize=256)
def _has_slow_keys(contract: Contract) -> bool:
    """The validator tries a pattern that backtracks on all of an object's keys in one native call."""
    return "patternProperties" in backtracking_keywords(contract.definition.record_schema)


async def _extract_here(parent: Parent, job: Job, concurrency: int, deadline_seconds: float) -> Outcome:
    job = replace(job, on_text=partial(parent.tell, "text"), on_attempt=partial(parent.tell, "attempt"))
    outcome = await run.extract(job, _ParentsEngine(parent, concurrency), deadline_seconds)
    return replace(outcome, attempts=())  # The service has been told of each.


class _ParentsEngine:
    def __init__(self, parent: Parent, concurrency: int) -> None:
        self.concurrency = concurrency
        self._parent = parent

    async def ready(self, *, fresh: bool = False) -> EngineInfo:
        info: EngineInfo = await self._parent.ask("ready", fresh)
        return info

    async def complete(self, request: Request) -> Completion:
        is_streamed = request.on_text is not None
        completion: Completion = await self._parent.ask(
            "complete", replace(request, on_text=None), is_streamed
        )
        return completion
