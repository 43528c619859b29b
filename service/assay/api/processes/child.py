"""One of several serving processes. Its connections, its slots and its signals all come from the parent."""

import asyncio
import logging
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, aclosing, suppress
from pathlib import Path
from types import FrameType

import uvloop

from assay.api.processes.lending import Borrower
from assay.api.processes.messages import Failed, Granted, Line, Serving, Standing, Stop, TakenBack
from assay.api.processes.template import Ends, adopt
from assay.api.server import AppBuilder, Server
from assay.api.tuning import tuned_for_serving
from assay.engines.base import Engine, EngineMisconfigured, EngineStarting
from assay.engines.choose import choose_engine
from assay.engines.vllm.supervisor import SocketEngine
from assay.errors import AssayError
from assay.settings import Settings
from assay.sharing.cores import divide_cores_among
from assay.sharing.quota import keep_quotas_with
from assay.telemetry.shared import share_metrics
from assay.workflow.loops import in_background, repeat
from assay.workflow.queue import workers
from assay.workflow.service import Service, open_service

_USAGE_SECONDS = 2

log = logging.getLogger(__name__)


def child_main(
    settings: Settings, build_app: AppBuilder, processes: int, folder: Path, place: int, ends: Ends
) -> None:
    share_metrics(folder, place)
    divide_cores_among(processes)
    if place:  # The first one says when work waits for the engine, and when that is over.
        workers.log.setLevel(logging.WARNING)
    try:
        uvloop.run(_run(settings, build_app, ends))
    except Exception:  # Python's own traceback would show the message, which may quote a document.
        log.exception("Process %d raised an error.", place)
        sys.exit(1)


async def _run(settings: Settings, build_app: AppBuilder, ends: Ends) -> None:
    line = await Line.over(ends.messages)
    try:
        async with tuned_for_serving():
            await _Child(settings, line).serve(build_app, ends.connections)
    except AssayError as error:
        line.send(Failed(str(error)))


class _Child:
    def __init__(self, settings: Settings, line: Line) -> None:
        self._settings = settings
        self._line = line
        self._borrower = Borrower(line)
        self._supervised: SocketEngine | None = None

    async def serve(self, build_app: AppBuilder, connections: socket.socket) -> None:
        standing = await self._line.receive()
        if not isinstance(standing, Standing):  # The parent has gone.
            return
        keep_quotas_with(self._borrower.take)
        async with self._open_engine(standing) as engine, open_service(self._settings, engine) as service:
            self._follow(standing)
            server = _FedServer(service, build_app, connections, lambda: self._line.send(Serving()))

            async def note_usage() -> None:
                service.metrics.usage.update()

            async with (
                in_background(self._hear(server), repeat(note_usage, _USAGE_SECONDS)),
                service.working(slots=self._borrower),
            ):
                await server.serve([])

    def _open_engine(self, standing: Standing) -> AbstractAsyncContextManager[Engine]:
        if standing.socket is None:
            return choose_engine(self._settings).kind.open(self._settings)
        self._supervised = SocketEngine(self._settings, Path(standing.socket), standing.limit)
        return aclosing(self._supervised)

    async def _hear(self, server: Server) -> None:
        while message := await self._line.receive():
            match message:
                case Granted() | TakenBack():
                    self._borrower.hear(message)
                case Standing():
                    self._follow(message)
                case Stop(at_once):
                    server.should_exit, server.force_exit = True, at_once
        # The parent was killed, and so is the whole service. The template sees to that too, if it lives.
        os.kill(os.getpid(), signal.SIGKILL)

    def _follow(self, standing: Standing) -> None:
        self._borrower.limit, self._borrower.share = standing.limit, standing.share
        if self._supervised:
            kind = EngineStarting if standing.is_loading else EngineMisconfigured
            self._supervised.set_outage(kind(standing.outage) if standing.outage else None)


class _FedServer(Server):
    """It has no port, and serves the connections that the parent has accepted."""

    def __init__(
        self, service: Service, build_app: AppBuilder, feed: socket.socket, on_started: Callable[[], None]
    ) -> None:
        super().__init__(service, build_app)
        self._feed = feed
        self._on_started = on_started
        self._connecting: set[asyncio.Task[None]] = set()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Ctrl-C reaches the parent too, and would count twice."""

    def announce_stop(self) -> None:
        """The parent has."""

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._feed.setblocking(False)
        asyncio.get_running_loop().add_reader(self._feed.fileno(), self._receive)
        self._on_started()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().remove_reader(self._feed.fileno())
        self._feed.close()
        await super().shutdown(sockets)

    def _receive(self) -> None:
        with suppress(BlockingIOError, ConnectionError):
            # With no descriptor left for it, a connection is closed and only its byte arrives.
            while (received := socket.recv_fds(self._feed, 1, 1))[0]:
                for descriptor in received[1]:
                    task = asyncio.create_task(self._connect(adopt(descriptor)))
                    self._connecting.add(task)
                    task.add_done_callback(self._connecting.discard)

    async def _connect(self, connection: socket.socket) -> None:
        def protocol() -> asyncio.Protocol:
            # As uvicorn makes one for a connection that it has accepted itself.
            return self.config.http_protocol_class(  # type: ignore[call-arg]
                config=self.config, server_state=self.server_state, app_state=self.lifespan.state
            )

        try:
            await asyncio.get_running_loop().connect_accepted_socket(protocol, connection)
        except OSError:  # The caller has hung up.
            connection.close()
