"""Extractions as CSV."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from assay.contracts.meanings import Meaning, as_number
from assay.contracts.shapes import Shape
from assay.exports.layout import RecordLayout, column_name
from assay.exports.values import HISTORY, ORIGIN, accepted_record, facts_of
from assay.findings import Status
from assay.jsonvalues import Json, JsonObject, dumps

_FIRST = ("file", "id", "contract", "status")
_DOUBTS = ("findings", "candidate", "confidence", "reasons")
_FURTHER = (*ORIGIN, *HISTORY, "metadata", "other")
_FORMULA = re.compile(r"[\t\r\n]|[\s\x00-\x1f]*[=+\-@]")
# A spreadsheet may part cells at semicolons and tabs as well as commas, and so find a formula in `a;=1+1`.
# Quotes keep the cell whole. Python's `csv` would quote it only for its own separator.
_NEEDS_QUOTES = re.compile(r'[,;\t"\r\n]')


class CsvWriter:
    """Its columns follow from the shapes, so each line can be sent as soon as its record is known."""

    def __init__(self, shapes: Sequence[Shape], rows: str | None, *, bom: bool) -> None:
        """Excel reads a file as UTF-8 only if it starts with a `bom`, or byte order mark."""
        self._layout = RecordLayout(shapes, rows=rows)
        self._columns = [*_FIRST, *self._layout.main.columns, *_DOUBTS, *_FURTHER]
        self._mark = "\ufeff".encode() if bom else b""

    def start(self) -> bytes:
        return self._mark + _encoded([self._columns])

    def add(self, extraction: JsonObject) -> bytes:
        return _encoded(map(line.get, self._columns) for line in self._lines(extraction))

    def finish(self) -> Iterator[bytes]:
        return iter(())

    def close(self) -> None:
        """It holds nothing."""

    def _lines(self, extraction: JsonObject) -> Iterator[JsonObject]:
        facts = facts_of(extraction)
        if extraction["status"] != Status.ACCEPTED:
            facts["candidate"] = extraction["candidate"]
        for line in self._layout.lines(accepted_record(extraction)):
            columns = line.grid.columns
            cells = {
                name: _number_if_exact(value, columns[name].meaning) for name, value in line.cells.items()
            }
            yield facts | cells | {"other": line.others or None}


class SurveyedCsvWriter(CsvWriter):
    """For extractions that are all known beforehand. Each key of a map gets a column.

    Of the further columns it has only those of a document's origin, and only if some line fills them.
    """

    def survey(self, extractions: Iterable[JsonObject]) -> None:
        """Settle the columns. This comes before `start`."""
        declared = self._layout.main.columns
        fields = {name: None for name, column in declared.items() if not column.may_be_object}
        filled = set()
        for extraction in extractions:
            for line in self._lines(extraction):
                fields |= {name: None for name in line if name.startswith("data.")}
                filled |= {name for name in ORIGIN if line[name] is not None}
        self._columns = [*_FIRST, *fields, *_DOUBTS, *(name for name in ORIGIN if name in filled)]

    def _lines(self, extraction: JsonObject) -> Iterator[JsonObject]:
        for line in super()._lines(extraction):
            flat: JsonObject = {}
            for name, value in (line | (line["other"] or {})).items():
                flat.update(_leaves(name, value) if name.startswith("data") else [(name, value)])
            yield flat


def _leaves(name: str, value: Json) -> Iterator[tuple[str, Json]]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _leaves(column_name(name, key), member)
    elif value is not None:
        yield name, value


def _number_if_exact(value: Json, meaning: Meaning) -> Json:
    """A number needs no apostrophe before its minus. But Python would write 0.0000001 with an exponent."""
    number = as_number(value, meaning)
    return value if number is value or str(number) != value else number


def _encoded(lines: Iterable[Iterable[object]]) -> bytes:
    return "".join(",".join(map(_quoted, map(_cell, line))) + "\r\n" for line in lines).encode()


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell


def _cell(value: object) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it. Numbers stay numbers."""
    if value is None:
        return ""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(unicodedata.normalize("NFKC", value)) else value
    return dumps(value).strip('"') if isinstance(value, datetime) else dumps(value)
