"""The table reader's steps, for each list of the record.

1. Find the layouts that hold it (`matching.py`), and guess a rule for each field (`mapping.py`).
2. Settle the rules: by a reviewed document (`taught.py`), or by a few rows that the model writes.
3. Read every row by them (`listing.py`). The model reads the cells, rows and cards that they don't explain.

A list that is settled so is never written by the model. A short one is, along with the rest of its record,
since that costs no more than the samples would. The guess then stands as its rival (`pipeline/lists.py`).
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from assay import pointers
from assay.checks.run import check
from assay.concurrency import for_each, gather
from assay.draft import Draft
from assay.findings import Code, Finding
from assay.readers.base import ListOnPage, Reading, SoFar
from assay.readers.events import Purpose
from assay.readers.session import ModelSession
from assay.readers.table.asking import RowAsker
from assay.readers.table.candidates import Candidates
from assay.readers.table.cards import cards_beside
from assay.readers.table.fields import ItemList, lists_of
from assay.readers.table.listing import Entry, entries_of, proposals_of
from assay.readers.table.mapping import Mapping, Sample, mapping_of
from assay.readers.table.matching import is_named, tables_for
from assay.readers.table.samples import outline_under, rows_to_sample
from assay.readers.table.taught import taught_mapping
from assay.task import Task

SHORT = 8
"""The model writes a list of up to so many rows itself."""
WRITABLE = 40
"""It writes one of up to so many if the rules are in doubt. A longer one would not come back whole."""

_SURE, _UNSURE = 0.85, 0.6
_SPARE_ROWS = 3  # The model may see a few that the search missed.
_SHARE_OF_THE_DEADLINE = 0.85  # The rest is for the record's other fields.


class TableReader:
    async def read(self, task: Task, so_far: SoFar, model: ModelSession) -> Reading:
        # Which rows a list such as "only the refunds" holds is the model's to say.
        lists = [each for each in lists_of(task.contract) if not each.scope.picks_rows]
        if not lists:
            return Reading()
        found = await asyncio.to_thread(tables_for, lists_of(task.contract), task.document, task.index)
        readings = []
        for items in (each for each in lists if each in found):
            others = [each.table for other, tables in found.items() if other is not items for each in tables]
            taken = set[int]().union(*(table.own_lines for table in others))
            readings.append(await _ListReader(task, items, found[items], taken, model).read())
        return Reading(
            proposals=[each for reading in readings for each in reading.proposals],
            settled=[each for reading in readings for each in reading.settled],
            findings=tuple(each for reading in readings for each in reading.findings),
            lists={path: each for reading in readings for path, each in reading.lists.items()},
            basis="the table",
        )


class _ListReader:
    def __init__(
        self, task: Task, items: ItemList, tables: Sequence[Candidates], taken: set[int], model: ModelSession
    ) -> None:
        """`taken` has the numbers of the lines that the record's other lists are printed on."""
        self._task, self._items, self._tables, self._taken, self._model = task, items, tables, taken, model
        self._asker = RowAsker(task, items, model)
        self._count = sum(len(each.table.layout.rows) for each in tables)

    async def read(self) -> Reading:
        taught = await asyncio.to_thread(lambda: [taught_mapping(self._task, each) for each in self._tables])
        is_irregular = any(each.table.layout.is_receipt for each in self._tables)
        if not all(taught) and self._count <= (WRITABLE if is_irregular else SHORT):
            return await asyncio.to_thread(self._guess)
        entries, doubts = list[Entry](), list[Finding]()
        for candidates, mapping in zip(self._tables, taught, strict=True):
            sampled = None
            if mapping is None:
                samples = await self._samples(candidates)
                if samples == [] and candidates is not self._tables[0]:
                    continue
                if not samples:  # Not all the rows are the list's, and only the model can say which are.
                    return Reading()
                mapping = await asyncio.to_thread(mapping_of, candidates, samples)
                sampled = {outline_under(sample.row, candidates.table) for sample in samples}
            entries += await asyncio.to_thread(entries_of, candidates, mapping, sampled)
            doubts += self._doubts(mapping)
        entries = await asyncio.to_thread(self._with_cards, entries)
        is_writable = len(entries) <= WRITABLE
        if is_writable and (doubts or sum(bool(entry.unread) for entry in entries) > SHORT):
            return self._rival(entries, doubts)
        await self._ask_about(entries)
        reading = await asyncio.to_thread(self._reading, entries, doubts, _SURE)
        if is_writable and await asyncio.to_thread(self._is_faulted, reading):
            return self._rival(entries, doubts)
        return replace(reading, settled=reading.proposals)

    async def _samples(self, candidates: Candidates) -> list[Sample] | None:
        """Empty if the model takes none of the rows for an item, and None if it takes only some."""
        items, table = self._items, candidates.table

        def choose() -> list[Entry]:
            guess = mapping_of(candidates)
            entries = entries_of(candidates, guess, None)
            plain = [each.row for each in entries if each.row and set(each.unread) <= guess.left_to_the_model]
            rows = rows_to_sample(candidates, guess, plain or table.regular_rows)
            return [Entry(lines=row.lines, table=table, row=row) for row in rows]

        entries = await asyncio.to_thread(choose)
        excerpts = [entry.excerpt(items) for entry in entries]
        fields = [each for each in items.fields if not each.is_judged]
        answers = await gather(
            self._asker.ask(each, fields, Purpose.COLUMNS, may_be_no_item=True) for each in excerpts
        )
        samples = []
        for entry, excerpt, answer in zip(entries, excerpts, answers, strict=True):
            if answer and answer.item is not None and entry.row:
                samples.append(Sample(entry.row, answer.item, self._task.index.of_text(excerpt.whole)))
        is_some_refused = any(answer and answer.item is None for answer in answers)
        return None if samples and is_some_refused else samples

    def _with_cards(self, entries: list[Entry]) -> list[Entry]:
        """All the entries, in the order of the page."""
        tables = list(dict.fromkeys(entry.table for entry in entries))
        cards = [
            Entry(lines=lines, table=tables[0], unread=self._items.fields, may_be_no_item=True)
            for lines in cards_beside(tables, self._items, self._taken)
        ]
        return _in_order([*entries, *cards]) if cards or tables[1:] else entries

    async def _ask_about(self, entries: Sequence[Entry]) -> None:
        """Those that time runs out on keep what the rules gave, and make the list `incomplete`."""
        model = self._model

        async def ask(entry: Entry) -> None:
            excerpt = entry.excerpt(self._items)
            entry.answer = await self._asker.ask(
                excerpt, entry.unread, Purpose.PART, may_be_no_item=entry.may_be_no_item
            )

        with suppress(TimeoutError):
            async with asyncio.timeout_at(model.started + _SHARE_OF_THE_DEADLINE * model.deadline_seconds):
                await for_each(
                    (entry for entry in entries if entry.unread), ask, at_once=model.engine.concurrency
                )

    def _guess(self) -> Reading:
        """The list as the page alone gives it."""
        entries, doubts = list[Entry](), list[Finding]()
        for candidates in self._tables:
            mapping = mapping_of(candidates)
            entries += entries_of(candidates, mapping, None)
            doubts += self._doubts(mapping)
            if candidates.table.layout.is_receipt:
                doubts.append(self._doubt("These lines have no heading, and the model read them otherwise."))
        return self._rival(self._with_cards(entries), doubts)

    def _rival(self, entries: Sequence[Entry], doubts: Sequence[Finding]) -> Reading:
        """A list to compare the model's own with. One that rules give little of is no use for that."""
        if 2 * sum(bool(entry.unread) and entry.answer is None for entry in entries) > len(entries):
            return Reading()
        reading = self._reading(entries, doubts, _SURE)
        return self._reading(entries, doubts, _UNSURE) if reading.findings else reading

    def _reading(self, entries: Sequence[Entry], doubts: Sequence[Finding], chance: float) -> Reading:
        proposals, gaps = proposals_of(self._items, entries, chance)
        extents = [(line.start, line.end) for entry in entries for line in entry.lines]
        best = self._tables[0]
        is_the_lists = bool(best.arithmetic.summed) or (is_named(best) and not best.table.layout.is_receipt)
        most_items = len(entries) + _SPARE_ROWS if is_the_lists else None
        on_page = ListOnPage(extents=extents, is_sure=not (doubts or gaps), most_items=most_items)
        return Reading(
            proposals=proposals, findings=(*dict.fromkeys(doubts), *gaps), lists={self._items.path: on_page}
        )

    def _doubts(self, mapping: Mapping) -> list[Finding]:
        return [self._doubt(message) for message in mapping.doubts.values()]

    def _doubt(self, message: str) -> Finding:
        return Finding(code=Code.CONFLICT, message=message, paths=(self._items.path,))

    def _is_faulted(self, reading: Reading) -> bool:
        verdict = check(self._task, Draft(is_partial=True).taking(reading.proposals))
        paths = [path for finding in (*verdict.findings, *reading.findings) for path in finding.paths]
        return any(pointers.within(path, self._items.path) for path in paths)


def _in_order(entries: list[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: entry.lines[0].number)
