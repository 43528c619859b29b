"""The contracts that `assay extract` is given: one or, with `--split`, several."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

import typer

from assay.cli.arguments import is_path, resolve_contract
from assay.cli.models import LoadedModel, file_of_model
from assay.contracts.contract import Contract
from assay.contracts.files import read_written
from assay.errors import AssayError
from assay.jsonvalues import JsonObject
from assay.library.advice import advised_for_a_model
from assay.settings import Settings
from assay.workflow.views import shown_findings

UNFIT = "unfit"
"""The status shown for an accepted record that the model refuses. The client's type for it is `Unfit`."""


@dataclass(frozen=True)
class Asked:
    argument: str
    model: LoadedModel | None
    """The Pydantic model that the argument names, if it does."""

    def resolve(self, settings: Settings, tenant: str) -> Contract:
        return self.model.contract if self.model else resolve_contract(self.argument, settings, tenant)

    def for_a_server(self) -> str | JsonObject:
        """Its name, or the contract as it is written."""
        if not (self.model or is_path(self.argument)):
            return self.argument
        written = self.model.written if self.model else read_written(Path(self.argument))
        if not isinstance(written, dict):
            raise AssayError("A contract is an object with the key `schema`, or a JSON Schema.")
        return written

    async def view_of(self, extraction: JsonObject) -> JsonObject:
        """A reviewer or a server may have accepted the record, and neither runs a model's validators."""
        if self.model is None:
            return extraction
        extraction = advised_for_a_model(extraction)
        record = extraction["data"]
        if record is None or not (findings := await asyncio.to_thread(self.model.findings_on, record)):
            return extraction
        # A reviewer may have overridden these very findings, which the extraction then has already.
        further = [each for each in shown_findings(findings) if each not in extraction["findings"]]
        return extraction | {
            "status": UNFIT,
            "data": None,
            "candidate": record,
            "findings": [*extraction["findings"], *further],
        }


def arguments_in(contracts: str, *, split: bool) -> list[str]:
    """Commas stand between them, unless the whole is the name of a file."""
    file = file_of_model(contracts) or Path(contracts)
    if "," not in contracts or ("," in str(file) and file.is_file()):
        return [contracts]
    if not split:
        raise typer.BadParameter(
            f"There is no file {contracts}. To split each file among several contracts, add --split.",
            param_hint="CONTRACT",
        )
    arguments = [each.strip() for each in contracts.split(",")]
    if not all(arguments):
        raise typer.BadParameter("Write the contracts as A,B,C, with no spaces.", param_hint="CONTRACT")
    return arguments
