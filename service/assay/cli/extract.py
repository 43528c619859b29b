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
)
from assay.cli.batch import Batch
from assay.cli.exports import Format, Write, check_output, open_export
from assay.cli.extractors import Extractor, in_process, on_server
from assay.cli.terminal import NOT_ACCEPTED, console, say
from assay.contracts.files import read_written
from assay.errors import AssayError
from assay.findings import Status
from assay.jsonvalues import JsonObject
from assay.settings import Settings
from assay.telemetry import configure_logging
from assay.workflow.access.keys import DEFAULT_TENANT
from assay.workflow.loops import cancel


def extract(
    contract: ContractArgument,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Files, folders, or - for standard input.")
    ],
    pairs: Input = None,
    inputs: Inputs = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", dir_okay=False, help="Write here, and not to standard output."),
    ] = None,
    export: Annotated[
        Format | None, typer.Option("--format", show_default="jsonl, or csv for a .csv output")
    ] = None,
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
        check_output(output, [Path(contract), *files])
    configure_logging(logging.WARNING)
    settings = Settings()
    batch = Batch(
        arguments=files,
        output=output,
        inputs=parse_inputs(pairs, inputs),
        settings=settings,
        identity=[Path(contract).resolve() if is_path(contract) else contract, server or tenant],
    )
    if server:
        extractor = on_server(server, read_written(Path(contract)) if is_path(contract) else contract)
    else:
        resolved = resolve_contract(contract, settings, tenant)
        batch.check_inputs(resolved)
        extractor = in_process(settings, tenant, resolved)
    if batch.begin(fresh=fresh):
        say("Resuming: files that this command has already sent are not sent again. --fresh starts over.")
    with open_export(output, export) as write:
        statuses = asyncio.run(
            _run(batch, extractor, write, shows_progress=bool(output) or len(batch.files) > 1)
        )
    if not output:  # An output file stays resumable, so that a folder can be topped up.
        batch.end()
    say(", ".join(f"{count} {status}" for status, count in statuses.items()))
    if statuses[Status.NEEDS_REVIEW]:
        say(f"Review at {server}." if server else "To review, run `assay serve` and open its address.")
    if statuses.keys() != {Status.ACCEPTED}:
        raise typer.Exit(NOT_ACCEPTED)


async def _run(
    batch: Batch,
    opening: AbstractAsyncContextManager[Extractor],
    write: Write,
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
                    expired += extraction["expired_at"] is not None
        except AssayError as error:
            done = f"{statuses.total()} of {len(batch.files)} files are done. Run it again to resume."
            raise AssayError(f"{error}\n{done}") from error
        finally:
            await cancel(running)
    if expired:
        say(f"{expired} expired under the retention policy, so their redacted values are blank.")
    return statuses
