"""Text files and logs."""

import re
from collections.abc import Iterator

from assay.documents.document import UnreadableDocument
from assay.documents.pieces import File, Piece, TextBlock, Unread
from assay.text import Decoded, decode_as_likely, is_binary

# ECMA-48: control sequences such as colours, then titles and links, then the choice of a character set.
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*(?:\a|\x1b\\)|[()][0-B]|[78=>M])")
_NOT_TEXT = re.compile("[\x00-\x06\x0e-\x19\ufffd]")
_SAMPLE = 4096
_GUESSED = "x-guessed-"
# Excel's and Word's XML of 2003, Word's flat package and flat OpenDocument. Exports name the first `.xls`.
_OFFICE_XML = re.compile(
    r"\s*(?:<\?[^>]*>\s*)*<(?:(?:ss:)?Workbook|w:wordDocument|pkg:package|office:document)\s"
)
_HIDING = re.compile(
    r'(?:Hidden|StrikeThrough)="1"|>Sheet(?:Very)?Hidden<|<w:(?:vanish|d?strike|del|showingPlcHdr)\b'
    r'|:visibility="(?:collapse|filter|hidden)"|(?:text|table):display="(?:none|false)"'
    r'|line-through-style="solid"|<text:deletion'
)
_MAY_BE_HIDDEN = Unread(
    "The file is an office file in bare XML, so what it hides or strikes out was read with the rest. "
    "Save it as XLSX, DOCX or PDF."
)


def read_plain(file: File) -> Iterator[Piece]:
    decoded = decoded_text(file)
    sample = decoded.text[:_SAMPLE]
    if is_binary(sample) or len(_NOT_TEXT.findall(sample)) > max(2, len(sample) / 10):
        raise UnreadableDocument(
            "The file is neither text nor in a format that Assay reads: PDF, image, Word, Excel, "
            "PowerPoint, OpenDocument, RTF, HTML, EML or MSG. If it is text, save it as UTF-8."
        )
    yield TextBlock(decoded.text, decoded.guess)
    if _OFFICE_XML.match(sample) and _HIDING.search(decoded.text):
        yield _MAY_BE_HIDDEN


def decoded_text(file: File) -> Decoded:
    """Its text, less any terminal's codes."""
    if file.charset and file.charset.startswith(_GUESSED):
        guess = file.charset.removeprefix(_GUESSED)
        text = file.content.decode(guess, errors="replace").removeprefix("\ufeff")
        decoded = Decoded(re.sub("\r\n?", "\n", text), None if text.isascii() else guess)
    else:
        decoded = decode_as_likely(file.content, file.charset or file.usual_charset)
    return Decoded(_TERMINAL_CODE.sub("", decoded.text), decoded.guess)


def as_guess(encoding: str) -> str:
    """The charset for a part of a file whose encoding was guessed.

    A few lines by themselves might be guessed otherwise, and a declared charset would pass for certain.
    """
    return _GUESSED + encoding


def preload() -> None:
    """Load chardet's models, which takes far longer than decoding a page does."""
    decode_as_likely("café".encode("cp1252"))
