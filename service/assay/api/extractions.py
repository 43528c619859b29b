"""Submitting, reading and erasing extractions, and the checks on their own."""

import asyncio
import re
from collections.abc import Awaitable
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from fastapi.responses import PlainTextResponse

from assay.api.bodies import BINARY, answer, answer_with, release_room
from assay.api.guard import Admin, Anyone, Submitter, TheService
from assay.api.parameters import (
    KNOWN_QUERY,
    IdempotencyKey,
    Prefer,
    RawFileName,
    RawObject,
    raw_fields,
    seconds_to_wait,
)
from assay.api.problems import may_answer
from assay.api.streaming import EVENT_STREAM, stream
from assay.api.submissions import (
    RERUN_BODY,
    SUBMISSION_BODIES,
    VERIFICATION_BODIES,
    read_rerun,
    read_submission,
    read_verification,
)
from assay.api.uploads import as_attachment
from assay.contracts.names import MAX_VERSION
from assay.documents.document import Document, UnreadableDocument
from assay.findings import Status
from assay.store.columns import ID_PATTERN
from assay.workflow.access.keys import Caller
from assay.workflow.access.reach import require_contract
from assay.workflow.queue.intake import Submission, resubmission
from assay.workflow.records.migrating import view_as_version
from assay.workflow.records.records import Page
from assay.workflow.service import Service
from assay.workflow.views import AttemptView, Extraction, Verification, View, unreadable, verification_of

router = APIRouter(tags=["extractions"], dependencies=[KNOWN_QUERY])

ExtractionId = Annotated[str, Path(alias="id")]
ContractFilter = Annotated[str | None, Query(description="A `name`, a `name@version`, or `inline`.")]
Cursor = Annotated[str | None, Query(pattern=f"^{ID_PATTERN}$", description="A page's `next_cursor`.")]
Limit = Annotated[int, Query(ge=1, le=1000)]
AsVersion = Annotated[
    int | None, Query(ge=1, le=MAX_VERSION, description="Show records as this version, by its migration.")
]

_WANTS_EVENTS = re.compile(rf"{EVENT_STREAM}(?![^,]*;\s*q=0(\.0*)?\s*(,|;|$))", re.IGNORECASE)  # Not at q=0.
_BYTES, _JPEG = "application/octet-stream", "image/jpeg"
# A browser must never run an upload as a page of this site, nor keep a copy that erasure can't reach.
_NOT_A_PAGE = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}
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


async def _room_for_document(id_: ExtractionId, request: Request, service: TheService) -> None:
    await request.state.room.enter_async_context(await service.documents.room_to_show(id_))


RoomForDocument = Annotated[None, Depends(_room_for_document)]
"""For a route that loads the document. It follows the caller, whose tenant's share of memory it draws on."""


def _binary(media_type: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {media_type: {"schema": BINARY}}}}


class PageExtent(View):
    """Where a page lies in the text."""

    number: int
    start: int
    end: int


class DocumentText(View):
    text: str
    pages: list[PageExtent]
    """Only PDFs and images have pages."""
    unread: list[str]
    """A sentence for each part of the file that is missing from the text."""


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
    file_name: RawFileName = None,
    inputs: RawObject = None,
    metadata: RawObject = None,
    webhook: Annotated[str | None, Query(description="With a raw body: where to send the outcome.")] = None,
    prefer: Prefer = None,
    idempotency_key: IdempotencyKey = None,
) -> Response:
    """Read a document under a contract. With `Accept: text/event-stream`, follow it as it is read."""
    query = raw_fields(
        contract=contract, file_name=file_name, inputs=inputs, metadata=metadata, webhook=webhook
    )
    return await _submit(request, service, caller, read_submission(request, query, idempotency_key), prefer)


@router.post(
    "/extractions/{id}/reruns",
    response_model=Extraction,
    responses=may_answer(400, 404, 410, 413, 429) | _SUBMITTED,
    openapi_extra=RERUN_BODY,
)
async def rerun_extraction(
    id_: ExtractionId,
    request: Request,
    caller: Submitter,
    service: TheService,
    _room: RoomForDocument,
    prefer: Prefer = None,
    idempotency_key: IdempotencyKey = None,
) -> Response:
    """Read the document again, as a new extraction whose `rerun_of` is this one. This one doesn't change."""

    async def submission() -> Submission:
        earlier = await resubmission(service.database, caller.tenant, id_)
        return await read_rerun(request, earlier, idempotency_key)

    return await _submit(request, service, caller, submission(), prefer)


async def _submit(
    request: Request, service: Service, caller: Caller, sent: Awaitable[Submission], prefer: list[str] | None
) -> Response:
    """The submission is read here, and kept in no variable, so that a caller who waits holds no document."""
    tenant = caller.tenant
    seconds = seconds_to_wait(prefer, service.settings.wait_seconds)
    streaming = bool(_WANTS_EVENTS.search(request.headers.get("accept", "")))
    awaited = streaming or seconds is not None
    extraction = await service.submit(tenant, replace(await sent, caller=caller), awaited=awaited)
    await release_room(request)
    location = f"{request.scope.get('root_path', '')}/v1/extractions/{extraction.id}"
    if streaming:
        return stream(service, caller.reach, extraction, location)
    if seconds is None:
        return await answer_with(
            extraction.seen_by(caller.reach),
            202,
            {"Location": location, "Preference-Applied": "respond-async"},
        )
    extraction = (await service.wait(tenant, extraction, seconds)).seen_by(caller.reach)
    return await answer_with(extraction, 202 if extraction.pending else 200, {"Location": location})


@router.get("/extractions", response_model=Page, responses=may_answer(404))
async def list_extractions(
    caller: Anyone,
    service: TheService,
    status: Status | None = None,
    contract: ContractFilter = None,
    cursor: Cursor = None,
    limit: Limit = 50,
    as_version: AsVersion = None,
) -> Response:
    """The extractions that the key reaches, newest first."""
    records = service.records
    page = await records.page(caller.reach, status=status, contract=contract, cursor=cursor, limit=limit)
    if as_version:
        view = await view_as_version(service.contracts, caller.reach, contract, as_version)
        page = page.model_copy(update={"items": [await view.read_or_flag(each) for each in page.items]})
    return await asyncio.to_thread(answer, page)


@router.get("/extractions/{id}", response_model=Extraction, responses=may_answer(404))
async def get_extraction(
    id_: ExtractionId, caller: Anyone, service: TheService, as_version: AsVersion = None
) -> Response:
    """One extraction, exactly as it is stored unless `as_version` is given."""
    extraction = (await service.records.get(caller.tenant, id_)).seen_by(caller.reach)
    if as_version:
        view = await view_as_version(service.contracts, caller.reach, extraction.contract, as_version)
        extraction = await view.read(extraction)
    return await answer_with(extraction)


@router.delete("/extractions/{id}", status_code=204, responses=may_answer(404))
async def erase_extraction(id_: ExtractionId, caller: Admin, service: TheService) -> None:
    """Erase the extraction with its document, attempts, reviews and unsent webhooks."""
    await service.records.erase(caller.tenant, id_)
    service.watches.end(id_)


@router.get(
    "/extractions/{id}/document",
    response_model=DocumentText,
    responses=may_answer(404, 409, 410) | {200: {"content": {"text/plain": {"schema": {"type": "string"}}}}},
)
async def get_document(
    id_: ExtractionId, request: Request, caller: Anyone, service: TheService, _room: RoomForDocument
) -> Response:
    """The text that evidence points into. With `Accept: text/plain` it comes bare."""
    document = await service.documents.get(caller.tenant, id_)
    if request.headers.get("accept", "").startswith("text/plain"):
        return await asyncio.to_thread(PlainTextResponse, document.text, headers=_NOT_A_PAGE)
    pages = [PageExtent(number=page.number, start=page.start, end=page.end) for page in document.pages]
    shown = DocumentText(text=document.text, pages=pages, unread=[*document.unread, *document.small_unread])
    return await asyncio.to_thread(answer, shown)


@router.get(
    "/extractions/{id}/file", response_class=Response, responses=may_answer(404, 410) | _binary(_BYTES)
)
async def get_file(
    id_: ExtractionId, caller: Anyone, service: TheService, _room: RoomForDocument
) -> Response:
    """The file, byte for byte as it was sent. Posted text comes as UTF-8."""
    file = await service.documents.file(caller.tenant, id_)
    return Response(file.content, media_type=_BYTES, headers=_NOT_A_PAGE | as_attachment(file, id_))


@router.get(
    "/extractions/{id}/pages/{n}",
    response_class=Response,
    responses=may_answer(404, 409, 410) | _binary(_JPEG),
)
async def get_page_image(
    id_: ExtractionId,
    n: Annotated[int, Path(ge=1)],
    caller: Anyone,
    service: TheService,
    _room: RoomForDocument,
) -> Response:
    """A page of a PDF or an image, turned so that the boxes of its evidence fit it."""
    image = await service.documents.page_image(caller.tenant, id_, n)
    return Response(image, media_type=_JPEG, headers=_NOT_A_PAGE)


@router.get("/extractions/{id}/attempts", response_model=Attempts, responses=may_answer(404))
async def list_attempts(id_: ExtractionId, caller: Anyone, service: TheService) -> Response:
    """Each model call, with its reply and findings."""
    attempts = await service.records.attempts(caller.tenant, id_)
    return await asyncio.to_thread(answer, Attempts(items=attempts))


@router.post(
    "/verifications",
    response_model=Verification,
    responses=may_answer(400, 404, 413),
    openapi_extra=VERIFICATION_BODIES,
)
async def verify_reply(request: Request, caller: Submitter, service: TheService) -> Response:
    """Run the checks on a given reply. No model is called and nothing is stored."""
    new, sent = await read_verification(request)
    await require_contract(service.database, caller.reach, new.contract)
    if isinstance(sent, str):
        document = Document(sent)
    else:
        contract = await service.contracts.find(caller.tenant, new.contract)  # Before the costly reading.
        try:
            document = await service.documents.reader.read(sent, for_pictures=contract.definition.images)
        except UnreadableDocument as error:
            return answer(verification_of(unreadable(error), contract))
    verification = await service.verify(caller.tenant, new.contract, document, new.reply, new.inputs or {})
    return Response(verification, media_type="application/json")
