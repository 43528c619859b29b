"""A document is text, with its tables and the page and position of each word, where the file has them.

Offsets count Unicode code points. A tab divides the cells of a row, and `PAGE_BREAK` the pages.
"""

import struct
from bisect import bisect_left, bisect_right
from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from math import hypot
from typing import NamedTuple, TypeAlias

from assay.documents.lines import Extent
from assay.documents.tables import Table, excerpt_tables, moved
from assay.errors import AssayError

PAGE_BREAK = "\n\f"
SCALE = 10_000
"""A word's edges are counted in this many parts of its page's width and height."""

_PACKED_WORD = struct.Struct("<3I4H?")  # It is stored so too.


class UnreadableDocument(AssayError):
    """The file holds no text that Assay can read."""


@dataclass(frozen=True)
class Box:
    """A rectangle on a page. Its edges are fractions of the page's size, from the top left corner."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, order=True)
class Span:
    start: int
    end: int
    text: str
    page: int | None = field(default=None, compare=False)
    boxes: tuple[Box, ...] = field(default=(), compare=False)
    """One for each cell or line that the span touches."""


class Word(NamedTuple):
    start: int  # From the start of its page.
    end: int
    cell: int  # Shared by the words that stand together on one line.
    left: int
    top: int
    right: int
    bottom: int
    is_doubtful: bool  # OCR was not sure of it, or it is partly hidden.


@dataclass(frozen=True, kw_only=True)
class PageSource:
    """Where a page is in its file, so that it can be drawn."""

    attachments: tuple[int, ...] = ()
    """Which attachment holds it, and which within that one."""
    index: int = 0
    turn: int = 0
    """The degrees, anticlockwise, by which a scan was turned to stand upright."""


class PageContext(NamedTuple):
    """How many pages on each side had a say in a page's text, as when a table goes on from the last."""

    before: int
    after: int


class DrawnPage(NamedTuple):
    jpeg: bytes
    width: int
    height: int


DrawPage: TypeAlias = Callable[[PageSource], Awaitable[DrawnPage]]
"""Draws a page of one file, or raises `UnreadableDocument`."""


@dataclass(frozen=True, kw_only=True)
class Page:
    number: int
    start: int
    end: int
    source: PageSource
    aspect: float = 1
    """Its width over its height."""
    words: bytes
    """Packed, because a thousand pages hold half a million."""
    columns: tuple[tuple[Extent, ...], ...] = ()
    """Cells that stand directly under one another while the text has others between them."""
    context: PageContext | None = field(default=None, compare=False)
    """Known when the file has just been read, if none of the page is missing. It isn't stored."""
    recognised: bytes | None = field(default=None, compare=False, repr=False)
    """A scan's words before they were laid out, as a packed `PrintedPage`. It isn't stored either."""

    def words_between(self, start: int, end: int) -> Iterator[Word]:
        """The words that overlap these offsets of the document."""
        indexes = range(len(self.words) // _PACKED_WORD.size)
        first = bisect_right(indexes, start - self.start, key=lambda index: self._word(index).end)
        last = bisect_left(indexes, end - self.start, key=lambda index: self._word(index).start)
        return map(self._word, indexes[first:last])

    def words_touching(self, area: Box) -> list[Word]:
        left, top, right, bottom = (edge * SCALE for edge in (area.left, area.top, area.right, area.bottom))
        touched = []
        for word in self.words_between(self.start, self.end):
            # Boxes stand taller than their letters, so a graze of the next line doesn't count.
            margin = (word.bottom - word.top) / 5
            is_level = top <= word.bottom - margin and word.top + margin <= bottom
            if is_level and left <= word.right and word.left <= right:
                touched.append(word)
        return touched

    def word_near(self, area: Box, slack: float) -> list[Word]:
        """The nearest word, or none if it is further away than this fraction of the page's width."""

        def distance(word: Word) -> float:
            across = max(word.left / SCALE - area.right, area.left - word.right / SCALE, 0)
            down = max(word.top / SCALE - area.bottom, area.top - word.bottom / SCALE, 0)
            return hypot(across, down / self.aspect)

        nearest = min(self.words_between(self.start, self.end), key=distance, default=None)
        return [nearest] if nearest and distance(nearest) < slack else []

    def clipped(self, start: int, end: int, *, shift: int) -> "Page":
        """The part between these offsets of the document, moved along it by `shift`."""
        start, end = max(start, self.start), min(end, self.end)
        cut, length = start - self.start, end - start
        words = []
        for word in self.words_between(start, end):
            words.append(word._replace(start=max(word.start - cut, 0), end=word.end - cut))
        columns = []
        for column in self.columns:
            cells = tuple(moved(cell, -cut) for cell in column if cut <= cell[0] and cell[1] <= cut + length)
            if len(cells) > 1:
                columns.append(cells)
        return replace(self, start=start + shift, end=end + shift, words=pack(words), columns=tuple(columns))

    def _word(self, index: int) -> Word:
        return Word._make(_PACKED_WORD.unpack_from(self.words, index * _PACKED_WORD.size))


@dataclass(frozen=True)
class Document:
    text: str
    pages: tuple[Page, ...] = ()
    unread: tuple[str, ...] = ()
    """A sentence for each part of the file that is missing from the text."""
    guessed_encoding: str | None = None
    tables: tuple[Table, ...] = ()
    """Those that the file's format knows of, with a heading where it marks one. `Index.tables` has all."""
    small_unread: tuple[str, ...] = ()
    """As `unread`, for parts as small as a logo. They matter only if a record leaves something unstated."""

    def excerpt(self, extents: Iterable[Extent]) -> "Document":
        """These stretches, joined, with their positions and tables, but not what holds of the whole file."""
        extents = list(extents)
        texts: list[str] = []
        pages: list[Page] = []
        length = 0
        for start, end in extents:
            pages += (
                page.clipped(start, end, shift=length - start) for page in self.pages_between(start, end)
            )
            texts.append(self.text[start:end])
            length += len(texts[-1])
        return Document("".join(texts), tuple(pages), tables=excerpt_tables(self.tables, extents))

    def locate(self, span: Span) -> Span:
        """The span with its page and boxes, if it lies on a page."""
        boxes = []
        for page in self.pages_between(span.start, span.end):
            for _, words in groupby(page.words_between(span.start, span.end), key=lambda word: word.cell):
                boxes.append(_box(page.number, list(words)))
        return replace(span, page=boxes[0].page, boxes=tuple(boxes)) if boxes else span

    def span_in(self, area: Box, slack: float = 0) -> Span | None:
        """From the first word that an area touches to the last, with the text of the touched words only.

        Lines are joined, as a wrapped value's are. If it touches none, the nearest word counts, up to `slack`
        away, which is a fraction of the page's width.
        """
        page = next((page for page in self.pages if page.number == area.page), None)
        if page is None or not (words := page.words_touching(area) or page.word_near(area, slack)):
            return None
        parts: list[str] = []
        end = words[0].start
        for word in words:
            parts += (" " * (word.start != end), self.text[page.start + word.start : page.start + word.end])
            end = word.end
        return Span(page.start + words[0].start, page.start + end, "".join(parts), page.number)

    def is_doubtful(self, span: Span) -> bool:
        """Whether OCR was unsure of a word in the span, or a word is partly hidden."""
        pages = self.pages_between(span.start, span.end)
        return any(word.is_doubtful for page in pages for word in page.words_between(span.start, span.end))

    def columns(self) -> Iterator[list[Span]]:
        """Cells as they are read downwards, which is how a value that wraps in its cell is read."""
        for page in self.pages:
            for column in page.columns:
                cells = ((page.start + start, page.start + end) for start, end in column)
                yield [Span(a, b, self.text[a:b]) for a, b in cells]

    def pages_between(self, start: int, end: int) -> tuple[Page, ...]:
        """Those that overlap these offsets."""
        first = bisect_right(self.pages, start, key=lambda page: page.end)
        return self.pages[first : bisect_left(self.pages, end, key=lambda page: page.start)]


def pack(words: Iterable[Word]) -> bytes:
    return b"".join(_PACKED_WORD.pack(*word) for word in words)


def _box(page: int, words: list[Word]) -> Box:
    return Box(
        page,
        left=min(word.left for word in words) / SCALE,
        top=min(word.top for word in words) / SCALE,
        right=max(word.right for word in words) / SCALE,
        bottom=max(word.bottom for word in words) / SCALE,
    )
