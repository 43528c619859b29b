"""`assay extract`: files in, one outcome for each out."""

import asyncio
import logging
from collections import Counter, deque
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import MofNCompleteColumn, Progress

from assay.cli.arguments import (
    ContractArgument,
    Input,
    Inputs,
    Tenant,
    is_path,
    parse_inputs,
    resolve_contract,
    say_validators_are_left_out,
)
from assay.cli.batch import Batch
from assay.cli.exports import (
    FormatOption,
    Output,
    Rows,
    Write,
    check_output,
    check_rows,
    choose_format,
    open_export,
)
from assay.cli.extractors import Extractor, in_process, on_server
from assay.cli.missing_extras import MissingExtras
from assay.cli.models import LoadedModel, file_of_model, load_model
from assay.cli.terminal import NOT_ACCEPTED, console, say
from assay.contracts.files import read_written
from assay.errors import AssayError
from assay.findings import Status
from assay.jsonvalues import JsonObject
from assay.library.advice import advised_for_a_model
from assay.settings import Settings
from assay.telemetry import configure_logging
from assay.workflow.access.keys import DEFAULT_TENANT
from assay.workflow.loops import cancel
from assay.workflow.views import shown_findings

UNFIT = "unfit"
"""The status shown for an accepted record that the model refuses. The client's type for it is `Unfit`."""


def extract(
    contract: ContractArgument,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Files, folders, or - for standard input.")
    ],
    pairs: Input = None,
    inputs: Inputs = None,
    output: Output = None,
    export: FormatOption = None,
    rows: Rows = None,
    server: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Send the files to this Assay, with the key in ASSAY_API_KEY."),
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start over, where a run would be resumed.")] = False,
    tenant: Tenant = DEFAULT_TENANT,
) -> None:
    """Extract a record from each file, and print one JSON line for each, in the order given.

    In an input, {stem} stands for each file's name without its extension.
    """
    if output:
        check_output(output, [file_of_model(contract) or Path(contract), *files])
    export = choose_format(output, export, rows)
    configure_logging(logging.WARNING)
    settings = Settings()
    batch = Batch(
        arguments=files,
        output=output,
        inputs=parse_inputs(pairs, inputs),
        settings=settings,
        identity=[Path(contract).resolve() if is_path(contract) else contract, server or tenant],
    )
    model = load_model(contract)
    if server and settings.legacy_encoding:
        say(
            "The server reads the files, so ASSAY_LEGACY_ENCODING counts only where the server runs. "
            "After a change there, --fresh has them read again."
        )
    if server and model:
        consequence = f"So they start no repair on the server, and a record that they refuse is `{UNFIT}`."
        say_validators_are_left_out(model, consequence)
        extractor = on_server(server, model.written)
    elif server:
        extractor = on_server(server, read_written(Path(contract)) if is_path(contract) else contract)
    else:
        resolved = model.contract if model else resolve_contract(contract, settings, tenant)
        batch.check_inputs(resolved)
        check_rows(rows, [resolved.shape])
        extractor = in_process(settings, tenant, resolved, model)
    if batch.begin(fresh=fresh):
        say("Resuming: files that this command has already sent are not sent again. --fresh starts over.")
    missing, shows_progress = MissingExtras(), bool(output) or len(batch.files) > 1
    with open_export(output, export, rows) as write:
        statuses = asyncio.run(_run(batch, extractor, write, model, missing, shows_progress=shows_progress))
    if not output:  # An output file stays resumable, so that a folder can be topped up.
        batch.end()
    say(", ".join(f"{count} {status}" for status, count in statuses.items()))
    missing.report(server=server, then="Then run this again with --fresh." if output else "")
    if statuses[Status.NEEDS_REVIEW]:
        say(f"Review at {server}." if server else "To review, run `assay serve` and open its address.")
    if statuses[UNFIT]:
        say(
            f"What is {UNFIT} is stored as accepted, but the model refuses it. Report it as wrong in the app."
        )
    if statuses.keys() != {Status.ACCEPTED}:
        raise typer.Exit(NOT_ACCEPTED)


async def _run(
    batch: Batch,
    opening: AbstractAsyncContextManager[Extractor],
    write: Write,
    model: LoadedModel | None,
    missing: MissingExtras,
    *,
    shows_progress: bool,
) -> Counter[str]:
    statuses: Counter[str] = Counter()
    expired = 0
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    progress = Progress(
        *columns, console=console(stderr=True), redirect_stdout=False, disable=not shows_progress
    )
    bar = progress.add_task("Files", total=len(batch.files))
    async with opening as extractor:

        async def one(path: Path) -> JsonObject:
            extraction = await extractor.extract(await asyncio.to_thread(batch.upload, path))
            if model:
                extraction = await asyncio.to_thread(_as_the_model_sees_it, extraction, model)
            progress.advance(bar)
            return extraction

        waiting = deque(batch.files)
        running: deque[asyncio.Task[JsonObject]] = deque()
        try:
            with progress:
                while waiting or running:
                    while waiting and len(running) < extractor.window:
                        running.append(asyncio.create_task(one(waiting.popleft())))
                    extraction = await running.popleft()
                    write(extraction, await extractor.shape(extraction))
                    statuses[extraction["status"]] += 1
                    missing.note(
                        extraction["metadata"].get("file") or extraction["id"], extraction["findings"]
                    )
                    expired += extraction["expired_at"] is not None
        except AssayError as error:
            done = f"{statuses.total()} of {len(batch.files)} files are done. Run it again to resume."
            raise AssayError(f"{error}\n{done}") from error
        finally:
            await cancel(running)
    if expired:
        say(f"{expired} expired under the retention policy, so their redacted values are blank.")
    return statuses


def _as_the_model_sees_it(extraction: JsonObject, model: LoadedModel) -> JsonObject:
    """Neither a reviewer nor a server runs the validators, and either may have accepted the record."""
    extraction = advised_for_a_model(extraction)
    record = extraction["data"]
    if record is None or not (findings := model.findings_on(record)):
        return extraction
    # A reviewer may have overridden these very findings, which the extraction then has already.
    further = [each for each in shown_findings(findings) if each not in extraction["findings"]]
    return extraction | {
        "status": UNFIT,
        "data": None,
        "candidate": record,
        "findings": [*extraction["findings"], *further],
    }
