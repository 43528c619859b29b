"""The real server on a loopback port, in the test's own process."""

import asyncio
import socket
from contextlib import asynccontextmanager, contextmanager
from types import SimpleNamespace

from anyio.from_thread import start_blocking_portal

from assay.api.server import Server
from assay.settings import Settings
from support.scripted import ScriptedEngine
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


@contextmanager
def on_its_own_thread(data_dir):
    """The service with a scripted engine, so that a blocking client can call it."""
    settings, engine = Settings(data_dir=data_dir, database_url=None), ScriptedEngine()
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(listening(settings, engine)) as (service, url),
    ):
        yield SimpleNamespace(url=url, engine=engine, service=service, call=portal.call)
