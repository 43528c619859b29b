"""A mail's attachments as documents, after its headers and body as a cover note."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import assert_never

from assay.documents.bundles.text import text_file
from assay.documents.document import UnreadableDocument
from assay.documents.enclosures import Enclosure
from assay.documents.formats import Format, format_of, may_be_mail
from assay.documents.formats.drawings import unread_drawing
from assay.documents.formats.images import size_of
from assay.documents.formats.mail import is_saved_page, open_mail
from assay.documents.formats.mail.parts import Absent, Insert, MailPiece
from assay.documents.pieces import Attachment, File, PageCount, PrintedPage, TextBlock, Unread, require_extra
from assay.documents.reading import MAX_DEPTH, Limits, blaming

# In pixels. The smallest size in which a phone sends a photo is 240 by 320.
_NARROWEST_PHOTO = 200
# A picture that the body places is a logo if it fits in this square, or a banner if it is low and wide.
# Anything larger is kept: a logo that is taken for a document costs a look, and a lost receipt costs more.
_LOGO_SIDE = 450
_BANNER_HEIGHT = 300
_BANNER_ASPECT = 2.5
_SIGNED_CONTENT = "smime.p7m"


class _Incomplete(Exception):
    """Some of the mail can't be read, and can't be made a file either. So it must stay whole."""


class _TooMany(UnreadableDocument):
    """It ends the whole unpacking, where any other fault leaves only an attachment as it is."""


@dataclass
class _Contents:
    texts: list[TextBlock] = field(default_factory=list)
    enclosures: list[Enclosure] = field(default_factory=list)

    def note(self, name: str | None = None) -> list[Enclosure]:
        """The headers and the body, unless they are blank."""
        blocks = [block for block in self.texts if block.text.strip()]
        if not blocks:
            return []
        is_guess = any(block.guessed_encoding for block in blocks)
        text = "\n\n".join(block.text for block in blocks)
        file = text_file(text.encode(errors="replace"), "utf-8" if is_guess else None)
        return [Enclosure(replace(file, name=name), is_cover_note=bool(self.enclosures))]


def unpack(file: File, limits: Limits) -> list[Enclosure]:
    """Empty for a file that stays whole: it has no attachments, or a part of it would be lost."""
    return _Unpacker(limits, file.usual_charset).unpack(file, depth=0)


class _Unpacker:
    def __init__(self, limits: Limits, usual_charset: str | None) -> None:
        self._limits = limits
        self._usual_charset = usual_charset

    def unpack(self, file: File, depth: int) -> list[Enclosure]:
        contents = _Contents()
        try:
            self._open(file, contents, depth)
        except _Incomplete:
            return []
        if not contents.enclosures:
            return []
        return self._within_limit([*contents.note(), *contents.enclosures])

    def _open(self, file: File, contents: _Contents, depth: int) -> None:
        with blaming(format_of(file.content)), suppress(_Incomplete):
            self._add(_pieces_of(replace(file, usual_charset=self._usual_charset)), contents, depth)
            return
        raise _Incomplete

    def _add(self, pieces: Iterable[MailPiece], contents: _Contents, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise _Incomplete
        for piece in pieces:
            match piece:
                case TextBlock():
                    contents.texts.append(piece)
                case Attachment():
                    if not (piece.is_inline and _is_logo(piece)):
                        self._add_file(replace(piece.file, name=piece.name), contents, depth)
                case Insert(file=File() as file):
                    self._add_file(replace(file, name=piece.name), contents, depth)
                case Insert():
                    forwarded = _Contents()
                    self._add(piece.pieces, forwarded, depth + 1)
                    contents.enclosures += [*forwarded.note(piece.name), *forwarded.enclosures]
                case Absent():
                    contents.enclosures.append(Enclosure(File(b"", name=piece.name), fault=piece.reason))
                case Unread():
                    if not piece.is_small:
                        raise _Incomplete
                case PrintedPage() | PageCount():  # Only an attachment has pages.
                    raise _Incomplete
                case _:
                    assert_never(piece)
            self._within_limit(contents.enclosures)

    def _add_file(self, file: File, contents: _Contents, depth: int) -> None:
        """A mail is opened in turn. If that fails it is kept as it is, and reading will say why."""
        enclosures = [Enclosure(File(file.content, file.charset, name=file.name))]
        try:
            if _is_wrapping(file):
                inner = _Contents()
                self._open(file, inner, depth + 1)
                contents.texts += inner.texts
                enclosures = inner.enclosures
            elif may_be_mail(file.content):
                enclosures = self.unpack(file, depth + 1) or enclosures
        except _TooMany:
            raise
        except (UnreadableDocument, _Incomplete):
            pass
        contents.enclosures += enclosures

    def _within_limit(self, enclosures: list[Enclosure]) -> list[Enclosure]:
        if len(enclosures) > (limit := self._limits.pages):
            raise _TooMany(
                f"The mail has over {limit:,} parts. Send fewer at once, or raise ASSAY_MAX_PAGES."
            )
        return enclosures


def _pieces_of(file: File) -> Iterator[MailPiece]:
    kind = format_of(file.content)
    if kind is Format.MAIL:
        if is_saved_page(file):
            raise _Incomplete
        yield from open_mail(file)
        return
    require_extra("office", "an Outlook message")
    from assay.documents.formats.mail.msg import open_msg
    from assay.documents.formats.mail.tnef import open_tnef

    yield from open_tnef(file) if kind is Format.WINMAIL else open_msg(file)


def _is_wrapping(file: File) -> bool:
    """Whether it holds the mail's own body and attachments: winmail.dat, or what Outlook has signed."""
    kind = format_of(file.content)
    return kind is Format.WINMAIL or (kind is Format.MAIL and file.name == _SIGNED_CONTENT)


def _is_logo(picture: Attachment) -> bool:
    """Or a signature, an icon or a banner. What can't be opened is kept, so that its reading fails."""
    try:
        kind = format_of(picture.file.content)
    except UnreadableDocument:  # Office compresses some drawings.
        kind = None
    if kind is not Format.IMAGE:
        return kind is not Format.PDF and unread_drawing(len(picture.file.content)).is_small
    try:
        with blaming(kind):
            width, height = size_of(picture.file)
    except UnreadableDocument:
        return False
    if min(width, height) < _NARROWEST_PHOTO:
        return True
    is_banner = height <= _BANNER_HEIGHT and width >= _BANNER_ASPECT * height
    return picture.is_placed and (is_banner or max(width, height) <= _LOGO_SIDE)
