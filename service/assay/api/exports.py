"""Records as a file."""

import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from hashlib import sha256
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import AwareDatetime, BeforeValidator
from starlette.types import Receive, Scope, Send

from assay.api.bodies import BINARY
from assay.api.guard import Anyone, TheService
from assay.api.parameters import KNOWN_QUERY
from assay.api.problems import may_answer
from assay.api.streaming import UNBUFFERED
from assay.exports.formats import ExportFormat
from assay.findings import Status
from assay.jsonvalues import JsonObject, MalformedJson, dumps, loads
from assay.workflow.records.exporting import ExportRequest, RecordExport
from assay.workflow.refusals import Invalid

router = APIRouter(tags=["extractions"], dependencies=[KNOWN_QUERY])

ExportedStatus = Literal["accepted", "needs_review", "rejected", "failed"]

_SEAL_BYTES = 256
_MEDIA_TYPES = {
    ExportFormat.JSONL: "application/jsonl",
    ExportFormat.CSV: "text/csv",
    ExportFormat.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_FILE = {
    "description": "The file. If it can't be finished, the connection is cut.",
    "content": {media_type: {"schema": BINARY} for media_type in _MEDIA_TYPES.values()},
    "headers": {
        "Assay-Until": {
            "description": "Where the window ends. Once you have the whole file, it is your next `since`.",
            "schema": {"type": "string", "format": "date-time"},
        }
    },
}


def _as_sent(written: str) -> str:
    """A query's `+` arrives as a space. And Pydantic would take `20260301` for seconds since 1970."""
    if not re.match(r"\d{4}-\d\d-\d\d", written):
        raise ValueError("write a time with its offset, such as 2026-03-01T09:30:00Z")
    return re.sub(r"(:\d\d(?:\.\d+)?) (\d\d:?\d\d)$", r"\1+\2", written)


_Time = Annotated[AwareDatetime, BeforeValidator(_as_sent)]


@router.get("/export", response_class=StreamingResponse, responses=may_answer(404) | {200: _FILE})
async def export_records(
    caller: Anyone,
    service: TheService,
    contract: Annotated[str, Query(description="A `name`, a `name@version`, `inline@digest` or `inline`.")],
    kind: Annotated[ExportFormat, Query(alias="format")] = ExportFormat.JSONL,
    status: Annotated[list[ExportedStatus] | None, Query(description="By default, `accepted`.")] = None,
    since: Annotated[_Time | None, Query(description="Decided at or after this time.")] = None,
    until: Annotated[_Time | None, Query(description="Decided before this. By default, now.")] = None,
    metadata: Annotated[str | None, Query(description="A JSON object of values that must all match.")] = None,
    rows: Annotated[str | None, Query(description="A list's JSON Pointer, for a row for each item.")] = None,
    bom: Annotated[bool, Query(description="Start CSV with a byte order mark, for Excel.")] = True,
    seal: Annotated[bool, Query(description="End with 256 further bytes that show the file whole.")] = False,
) -> Response:
    """A contract's records within the key's reach, as JSON Lines, CSV or a workbook.

    Those that are held for review have no time of decision, so `since` and `until` don't narrow them.
    """
    asked = ExportRequest(
        contract=contract,
        format=kind,
        statuses=status or [Status.ACCEPTED],
        since=since,
        until=until,
        metadata=_metadata(metadata),
        rows=rows,
        bom=bom,
    )
    return Download(await service.exporter.begin(caller.reach, asked), asked, is_sealed=seal)


class Download(StreamingResponse):
    def __init__(self, export: RecordExport, asked: ExportRequest, *, is_sealed: bool = False) -> None:
        name = f"{asked.contract}-{export.until:%Y%m%dT%H%M%SZ}.{asked.format}"
        headers = UNBUFFERED | {
            "Assay-Until": dumps(export.until).strip('"'),
            "Content-Disposition": f'attachment; filename="{name}"',
            "X-Content-Type-Options": "nosniff",
        }
        self._export = export
        body = _sealed(export) if is_sealed else export.pieces
        super().__init__(body, headers=headers, media_type=_MEDIA_TYPES[asked.format])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # If the reader goes away, Starlette leaves the generator, and its files, to the garbage collector.
        async with aclosing(self._export.pieces):
            await super().__call__(scope, receive, send)


async def _sealed(export: RecordExport) -> AsyncGenerator[bytes, None]:
    """HTTP shows a body to be cut short only if every proxy passes that on. The seal always does."""
    digest = sha256()
    async for piece in export.pieces:
        digest.update(piece)
        yield piece
    seal = {"sha256": digest.hexdigest(), "records": export.records, "revised": export.revised}
    yield dumps(seal).encode().ljust(_SEAL_BYTES - 1) + b"\n"


def _metadata(written: str | None) -> JsonObject:
    advice = 'Give `metadata` as a JSON object, such as {"batch": "march"}.'
    try:
        metadata = loads("{}" if written is None else written)
    except MalformedJson as error:
        raise Invalid(f"{advice} This is not JSON: {error}.") from error
    if not isinstance(metadata, dict):
        raise Invalid(advice)
    return metadata
