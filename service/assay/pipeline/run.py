"""One extraction, from document to outcome. HTTP, the command line and evaluation all come here."""

import asyncio
from dataclasses import replace

from assay.checks.findings import Code, Finding
from assay.checks.verdict import Status
from assay.engines.base import Engine
from assay.pipeline.attempts import Run
from assay.pipeline.job import Job
from assay.pipeline.long.run import LongRun, has_long_table, is_wide, needs_parts
from assay.pipeline.outcome import Outcome
from assay.pipeline.reconcile import reconcile, signals_of
from assay.pipeline.salvage import mark_unread, salvage
from assay.text import is_blank

__all__ = ["Job", "extract", "missed_deadline"]


async def extract(job: Job, engine: Engine, deadline_seconds: float = 600) -> Outcome:
    """Every end is an outcome, bar one: `EngineUnavailable` means that the job should wait and run again."""
    if is_blank(job.document.text):
        empty = Finding(code=Code.UNREADABLE_DOCUMENT, message="The document is empty.")
        return Outcome(status=Status.FAILED, findings=(empty,))
    info = await engine.ready()
    if job.reviewed:  # An example must not crowd out the document or its reply.
        room = info.context_tokens - 2 * job.tokens
        job = replace(job, example_characters=min(job.example_characters, room))
    whole, parts, late = Run(job, engine, info), None, []
    try:
        async with asyncio.timeout(deadline_seconds):
            is_long = is_wide(job) or (
                bool(job.outline.lists) and await asyncio.to_thread(has_long_table, job, info)
            )
            if not is_long:
                await whole.attempt_until_decided()
            if is_long or needs_parts(whole):
                parts = LongRun(whole.job, engine, info)
                is_untried_and_long = is_wide(job) and job.tokens > info.context_tokens
                await parts.read(fits=not (whole.was_too_long or is_untried_and_long))
    except TimeoutError:
        late.append(await missed_deadline(engine, deadline_seconds))
    job = whole.job  # It may have given up what was settled.
    verdict = await asyncio.to_thread(parts.verdict) if parts else whole.verdict
    if verdict.record is None and whole.verdict.record is not None:
        verdict = whole.verdict
    attempts = (*whole.attempts, *(parts.attempts if parts else ()))
    verdict = replace(verdict, findings=(*verdict.findings, *late))
    logprobs = {} if parts else whole.logprobs
    if verdict.record is None and verdict.status is Status.NEEDS_REVIEW:
        job = replace(job, is_unfinished=True)
        verdict = await asyncio.to_thread(salvage, job, verdict, whole.attempts)
    final = await asyncio.to_thread(reconcile, job, verdict, logprobs) if job.reviewed else verdict
    if job.is_unfinished:
        final = await asyncio.to_thread(mark_unread, job, final, whole.attempts)
    return Outcome(
        status=final.status,
        record=final.record,
        findings=final.findings,
        fields=final.fields,
        signals=signals_of(job, verdict, final, logprobs),
        attempts=attempts,
        engine=info,
    )


async def missed_deadline(engine: Engine, seconds: float) -> Finding:
    """An engine that hangs on everything is an outage, and then this raises `EngineUnavailable`."""
    await engine.ready(fresh=True)
    return Finding(code=Code.DEADLINE_EXCEEDED, message=f"The deadline of {seconds:g} seconds passed.")
