"""`assay export`: stored records out, as a file."""

from contextlib import aclosing, nullcontext
from dataclasses import replace
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, BinaryIO, cast

import httpx
import typer

import assay_client
from assay.cli.arguments import ContractArgument, Tenant, is_path, resolve_contract, with_service
from assay.cli.bookmarks import hold_bookmark
from assay.cli.exports import FormatOption, Output, Rows, check_output, choose_format, destination
from assay.cli.models import file_of_model
from assay.cli.remote import command_error
from assay.cli.terminal import say
from assay.contracts.names import INLINE
from assay.errors import AssayError
from assay.findings import Status
from assay.jsonvalues import JsonObject
from assay.settings import Settings
from assay.store.reach import Reach
from assay.workflow.access.keys import DEFAULT_TENANT
from assay.workflow.records.exporting import ExportRequest
from assay.workflow.refusals import NotFound
from assay.workflow.service import Service
from assay_client import Exported


class StatusOption(StrEnum):
    ACCEPTED = Status.ACCEPTED
    NEEDS_REVIEW = Status.NEEDS_REVIEW
    REJECTED = Status.REJECTED
    FAILED = Status.FAILED


def export(
    contract: ContractArgument,
    output: Output = None,
    kind: FormatOption = None,
    rows: Rows = None,
    status: Annotated[
        list[StatusOption] | None, typer.Option(show_default="accepted", help="Repeat it for more.")
    ] = None,
    since: Annotated[str | None, typer.Option(metavar="TIME", help="Decided at or after this time.")] = None,
    until: Annotated[
        str | None, typer.Option(metavar="TIME", show_default="now", help="Decided before this time.")
    ] = None,
    metadata: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Only with this. Repeat it for more.")
    ] = None,
    bookmark: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="Go on from where the last export with this file ended."),
    ] = None,
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Ask this Assay, with the key in ASSAY_API_KEY.")
    ] = None,
    tenant: Tenant = DEFAULT_TENANT,
) -> None:
    """Write a contract's stored records as JSON Lines, CSV or a workbook.

    A TIME is such as 2026-03-01 or 2026-03-01T09:30:00Z. With no offset, it is in this machine's zone.
    """
    if output:
        check_output(output, [file_of_model(contract) or Path(contract)] if is_path(contract) else [])
        if bookmark and bookmark.resolve() == output.resolve():
            raise typer.BadParameter("It needs a file of its own.", param_hint="--bookmark")
    asked = ExportRequest(
        format=choose_format(output, kind, rows),
        statuses=sorted({each.value for each in status or [StatusOption.ACCEPTED]}),
        since=_time(since, "--since"),
        until=_time(until, "--until"),
        metadata=_pairs(metadata or []),
        rows=rows,
        bom=output is not None,
        contract=_reference(contract),
    )
    filters = {
        "from": server.rstrip("/") if server else tenant,
        "contract": asked.contract,
        "status": asked.statuses,
        "metadata": asked.metadata,
    }
    with hold_bookmark(bookmark, filters) if bookmark else nullcontext() as held:
        if held and held.until:
            asked = replace(asked, since=held.until)
        try:
            with destination(output) as stream:
                done = _from_server(server, asked, stream) if server else _from_here(tenant, asked, stream)
        except OSError as error:
            raise AssayError(f"The export can't be written: {error.strerror}.") from error
        except NotFound as error:
            if not is_path(contract):
                raise
            raise AssayError(
                f"No extraction has been made under {contract} as it is now. "
                f"For those of its earlier forms, and of every other file, export `{INLINE}`."
            ) from error
        if held:
            held.advance(asked.since, done.until)
    _report(asked, done)


def _reference(contract: str) -> str:
    """A contract from a file was stored under its digest when it was used."""
    return f"{INLINE}@{resolve_contract(contract, Settings()).digest}" if is_path(contract) else contract


def _time(written: str | None, option: str) -> datetime | None:
    if written is None:
        return None
    try:
        moment = datetime.fromisoformat(written)
        return moment if moment.tzinfo else moment.astimezone()
    except (ValueError, OverflowError) as error:
        raise typer.BadParameter(
            "Write it as 2026-03-01 or 2026-03-01T09:30:00Z.", param_hint=option
        ) from error


def _pairs(written: list[str]) -> JsonObject:
    pairs: JsonObject = {}
    for pair in written:
        name, equals, value = pair.partition("=")
        if not equals or name in pairs:
            raise typer.BadParameter("Write it as NAME=VALUE, with each name once.", param_hint="--metadata")
        pairs[name] = value
    return pairs


def _from_here(tenant: str, asked: ExportRequest, stream: BinaryIO) -> Exported:
    async def run(service: Service) -> Exported:
        begun = await service.exporter.begin(Reach(tenant), asked)
        async with aclosing(begun.pieces) as pieces:
            async for piece in pieces:
                stream.write(piece)
        return Exported(until=begun.until, records=begun.records, revised=begun.revised)

    return with_service(Settings(), run)


def _from_server(url: str, asked: ExportRequest, stream: BinaryIO) -> Exported:
    try:
        with assay_client.Assay(url) as client:
            return client.export(
                asked.contract,
                stream,
                format=cast(Any, asked.format.value),
                status=cast(Any, asked.statuses),
                since=asked.since,
                until=asked.until,
                metadata=asked.metadata,
                rows=asked.rows,
                bom=asked.bom,
            )
    except (ValueError, httpx.InvalidURL) as error:
        raise AssayError(f"{error} Give --server the URL of a running Assay.") from error
    except assay_client.NotFound as error:
        raise NotFound(f"The server answered 404. {error}") from error
    except assay_client.AssayError as error:
        raise command_error(error) from error


def _report(asked: ExportRequest, done: Exported) -> None:
    start = f"from {asked.since.isoformat()} " if asked.since else ""
    say(f"Records: {done.records:,}. They cover the decisions {start}until {done.until.isoformat()}.")
    if done.revised:
        say(
            f"Reported after they were accepted: {done.revised:,}. Their `revision` is above 1, and each "
            "replaces any record with its `id` from an earlier export."
        )
