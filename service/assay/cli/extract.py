"""`assay extract`: files in, one outcome for each out."""

import asyncio
import logging
from collections import Counter, deque
from collections.abc import Sequence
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
    say_validators_are_left_out,
)
from assay.cli.asked import UNFIT, Asked, arguments_in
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
from assay.cli.models import file_of_model, load_model
from assay.cli.terminal import NOT_ACCEPTED, console, say
from assay.errors import AssayError
from assay.findings import Code, Status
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
    split: Annotated[
        bool,
        typer.Option(
            "--split", help="Each file holds several documents. CONTRACT lists their contracts: A,B,C."
        ),
    ] = False,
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

    With --split, each document in a file gets a line.
    In an input, {stem} stands for each file's name without its extension.
    """
    arguments = arguments_in(contract, split=split)
    if output:
        check_output(output, [*(file_of_model(each) or Path(each) for each in arguments), *files])
    export = choose_format(output, export, rows)
    configure_logging(logging.WARNING)
    settings = Settings()
    identity: list[object] = [Path(each).resolve() if is_path(each) else each for each in arguments]
    batch = Batch(
        arguments=files,
        output=output,
        inputs=parse_inputs(pairs, inputs),
        settings=settings,
        identity=[*identity, server or tenant, *(["--split"] if split else [])],
    )
    asked = [Asked(each, load_model(each)) for each in arguments]
    if server and settings.legacy_encoding:
        say(
            "The server reads the files, so ASSAY_LEGACY_ENCODING counts only where the server runs. "
            "After a change there, --fresh has them read again."
        )
    if server:
        consequence = f"So they start no repair on the server, and a record that they refuse is `{UNFIT}`."
        for each in asked:
            if each.model:
                say_validators_are_left_out(each.model, consequence)
        extractor = on_server(server, [each.for_a_server() for each in asked], split=split)
    else:
        resolved = [each.resolve(settings, tenant) for each in asked]
        batch.check_inputs(resolved)
        check_rows(rows, [each.shape for each in resolved])
        extractor = in_process(settings, tenant, resolved, [each.model for each in asked], split=split)
    if batch.begin(fresh=fresh):
        say("Resuming: files that this command has already sent are not sent again. --fresh starts over.")
    missing, shows_progress = MissingExtras(), bool(output) or len(batch.files) > 1
    with open_export(output, export, rows) as write:
        statuses = asyncio.run(_run(batch, extractor, write, asked, missing, shows_progress=shows_progress))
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
    asked: Sequence[Asked],
    missing: MissingExtras,
    *,
    shows_progress: bool,
) -> Counter[str]:
    statuses: Counter[str] = Counter()
    done = expired = duplicates = 0
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    progress = Progress(
        *columns, console=console(stderr=True), redirect_stdout=False, disable=not shows_progress
    )
    bar = progress.add_task("Files", total=len(batch.files))
    async with opening as extractor:

        async def one(path: Path) -> list[tuple[Asked, JsonObject]]:
            shown = []
            for position, extraction in await extractor.extract(await asyncio.to_thread(batch.upload, path)):
                own = asked[position]
                shown.append((own, await own.view_of(extraction)))
            progress.advance(bar)
            return shown

        waiting = deque(batch.files)
        running: deque[asyncio.Task[list[tuple[Asked, JsonObject]]]] = deque()
        try:
            with progress:
                while waiting or running:
                    while waiting and len(running) < extractor.window:
                        running.append(asyncio.create_task(one(waiting.popleft())))
                    for own, extraction in await running.popleft():
                        argument = own.argument if len(asked) > 1 else None
                        write(extraction, await extractor.shape(extraction), argument)
                        statuses[extraction["status"]] += 1
                        missing.note(
                            extraction["metadata"].get("file") or extraction["id"], extraction["findings"]
                        )
                        expired += extraction["expired_at"] is not None
                        duplicates += _is_held_as_duplicate(extraction)
                    done += 1
        except AssayError as error:
            advice = f"{done} of {len(batch.files)} files are done. Run it again to resume."
            raise AssayError(f"{error}\n{advice}") from error
        finally:
            await cancel(running)
    if expired:
        say(f"{expired} expired under the retention policy, so their redacted values are blank.")
    if duplicates:
        say(
            f"Held as duplicates of accepted records: {duplicates}. If an earlier run read these files, "
            "`assay export` writes its records."
        )
    return statuses


def _is_held_as_duplicate(extraction: JsonObject) -> bool:
    codes = [finding["code"] for finding in extraction["findings"]]
    return extraction["status"] == Status.NEEDS_REVIEW and Code.DUPLICATE in codes
