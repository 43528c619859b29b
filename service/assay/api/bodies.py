"""Reading and writing bodies. FastAPI's own would round decimals and let duplicate keys through."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack
from typing import Any, TypeVar

import msgspec
from fastapi import Depends, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, ValidationError

from assay.jsonvalues import Json, MalformedJson, loads
from assay.sharing.quota import SMALL_DOCUMENT_BYTES
from assay.workflow.views import Extraction, View

Model = TypeVar("Model", bound=BaseModel)

REFERENCE = "#/components/schemas/{model}"
BINARY = {"type": "string", "format": "binary"}
MAX_STRUCTURE_BYTES = 4 * 2**20
"""A string is parsed at once. Lists and numbers take 30 times their size, and half a second a megabyte."""
_SILENT_SECONDS = 60
_PARSED_IN_PLACE = 32 * 1024  # Below this many bytes, changing threads costs more than parsing.


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class _LongStrings(msgspec.Struct):
    """The members of a body that may fill it, found without building any of the rest."""

    text: msgspec.Raw = msgspec.Raw()
    reply: msgspec.Raw = msgspec.Raw()


async def _hold_room(request: Request) -> AsyncIterator[None]:
    request.state.has_most_room = False
    async with AsyncExitStack() as request.state.room:
        yield


ROOM_FOR_BODY = Depends(_hold_room)
"""Every route has it. A large body counts against its tenant's share of memory until the request ends."""


async def take_most_room(request: Request) -> None:
    """For a route that holds a file's text, which may be as large as any body however small the file is.

    Call it before the body is read. Requests that each held some room and waited for more could never end.
    """
    service = request.app.state.service
    await request.state.room.enter_async_context(service.uploads.take(service.settings.max_body_bytes))
    request.state.has_most_room = True


async def release_room(request: Request) -> None:
    """For a route that has stored its body and let go of it, and now waits."""
    await request.state.room.aclose()


async def read_bytes(request: Request, most: int | None = None) -> bytes:
    """The body, which is refused as soon as it is known to be over the service's limit, or over `most`."""
    if (coding := request.headers.get("content-encoding", "").strip().lower()) not in ("", "identity"):
        detail = f"The body is encoded as `{coding[:40]}`. Send it uncompressed."
        raise HTTPException(415, detail, {"Accept-Encoding": "identity"})
    service = request.app.state.service
    limit = service.settings.max_body_bytes
    too_large = f"The body is over {limit} bytes. Send less, or raise ASSAY_MAX_BODY_BYTES."
    if most is not None and most < limit:
        limit, too_large = most, f"The body is over {most} bytes, which is the most that this route takes."
    stated = int(request.headers.get("content-length", 0))
    if stated > limit:
        raise HTTPException(413, too_large)
    chunks, size, stream = list[bytes](), 0, request.stream()
    while chunk := await _next_chunk(stream):
        if size + len(chunk) > limit:
            raise HTTPException(413, too_large)
        if size <= SMALL_DOCUMENT_BYTES < size + len(chunk) and not request.state.has_most_room:
            await request.state.room.enter_async_context(service.uploads.take(stated or limit))
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks)


async def _next_chunk(stream: AsyncIterator[bytes]) -> bytes:
    """Empty at the end. A sender that has died unheard would otherwise keep its room for ever."""
    try:
        async with asyncio.timeout(_SILENT_SECONDS):
            return await anext(stream, b"")
    except TimeoutError:
        raise HTTPException(
            408, f"None of the body came for {_SILENT_SECONDS} seconds. Send it again."
        ) from None


async def parse_json(text: str | bytes, what: str = "The body", hint: str = "") -> Json:
    try:
        return (
            loads(text) if len(text) < _PARSED_IN_PLACE else await asyncio.to_thread(_parse_long, text, what)
        )
    except MalformedJson as error:
        raise HTTPException(400, f"{what} is not valid JSON: {error}. {hint}".strip()) from error


def _parse_long(text: str | bytes, what: str) -> Json:
    require_little_structure(text, what)
    return loads(text)


def require_little_structure(text: str | bytes, what: str) -> None:
    if structure_bytes(text) > MAX_STRUCTURE_BYTES:
        raise HTTPException(
            413, f"{what} has over {MAX_STRUCTURE_BYTES} bytes of JSON besides `text` and `reply`. Send less."
        )


def structure_bytes(text: str | bytes) -> int:
    """How much of a JSON text is other than the strings `text` and `reply`."""
    if len(text) <= MAX_STRUCTURE_BYTES:
        return len(text)
    try:
        long = msgspec.json.decode(text, type=_LongStrings)
    except msgspec.ValidationError:  # It is no object.
        return len(text)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise MalformedJson(str(error)) from error
    strings = [each for each in (long.text, long.reply) if bytes(memoryview(each)[:1]) == b'"']
    return len(text) - sum(map(len, strings))


def validated(model: type[Model], value: object) -> Model:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        raise RequestValidationError(error.errors(include_input=False)) from error


async def read_json(request: Request, model: type[Model]) -> Model:
    return validated(model, await parse_json(await read_bytes(request)))


def takes(model: type[BaseModel] | None, others: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """For OpenAPI: the JSON body that a route reads for itself, and the schemas of other media types."""
    own = {"application/json": model.model_json_schema(ref_template=REFERENCE)} if model else {}
    schemas = {**own, **(others or {})}
    content = {media_type: {"schema": schema} for media_type, schema in schemas.items()}
    return {"requestBody": {"required": True, "content": content}}


def answer(view: View, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(view.to_json(), status, headers, "application/json")


async def answer_with(
    extraction: Extraction, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    """As `answer`, but a long record is written off the event loop."""
    if extraction.is_long:
        return await asyncio.to_thread(answer, extraction, status, headers)
    return answer(extraction, status, headers)
