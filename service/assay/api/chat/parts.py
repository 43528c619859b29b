"""The parts of the user's message, which are texts, files and pictures, as one document."""

import base64
from collections.abc import Sequence
from urllib.parse import unquote_to_bytes

from assay.api.chat.errors import ChatFailure
from assay.api.chat.requests import ChatFile, ChatImage, ChatMessage, ChatPart
from assay.api.uploads import file_of
from assay.documents.formats import suffix_of
from assay.documents.pieces import File
from assay.text import is_blank

_BOUNDARY = b"=_part"  # No line of base64 can start with it.
_SEND_IT = "Send the file itself, as `data:application/pdf;base64,...` or the like."


def contents_of(message: ChatMessage, param: str) -> list[str | File]:
    """`param` is where the message stands in the request, for errors."""
    return [_content_of(part, f"{param}.content[{at}]") for at, part in enumerate(message.content)]


def document_of(contents: Sequence[str | File]) -> str | File:
    """Texts are joined, and a lone file stays as it was sent. Anything else becomes a mail."""
    kept = [each for each in contents if isinstance(each, File) or not is_blank(each)]
    if all(isinstance(each, str) for each in kept):
        return "\n\n".join(map(str, kept))
    return kept[0] if len(kept) == 1 else _as_mail(kept)


def _content_of(part: ChatPart, param: str) -> str | File:
    match part:
        case ChatPart(type="text", text=str(text)):
            return text
        case ChatPart(type="file", file=ChatFile(file_data=str(data), filename=name)):
            # Instructor gives the whole `data:` URL as the name of a file that has none.
            return _decoded(data, None if name and _is_data_url(name) else name, param)
        case ChatPart(type="image_url", image_url=ChatImage(url=url)) if _is_data_url(url):
            return _decoded(url, None, param)
        case ChatPart(type="image_url", image_url=ChatImage()):
            message = f"Assay never fetches a URL. {_SEND_IT}"
        case ChatPart(type="file"):
            message = f"The part has no `file_data`, and Assay keeps no files by `file_id`. {_SEND_IT}"
        case ChatPart(type="text" | "image_url"):
            message = f"A part of the type `{part.type}` needs the key `{part.type}`."
        case _:
            message = f"Assay can't read a part of the type `{part.type[:40]}`. Send text, file or image_url."
    raise ChatFailure(message, code="unsupported_content", param=param)


def _is_data_url(text: str) -> bool:
    return text[:5].lower() == "data:"


def _decoded(data: str, name: str | None, param: str) -> File:
    """A `data:` URL as in RFC 2397, or bare base64."""
    media_type = ""
    if _is_data_url(data):
        media_type, _, data = data[len("data:") :].partition(",")
        media_type = media_type[:200]
        if not media_type.lower().endswith(";base64"):
            return file_of(unquote_to_bytes(data), media_type, name)
    try:
        content = base64.b64decode(data.replace("\n", "").replace("\r", ""), validate=True)
    except ValueError as error:
        message = f"The file is not valid base64, and Assay never fetches a URL. {_SEND_IT}"
        raise ChatFailure(message, code="invalid_file", param=param) from error
    return file_of(content, media_type, name)


def _as_mail(contents: Sequence[str | File]) -> File:
    """A mail is the one format that holds texts and files in order, and Assay reads it with every page.

    It is written by hand, since Python's `email` takes seconds over a large file.
    """
    lines = [b"MIME-Version: 1.0", b'Content-Type: multipart/mixed; boundary="%b"' % _BOUNDARY, b""]
    names = []
    for content in contents:
        lines += [b"--" + _BOUNDARY, b"Content-Transfer-Encoding: base64"]
        if isinstance(content, str):
            lines += [b"Content-Type: text/plain; charset=utf-8", b"", base64.encodebytes(content.encode())]
        else:
            lines += [*_attachment_headers(content), b"", base64.encodebytes(content.content)]
            names.append(content.name)
    lines.append(b"--%b--\n" % _BOUNDARY)
    return File(b"\n".join(lines), name=next(filter(None, names), None))


def _attachment_headers(file: File) -> list[bytes]:
    # An attachment's name becomes part of the text. The sender's own, such as `INV-17.pdf`, would then be
    # evidence for a value that the file doesn't print.
    name = f"file{suffix_of(file.content)}"
    charset = f'; charset="{file.charset}"' if file.charset else ""
    return [
        f"Content-Type: application/octet-stream{charset}".encode(),
        f'Content-Disposition: attachment; filename="{name}"'.encode(),
    ]
