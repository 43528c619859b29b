"""The process that reads one file, or draws one page: a request comes on a socket, and a result goes back.

It sets its own limits, which the kernel enforces even inside a library's native code.
"""

import os
import resource
import signal
import socket
import struct
import sys
from collections.abc import Container
from pathlib import Path

import msgspec

from assay.documents.document import Document, DrawnPage, PageSource, UnreadableDocument
from assay.documents.pieces import File
from assay.documents.reading import Limits, draw_page, read_document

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


class FileRequest(msgspec.Struct):
    file: File
    limits: Limits
    seconds: float
    memory_bytes: int
    page: PageSource | None = None
    longest_side: int | None = None


class FileResult(msgspec.Struct):
    document: Document | None = None
    image: DrawnPage | None = None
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
        if request.page:
            result = FileResult(image=draw_page(request.file, request.page, request.longest_side))
        else:
            result = FileResult(document=read_document(request.file, request.limits, restart_clock))
    except UnreadableDocument as error:
        result = FileResult(refusal=str(error))
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    result.loaded = _loaded_since(preloaded)
    channel.sendall(msgspec.msgpack.encode(result))


def _loaded_since(preloaded: Container[str]) -> tuple[str, ...]:
    """Our own modules, which bring their libraries, and the parts that a library loads only when used."""
    modules = [name for name in sys.modules if name not in preloaded and name.partition(".")[0] in preloaded]
    loaders = [loader for library, loader in MODEL_LOADERS.items() if library in sys.modules]
    return (*loaders, *modules)


def _data_bytes() -> int:
    """How much this process has of the memory that `RLIMIT_DATA` counts. See proc_pid_statm(5)."""
    return int(Path("/proc/self/statm").read_bytes().split()[5]) * resource.getpagesize()
