"""The files of one `assay extract`, and how the same command picks up where it stopped.

A run has a random id, kept in the data folder until the run ends. Each file's idempotency key comes from
that id and the file's content, so the service hands back what it has already done.
"""

import os
import re
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import product
from pathlib import Path

import typer

from assay.cli.arguments import STANDARD_INPUT, read_file
from assay.contracts.contract import Contract
from assay.contracts.problems import InvalidInputs
from assay.errors import AssayError
from assay.jsonvalues import JsonObject, dumps
from assay.settings import Settings
from assay.workflow.bundles.offer import inputs_for

# Hidden files, Office's lock files, and what Windows and macOS leave in folders.
_CLUTTER = re.compile(r"\..*|~\$.*|thumbs\.db|desktop\.ini|__macosx", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True, kw_only=True)
class Upload:
    content: bytes
    file_name: str | None
    """None for standard input."""
    inputs: JsonObject
    metadata: JsonObject
    fingerprint: str
    """The same for the same file in the same run."""
    rerun: bool = False
    """Whether the command has run before. A file is then no duplicate of its own last reading."""


class Batch:
    def __init__(
        self,
        *,
        arguments: list[Path],
        output: Path | None,
        inputs: JsonObject,
        settings: Settings,
        identity: list[object],
    ) -> None:
        """Another command is the same one if it has the same paths, however spelt, inputs and `identity`."""
        self.files = _find_files(arguments, output, settings)
        self._arguments = arguments
        self._inputs = inputs
        self._settings = settings
        paths = [path and path.resolve() for path in (*arguments, output)]
        command = ascii([paths, identity, inputs, settings.model, settings.engine_url])
        self._marker = settings.data_dir / "runs" / sha256(command.encode()).hexdigest()
        self._run_id = ""
        self._is_again = False
        self._first_spellings: dict[Path, Path] = {}

    def check_inputs(self, contracts: Sequence[Contract]) -> None:
        """Of several contracts, each gets the inputs that it declares."""
        for path, contract in product(self.files, contracts):
            inputs = self._inputs_for(path)
            try:
                contract.check_inputs(inputs_for(contract, inputs) if contracts[1:] else inputs)
            except InvalidInputs as error:
                raise AssayError(
                    f"{path}: {error}\nGive inputs with --input NAME=VALUE or --inputs JSON."
                ) from error

    def begin(self, *, fresh: bool) -> bool:
        """Whether this resumes an earlier run."""
        try:
            earlier = b"" if fresh or not self._marker.exists() else self._marker.read_bytes()
            run = earlier or os.fsencode("\0".join([secrets.token_hex(), *map(str, self._arguments)]))
            self._settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._marker.parent.mkdir(exist_ok=True)
            self._marker.write_bytes(run)
        except OSError as error:
            raise AssayError(
                f"{self._marker.parent} can't be used: {error.strerror}. Set ASSAY_DATA_DIR."
            ) from error
        self._run_id, *spellings = os.fsdecode(run).split("\0")
        self._first_spellings = dict(zip(self._arguments, map(Path, spellings), strict=False))
        self._is_again = fresh or bool(earlier)
        return bool(earlier)

    def end(self) -> None:
        self._marker.unlink(missing_ok=True)

    def upload(self, path: Path) -> Upload:
        content = read_file(path, self._settings)
        path = self._as_first_spelt(path)
        name = _spelled(str(path))
        return Upload(
            content=content,
            file_name=None if path == STANDARD_INPUT else os.fsencode(path.name).decode(errors="replace"),
            inputs=self._inputs_for(path),
            metadata={"file": name},
            fingerprint=sha256(dumps([self._run_id, name]).encode() + content).hexdigest(),
            rerun=self._is_again,
        )

    def _as_first_spelt(self, path: Path) -> Path:
        """The name is part of the request, which must be the same when it is resumed."""
        for argument in (path, *path.parents):
            if argument in self._first_spellings:
                return self._first_spellings[argument] / path.relative_to(argument)
        return path

    def _inputs_for(self, path: Path) -> JsonObject:
        return {
            name: _spelled(value.replace("{stem}", path.stem)) if isinstance(value, str) else value
            for name, value in self._inputs.items()
        }


def _find_files(arguments: list[Path], output: Path | None, settings: Settings) -> list[Path]:
    """Every file named, with folders opened in name order. A bad one is refused before any work starts."""
    if arguments.count(STANDARD_INPUT) > 1:
        raise typer.BadParameter("Standard input can be read only once.")
    written = output and output.resolve()
    files = [file for path in arguments for file in _expand(path) if file.resolve() != written]
    for file in files:
        if file.is_file() and file.stat().st_size > settings.max_body_bytes:
            read_file(file, settings)  # It words the refusal.
    return files


def _expand(path: Path) -> Iterator[Path]:
    if path != STANDARD_INPUT and not path.exists():
        raise AssayError(f"There is no file {path}.")
    if path == STANDARD_INPUT or not path.is_dir():
        yield path
        return
    visible = [
        each for each in path.rglob("*") if not any(map(_CLUTTER.fullmatch, each.relative_to(path).parts))
    ]
    if broken := next((each for each in visible if not each.exists()), None):
        raise AssayError(f"{broken} is a link to nothing. Mend it or remove it.")
    if not (files := sorted(each for each in visible if each.is_file())):
        raise AssayError(f"The folder {path} holds no files.")
    yield from files


def _spelled(name: str) -> str:
    """A file's name can hold bytes that are not UTF-8."""
    return os.fsencode(name).decode(errors="backslashreplace")
