"""One extraction: its outcome, its document, and how it came about."""

import asyncio

from fastapi import Request, Response

from assay import pointers
from assay.api.extractions import ExtractionId, RoomForDocument
from assay.api.guard import TheService
from assay.documents.formats import suffix_of
from assay.jsonvalues import Json, same
from assay.web.forms.annotations import Annotations
from assay.web.forms.fields import fields_of
from assay.web.rendering import from_script, page_router, render
from assay.web.visitors import Anyone
from assay.workflow.access.keys import Role
from assay.workflow.records.records import Review

router = page_router()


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


def _changes(review: Review) -> list[tuple[str, Json, Json]]:
    """Each value that a reviewer changed, with what it was and what it became."""
    if review.data is None or review.previous is None:
        return []
    before, after = (dict(pointers.leaves(each or {})) for each in (review.previous.candidate, review.data))
    both = ((pointer, before.get(pointer), after.get(pointer)) for pointer in before | after if pointer)
    return [(pointer, old, new) for pointer, old, new in both if not same(old, new)]
