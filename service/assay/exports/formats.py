"""The three formats behind one interface."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import chain
from typing import Protocol, assert_never

from assay.contracts.shapes import Shape
from assay.exports.delimited import CsvWriter
from assay.exports.sheets import WorkbookWriter
from assay.jsonvalues import JsonObject, dumps


class ExportFormat(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    XLSX = "xlsx"


class Writer(Protocol):
    """Each call gives the next bytes of the file, which may be none."""

    def start(self) -> bytes: ...
    def add(self, extraction: JsonObject) -> bytes: ...
    def finish(self) -> Iterator[bytes]: ...
    def close(self) -> None:
        """Remove any temporary file, whether or not it has finished."""


class JsonLinesWriter:
    def start(self) -> bytes:
        return b""

    def add(self, extraction: JsonObject) -> bytes:
        return dumps(extraction).encode() + b"\n"

    def finish(self) -> Iterator[bytes]:
        return iter(())

    def close(self) -> None:
        """It holds nothing."""


def writer_for(
    kind: ExportFormat,
    shapes: Mapping[str, Sequence[Shape]],
    *,
    rows: str | None,
    statuses: Sequence[str],
    bom: bool,
) -> Writer:
    """`shapes` are by `sheets.contract_of`."""
    match kind:
        case ExportFormat.JSONL:
            return JsonLinesWriter()
        case ExportFormat.CSV:
            return CsvWriter(list(chain.from_iterable(shapes.values())), rows, bom=bom)
        case ExportFormat.XLSX:
            return WorkbookWriter(shapes, rows, statuses)
        case _:
            assert_never(kind)
