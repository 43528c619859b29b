"""A Pydantic model as a command's contract, written `models.py:Invoice`."""

import importlib
import importlib.util
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from types import ModuleType

from pydantic import BaseModel, PydanticUndefinedAnnotation, PydanticUserError

from assay import jsonvalues
from assay.contracts.contract import Contract, build_contract
from assay.errors import AssayError
from assay.findings import Code, Finding
from assay.jsonvalues import Json, JsonObject
from assay.library.validators import ModelValidator, ValidatorCrashed, validators_of
from assay_client import Contract as ClientContract
from assay_client.contracts import checked_model

_ARGUMENT = re.compile(r"(?P<file>.+\.py)(?::(?P<name>[^/]*))?", re.DOTALL)
_AS_AN_IMPORT = re.compile(r"(?P<module>\w+(?:[./]\w+)*):(?P<name>\w+)")

_loaded_folders: list[Path] = []
"""Those that the latest file put on `sys.path`."""
_loaded_modules: list[str] = []
"""The modules that it found there."""


@dataclass(frozen=True)
class LoadedModel:
    model: type[BaseModel]
    written: Json
    """The contract that was made from it, which holds none of its validators."""

    @cached_property
    def contract(self) -> Contract:
        return build_contract(self.written)

    @cached_property
    def validators(self) -> dict[str, str]:
        return validators_of(self.model)

    def findings_on(self, record: JsonObject) -> list[Finding]:
        """As with a Python rule, a crash sends the one record to a person, and costs no other file."""
        try:
            return ModelValidator(self.model, self.contract)(record)
        except ValidatorCrashed as crash:
            message = f"A validator crashed: {_described(crash.error)}"
            return [Finding(code=Code.RULE_FAILED, rule="validator", message=message)]


def file_of_model(argument: str) -> Path | None:
    """None if the argument names no Python file. A stored contract may be named `models.py`."""
    match = _ARGUMENT.fullmatch(argument)
    if match and (match["name"] is not None or Path(argument).is_file()):
        return Path(match["file"])
    return None


def load_model(argument: str) -> LoadedModel | None:
    """Runs the file. None if the argument is a contract of another kind."""
    if (file := file_of_model(argument)) is None:
        _refuse_import_path(argument)
        return None
    if not file.is_file():
        raise AssayError(f"There is no file {file}.")
    name = "" if argument.endswith(".py") else argument.rpartition(":")[2]
    try:
        with redirect_stdout(sys.stderr):  # What the file prints must not get among the results.
            module = _imported(file.resolve())
    except (Exception, SystemExit) as error:
        raise AssayError(f"{file} can't be imported: {_described(error)}") from error
    if not hasattr(module, name):
        lacks = f"{file} has no `{name}`." if name else f"Name the model too, as {file}:NAME."
        raise AssayError(f"{lacks} Its models are: {', '.join(_models_in(module)) or 'none'}.")
    found = getattr(module, name)
    try:
        whole = found if isinstance(found, ClientContract) else ClientContract(found)
        return LoadedModel(checked_model(whole.model), jsonvalues.loads(whole.to_json()))
    except (TypeError, ValueError, PydanticUserError, PydanticUndefinedAnnotation) as error:
        raise AssayError(f"{argument} can't be a contract. {error}") from error


def _refuse_import_path(argument: str) -> None:
    """Other tools take `app.models:Invoice`. No stored contract has a colon in its name."""
    if (match := _AS_AN_IMPORT.fullmatch(argument)) and not Path(argument).is_file():
        file = match["module"].replace(".", "/")
        raise AssayError(f"Name a Pydantic model by its file, as {file}.py:{match['name']}.")


def _imported(file: Path) -> ModuleType:
    """The file may import its neighbours, as a script may. In a package, it is imported as a member."""
    root = file.parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    name = ".".join(file.relative_to(root).with_suffix("").parts)
    with _searching_first([root, file.parent]):
        return _run_as_module(name, file) if root == file.parent else importlib.import_module(name)


def _run_as_module(name: str, file: Path) -> ModuleType:
    if name in sys.modules or "." in name:  # A file named types.py must not replace Python's own.
        name = f"contract_{sha256(bytes(file)).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec is not None
    assert spec.loader is not None
    # Pydantic looks there for the names in annotations that are strings.
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@contextmanager
def _searching_first(folders: list[Path]) -> Iterator[None]:
    """The folders stay on `sys.path` afterwards, for a validator that imports something when it runs.

    But `diff` loads two files, and each must get its own neighbours. So the last file's are forgotten here.
    """
    for folder in _loaded_folders:
        with suppress(ValueError):
            sys.path.remove(str(folder))
    for name in _loaded_modules:
        sys.modules.pop(name, None)
    _loaded_folders[:] = dict.fromkeys(folders)
    sys.path[:0] = map(str, _loaded_folders)
    importlib.invalidate_caches()
    known = set(sys.modules)
    try:
        yield
    finally:
        _loaded_modules[:] = filter(_is_neighbour, sys.modules.keys() - known)


def _is_neighbour(name: str) -> bool:
    """Whether a module was found through one of the folders, and not in a virtual environment inside it."""
    file = Path(getattr(sys.modules[name], "__file__", None) or "/")
    for folder in _loaded_folders:
        if file.parent == folder or file.is_relative_to(folder / name.partition(".")[0]):
            return True
    return False


def _models_in(module: ModuleType) -> list[str]:
    names = []
    for name, value in vars(module).items():
        is_model = isinstance(value, type) and issubclass(value, BaseModel)
        if isinstance(value, ClientContract) or (is_model and not value.__module__.startswith("pydantic")):
            names.append(name)
    return names


def _described(error: BaseException) -> str:
    """The error, and the last line of the user's own code that it passed through."""
    place = ""
    for frame in traceback.extract_tb(error.__traceback__):
        file = Path(frame.filename)
        if file.parent in _loaded_folders:
            place = f" ({file.name}, line {frame.lineno})"
    return f"{type(error).__name__}: {error}{place}"
