"""From what a caller passes to a task."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path

from pydantic import BaseModel, ValidationError

from assay import jsonvalues
from assay.contracts.bundled import bundled_contracts, find_bundled
from assay.contracts.contract import Contract, build_contract
from assay.contracts.files import read_contract
from assay.contracts.names import BadReference
from assay.documents.document import Document, UnreadableDocument
from assay.documents.pieces import File
from assay.errors import AssayError
from assay.jsonvalues import JsonObject
from assay.learning.gate import Gate
from assay.library.host import Host
from assay.library.validators import ModelValidator
from assay.settings import Settings
from assay.task import Task
from assay.text import is_blank
from assay_client.contracts import unpacked
from assay_client.jsonvalues import dumps

_SUFFIXES = (
    *(".pdf", ".docx", ".doc", ".odt", ".rtf", ".pptx", ".ppt", ".odp"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *(".html", ".htm", ".mhtml", ".mht", ".eml", ".msg", "winmail.dat"),
    *(".png", ".jpg", ".jpeg", ".tif", ".tiff", ".gif", ".webp", ".bmp", ".heic", ".heif", ".avif"),
    *(".txt", ".csv", ".tsv", ".md", ".log", ".json", ".xml"),
)
_LONGEST_FILE_NAME = 1024


class NoSuchContract(AssayError):
    """No bundled contract has the name."""


@dataclass(frozen=True, kw_only=True)
class Arguments:
    settings: Settings
    contract: Contract
    model: type[BaseModel] | None
    inputs: JsonObject
    document: str | File

    async def task(self, host: Host) -> Task:
        """Reads the document, and raises `UnreadableDocument` if it can't. Run it on the host's loop."""
        if isinstance(self.document, str):
            document, draw_page = _text(self.document), None
        else:
            reader = host.file_reader(self.settings)
            document = await reader.read(self.document, for_pictures=self.contract.definition.images)
            draw_page = reader.pages_of(self.document)
        if is_blank(document.text) and not document.pages:
            raise UnreadableDocument("The document is empty.")
        validator = ModelValidator(self.model, self.contract) if self.model else None
        return Task(
            contract=self.contract,
            document=document,
            draw_page=draw_page,
            inputs=self.inputs,
            validator=validator,
        )


def check_arguments(contract: object, document: object, inputs: object) -> Arguments:
    """The settings are read anew for each call, so a notebook may change them between two."""
    settings = read_settings()
    built, model = _contract_and_model(contract)
    given = {} if inputs is None else jsonvalues.loads(dumps(inputs))
    if not isinstance(given, dict):
        raise TypeError(f"Give `inputs` as a dict or a Pydantic instance, not as {type(inputs).__name__}.")
    built.check_inputs(given)
    checked = _checked_document(document, settings.max_body_bytes)
    return Arguments(settings=settings, contract=built, model=model, inputs=given, document=checked)


def gate_with(min_confidence: object) -> Gate:
    if isinstance(min_confidence, bool) or not isinstance(min_confidence, int | float):
        raise TypeError(f"Give `min_confidence` as a number, not as {type(min_confidence).__name__}.")
    if not 0 <= min_confidence <= 1:
        raise AssayError(f"`min_confidence` is {min_confidence}. Give a share from 0 to 1, such as 0.8.")
    return Gate(min_confidence=min_confidence)


def read_settings() -> Settings:
    """With a message that names the variable, where Pydantic's would name the field."""
    try:
        return Settings()
    except ValidationError as error:
        lines = [f"ASSAY_{str(each['loc'][0]).upper()}: {each['msg']}." for each in error.errors()]
        raise AssayError("\n".join(lines)) from error


def _contract_and_model(contract: object) -> tuple[Contract, type[BaseModel] | None]:
    if isinstance(contract, PathLike):
        return read_contract(Path(contract)), None
    asked, model = unpacked(contract)
    return (_bundled(asked) if isinstance(asked, str) else _built(dumps(asked))), model


@lru_cache(maxsize=64)
def _built(written: str) -> Contract:
    return build_contract(jsonvalues.loads(written))


def _bundled(reference: str) -> Contract:
    with suppress(BadReference):
        if found := find_bundled(reference):
            return found
    raise NoSuchContract(
        f"There is no bundled contract {reference[:80]!r}. Name one of {', '.join(bundled_contracts())}, or "
        "give a file as a `Path`. For a stored contract, use `assay_client`."
    )


def _checked_document(document: object, limit: int) -> str | File:
    if isinstance(document, PathLike):
        with Path(document).open("rb") as file:
            document = file.read(limit + 1)
    if not isinstance(document, str | bytes):
        raise TypeError(f"Give the document as text, bytes or a Path, not as {type(document).__name__}.")
    if len(document) > limit:
        raise AssayError(f"The document is over {limit:,} bytes. Split it, or raise ASSAY_MAX_BODY_BYTES.")
    if isinstance(document, bytes):
        return File(document)
    if _is_file_name(document):
        raise AssayError(
            f"A `str` is the document's text, and this one looks like a file's name. To read the file, pass "
            f"`Path({document.strip()!r})`. If it really is the text, pass it as bytes, with `.encode()`."
        )
    return document


def _is_file_name(text: str) -> bool:
    """Read as text, a name holds no items, so an empty list would be accepted as the file's record.

    "in/march.pdf" is a name. "Please see march.pdf" is a sentence, unless a file is called that.
    """
    if len(text) > _LONGEST_FILE_NAME:
        return False
    name = text.strip()
    if len(name.splitlines()) != 1 or not name.lower().endswith(_SUFFIXES):
        return False
    if len(name.split()) == 1:
        return True
    try:
        return Path(name).expanduser().is_file()
    except (OSError, RuntimeError):  # It is too long for a name, or starts with a ~ that is nobody's home.
        return False


def _text(text: str) -> Document:
    if jsonvalues.has_lone_surrogate(text):
        raise UnreadableDocument("The text holds half of a surrogate pair. Pass the file's bytes instead.")
    return Document(text)
