"""Reading off the event loop. Each file gets a process of its own, so a bad one harms no other."""

import asyncio
import os
import signal
import sys
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from assay.documents.document import Document, PageSource, UnreadableDocument
from assay.documents.formats import Format, format_of
from assay.documents.pieces import File
from assay.documents.process import OUT_OF_MEMORY, FileRequest, FileResult
from assay.documents.reading import Limits, read_document
from assay.settings import Settings
from assay.sharing.cores import usable_cores
from assay.sharing.quota import Quota

_SHORT_TEXT_BYTES = 2**20
_QUICK_SECONDS = 1
_NICENESS = 5
"""It still gets a quarter of a core that something else wants, so its time limit remains fair."""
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

    async def read(self, file: File) -> Document:
        """The file's document, or `UnreadableDocument` with the cause."""
        settings = self._settings
        file = replace(file, usual_charset=settings.legacy_encoding, ocr_languages=settings.ocr_languages)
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
        return result.image

    async def _ask(self, file: File, page: PageSource | None = None) -> FileResult:
        settings = self._settings
        request = FileRequest(file, self._limits, settings.read_seconds, settings.read_memory_bytes, page)
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "assay.documents.process"),
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,  # A library's complaints may quote the document.
            env=_environment(),
            start_new_session=True,  # Ctrl-C is for the parent, and must not look like a damaged file.
        )
        yielding = asyncio.create_task(_make_way_if_slow(process.pid))
        try:
            output, _ = await process.communicate(msgspec.msgpack.encode(request))
        finally:
            yielding.cancel()
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    process.kill()
                await process.communicate()
        if process.returncode:
            raise self._failure(process.returncode)
        result = await asyncio.to_thread(msgspec.msgpack.decode, output, type=FileResult)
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


async def _make_way_if_slow(pid: int) -> None:
    """Lower a reader's priority once its file proves slow, so that requests and quick files go first."""
    while True:
        await asyncio.sleep(_QUICK_SECONDS)
        try:
            os.setpriority(os.PRIO_PGRP, pid, _NICENESS)
            # Outside a container, Linux first shares the cores between sessions, and a reader has its own.
            await asyncio.to_thread(Path(f"/proc/{pid}/autogroup").write_text, str(_NICENESS))
        except BlockingIOError:  # Only root may do that more than ten times a second.
            continue
        except OSError:
            pass
        return


def _environment() -> dict[str, str]:
    """No secrets, and one thread."""
    kept = ("PATH", "HOME", "LANG", "LC_", "LD_", "DYLD_", "PYTHON", "TMPDIR")
    inherited = {name: value for name, value in os.environ.items() if name.startswith(kept)}
    return inherited | dict.fromkeys(
        ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
    )
