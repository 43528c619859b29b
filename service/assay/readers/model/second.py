"""A second reading: the model is asked for a few values alone, and not told what it wrote before."""

import asyncio
from collections.abc import Sequence

from assay import pointers
from assay.checks.verdict import Verdict
from assay.documents.document import UnreadableDocument
from assay.engines.base import RequestRefused
from assay.evidence import respells
from assay.findings import Finding
from assay.readers.base import SoFar
from assay.readers.events import Purpose
from assay.readers.model.asks import second_ask
from assay.readers.model.assignment import Assignment, assignment_of
from assay.readers.model.completion import read_completion
from assay.readers.model.pictures import pictures_for
from assay.readers.session import ModelSession
from assay.task import Task


async def read_again(
    task: Task, verdict: Verdict, paths: Sequence[str], model: ModelSession, so_far: SoFar | None = None
) -> dict[str, bool]:
    """Whether the model gives each value again. Empty if it gives no answer in time.

    With `so_far`, as the model reader had it, the prompt starts as the first did, which the engine has kept.
    """
    assignment = assignment_of(task, so_far, model.info) if so_far else Assignment(task)
    fields = {path: task.outline.values[path] for path in paths}
    ask = await asyncio.to_thread(second_ask, assignment, verdict, fields, model.info.backend)
    try:
        async with model.until_deadline():
            ask = ask.showing(await pictures_for(task, model.info))
            call = await model.call(ask.request(task), ask.grammars[1:])
    except (TimeoutError, RequestRefused, UnreadableDocument):
        return {}
    # A stream ends with the reply that gave the record, so this one is kept out of it.
    model.report(ask.attempt(Purpose.SECOND_READING, call, verdict.findings), was_streamed=True)
    reply = read_completion(call.completion, task.document.text)
    if isinstance(reply, Finding):
        return {}
    again = ask.patch(verdict.record, reply)
    return {path: respells(verdict.draft.value_at(path), pointers.get(again, path)) for path in paths}
