"""`assay contracts`."""

from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError
from rich.table import Table

from assay.cli import releases
from assay.cli.arguments import (
    AsJson,
    ContractArgument,
    Name,
    Tenant,
    resolve_contract,
    say_validators_are_left_out,
    with_service,
)
from assay.cli.models import file_of_model, load_model
from assay.cli.terminal import console, plain_table, print_json, printable, say
from assay.contracts.contract import Contract
from assay.contracts.files import read_written
from assay.contracts.names import INLINE, learning_name, parse_reference
from assay.contracts.shapes import Origin
from assay.grammar.cache import grammar_for
from assay.grammar.report import Enforcer, FieldEnforcement, enforcement_report
from assay.jsonvalues import JsonObject, dumps
from assay.library.advice import INFERRED
from assay.settings import Settings
from assay.store import labels
from assay.workflow.access.keys import DEFAULT_TENANT
from assay.workflow.contracts.policies import Policy
from assay.workflow.service import Service

app = typer.Typer(help="Check, store, compare and promote contracts.", no_args_is_help=True)
app.add_typer(releases.app)

_OFF = "off"


@app.command()
def check(
    contract: ContractArgument,
    json: AsJson = False,
    grammar: Annotated[bool, typer.Option("--grammar", help="Print the grammar, and no table.")] = False,
    tenant: Tenant = DEFAULT_TENANT,
) -> None:
    """Check a contract, and show each field's origin and what enforces each of its keywords."""
    settings = Settings()
    resolved = resolve_contract(contract, settings, tenant)
    lowered = grammar_for(resolved, settings.backend)
    report = enforcement_report(resolved)
    if grammar:
        typer.echo(lowered.encode(), nl=False)
    elif json:
        print_json(dumps({"digest": resolved.digest, "backend": settings.backend, "enforcement": report}))
    else:
        typer.echo(f"The contract is usable with {settings.backend}. Its digest is {resolved.digest}.\n")
        console().print(_table(report))
        _advise(resolved, report, is_model=file_of_model(contract) is not None)


@app.command()
def add(
    reference: Annotated[str, typer.Argument(metavar="NAME@N", help="The name and version to store it as.")],
    path: Annotated[str, typer.Argument(help="A contract, a bare JSON Schema, or models.py:Invoice.")],
    tenant: Tenant = DEFAULT_TENANT,
) -> None:
    """Store a version, which can never change afterwards. A name's first version goes live."""
    name, version = parse_reference(reference)
    if version is None:
        raise typer.BadParameter(f"Give a version too, such as {name}@1.")
    loaded = load_model(path)
    written = loaded.written if loaded else read_written(Path(path))

    async def run(service: Service) -> tuple[Contract, bool, int]:
        stored, is_new = await service.contracts.add(tenant, name, version, written)
        as_file = learning_name(INLINE, stored.digest)
        return stored, is_new, await service.database.read(labels.count_reviewed, tenant, as_file)

    stored, is_new, reviewed_as_file = with_service(Settings(), run)
    print_json(dumps({"name": name, "version": version, "digest": stored.digest}))
    if not is_new:
        say(f"{reference} already held this content.")
    elif reviewed_as_file:
        say(
            f"Reviews made under {path} itself ({reviewed_as_file}) don't teach {name}. To copy them, give "
            f"what `assay labels export {path}` prints to `assay labels import {reference} --examples-only`."
        )
    if loaded:
        consequence = f"{reference} may accept what they would refuse. Write each as a `Rule` to store it."
        say_validators_are_left_out(loaded, consequence)


@app.command("list")
def list_contracts(tenant: Tenant = DEFAULT_TENANT) -> None:
    """Print one JSON line for each contract, with its versions."""
    for listed in with_service(Settings(), lambda service: service.contracts.listed(tenant)):
        print_json(listed.to_json())


@app.command()
def policy(
    name: Name,
    retention_days: Annotated[
        str | None,
        typer.Option(metavar="DAYS|off", help="Erase documents this long after they were submitted."),
    ] = None,
    redact_path: Annotated[
        list[str] | None,
        typer.Option(metavar="POINTER|off", help="A value to erase with the document. Repeat it for more."),
    ] = None,
    canary: Annotated[
        str | None,
        typer.Option(
            metavar="N:SHARE|off", help="Send a share of the traffic to version N, as in 2:0.1 or 2:10%."
        ),
    ] = None,
    max_error: Annotated[
        str | None,
        typer.Option(
            metavar="SHARE|off", help="The most that may be wrong of what is accepted, as 0.02 or 2%."
        ),
    ] = None,
    counted_path: Annotated[
        list[str] | None,
        typer.Option(metavar="POINTER|off", help="A field that counts towards that. Repeat it for more."),
    ] = None,
    audit_rate: Annotated[
        str | None, typer.Option(metavar="SHARE|off", help="How much is drawn at random for review.")
    ] = None,
    min_confidence: Annotated[
        str | None,
        typer.Option(
            metavar="SHARE|off|default",
            help="With no --max-error, a record that is less sure goes to review.",
        ),
    ] = None,
    tenant: Tenant = DEFAULT_TENANT,
) -> None:
    """Print a contract's policy, after changing the keys that are given."""
    changes: JsonObject = {} if canary is None else {"canary": _canary(canary)}
    for key, share in {"max_error": max_error, "audit_rate": audit_rate}.items():
        if share is not None:
            changes[key] = None if share == _OFF else _share(share)
    if min_confidence is not None:
        changes["min_confidence"] = _min_confidence(min_confidence)
    for key, paths in {"redact_paths": redact_path, "counted_paths": counted_path}.items():
        if paths:
            changes[key] = [] if paths == [_OFF] else paths
    try:
        if retention_days is not None:
            changes["retention_days"] = None if retention_days == _OFF else float(retention_days)
        asked = Policy.model_validate(changes)
    except ValidationError as error:
        raise typer.BadParameter(
            " ".join(f"{each['loc'][0]}: {each['msg']}." for each in error.errors())
        ) from error
    except ValueError as error:
        raise typer.BadParameter("Give a number of days, or `off`.", param_hint="--retention-days") from error
    changed = with_service(
        Settings(), lambda service: service.contracts.change_policy(tenant, name, asked, merge=True)
    )
    print_json(changed.to_json())


def _canary(written: str) -> JsonObject | None:
    if written == _OFF:
        return None
    try:
        version, share = written.split(":")
        return {"version": int(version), "share": _share(share)}
    except (ValueError, typer.BadParameter) as error:
        message = "Give a version and its share, as in 2:0.1 or 2:10%, or `off`."
        raise typer.BadParameter(message, param_hint="--canary") from error


def _min_confidence(written: str) -> float | None:
    if written == "default":
        return None
    return 0 if written == _OFF else _share(written)


def _share(written: str) -> float:
    try:
        return float(f"{written[:-1]}e-2" if written.endswith("%") else written)
    except ValueError as error:
        raise typer.BadParameter(
            f"`{written}` is no share. Write it as 0.02 or 2%, or give `off`."
        ) from error


def _table(report: list[FieldEnforcement]) -> Table:
    table = plain_table("Field", "Type", "Origin", "Grammar and validator", "Validator only")
    for field in report:
        type_name = f"{field.type} ({field.kind})" if field.kind else field.type
        path = printable(field.path) or "(record)"
        table.add_row(
            path, type_name, field.origin, _enforced(field, "grammar"), _enforced(field, "validator")
        )
    return table


def _enforced(field: FieldEnforcement, enforcer: Enforcer) -> str:
    return ", ".join(keyword for keyword, by in field.keywords.items() if by == enforcer)


def _advise(contract: Contract, report: list[FieldEnforcement], *, is_model: bool) -> None:
    free = [
        printable(field.path)
        for field in report
        if field.origin is Origin.DOCUMENT
        and "string" in field.type
        and not {"pattern", "format"} & field.keywords.keys()
    ]
    if free:
        typer.echo(f"\nThese free strings will need evidence: {', '.join(free)}.")
        inferred = INFERRED if is_model else "`x-assay-origin: inferred`"
        typer.echo(f"Give {inferred} to any that the document doesn't print, such as a summary.")
    if any(
        each.extra.variants and not each.is_map
        for shape in contract.shape.reachable()
        for each in shape.objects
    ):
        typer.echo(
            "\nSome objects allow other keys. `additionalProperties: false` keeps a model from adding any."
        )
