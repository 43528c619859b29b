"""Reading and writing bodies. FastAPI's own would round decimals and let duplicate keys through."""

import asyncio
from collections.abc import Mapping
from typing import Any, TypeVar

from fastapi import HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, ValidationError

from assay.jsonvalues import Json, MalformedJson, loads
from assay.workflow.views import View

Model = TypeVar("Model", bound=BaseModel)

REFERENCE = "#/components/schemas/{model}"
BINARY = {"type": "string", "format": "binary"}
_PARSED_IN_PLACE = 32 * 1024  # Below this many bytes, changing threads costs more than parsing.


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


async def read_bytes(request: Request) -> bytes:
    """The body, which is refused as soon as it is known to be too large."""
    if (coding := request.headers.get("content-encoding", "").strip().lower()) not in ("", "identity"):
        detail = f"The body is encoded as `{coding[:40]}`. Send it uncompressed."
        raise HTTPException(415, detail, {"Accept-Encoding": "identity"})
    limit = request.app.state.service.settings.max_body_bytes
    too_large = f"The body is over {limit} bytes. Send less, or raise ASSAY_MAX_BODY_BYTES."
    if int(request.headers.get("content-length", 0)) > limit:
        raise HTTPException(413, too_large)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise HTTPException(413, too_large)
    return bytes(body)


async def parse_json(text: str | bytes, what: str = "The body", hint: str = "") -> Json:
    try:
        return loads(text) if len(text) < _PARSED_IN_PLACE else await asyncio.to_thread(loads, text)
    except MalformedJson as error:
        raise HTTPException(400, f"{what} is not valid JSON: {error}. {hint}".strip()) from error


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
