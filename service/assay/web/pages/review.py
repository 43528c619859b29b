"""One extraction under review: its page, and the checks on the edits as they are made."""

import asyncio
import secrets

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from assay.api.extractions import ExtractionId, RoomForDocument
from assay.api.guard import TheService
from assay.findings import Status
from assay.jsonvalues import dumps
from assay.store.edits import UnsavedEdits
from assay.web.forms.checked import basis_of, check, posted_form
from assay.web.forms.edits import Edits, parse_work
from assay.web.forms.form import Form
from assay.web.pages.queue import TheLast, TheQueueFilter
from assay.web.rendering import go, page_router, render, url
from assay.web.visitors import Posted, Reviewer
from assay.workflow.refusals import Invalid

router = page_router()


@router.get("/review/{id}")
async def review_page(
    request: Request,
    id_: ExtractionId,
    caller: Reviewer,
    service: TheService,
    _room: RoomForDocument,
    part: TheQueueFilter,
    last: TheLast,
) -> Response:
    """It shows the record as it is stored. Its script then puts in any edits that were kept."""
    detail = await service.reviewing.detail(caller.tenant, id_)
    if detail.extraction.status is not Status.NEEDS_REVIEW:
        return go(request, url(request, f"/extractions/{id_}"))
    form = await asyncio.to_thread(Form, detail, Edits())
    return await render(
        request,
        "review.html",
        detail=detail,
        extraction=detail.extraction,
        reaches_bundle=await service.bundles.has(caller.reach, detail.extraction.bundle_id),
        file_name=await service.documents.name(caller.tenant, id_),
        checked=await check(service.reviewing, detail, form),
        basis=basis_of(detail),
        page_name=secrets.token_hex(8),
        kept=await service.reviewing.edits.get(caller, id_),
        waiting=await service.reviewing.queue.size(caller.reach, part.contract, part.reason),
        part=part,
        last=last,
    )


@router.post("/review/{id}/check")
async def check_edits(
    request: Request,
    id_: ExtractionId,
    caller: Reviewer,
    service: TheService,
    _room: RoomForDocument,
    posted: Posted,
) -> Response:
    """The doubts that stand. The fields come too, if the edits call for others than the page has."""
    detail = await service.reviewing.detail(caller.tenant, id_)
    checked = await check(service.reviewing, detail, await posted_form(detail, posted))
    return await render(request, "parts/checked.html", checked=checked, drawn=posted.get("outline"))


@router.post("/review/{id}/json")
async def record_as_json(
    id_: ExtractionId, caller: Reviewer, service: TheService, _room: RoomForDocument, posted: Posted
) -> Response:
    """As a string, since the browser would round its numbers."""
    form = await posted_form(await service.reviewing.detail(caller.tenant, id_), posted)
    return JSONResponse(await asyncio.to_thread(dumps, form.record, indent=2))


@router.post("/review/{id}/edits")
async def keep_edits(id_: ExtractionId, caller: Reviewer, service: TheService, posted: Posted) -> Response:
    """412, with their revision, if the reviewer's edits on another page stand in the way."""
    work = posted.get("work", "")
    await asyncio.to_thread(parse_work, work)
    unsaved = UnsavedEdits(
        basis=_short(posted, "basis"),
        page=_short(posted, "page"),
        revision=_count(posted, "revision"),
        content=work,
    )
    others = await service.reviewing.edits.keep(caller, id_, unsaved, loaded=_count(posted, "loaded"))
    return JSONResponse(others.revision, 412) if others else Response(status_code=204)


def _short(posted: dict[str, str], name: str) -> str:
    if not (posted.get(name, "").isalnum() and len(posted[name]) <= 32):
        raise Invalid(f"`{name}` must be up to 32 letters and digits.")
    return posted[name]


def _count(posted: dict[str, str], name: str) -> int:
    if not (posted.get(name, "").isdecimal() and len(posted[name]) <= 9):
        raise Invalid(f"`{name}` must be a whole number of up to nine digits.")
    return int(posted[name])
