"""Extractions as JSON Lines, or as CSV for a spreadsheet."""

import csv
import io
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from functools import reduce
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import typer

from assay import pointers
from assay.cli.missing_extras import extras_wanted_by
from assay.contracts.shapes import Shape
from assay.errors import AssayError
from assay.jsonvalues import Json, JsonObject, dumps

_FIRST_COLUMNS = ("file", "id", "contract", "status")
_LAST_COLUMNS = ("findings", "candidate")
_MOST_FIELDS = 10_000
_START = re.compile(rb'\Z|{"id":|(?:\xef\xbb\xbf)?"?file"?[,;]')
_NOT_WRITTEN = (
    *(".docx", ".html", ".msg", ".odp", ".odt", ".pdf", ".pptx", ".rtf"),
    *(".ods", ".parquet", ".tsv", ".xls", ".xlsb", ".xlsx", ".xml"),
)
_FORMULA = re.compile(r"[\t\r\n]|[\s\x00-\x1f]*[=+\-@]")


Write = Callable[[JsonObject, Shape], None]
"""Writes one extraction, whose contract has this shape."""


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


def check_output(output: Path, sources: list[Path]) -> None:
    """Refuses a name that promises another format, or that of a file to be read."""
    target = output.resolve()
    is_among_them = any(path.resolve() in target.parents for path in sources) and output.is_file()
    if any(path.resolve() == target for path in sources) or (is_among_them and not _is_export(output)):
        raise typer.BadParameter("That would overwrite a file that is to be read.", param_hint="--output")
    if output.suffix.lower() in _NOT_WRITTEN:
        raise typer.BadParameter(
            "Name a .csv file, which Excel opens, or a .jsonl file.", param_hint="--output"
        )


def _is_export(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return bool(_START.match(file.read(16)))
    except OSError:
        return False


@contextmanager
def open_export(output: Path | None, export: Format | None) -> Iterator[Write]:
    is_csv = export is Format.CSV or (
        export is None and output is not None and output.suffix.lower() == ".csv"
    )
    with _destination(output) as stream:
        if not is_csv:
            yield lambda extraction, _: _write_line(stream, extraction)
            return
        # A map's columns are known only once every record is.
        rows: list[tuple[JsonObject, Shape]] = []
        yield lambda extraction, shape: rows.append((_row(extraction), shape))
        # Excel reads a file as UTF-8 only if it starts with the mark.
        stream.write(_as_csv(rows).encode("utf-8-sig" if output else "utf-8"))


@contextmanager
def _destination(output: Path | None) -> Iterator[BinaryIO]:
    """A file is replaced only when the run is complete, so a stopped run never costs an earlier one's."""
    if output is None:
        yield sys.stdout.buffer
        return
    partial = (
        output.with_name(f".{output.name}.partial") if output.is_file() or not output.exists() else output
    )
    try:
        stream = partial.open("wb")
    except OSError as error:
        raise AssayError(f"{output} can't be written: {error.strerror}.") from error
    try:
        with stream:
            yield stream
        partial.replace(output)
    finally:
        if partial != output:
            partial.unlink(missing_ok=True)


def _write_line(stream: BinaryIO, extraction: JsonObject) -> None:
    stream.write(dumps(extraction).encode() + b"\n")
    stream.flush()


def _row(extraction: JsonObject) -> JsonObject:
    """Only an accepted record fills the `data` columns, so that a sum over one never takes in a guess."""
    if extraction["status"] == "accepted" and extraction["expired_at"] and extraction["data"] is None:
        # Redaction has left it outside the schema, but what remains of it is still no guess.
        extraction = extraction | {"data": extraction["candidate"], "candidate": None}
    return {
        "file": extraction["metadata"].get("file"),
        **{name: extraction[name] for name in ("id", "contract", "status", "candidate")},
        **dict(_values(extraction["data"] or {}, "data")),
        "findings": "; ".join(map(_in_brief, extraction["findings"])),
    }


def _in_brief(finding: JsonObject) -> str:
    extras = (f"(needs the `{extra}` extra)" for extra in extras_wanted_by(finding))
    return " ".join([finding["code"], *finding["paths"], *extras])


def _values(record: JsonObject, prefix: str) -> Iterator[tuple[str, Json]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _values(value, _column(prefix, key))
        elif value is not None:
            yield _column(prefix, key), value


def _column(prefix: str, key: str) -> str:
    return prefix + "." + key.replace("\\", "\\\\").replace(".", "\\.")


def _declared_columns(shape: Shape) -> Iterator[str]:
    for path, field in islice(shape.outline(), _MOST_FIELDS):
        if not field.objects and "*" not in (keys := pointers.split(path)):
            yield reduce(_column, keys, "data")


def _as_csv(rows: list[tuple[JsonObject, Shape]]) -> str:
    declared = chain.from_iterable(map(_declared_columns, dict.fromkeys(shape for _, shape in rows)))
    found = (column for row, _ in rows for column in row if column.startswith("data."))
    text = io.StringIO()
    writer = csv.DictWriter(text, [*_FIRST_COLUMNS, *dict.fromkeys(chain(declared, found)), *_LAST_COLUMNS])
    writer.writeheader()
    writer.writerows({column: _cell(value) for column, value in row.items()} for row, _ in rows)
    return text.getvalue()


def _cell(value: Json) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it. Numbers stay numbers."""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(unicodedata.normalize("NFKC", value)) else value
    return "" if value is None else dumps(value)
