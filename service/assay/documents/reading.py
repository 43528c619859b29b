"""A file to a document, in this process. `FileReader` does the same within limits of time and memory."""

import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice
from pkgutil import resolve_name
from typing import Any, assert_never

import msgspec

from assay.documents.document import (
    PAGE_BREAK,
    Document,
    DrawnPage,
    Page,
    PageSource,
    UnreadableDocument,
    pack,
)
from assay.documents.formats import Format, format_of
from assay.documents.formats.overrides import in_shown_order
from assay.documents.layout import LaidPage, typeset
from assay.documents.pieces import (
    Attachment,
    File,
    PageCount,
    Piece,
    PrintedPage,
    TextBlock,
    Unread,
    require_extra,
)
from assay.documents.tables import Table, TableRecorder, moved
from assay.extras import EXTRAS

# By name, so that a process loads only the libraries that its file needs.
_READERS = {
    Format.PDF: "pdf:read_pdf",
    Format.IMAGE: "images:read_image",
    Format.OFFICE: "office:read_office",
    Format.COMPOUND: "compound:read_compound",
    Format.RTF: "office.rtf:read_rtf",
    Format.HTML: "html:read_html",
    Format.MAIL: "mail:read_mail",
    Format.WINMAIL: "mail.tnef:read_tnef",
    Format.TEXT: "plain:read_plain",
}
# Their readers can't even be imported without the `office` extra.
_OFFICE_ONLY = {
    Format.COMPOUND: "an Outlook message or an old Excel workbook",
    Format.RTF: "an RTF document",
    Format.WINMAIL: "Outlook's winmail.dat",
}
_PACKAGE = "assay.documents.formats."
_EXTRA = re.compile(rf"`({'|'.join(EXTRAS)})` extra")
MAX_DEPTH = 8
_MAX_UNREAD = 20
_THUMBNAIL_SIDE = 360


@dataclass(frozen=True, kw_only=True)
class Limits:
    pages: int = sys.maxsize
    characters: int = sys.maxsize


class _TooLong(UnreadableDocument):
    """It ends the whole reading, where any other fault ends only an attachment's."""


def read_document(
    file: File | bytes, limits: Limits | None = None, on_scan: Callable[[], object] = lambda: None
) -> Document:
    """The text of a file. `on_scan` is called after each page that OCR has read."""
    file = File(file) if isinstance(file, bytes) else file
    assembler = _Assembler(limits or Limits(), on_scan)
    assembler.add(file, _pieces(file, is_inline=False))
    return assembler.document(are_pages_enough=file.is_for_pictures)


def document_of_scans(recognised: Iterable[bytes]) -> Document:
    """What a file with only these pages reads as, from each one's `Page.recognised`. It takes no OCR."""
    pages = (msgspec.msgpack.decode(each, type=PrintedPage) for each in recognised)
    assembler = _Assembler(Limits(), on_scan=lambda: None)
    assembler.add(File(b""), (replace(page, index=index) for index, page in enumerate(pages)))
    return assembler.document(are_pages_enough=True)


def draw_page(file: File, source: PageSource, longest_side: int | None = None) -> DrawnPage:
    """A page, turned as it was read, so that its boxes fit it. A larger one is shrunk to `longest_side`."""
    return _drawn(file, source, longest_side)


def draw_thumbnail(file: File, source: PageSource) -> DrawnPage:
    """A small picture of a page, for which the page is never drawn at its full size."""
    # Twice the size, and then shrunk, so that thin strokes turn grey and don't vanish.
    return _drawn(file, source, _THUMBNAIL_SIDE, enough=2 * _THUMBNAIL_SIDE)


def _drawn(file: File, source: PageSource, longest_side: int | None, enough: int | None = None) -> DrawnPage:
    is_inline = False
    for wanted in source.attachments:
        attachments = (piece for piece in _pieces(file, is_inline) if isinstance(piece, Attachment))
        attachment = next(islice(attachments, wanted, None))
        file, is_inline = attachment.file, attachment.is_inline
    draw = _function("pdf:draw_pdf" if format_of(file.content) is Format.PDF else "images:draw_image")
    image = draw(file, source.index, enough).rotate(source.turn, expand=True)
    if longest_side:
        image.thumbnail((longest_side, longest_side))
    drawn = io.BytesIO()
    image.save(drawn, "JPEG", quality=85)
    return DrawnPage(drawn.getvalue(), *image.size)


def extras_named_in(reason: str) -> list[str]:
    """The extras for want of which a file, or a part of one, was not read."""
    return list(dict.fromkeys(_EXTRA.findall(reason)))


def module_for(kind: Format) -> str:
    """The full name of the module that reads a format."""
    return _PACKAGE + _READERS[kind].partition(":")[0]


class _Assembler:
    """Joins the pieces of a file, and of its attachments, into one document."""

    def __init__(self, limits: Limits, on_scan: Callable[[], object]) -> None:
        self._limits = limits
        self._on_scan = on_scan
        self._parts: list[str] = []
        self._length = 0
        self._pages: list[Page] = []
        self._text_tables: list[Table] = []
        self._page_tables = TableRecorder()  # These go on from one page to the next.
        self._unread: list[str] = []
        self._small_unread: list[str] = []
        self._guess: str | None = None
        self._is_on_page = False
        self._is_page_whole = self._is_file_whole = True

    def add(self, file: File, pieces: Iterable[Piece], path: tuple[int, ...] = (), context: str = "") -> None:
        attachments = 0
        for piece in typeset(pieces):
            match piece:
                case TextBlock():
                    self._add_text(piece)
                case LaidPage():
                    self._add_page(piece, path)
                case Attachment():
                    enclosed = replace(
                        piece.file, ocr_languages=file.ocr_languages, is_for_pictures=file.is_for_pictures
                    )
                    self._add_attachment(replace(piece, file=enclosed), (*path, attachments))
                    attachments += 1
                case PageCount():
                    self._require_room(len(self._pages) + piece.pages)
                case Unread():
                    (self._small_unread if piece.is_small else self._unread).append(context + piece.reason)
                    self._is_page_whole = False
                    self._is_file_whole &= not piece.is_of_whole_file
                case _:
                    assert_never(piece)

    def document(self, *, are_pages_enough: bool) -> Document:
        text, unread, small = "".join(self._parts), _listed(self._unread), _listed(self._small_unread)
        if not text.strip() and not (are_pages_enough and self._pages):
            blank = "No text was found on the file's pages." if self._pages else "The document is empty."
            # The first reason, unless a later one names an extra.
            reasons = sorted(unread + small, key=lambda reason: not extras_named_in(reason))
            raise UnreadableDocument(next(iter(reasons), blank))
        tables = sorted([*self._text_tables, *self._page_tables.finish()], key=lambda table: table.start)
        pages = self._pages if self._is_file_whole else [replace(page, context=None) for page in self._pages]
        return Document(text, tuple(pages), unread, self._guess, tuple(tables), small)

    def _add_text(self, piece: TextBlock) -> None:
        if piece.text.strip():
            start = self._write(in_shown_order(piece.text), is_page=False)
            self._text_tables += (table.moved(start) for table in piece.tables)
            self._guess = self._guess or piece.guessed_encoding

    def _add_page(self, layout: LaidPage, path: tuple[int, ...]) -> None:
        printed = layout.printed
        start = self._write(layout.text, is_page=True)
        for row in layout.rows:
            if row.opens_table:
                self._page_tables.end_table()
            self._page_tables.add_row(moved(row.extent, start), row.cell_count)
        page = Page(
            number=len(self._pages) + 1,
            start=start,
            end=self._length,
            source=PageSource(attachments=path, index=printed.index, turn=printed.turn),
            aspect=printed.width / printed.height,
            words=pack(layout.words),
            columns=layout.columns,
            context=layout.context if self._is_page_whole else None,
            recognised=_packed(printed) if printed.is_scanned else None,
        )
        self._is_page_whole = True
        self._pages.append(page)
        if printed.is_scanned:
            self._on_scan()

    def _add_attachment(self, attachment: Attachment, path: tuple[int, ...]) -> None:
        name = " ".join(attachment.name.split())[:200]
        context = f"{'Picture' if attachment.is_inline else 'Attachment'} “{name}”: "
        try:
            if len(path) > MAX_DEPTH:
                raise UnreadableDocument("It lies too deep among attachments. Send it by itself.")
            if not attachment.is_inline:
                self._write(f"Attachment: {name}", is_page=False)
            self.add(attachment.file, _pieces(attachment.file, attachment.is_inline), path, context)
        except _TooLong:
            raise
        except UnreadableDocument as error:
            self._unread.append(f"{context}{error}")

    def _write(self, text: str, *, is_page: bool) -> int:
        """Gives the offset at which the text starts."""
        length = len(text)
        if self._parts:
            text = (PAGE_BREAK if is_page or self._is_on_page else "\n\n") + text
        self._parts.append(text)
        self._length += len(text)
        self._is_on_page = is_page
        if self._length > (limit := self._limits.characters):
            raise _TooLong(f"The text is over {limit:,} characters. Split it, or raise ASSAY_MAX_BODY_BYTES.")
        return self._length - length

    def _require_room(self, pages: int) -> None:
        if pages > (limit := self._limits.pages):
            raise _TooLong(f"The file has over {limit:,} pages. Split it, or raise ASSAY_MAX_PAGES.")


def _packed(page: PrintedPage) -> bytes:
    """Some of its numbers are NumPy's."""
    return msgspec.msgpack.encode(page, enc_hook=lambda number: number.item())


def _listed(reasons: list[str]) -> tuple[str, ...]:
    """Each once, and the first few only."""
    reasons = list(dict.fromkeys(reasons))
    if len(reasons) > _MAX_UNREAD:
        rest = reasons[_MAX_UNREAD:]
        needs = "".join(f" Some need the `{extra}` extra." for extra in extras_named_in(" ".join(rest)))
        reasons[_MAX_UNREAD:] = [f"{len(rest)} more parts were not read.{needs}"]
    return tuple(reasons)


def _pieces(file: File, is_inline: bool) -> Iterator[Piece]:
    if is_inline:
        yield from _pieces_of_picture(file)
        return
    kind = format_of(file.content)
    if kind in _OFFICE_ONLY:
        require_extra("office", _OFFICE_ONLY[kind])
    read = _function(_READERS[kind])
    with blaming(kind):
        yield from read(file)


def _pieces_of_picture(picture: File) -> Iterator[Piece]:
    """One among text. Whatever is no image or PDF is taken for a drawing, such as SVG or EMF."""
    kind = None
    with suppress(UnreadableDocument):  # Office compresses some drawings.
        kind = format_of(picture.content)
    with blaming(Format.IMAGE):
        if kind is Format.IMAGE:
            if not _function("images:is_decoration")(picture):
                yield from _function("images:read_inline")(picture)
        elif kind is Format.PDF:
            yield from _function(_READERS[kind])(picture)
        elif picture.content:
            yield from _function("drawings:read_drawing")(picture)


@contextmanager
def blaming(kind: Format) -> Iterator[None]:
    # Given a damaged file, the libraries raise anything from KeyError to zlib.error.
    try:
        yield
    except (UnreadableDocument, MemoryError, ImportError):
        raise
    except RecursionError as error:
        raise UnreadableDocument(f"The {kind} is nested too deeply. Print it to a PDF.") from error
    except Exception as error:
        raise UnreadableDocument(f"The {kind} is damaged or cut short. Save or download it again.") from error


def _function(name: str) -> Callable[..., Any]:
    function: Callable[..., Any] = resolve_name(_PACKAGE + name)
    return function
