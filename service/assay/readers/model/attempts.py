"""The attempts at one assignment: ask, check the reply, and repair it a bounded number of times."""

import asyncio
import math
from collections.abc import Sequence

from assay.checks.verdict import Verdict
from assay.contracts.problems import UnusableContract
from assay.documents.document import UnreadableDocument
from assay.engines.base import Completion, Message, PromptTooLong, RequestRefused
from assay.engines.budget import refuse_huge
from assay.findings import Code, Finding
from assay.jsonvalues import JsonObject
from assay.readers.base import SoFar
from assay.readers.events import Attempt, Purpose
from assay.readers.model.asks import Ask, first_ask, repair_ask
from assay.readers.model.assignment import Assignment
from assay.readers.model.completion import LOOP, TRUNCATED, read_completion
from assay.readers.model.confirm import check_repaired
from assay.readers.model.decide import decide, repairable
from assay.readers.model.drafting import USUAL_CHANCE, check_written
from assay.readers.model.logprobs import Logprobs, reading_of, value_logprobs
from assay.readers.model.pictures import pictures_for
from assay.readers.model.runaway import is_covered_by_others, read_runaway
from assay.readers.session import ModelSession


class AttemptLoop:
    """`verdict` always holds the best that there is so far, since the deadline may end `run` at any point."""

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
        self.made: list[Attempt] = list(after.made) if after else []
        self.repair_count: int = after.repair_count if after else 0
        """It includes those that needed no call, though they are no attempts."""
        self.verdict = Verdict()
        self.logprobs: Logprobs = {}
        self.was_refused = False
        self.was_too_long = False
        self._so_far = so_far
        self._best = Verdict()  # On the last reply that could be read.
        self._first = Verdict()  # What the repairs set out from.

    async def run(self) -> None:
        try:
            await self._attempt_until_decided()
        except (RequestRefused, UnusableContract) as error:
            self.was_refused = True
            # A refused repair leaves the first answer standing, with the findings that called for it.
            if self.verdict == Verdict():
                self.was_too_long = isinstance(error, PromptTooLong)
                code = Code.UNUSABLE_CONTRACT if isinstance(error, UnusableContract) else Code.ENGINE_ERROR
                self.verdict = Verdict().doubting([Finding(code=code, message=str(error))])
        except UnreadableDocument as error:
            self.was_refused = True
            self.verdict = Verdict().doubting([Finding(code=Code.UNREADABLE_DOCUMENT, message=str(error))])

    async def _attempt_until_decided(self) -> None:
        assignment, info = self.assignment, self.model.info
        if not assignment.fields:  # Other readers have left nothing to ask.
            self.verdict = await asyncio.to_thread(check_written, assignment, assignment.settled_record)
            return
        refuse_huge([Message("user", assignment.task.document.text)], info.context_tokens)
        pictures = await pictures_for(assignment.task, info)
        ask = (await asyncio.to_thread(first_ask, assignment, info.backend)).showing(pictures)
        await self._attempt(Purpose.PART if assignment.paths else Purpose.FIRST, ask)
        repairs: list[Ask] = []
        while True:
            findings = await self._open_findings()
            purpose = self._decide(findings)
            if purpose is None:
                return
            if purpose is Purpose.LARGER_BUDGET:
                ask = ask.enlarged()
            else:
                ask = (await self._repair_ask(findings)).showing(pictures)
                if ask in repairs:  # Decoding is greedy, so the same question gets the same answer.
                    return
                repairs.append(ask)
                self.repair_count += 1
            if ask.fields:
                await self._attempt(purpose, ask)
            else:
                await self._take(ask, {}, is_repair=True)

    async def _open_findings(self) -> Sequence[Finding]:
        """What another reader will mend needs no call. Until that is calibrated, a repair can confirm it."""
        assignment, findings = self.assignment, self.verdict.findings
        has_a_rival_list = self.verdict.record is not None and any(map(assignment.asks_for, assignment.lists))
        may_be_mended = has_a_rival_list or (assignment.task.gate.is_calibrated and assignment.rivals)
        if self._so_far and may_be_mended and findings:
            reading = reading_of(self.verdict.draft, self.logprobs)
            findings = (await asyncio.to_thread(self._so_far.verdict_with, reading)).findings
        return [
            each for each in findings if not (each.paths and all(map(assignment.is_read_by_rule, each.paths)))
        ]

    def _decide(self, findings: Sequence[Finding]) -> Purpose | None:
        last = self.made[-1]
        has_room = last.prompt_tokens + last.output_tokens < self.model.info.context_tokens
        task = self.assignment.task
        repairs_left = task.contract.definition.max_repairs - self.repair_count
        if task.pictured_pages and self.verdict.record is not None:
            # A repair steers a value towards the text, and the picture may overrule the text: a 100 that is
            # crossed out and corrected to 150 would become 100, which its label would then confirm.
            repairs_left = 0
        has_looped = self.verdict.record is None and LOOP in findings
        if has_looped and is_covered_by_others(self.assignment):
            repairs_left = 0
        return decide(
            findings,
            repairs_left=repairs_left,
            may_enlarge=has_room and not self._count(Purpose.LARGER_BUDGET),
        )

    async def _repair_ask(self, findings: Sequence[Finding]) -> Ask:
        backend = self.model.info.backend
        ask = await asyncio.to_thread(
            repair_ask, self.assignment, self.verdict, repairable(findings), backend
        )
        if self._count(Purpose.LARGER_BUDGET):  # If the first reply needed more room, so may this one.
            return ask.enlarged()
        return ask

    def _count(self, purpose: Purpose) -> int:
        return sum(attempt.purpose is purpose for attempt in self.made)

    async def _attempt(self, purpose: Purpose, ask: Ask) -> None:
        task, streams = self.assignment.task, not self.assignment.paths
        call = await self.model.call(ask.request(task), ask.grammars[1:], streams=streams)
        await self._check(ask, call.completion, is_repair=self.repair_count > 0)
        attempt = ask.attempt(purpose, call, self.verdict.findings)
        self.made.append(attempt)
        self.model.report(attempt, was_streamed=streams)

    async def _check(self, ask: Ask, completion: Completion, *, is_repair: bool) -> None:
        assignment = self.assignment
        reply = read_completion(completion, assignment.task.document.text)
        if reply in (TRUNCATED, LOOP):
            reply = await asyncio.to_thread(read_runaway, assignment, ask, completion.text) or reply
        if isinstance(reply, Finding):
            self.verdict = self._best.doubting([reply])
        else:
            reply = assignment.columns.with_keys(reply)
            self.logprobs |= value_logprobs(completion, reply)
            await self._take(ask, reply, is_repair=is_repair)
        # Until some reply has been read, each try starts afresh. But a loop is never forgotten.
        has_looped = any(finding.code is Code.REPETITION for finding in self._first.findings)
        if self._first.record is None and not has_looped:
            self._first = self.verdict

    async def _take(self, ask: Ask, reply: JsonObject, *, is_repair: bool) -> None:
        assignment = self.assignment
        self.logprobs |= dict.fromkeys(ask.mended, (math.log(USUAL_CHANCE),))
        record = ask.patch(self._best.record or assignment.settled_record, reply)
        if is_repair:
            self._best = await asyncio.to_thread(check_repaired, assignment, self._first, record)
        else:
            self._best = await asyncio.to_thread(check_written, assignment, record)
        self.verdict = self._best
