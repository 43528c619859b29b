"""Files in a request, read in memory."""

import asyncio
from collections.abc import AsyncGenerator
from email.message import Message

from fastapi import HTTPException, Request
from starlette.formparsers import MultiPartException, MultiPartParser

from assay.api.bodies import read_bytes
from assay.documents.pieces import File
from assay.text import codec_of

_PARSED_AT_ONCE = 64 * 1024


def is_multipart(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/form-data")


def file_of(content: bytes, content_type: str | None) -> File:
    header = Message()
    header["Content-Type"] = content_type or ""
    charset = header.get_content_charset()
    return File(content, charset if charset and charset.isprintable() and codec_of(charset) else None)


async def read_form(request: Request, most: int) -> dict[str, str | File]:
    """Each part by its name: text for a field, and for a file its bytes and declared encoding."""
    if not is_multipart(request):
        raise HTTPException(400, "The body must be multipart/form-data.")
    body = await read_bytes(request)

    async def stream() -> AsyncGenerator[bytes, None]:
        for start in range(0, len(body), _PARSED_AT_ONCE):
            yield body[start : start + _PARSED_AT_ONCE]
            await asyncio.sleep(0)  # The parser runs on the event loop, so others get a turn.

    parser = MultiPartParser(
        request.headers, stream(), max_files=most, max_fields=most, max_part_size=len(body)
    )
    parser.spool_max_size = len(body)  # A temporary file would be a copy that erasure never reaches.
    try:
        form = await parser.parse()
    except MultiPartException as error:
        raise HTTPException(400, f"The multipart body can't be read. {error.message}") from error
    parts = {
        name: part if isinstance(part, str) else file_of(await part.read(), part.content_type)
        for name, part in form.items()
    }
    await form.close()
    if len(parts) < len(form.multi_items()):
        raise HTTPException(422, "A part is given twice. Send one document in each request.")
    return parts
