"""Past extractions: finding one, seeing how it came about, and reporting it as wrong."""

import asyncio
import re
from typing import Annotated, Literal

from fastapi import Query, Request, Response

from assay import pointers
from assay.api.extractions import Cursor, ExtractionId, RoomForDocument
from assay.api.guard import TheService
from assay.api.reviews import require_short_note
from assay.documents.formats import suffix_of
from assay.findings import Status
from assay.jsonvalues import Json, same
from assay.store.columns import ID_PATTERN
from assay.web.forms.annotations import Annotations
from assay.web.forms.fields import fields_of
from assay.web.forms.values import plain_lines
from assay.web.pages.queue import PAGE_SIZE
from assay.web.rendering import from_script, go, page_router, render, url
from assay.web.visitors import Anyone, Posted, Reporter
from assay.workflow.access.keys import Role
from assay.workflow.records.records import Review
from assay.workflow.records.search import openings, search

router = page_router()


@router.get("/extractions")
async def list_page(
    request: Request,
    caller: Anyone,
    service: TheService,
    q: Annotated[str, Query(max_length=500)] = "",
    status: Status | Literal[""] = "",
    contract: str = "",
    cursor: Cursor = None,
) -> Response:
    if re.fullmatch(ID_PATTERN, q.strip()) and await service.records.has(caller.reach, q.strip()):
        return go(request, url(request, f"/extractions/{q.strip()}"))
    page = await search(
        service.database,
        caller.reach,
        q,
        status=status or None,
        contract=contract or None,
        cursor=cursor,
        limit=PAGE_SIZE,
    )
    return await render(
        request,
        "extractions.html",
        page=page,
        openings=await openings(service.database, [item.id for item in page.items]),
        names=[each.name for each in await service.contracts.listed(caller.reach)],
        statuses=list(Status),
        asked={"q": q, "status": status, "contract": contract},
        cursor=cursor,
    )


@router.get("/extractions/{id}")
async def extraction_page(
    request: Request, id_: ExtractionId, caller: Anyone, service: TheService, _room: RoomForDocument
) -> Response:
    if from_script(request):  # The page of a pending extraction asks until there is an outcome.
        return Response(status_code=202 if (await service.records.get(caller.tenant, id_)).pending else 204)
    detail = await service.reviewing.detail(caller.tenant, id_)
    extraction, contract = detail.extraction, detail.contract
    root = await asyncio.to_thread(fields_of, contract.shape, detail.record or {}, contract.schema.given)
    return await render(
        request,
        "extraction.html",
        detail=detail,
        extraction=extraction,
        annotations=Annotations(root, extraction, extraction.findings, extraction.fields),
        attempts=await service.records.attempts(caller.tenant, id_),
        reviews=await service.records.reviews(caller.tenant, id_) if caller.may(Role.REVIEW) else [],
        changes=_changes,
    )


@router.get("/extractions/{id}/file")
async def download_file(
    id_: ExtractionId, caller: Anyone, service: TheService, _room: RoomForDocument
) -> Response:
    file = await service.documents.file(caller.tenant, id_)
    disposition = f'attachment; filename="{id_}{suffix_of(file.content)}"'
    return Response(
        file.content, media_type="application/octet-stream", headers={"Content-Disposition": disposition}
    )


@router.get("/extractions/{id}/pages/{n}")
async def page_image(
    id_: ExtractionId, n: int, caller: Anyone, service: TheService, _room: RoomForDocument
) -> Response:
    return Response(await service.documents.page_image(caller.tenant, id_, n), media_type="image/jpeg")


@router.post("/extractions/{id}/report")
async def report(
    request: Request, id_: ExtractionId, caller: Reporter, service: TheService, form: Posted
) -> Response:
    note = plain_lines(form.get("note", ""))
    require_short_note(note)
    paths = [path] if (path := form.get("path", "")).startswith("/") else []
    await service.reviewing.report(caller, id_, note, paths)
    return go(request, url(request, f"/review/{id_}" if caller.may(Role.REVIEW) else f"/extractions/{id_}"))


def _changes(review: Review) -> list[tuple[str, Json, Json]]:
    """Each value that a reviewer changed, with what it was and what it became."""
    if review.data is None or review.previous is None:
        return []
    before, after = (dict(pointers.leaves(each or {})) for each in (review.previous.candidate, review.data))
    both = ((pointer, before.get(pointer), after.get(pointer)) for pointer in before | after if pointer)
    return [(pointer, old, new) for pointer, old, new in both if not same(old, new)]
