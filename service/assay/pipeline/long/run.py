"""Reads a document in parts, in parallel, and makes one record of them."""

import asyncio
from collections import defaultdict
from collections.abc import Coroutine, Iterable
from dataclasses import replace
from typing import Any, TypeVar, cast

from assay import pointers
from assay.checks.findings import Code
from assay.checks.verdict import Source, Verdict
from assay.contracts.shapes import Shape
from assay.engines.base import Engine, EngineInfo
from assay.errors import raising_first_error
from assay.jsonvalues import Json, JsonObject
from assay.pipeline import budget
from assay.pipeline.assemble import assemble
from assay.pipeline.attempts import Run
from assay.pipeline.job import Job
from assay.pipeline.long.lists import merge_list
from assay.pipeline.long.parts import Part, Readings, in_groups
from assay.pipeline.long.values import merge_value, passage_parts, unanswered
from assay.pipeline.long.windows import Window, Windows
from assay.pipeline.outcome import Attempt
from assay.pipeline.prompt import DESCRIBED_FIELDS, first_prompt
from assay.pipeline.tokens import estimate_tokens

Result = TypeVar("Result")

MAX_HALVINGS = 2
"""How often a window is halved because its reply fell short. One that is too long to send costs no call."""

_CUT_SHORT = {Code.TRUNCATED, Code.INCOMPLETE}
_SMALLEST_ROOM = 256
_SURE_SHARE = 0.85  # Of the context, since tokens are estimated.


def room_for(job: Job, info: EngineInfo) -> int:
    """The tokens that the instructions leave for a part and its reply."""
    prompt = first_prompt(job.part(tuple(job.outline.values) + tuple(job.outline.lists), ()))
    return int(info.context_tokens * _SURE_SHARE) - sum(estimate_tokens(each.content) for each in prompt)


def has_long_table(job: Job, info: EngineInfo) -> bool:
    """Whether a table is plainly too long for one reply, so that trying would be a waste."""
    keys = min(map(budget.tokens_per_item, job.outline.lists.values()), default=None)
    if keys is None or len(job.document.text) < info.context_tokens // 4:
        return False
    room = min(budget.LONGEST_REPLY, info.context_tokens - job.tokens)
    return room > 0 and sum(row.line.tokens + keys for row in job.rows) > room


def is_wide(job: Job) -> bool:
    """Whether the record has more fields than a prompt describes, and so must be asked for in groups."""
    return len(job.outline.values) > DESCRIBED_FIELDS


def needs_parts(run: Run) -> bool:
    """Whether a run ended for want of room, or with a list cut short, and shorter parts could mend that."""
    if run.was_too_long:
        may_help = room_for(run.job, run.info) >= _SMALLEST_ROOM
    else:
        codes = {finding.code for finding in run.verdict.findings}
        may_help = bool(codes & _CUT_SHORT) and any(map(run.job.asks_for, run.job.outline.lists))
    return may_help and run.job.tokens >= _SMALLEST_ROOM


class LongRun:
    def __init__(self, job: Job, engine: Engine, info: EngineInfo) -> None:
        self._job = job
        self._engine = engine
        self._info = info
        self._room = max(_SMALLEST_ROOM, room_for(job, info))
        self._slots = asyncio.Semaphore(engine.concurrency)
        self._readings: Readings = {}
        self.attempts: list[Attempt] = []

    async def read(self, *, fits: bool) -> None:
        """`fits` says that the whole document can be shown, and only its lists were too long."""
        await _all([self._read_lists(), self._read_values(fits=fits)])

    def verdict(self) -> Verdict:
        """The checks on the merged record. Parts that haven't been read make it `incomplete`."""
        job = self._job
        merged = {path: merge_value(job, path, self._readings) for path in job.outline.values}
        merged |= {path: merge_list(job, path, self._readings) for path in job.outline.lists}
        findings = [finding for each in merged.values() for finding in each.findings]
        if all(verdict.record is None for verdict in self._readings.values()):
            refusals = [each for verdict in self._readings.values() for each in verdict.findings]
            return Verdict(findings=tuple(dict.fromkeys(findings if self.attempts else refusals[:1])))
        verdict = assemble(
            job,
            cast(
                JsonObject, _nested(job.contract.shape, "", {at: each.value for at, each in merged.items()})
            ),
        )
        repaired = {path for each in merged.values() for path in each.repaired}
        return replace(
            verdict,
            findings=tuple(dict.fromkeys([*findings, *verdict.findings])),
            fields={
                path: replace(field, source=Source.REPAIR) if path in repaired else field
                for path, field in verdict.fields.items()
            },
        )

    async def _read_lists(self) -> None:
        if self._job.outline.lists:
            await self._read_windows(self._job.outline.lists)

    async def _read_values(self, *, fits: bool) -> None:
        job = self._job
        if not job.outline.values:
            return
        if fits:
            everything = ((0, len(job.document.text)),)
            parts = [Part(paths=group, extents=everything) for group in in_groups(list(job.outline.values))]
        else:
            parts = await asyncio.to_thread(passage_parts, job, self._room_for_values())
        self._readings |= dict.fromkeys(parts, Verdict())
        for part, run in zip(parts, await _all(map(self._read, parts)), strict=True):
            if run.was_too_long:
                del self._readings[part]
                await self._read_windows(part.paths)
        # "Not stated" is a claim about the whole document.
        if not fits:
            await _all(map(self._read_windows, in_groups(unanswered(job, self._readings))))

    async def _read_windows(self, paths: Iterable[str]) -> None:
        paths = tuple(paths)
        room = self._room if paths[0] in self._job.outline.lists else self._room_for_values()
        everything = Part(paths=paths, extents=((0, len(self._job.document.text)),))
        self._readings[everything] = Verdict()
        cutter = await asyncio.to_thread(Windows, self._job, paths, room)
        await self._replace(everything, await asyncio.to_thread(cutter.over_all), cutter, MAX_HALVINGS)

    async def _replace(self, part: Part, windows: list[Window], cutter: Windows, halvings: int) -> None:
        del self._readings[part]
        self._readings |= dict.fromkeys(windows, Verdict())
        await _all(self._read_window(window, cutter, halvings) for window in windows)

    async def _read_window(self, window: Window, cutter: Windows, halvings: int) -> None:
        run = await self._read(window)
        if (halvings or run.was_too_long) and needs_parts(run) and (halves := cutter.halves(window)):
            await self._replace(window, halves, cutter, halvings - (not run.was_too_long))

    async def _read(self, part: Part) -> Run:
        async with self._slots:
            job = replace(self._job.part(part.paths, part.extents), on_text=None, on_attempt=self._tell)
            run = Run(job, self._engine, self._info)
            await run.attempt_until_decided()
        self._readings[part] = run.verdict
        return run

    def _tell(self, attempt: Attempt) -> None:
        """A listener gets each reply whole, since pieces of several would be mixed."""
        self.attempts.append(attempt)
        if self._job.on_text:
            self._job.on_text(attempt.reply)
        if self._job.on_attempt:
            self._job.on_attempt(attempt)

    def _room_for_values(self) -> int:
        reply = budget.token_budget(self._job.outline.values.values(), "")
        return self._room - min(reply, self._room // 4)


async def _all(steps: Iterable[Coroutine[Any, Any, Result]]) -> list[Result]:
    """As `asyncio.gather`, but the first error cancels the rest."""
    with raising_first_error(Exception):
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(step) for step in steps]
    return [task.result() for task in tasks]


def _nested(shape: Shape, path: str, values: dict[str, Json]) -> Json:
    """The record that has these values. An object with none of its own is null, where it may be."""
    if path in values:
        return values[path]
    by_member = defaultdict[str, dict[str, Json]](dict)
    for at, value in values.items():
        by_member[pointers.split(at[len(path) :])[0]][at] = value
    fields = shape.fields()
    members = {
        name: _nested(field, pointers.join(path, name), by_member[name])
        for name, field in fields.items()
        if name in by_member
    }
    required = shape.required_in(members)
    return {
        name: None if _is_blank(member) and (name not in required or fields[name].nullable) else member
        for name, member in members.items()
    }


def _is_blank(value: Json) -> bool:
    return all(leaf is None for _, leaf in pointers.leaves(value))
