"""Reads a document in parts, in parallel, and makes one record of them."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import cast

from assay import pointers
from assay.checks.verdict import Verdict
from assay.concurrency import gather
from assay.contracts.shapes import Shape
from assay.documents.lines import Extent
from assay.documents.tokens import estimate_tokens
from assay.draft import Draft, Proposal
from assay.findings import Finding
from assay.jsonvalues import Json, JsonObject, same
from assay.readers.model import budget
from assay.readers.model.assignment import Assignment
from assay.readers.model.attempts import AttemptLoop
from assay.readers.model.drafting import check_written
from assay.readers.model.logprobs import Logprobs
from assay.readers.model.long.around import around_rows
from assay.readers.model.long.lists import read_list
from assay.readers.model.long.needs import SMALLEST_ROOM, needs_parts, room_for
from assay.readers.model.long.page_windows import PageWindows
from assay.readers.model.long.parts import Part, Verdicts, in_groups
from assay.readers.model.long.values import passage_parts, read_value, unanswered
from assay.readers.model.long.windows import Window, Windows
from assay.readers.session import ModelSession

MAX_HALVINGS = 2
"""How often a window is halved because its reply fell short. One that is too long to send costs no call."""


class PartByPart:
    def __init__(self, assignment: Assignment, model: ModelSession) -> None:
        self._assignment = assignment
        self._task = assignment.task
        self._model = model
        self._room = max(SMALLEST_ROOM, room_for(assignment, model.info))
        self._slots = asyncio.Semaphore(model.engine.concurrency)
        self._verdicts: Verdicts = {}
        self._logprobs: dict[Part, Logprobs] = {}
        self._has_replies = False
        self._lists = [path for path in self._task.outline.lists if assignment.asks_for(path)]

    async def read(self, *, fits: bool) -> None:
        """`fits` says that the whole document can be shown, and only its lists were too long."""
        await gather([self._read_lists(), self._read_values(fits=fits)])

    def draft(self) -> Draft:
        """The record from all that has been read so far. Parts that haven't been make it `incomplete`."""
        task = self._task
        fields = {path: read_value(task, path, self._verdicts) for path in task.outline.values}
        fields |= {path: read_list(task, path, self._verdicts) for path in self._lists}
        settled = self._assignment.settled_record
        values: dict[str, Json] = {
            path: pointers.get(settled, path) for path in self._assignment.settled_lists
        }
        repairs, doubts = list[Proposal](), list[Finding]()
        for path, reading in fields.items():
            whole, *within = reading.proposals
            values[path] = whole.value
            repairs += within
            doubts += reading.findings
        if not self._assignment.settled_lists and all(
            each.record is None for each in self._verdicts.values()
        ):
            refusals = [each for verdict in self._verdicts.values() for each in verdict.findings]
            return Draft().doubting(dict.fromkeys(doubts if self._has_replies else refusals[:1]))
        record = cast(JsonObject, _nested(task.contract.shape, "", values))
        draft = check_written(self._assignment, record, repairs).draft
        return draft.doubting(each for each in dict.fromkeys(doubts) if each not in draft.doubts)

    def logprobs_of(self, draft: Draft) -> Logprobs:
        """Of each single value that is stated, from the part that was surest of it."""
        surest: Logprobs = {}
        for part, verdict in self._verdicts.items():
            for path, tokens in self._logprobs.get(part, {}).items():
                value = verdict.draft.value_at(path)
                is_taken = path in self._task.outline.values and same(value, draft.value_at(path))
                if is_taken and value is not None:
                    surest[path] = max(surest.get(path, tokens), tokens, key=sum)
        return surest

    async def _read_lists(self) -> None:
        if self._lists:
            await self._read_windows(self._lists)

    async def _read_values(self, *, fits: bool) -> None:
        task = self._task
        if not task.outline.values:
            return
        if task.pictured_pages:  # No search of the text can tell which page has a stamp, so all are shown.
            await gather(map(self._read_windows, in_groups(list(task.outline.values))))
            return
        everything: tuple[Extent, ...] = ((0, len(task.document.text)),)
        if self._assignment.settled_lists:
            everything = await asyncio.to_thread(around_rows, task, self._assignment.settled_lists.values())
            tokens = sum(estimate_tokens(task.document.text[start:end]) for start, end in everything)
            fits = tokens <= self._room_for_values()
        if fits:
            parts = [Part(paths=group, extents=everything) for group in in_groups(list(task.outline.values))]
        else:
            parts = await asyncio.to_thread(passage_parts, task, self._room_for_values())
        self._verdicts |= dict.fromkeys(parts, Verdict())
        for part, attempts in zip(parts, await gather(map(self._read, parts)), strict=True):
            if attempts.was_too_long:
                del self._verdicts[part]
                await self._read_windows(part.paths)
        # "Not stated" is a claim about the whole document.
        if not fits:
            await gather(map(self._read_windows, in_groups(unanswered(task, self._verdicts))))

    async def _read_windows(self, paths: Iterable[str]) -> None:
        paths = tuple(paths)
        room = self._room if paths[0] in self._task.outline.lists else self._room_for_values()
        everything = Part(paths=paths, extents=((0, len(self._task.document.text)),))
        self._verdicts[everything] = Verdict()
        cutter = await asyncio.to_thread(self._cutter, paths, room)
        await self._replace(everything, await asyncio.to_thread(cutter.over_all), cutter, MAX_HALVINGS)

    def _cutter(self, paths: tuple[str, ...], room: int) -> Windows:
        if self._task.pictured_pages:
            return PageWindows(self._task, paths, room, self._model.info.max_pictures)
        return Windows(self._task, paths, room)

    async def _replace(self, part: Part, windows: list[Window], cutter: Windows, halvings: int) -> None:
        del self._verdicts[part]
        self._verdicts |= dict.fromkeys(windows, Verdict())
        await gather(self._read_window(window, cutter, halvings) for window in windows)

    async def _read_window(self, window: Window, cutter: Windows, halvings: int) -> None:
        attempts = await self._read(window)
        if not (needs_parts(attempts) and (halves := cutter.halves(window))):
            return
        if attempts.was_too_long:
            await self._replace(window, halves, cutter, halvings)
        elif halvings:
            await self._replace(window, halves, cutter, halvings - 1)

    async def _read(self, part: Part) -> AttemptLoop:
        async with self._slots:
            assignment = self._assignment.part(part.paths, part.extents, part.pages)
            if isinstance(part, Window) and part.rows:
                most_items = dict.fromkeys(part.paths, part.most_items)
                assignment = replace(assignment, rows_shown=part.rows, most_items=most_items)
            attempts = AttemptLoop(assignment, self._model)
            try:
                await attempts.run()
            finally:
                self._has_replies |= bool(attempts.made)
        self._verdicts[part], self._logprobs[part] = attempts.verdict, attempts.logprobs
        return attempts

    def _room_for_values(self) -> int:
        """For the passages alone. Their reply is short, and gets a quarter of the room at most."""
        reply = budget.token_budget(self._task.outline.values.values(), "")
        return self._room - min(reply, self._room // 4)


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
