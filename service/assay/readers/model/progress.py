"""What happens between two calls: the reply is checked, and the next request is written, if one is needed.

All of it blocks, and none of it changes anything. So a reply takes one hand-off to a thread, and a thread
that outlasts the deadline does no harm.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from assay.checks.verdict import Verdict
from assay.contracts.problems import UnusableContract
from assay.engines.base import Completion, EngineInfo, Picture, Request
from assay.findings import Code, Finding
from assay.jsonvalues import JsonObject
from assay.readers.base import Reading, SoFar
from assay.readers.events import Attempt, Purpose
from assay.readers.model.asks import Ask, first_ask, repair_ask
from assay.readers.model.assignment import Assignment
from assay.readers.model.completion import LOOP, TRUNCATED, read_completion
from assay.readers.model.confirm import check_repaired
from assay.readers.model.decide import decide, repairable
from assay.readers.model.drafting import check_written
from assay.readers.model.logprobs import Logprobs, reading_of, value_logprobs
from assay.readers.model.runaway import is_covered_by_others, read_runaway
from assay.readers.session import Call


@dataclass(frozen=True)
class NextCall:
    purpose: Purpose
    ask: Ask
    request: Request


@dataclass(frozen=True, kw_only=True)
class Progress:
    """How the attempts at one assignment stand."""

    made: tuple[Attempt, ...] = ()
    repairs: tuple[Ask, ...] = ()
    verdict: Verdict = field(default_factory=Verdict)
    readable: Verdict = field(default_factory=Verdict)
    """On the last reply that could be read."""
    first: Verdict = field(default_factory=Verdict)
    """What the repairs set out from."""
    logprobs: Logprobs = field(default_factory=dict)
    next_call: NextCall | None = None
    was_refused: bool = False
    reading: Reading | None = None
    """Once the attempts have ended with a record."""

    def count(self, purpose: Purpose) -> int:
        return sum(attempt.purpose is purpose for attempt in self.made)


@dataclass(frozen=True)
class Steps:
    """Each takes the progress so far, and gives the new one."""

    assignment: Assignment
    info: EngineInfo
    so_far: SoFar | None
    pictures: tuple[Picture, ...] = ()

    def start(self, progress: Progress) -> Progress:
        assignment = self.assignment
        if not assignment.fields:  # Other readers have left nothing to ask.
            return self._end(replace(progress, verdict=check_written(assignment, assignment.settled_record)))
        ask = first_ask(assignment, self.info.backend).showing(self.pictures)
        return self._calling(progress, Purpose.PART if assignment.paths else Purpose.FIRST, ask)

    def answered(self, progress: Progress, asked: NextCall, call: Call) -> Progress:
        progress = self._with_completion(replace(progress, next_call=None), asked, call.completion)
        attempt = asked.ask.attempt(asked.purpose, call, progress.verdict.findings)
        return self._go_on(replace(progress, made=(*progress.made, attempt)), asked.ask)

    def _with_completion(self, progress: Progress, asked: NextCall, completion: Completion) -> Progress:
        assignment = self.assignment
        reply = read_completion(completion, assignment.task.document.text)
        if reply in (TRUNCATED, LOOP):
            reply = read_runaway(assignment, asked.ask, completion.text) or reply
        if isinstance(reply, Finding):
            progress = replace(progress, verdict=progress.readable.doubting([reply]))
        else:
            reply = assignment.columns.with_keys(reply)
            progress = self._with_reply(progress, asked, reply, value_logprobs(completion, reply))
        # Until some reply has been read, each try starts afresh. But a loop is never forgotten.
        has_looped = any(finding.code is Code.REPETITION for finding in progress.first.findings)
        if progress.first.record is None and not has_looped:
            return replace(progress, first=progress.verdict)
        return progress

    def _with_reply(
        self, progress: Progress, asked: NextCall, reply: JsonObject, logprobs: Logprobs
    ) -> Progress:
        record = asked.ask.patch(progress.readable.record or self.assignment.settled_record, reply)
        if asked.purpose is Purpose.REPAIR or progress.count(Purpose.REPAIR):
            verdict = check_repaired(self.assignment, progress.first, record)
        else:
            verdict = check_written(self.assignment, record)
        return replace(progress, verdict=verdict, readable=verdict, logprobs=progress.logprobs | logprobs)

    def _go_on(self, progress: Progress, last: Ask) -> Progress:
        findings = self._open_findings(progress)
        purpose = self._decide(progress, findings)
        if purpose is None:
            return self._end(progress)
        if purpose is Purpose.LARGER_BUDGET:
            return self._calling(progress, purpose, last.enlarged())
        try:
            ask = self._repair_ask(progress, findings)
        except UnusableContract:  # The answer stands, with the findings that called for a repair.
            return self._end(replace(progress, was_refused=True))
        if ask in progress.repairs:  # Decoding is greedy, so the same question gets the same answer.
            return self._end(progress)
        return self._calling(replace(progress, repairs=(*progress.repairs, ask)), purpose, ask)

    def _open_findings(self, progress: Progress) -> Sequence[Finding]:
        """What another reader will mend needs no call. Until that is calibrated, a repair can confirm it."""
        assignment, verdict, findings = self.assignment, progress.verdict, progress.verdict.findings
        has_a_rival_list = verdict.record is not None and any(map(assignment.asks_for, assignment.lists))
        may_be_mended = has_a_rival_list or (assignment.task.gate.is_calibrated and assignment.rivals)
        if self.so_far and may_be_mended and findings:
            findings = self.so_far.verdict_with(reading_of(verdict.draft, progress.logprobs)).findings
        return [
            each for each in findings if not (each.paths and all(map(assignment.is_read_by_rule, each.paths)))
        ]

    def _decide(self, progress: Progress, findings: Sequence[Finding]) -> Purpose | None:
        last, task = progress.made[-1], self.assignment.task
        has_room = last.prompt_tokens + last.output_tokens < self.info.context_tokens
        repairs_left = task.contract.definition.max_repairs - progress.count(Purpose.REPAIR)
        if task.pictured_pages and progress.verdict.record is not None:
            # A repair steers a value towards the text, and the picture may overrule the text: a 100 that is
            # crossed out and corrected to 150 would become 100, which its label would then confirm.
            repairs_left = 0
        has_looped = progress.verdict.record is None and LOOP in findings
        if has_looped and is_covered_by_others(self.assignment):
            repairs_left = 0
        may_enlarge = has_room and not progress.count(Purpose.LARGER_BUDGET)
        return decide(findings, repairs_left=repairs_left, may_enlarge=may_enlarge)

    def _repair_ask(self, progress: Progress, findings: Sequence[Finding]) -> Ask:
        ask = repair_ask(self.assignment, progress.verdict, repairable(findings), self.info.backend)
        if progress.count(Purpose.LARGER_BUDGET):  # If the first reply needed more room, so may this one.
            ask = ask.enlarged()
        return ask.showing(self.pictures)

    def _calling(self, progress: Progress, purpose: Purpose, ask: Ask) -> Progress:
        return replace(progress, next_call=NextCall(purpose, ask, ask.request(self.assignment.task)))

    def _end(self, progress: Progress) -> Progress:
        if self.so_far is None or progress.verdict.record is None:
            return progress
        reading = reading_of(progress.verdict.draft, progress.logprobs)
        self.so_far.expect_last(reading)
        return replace(progress, reading=reading)
