"""A webhook receiver on loopback."""

import asyncio
from collections import deque
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace


@asynccontextmanager
async def receiver(*answers):
    """Each of `answers` is a status line's end and any headers. When they run out, it answers 204."""
    script, got = deque(answers), []

    async def serve(reader, writer):
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
            headers = {name.lower(): value for name, value in (line.split(": ", 1) for line in lines)}
            body = await reader.readexactly(int(headers["content-length"]))
            got.append(SimpleNamespace(path=first.split()[1], headers=headers, body=body.decode()))
            answer = script.popleft() if script else "204 No Content"
            writer.write(f"HTTP/1.1 {answer}\r\nConnection: close\r\n\r\n".encode())
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0, backlog=512) as server:
        yield SimpleNamespace(url=f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", got=got)
