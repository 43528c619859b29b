"""A reply as OpenAI's `chat.completion`, whole or as a stream of chunks."""

from collections.abc import AsyncIterator, Iterator
from typing import Literal

from fastapi.sse import format_sse_event

from assay.api.chat import instructor
from assay.api.chat.errors import ChatFailure, error_of
from assay.api.chat.orders import Order
from assay.api.chat.replies import ChatReply, Delivered, Withheld, reply_to
from assay.api.chat.waiting import Waiter
from assay.errors import AssayError
from assay.findings import Status
from assay.jsonvalues import JsonObject, dumps
from assay.workflow.service import Service
from assay.workflow.views import Extraction, FindingView, View

_CHUNK_CHARACTERS = 8192
"""Some clients can't read a line of over 64 KiB."""


class ChatArguments(View):
    name: str
    arguments: str


class ChatCall(View):
    id: str
    type: Literal["function"] = "function"
    function: ChatArguments


class ChatAnswer(View):
    """Exactly one of `content`, `tool_calls` and `refusal` is set."""

    role: Literal["assistant"] = "assistant"
    content: str | None = None
    """The accepted record, as JSON."""
    tool_calls: list[ChatCall] | None = None
    """The accepted record, if a tool was forced."""
    refusal: str | None = None
    """The extraction's id, and why it has no record to give."""


class ChatChoice(View):
    index: int = 0
    message: ChatAnswer
    finish_reason: Literal["stop", "tool_calls"]
    logprobs: None = None


class ChatUsage(View):
    prompt_tokens: int
    completion_tokens: int
    total_tokens: int


class ChatExtraction(View):
    """What OpenAI's shape has no place for."""

    extraction_id: str
    status: Status
    findings: list[FindingView]
    confidence: float | None
    ignored: list[str]
    """`prompt` and `examples`, if the messages had them and a stored contract's own were used instead."""


class ChatCompletion(View):
    id: str
    """The extraction's id."""
    object: Literal["chat.completion"] = "chat.completion"
    created: int
    model: str
    """The contract that it was read under, as `name@version` or `inline@DIGEST`."""
    choices: list[ChatChoice]
    usage: ChatUsage
    assay: ChatExtraction


def completion_of(order: Order, reply: ChatReply) -> ChatCompletion:
    extraction, answer = reply.extraction, _answer_of(order, reply)
    prompt_tokens, output_tokens = extraction.usage.prompt_tokens, extraction.usage.output_tokens
    return ChatCompletion(
        **_heading(extraction),
        choices=[ChatChoice(message=answer, finish_reason="tool_calls" if answer.tool_calls else "stop")],
        usage=ChatUsage(
            prompt_tokens=prompt_tokens,
            completion_tokens=output_tokens,
            total_tokens=prompt_tokens + output_tokens,
        ),
        assay=ChatExtraction(
            extraction_id=extraction.id,
            status=extraction.status,
            findings=extraction.findings,
            confidence=extraction.confidence,
            ignored=order.ignored,
        ),
    )


async def chunks(
    service: Service, order: Order, submitted: Extraction, waiter: Waiter
) -> AsyncIterator[bytes]:
    """The id comes at once. Nothing of the record comes before it is accepted, as it can't be recalled."""
    heading = _heading(submitted) | {"object": "chat.completion.chunk"}

    def chunk(delta: JsonObject, finish_reason: str | None = None, **more: object) -> bytes:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason, "logprobs": None}
        return format_sse_event(data_str=dumps(heading | {"choices": [choice]} | more))

    yield chunk({"role": "assistant"})
    async for _ in waiter.ticks():
        yield format_sse_event(comment="waiting")
    try:
        reply = await reply_to(service, order, await waiter.outcome())
    except (ChatFailure, AssayError) as error:
        yield format_sse_event(data_str=error_of(error).to_json())
        return
    completion = completion_of(order, reply)
    [choice] = completion.choices
    for delta in _deltas(choice.message):
        yield chunk(delta)
    if isinstance(reply, Withheld) and instructor.skips_streamed_refusals(order.wanted.name):
        refused = ChatFailure(reply.refusal, code="not_accepted", extraction_id=submitted.id)
        yield format_sse_event(data_str=error_of(refused).to_json())
        return
    yield chunk({}, choice.finish_reason, assay=completion.assay.model_dump())
    if order.streams_usage:
        yield chunk({}, choices=[], usage=completion.usage.model_dump())
    yield format_sse_event(data_str="[DONE]")


def _heading(extraction: Extraction) -> JsonObject:
    return {
        "id": extraction.id,
        "created": int(extraction.created_at.timestamp()),
        "model": extraction.contract,
    }


def _answer_of(order: Order, reply: ChatReply) -> ChatAnswer:
    if not isinstance(reply, Delivered):
        return ChatAnswer(refusal=reply.refusal)
    if not order.wanted.is_tool:
        return ChatAnswer(content=reply.record)
    function = ChatArguments(name=order.wanted.name, arguments=reply.record)
    return ChatAnswer(tool_calls=[ChatCall(id=f"call_{reply.extraction.id}", function=function)])


def _deltas(answer: ChatAnswer) -> Iterator[JsonObject]:
    for piece in _pieces(answer.content or ""):
        yield {"content": piece}
    for piece in _pieces(answer.refusal or ""):
        yield {"refusal": piece}
    for call in answer.tool_calls or ():
        opening = {
            "id": call.id,
            "type": call.type,
            "function": {"name": call.function.name, "arguments": ""},
        }
        yield {"tool_calls": [{"index": 0, **opening}]}
        for piece in _pieces(call.function.arguments):
            yield {"tool_calls": [{"index": 0, "function": {"arguments": piece}}]}


def _pieces(text: str) -> Iterator[str]:
    for start in range(0, len(text), _CHUNK_CHARACTERS):
        yield text[start : start + _CHUNK_CHARACTERS]
