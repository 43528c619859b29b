"""One extraction, from document to outcome. HTTP, the command line and evaluation all come here."""

import asyncio
from dataclasses import replace

from assay.checks.findings import Code, Finding
from assay.checks.verdict import Verdict
from assay.engines.base import Engine, EngineInfo
from assay.pipeline.attempts import Run
from assay.pipeline.job import Job
from assay.pipeline.long.run import LongRun, has_long_table, needs_parts
from assay.pipeline.outcome import Attempt, Outcome

__all__ = ["Job", "extract"]


async def extract(job: Job, engine: Engine, deadline_seconds: float = 600) -> Outcome:
    """Every end is an outcome, bar one: `EngineUnavailable` means that the job should wait and run again."""
    if not job.document.text.strip():
        return _outcome(
            Verdict(findings=(Finding(code=Code.UNREADABLE_DOCUMENT, message="The document is empty."),))
        )
    info = await engine.ready()
    whole, parts, late = Run(job, engine, info), None, []
    try:
        async with asyncio.timeout(deadline_seconds):
            is_long = bool(job.outline.lists) and await asyncio.to_thread(has_long_table, job, info)
            if not is_long:
                await whole.attempt_until_decided()
            if is_long or needs_parts(whole):
                parts = LongRun(job, engine, info)
                await parts.read(fits=not whole.was_too_long)
    except TimeoutError:
        await engine.ready(fresh=True)  # An engine that hangs is an outage, and not this document's fault.
        message = f"The deadline of {deadline_seconds:g} seconds passed."
        late.append(Finding(code=Code.DEADLINE_EXCEEDED, message=message))
    verdict = await asyncio.to_thread(parts.verdict) if parts else whole.verdict
    if verdict.record is None and whole.verdict.record is not None:
        verdict = whole.verdict
    attempts = (*whole.attempts, *(parts.attempts if parts else ()))
    return _outcome(replace(verdict, findings=(*verdict.findings, *late)), attempts, info)


def _outcome(
    verdict: Verdict, attempts: tuple[Attempt, ...] = (), engine: EngineInfo | None = None
) -> Outcome:
    return Outcome(
        status=verdict.status,
        record=verdict.record,
        findings=verdict.findings,
        fields=verdict.fields,
        attempts=attempts,
        engine=engine,
    )
