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
from assay.readers.table.asking import Excerpt, RowAsker, text_of
from assay.readers.table.candidates import Candidates
from assay.readers.table.cards import cards_beside, sentences_beside
from assay.readers.table.fields import Field, ItemList, lists_of
from assay.readers.table.listing import Entry, entries_of, gaps_in, proposals_of
from assay.readers.table.mapping import ColumnMapping, mapping_of
from assay.readers.table.matching import is_named, tables_for
from assay.readers.table.membership import doubts_about_rows, questions_about_rows, without_refused
from assay.readers.table.samples import Tried, rows_to_sample, tried_by
from assay.readers.table.search.tables import Row
from assay.readers.table.taught import taught_mapping
from assay.readers.table.votes import RowSample, is_shown
from assay.task import Task

SHORT = 8
"""The model writes a list of up to so many rows itself."""
WRITABLE = 40
"""It writes one of up to so many if the rules are in doubt. A longer one would not come back whole."""

_SURE, _UNSURE = 0.85, 0.6
_LONG = 20  # Doubts about the rules of a longer list stand, though the model then writes the same.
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
        self._entries: list[Entry] = []
        self._doubts: list[str] = []
        self._doubted_columns: dict[str, Field] = {}  # By the doubt's sentence.
        self._questions: list[str] = []
        self._was_sampled = False

    async def read(self) -> Reading:
        taught = await asyncio.to_thread(lambda: [taught_mapping(self._task, each) for each in self._tables])
        count = sum(len(each.table.layout.rows) for each in self._tables)
        if not all(taught) and count <= (WRITABLE if self._tables[0].table.layout.is_receipt else SHORT):
            return await asyncio.to_thread(self._guess)
        for candidates, lesson in zip(self._tables, taught, strict=True):
            if lesson:
                await asyncio.to_thread(self._read_by_rule, candidates, *lesson)
            elif not await self._sample_and_read(candidates):
                return Reading()
        await asyncio.to_thread(self._add_cards, with_sentences=not all(taught))
        is_writable = len(self._entries) <= WRITABLE
        if is_writable and (self._doubts or sum(bool(entry.unread) for entry in self._entries) > SHORT):
            return await asyncio.to_thread(self._rival)
        with suppress(TimeoutError):  # Rows that are left keep what the rules gave, and make a finding.
            deadline = self._model.started + _SHARE_OF_THE_DEADLINE * self._model.deadline_seconds
            async with asyncio.timeout_at(deadline):
                await self._ask_about_the_rest()
        self._doubts += (f"{each} in the list on the model's word alone." for each in self._questions[:1])
        reading = await asyncio.to_thread(self._reading, chance_in_doubt=_SURE)
        if is_writable and await asyncio.to_thread(self._is_faulted, reading):
            return await asyncio.to_thread(self._rival)
        return replace(reading, settled=reading.proposals)

    async def _sample_and_read(self, candidates: Candidates) -> bool:
        """False if only the model can say which rows are the list's."""
        samples, refused = await self._samples(candidates)
        if not samples:  # A layout that only looked like the first may well be another table.
            return bool(refused) and candidates is not self._tables[0]
        if refused:
            kept = without_refused(candidates, [each.row for each in samples], refused)
            # The last row may have been refused for a trait that other rows have too.
            if kept and candidates.table.layout.rows[-1] in refused:
                samples, refused = await self._samples(kept)
                kept = None if refused else kept
            if not (kept and samples):
                return False
            candidates = kept
        mapping = await asyncio.to_thread(mapping_of, candidates, samples)
        tried = tried_by(mapping.agreeing.items(), candidates, mapping)
        await asyncio.to_thread(self._read_by_rule, candidates, mapping, tried)
        self._was_sampled = True
        return True

    async def _samples(self, candidates: Candidates) -> tuple[list[RowSample], list[Row]]:
        """Those that the model wrote, and the rows that it took for no item."""
        excerpts = await asyncio.to_thread(self._excerpts_to_sample, candidates)
        fields = [each for each in self._items.fields if not each.is_judged]
        asks = (
            self._asker.ask(each, fields, Purpose.COLUMNS, may_be_no_item=True) for each in excerpts.values()
        )
        samples, refused = [], []
        for (row, excerpt), answer in zip(excerpts.items(), await gather(asks), strict=True):
            if answer and answer.item is not None:
                samples.append(RowSample(row, answer.item, self._task.index.of_text(excerpt.whole)))
            elif answer:
                refused.append(row)
        return samples, refused

    def _excerpts_to_sample(self, candidates: Candidates) -> dict[Row, Excerpt]:
        guess = mapping_of(candidates)
        entries = {entry.row: entry for entry in entries_of(candidates, guess, None) if entry.row}
        plain = [row for row, entry in entries.items() if set(entry.unread) <= guess.left_to_the_model]
        rows = rows_to_sample(candidates, guess, plain or candidates.table.regular_rows)
        return {row: entries[row].excerpt(self._items) for row in rows}

    def _read_by_rule(self, candidates: Candidates, mapping: ColumnMapping, tried: Tried | None) -> None:
        self._entries += entries_of(candidates, mapping, tried)
        self._doubts += [*mapping.doubts.values(), *doubts_about_rows(candidates)]
        self._doubted_columns |= {doubt: field for field, doubt in mapping.doubts.items()}
        self._questions += questions_about_rows(candidates)

    def _add_cards(self, *, with_sentences: bool = False) -> None:
        """And put all the entries in the order of the page."""
        tables, fields = list(dict.fromkeys(entry.table for entry in self._entries)), self._items.fields
        cards = cards_beside(tables, self._items, self._taken)
        others = [Entry(lines=lines, table=tables[0], unread=fields, may_be_no_item=True) for lines in cards]
        taken = self._taken | {line.number for lines in cards for line in lines}
        for lines in sentences_beside(tables, self._items, taken) if with_sentences else ():
            others.append(
                Entry(lines=lines, table=tables[0], unread=fields, may_be_no_item=True, is_prose=True)
            )
        if others or tables[1:]:
            self._entries = sorted([*self._entries, *others], key=lambda entry: entry.lines[0].number)

    async def _ask_about_the_rest(self) -> None:
        unread = (entry for entry in self._entries if entry.unread)
        await for_each(unread, self._ask_about, at_once=self._model.engine.concurrency)
        for entry in (each for each in self._entries if each.is_taken_on_the_models_word):
            line = f"“{entry.lines[0].text[:100]}” is"
            self._questions.append(line)
            if entry.seems_unwanted:
                self._doubts.append(f"{line} in the list, though its description leaves such rows out.")
        if self._questions and await self._turns_down_a_decoy():
            self._questions.clear()

    async def _ask_about(self, entry: Entry) -> None:
        excerpt = entry.excerpt(self._items)
        answer = await self._asker.ask(
            excerpt, entry.unread, Purpose.PART, may_be_no_item=entry.may_be_no_item
        )
        if entry.is_prose and answer and answer.item is not None:
            # A small model makes an item of any sentence, with values from nowhere.
            shown, item = self._task.index.of_text(text_of(entry.lines, entry.table)), answer.item
            needed = {each: item.get(each.key) for each in entry.unread if each.is_needed}
            if not all(value is not None and is_shown(value, each, shown) for each, value in needed.items()):
                answer = answer._replace(item=None)
        entry.answer = answer

    async def _turns_down_a_decoy(self) -> bool:
        """Whether the model sees that a table's heading, with no row under it, has no item."""
        table = self._tables[0].table
        decoy = Excerpt(text_of(table.layout.rows[0].heading, table) or "-")
        fields = [each for each in self._items.fields if each.is_printed][:2]
        answer = await self._asker.ask(decoy, fields, Purpose.COLUMNS, may_be_no_item=True)
        return answer is not None and answer.item is None

    def _guess(self) -> Reading:
        """The list as the page alone gives it."""
        for candidates in self._tables:
            self._read_by_rule(candidates, mapping_of(candidates), None)
        if self._tables[0].table.layout.is_receipt:
            self._doubts.append("These lines have no heading, and the model read them otherwise.")
        self._add_cards()
        return self._rival()

    def _rival(self) -> Reading:
        """A list to compare the model's own with. One that rules give little of is no use for that."""
        self._entries = [entry for entry in self._entries if not entry.is_prose]
        unread = [entry for entry in self._entries if entry.unread and entry.answer is None]
        if 2 * len(unread) > len(self._entries):
            return Reading(lists={self._items.path: ListOnPage(most_items=self._most_items())})
        self._doubts += (f"{each} in the list on the table's word alone." for each in self._questions[:1])
        return self._reading(chance_in_doubt=_UNSURE)

    def _reading(self, *, chance_in_doubt: float) -> Reading:
        path = self._items.path
        doubts = map(self._conflict, dict.fromkeys(self._doubts))
        findings = (*doubts, *gaps_in(self._items, self._entries))
        proposals = proposals_of(self._items, self._entries, chance_in_doubt if findings else _SURE)
        on_page = ListOnPage(
            extents=[(line.start, line.end) for entry in self._entries if entry.row for line in entry.lines],
            is_sure=not findings,
            is_doubted_anyway=self._was_sampled and len(self._entries) > _LONG,
            most_items=self._most_items(),
        )
        return Reading(proposals=proposals, findings=findings, lists={path: on_page})

    def _conflict(self, doubt: str) -> Finding:
        finding = Finding(code=Code.CONFLICT, message=doubt, paths=(self._items.path,))
        if field := self._doubted_columns.get(doubt):
            column = pointers.join(self._items.path, "*", field.key)
            return replace(finding, details=(replace(finding, paths=(column,)),))
        return finding

    def _most_items(self) -> int | None:
        """Only a total shows that the search found all the rows, or nearly."""
        best, count = self._tables[0], len(self._entries)
        if best.arithmetic.summed:
            return count + _SPARE_ROWS
        return 3 * (count + _SPARE_ROWS) if is_named(best) and not best.table.layout.is_receipt else None

    def _is_faulted(self, reading: Reading) -> bool:
        verdict = check(self._task, Draft(is_partial=True).taking(reading.proposals))
        paths = [path for finding in (*verdict.findings, *reading.findings) for path in finding.paths]
        return any(pointers.within(path, self._items.path) for path in paths)
