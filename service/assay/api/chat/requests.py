"""The body of a chat completion request. What Assay has no use for, such as `temperature`, is ignored."""

import asyncio
import re
from typing import Annotated, Any, Literal

from fastapi import HTTPException, Request
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from assay.api.bodies import MAX_STRUCTURE_BYTES, read_bytes, validated
from assay.api.chat.errors import ChatFailure
from assay.jsonvalues import MalformedJson, loads

MAX_MESSAGES = 200
MAX_PARTS = 2000
"""In all messages together. A program may send each page of a scan as a picture of its own."""

# The closing quote is optional, or a string that never ends would be searched again from each `\"` in it.
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


class _Lenient(BaseModel):
    """OpenAI keeps adding parameters, and an unchanged program may send any of them."""

    model_config = ConfigDict(extra="ignore", frozen=True, use_attribute_docstrings=True)


class ChatFile(_Lenient):
    file_data: str | None = None
    """The file in base64, bare or as a `data:` URL."""
    filename: str | None = None


class ChatImage(_Lenient):
    url: str
    """A `data:` URL. Nothing is ever fetched."""


class ChatPart(_Lenient):
    type: str = Field(examples=["text"])
    """`text`, `file` or `image_url`. The key of that name holds the content."""
    text: str | None = None
    file: ChatFile | None = None
    image_url: ChatImage | None = None


class ChatCalledFunction(_Lenient):
    name: str
    arguments: str


class ChatEarlierCall(_Lenient):
    function: ChatCalledFunction


def _as_parts(content: object) -> object:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [] if content is None else content


_Parts = Annotated[list[ChatPart], Field(max_length=MAX_PARTS, fail_fast=True)]


class ChatMessage(_Lenient):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: Annotated[_Parts, BeforeValidator(_as_parts, json_schema_input_type=str | _Parts | None)] = []
    tool_calls: list[ChatEarlierCall] | None = Field(None, max_length=MAX_MESSAGES)


class ChatSchema(_Lenient):
    name: str = ""
    description: str | None = None
    record_schema: dict[str, Any] = Field(alias="schema")


class ChatResponseFormat(_Lenient):
    type: Literal["json_schema", "json_object", "text"]
    json_schema: ChatSchema | None = None


class ChatFunction(_Lenient):
    name: str
    description: str | None = None
    parameters: dict[str, Any] | None = None


class ChatTool(_Lenient):
    type: Literal["function"]
    function: ChatFunction


class ChatStreamOptions(_Lenient):
    include_usage: bool | None = None


class NewChatCompletion(_Lenient):
    model: str = Field(examples=["gst-invoice"])
    """A stored contract's `name` or `name@version`. With a schema or a tool, any other name will do."""
    messages: list[ChatMessage] = Field(min_length=1, max_length=MAX_MESSAGES)
    response_format: ChatResponseFormat | None = None
    tools: list[ChatTool] | None = Field(None, max_length=128)
    tool_choice: Literal["auto", "required", "none"] | ChatTool | None = None
    stream: bool | None = None
    stream_options: ChatStreamOptions | None = None
    n: int | None = None
    """Only 1."""
    metadata: dict[str, Any] | None = None
    """The extraction's `metadata`."""
    inputs: dict[str, Any] | None = None
    """Assay's own: what the contract lets callers pass."""
    webhook: Annotated[str, Field(max_length=2000)] | None = None
    """Assay's own: where to send the outcome, and a reviewer's decision."""


async def read_chat(request: Request) -> NewChatCompletion:
    return await asyncio.to_thread(_parsed, await read_bytes(request))


def _parsed(body: bytes) -> NewChatCompletion:
    _require_little_structure(body)
    try:
        posted = loads(body)
    except MalformedJson as error:
        raise ChatFailure(f"The body is not valid JSON: {error}.", code="invalid_json") from error
    if isinstance(posted, dict) and posted.get("functions"):
        raise _unsupported("functions", "`functions` is obsolete. Send the function in `tools`.")
    new = validated(NewChatCompletion, posted)
    if new.n not in (None, 1):
        raise _unsupported("n", "A document has one record, so `n` must be 1.")
    if sum(len(message.content) for message in new.messages) > MAX_PARTS:
        raise ChatFailure(f"The messages have over {MAX_PARTS} parts. Send fewer.", param="messages")
    return new


def _unsupported(param: str, message: str) -> ChatFailure:
    return ChatFailure(message, code="unsupported_parameter", param=param)


def _require_little_structure(body: bytes) -> None:
    """Text and files may fill the body, since a string is cheap to parse. Lists and numbers are not."""
    if len(body) <= MAX_STRUCTURE_BYTES:
        return
    within_strings = 0
    for string in _STRING.finditer(body):
        if string.start() - within_strings > MAX_STRUCTURE_BYTES:
            break
        within_strings += string.end() - string.start() - len('""')
    if len(body) - within_strings > MAX_STRUCTURE_BYTES:
        raise HTTPException(
            413, f"The body has over {MAX_STRUCTURE_BYTES} bytes of JSON besides its strings. Send less."
        )
