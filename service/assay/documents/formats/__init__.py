"""A file's format, told by its content. Names and media types are too often wrong.

Each module here reads one format into the pieces of `documents.pieces`, and `documents.reading` lists them.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Callable
from enum import StrEnum
from functools import partial

from assay.documents.document import UnreadableDocument
from assay.documents.formats.markup import is_html


class Format(StrEnum):
    PDF = "PDF"
    IMAGE = "image"
    OFFICE = "office file"
    COMPOUND = "workbook or Outlook message"
    RTF = "RTF file"
    HTML = "web page"
    MAIL = "mail"
    WINMAIL = "winmail.dat"
    TEXT = "text file"


_HEAD = 1024
_MAIL_HEAD = 256 * 1024
_SIGNATURES = {
    Format.IMAGE: re.compile(
        rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0.\S?\0\0"
        rb"|\0\0..ftyp(?:hei[cxms]|hev[cx]|m[is]f1|avi[fs])",
        re.DOTALL,
    ),
    Format.OFFICE: re.compile(rb"PK\x03\x04|PK\x05\x06"),
    Format.RTF: re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf"),
    Format.WINMAIL: re.compile(rb"\x78\x9f\x3e\x22"),
    # Some servers put stray bytes before a PDF, and viewers allow it. So it is tried after what may hold one.
    Format.PDF: re.compile(
        rb"[\s\0\xef\xbb\xbf]*%PDF-|.*%PDF-\d\.\d\s+(?:%[\x80-\xff]|\d+ 0 obj)", re.DOTALL
    ),
}
_HEADERS = re.compile(rb"(?:From [^\n]*\n)?(?:[!-9;-~]+:[^\n]*\n(?:[ \t][^\n]*\n)*+)++(?=\r?\n|\Z)")
# A ticket may start with "From:", "Subject:" or "Received:" too. As mail, it would lose its other fields.
_MAIL_HEADER = re.compile(
    rb"^(?:mime-version:|content-transfer-encoding:|content-type:\s*multipart/|message-id:\s*<"
    rb"|received:\s*(?:from|by)\s(?:[^;\n]|\n[ \t]){0,1000};)",
    re.IGNORECASE | re.MULTILINE,
)
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_COMPRESSED = re.compile(rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|\x28\xb5\x2f\xfd")
# What a compound file is, by the name of a stream in it.
_READ_STREAMS = {"__properties_version1.0": ".msg", "Workbook": ".xls", "Book": ".xls"}
_REFUSED_STREAMS = {
    "EncryptedPackage": "The office file is encrypted. Remove its password.",
    "WordDocument": "The file is an old Word document (DOC). Save it as DOCX or PDF.",
    "PowerPoint Document": "The file is an old PowerPoint file (PPT). Save it as PPTX or PDF.",
}
_SUFFIXES = {
    Format.PDF: ".pdf",
    Format.RTF: ".rtf",
    Format.HTML: ".html.txt",  # Named as text, or opening it would run its scripts.
    Format.MAIL: ".eml",
    Format.WINMAIL: ".dat",
    Format.TEXT: ".txt",
}
_SUFFIXES_BY_MEMBER = {
    b"word/document": ".docx",
    b"xl/workbook.xml": ".xlsx",
    b"xl/workbook.bin": ".xlsb",
    b"ppt/presentation.xml": ".pptx",
}
# OpenDocument's first member is its media type, uncompressed.
_SUFFIXES_BY_TYPE = {
    b"opendocument.text": ".odt",
    b"opendocument.spreadsheet": ".ods",
    b"opendocument.presentation": ".odp",
}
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
    if content.startswith(_COMPOUND_FILE):
        # The stream may be that of a file which this one encloses. Its reader will tell.
        if any(_names_stream(content, name) for name in _READ_STREAMS):
            return Format.COMPOUND
        raise refusal_of_compound(partial(_names_stream, content))
    if _COMPRESSED.match(head):
        raise UnreadableDocument("The file is compressed. Unpack it first.")
    headers = _HEADERS.match(content[:_MAIL_HEAD].removeprefix(BOM_UTF8))
    if headers and _MAIL_HEADER.search(headers[0]):
        return Format.MAIL
    for known, signature in _SIGNATURES.items():
        if signature.match(head):
            return known
    return Format.HTML if is_html(content) else Format.TEXT


def may_be_mail(content: bytes) -> bool:
    """Whether it is EML, MSG or winmail.dat, as far as can be told without opening it."""
    try:
        kind = format_of(content)
    except UnreadableDocument:
        return False
    return kind in (Format.MAIL, Format.WINMAIL) or (kind is Format.COMPOUND and suffix_of(content) == ".msg")


def refusal_of_compound(has_stream: Callable[[str], bool]) -> UnreadableDocument:
    """For a compound file that is neither a workbook nor a message."""
    reasons = (reason for name, reason in _REFUSED_STREAMS.items() if has_stream(name))
    unknown = "The file is an old Office file, or one that is cut short. Save it as DOCX, XLSX or PDF."
    return UnreadableDocument(next(reasons, unknown))


def suffix_of(content: bytes) -> str:
    """What the file's name must end in for a desktop to open it."""
    try:
        kind = format_of(content)
    except UnreadableDocument:
        return ""
    if kind is Format.OFFICE:
        return _suffix_of_archive(content)
    if kind is Format.COMPOUND:
        suffix = next(suffix for name, suffix in _READ_STREAMS.items() if _names_stream(content, name))
        is_enclosed = suffix == ".xls" and any(_names_stream(content, name) for name in _REFUSED_STREAMS)
        return "" if is_enclosed else suffix
    if kind is Format.IMAGE and content.startswith(b"ftyp", 4):
        return ".avif" if b"avi" in content[8:32] else ".heic"
    return _SUFFIXES.get(kind) or next(
        suffix for start, suffix in _SUFFIXES_BY_START.items() if content.startswith(start)
    )


def _suffix_of_archive(content: bytes) -> str:
    for media_type, suffix in _SUFFIXES_BY_TYPE.items():
        if media_type in content[:128]:
            return suffix
    # An archive lists its own members at its end, after those of any file that it encloses.
    last = max(_SUFFIXES_BY_MEMBER, key=content.rfind)
    return _SUFFIXES_BY_MEMBER[last] if last in content else ".zip"


def _names_stream(compound: bytes, name: str) -> bool:
    return name.encode("utf-16-le") in compound
