"""One extraction, from document to outcome. HTTP, the command line and evaluation all come here."""

import asyncio
from dataclasses import replace

from assay.checks.findings import Code, Finding
from assay.checks.verdict import Status
from assay.engines.base import Engine
from assay.pipeline.attempts import Run
from assay.pipeline.job import Job
from assay.pipeline.long.run import LongRun, has_long_table, needs_parts
from assay.pipeline.outcome import Outcome
from assay.pipeline.reconcile import reconcile, signals_of
from assay.pipeline.salvage import mark_unread, salvage
from assay.pipeline.tokens import estimate_tokens

__all__ = ["Job", "extract"]


async def extract(job: Job, engine: Engine, deadline_seconds: float = 600) -> Outcome:
    """Every end is an outcome, bar one: `EngineUnavailable` means that the job should wait and run again."""
    if not job.document.text.strip():
        empty = Finding(code=Code.UNREADABLE_DOCUMENT, message="The document is empty.")
        return Outcome(status=Status.FAILED, findings=(empty,))
    info = await engine.ready()
    if job.reviewed:  # An example must not crowd out the document or its reply.
        room = info.context_tokens - 2 * estimate_tokens(job.document.text)
        job = replace(job, example_characters=min(job.example_characters, room))
    whole, parts, late = Run(job, engine, info), None, []
    try:
        async with asyncio.timeout(deadline_seconds):
            is_long = bool(job.outline.lists) and await asyncio.to_thread(has_long_table, job, info)
            if not is_long:
                await whole.attempt_until_decided()
            if is_long or needs_parts(whole):
                parts = LongRun(whole.job, engine, info)
                await parts.read(fits=not whole.was_too_long)
    except TimeoutError:
        await engine.ready(fresh=True)  # An engine that hangs is an outage, and not this document's fault.
        message = f"The deadline of {deadline_seconds:g} seconds passed."
        late.append(Finding(code=Code.DEADLINE_EXCEEDED, message=message))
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
