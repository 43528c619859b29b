"""A file's bytes to a document."""

from assay.documents.document import Document
from assay.errors import AssayError
from assay.text import SAVE_AS_UTF8, decode

_OTHER_FORMATS = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "an office file or ZIP archive",
    b"\xd0\xcf\x11\xe0": "an office file",
    b"{\\rtf": "an RTF file",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}


class UnreadableDocument(AssayError):
    """The file holds no text that Assay can read."""


def read_document(content: bytes) -> Document:
    """The text of a file."""
    for signature, name in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise UnreadableDocument(f"The file is {name}, and only plain text is read. Send its text.")
    text = decode(content)
    if text is None:
        raise UnreadableDocument(SAVE_AS_UTF8)
    if not text.strip():
        raise UnreadableDocument("The document is empty.")
    return Document(text)
