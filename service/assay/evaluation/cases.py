"""A file of labelled cases, checked against the contract before any model call."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.problems import InvalidInputs
from assay.contracts.renames import is_under
from assay.contracts.shapes import Origin, Shape
from assay.documents.document import Document, UnreadableDocument
from assay.documents.pieces import File
from assay.documents.reader import FileReader
from assay.errors import AssayError
from assay.evaluation.matching import Match, fingerprints, matches
from assay.evaluation.scoring import Labels
from assay.findings import Status
from assay.jsonvalues import Json, JsonObject, MalformedJson, dumps, loads, same
from assay.text import SAVE_AS_UTF8, decode

_MAX_PROBLEMS = 20


class BadCases(AssayError):
    """The cases can't be run as they are."""


@dataclass(frozen=True, kw_only=True)
class Case:
    id: str
    group: str | None
    source: str | Path
    """The document's text, or its file."""
    inputs: JsonObject
    labels: Labels
    unlabelled: Sequence[str] = ()
    expected_status: Status | None
    is_partial: bool = False
    """Whether an export left out values that this version refuses, so that it is no whole record."""

    async def read(self, reader: FileReader, *, for_pictures: bool = False) -> tuple[File | None, Document]:
        """Its file if it has one, and its document. Nothing is kept, so a run holds only those in flight."""
        if isinstance(self.source, str):
            return None, Document(self.source)
        try:
            file = File(await asyncio.to_thread(self.source.read_bytes))
        except OSError as error:
            raise UnreadableDocument(f"The file can't be read: {error.strerror}.") from error
        return file, await reader.read(file, for_pictures=for_pictures)


class _WrittenCase(msgspec.Struct, kw_only=True):
    id: Annotated[str, msgspec.Meta(min_length=1)] | int
    text: str | None = None
    file: str | None = None
    expected: dict[str, Any] | None = None
    expected_status: Literal["accepted", "needs_review", "rejected"] | None = None
    inputs: dict[str, Any] | None = None
    unlabelled: list[str] | None = None
    normalized: dict[str, Any] | None = None
    group: str | int | None = None
    partial: Any = None  # Only `true` counts, since a file's author may have a key of this name.


def read_cases(path: Path, contract: Contract) -> list[Case]:
    """Every case in a JSON Lines file, or `BadCases` naming each line that is wrong."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise BadCases(f"{path} can't be read: {error.strerror}.") from error
    return parse_cases(content, contract, str(path), path.parent)


def parse_cases(content: bytes, contract: Contract, title: str, folder: Path | None) -> list[Case]:
    """As `read_cases`. With no `folder`, a case may name no file."""
    cases, problems = [], []
    first_lines: dict[str, int] = {}
    for number, line in _lines(content, title):
        try:
            case = _case(_parse(line), folder, contract)
            if first_lines.setdefault(case.id, number) != number:
                raise BadCases(f"The id {dumps(case.id)} is used on line {first_lines[case.id]}. Change one.")
            cases.append(case)
        except BadCases as error:
            problems.append(f"{title}, line {number}: {error}")
    if len(problems) > _MAX_PROBLEMS:
        problems[_MAX_PROBLEMS:] = [f"Bad lines in all: {len(problems)}."]
    if problems or not cases:
        raise BadCases("\n".join(problems) or f"{title} holds no cases. Write one JSON object on each line.")
    return cases


def _lines(written: bytes, title: str) -> Iterator[tuple[int, str]]:
    text = decode(written)
    if text is None:
        raise BadCases(f"{title}: {SAVE_AS_UTF8}")
    if text.lstrip().startswith("["):
        raise BadCases(f"{title} is a JSON array. Write one case on each line, as `jq -c '.[]'` does.")
    # Not `splitlines`, which also splits at characters that a JSON string may hold, such as U+2028.
    for number, line in enumerate(text.split("\n"), start=1):
        # Files joined with `cat` keep each one's byte-order mark.
        if content := line.lstrip("\ufeff").strip():
            yield number, content


def _parse(line: str) -> _WrittenCase:
    try:
        written = loads(line)
    except MalformedJson as error:
        reason = str(error).replace("line 1 column", "column")
        raise BadCases(f"This is not JSON ({reason}). Write each case whole on one line.") from error
    if not isinstance(written, dict):
        raise BadCases("A case must be a JSON object, with `id`, `text` or `file`, and `expected`.")
    # Other keys are the author's own, but a misspelt one would change the score without a word.
    for key in (key for key in written if key not in _WrittenCase.__struct_fields__):
        for meant in get_close_matches(key.lower(), _WrittenCase.__struct_fields__, n=1, cutoff=0.85):
            raise BadCases(f"A case has no key {dumps(key)}. Did you mean {dumps(meant)}?")
    try:
        return msgspec.convert(written, _WrittenCase)
    except msgspec.ValidationError as error:
        raise BadCases(f"{error}.") from error


def _case(line: _WrittenCase, folder: Path | None, contract: Contract) -> Case:
    inputs = line.inputs or {}
    try:
        contract.check_inputs(inputs)
    except InvalidInputs as error:
        raise BadCases(f"`inputs` don't suit the contract. {' '.join(map(str, error.problems))}") from error
    labels = _labels(line, contract.shape)
    if line.expected_status in (None, Status.ACCEPTED):
        _require_reachable(labels, contract)
    return Case(
        id=str(line.id),
        group=None if line.group is None else str(line.group),
        source=_source(line, folder),
        inputs=inputs,
        labels=labels,
        unlabelled=[_pointer(name) for name in line.unlabelled or ()],
        expected_status=Status(line.expected_status) if line.expected_status else None,
        is_partial=line.partial is True,
    )


def _source(line: _WrittenCase, folder: Path | None) -> str | Path:
    if (line.text is None) == (line.file is None):
        raise BadCases("Give the case either `text` or `file`.")
    if line.file is None:
        if not line.text or line.text.isspace():
            raise BadCases("`text` is empty. Give the document's text.")
        return line.text
    if folder is None:
        raise BadCases("Give the case `text`. Only `assay labels import` reads files.")
    path = folder / line.file
    try:
        path.open("rb").close()
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise BadCases(
            f"{dumps(str(path))} can't be read: {reason}. `file` is relative to the cases file."
        ) from error
    return path


def _labels(line: _WrittenCase, shape: Shape) -> Labels:
    if line.expected is None and line.expected_status is None:
        raise BadCases("Give the case `expected`, `expected_status` or both.")
    expected = line.expected or {}
    normalized = {_pointer(name): value for name, value in (line.normalized or {}).items()}
    unlabelled = [_pointer(name) for name in line.unlabelled or ()]
    _require_fields("expected", list(_named_fields(expected, shape)), shape)
    _require_fields("normalized", list(normalized), shape)
    _require_fields("unlabelled", unlabelled, shape)
    return Labels(expected=expected, normalized=normalized, is_scored=partial(is_scored, shape, unlabelled))


def _require_reachable(labels: Labels, contract: Contract) -> None:
    """A label that no valid record could match would count every answer as wrong."""
    for error in contract.schema.validator.iter_errors(labels.expected):
        path = pointers.join("", *error.instance_path)
        label, field = pointers.get(labels.expected, path), contract.shape.at(path)
        if not (isinstance(label, str) and field and labels.is_scored(path)) or path in labels.normalized:
            continue
        numbers = [each for each in fingerprints(label, Match.FOLDED) if isinstance(each, Decimal)]
        may_match = any(matches(label, each, Match.FOLDED) for each in (*field.choices, *numbers))
        if error.kind.name in ("type", "enum", "format") and not may_match:
            raise BadCases(
                f"`expected` has {dumps(label[:100])} at {path}, which the schema refuses. "
                "Correct it, give it a `normalized` spelling, or list the field as `unlabelled`."
            )


def _pointer(name: str) -> str:
    return name if name.startswith("/") else pointers.join("", name)


def _named_fields(value: Json, shape: Shape | None, pointer: str = "") -> Iterator[str]:
    if shape is None or shape.is_choice or not isinstance(value, dict | list):
        yield pointer
        return
    for step, member in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _named_fields(member, shape.child(str(step)), pointers.join(pointer, step))


def _require_fields(key: str, fields: list[str], shape: Shape) -> None:
    if unknown := [field for field in fields if shape.at(field) is None]:
        names = ", ".join(map(dumps, unknown[:_MAX_PROBLEMS]))
        raise BadCases(f"`{key}` names {names}, which the contract doesn't have. Rename or remove it.")


def is_scored(shape: Shape, unlabelled: list[str], pointer: str) -> bool:
    """Whether the field is labelled, and the model's to write."""
    if any(is_under(pointer, pattern) for pattern in unlabelled):
        return False
    field = shape.at(pointer)
    return field is None or not (field.declared_origin is Origin.INPUT or _is_constant(field))


def _is_constant(field: Shape) -> bool:
    choices = field.choices
    return field.is_choice and all(same(value, choices[0]) for value in choices)
