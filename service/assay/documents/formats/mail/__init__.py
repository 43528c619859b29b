"""Mail as EML, with its attachments, and web pages saved as MHTML."""

import re
from base64 import b64decode
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from email import errors, message_from_bytes, policy
from email.headerregistry import BaseHeader, HeaderRegistry
from email.message import EmailMessage
from email.parser import BytesHeaderParser
from email.utils import collapse_rfc2231_value
from functools import lru_cache
from typing import cast

from assay.documents.formats.html import WebPage
from assay.documents.formats.mail.parts import Insert, MailPiece, joined, placed_in
from assay.documents.formats.plain import read_plain
from assay.documents.pieces import Attachment, File, Piece, TextBlock, Unread
from assay.text import decode_as_likely

ENCRYPTED = Unread("The mail is encrypted or sealed. Open it in a mail program, and save it from there.")

_HEADERS = ("From", "To", "Cc", "Reply-To", "Date", "Subject")
# They are only shown, so they are decoded and not parsed: one bad address must not cost the whole mail.
_AS_TEXT = policy.default.clone(header_factory=HeaderRegistry(use_default_map=False))
_NO_CONTENT = ("pkcs7-signature", "x-pkcs7-signature", "pgp-signature", "css")
_ENCRYPTED = ("encrypted", "pkcs7-mime", "x-pkcs7-mime")
_FORWARDED = ("rfc822", "global")
_CUT_SHORT = (errors.CloseBoundaryNotFoundDefect, errors.InvalidBase64LengthDefect)
# Python's parser takes quadratic time over a header. No type or file name comes near this length.
_LONGEST_PARSED = 4_000
_STRETCH = re.compile(rf".{{1,{_LONGEST_PARSED}}}(?=\s|\Z)|.{{{_LONGEST_PARSED}}}", re.DOTALL)
_SIGNATURE_MARK = "-- "
_SAVED_PAGE_HEAD = 256 * 1024
_LOCATION = re.compile(rb"\ncontent-location:", re.IGNORECASE)


@dataclass(frozen=True)
class _Surroundings:
    """What a part takes from the file that it is in."""

    charset: str | None
    style_sheets: Mapping[str, str]
    """By their addresses. A page saved as MHTML keeps them as parts."""
    hidden_pictures: set[str] = field(default_factory=set)
    """The addresses of those that the bodies read so far keep out of sight."""
    placed_pictures: set[str] = field(default_factory=set)
    """And of those that they refer to at all."""


@lru_cache(maxsize=256)
def _parsed_header(name: str, value: str) -> BaseHeader:
    """Cached, since a message parses a header anew each time that it is asked about it."""
    return cast(BaseHeader, policy.default.header_factory(name, value[:_LONGEST_PARSED]))


def read_mail(file: File) -> Iterator[Piece]:
    return joined(open_mail(file))


def is_saved_page(file: File) -> bool:
    """Whether it is MHTML: it was sent to nobody, and its parts have their addresses on the web."""
    headers = BytesHeaderParser().parsebytes(file.content.removeprefix(BOM_UTF8)[:_SAVED_PAGE_HEAD])
    is_sent = any(name in headers for name in ("To", "Cc", "Received"))
    is_related = headers.get_content_type() == "multipart/related"
    return is_related and not is_sent and bool(_LOCATION.search(file.content))


def open_mail(file: File) -> Iterator[MailPiece]:
    careful = policy.default.clone(header_factory=_parsed_header)
    message = message_from_bytes(file.content.removeprefix(BOM_UTF8), policy=careful)
    yield from _message(message, _Surroundings(file.charset or file.usual_charset, _style_sheets(message)))


def _style_sheets(message: EmailMessage) -> dict[str, str]:
    sheets = {}
    for part in message.walk():
        if part.get_content_type() == "text/css":
            text = decode_as_likely(
                cast(bytes, part.get_payload(decode=True)), part.get_content_charset()
            ).text
            sheets.update(dict.fromkeys(_addresses(part), text))
    return sheets


def _addresses(part: EmailMessage) -> tuple[str, str]:
    """By which a page may name it."""
    return str(part.get("Content-Location", "")).strip(), "cid:" + str(part.get("Content-ID", "")).strip(
        "<> "
    )


def _message(message: EmailMessage, around: _Surroundings) -> Iterator[MailPiece]:
    headers = "\n".join(
        f"{name}: {_decoded(name, value)}"
        for name in _HEADERS
        for key, value in message.raw_items()
        if key.lower() == name.lower()
    )
    # The parser has put U+FFFD for bytes that were not UTF-8.
    yield TextBlock(headers, "utf-8" if "\ufffd" in headers else None)
    yield from _part(message, replace(around, hidden_pictures=set(), placed_pictures=set()))


def _decoded(name: str, value: str) -> str:
    """A long header, such as a list of recipients, is decoded a stretch at a time, ending between words."""
    return "".join(_AS_TEXT.header_fetch_parse(name, each) for each in _STRETCH.findall(value))


def _part(part: EmailMessage, around: _Surroundings) -> Iterator[MailPiece]:
    if part.get_content_subtype() in _ENCRYPTED:
        yield ENCRYPTED
    elif part.is_multipart():
        yield from _parts(part, around)
    elif part.get_content_subtype() not in _NO_CONTENT:
        yield from _leaf(part, around)
    if any(isinstance(defect, _CUT_SHORT) for defect in part.defects):
        yield Unread("The mail is cut short. Save or download it again.")


def _parts(part: EmailMessage, around: _Surroundings) -> Iterator[MailPiece]:
    members = cast(list[EmailMessage], part.get_payload())
    if part.get_content_subtype() == "alternative":
        # They say the same, plainest first. Some programs put the attachments in the richest alone.
        bodies = [each for each in members if each.is_multipart() or _is_body(each)]
        filled = [each for each in bodies if each.is_multipart() or str(each.get_payload()).strip()]
        others = [each for each in members if not (each.is_multipart() or _is_body(each))]
        members = filled[-1:] + others
    for member in members:
        if part.get_content_subtype() in _FORWARDED:
            yield Insert(part.get_filename(), _message(member, around), _encoded_mail(part, member))
        elif part.get_content_maintype() == "message":  # Such as a report on a mail's delivery.
            yield from _message(member, around)
        else:
            yield from _part(member, around)
    if "\nFrom " in f"\n{part.epilogue}":
        yield Unread("The file is a mailbox, and only its first mail was read. Send each mail by itself.")


def _leaf(part: EmailMessage, around: _Surroundings) -> Iterator[MailPiece]:
    file = File(cast(bytes, part.get_payload(decode=True)), part.get_content_charset(), around.charset)
    if _is_body(part) and (name := part.get_filename()):
        yield Insert(name, _body(part, file, around), file)
    elif _is_body(part):
        yield from _body(part, file, around)
    elif part.is_attachment() or around.hidden_pictures.isdisjoint(_addresses(part)):
        is_inline = part.get_content_maintype() == "image" and (
            "Content-ID" in part or not part.is_attachment()
        )
        is_placed = not around.placed_pictures.isdisjoint(_addresses(part))
        yield Attachment(part.get_filename() or part.get_content_type(), file, is_inline, is_placed)


def _body(part: EmailMessage, file: File, around: _Surroundings) -> Iterator[Piece]:
    if part.get_content_subtype() == "html":
        page = WebPage(file, around.style_sheets)
        around.hidden_pictures.update(page.hidden_pictures())
        around.placed_pictures.update(placed_in(file.content))
        yield from page.pieces()
        return
    for piece in read_plain(file):
        if isinstance(piece, TextBlock) and _parameter(part, "format") == "flowed":
            piece = replace(piece, text=_unflowed(piece.text, _parameter(part, "delsp") == "yes"))
        yield piece


def _encoded_mail(part: EmailMessage, member: EmailMessage) -> File | None:
    """Some programs forward a mail in base64, against RFC 2046. The parser takes all that for its body."""
    if member.keys() or str(part.get("Content-Transfer-Encoding", "")).strip().lower() != "base64":
        return None
    return File(b64decode(f"{member.get_payload()}=="))


def _parameter(part: EmailMessage, name: str) -> str:
    return collapse_rfc2231_value(part.get_param(name, "")).lower()


def _unflowed(text: str, deletes_spaces: bool) -> str:
    """Joins the lines that the sender wrapped, each of which ends in a space. See RFC 3676.

    With `deletes_spaces`, that space is only a mark, so a line may end within a word.
    """
    paragraphs: list[tuple[int, list[str]]] = []
    is_open = False
    for line in text.split("\n"):
        unquoted = line.lstrip(">")
        depth = len(line) - len(unquoted)
        content = unquoted.removeprefix(
            " "
        )  # A sender adds one where a line would start with ">" or a space.
        if not is_open or depth != paragraphs[-1][0] or content == _SIGNATURE_MARK:
            paragraphs.append((depth, []))
        is_open = content.endswith(" ") and content != _SIGNATURE_MARK
        paragraphs[-1][1].append(content[:-1] if is_open and deletes_spaces else content)
    return "\n".join((">" * depth + " " if depth else "") + "".join(lines) for depth, lines in paragraphs)


def _is_body(part: EmailMessage) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and not part.is_attachment()
