"""Submitting, reading and erasing extractions, and the checks on their own."""

import re
from typing import Annotated, Any

from fastapi import APIRouter, Header, Path, Query, Request, Response
from fastapi.responses import PlainTextResponse
from pydantic import WithJsonSchema

from assay.api.bodies import answer, read_json, takes
from assay.api.guard import Admin, Anyone, Submitter, TheService
from assay.api.problems import may_answer
from assay.api.streaming import EVENT_STREAM, stream
from assay.api.submissions import SUBMISSION_BODIES, Checked, read_submission
from assay.checks.verdict import Status
from assay.store.columns import ID_PATTERN
from assay.workflow.records import Page
from assay.workflow.views import AttemptView, Extraction, Verification, View

router = APIRouter(tags=["extractions"])

ExtractionId = Annotated[str, Path(alias="id")]
ContractFilter = Annotated[str | None, Query(description="A `name`, a `name@version`, or `inline`.")]
Cursor = Annotated[str | None, Query(pattern=f"^{ID_PATTERN}$", description="A page's `next_cursor`.")]
Prefer = Annotated[
    list[str] | None,  # The header may be sent more than once.
    WithJsonSchema({"type": "string"}),
    Header(description="`respond-async`, or `wait=SECONDS`."),
]
Limit = Annotated[int, Query(ge=1, le=1000)]

_PREFERRED_WAIT = re.compile(r'\bwait\s*=\s*"?([0-9]{1,9})')
_SUBMITTED: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "The outcome, whatever its `status`.",
        "content": {EVENT_STREAM: {"schema": {"type": "string"}}},
    },
    202: {
        "model": Extraction,
        "description": "The extraction is stored. Poll `Location` for its outcome.",
        "headers": {"Location": {"schema": {"type": "string"}}},
    },
}


class NewVerification(Checked):
    reply: str
    """The record, as the text that a model wrote."""


class DocumentText(View):
    text: str


class Attempts(View):
    items: list[AttemptView]


@router.post(
    "/extractions",
    response_model=Extraction,
    responses=may_answer(400, 404, 413, 429) | _SUBMITTED,
    openapi_extra=SUBMISSION_BODIES,
)
async def create_extraction(
    request: Request,
    caller: Submitter,
    service: TheService,
    contract: Annotated[str | None, Query(description="Makes the body the document itself.")] = None,
    inputs: Annotated[str | None, Query(description="With a raw body: a JSON object.")] = None,
    metadata: Annotated[str | None, Query(description="With a raw body: a JSON object.")] = None,
    webhook: Annotated[str | None, Query(description="With a raw body: where to send the outcome.")] = None,
    prefer: Prefer = None,
    idempotency_key: Annotated[str | None, Header(pattern=r"^[\x20-\xff]{1,255}$")] = None,
) -> Response:
    """Read a document under a contract. With `Accept: text/event-stream`, follow it as it is read."""
    given = {"contract": contract, "inputs": inputs, "metadata": metadata, "webhook": webhook}
    query = {name: value for name, value in given.items() if value is not None}
    submission = await read_submission(request, query, idempotency_key)
    seconds = _seconds_to_wait(",".join(prefer or ()).lower(), service.settings.wait_seconds)
    streaming = EVENT_STREAM in request.headers.get("accept", "")
    extraction = await service.submit(caller.tenant, submission, awaited=streaming or seconds is not None)
    location = f"{request.scope.get('root_path', '')}/v1/extractions/{extraction.id}"
    if streaming:
        return stream(service, caller.tenant, extraction, location)
    if seconds is None:
        return answer(extraction, 202, {"Location": location, "Preference-Applied": "respond-async"})
    extraction = await service.wait(caller.tenant, extraction, seconds)
    return answer(extraction, 202 if extraction.pending else 200, {"Location": location})


def _seconds_to_wait(prefer: str, longest: float) -> float | None:
    """As RFC 7240 has it, `wait` is how long to try for an outcome, with or without `respond-async`."""
    if wait := _PREFERRED_WAIT.search(prefer):
        return min(int(wait[1]), longest)
    return None if "respond-async" in prefer else longest


@router.get("/extractions", response_model=Page)
async def list_extractions(
    caller: Anyone,
    service: TheService,
    status: Status | None = None,
    contract: ContractFilter = None,
    cursor: Cursor = None,
    limit: Limit = 50,
) -> Response:
    """The tenant's extractions, newest first."""
    records = service.records
    return answer(
        await records.page(caller.tenant, status=status, contract=contract, cursor=cursor, limit=limit)
    )


@router.get("/extractions/{id}", response_model=Extraction, responses=may_answer(404))
async def get_extraction(id_: ExtractionId, caller: Anyone, service: TheService) -> Response:
    return answer(await service.records.get(caller.tenant, id_))


@router.delete("/extractions/{id}", status_code=204, responses=may_answer(404))
async def erase_extraction(id_: ExtractionId, caller: Admin, service: TheService) -> None:
    """Erase the extraction with its document, attempts, reviews and unsent webhooks."""
    await service.records.erase(caller.tenant, id_)
    service.watches.end(id_)


@router.get(
    "/extractions/{id}/document",
    response_model=DocumentText,
    responses=may_answer(404, 410) | {200: {"content": {"text/plain": {"schema": {"type": "string"}}}}},
)
async def get_document(id_: ExtractionId, request: Request, caller: Anyone, service: TheService) -> Response:
    """The text that evidence points into. With `Accept: text/plain` it comes bare."""
    text = await service.records.document(caller.tenant, id_)
    if request.headers.get("accept", "").startswith("text/plain"):
        return PlainTextResponse(text, headers={"X-Content-Type-Options": "nosniff"})
    return answer(DocumentText(text=text))


@router.get("/extractions/{id}/attempts", response_model=Attempts, responses=may_answer(404))
async def list_attempts(id_: ExtractionId, caller: Anyone, service: TheService) -> Response:
    return answer(Attempts(items=await service.records.attempts(caller.tenant, id_)))


@router.post(
    "/verifications",
    response_model=Verification,
    responses=may_answer(400, 404, 413),
    openapi_extra=takes(NewVerification),
)
async def verify_reply(request: Request, caller: Submitter, service: TheService) -> Response:
    """Run the checks on a given reply. No model is called and nothing is stored."""
    new = await read_json(request, NewVerification)
    return answer(await service.verify(caller.tenant, new.contract, new.text, new.reply, new.inputs or {}))
