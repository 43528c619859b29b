"""The real server on a loopback port, in the test's own process."""

import asyncio
import socket
from contextlib import asynccontextmanager

from assay.api.server import Server
from support.service import working


@asynccontextmanager
async def listening(settings, engine, **changes):
    """Gives the service and its URL."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        async with working(settings, engine, **changes) as service:
            server = Server(service)
            serving = asyncio.create_task(server.serve([listener]))
            try:
                yield service, f"http://127.0.0.1:{listener.getsockname()[1]}"
            finally:
                server.should_exit = True
                await serving
