"""The attempts at one document that fits a call, or at one part of a longer one."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

from assay import jsonvalues
from assay.checks.findings import Code, Finding
from assay.checks.verdict import Status, Verdict
from assay.contracts.problems import UnusableContract
from assay.engines.base import Completion, Engine, EngineInfo, Message, PromptTooLong, Request, RequestRefused
from assay.engines.budget import refuse_huge
from assay.pipeline import budget
from assay.pipeline.asks import Ask, first_ask, repair_ask
from assay.pipeline.assemble import assemble
from assay.pipeline.calls import call
from assay.pipeline.completion import read_completion
from assay.pipeline.confirm import confirm
from assay.pipeline.decide import decide, repairable
from assay.pipeline.job import Job
from assay.pipeline.logprobs import Logprobs, value_logprobs
from assay.pipeline.outcome import Attempt, Purpose
from assay.pipeline.reconcile import reconcile


class Run:
    def __init__(self, job: Job, engine: Engine, info: EngineInfo) -> None:
        self.job = job
        self._engine = engine
        self.info = info
        self.attempts: list[Attempt] = []
        self.verdict = Verdict()
        self.logprobs: Logprobs = {}
        self.was_too_long = False
        self._best = Verdict()  # On the last reply that could be read.
        self._first = Verdict()  # What the repairs set out from.

    async def attempt_until_decided(self) -> None:
        try:
            await self._attempt_until_decided()
            if self._must_ask_for_settled():
                self.job = replace(self.job, may_settle=False)
                self.verdict = self._best = self._first = Verdict()
                await self._attempt_until_decided()
        except (RequestRefused, UnusableContract) as error:
            # A refused repair leaves the first answer standing, with the findings that called for it.
            if self.verdict == Verdict():
                self.was_too_long = isinstance(error, PromptTooLong)
                code = Code.UNUSABLE_CONTRACT if isinstance(error, UnusableContract) else Code.ENGINE_ERROR
                self.verdict = Verdict(findings=(Finding(code=code, message=str(error)),))

    async def _attempt_until_decided(self) -> None:
        refuse_huge([Message("user", self.job.document.text)], self.info.context_tokens)
        ask = await asyncio.to_thread(first_ask, self.job, self.info.backend)
        if ask is None:
            self.verdict = await asyncio.to_thread(assemble, self.job, self.job.settled)
            return
        await self._attempt(Purpose.PART if self.job.paths else Purpose.FIRST, ask)
        while purpose := self._decide(findings := await self._open_findings()):
            if purpose is Purpose.LARGER_BUDGET:
                ask = replace(ask, max_tokens=ask.max_tokens * budget.LARGER)
            else:
                repair = await asyncio.to_thread(
                    repair_ask, self.job, self.verdict, repairable(findings), self.info.backend
                )
                ask = replace(
                    repair, max_tokens=repair.max_tokens * budget.LARGER ** self._count(Purpose.LARGER_BUDGET)
                )
            await self._attempt(purpose, ask)

    def _must_ask_for_settled(self) -> bool:
        """Whether values that only the layout reader gave would decide against the document."""
        is_faulted = self.verdict.status is Status.REJECTED or (self.verdict.findings and not self.attempts)
        return bool(is_faulted and self.job.settled)

    async def _open_findings(self) -> Sequence[Finding]:
        """What a calibrated layout reader will mend needs no call. Until then, a repair can confirm it."""
        if not (self.job.is_calibrated and self.job.readings and self.verdict.findings):
            return self.verdict.findings
        return (await asyncio.to_thread(reconcile, self.job, self.verdict, self.logprobs)).findings

    def _decide(self, findings: Sequence[Finding]) -> Purpose | None:
        last = self.attempts[-1]
        has_room = last.prompt_tokens + last.output_tokens < self.info.context_tokens
        return decide(
            findings,
            repairs_left=self.job.contract.definition.max_repairs - self._count(Purpose.REPAIR),
            may_enlarge=has_room and not self._count(Purpose.LARGER_BUDGET),
        )

    def _count(self, purpose: Purpose) -> int:
        return sum(attempt.purpose is purpose for attempt in self.attempts)

    async def _attempt(self, purpose: Purpose, ask: Ask) -> None:
        request = Request(
            messages=ask.messages,
            grammar=ask.grammars[0],
            max_tokens=ask.max_tokens,
            max_repeats=budget.max_repeats(self.job.document.text),
            cache_salt=self.job.cache_salt,
            on_text=self.job.on_text,
        )
        started = time.monotonic()
        answer = await call(self._engine, request, ask.grammars[1:])
        seconds = time.monotonic() - started
        await self._judge(
            ask, answer.completion, is_repair=purpose is Purpose.REPAIR or bool(self._count(Purpose.REPAIR))
        )
        attempt = Attempt(
            purpose=purpose,
            prompt_digest=sha256(jsonvalues.dumps(ask.messages).encode()).hexdigest(),
            reply=answer.completion.text,
            finish=answer.completion.finish,
            findings=self.verdict.findings,
            prompt_tokens=answer.completion.prompt_tokens,
            output_tokens=answer.completion.output_tokens,
            retries=answer.retries,
            seconds=seconds,
        )
        self.attempts.append(attempt)
        if self.job.on_attempt:
            self.job.on_attempt(attempt)

    async def _judge(self, ask: Ask, completion: Completion, *, is_repair: bool) -> None:
        reply = read_completion(completion, self.job.document.text)
        if isinstance(reply, Finding):
            self.verdict = replace(self._best, findings=(*self._best.findings, reply))
        else:
            reply = self.job.columns.with_keys(reply)
            self.logprobs |= value_logprobs(completion, reply)
            record = ask.patch(self._best.record or self.job.settled, reply)
            verdict = await asyncio.to_thread(assemble, self.job, record)
            if is_repair:
                verdict = await asyncio.to_thread(confirm, self.job, self._first, verdict)
            self.verdict = self._best = verdict
        # Until some reply has been read, each try starts afresh. But a loop is never forgotten.
        has_looped = any(finding.code is Code.REPETITION for finding in self._first.findings)
        if self._first.record is None and not has_looped:
            self._first = self.verdict
