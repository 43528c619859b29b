"""Reading off the event loop. Each file gets a process of its own, so a bad one harms no other."""

import asyncio
import signal
from contextlib import suppress
from dataclasses import replace

import msgspec

from assay.documents.document import Document, DrawnPage, DrawPage, PageSource, UnreadableDocument
from assay.documents.forks import Ended, ForkLost, keep_loaded, run_forked
from assay.documents.formats import Format, format_of
from assay.documents.pieces import File
from assay.documents.process import OUT_OF_MEMORY, FileRequest, FileResult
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
        self._reading = Quota(total=usable_cores() + _FOR_OTHER_TENANTS, per_tenant=usable_cores())
        # Apart, so that a reviewer never waits for a long scan.
        self._drawing = Quota(total=_DRAWINGS + _FOR_OTHER_TENANTS, per_tenant=_DRAWINGS)

    async def read(self, file: File, *, for_pictures: bool = False) -> Document:
        """The file's document, or `UnreadableDocument` with the cause.

        `for_pictures` says that a model will see its pages, which then needn't have any text.
        """
        settings = self._settings
        file = replace(
            file,
            usual_charset=settings.legacy_encoding,
            ocr_languages=settings.ocr_languages,
            is_for_pictures=for_pictures,
        )
        if is_short_text(file):
            return await asyncio.to_thread(read_document, file, self._limits)
        async with self._reading.take():
            result = await self._ask(file)
        assert result.document is not None
        return result.document

    async def draw(self, file: File, page: PageSource) -> bytes:
        """A page of the file, as a JPEG."""
        async with self._drawing.take():
            result = await self._ask(file, page)
        assert result.image is not None
        return result.image.jpeg

    def pages_of(self, file: File) -> DrawPage:
        """What draws the file's pages for a model, each only when it is asked for."""

        async def draw(page: PageSource) -> DrawnPage:
            async with self._reading.take():
                result = await self._ask(file, page, PICTURE_SIDE)
            assert result.image is not None
            return result.image

        return draw

    async def _ask(
        self, file: File, page: PageSource | None = None, longest_side: int | None = None
    ) -> FileResult:
        settings = self._settings
        request = FileRequest(
            file, self._limits, settings.read_seconds, settings.read_memory_bytes, page, longest_side
        )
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


async def _in_own_process(request: FileRequest) -> Ended:
    """If the preloaded process dies, that is no fault of the file's, which is tried again."""
    encoded, needs = msgspec.msgpack.encode(request), [module_for(format_of(request.file.content))]
    for _ in range(_TRIES):
        with suppress(ForkLost):
            return await run_forked(encoded, needs)
    raise UnreadableDocument(
        "No process could be started to read the file. See that the machine has memory and processes to "
        "spare, and send the file again."
    )
