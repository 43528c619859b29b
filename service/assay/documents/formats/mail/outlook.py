"""A message as Outlook keeps it, in numbered properties. MSG and winmail.dat are two ways to store those.

The numbers are from [MS-OXPROPS].
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from email.parser import HeaderParser
from email.utils import format_datetime
from enum import IntEnum

from compressed_rtf import decompress

from assay.documents.document import UnreadableDocument
from assay.documents.formats import Format, format_of
from assay.documents.formats.html import WebPage
from assay.documents.formats.mail import ENCRYPTED
from assay.documents.formats.mail.code_pages import charset_of
from assay.documents.formats.mail.parts import Absent, Insert, MailPiece, placed_in
from assay.documents.formats.office.rtf import read_rtf
from assay.documents.formats.plain import read_plain
from assay.documents.pieces import Attachment, File, Piece, TextBlock
from assay.text import decode_as_likely


class Tag(IntEnum):
    MESSAGE_CLASS = 0x001A
    SUBJECT = 0x0037
    SENT_AT = 0x0039
    AUTHOR_NAME = 0x0042
    AUTHOR_ADDRESS = 0x0065
    INTERNET_HEADERS = 0x007D
    RECIPIENT_TYPE = 0x0C15
    SENDER_NAME = 0x0C1A
    SENDER_ADDRESS = 0x0C1F
    CC_NAMES = 0x0E03
    TO_NAMES = 0x0E04
    RECEIVED_AT = 0x0E06
    PLAIN_BODY = 0x1000
    RTF_BODY = 0x1009
    HTML_BODY = 0x1013
    NAME = 0x3001
    ADDRESS = 0x3003
    CONTENT = 0x3701
    SHORT_FILE_NAME = 0x3704
    ATTACH_METHOD = 0x3705
    FILE_NAME = 0x3707
    CONTENT_ID = 0x3712
    SMTP_ADDRESS = 0x39FE
    INTERNET_CODE_PAGE = 0x3FDE
    CODE_PAGE = 0x3FFD
    SENDER_SMTP_ADDRESS = 0x5D01
    AUTHOR_SMTP_ADDRESS = 0x5D02


Properties = dict[int, "str | bytes | int | datetime | Message"]
"""Text is `bytes` where it was kept in a code page."""

_TO, _CC = 1, 2
_OLE_OBJECT = 6  # The way that a picture is attached to a body in RTF.


@dataclass
class Message:
    properties: Properties = field(default_factory=dict)
    recipients: list[Properties] = field(default_factory=list)
    attachments: list[Properties] = field(default_factory=list)


class _Texts:
    """Decodes a message's short texts, and notes whether that took a guess."""

    def __init__(self, charset: str | None) -> None:
        self.charset = charset
        self.guess: str | None = None

    def first(self, properties: Properties, *tags: Tag) -> str:
        for value in map(properties.get, tags):
            if isinstance(value, bytes):
                decoded = decode_as_likely(value.rstrip(b"\0"), self.charset)
                value, self.guess = decoded.text, self.guess or decoded.guess
            if isinstance(value, str) and value.strip():
                return value.strip()
        return ""

    def person(self, properties: Properties, name_tag: Tag, *address_tags: Tag) -> str:
        name, address = self.first(properties, name_tag), self.first(properties, *address_tags)
        if "@" not in address or address == name:  # Exchange's own addresses are paths, which it never shows.
            return name
        return f"{name} <{address}>" if name else address


def open_message(message: Message, usual_charset: str | None) -> Iterator[MailPiece]:
    """As the same mail reads in EML: its headers, its body and its attachments."""
    texts = _Texts(_own_charset(message.properties) or usual_charset)
    headers = "\n".join(f"{name}: {value}" for name, value in _headers(message, texts).items() if value)
    yield TextBlock(headers, texts.guess)
    if texts.first(message.properties, Tag.MESSAGE_CLASS).lower() == "ipm.note.smime":
        yield ENCRYPTED
        return
    hidden_pictures, placed_pictures = yield from _body(message.properties, texts.charset)
    for attachment in message.attachments:
        address = f"cid:{texts.first(attachment, Tag.CONTENT_ID)}"
        if address in hidden_pictures:
            continue
        name = texts.first(attachment, Tag.FILE_NAME, Tag.NAME, Tag.SHORT_FILE_NAME) or "unnamed"
        match attachment.get(Tag.CONTENT):
            case Message() as enclosed:
                yield Insert(name, open_message(enclosed, texts.charset))
            case bytes(content):
                is_placed = address in placed_pictures or attachment.get(Tag.ATTACH_METHOD) == _OLE_OBJECT
                file = File(content, None, usual_charset)
                yield Attachment(name, file, _is_inline(attachment, content), is_placed)
            case _:
                reason = f"Attachment “{name[:200]}” is only a link or an object. Send it by itself."
                yield Absent(reason, name=name)


def _own_charset(properties: Properties) -> str | None:
    """That of its 8-bit text. The code page that it travelled in will do only if it is one of Windows'."""
    travelled = charset_of(properties.get(Tag.INTERNET_CODE_PAGE)) or ""
    return charset_of(properties.get(Tag.CODE_PAGE)) or (travelled if "windows" in travelled else None)


def _headers(message: Message, texts: _Texts) -> dict[str, str]:
    properties = message.properties

    def recipients(kind: int) -> str:
        listed = (each for each in message.recipients if each.get(Tag.RECIPIENT_TYPE) == kind)
        return ", ".join(texts.person(each, Tag.NAME, Tag.SMTP_ADDRESS, Tag.ADDRESS) for each in listed)

    # The properties keep the time in UTC, which may be on another day than it was for the sender.
    internet = HeaderParser().parsestr(texts.first(properties, Tag.INTERNET_HEADERS))
    time = properties.get(Tag.SENT_AT) or properties.get(Tag.RECEIVED_AT)
    return {
        "From": texts.person(properties, Tag.AUTHOR_NAME, Tag.AUTHOR_SMTP_ADDRESS, Tag.AUTHOR_ADDRESS)
        or texts.person(properties, Tag.SENDER_NAME, Tag.SENDER_SMTP_ADDRESS, Tag.SENDER_ADDRESS),
        "To": recipients(_TO) or texts.first(properties, Tag.TO_NAMES),
        "Cc": recipients(_CC) or texts.first(properties, Tag.CC_NAMES),
        "Date": internet.get("Date") or (format_datetime(time) if isinstance(time, datetime) else ""),
        "Subject": texts.first(properties, Tag.SUBJECT),
    }


def _body(properties: Properties, charset: str | None) -> Generator[Piece, None, tuple[set[str], set[str]]]:
    """The richest of its forms. Only that one shows what is hidden or struck out.

    It returns the addresses of the pictures that it hides, and of those that it refers to at all.
    """
    html, packed, plain = map(properties.get, (Tag.HTML_BODY, Tag.RTF_BODY, Tag.PLAIN_BODY))
    if html and isinstance(html, str | bytes):
        file = _as_file(html, charset_of(properties.get(Tag.INTERNET_CODE_PAGE)), charset)
        page = WebPage(file)
        yield from page.pieces()
        return page.hidden_pictures(), placed_in(file.content)
    rtf = decompress(packed).rstrip(b"\0") if packed and isinstance(packed, bytes) else b""
    if rtf and not (plain and rb"\fromtext" in rtf[:200]):
        yield from read_rtf(File(rtf))
    elif isinstance(plain, str | bytes):
        yield from read_plain(_as_file(plain, charset, None))
    return set(), placed_in(rtf)


def _as_file(body: str | bytes, charset: str | None, usual_charset: str | None) -> File:
    if isinstance(body, str):
        return File(body.encode(errors="replace"), "utf-8")
    return File(body.rstrip(b"\0"), charset, usual_charset)


def _is_inline(attachment: Properties, content: bytes) -> bool:
    is_in_body = Tag.CONTENT_ID in attachment or attachment.get(Tag.ATTACH_METHOD) == _OLE_OBJECT
    try:
        return is_in_body and format_of(content) is Format.IMAGE
    except UnreadableDocument:
        return False
