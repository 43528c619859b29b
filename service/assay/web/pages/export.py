"""The form that downloads a contract's records."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated

from fastapi import Depends, Query, Request, Response

from assay.api.exports import Download, ExportedStatus
from assay.api.guard import TheService
from assay.contracts.names import BadReference
from assay.exports.formats import ExportFormat
from assay.findings import OUTCOMES, Status
from assay.store.reach import Reach
from assay.web import wording
from assay.web.pages.search import ListFilter, contracts_to_choose
from assay.web.rendering import page_router, render
from assay.web.visitors import Anyone
from assay.workflow.records.exporting import ExportRequest
from assay.workflow.refusals import Invalid
from assay.workflow.service import Service

router = page_router()

_FORMATS = {ExportFormat.XLSX: "Workbook (.xlsx)", ExportFormat.CSV: "CSV", ExportFormat.JSONL: "JSON Lines"}


@dataclass(frozen=True)
class ExportForm:
    contract: str = ""
    kind: Annotated[ExportFormat | None, Query(alias="format")] = None
    status: Annotated[list[ExportedStatus] | None, Query()] = None
    first_day: Annotated[str, Query(alias="from")] = ""
    last_day: Annotated[str, Query(alias="to")] = ""
    tz: str = ""
    key: str = ""
    value: str = ""
    rows: str = ""

    def request(self, reach: Reach) -> ExportRequest:
        if not self.contract:
            raise Invalid("Choose a contract.")
        if not self.status:
            raise Invalid("Tick at least one status.")
        if self.value and not self.key:
            raise Invalid("Give the name of the metadata that has this value.")
        days = ListFilter(first_day=self.first_day, last_day=self.last_day, tz=self.tz).scope(reach)
        return ExportRequest(
            contract=self.contract,
            format=self.kind or ExportFormat.JSONL,
            statuses=self.status,
            since=days.since,
            # A day that isn't over yet means "so far".
            until=days.before if days.before and days.before < datetime.now(UTC) else None,
            metadata={self.key: self.value} if self.key else {},
            rows=self.rows.strip() or None,
        )


Asked = Annotated[ExportForm, Depends()]


@router.get("/extractions/export")
async def export_form(request: Request, caller: Anyone, service: TheService, asked: Asked) -> Response:
    """With a `format`, the form has been sent, and the answer is the file."""
    if asked.kind is None:
        return await _form(request, service, caller.reach, asked, None)
    try:
        wanted = asked.request(caller.reach)
        return Download(await service.exporter.begin(caller.reach, wanted), wanted)
    except (Invalid, BadReference) as refusal:
        return await _form(request, service, caller.reach, asked, str(refusal))


async def _form(
    request: Request, service: Service, reach: Reach, asked: ExportForm, refusal: str | None
) -> Response:
    return await render(
        request,
        "download.html",
        422 if refusal else 200,
        asked=asked,
        refusal=refusal,
        contracts=await contracts_to_choose(service, reach, asked.contract),
        formats=_FORMATS,
        statuses={status: wording.words(status) for status in OUTCOMES},
        ticked=asked.status or [Status.ACCEPTED],
    )
