"""The two routes that OpenAI's clients call."""

import asyncio
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header, Request, Response
from fastapi.responses import StreamingResponse

from assay.api.bodies import answer, release_room, takes
from assay.api.chat.completions import ChatCompletion, chunks, completion_of
from assay.api.chat.errors import ChatError, ChatFailure
from assay.api.chat.orders import Order, order_of
from assay.api.chat.replies import reply_to
from assay.api.chat.requests import NewChatCompletion, read_chat
from assay.api.chat.waiting import Waiter
from assay.api.guard import AnySdk, SubmittingSdk, TheService
from assay.api.parameters import KNOWN_QUERY, IdempotencyKey, Prefer, seconds_to_wait
from assay.api.problems import may_answer
from assay.api.streaming import EVENT_STREAM, UNBUFFERED
from assay.workflow.access.keys import Caller
from assay.workflow.service import Service
from assay.workflow.views import Extraction, View

Retries = Annotated[
    int,
    Header(
        alias="x-stainless-retry-count",
        ge=0,
        description="OpenAI's SDKs send it. Above 0, the request joins the extraction of its earlier try.",
    ),
]


def _may_fail(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: each | {"model": ChatError} for status, each in may_answer(*statuses).items()}


# `4XX` keeps FastAPI from describing a 422 of its own, which these routes never give.
_ANY_FAULT: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ChatError, "description": "The request can't be carried out as it stands."}
}
_COMPLETED: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "The accepted record, or a refusal.",
        "content": {EVENT_STREAM: {"schema": {"type": "string"}}},
    }
}

router = APIRouter(
    tags=["openai"], dependencies=[KNOWN_QUERY], responses=_may_fail(401, 403, 503) | _ANY_FAULT
)


class ContractAsModel(View):
    id: str
    """A contract's name."""
    object: Literal["model"] = "model"
    created: int = 0
    owned_by: str
    """The tenant, or `assay` for a bundled contract."""


class ContractsAsModels(View):
    object: Literal["list"] = "list"
    data: list[ContractAsModel]


@router.post(
    "/chat/completions",
    response_model=ChatCompletion,
    responses=_may_fail(404, 413, 429, 504) | _COMPLETED,
    openapi_extra=takes(NewChatCompletion),
)
async def create_chat_completion(
    request: Request,
    caller: SubmittingSdk,
    service: TheService,
    prefer: Prefer = None,
    idempotency_key: IdempotencyKey = None,
    retries: Retries = 0,
) -> Response:
    """Read the user's message as a document. Only an accepted record comes back; all else is a `refusal`."""
    order, extraction = await _submit(request, service, caller, idempotency_key, retries)
    await release_room(request)
    longest = service.settings.wait_seconds + service.settings.deadline_seconds
    seconds = seconds_to_wait(prefer, longest)
    waiter = Waiter(service, caller.tenant, extraction, longest if seconds is None else seconds)
    headers = {"Location": f"{request.scope.get('root_path', '')}/v1/extractions/{extraction.id}"}
    if order.streams:
        events = chunks(service, order, extraction, waiter)
        return StreamingResponse(events, 200, headers | UNBUFFERED, EVENT_STREAM)
    async for _ in waiter.ticks():
        if await request.is_disconnected():  # The extraction goes on, and a retry will join it.
            raise ChatFailure("The connection closed before there was an outcome.")
    reply = await reply_to(service, order, await waiter.outcome())
    return await asyncio.to_thread(answer, completion_of(order, reply), 200, headers)


async def _submit(
    request: Request, service: Service, caller: Caller, idempotency_key: str | None, retries: int
) -> tuple[Order, Extraction]:
    """A function of its own, so that the body and the document are let go before the wait."""
    new = await read_chat(request)
    order, submission = await order_of(service, caller, new, idempotency_key=idempotency_key, retries=retries)
    return order, await service.submit(caller.tenant, submission, awaited=True)


@router.get("/models", response_model=ContractsAsModels)
async def list_models(caller: AnySdk, service: TheService) -> Response:
    """The contracts that the key reaches. Any of them can be a chat completion's `model`."""
    models = [
        ContractAsModel(id=each.name, owned_by="assay" if each.bundled else caller.tenant)
        for each in await service.contracts.listed(caller.reach)
    ]
    return answer(ContractsAsModels(data=models))
