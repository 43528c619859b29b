"""The review queue, and decisions on what is in it."""

from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import Field

from assay.api.bodies import Body, answer, read_json, takes
from assay.api.extractions import ContractFilter, Cursor, ExtractionId, Limit
from assay.api.guard import Reviewer, TheService
from assay.api.problems import may_answer
from assay.checks.verdict import Status
from assay.workflow.records import Page
from assay.workflow.views import Decision, Extraction, Review, View

router = APIRouter(tags=["reviews"])


class NewReview(Body):
    decision: Decision
    data: dict[str, Any] | None = None
    """The corrected record. Without it, the candidate is accepted as it stands."""
    note: Annotated[str, Field(max_length=10_000)] | None = None
    """Why. Accepting a record that fails a rule, or that the document doesn't print, takes one."""


class Reviews(View):
    items: list[Review]


@router.get("/reviews", response_model=Page)
async def list_review_queue(
    caller: Reviewer,
    service: TheService,
    contract: ContractFilter = None,
    cursor: Cursor = None,
    limit: Limit = 50,
) -> Response:
    """The extractions that need a review, oldest first."""
    page = await service.records.page(
        caller.tenant,
        status=Status.NEEDS_REVIEW,
        contract=contract,
        cursor=cursor,
        limit=limit,
        oldest_first=True,
    )
    return answer(page)


@router.post(
    "/extractions/{id}/review",
    response_model=Extraction,
    responses=may_answer(400, 404, 409, 413),
    openapi_extra=takes(NewReview),
)
async def review_extraction(
    id_: ExtractionId, request: Request, caller: Reviewer, service: TheService
) -> Response:
    """Accept, correct or reject. An accepted record goes through the same checks as the model's."""
    new = await read_json(request, NewReview)
    return answer(await service.reviewing.decide(caller, id_, new.decision, new.data, new.note))


@router.get("/extractions/{id}/reviews", response_model=Reviews, responses=may_answer(404))
async def list_decisions(id_: ExtractionId, caller: Reviewer, service: TheService) -> Response:
    """Who decided what and when, beside the answer that they were shown."""
    return answer(Reviews(items=await service.records.reviews(caller.tenant, id_)))
