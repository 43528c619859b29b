"""The process that reads one file, or draws one page: a request on standard input, a result on output.

It sets its own limits, which the kernel enforces even inside a library's native code.
"""

import os
import resource
import signal
import sys

import msgspec

from assay.documents.document import Document, PageSource, UnreadableDocument
from assay.documents.pieces import File
from assay.documents.reading import Limits, draw_page, read_document

OUT_OF_MEMORY = 3
"""An exit status."""


class FileRequest(msgspec.Struct):
    file: File
    limits: Limits
    seconds: float
    memory_bytes: int
    page: PageSource | None = None


class FileResult(msgspec.Struct):
    document: Document | None = None
    image: bytes | None = None
    refusal: str | None = None


def main() -> None:
    parent = os.getppid()
    request = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=FileRequest)
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get into the result.

    def restart_clock() -> None:
        if os.getppid() != parent:
            sys.exit()
        signal.setitimer(signal.ITIMER_REAL, request.seconds)

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A dump would be a copy that erasure never reaches.
    if sys.platform == "linux":
        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
        wanted = request.memory_bytes
        resource.setrlimit(resource.RLIMIT_DATA, (wanted if ceiling < 0 else min(wanted, ceiling), ceiling))
    restart_clock()
    try:
        if request.page:
            result = FileResult(image=draw_page(request.file, request.page))
        else:
            result = FileResult(document=read_document(request.file, request.limits, restart_clock))
    except UnreadableDocument as error:
        result = FileResult(refusal=str(error))
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    with output:
        output.write(msgspec.msgpack.encode(result))


if __name__ == "__main__":
    main()
