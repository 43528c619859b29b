"""Filling a field, or a whole column, from what a reviewer points at in the document."""

import asyncio

from fastapi import Response
from fastapi.responses import JSONResponse

from assay.api.extractions import ExtractionId, RoomForDocument
from assay.api.guard import TheService
from assay.documents.document import Document
from assay.web.forms.checked import posted_form, standing_of
from assay.web.forms.columns import refill
from assay.web.forms.controls import text_in
from assay.web.forms.values import readings
from assay.web.rendering import page_router
from assay.web.selections import selected
from assay.web.visitors import Posted, Reviewer
from assay.workflow.refusals import Invalid
from assay.workflow.review.deciding import ExtractionDetail

router = page_router()

_MOST_READINGS = 8


@router.post("/review/{id}/readings")
async def read_selection(
    id_: ExtractionId, caller: Reviewer, service: TheService, _room: RoomForDocument, posted: Posted
) -> Response:
    """What a field's control should hold for something selected in the document: one entry per reading."""
    detail = await service.reviewing.detail(caller.tenant, id_)
    field = (await posted_form(detail, posted)).field(posted.get("field", ""))
    selection = await asyncio.to_thread(selected, _document_of(detail), posted)
    found = await asyncio.to_thread(readings, selection.text, field.shape, detail.contract.definition.locale)
    return JSONResponse([text_in(field.control, value) for value in found[:_MOST_READINGS]])


@router.post("/review/{id}/column")
async def read_column(
    id_: ExtractionId, caller: Reviewer, service: TheService, _room: RoomForDocument, posted: Posted
) -> Response:
    """What each cell of a grid's column should hold, from the document's column that the selection is in."""
    detail = await service.reviewing.detail(caller.tenant, id_)
    form, document = await posted_form(detail, posted), _document_of(detail)
    column = form.field(posted.get("field", ""))
    try:
        picked = await asyncio.to_thread(selected, document, posted)
    except Invalid as error:
        raise Invalid("Click one cell of the column that has text in it, or its heading.") from error
    standing = await standing_of(service.reviewing, detail, form)
    locale = detail.contract.definition.locale
    refilled = await asyncio.to_thread(refill, column, picked, standing.verdict.fields, document, locale)
    return JSONResponse({"texts": refilled.texts, "message": refilled.message, "left": refilled.first_left})


def _document_of(detail: ExtractionDetail) -> Document:
    return detail.document or Document("")
