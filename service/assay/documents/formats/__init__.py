"""A file's format, told by its content. Names and media types are too often wrong.

Each module here reads one format into the pieces of `documents.pieces`, and `documents.reading` lists them.
"""

import re
from codecs import BOM_UTF8
from enum import StrEnum

from assay.documents.document import UnreadableDocument


class Format(StrEnum):
    PDF = "PDF"
    IMAGE = "image"
    OFFICE = "office file"
    HTML = "web page"
    MAIL = "mail"
    TEXT = "text file"


_HEAD = 1024
_MAIL_HEAD = 256 * 1024
_SIGNATURES = {
    # Some servers put a few stray bytes before a PDF, and viewers allow it.
    Format.PDF: re.compile(
        rb"[\s\0\xef\xbb\xbf]*%PDF-|.*%PDF-\d\.\d\s+(?:%[\x80-\xff]|\d+ 0 obj)", re.DOTALL
    ),
    Format.IMAGE: re.compile(
        rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0.\S?\0\0", re.DOTALL
    ),
    Format.OFFICE: re.compile(rb"PK\x03\x04|PK\x05\x06"),
}
_HTML = re.compile(
    rb"[\s\xef\xbb\xbf\xff\xfe]*(?:<\?xml[^>]*>\s*)?(?:<!--.*?(?:-->\s*|\Z))*+"
    rb"(?:<(?:!doctype html|html|head|body|meta|table|div|p|h[1-6]|style|span|center|title|section|main|ul"
    rb"|font|br)[\s>]|(?<=-->)\Z)",
    re.IGNORECASE | re.DOTALL,
)
_HEADERS = re.compile(rb"(?:From [^\n]*\n)?(?:[!-9;-~]+:[^\n]*\n(?:[ \t][^\n]*\n)*+)++(?=\r?\n|\Z)")
# A ticket may start with "From:", "Subject:" or "Received:" too. As mail, it would lose its other fields.
_MAIL_HEADER = re.compile(
    rb"^(?:mime-version:|content-transfer-encoding:|content-type:\s*multipart/|message-id:\s*<"
    rb"|received:\s*(?:from|by)\s(?:[^;\n]|\n[ \t]){0,1000};)",
    re.IGNORECASE | re.MULTILINE,
)
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_REFUSED = {
    re.compile(rb"\{\\rtf"): "an RTF file. Save it as DOCX or PDF",
    re.compile(rb"....ftyp(?:hei|mif|avif)", re.DOTALL): "a HEIC or AVIF photo. Save it as JPEG",
    re.compile(rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|\x28\xb5\x2f\xfd"): "compressed. Unpack it first",
    re.compile(rb"\x78\x9f\x3e\x22"): "Outlook's winmail.dat. Have the mail sent again as HTML",
    re.compile(_COMPOUND_FILE): "an old Office file or an Outlook message. Save it as DOCX, XLSX or EML",
}
# A web page is named as text, or opening it would run its scripts.
_SUFFIXES = {Format.PDF: ".pdf", Format.HTML: ".html.txt", Format.MAIL: ".eml", Format.TEXT: ".txt"}
_SUFFIXES_BY_START = {
    b"\x89PNG": ".png",
    b"\xff\xd8": ".jpg",
    b"II": ".tif",
    b"MM": ".tif",
    b"GIF": ".gif",
    b"RIFF": ".webp",
    b"BM": ".bmp",
}


def format_of(content: bytes) -> Format:
    """Whatever is nothing else is text. A format that Assay knows and doesn't read is refused by name."""
    head = content[:_HEAD]
    if content.startswith(_COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in content:
        raise UnreadableDocument("The office file is encrypted. Remove its password.")
    for signature, kind in _REFUSED.items():
        if signature.match(head):
            raise UnreadableDocument(f"The file is {kind}.")
    headers = _HEADERS.match(content[:_MAIL_HEAD].removeprefix(BOM_UTF8))
    if headers and _MAIL_HEADER.search(headers[0]):
        return Format.MAIL
    for known, signature in _SIGNATURES.items():
        if signature.match(head):
            return known
    return Format.HTML if _HTML.match(head.replace(b"\0", b"")) else Format.TEXT


def suffix_of(content: bytes) -> str:
    """What the file's name must end in for a desktop to open it. The sender's name is not kept."""
    try:
        kind = format_of(content)
    except UnreadableDocument:
        return ""
    if kind is Format.OFFICE:
        return (
            ".xlsx" if b"xl/workbook.xml" in content else ".docx" if b"word/document" in content else ".zip"
        )
    return _SUFFIXES.get(kind) or next(
        suffix for start, suffix in _SUFFIXES_BY_START.items() if content.startswith(start)
    )
