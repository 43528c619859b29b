"""Which files ASSAY_LEGACY_ENCODING has a say in. When it changes, a resumed run reads only those again."""

from codecs import BOM_UTF8
from email import message_from_bytes
from typing import cast

from assay.documents.document import UnreadableDocument
from assay.documents.formats import Format, format_of, suffix_of
from assay.documents.formats.html import own_charset
from assay.text import decode_as_likely


def changes_reading(encoding: str, content: bytes) -> bool:
    """Whether the file reads otherwise with the setting than without: in other letters, or with no guess."""
    try:
        kind = format_of(content)
        if kind is Format.MAIL:
            return any(changes_reading(encoding, part) for part in _undeclared_parts(content))
    except (UnreadableDocument, RecursionError):  # No encoding makes it readable.
        return False
    if kind is Format.WINMAIL or suffix_of(content) == ".msg":
        return True  # Only reading it would show whether all its parts name an encoding.
    if kind is Format.TEXT or (kind is Format.HTML and not own_charset(content)):
        return decode_as_likely(content, encoding) != decode_as_likely(content)
    return False


def _undeclared_parts(mail: bytes) -> list[bytes]:
    """The bodies and attachments that name no encoding of their own."""
    parts = []
    for part in message_from_bytes(mail.removeprefix(BOM_UTF8)).walk():
        if not part.is_multipart() and not part.get_content_charset():
            parts.append(cast(bytes, part.get_payload(decode=True)))
    return parts
