"""Files in a request, read in memory, and the header that names one in an answer."""

import asyncio
import re
from collections.abc import AsyncGenerator
from contextlib import suppress
from email.message import Message
from urllib.parse import quote, unquote

from fastapi import HTTPException, Request
from starlette.formparsers import MultiPartException, MultiPartParser

from assay.api.bodies import read_bytes
from assay.documents.names import name_to_save
from assay.documents.pieces import File
from assay.text import codec_of

_PARSED_AT_ONCE = 64 * 1024
# A part needs a name to count as a file. Lacking one, Assay's client, httpx, browsers and curl send these.
_NOT_NAMES = ("document", "upload", "blob", "-")
_ENCODED_NAME = re.compile(r"\bfilename\*=([\w-]+)'[\w-]*'([^;\s]+)", re.IGNORECASE)
_PLAIN_NAME = re.compile(r'\bfilename=(?:"((?:\\.|[^"\\])*)"|([^;]+))', re.IGNORECASE)


def is_multipart(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/form-data")


def file_of(content: bytes, content_type: str | None, name: str | None) -> File:
    header = Message()
    header["Content-Type"] = content_type or ""
    charset = header.get_content_charset()
    is_known = charset and charset.isprintable() and codec_of(charset)
    return File(content, charset if is_known else None, name=None if name in _NOT_NAMES else name)


def name_in(disposition: str) -> str | None:
    """The file's name in a request's `Content-Disposition`. As RFC 6266 has it, `filename*` wins."""
    with suppress(UnicodeError):  # Headers are read as Latin-1, but curl sends a name as the shell has it.
        disposition = disposition.encode("latin-1").decode()
    if encoded := _ENCODED_NAME.search(disposition):
        return unquote(encoded[2], codec_of(encoded[1]) or "utf-8")
    plain = _PLAIN_NAME.search(disposition)
    return (plain[1] or plain[2] or "").replace(r"\"", '"') if plain else None


def as_attachment(file: File, id_: str) -> dict[str, str]:
    """The header that has a browser save an extraction's file, under its own name or else under the id."""
    name = name_to_save(file, id_)
    # RFC 6266, appendix D: an ASCII name for programs that know no better, and then the true one.
    plain = re.sub(r"[^\w .,()+-]", "_", name, flags=re.ASCII)
    exact = "" if plain == name else f"; filename*=UTF-8''{quote(name, safe='')}"
    return {"Content-Disposition": f'attachment; filename="{plain}"{exact}'}


async def read_form(request: Request, most: int) -> dict[str, str | File]:
    """Each part by its name: text for a field, and for a file its bytes, name and declared encoding."""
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
        name: part if isinstance(part, str) else file_of(await part.read(), part.content_type, part.filename)
        for name, part in form.items()
    }
    await form.close()
    if len(parts) < len(form.multi_items()):
        raise HTTPException(422, "A part is given twice. Send one document in each request.")
    return parts
