"""Drawings among text: SVG, and Windows' EMF and WMF. They aren't drawn, so OCR can't read them."""

import re
from collections.abc import Iterator

from assay.documents.pieces import File, Piece, TextBlock, Unread

_SMALL_BYTES = 20_000
"""A drawing's size on the page is unknown, so one of fewer bytes is taken for a logo."""

_SVG = re.compile(rb"<svg[\s>]")


def read_drawing(file: File) -> Iterator[Piece]:
    """An SVG's text, where it is kept as text. Any other drawing is said to be unread."""
    if not _SVG.search(file.content, 0, 4096):
        yield unread_drawing(len(file.content))
        return
    from assay.documents.formats.html import read_html

    pieces = list(read_html(file))
    is_blank = all(isinstance(piece, TextBlock) and not piece.text for piece in pieces)
    yield from [unread_drawing(len(file.content))] if is_blank and b"<path" in file.content else pieces


def unread_drawing(size_bytes: int) -> Unread:
    reason = "A drawing, which may hold words, wasn't read. Save the file as a PDF."
    return Unread(reason, is_small=size_bytes < _SMALL_BYTES)
