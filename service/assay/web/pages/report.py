"""Reporting an accepted record as wrong."""

from fastapi import Request, Response

from assay.api.extractions import ExtractionId
from assay.api.guard import TheService
from assay.api.reviews import require_short_note
from assay.web.forms.values import plain_lines
from assay.web.rendering import go, page_router, url
from assay.web.visitors import Posted, Reporter
from assay.workflow.access.keys import Role

router = page_router()


@router.post("/extractions/{id}/report")
async def report(
    request: Request, id_: ExtractionId, caller: Reporter, service: TheService, form: Posted
) -> Response:
    note = plain_lines(form.get("note", ""))
    require_short_note(note)
    paths = [path] if (path := form.get("path", "")).startswith("/") else []
    await service.reviewing.report(caller, id_, note, paths)
    return go(request, url(request, f"/review/{id_}" if caller.may(Role.REVIEW) else f"/extractions/{id_}"))
