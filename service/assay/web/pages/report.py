"""Reporting an accepted record as wrong."""

from fastapi import Request, Response

from assay.api.bodies import validated
from assay.api.extractions import ExtractionId
from assay.api.guard import TheService
from assay.api.reviews import NewReport, require_short_note
from assay.web.forms.values import plain_lines
from assay.web.rendering import go, page_router, url
from assay.web.visitors import Posted, Reporter
from assay.workflow.access.keys import Caller, Role
from assay.workflow.refusals import Conflict
from assay.workflow.service import Service

router = page_router()


@router.post("/extractions/{id}/report")
async def report(
    request: Request, id_: ExtractionId, caller: Reporter, service: TheService, form: Posted
) -> Response:
    note = plain_lines(form.get("note", ""))
    require_short_note(note)
    paths = [path] if (path := form.get("path", "")).startswith("/") else []
    validated(NewReport, {"note": note, "paths": paths})
    try:
        await service.reviewing.report(caller, id_, note, paths)
    except Conflict as refusal:
        if not await _is_repeat(service, caller, id_, note, paths):
            raise Conflict("It is no longer accepted: someone may have reported it already.") from refusal
    return go(request, url(request, f"/review/{id_}" if caller.may(Role.REVIEW) else f"/extractions/{id_}"))


async def _is_repeat(service: Service, caller: Caller, id_: str, note: str, paths: list[str]) -> bool:
    """Whether this very report is the last thing that happened to the extraction, as after a double click."""
    reviews = await service.records.reviews(caller.tenant, id_)
    if not reviews or (reviews[-1].decision, reviews[-1].reviewer) != ("report", caller.name):
        return False
    findings = (await service.records.get(caller.tenant, id_)).findings
    return any((each.message, each.paths) == (note, paths) for each in findings)
