"""Serving the application, and stopping without losing work."""

import asyncio
import logging
import socket
import sys
from collections.abc import Callable
from types import FrameType

import uvicorn
from fastapi import FastAPI

from assay.api.app import create_app
from assay.api.guard import is_loopback
from assay.api.tracing import Traced
from assay.errors import AssayError
from assay.settings import Settings
from assay.sharing.threads import TenantThreads
from assay.telemetry.logs import use_log_format
from assay.workflow.service import Service, open_service

AppBuilder = Callable[[Service], FastAPI]

_LAST_ANSWERS_SECONDS = 5
_SWITCH_SECONDS = 0.001
"""How long a busy thread keeps the event loop waiting, dozens of times in each request. Python's is 5 ms."""

log = logging.getLogger(__name__)


class Server(uvicorn.Server):
    def __init__(self, service: Service, build_app: AppBuilder = create_app) -> None:
        grace = int(service.settings.drain_seconds) + _LAST_ANSWERS_SECONDS
        app = Traced(build_app(service), service.metrics, service.settings.root_path)
        super().__init__(
            uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=grace)
        )
        self._service = service

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # uvicorn's own raises the signal again at the end, which would kill us before the engine has stopped.
        self.force_exit = self.should_exit
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        log.info("Stopping. Running extractions have %g s to finish.", self._service.settings.drain_seconds)
        draining = asyncio.create_task(self._service.drain())
        await super().shutdown(sockets)
        while not (draining.done() or self.force_exit):
            await asyncio.wait([draining], timeout=0.1)
        draining.cancel()


async def run_server(settings: Settings, host: str, port: int, build_app: AppBuilder = create_app) -> None:
    """Serve until SIGTERM or Ctrl-C. A second signal ends the wait for running extractions."""
    use_log_format(settings.log_format)
    asyncio.get_running_loop().set_default_executor(TenantThreads())
    sys.setswitchinterval(_SWITCH_SECONDS)
    async with open_service(settings) as service:
        if not is_loopback(host) and not await service.access.has_keys():
            raise AssayError(
                f"With no key, anyone who can reach {host} could read every document. "
                "Run `assay keys create --tenant NAME --role admin` first, or leave out --host."
            )
        with _listening(host, port) as listener:
            async with service.working():
                log.info(
                    "Listening on http://%s:%d%s (Ctrl-C stops it).",
                    f"[{host}]" if ":" in host else host,
                    listener.getsockname()[1],
                    settings.root_path,
                )
                await Server(service, build_app).serve([listener])


def _listening(host: str, port: int) -> socket.socket:
    """The port is taken before the engine starts, so that a clash costs no model load."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise AssayError(
            f"Can't listen on {host}:{port}: {error.strerror}. Change --host or --port."
        ) from error
    # asyncio turns off Nagle's delay only on sockets that it made. Connections inherit it from here.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
