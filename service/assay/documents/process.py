"""The process that reads, draws or cuts one file: a request comes on a socket, and a result goes back.

It sets its own limits, which the kernel enforces even inside a library's native code.
"""

import os
import resource
import signal
import socket
import struct
import sys
from collections.abc import Callable, Container
from pathlib import Path
from typing import TypeAlias, assert_never

import msgspec

from assay.documents.bundles.cutting import PageRange, cut, join
from assay.documents.document import Document, DrawnPage, PageSource, UnreadableDocument
from assay.documents.enclosures import Enclosure
from assay.documents.pieces import File
from assay.documents.reading import Limits, draw_page, draw_thumbnail, read_document

OUT_OF_MEMORY = 3
"""An exit status."""
PID = struct.Struct("i")
"""What the process says first."""

# Libraries that load their models or fonts only when first used, and the functions that make them.
MODEL_LOADERS = {
    "onnxruntime": "assay.documents.formats.pictures:preload",
    "chardet": "assay.documents.formats.plain:preload",
    "pypdfium2": "assay.documents.rehearsal:rehearse",
}


class Read(msgspec.Struct, tag=True):
    file: File


class Draw(msgspec.Struct, tag=True):
    file: File
    page: PageSource
    longest_side: int | None = None


class DrawThumbnail(msgspec.Struct, tag=True):
    file: File
    page: PageSource


class Unpack(msgspec.Struct, tag=True):
    file: File


class Cut(msgspec.Struct, tag=True):
    file: File
    ranges: list[tuple[int, int]]


class Join(msgspec.Struct, tag=True):
    ranges: list[PageRange]


FileJob: TypeAlias = Read | Draw | DrawThumbnail | Unpack | Cut | Join


class FileRequest(msgspec.Struct):
    job: FileJob
    limits: Limits
    seconds: float
    memory_bytes: int


class FileResult(msgspec.Struct):
    document: Document | None = None
    image: DrawnPage | None = None
    enclosures: tuple[Enclosure, ...] = ()
    files: tuple[File, ...] = ()
    refusal: str | None = None
    loaded: tuple[str, ...] = ()
    """Modules that the file needed, and functions that load the models it needed, by their full names."""


def answer(channel: socket.socket) -> None:
    parent, preloaded = os.getppid(), sys.modules.copy()
    preloaded_bytes = _data_bytes() if sys.platform == "linux" else None
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A dump would be a copy that erasure never reaches.
    channel.sendall(PID.pack(os.getpid()))
    with channel.makefile("rb") as incoming:
        request = msgspec.msgpack.decode(incoming.read(), type=FileRequest)

    def restart_clock() -> None:
        if os.getppid() != parent:
            sys.exit()
        signal.setitimer(signal.ITIMER_REAL, request.seconds)

    if preloaded_bytes is not None:
        # A file has the same room whatever earlier files have had loaded.
        wanted = preloaded_bytes + request.memory_bytes
        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (wanted if ceiling < 0 else min(wanted, ceiling), ceiling))
    restart_clock()
    try:
        result = _do(request.job, request.limits, restart_clock)
    except UnreadableDocument as error:
        result = FileResult(refusal=str(error))
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    result.loaded = _loaded_since(preloaded)
    channel.sendall(msgspec.msgpack.encode(result))


def _do(job: FileJob, limits: Limits, restart_clock: Callable[[], None]) -> FileResult:
    match job:
        case Read():
            return FileResult(document=read_document(job.file, limits, restart_clock))
        case Draw():
            return FileResult(image=draw_page(job.file, job.page, job.longest_side))
        case DrawThumbnail():
            return FileResult(image=draw_thumbnail(job.file, job.page))
        case Unpack():
            from assay.documents.bundles.mail import unpack

            return FileResult(enclosures=tuple(unpack(job.file, limits)))
        case Cut():
            return FileResult(files=tuple(cut(job.file, job.ranges)))
        case Join():
            return FileResult(files=(join(job.ranges),))
        case _:
            assert_never(job)


def _loaded_since(preloaded: Container[str]) -> tuple[str, ...]:
    """Our own modules, which bring their libraries, and the parts that a library loads only when used."""
    modules = [name for name in sys.modules if name not in preloaded and name.partition(".")[0] in preloaded]
    loaders = [loader for library, loader in MODEL_LOADERS.items() if library in sys.modules]
    return (*loaders, *modules)


def _data_bytes() -> int:
    """How much this process has of the memory that `RLIMIT_DATA` counts. See proc_pid_statm(5)."""
    return int(Path("/proc/self/statm").read_bytes().split()[5]) * resource.getpagesize()
