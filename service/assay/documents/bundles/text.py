"""The pages of plain text, which form feeds divide."""

from collections.abc import Sequence
from typing import Self

from assay.documents.document import UnreadableDocument
from assay.documents.formats import Format, format_of
from assay.documents.formats.plain import as_guess, decoded_text
from assay.documents.pieces import File

# A terminal's code for plain letters. Reading drops it, and no other format starts so.
_PLAIN_START = b"\x1b[m"


class TextPages:
    """They are written as UTF-8. Where the encoding is a guess they keep their bytes, in case it is wrong."""

    def __init__(self, file: File) -> None:
        decoded = decoded_text(file)
        self._texts = decoded.text.split("\f")
        self._guess = decoded.guess
        self._originals = _original_pages(file.content, self._guess, len(self._texts))
        self.count = len(self._texts)

    @classmethod
    def joined(cls, parts: Sequence[tuple[Self, range]]) -> File:
        guess = next((pages._guess for pages, _ in parts if pages._guess), None)
        keeps_bytes = all(pages._fit(guess) for pages, _ in parts)
        chosen = []
        for pages, indexes in parts:
            for index in indexes:
                is_original = keeps_bytes and pages._originals
                chosen.append(pages._originals[index] if is_original else pages._texts[index].encode())
        return text_file(b"\f".join(chosen), guess and (guess if keeps_bytes else "utf-8"))

    def _fit(self, guess: str | None) -> bool:
        """Whether the pages can stand in a file of that encoding with the bytes that they have."""
        if self._guess:
            return self._guess == guess and bool(self._originals)
        return all(text.isascii() for text in self._texts)


def text_file(content: bytes, guess: str | None) -> File:
    """A file that is read as plain text, even if it starts as a mail or a web page does."""
    if not _is_text(content):
        content = _PLAIN_START + content
    return File(content, as_guess(guess) if guess else "utf-8")


def _is_text(content: bytes) -> bool:
    try:
        return format_of(content) is Format.TEXT
    except UnreadableDocument:
        return False


def _original_pages(content: bytes, guess: str | None, count: int) -> list[bytes]:
    """Empty unless the encoding is a guess, and one in which a form feed is a byte by itself."""
    if not guess or "\f".encode(guess) != b"\f":
        return []
    pages = content.split(b"\f")
    return pages if len(pages) == count else []
