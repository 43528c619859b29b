"""The review queue, and decisions on what is in it."""

import asyncio
from collections import Counter
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from assay.api.bodies import Body, answer, answer_with, read_bytes, read_json, takes
from assay.api.extractions import ContractFilter, Cursor, ExtractionId, Limit, RoomForDocument
from assay.api.guard import Reporter, Reviewer, TheService
from assay.api.parameters import KNOWN_QUERY, Name
from assay.api.problems import may_answer
from assay.jsonvalues import JsonObject, dumps
from assay.workflow.learning.contents import Contents
from assay.workflow.learning.labels import Export
from assay.workflow.records.records import Review
from assay.workflow.refusals import Invalid
from assay.workflow.review.claims import CLAIM_SECONDS, REASON_PATTERN, QueueItem, QueuePage
from assay.workflow.views import Decision, Extraction, View

router = APIRouter(tags=["reviews"], dependencies=[KNOWN_QUERY])

JSON_LINES = "application/jsonl"
MAX_NOTE = 10_000

ReasonFilter = Annotated[
    str | None, Query(pattern=REASON_PATTERN, description="A finding's code, or `rule_failed:RULE`.")
]
LabelsVersion = Annotated[int | None, Query(ge=1, description="The live one unless given.")]
Seconds = Annotated[int, Query(ge=1, le=3600, description="How long the claim lasts.")]


class NewReview(Body):
    decision: Decision
    data: dict[str, Any] | None = None
    """The corrected record. Without it, the candidate is accepted as it stands."""
    note: Annotated[str, Field(max_length=MAX_NOTE)] | None = None
    """Why. It takes one to accept a record that fails a check, is incomplete, or is still as reported."""


class NewReport(Body):
    note: Annotated[str, Field(max_length=MAX_NOTE)]
    """What is wrong."""
    paths: list[Annotated[str, Field(pattern="^/", max_length=1000)]] = Field([], max_length=100)
    """JSON Pointers to the wrong values. The reviewer sees these fields first."""


class Reviews(View):
    items: list[Review]


def require_short_note(note: str) -> None:
    """The bodies' limit, for a note that comes from a form."""
    if len(note) > MAX_NOTE:
        raise Invalid(f"The note is over {MAX_NOTE:,} characters. Shorten it.")


@router.get("/reviews", response_model=QueuePage)
async def list_review_queue(
    caller: Reviewer,
    service: TheService,
    contract: ContractFilter = None,
    reason: ReasonFilter = None,
    cursor: Cursor = None,
    limit: Limit = 50,
) -> Response:
    """The extractions that need a review, oldest first, each with its claim if it has one."""
    page = await service.reviewing.queue.page(caller.reach, contract, reason, cursor, limit)
    return await asyncio.to_thread(answer, page)


@router.post(
    "/reviews/claim",
    response_model=QueueItem,
    responses=may_answer(413) | {204: {"description": "Nothing is free."}},
)
async def claim_next(
    request: Request,
    caller: Reviewer,
    service: TheService,
    contract: ContractFilter = None,
    reason: ReasonFilter = None,
    seconds: Seconds = CLAIM_SECONDS,
) -> Response:
    """Claim the oldest extraction that nobody has claimed, and that this key hasn't skipped."""
    if (await read_bytes(request)).strip() not in (b"", b"{}", b"null"):
        raise Invalid("A claim takes no body. Put `contract`, `reason` and `seconds` in the query string.")
    item = await service.reviewing.queue.claim_next(caller, contract, reason, seconds=seconds)
    return Response(status_code=204) if item is None else await answer_with(item)


@router.post("/extractions/{id}/claim", response_model=QueueItem, responses=may_answer(404, 409))
async def claim_extraction(
    id_: ExtractionId, caller: Reviewer, service: TheService, seconds: Seconds = CLAIM_SECONDS
) -> Response:
    """Claim this extraction, or renew the claim on it."""
    return await answer_with(await service.reviewing.queue.claim(caller, id_, seconds))


@router.post("/extractions/{id}/skip", status_code=204, responses=may_answer(404))
async def skip_extraction(id_: ExtractionId, caller: Reviewer, service: TheService) -> None:
    """Give up the claim. For an hour, this key's next claims pass over the extraction."""
    await service.reviewing.queue.skip(caller, id_)


@router.post(
    "/extractions/{id}/review",
    response_model=Extraction,
    responses=may_answer(400, 404, 409, 413),
    openapi_extra=takes(NewReview),
)
async def review_extraction(
    id_: ExtractionId, request: Request, caller: Reviewer, service: TheService, _room: RoomForDocument
) -> Response:
    """Accept, correct or reject. An accepted record goes through the same checks as the model's."""
    new = await read_json(request, NewReview)
    return await answer_with(await service.reviewing.decide(caller, id_, new.decision, new.data, new.note))


@router.get("/extractions/{id}/reviews", response_model=Reviews, responses=may_answer(404))
async def list_decisions(id_: ExtractionId, caller: Reviewer, service: TheService) -> Response:
    """Who decided what and when, beside the answer that they were shown."""
    return answer(Reviews(items=await service.records.reviews(caller.tenant, id_)))


@router.post(
    "/extractions/{id}/report",
    response_model=Extraction,
    responses=may_answer(400, 404, 409, 410, 413),
    openapi_extra=takes(NewReport),
)
async def report_extraction(
    id_: ExtractionId, request: Request, caller: Reporter, service: TheService
) -> Response:
    """Report an accepted record as wrong. It needs a review again, and has no `data` until it gets one."""
    new = await read_json(request, NewReport)
    return await answer_with(await service.reviewing.report(caller, id_, new.note, new.paths))


@router.get(
    "/contracts/{name}/labels",
    response_class=StreamingResponse,
    responses=may_answer(404) | {200: {"content": {JSON_LINES: {"schema": {"type": "string"}}}}},
)
async def export_labels(
    name: Name,
    caller: Reviewer,
    service: TheService,
    version: LabelsVersion = None,
) -> Response:
    """Each reviewed record with its document, one to a line, as cases for `assay eval`.

    The headers `Assay-Cases` and `Assay-Partial-Cases` count them. If any review is left out,
    `Assay-Left-Out` counts those by cause, as in `inputs=1, expired=20`.
    """
    contract = await service.contracts.find(caller.tenant, f"{name}@{version}" if version else name)
    export = Export(service.database, service.contracts, caller.tenant, contract)
    lines = (await asyncio.to_thread(_line_of, case) async for case in export.cases())
    return StreamingResponse(lines, media_type=JSON_LINES, headers=_headers_of(await export.contents()))


def _headers_of(contents: Contents) -> dict[str, str]:
    headers = {"Assay-Cases": str(contents.cases), "Assay-Partial-Cases": str(contents.partial)}
    causes = Counter[str]()
    for each in contents.left_out:
        causes[each.omission] += each.count
    if causes:
        headers["Assay-Left-Out"] = ", ".join(f"{cause}={count}" for cause, count in causes.items())
    return headers


def _line_of(case: JsonObject) -> bytes:
    return f"{dumps(case)}\n".encode()
