"""Asking the model about one row. It is shown that row alone, and can write one item at most."""

import asyncio
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from assay import pointers
from assay.contracts.shapes import Origin, Shape
from assay.engines.base import RequestRefused
from assay.findings import Finding
from assay.grammar.printed import repair_grammar
from assay.jsonvalues import JsonObject
from assay.readers.events import Purpose
from assay.readers.model.asks import Ask
from assay.readers.model.budget import token_budget
from assay.readers.model.completion import read_completion
from assay.readers.model.logprobs import value_logprobs
from assay.readers.model.prompt import row_prompt
from assay.readers.session import ModelSession
from assay.readers.table.fields import CLEAR, Field, ItemList, fit_of
from assay.readers.table.rules import CellRule, Labels, Reach, SpotKind, Surroundings
from assay.readers.table.search.cells import Line
from assay.readers.table.search.tables import Row
from assay.task import Task

_NEAREST_LABELS = 3
_MOST_LINKED_LINES = 16


class Excerpt(NamedTuple):
    text: str
    cells: Sequence[tuple[str, str]] = ()
    """The row's cells again, each with its heading. A small model can't count tabs."""

    @property
    def whole(self) -> str:
        return "\n".join([self.text, *(f"{heading}: {text}" for heading, text in self.cells)])


class Answer(NamedTuple):
    item: JsonObject | None
    """None if the model holds that the row is no item of the list."""
    logprobs: dict[str, tuple[float, ...]]
    """Of each value's tokens, by its key."""

    def chance_of(self, key: str) -> float | None:
        return math.exp(sum(self.logprobs[key])) if self.logprobs.get(key) else None


def excerpt_of(row: Row, table: Surroundings, items: ItemList) -> Excerpt:
    above = [*lines_in_force(table.labels(row, SpotKind.ABOVE), items), *filter(None, [row.title])]
    own = {*above, *row.heading, *row.lines}
    linked = [
        line for each in table.labels(row, SpotKind.LINKED).values() for line in each.lines if line not in own
    ]
    text = text_of(own, table)
    if linked:
        text += "\n\n" + text_of(list(dict.fromkeys(linked))[-_MOST_LINKED_LINES:], table)
    cells = []
    for spot in table.spots[: len(table.layout.headings)] if row.cells else ():
        if cell := table.cell(row, CellRule(spot)):
            cells.append((spot.label or f"Column {spot.column + 1}", cell.text))
        elif filled := table.cell(row, CellRule(spot, Reach.FILLED_DOWN)):
            cells.append((f"{spot.label} (blank here, and as last printed above)", filled.text))
    return Excerpt(text, cells)


def lines_in_force(labels: Labels, items: ItemList) -> list[Line]:
    """Of the labels above a row, the lines of those that name a field, and of the last few."""
    heading = list(labels.values())
    named = [each for each in heading if any(fit_of(each.label, field) >= CLEAR for field in items.fields)]
    return [line for each in (*named, *heading[-_NEAREST_LABELS:]) for line in each.lines]


def text_of(lines: Iterable[Line], table: Surroundings) -> str:
    text = table.lines.grid.document.text
    extents = dict.fromkeys((line.start, line.end) for line in sorted(lines, key=lambda line: line.number))
    return "\n".join(text[start:end] for start, end in extents)


class RowAsker:
    def __init__(self, task: Task, items: ItemList, model: ModelSession) -> None:
        self._task, self._items, self._model = task, items, model
        self._slots = asyncio.Semaphore(model.engine.concurrency)
        self._grammars: dict[tuple[tuple[Field, ...], bool], tuple[Shape, str]] = {}

    async def ask(
        self, excerpt: Excerpt, fields: Sequence[Field], purpose: Purpose, *, may_be_no_item: bool
    ) -> Answer | None:
        """None if the reply is of no use."""
        task, path = self._task, self._items.path
        async with self._slots:
            shape, grammar = self._grammar(tuple(fields), may_be_no_item)
            keys = [field.key for field in fields] if len(fields) < len(self._items.fields) else []
            ask = Ask(
                messages=row_prompt(task, excerpt.text, excerpt.cells, path, keys),
                grammars=(grammar,),
                max_tokens=token_budget((field.shape for field in fields), ""),
                fields={path: shape},
            )
            try:
                call = await self._model.call(ask.request(task, excerpt.text))
            except RequestRefused:
                return None
        reply = read_completion(call.completion, excerpt.text)
        findings = (reply,) if isinstance(reply, Finding) else ()
        # One row is no part of the record as a stream shows it.
        self._model.report(ask.attempt(purpose, call, findings), was_streamed=True)
        if isinstance(reply, Finding):
            return None
        written = pointers.get(ask.patch(None, reply), path) or [None]
        item = written[0] if isinstance(written, list) else None
        logprobs = value_logprobs(call.completion, reply)
        by_key = {field.key: logprobs.get(pointers.join(path, 0, field.key), ()) for field in fields}
        return Answer(item if isinstance(item, dict) else None, by_key)

    def _grammar(self, fields: tuple[Field, ...], may_be_no_item: bool) -> tuple[Shape, str]:
        """A list of one item, which has these fields. The reply has the record's own form."""
        if (fields, may_be_no_item) not in self._grammars:
            [whole] = self._items.item.objects
            keys = {field.key: field.shape for field in fields}
            record = replace(whole, fields=keys, required=frozenset(keys))
            # Only a judged list is held to its length exactly.
            item = replace(self._items.item, variants=[record], declared_origin=Origin.INFERRED)
            rows = replace(
                self._items.shape.lists[0], items=item, min_items=int(not may_be_no_item), max_items=1
            )
            shape = replace(self._items.shape, variants=[rows])
            grammar = repair_grammar({self._items.path: shape}, self._model.info.backend, None)
            self._grammars[fields, may_be_no_item] = shape, grammar
        return self._grammars[fields, may_be_no_item]
