"""`assay verify`: the checks alone, with no model and nothing stored."""

import asyncio
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from assay.checks import run as checks
from assay.cli.arguments import (
    ContractArgument,
    Input,
    Inputs,
    Tenant,
    parse_inputs,
    read_file,
    resolve_with_validator,
)
from assay.cli.models import file_of_model
from assay.cli.terminal import NOT_ACCEPTED, print_json
from assay.documents.document import UnreadableDocument
from assay.documents.pieces import File
from assay.documents.reader import FileReader
from assay.errors import AssayError
from assay.findings import Status
from assay.library.advice import message_for_a_model
from assay.settings import Settings
from assay.task import Task
from assay.text import SAVE_AS_UTF8, decode
from assay.workflow.access.keys import DEFAULT_TENANT
from assay.workflow.views import verification_of


def verify(
    contract: ContractArgument,
    document: Annotated[Path, typer.Option(help="The document's file, or - for standard input.")],
    reply: Annotated[Path, typer.Option(help="A file with the record as JSON, or - for standard input.")],
    pairs: Input = None,
    inputs: Inputs = None,
    tenant: Tenant = DEFAULT_TENANT,
) -> None:
    """Check a record against a contract and a document."""
    if document == reply:
        raise typer.BadParameter("The document and the reply must come from different places.")
    settings = Settings()
    given = parse_inputs(pairs, inputs)
    resolved, validator = resolve_with_validator(contract, settings, tenant)
    resolved.check_inputs(given)
    try:
        file = File(read_file(document, settings))
        read = asyncio.run(FileReader(settings).read(file, for_pictures=resolved.definition.images))
    except UnreadableDocument as error:
        raise AssayError(f"{document}: {error}") from error
    if (text := decode(read_file(reply, settings))) is None:
        raise AssayError(f"{reply}: {SAVE_AS_UTF8}")
    verdict = checks.verify(Task(contract=resolved, document=read, inputs=given, validator=validator), text)
    if file_of_model(contract):
        findings = [replace(each, message=message_for_a_model(each.message)) for each in verdict.findings]
        verdict = replace(verdict, findings=tuple(findings))
    print_json(verification_of(verdict, resolved).to_json())
    if verdict.status is not Status.ACCEPTED:
        raise typer.Exit(NOT_ACCEPTED)
