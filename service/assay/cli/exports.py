"""Where `assay extract` and `assay export` write, and in what format."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Annotated, BinaryIO, cast

import typer

from assay.cli.arguments import is_path
from assay.cli.terminal import say
from assay.contracts.shapes import Shape
from assay.errors import AssayError
from assay.exports.delimited import SurveyedCsvWriter
from assay.exports.formats import ExportFormat, JsonLinesWriter, Writer
from assay.exports.layout import NoSuchList, require_list
from assay.exports.sheets import WorkbookWriter, contract_of
from assay.exports.xlsx import is_written_here
from assay.findings import Status
from assay.jsonvalues import JsonObject, dumps
from assay_client.jsonvalues import loads

_START = re.compile(rb'\Z|{"id":|(?:\xef\xbb\xbf)?"?file"?[,;]')
_NOT_WRITTEN = (
    *(".docx", ".html", ".msg", ".odp", ".odt", ".pdf", ".pptx", ".rtf"),
    *(".ods", ".parquet", ".tsv", ".xls", ".xlsb", ".xlsm", ".xml"),
)
_BY_SUFFIX = {f".{each}": each for each in ExportFormat}

Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", dir_okay=False, help="Write here, and not to standard output."),
]
FormatOption = Annotated[
    ExportFormat | None, typer.Option("--format", show_default="as the output's name ends, or jsonl")
]
Rows = Annotated[
    str | None, typer.Option(metavar="POINTER", help="A row for each item of this list, such as /line_items.")
]

Write = Callable[[JsonObject, Shape, str | None], None]
"""Writes one extraction, whose contract has this shape. If the command names several, this one's argument."""


def check_output(output: Path, sources: list[Path]) -> None:
    """Refuses a name that promises another format, or that of a file to be read."""
    target = output.resolve()
    is_among_them = any(path.resolve() in target.parents for path in sources) and output.is_file()
    if any(path.resolve() == target for path in sources) or (is_among_them and not _is_export(output)):
        raise typer.BadParameter("That would overwrite a file that is to be read.", param_hint="--output")
    if output.suffix.lower() in _NOT_WRITTEN:
        raise typer.BadParameter("Name a .xlsx, .csv or .jsonl file.", param_hint="--output")


def choose_format(output: Path | None, asked: ExportFormat | None, rows: str | None) -> ExportFormat:
    named = _BY_SUFFIX.get(output.suffix.lower()) if output else None
    kind = asked or named or (ExportFormat.JSONL if rows is None else ExportFormat.CSV)
    if named not in (None, kind) and ExportFormat.XLSX in (named, kind):
        raise typer.BadParameter(f"A .{named} file can't hold {kind}.", param_hint="--format")
    if rows is not None and kind is ExportFormat.JSONL:
        raise typer.BadParameter(
            "It is for CSV and workbooks. Name a .csv or .xlsx file.", param_hint="--rows"
        )
    if kind is ExportFormat.XLSX and output is None and sys.stdout.isatty():
        raise typer.BadParameter("A terminal can't show a workbook. Add --output.", param_hint="--format")
    return kind


def check_rows(rows: str | None, shapes: list[Shape]) -> None:
    """Refuses a list that none of the contracts has."""
    try:
        if rows is not None:
            require_list(rows, shapes)
    except NoSuchList as error:
        raise typer.BadParameter(str(error), param_hint="--rows") from error


@contextmanager
def open_export(output: Path | None, kind: ExportFormat, rows: str | None = None) -> Iterator[Write]:
    with destination(output) as stream:
        if kind is ExportFormat.JSONL:
            yield lambda extraction, _shape, argument: _write_now(stream, extraction, argument)
            return
        # The columns are known only once every contract is, and every key of a map.
        shapes: dict[str, list[Shape]] = {}
        names: dict[str, str] = {}
        with TemporaryFile() as kept:

            def keep(extraction: JsonObject, shape: Shape, argument: str | None) -> None:
                if argument:
                    names[contract_of(extraction)] = Path(argument).stem if is_path(argument) else ""
                if shape not in (known := shapes.setdefault(contract_of(extraction), [])):
                    known.append(shape)
                kept.write(dumps(extraction | {"fields": {}}).encode() + b"\n")

            yield keep
            with closing(_writer_of(kept, kind, shapes, names, rows, bom=output is not None)) as writer:
                stream.write(writer.start())
                stream.writelines(map(writer.add, _read_back(kept)))
                stream.writelines(writer.finish())


@contextmanager
def destination(output: Path | None) -> Iterator[BinaryIO]:
    """A file is replaced only when the run is complete, so a stopped run never costs an earlier one's."""
    if output is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    is_plain_file = output.is_file() or not output.exists()
    partial = output.with_name(f".{output.name}.partial") if is_plain_file else output
    try:
        stream = partial.open("wb")
    except OSError as error:
        raise AssayError(f"{output} can't be written: {error.strerror}.") from error
    try:
        with stream:
            if output.is_file():  # Whoever couldn't read the old file mustn't read the new one.
                shutil.copymode(output, partial)
            yield stream
            if is_plain_file:  # A bookmark must never be on disk before the records that it stands for.
                stream.flush()
                os.fsync(stream.fileno())
        partial.replace(output)
    finally:
        if is_plain_file:
            partial.unlink(missing_ok=True)


def _is_export(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return bool(_START.match(file.read(16))) or is_written_here(path)
    except OSError:
        return False


def _write_now(stream: BinaryIO, extraction: JsonObject, argument: str | None) -> None:
    # The `contract` of a file or a model is a digest, which doesn't say which of several it is.
    stream.write(JsonLinesWriter().add(extraction | {"asked_as": argument} if argument else extraction))
    stream.flush()


def _read_back(kept: IO[bytes]) -> Iterator[JsonObject]:
    kept.seek(0)
    return (cast(JsonObject, loads(line)) for line in kept)


def _writer_of(
    kept: IO[bytes],
    kind: ExportFormat,
    shapes: dict[str, list[Shape]],
    names: dict[str, str],
    rows: str | None,
    *,
    bom: bool,
) -> Writer:
    every_shape = list(chain.from_iterable(shapes.values()))
    try:
        check_rows(rows, every_shape)
    except typer.BadParameter as error:  # The work is done, so its records are written all the same.
        say(f"Each record has one row. {error}")
        rows = None
    if kind is ExportFormat.XLSX:
        return WorkbookWriter(shapes, rows, [Status.ACCEPTED], names)
    writer = SurveyedCsvWriter(every_shape, rows, bom=bom)
    writer.survey(_read_back(kept))
    return writer
