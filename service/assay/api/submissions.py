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
from assay.workflow.bundles.intake import BundleSubmission
from assay.workflow.queue.intake import Submission

_MAX_PARTS = 10


_ContractAsked = str | dict[str, Any]


class _Posted(Body):
    text: str
    """The document."""
    inputs: dict[str, Any] | None = None
    """The values of the contract's `input` fields, and whatever else it lets callers pass."""


class _Checked(_Posted):
    contract: _ContractAsked = Field(examples=["gst-invoice"])
    """A `name`, a `name@version`, or a contract itself."""


class _Stored(_Posted):
    file_name: str | None = None
    """What reviewers know the document by. By default, the name that a file is sent under."""
    metadata: dict[str, Any] | None = None
    """The caller's own. It comes back with the extraction, and is never shown to the model."""
    webhook: Annotated[str, Field(max_length=2000)] | None = None
    """Where to send the outcome. The operator must have allowed the address."""
    rerun: bool = False
    """If this key has sent this file with this metadata before, it is a rerun of that, and no duplicate."""

    def as_sent(self, file: str | File | None, idempotency_key: str | None) -> dict[str, Any]:
        """The fields of a `Sent`."""
        return {
            "content": self.text if file is None else file,
            "file_name": self.file_name,
            "inputs": self.inputs or {},
            "metadata": self.metadata or {},
            "webhook": self.webhook,
            "rerun": self.rerun,
            "idempotency_key": idempotency_key,
        }


class NewExtraction(_Stored, _Checked):
    pass


class NewBundle(_Stored):
    """Each of its extractions gets the metadata, the webhook, and the inputs that its contract takes."""

    contracts: list[_ContractAsked] = Field(examples=[["gst-invoice", "ticket-triage"]])
    """Each is a `name`, a `name@version`, or a contract itself."""


class NewVerification(_Checked):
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
_STORED_PARTS = {"file_name": _TEXT, "metadata": _JSON_TEXT, "webhook": _TEXT, "rerun": {"type": "boolean"}}
_FORM = {"type": "object", "required": ["file"], "properties": _PARTS | _STORED_PARTS}
_BUNDLE_FORM = {
    "type": "object",
    "required": ["file"],
    "properties": {
        "file": BINARY,
        "contracts": {"type": "string", "description": "Names with commas between, or a list as JSON."},
        "inputs": _JSON_TEXT,
        **_STORED_PARTS,
    },
}
_VERIFICATION_FORM = {
    "type": "object",
    "required": ["file", "contract", "reply"],
    "properties": _PARTS | {"reply": {"type": "string", "description": "The record, as text or as a file."}},
}
VERIFICATION_BODIES = takes(NewVerification, {"multipart/form-data": _VERIFICATION_FORM})
SUBMISSION_BODIES = takes(NewExtraction, {"multipart/form-data": _FORM, "application/octet-stream": BINARY})
BUNDLE_BODIES = takes(NewBundle, {"multipart/form-data": _BUNDLE_FORM, "application/octet-stream": BINARY})
RERUN_BODY = {"requestBody": takes(Rerun)["requestBody"] | {"required": False}}


async def read_rerun(request: Request, earlier: Submission, idempotency_key: str | None) -> Submission:
    changes = validated(Rerun, await parse_json(await read_bytes(request) or b"{}"))
    given = {name: value for name, value in changes if value is not None}
    return replace(earlier, **given, idempotency_key=idempotency_key)


async def read_submission(
    request: Request, query: Mapping[str, str], idempotency_key: str | None
) -> Submission:
    file, fields = await _read_sent(request, query, "contract")
    new = validated(NewExtraction, fields)
    return Submission(contract=new.contract, **new.as_sent(file, idempotency_key))


async def read_bundle(
    request: Request, query: Mapping[str, str], idempotency_key: str | None
) -> BundleSubmission:
    file, fields = await _read_sent(request, query, "contracts")
    new = validated(NewBundle, fields)
    return BundleSubmission(contracts=new.contracts, **new.as_sent(file, idempotency_key))


async def _read_sent(
    request: Request, query: Mapping[str, str], key: str
) -> tuple[str | File | None, JsonObject]:
    """The file, unless the document is posted as `text`, and the fields. `key` is the contract's."""
    fields = await _decoded(query)
    if is_multipart(request):
        file, others = await _read_document_form(request)
        return file, fields | others | {"text": ""}
    if key in query:
        # The content type is no guide: curl calls any body a form, and a JSON file is a document too.
        name = name_in(request.headers.get("content-disposition", ""))
        file = file_of(await read_bytes(request), request.headers.get("content-type"), name)
        if request.headers.get("content-type", "").lower().startswith("application/json"):
            await asyncio.to_thread(_refuse_submission_as_document, file.content, key)
        return file, fields | {"text": ""}
    hint = f"To send a document as the body, add ?{key}=NAME."
    if not isinstance(posted := await parse_json(await read_bytes(request), hint=hint), dict):
        raise HTTPException(422, f"The body must be a JSON object with `{key}` and `text`. {hint}")
    return None, fields | posted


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


def _refuse_submission_as_document(body: bytes, key: str) -> None:
    with suppress(MalformedJson):
        posted = loads(body) if structure_bytes(body) <= MAX_STRUCTURE_BYTES else None
        if isinstance(posted, dict) and "text" in posted and posted.keys() <= {key, *_Stored.model_fields}:
            raise HTTPException(
                422,
                f"With ?{key}= the body is the document, and this one looks like a submission. "
                f"Move `{key}` into it or, if it is the document, send it as text/plain.",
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
    if name == "contracts":
        is_json = text.lstrip().startswith("[")
        return (
            await parse_json(text, "`contracts`") if is_json else [each.strip() for each in text.split(",")]
        )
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
