"""Arguments that several commands take."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from assay import jsonvalues
from assay.cli.models import LoadedModel, file_of_model, load_model
from assay.cli.terminal import say
from assay.contracts.contract import Contract
from assay.contracts.files import read_contract
from assay.errors import AssayError
from assay.jsonvalues import JsonObject
from assay.settings import Settings
from assay.task import Validator
from assay.workflow.access.keys import DEFAULT_TENANT
from assay.workflow.service import Service, open_service

T = TypeVar("T")

STANDARD_INPUT = Path("-")
CONTRACT_HELP = "A name, name@version, a path, or a Pydantic model as models.py:Invoice."

ContractArgument = Annotated[str, typer.Argument(metavar="CONTRACT", help=CONTRACT_HELP)]
Name = Annotated[str, typer.Argument(help="A contract's name.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and no table.")]
Tenant = Annotated[str, typer.Option(help="The tenant to act for. With no keys, all is `default`'s.")]
Input = Annotated[
    list[str] | None,
    typer.Option("--input", metavar="NAME=VALUE", help="A string input. Repeat it for more."),
]
Inputs = Annotated[str | None, typer.Option(metavar="JSON", help="Inputs of any type, as a JSON object.")]


def is_path(contract: str) -> bool:
    path = Path(contract)
    has_suffix = path.suffix.lower() in (".json", ".yaml", ".yml") or file_of_model(contract) is not None
    return path.name != contract or has_suffix or path.is_file()


def resolve_with_validator(
    argument: str, settings: Settings, tenant: str = DEFAULT_TENANT
) -> tuple[Contract, Validator | None]:
    """For a command that checks records. Only a Pydantic model has a validator."""
    if loaded := load_model(argument):
        return loaded.contract, loaded.findings_on
    return resolve_contract(argument, settings, tenant), None


def resolve_contract(argument: str, settings: Settings, tenant: str = DEFAULT_TENANT) -> Contract:
    if loaded := load_model(argument):
        say_validators_are_left_out(loaded, "This command doesn't look at them.")
        return loaded.contract
    if is_path(argument):
        return read_contract(Path(argument))
    return with_service(settings, lambda service: service.contracts.find(tenant, argument))


def say_validators_are_left_out(loaded: LoadedModel, consequence: str) -> None:
    if loaded.validators:
        say(f"A contract can't hold the model's validators ({', '.join(loaded.validators)}). {consequence}")


def with_service(settings: Settings, action: Callable[[Service], Awaitable[T]]) -> T:
    async def run() -> T:
        async with open_service(settings) as service:
            return await action(service)

    return asyncio.run(run())


def parse_inputs(pairs: list[str] | None, as_json: str | None) -> JsonObject:
    try:
        inputs = jsonvalues.loads(as_json or "{}")
        strings = dict(pair.split("=", 1) for pair in pairs or ())
    except jsonvalues.MalformedJson as error:
        raise typer.BadParameter(f"This is not JSON: {error}.", param_hint="--inputs") from error
    except ValueError as error:
        raise typer.BadParameter("Write it as NAME=VALUE.", param_hint="--input") from error
    if not isinstance(inputs, dict):
        raise typer.BadParameter("Give a JSON object.", param_hint="--inputs")
    return inputs | strings


def read_file(path: Path, settings: Settings) -> bytes:
    """The bytes of a file or, for `-`, of standard input."""
    limit = settings.max_body_bytes
    try:
        with sys.stdin.buffer if path == STANDARD_INPUT else path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise AssayError(f"{path} can't be read: {error.strerror}.") from error
    if len(content) > limit:
        raise AssayError(f"{path} is over {limit:,} bytes. Split it, or raise ASSAY_MAX_BODY_BYTES.")
    return content
