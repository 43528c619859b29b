"""Serving the application, and stopping without losing work."""

import asyncio
import logging
import socket
from collections.abc import Callable
from types import FrameType

import uvicorn
from fastapi import FastAPI

from assay.api.app import create_app
from assay.api.guard import is_loopback
from assay.api.tracing import Traced
from assay.api.tuning import tuned_for_serving
from assay.errors import AssayError
from assay.settings import Settings
from assay.workflow.access.keys import Access
from assay.workflow.service import Service, open_service

AppBuilder = Callable[[Service], FastAPI]

_BACKLOG = 2048  # As uvicorn's own.
_LAST_ANSWERS_SECONDS = 5

log = logging.getLogger(__name__)


class Server(uvicorn.Server):
    def __init__(self, service: Service, build_app: AppBuilder = create_app) -> None:
        grace = int(service.settings.drain_seconds) + _LAST_ANSWERS_SECONDS
        app = Traced(build_app(service), service.metrics, service.settings.root_path)
        super().__init__(
            uvicorn.Config(
                app, lifespan="off", log_config=None, access_log=False, timeout_graceful_shutdown=grace
            )
        )
        self._service = service

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # uvicorn's own raises the signal again at the end, which would kill us before the engine has stopped.
        self.force_exit = self.should_exit
        self.should_exit = True

    def announce_stop(self) -> None:
        say_stopping(self._service.settings)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.announce_stop()
        draining = asyncio.create_task(self._service.drain())
        await super().shutdown(sockets)
        while not (draining.done() or self.force_exit):
            await asyncio.wait([draining], timeout=0.1)
        draining.cancel()


async def run_server(settings: Settings, host: str, port: int, build_app: AppBuilder = create_app) -> None:
    """Serve in this process until SIGTERM or Ctrl-C. A second signal ends the wait for running work."""
    async with tuned_for_serving(), open_service(settings) as service:
        await require_key_unless_local(service.access, host)
        with listening(host, port) as listener:
            async with service.working():
                say_listening(settings, host, listener)
                await Server(service, build_app).serve([listener])


async def require_key_unless_local(access: Access, host: str) -> None:
    if not is_loopback(host) and not await access.has_keys():
        raise AssayError(
            f"With no key, anyone who can reach {host} could read every document. "
            "Run `assay keys create --tenant NAME --role admin` first, or leave out --host."
        )


def say_listening(settings: Settings, host: str, listener: socket.socket) -> None:
    address = f"[{host}]" if ":" in host else host
    port = listener.getsockname()[1]
    log.info("Listening on http://%s:%d%s (Ctrl-C stops it).", address, port, settings.root_path)


def say_stopping(settings: Settings) -> None:
    log.info("Stopping. Running extractions have %g s to finish.", settings.drain_seconds)


def listening(host: str, port: int) -> socket.socket:
    """The port is taken before the engine starts, so that a clash costs no model load."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=_BACKLOG
        )
    except OSError as error:
        raise AssayError(
            f"Can't listen on {host}:{port}: {error.strerror}. Change --host or --port."
        ) from error
    # asyncio turns off Nagle's delay only on sockets that it made. Connections inherit it from here.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
