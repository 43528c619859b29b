"""What a mail gives besides the pieces of any file. Reading joins it all, and a bundle takes it apart."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias
from urllib.parse import unquote

from assay.documents.pieces import File, Piece, Unread

_CONTENT_ID = re.compile(rb"cid:[^\s\"'<>()\\\]}]+")


@dataclass(frozen=True)
class Insert:
    """A forwarded mail, or a text file, that is shown within the body."""

    name: str | None
    pieces: Iterable["MailPiece"]
    file: File | None = None
    """Its bytes, where the mail has them as a file."""


@dataclass(frozen=True, kw_only=True)
class Absent(Unread):
    """An attachment that the mail names, and holds no file for."""

    name: str


MailPiece: TypeAlias = Piece | Insert


def joined(pieces: Iterable[MailPiece]) -> Iterator[Piece]:
    for piece in pieces:
        if isinstance(piece, Insert):
            yield from joined(piece.pieces)
        else:
            yield piece


def placed_in(body: bytes) -> set[str]:
    """The addresses of the parts that a body in HTML or RTF refers to, such as `cid:logo`."""
    return {unquote(address) for address in _CONTENT_ID.findall(body)}
