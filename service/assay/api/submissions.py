"""Requests that send a document. A submission is JSON, multipart or a raw body; a verification is not raw."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any

from fastapi import HTTPException, Request
from pydantic import Field

from assay.api.bodies import (
    BINARY,
    MAX_STRUCTURE_BYTES,
    Body,
    parse_json,
    read_bytes,
    read_json,
    structure_bytes,
    take_most_room,
    takes,
    validated,
)
from assay.api.uploads import file_of, is_multipart, name_in, read_form
from assay.contracts.files import parse_contract
from assay.documents.pieces import File
from assay.jsonvalues import Json, JsonObject, MalformedJson, loads
from assay.text import SAVE_AS_UTF8, decode
from assay.workflow.queue.intake import Submission

_RAW_HINT = "To send a document as the body, add ?contract=NAME."
_MAX_PARTS = 10


class Checked(Body):
    contract: str | dict[str, Any] = Field(examples=["gst-invoice"])
    """A `name`, a `name@version`, or a contract itself."""
    text: str
    """The document."""
    inputs: dict[str, Any] | None = None
    """The values of the contract's `input` fields, and whatever else it lets callers pass."""


class NewExtraction(Checked):
    file_name: str | None = None
    """What reviewers know the document by. By default, the name that a file is sent under."""
    metadata: dict[str, Any] | None = None
    """The caller's own. It comes back with the extraction, and is never shown to the model."""
    webhook: Annotated[str, Field(max_length=2000)] | None = None
    """Where to send the outcome. The operator must have allowed the address."""
    rerun: bool = False
    """If this key has sent this file with this metadata before, it is a rerun of that, and no duplicate."""


class NewVerification(Checked):
    reply: str
    """The record, as the text that a model wrote."""


class Rerun(Body):
    """What is left out stays as it was, except the webhook."""

    contract: str | dict[str, Any] | None = None
    """By default the bare name, and so the version that is live now."""
    inputs: dict[str, Any] | None = None
    metadata: dict[str, Any] | None = None
    webhook: Annotated[str, Field(max_length=2000)] | None = None


_TEXT = {"type": "string"}
_JSON_TEXT = {"type": "string", "contentMediaType": "application/json"}
_PARTS = {
    "file": BINARY,
    "contract": {"type": "string", "description": "A name, a contract as JSON, or a contract's file."},
    "inputs": _JSON_TEXT,
}
_FORM = {
    "type": "object",
    "required": ["file"],
    "properties": _PARTS
    | {"file_name": _TEXT, "metadata": _JSON_TEXT, "webhook": _TEXT, "rerun": {"type": "boolean"}},
}
_VERIFICATION_FORM = {
    "type": "object",
    "required": ["file", "contract", "reply"],
    "properties": _PARTS | {"reply": {"type": "string", "description": "The record, as text or as a file."}},
}
VERIFICATION_BODIES = takes(NewVerification, {"multipart/form-data": _VERIFICATION_FORM})
SUBMISSION_BODIES = takes(NewExtraction, {"multipart/form-data": _FORM, "application/octet-stream": BINARY})
RERUN_BODY = {"requestBody": takes(Rerun)["requestBody"] | {"required": False}}


async def read_rerun(request: Request, earlier: Submission, idempotency_key: str | None) -> Submission:
    changes = validated(Rerun, await parse_json(await read_bytes(request) or b"{}"))
    given = {name: value for name, value in changes if value is not None}
    return replace(earlier, **given, idempotency_key=idempotency_key)


async def read_submission(
    request: Request, query: Mapping[str, str], idempotency_key: str | None
) -> Submission:
    fields = await _decoded(query)
    file: str | File | None = None
    if is_multipart(request):
        file, others = await _read_document_form(request)
        fields |= others
    elif "contract" in query:
        # The content type is no guide: curl calls any body a form, and a JSON file is a document too.
        name = name_in(request.headers.get("content-disposition", ""))
        file = file_of(await read_bytes(request), request.headers.get("content-type"), name)
        if request.headers.get("content-type", "").lower().startswith("application/json"):
            await asyncio.to_thread(_refuse_submission_as_document, file.content)
    elif isinstance(posted := await parse_json(await read_bytes(request), hint=_RAW_HINT), dict):
        fields |= posted
    else:
        raise HTTPException(422, f"The body must be a JSON object with `contract` and `text`. {_RAW_HINT}")
    new = validated(NewExtraction, fields if file is None else fields | {"text": ""})
    return Submission(
        contract=new.contract,
        content=new.text if file is None else file,
        file_name=new.file_name,
        inputs=new.inputs or {},
        metadata=new.metadata or {},
        webhook=new.webhook,
        rerun=new.rerun,
        idempotency_key=idempotency_key,
    )


async def read_verification(request: Request) -> tuple[NewVerification, str | File]:
    """What is asked, and the document: text, or a file that has yet to be read."""
    if not is_multipart(request):
        new = await read_json(request, NewVerification)
        return new, new.text
    await take_most_room(request)
    file, fields = await _read_document_form(request)
    return validated(NewVerification, fields | {"text": ""}), file


async def _read_document_form(request: Request) -> tuple[str | File, JsonObject]:
    parts = await read_form(request, _MAX_PARTS)
    if (file := parts.pop("file", None)) is None or "text" in parts:
        raise HTTPException(422, "Send the document as the part named `file`.")
    return file, await _decoded(parts)


def _refuse_submission_as_document(body: bytes) -> None:
    with suppress(MalformedJson):
        posted = loads(body) if structure_bytes(body) <= MAX_STRUCTURE_BYTES else None
        if (
            isinstance(posted, dict)
            and "text" in posted
            and posted.keys() <= NewExtraction.model_fields.keys()
        ):
            raise HTTPException(
                422,
                "With ?contract= the body is the document, and this one looks like a submission. "
                "Move `contract` into it or, if it is the document, send it as text/plain.",
            )


async def _decoded(fields: Mapping[str, str | File]) -> JsonObject:
    return {
        name: await _value_of(name, part.content if isinstance(part, File) else part)
        for name, part in fields.items()
    }


async def _value_of(name: str, written: str | bytes) -> Json:
    if name == "contract" and isinstance(written, bytes):
        return await asyncio.to_thread(parse_contract, written)
    text = await _text_of(name, written)
    if name in ("inputs", "metadata") or (name == "contract" and text.lstrip().startswith("{")):
        return await parse_json(text, f"`{name}`")
    return text


async def _text_of(name: str, written: str | bytes) -> str:
    """Windows starts a file with a byte-order mark, which `curl -F 'reply=<FILE'` puts in a field too."""
    if isinstance(written, str):
        return written.removeprefix("\ufeff")
    if (text := await asyncio.to_thread(decode, written)) is None:
        raise HTTPException(400, f"`{name}`: {SAVE_AS_UTF8}")
    return text
