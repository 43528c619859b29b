"""The attempts at one assignment: ask, check the reply, and repair it a bounded number of times."""

import asyncio
from dataclasses import replace

from assay.checks.verdict import Verdict
from assay.contracts.problems import UnusableContract
from assay.documents.document import UnreadableDocument
from assay.engines.base import Message, PromptTooLong, RequestRefused
from assay.engines.budget import refuse_huge
from assay.findings import Code, Finding
from assay.readers.base import SoFar
from assay.readers.events import Attempt
from assay.readers.model.assignment import Assignment
from assay.readers.model.logprobs import Logprobs
from assay.readers.model.pictures import pictures_for
from assay.readers.model.progress import Progress, Steps
from assay.readers.session import ModelSession


class AttemptLoop:
    """`progress` always holds the best so far, since the deadline may end `run` at any point."""

    def __init__(
        self,
        assignment: Assignment,
        model: ModelSession,
        so_far: SoFar | None = None,
        after: "AttemptLoop | None" = None,
    ) -> None:
        """`after` is an earlier start at the same document. Its attempts count against the same limits."""
        self.assignment = assignment
        self.model = model
        self.progress: Progress = Progress(made=after.made if after else ())
        self.was_too_long = False
        self._so_far = so_far

    @property
    def made(self) -> tuple[Attempt, ...]:
        return self.progress.made

    @property
    def verdict(self) -> Verdict:
        return self.progress.verdict

    @property
    def logprobs(self) -> Logprobs:
        return self.progress.logprobs

    async def run(self) -> None:
        try:
            await self._attempt_until_decided()
        except (RequestRefused, UnusableContract) as error:
            self.progress = replace(self.progress, was_refused=True)
            # A refused repair leaves the first answer standing, with the findings that called for it.
            if self.verdict == Verdict():
                self.was_too_long = isinstance(error, PromptTooLong)
                code = Code.UNUSABLE_CONTRACT if isinstance(error, UnusableContract) else Code.ENGINE_ERROR
                self._fail(code, error)
        except UnreadableDocument as error:
            self._fail(Code.UNREADABLE_DOCUMENT, error)

    async def _attempt_until_decided(self) -> None:
        assignment, model = self.assignment, self.model
        steps = Steps(assignment, model.info, self._so_far)
        if assignment.fields:
            refuse_huge([Message("user", assignment.task.document.text)], model.info.context_tokens)
            steps = replace(steps, pictures=await pictures_for(assignment.task, model.info))
        streams = not assignment.paths
        self.progress = await asyncio.to_thread(steps.start, self.progress)
        while asked := self.progress.next_call:
            call = await model.call(asked.request, asked.ask.grammars[1:], streams=streams)
            self.progress = await asyncio.to_thread(steps.answered, self.progress, asked, call)
            model.report(self.made[-1], was_streamed=streams)

    def _fail(self, code: Code, error: Exception) -> None:
        verdict = Verdict().doubting([Finding(code=code, message=str(error))])
        self.progress = replace(self.progress, verdict=verdict, was_refused=True)
