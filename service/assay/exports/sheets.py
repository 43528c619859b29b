"""Extractions as a workbook: which sheets it has, and what stands in their columns.

Each contract and status has a *section*, which is a sheet of records and a sheet for each of their lists. So
no sum over a sheet of accepted records, or of their items, can take in a candidate.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from typing import Any, NamedTuple

from assay.contracts.meanings import Meaning, as_number
from assay.contracts.names import INLINE, learning_name
from assay.contracts.shapes import Shape
from assay.exports.cells import Value, fitted
from assay.exports.layout import FieldColumn, Grid, GridLine, RecordLayout
from assay.exports.values import HISTORY, ORIGIN, accepted_record, facts_of
from assay.exports.xlsx import SheetColumn, Workbook, Worksheet
from assay.findings import Status
from assay.jsonvalues import JsonObject, dumps

_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_DATE_TIME = re.compile(
    r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)(Z|[+-]\d\d:?\d\d)?", re.I | re.A
)
_MOMENTS = ("decided_at", "expired_at")
_USUAL_WIDTH, _WIDEST = 19, 60  # The first has room for 15 digits with a sign and a point.
_WIDTHS = {"id": 35, "file": 28, "reasons": 60, "findings": 30, **dict.fromkeys(_MOMENTS, 28)}


class _GridSheet(NamedTuple):
    """A grid's sheet, with the facts that stand before and after the record's own columns."""

    sheet: Worksheet
    before: Sequence[str]
    after: Sequence[str]


class _Section(NamedTuple):
    layout: RecordLayout
    sheets: dict[Grid, _GridSheet]


class WorkbookWriter:
    def __init__(
        self,
        shapes: Mapping[str, Sequence[Shape]],
        rows: str | None,
        statuses: Sequence[str],
        names: Mapping[str, str] | None = None,
    ) -> None:
        """`shapes` are by `contract_of`. The `statuses` get their sheets even if no record has them.

        With `names`, sheets are named for their contract even if there is only one, so that they keep their
        names on a day when the others had no document. They serve inline contracts that have no title.
        """
        self._names = names or {}
        self._shapes = shapes
        self._rows = rows
        self._statuses = statuses
        self._book = Workbook()
        self._sections: dict[tuple[str, str], _Section] = {}

    def start(self) -> bytes:
        for status in self._statuses:
            for contract in self._shapes or [INLINE]:
                self._add_section(contract, status)
        return self._book.take()

    def add(self, extraction: JsonObject) -> bytes:
        contract, status = contract_of(extraction), extraction["status"]
        section = self._sections.get((contract, status)) or self._add_section(contract, status)
        facts = _shown_facts(extraction)
        record = accepted_record(extraction) if status == Status.ACCEPTED else extraction["candidate"]
        for line in section.layout.lines(record):
            sheet, before, after = section.sheets[line.grid]
            row = [*map(facts.get, before), *_values_in(line), *map(facts.get, after)]
            self._book.add_row(sheet, [*row, dumps(line.others) if line.others else None])
        return self._book.take()

    def finish(self) -> Iterator[bytes]:
        return self._book.finish()

    def close(self) -> None:
        self._book.close()

    def _add_section(self, contract: str, status: str) -> _Section:
        is_accepted = status == Status.ACCEPTED
        prefix = "data" if is_accepted else "candidate"
        has_items = status != Status.FAILED  # What failed has no record, so its lists' sheets would be empty.
        layout = RecordLayout(self._shapes.get(contract, ()), prefix=prefix, rows=self._rows, apart=has_items)
        doubts = ("confidence", "reasons", "findings")
        further = (*ORIGIN, *HISTORY, "metadata")
        before = ("file", "id", "contract", "status", *(() if is_accepted else doubts))
        after = (*doubts, *further) if is_accepted else further
        sheets = {}
        for grid in layout.grids:
            first, last = (before, after) if grid is layout.main else (("file", "id"), ())
            columns = [*map(_column, first), *_columns_of(grid), *map(_column, (*last, "other"))]
            sheet = self._book.add_sheet(
                self._title(contract, status, grid), columns, is_tinted=not is_accepted
            )
            sheets[grid] = _GridSheet(sheet, first, last)
        self._sections[contract, status] = _Section(layout, sheets)
        return self._sections[contract, status]

    def _title(self, contract: str, status: str, grid: Grid) -> str:
        """Such as `Accepted`, `lines`, `Held` and `Held lines`. With several contracts, `Held bill lines`."""
        state = "Held" if status == Status.NEEDS_REVIEW else status.capitalize()
        subject = [grid.title] if grid.title else []
        if self._names or len(self._shapes) > 1:
            subject.insert(0, self._name_of(contract))
        return " ".join(subject if subject and status == Status.ACCEPTED else [state, *subject])

    def _name_of(self, contract: str) -> str:
        if not contract.startswith(f"{INLINE}@"):
            return contract
        titles = [shape.keywords.get("title") for shape in self._shapes.get(contract, ())]
        untitled = self._names.get(contract) or contract[: len(INLINE) + 7]
        return next((title for title in titles if isinstance(title, str)), untitled)


def contract_of(extraction: JsonObject) -> str:
    """The versions of a name share their sheets. Inline contracts have nothing in common, so they don't."""
    name, _, version_or_digest = extraction["contract"].partition("@")
    return learning_name(name, version_or_digest)


def _column(heading: str, least: int = _USUAL_WIDTH) -> SheetColumn:
    return SheetColumn(heading, min(max(_WIDTHS.get(heading, least), len(heading) + 4), _WIDEST))


def _columns_of(grid: Grid) -> Iterator[SheetColumn]:
    for column in grid.columns.values():
        if column.meaning is Meaning.DATE_TIME:
            yield from (_column(column.name, 24), _column(f"{column.name} (zone)"))
        else:
            yield _column(column.name)


def _values_in(line: GridLine) -> Iterator[Value]:
    for name, column in line.grid.columns.items():
        value = line.cells.get(name)
        if column.meaning is Meaning.DATE_TIME:
            yield from _time_and_zone(value)
        else:
            yield _typed(value, column) if isinstance(value, str) else _plain(value)


def _typed(text: str, column: FieldColumn) -> Value:
    if column.meaning is Meaning.DATE and _DATE.fullmatch(text):
        with suppress(ValueError):  # A candidate may have any day.
            return date.fromisoformat(text)
    return _plain(as_number(text, column.meaning))


def _time_and_zone(value: Any) -> tuple[Value, Value]:
    """A spreadsheet's times have no zone. The time stays as it is written, with its offset beside it."""
    if isinstance(value, str) and (found := _DATE_TIME.fullmatch(value)):
        with suppress(ValueError):  # A leap second, say.
            return datetime.fromisoformat(found[1].upper()), found[2]
    return _plain(value), None


def _plain(value: Any) -> Value:
    if isinstance(value, float):
        return Decimal(repr(value))
    if isinstance(value, Decimal):
        return fitted(value)
    return dumps(value) if isinstance(value, dict | list) else value


def _shown_facts(extraction: JsonObject) -> dict[str, Value]:
    facts = facts_of(extraction)
    if facts["pages"]:
        first, last = facts["pages"]
        facts["pages"] = str(first) if first == last else f"{first}-{last}"
    for name in _MOMENTS:
        if isinstance(facts[name], str):  # It has been through JSON.
            facts[name] = datetime.fromisoformat(facts[name])
    return {name: _plain(value) for name, value in facts.items()}
