"""Reading off the event loop. Each file gets a process of its own, so a bad one harms no other."""

import asyncio
import signal
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import msgspec

from assay.documents.bundles.cutting import PageRange, module_for_cutting
from assay.documents.document import Document, DrawnPage, DrawPage, PageSource, UnreadableDocument
from assay.documents.enclosures import Enclosure
from assay.documents.forks import Ended, ForkLost, keep_loaded, run_forked
from assay.documents.formats import Format, format_of, may_be_mail
from assay.documents.pieces import File
from assay.documents.process import (
    OUT_OF_MEMORY,
    Cut,
    Draw,
    DrawThumbnail,
    FileJob,
    FileRequest,
    FileResult,
    Join,
    Read,
    Unpack,
)
from assay.documents.reading import Limits, module_for, read_document
from assay.settings import Settings
from assay.sharing.cores import usable_cores
from assay.sharing.quota import Quota

PICTURE_SIDE = 1536
"""The longest side of a page that a model is shown, in pixels. That is 130 dpi for A4, where 8-point print is
still 14 pixels high. The tokens that a picture takes grow with the square of this."""

_SHORT_TEXT_BYTES = 2**20
_TRIES = 2
_DRAWINGS = 2
_FOR_OTHER_TENANTS = 2


class FileReader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._limits = Limits(pages=settings.max_pages, characters=settings.max_body_bytes)
        # One tenant's slow files may keep every core busy, and another's file still starts at once.
        self._reading = Quota(
            total=usable_cores() + _FOR_OTHER_TENANTS, per_tenant=usable_cores(), name="reading"
        )
        # Apart, so that a reviewer never waits for a long scan.
        self._drawing = Quota(total=_DRAWINGS + _FOR_OTHER_TENANTS, per_tenant=_DRAWINGS, name="drawing")

    async def read(self, file: File, *, for_pictures: bool = False) -> Document:
        """The file's document, or `UnreadableDocument` with the cause.

        `for_pictures` says that a model will see its pages, which then needn't have any text.
        """
        file = replace(self._with_settings(file), is_for_pictures=for_pictures)
        if is_short_text(file):
            return await asyncio.to_thread(read_document, file, self._limits)
        async with self._reading.take():
            result = await self._ask(Read(file))
        assert result.document is not None
        return result.document

    async def draw(self, file: File, page: PageSource) -> bytes:
        """A page of the file, as a JPEG."""
        return (await self._drawn(Draw(file, page), self._drawing)).jpeg

    async def thumbnail(self, file: File, page: PageSource) -> bytes:
        """A page of the file, as a small JPEG."""
        return (await self._drawn(DrawThumbnail(file, page), self._drawing)).jpeg

    def pages_of(self, file: File) -> DrawPage:
        """What draws the file's pages for a model, each only when it is asked for."""

        async def draw(page: PageSource) -> DrawnPage:
            return await self._drawn(Draw(file, page, PICTURE_SIDE), self._reading)

        return draw

    async def unpack(self, file: File) -> list[Enclosure]:
        """A mail's cover note and attachments. Any other file is its own only enclosure.

        So is a mail with no attachments, and one that is cut short or partly encrypted. Reading that says
        what is missing.
        """
        if not may_be_mail(file.content):
            return [Enclosure(file)]
        async with self._reading.take():
            result = await self._ask(Unpack(self._with_settings(file)))
        return list(result.enclosures) or [Enclosure(file)]

    async def cut(self, file: File, ranges: Sequence[tuple[int, int]]) -> list[File]:
        """A file for each range: its first and last page, counted from 1 as in the file's document."""
        async with self._reading.take():
            result = await self._ask(Cut(self._with_settings(file), list(ranges)))
        return list(result.files)

    async def join(self, pieces: Sequence[tuple[File, int, int]]) -> File:
        """One file from pages of several that were cut from one. Each counts its own pages from 1."""
        ranges = [PageRange(self._with_settings(file), first, last) for file, first, last in pieces]
        async with self._reading.take():
            result = await self._ask(Join(ranges))
        return result.files[0]

    async def _drawn(self, job: Draw | DrawThumbnail, turns: Quota) -> DrawnPage:
        async with turns.take():
            result = await self._ask(job)
        assert result.image is not None
        return result.image

    def _with_settings(self, file: File) -> File:
        settings = self._settings
        return replace(file, usual_charset=settings.legacy_encoding, ocr_languages=settings.ocr_languages)

    async def _ask(self, job: FileJob) -> FileResult:
        settings = self._settings
        request = FileRequest(job, self._limits, settings.read_seconds, settings.read_memory_bytes)
        ended = await _in_own_process(request)
        if ended.status:
            raise self._failure(ended.status)
        result = await asyncio.to_thread(msgspec.msgpack.decode, ended.output, type=FileResult)
        keep_loaded(result.loaded)
        if result.refusal:
            raise UnreadableDocument(result.refusal)
        return result

    def _failure(self, status: int) -> UnreadableDocument:
        if status == -signal.SIGALRM:
            limit = f"{self._settings.read_seconds:g} seconds"
            return UnreadableDocument(
                f"Reading took over {limit}. Split the file, or raise ASSAY_READ_SECONDS."
            )
        memory = f"needs over {self._settings.read_memory_bytes:,} bytes of memory"
        # Native code that is refused memory aborts, as it may over a damaged file.
        cause = (
            memory
            if status == OUT_OF_MEMORY
            else f"stopped its reader (status {status}): it is damaged, or {memory}"
        )
        return UnreadableDocument(f"The file {cause}. Split it, or raise ASSAY_READ_MEMORY_BYTES.")


def is_short_text(file: File) -> bool:
    """Whether it is read sooner than a process starts. A format that is refused by name raises."""
    return format_of(file.content) is Format.TEXT and len(file.content) <= _SHORT_TEXT_BYTES


def _module_for(job: FileJob) -> str:
    if isinstance(job, Join):
        return module_for_cutting([each.file for each in job.ranges])
    return module_for_cutting([job.file]) if isinstance(job, Cut) else module_for(format_of(job.file.content))


async def _in_own_process(request: FileRequest) -> Ended:
    """If the preloaded process dies, that is no fault of the file's, which is tried again."""
    encoded, needs = msgspec.msgpack.encode(request), [_module_for(request.job)]
    for _ in range(_TRIES):
        with suppress(ForkLost):
            return await run_forked(encoded, needs)
    raise UnreadableDocument(
        "No process could be started to read the file. See that the machine has memory and processes to "
        "spare, and send the file again."
    )
