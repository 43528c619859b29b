"""One extraction: its outcome, its document, and how it came about."""

import asyncio

from fastapi import Request, Response

from assay.api.extractions import ExtractionId, RoomForDocument
from assay.api.guard import TheService
from assay.api.uploads import as_attachment
from assay.web.forms.checked import CheckedForm, with_doubts
from assay.web.forms.edits import Edits
from assay.web.forms.form import Form
from assay.web.history import changes_in
from assay.web.rendering import page_router, render
from assay.web.visitors import Anyone
from assay.workflow.access.keys import Role
from assay.workflow.review.deciding import ExtractionDetail
from assay.workflow.review.standing import doubts_as_stored

router = page_router()


@router.get("/extractions/{id}")
async def extraction_page(
    request: Request, id_: ExtractionId, caller: Anyone, service: TheService, _room: RoomForDocument
) -> Response:
    detail = await service.reviewing.detail(caller.tenant, id_)
    checked = await asyncio.to_thread(_as_stored, detail)
    extraction = detail.extraction.seen_by(caller.reach)
    return await render(
        request,
        "extraction.html",
        detail=detail,
        extraction=extraction,
        has_earlier=extraction.duplicate_of
        and await service.records.has(caller.reach, extraction.duplicate_of),
        reaches_bundle=await service.bundles.has(caller.reach, detail.extraction.bundle_id),
        file_name=await service.documents.name(caller.tenant, id_),
        checked=checked,
        attempts=await service.records.attempts(caller.tenant, id_),
        reviews=await service.records.reviews(caller.tenant, id_) if caller.may(Role.REVIEW) else [],
        changes=changes_in,
    )


@router.get("/extractions/{id}/file")
async def download_file(
    id_: ExtractionId, caller: Anyone, service: TheService, _room: RoomForDocument
) -> Response:
    file = await service.documents.file(caller.tenant, id_)
    return Response(file.content, media_type="application/octet-stream", headers=as_attachment(file, id_))


@router.get("/extractions/{id}/pages/{n}")
async def page_image(
    id_: ExtractionId, n: int, caller: Anyone, service: TheService, _room: RoomForDocument
) -> Response:
    return Response(await service.documents.page_image(caller.tenant, id_, n), media_type="image/jpeg")


def _as_stored(detail: ExtractionDetail) -> CheckedForm:
    return with_doubts(Form(detail, Edits()), doubts_as_stored(detail.stored, detail.document), {})
