"""The model reader. It shows the model the whole document if it can, and otherwise reads it in parts."""

import asyncio

from assay.draft import Draft
from assay.findings import Finding, Status, status_of
from assay.readers.base import Reading, SoFar
from assay.readers.model.assignment import Assignment, assignment_of
from assay.readers.model.attempts import AttemptLoop
from assay.readers.model.logprobs import reading_of
from assay.readers.model.long.needs import has_long_table, is_mostly_settled, is_wide, needs_parts
from assay.readers.model.long.reading import PartByPart
from assay.readers.model.salvage import salvage
from assay.readers.session import ModelSession, missed_deadline
from assay.task import Task


class ModelReader:
    async def read(self, task: Task, so_far: SoFar, model: ModelSession) -> Reading:
        assignment = assignment_of(task, so_far, model.info)
        whole = AttemptLoop(assignment, model, so_far)
        parts: PartByPart | None = None
        late: list[Finding] = []
        try:
            async with model.until_deadline():
                is_too_large = await _is_plainly_too_large(assignment, model)
                if not is_too_large:
                    await whole.run()
                if not is_too_large and _rests_on_settled_values(whole):
                    whole = AttemptLoop(assignment.asking_for_all_values(), model, so_far, after=whole)
                    await whole.run()
                if is_too_large or needs_parts(whole):
                    parts = PartByPart(whole.assignment, model)
                    is_untried_and_long = is_wide(task) and task.index.tokens > model.info.context_tokens
                    await parts.read(fits=not (whole.was_too_long or is_untried_and_long))
        except TimeoutError:
            late.append(await missed_deadline(model.engine, model.deadline_seconds))
        if parts is None and not late and whole.progress.reading:
            return whole.progress.reading
        return await asyncio.to_thread(_best_reading, whole, parts, late)


async def _is_plainly_too_large(assignment: Assignment, model: ModelSession) -> bool:
    """Whether asking for the whole record at once would be a waste."""
    task = assignment.task
    if not assignment.fields:
        return False
    if is_wide(task):
        return True
    if assignment.settled_lists:  # The other fields are printed around those rows, which needn't be shown.
        return await asyncio.to_thread(is_mostly_settled, assignment)
    return bool(task.outline.lists) and await asyncio.to_thread(has_long_table, task, model.info)


def _rests_on_settled_values(whole: AttemptLoop) -> bool:
    """Whether values that the model was never asked for would decide against the document."""
    is_faulted = whole.verdict.status is Status.REJECTED or (whole.verdict.findings and not whole.made)
    has_values = any(not whole.assignment.is_read_by_rule(each.path) for each in whole.assignment.settled)
    return bool(is_faulted and has_values and not whole.progress.was_refused)


def _best_reading(whole: AttemptLoop, parts: PartByPart | None, late: list[Finding]) -> Reading:
    """The parts' record if they gave one, or else the whole reply's, or else what was salvaged of that."""
    draft: Draft = whole.verdict.draft
    logprobs = whole.logprobs
    if parts:
        merged = parts.draft()
        if merged.record is not None or draft.record is None:
            draft, logprobs = merged, parts.logprobs_of(merged)
    draft = draft.doubting(late)
    if draft.record is None and status_of(draft.doubts) is Status.NEEDS_REVIEW:
        return salvage(whole, draft.doubts)
    return reading_of(draft, logprobs)
