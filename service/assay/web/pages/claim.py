"""What an open review page asks of its claim: to keep it, to take it over, and to give it up."""

from fastapi import Response
from fastapi.responses import JSONResponse, PlainTextResponse

from assay.api.extractions import ExtractionId
from assay.api.guard import TheService
from assay.web.pages.queue import CLAIM_SECONDS
from assay.web.rendering import page_router
from assay.web.visitors import Posted, Reviewer
from assay.workflow.refusals import Invalid
from assay.workflow.review.claims import ClaimedElsewhere

router = page_router()


@router.post("/review/{id}/claim")
async def renew_claim(id_: ExtractionId, caller: Reviewer, service: TheService, form: Posted) -> Response:
    """Answers with when the claim ends, or with 423 if it could be taken over."""
    try:
        until = await service.reviewing.queue.hold(caller, id_, CLAIM_SECONDS, take_over="take_over" in form)
    except ClaimedElsewhere as refusal:
        return PlainTextResponse(str(refusal), 423)
    return JSONResponse({"until": until})


@router.post("/review/{id}/release")
async def release_claim(id_: ExtractionId, caller: Reviewer, service: TheService, form: Posted) -> Response:
    try:
        until = float(form.get("until", 0))
    except ValueError as error:
        raise Invalid("`until` must be the number that the claim was last renewed with.") from error
    await service.reviewing.queue.release(caller, id_, until)
    return Response(status_code=204)
