"""`assay labels`."""

from pathlib import Path
from typing import Annotated

import typer

from assay.cli.arguments import ContractArgument, Tenant, resolve_contract, with_service
from assay.cli.terminal import print_json, say
from assay.evaluation.cases import read_cases
from assay.jsonvalues import dumps
from assay.settings import Settings
from assay.workflow.access.keys import DEFAULT_TENANT, operator
from assay.workflow.learning.importing import Imported
from assay.workflow.learning.labels import Export
from assay.workflow.service import Service

app = typer.Typer(help="Work with the records that people have reviewed.", no_args_is_help=True)


@app.command("import")
def import_labels(
    contract: ContractArgument,
    cases: Annotated[Path, typer.Argument(metavar="CASES.jsonl", help="Cases, as for `assay eval`.")],
    examples_only: Annotated[
        bool, typer.Option("--examples-only", help="They are no fair sample, so they may not test a bound.")
    ] = False,
    tenant: Tenant = DEFAULT_TENANT,
) -> None:
    """Store labelled cases as reviewed records. No model is called."""
    wanted = resolve_contract(contract, Settings(), tenant)

    async def run(service: Service) -> Imported:
        read = read_cases(cases, wanted)
        return await service.importer.add(operator(tenant), wanted, read, examples_only=examples_only)

    print_json(with_service(Settings(), run).to_json())


@app.command("export")
def export_labels(
    contract: ContractArgument,
    tenant: Tenant = DEFAULT_TENANT,
) -> None:
    """Print each reviewed record with its document, as a case for `assay eval`."""
    wanted = resolve_contract(contract, Settings(), tenant)

    async def run(service: Service) -> None:
        export = Export(service.database, service.contracts, tenant, wanted)
        contents = await export.contents()
        async for case in export.cases():
            print_json(dumps(case))
        say(f"Cases for {wanted.reference}: {contents.cases:,}.")
        if contents.partial:
            say(f"Partial, since a field has no reviewed value that fits: {contents.partial:,}.")
        for each in contents.left_out:
            source = f" of version {each.version}" if each.version else ""
            advice = f" Export {wanted.name}@{each.version} for them." if each.has_own_export else ""
            say(f"Left out: {each.count:,}{source}. {each.why}{advice}")

    with_service(Settings(), run)
