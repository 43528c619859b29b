"""Files made from ranges of pages, whatever their format."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any, NamedTuple, Protocol, Self

from assay.documents.document import UnreadableDocument
from assay.documents.enclosures import can_cut
from assay.documents.formats import Format, format_of
from assay.documents.pieces import File
from assay.documents.reading import blaming

# By name, so that a process loads only the library that its file needs.
_CUTTERS = {Format.PDF: "pdf:PdfPages", Format.IMAGE: "tiff:TiffPages", Format.TEXT: "text:TextPages"}
_PACKAGE = "assay.documents.bundles."

# Each part of a PDF needs its own copy of the fonts and the letterhead that all its pages share. So the parts
# together may be this much larger than the whole: 500 invoices may share half a megabyte.
_MOST_GROWTH_BYTES = 256 * 2**20


class PageRange(NamedTuple):
    """Pages count from 1, as those of the file's document do."""

    file: File
    first: int
    last: int


class Pages(Protocol):
    """An open file of one format."""

    count: int

    @classmethod
    def joined(cls, parts: Sequence[tuple[Self, range]]) -> File:
        """One file with these pages of each, which count from 0."""


def cut(file: File, ranges: Sequence[tuple[int, int]]) -> list[File]:
    """A file for each range. One that takes in every page is the file as it came."""
    kind = _format_of([file])
    room = len(file.content) + _MOST_GROWTH_BYTES
    parts = []
    with blaming(kind):
        pages = _open(file, kind)
        chosen = [_indexes(pages, first, last) for first, last in ranges]
        for indexes in chosen:
            part = file if len(indexes) == pages.count else pages.joined([(pages, indexes)])
            room -= len(part.content)
            if room < 0:
                raise UnreadableDocument(
                    f"The pages share so much, such as fonts or pictures, that {len(ranges):,} files of them "
                    f"would be over {_MOST_GROWTH_BYTES:,} bytes larger than this one. Send fewer at once."
                )
            parts.append(File(part.content, part.charset, name=file.name))
    return parts


def join(ranges: Sequence[PageRange]) -> File:
    """One file with these pages, in this order."""
    kind = _format_of([each.file for each in ranges])
    opened: dict[File, Pages] = {}
    parts = []
    with blaming(kind):
        for file, first, last in ranges:
            if file not in opened:
                opened[file] = _open(file, kind)
            parts.append((opened[file], _indexes(opened[file], first, last)))
        return replace(parts[0][0].joined(parts), name=ranges[0].file.name)


def module_for_cutting(files: Sequence[File]) -> str:
    """The full name of the module that cuts and joins them."""
    return _PACKAGE + _CUTTERS[_format_of(files)].partition(":")[0]


def _format_of(files: Sequence[File]) -> Format:
    if not all(map(can_cut, files)):
        raise UnreadableDocument("Only a PDF, a TIFF or plain text can be cut. Send each document by itself.")
    kinds = {format_of(file.content) for file in files}
    if len(kinds) != 1:
        raise UnreadableDocument("Only pages that were cut from one file can be joined.")
    return kinds.pop()


def _open(file: File, kind: Format) -> Pages:
    opener: Callable[[File], Any] = resolve_name(_PACKAGE + _CUTTERS[kind])
    pages: Pages = opener(file)
    return pages


def _indexes(pages: Pages, first: int, last: int) -> range:
    if not 1 <= first <= last <= pages.count:
        raise UnreadableDocument(f"The file has no pages {first} to {last}: its last is {pages.count}.")
    return range(first - 1, last)
