"""The public sets as their files have them. A case may name a schema and a file of its own."""

from functools import cache
from pathlib import Path

from assay import jsonvalues
from assay.contracts.contract import Contract, build_contract
from assay.documents.document import Document
from assay.documents.reading import read_document
from assay.jsonvalues import JsonObject
from assay.task import Task


def cases_in(folder: Path) -> list[JsonObject]:
    path = folder / "cases.jsonl"
    if not path.is_file():
        raise SystemExit(f"There is no {path}. docs/guides/benchmarking.md says what DATA must hold.")
    return [jsonvalues.loads(line) for line in path.read_bytes().splitlines()]


@cache
def contract_at(path: Path) -> Contract:
    """The bare schema, with no name."""
    return build_contract(jsonvalues.loads(path.read_bytes()))


def contract_of(case: JsonObject, folder: Path) -> Contract:
    return contract_at(folder / case.get("schema", "schema.json"))


def document_of(case: JsonObject, folder: Path) -> Document:
    return Document(case["text"]) if "text" in case else read_document((folder / case["file"]).read_bytes())


def task_of(case: JsonObject, folder: Path) -> Task:
    return Task(contract=contract_of(case, folder), document=document_of(case, folder))
