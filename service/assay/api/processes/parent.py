"""The process that the operator started: it has the port and the engine, and keeps the children alive."""

import asyncio
import logging
import signal
import socket
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass

from assay.api.processes.lending import Lender
from assay.api.processes.messages import Failed, Line, Release, Serving, Standing, Stop, Take
from assay.api.processes.template import Template
from assay.api.server import listening, require_key_unless_local, say_listening, say_stopping
from assay.engines.base import Engine, EngineStarting
from assay.engines.choose import open_engine
from assay.engines.pacing import paced_slots
from assay.engines.slots import FairSlots
from assay.engines.vllm.supervisor import SupervisedEngine
from assay.errors import AssayError
from assay.settings import Settings
from assay.sharing.quota import Quota, Terms
from assay.store.database import open_database
from assay.workflow.access.keys import Access
from assay.workflow.loops import in_background, repeat, wait_for

_FIRST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 30
_STEADY_SECONDS = 60
"""A child that lived this long was not failing to start, so its replacement has the first pause again."""
_TELL_SECONDS = 0.05
_NO_TAKER_SECONDS = 0.05

log = logging.getLogger(__name__)


async def run_parent(settings: Settings, host: str, port: int, template: Template, processes: int) -> None:
    """As `run_server`, with the serving left to so many children."""
    async with open_database(settings) as database:  # It migrates, so that no child waits for another to.
        await require_key_unless_local(Access(database), host)
    with listening(host, port) as listener:
        async with open_engine(settings) as engine, paced_slots(engine, settings) as slots:
            await _Parent(settings, listener, template, engine, slots).run(host, processes)


@dataclass(eq=False)
class _Link:
    """To one living child."""

    line: Line
    connections: socket.socket
    told: Standing | None = None


class _Parent:
    def __init__(
        self,
        settings: Settings,
        listener: socket.socket,
        template: Template,
        engine: Engine,
        slots: FairSlots,
    ) -> None:
        self._settings = settings
        self._listener = listener
        self._template = template
        self._engine = engine
        self._slots = slots
        self._quotas: dict[Terms, Quota] = {}
        self._links: list[_Link] = []
        self._takers = deque[_Link]()
        """Those that serve. The one whose turn it is for a connection is first."""
        self._has_started = False
        self._stopping = asyncio.Event()
        self._failure: str | None = None

    async def run(self, host: str, processes: int) -> None:
        loop = asyncio.get_running_loop()
        for stop in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(stop, self._stop)
        loop.add_reader(self._template.orders.fileno(), self._lose_template)
        async with in_background(repeat(self._tell_standing, _TELL_SECONDS)), asyncio.TaskGroup() as tasks:
            for place in range(processes):
                tasks.create_task(self._keep_alive(place))
            while len(self._takers) < processes and not self._stopping.is_set():
                await wait_for(self._stopping, 0.01)
            if not self._stopping.is_set():
                self._has_started = True
                say_listening(self._settings, host, self._listener)
                async with in_background(self._deal_connections()):
                    await self._stopping.wait()
                say_stopping(self._settings)
            self._listener.close()
        if self._failure:
            raise AssayError(self._failure)

    def _stop(self) -> None:
        """The second call ends the wait for running extractions."""
        for link in self._links:
            link.line.send(Stop(at_once=self._stopping.is_set()))
        self._stopping.set()

    def _fail(self, reason: str) -> None:
        if not self._stopping.is_set():
            self._failure = reason
            self._stop()

    def _lose_template(self) -> None:
        asyncio.get_running_loop().remove_reader(self._template.orders.fileno())
        self._fail("The process that starts the serving processes was killed. Start `assay serve` again.")

    async def _keep_alive(self, place: int) -> None:
        pause = _FIRST_PAUSE_SECONDS
        while not self._stopping.is_set():
            started = time.monotonic()
            reason = await self._attend(place)
            if not self._has_started:
                self._fail(reason or "A serving process died as it started. Look for an out-of-memory kill.")
            if self._stopping.is_set():
                return
            if time.monotonic() - started > _STEADY_SECONDS:
                pause = _FIRST_PAUSE_SECONDS
            log.warning("Process %d has died. Another starts in %g s. %s", place, pause, reason or "")
            await wait_for(self._stopping, pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    async def _attend(self, place: int) -> str | None:
        """Start a child, and answer it until it has gone. If it could not start, this gives its reason."""
        try:
            ends = self._template.fork(place)
        except OSError as error:
            return f"A serving process can't be started: {error.strerror}."
        link = _Link(await Line.over(ends.messages), ends.connections)
        lender, reason = Lender(link.line, self._slots, self._quotas), None
        self._links.append(link)
        await self._tell_standing()
        if self._stopping.is_set():
            link.line.send(Stop(at_once=False))
        try:
            while message := await link.line.receive():
                match message:
                    case Take():
                        lender.take(message)
                    case Release(number):
                        lender.release(number)
                    case Serving():
                        self._takers.append(link)
                    case Failed():
                        reason = message.reason
        finally:
            self._links.remove(link)
            with suppress(ValueError):
                self._takers.remove(link)
            lender.release_all()
            link.line.close()
            link.connections.close()
        return reason

    async def _tell_standing(self) -> None:
        """The children divide the limit among them, for how many extractions each runs."""
        limit = self._slots.limit
        supervised = self._engine if isinstance(self._engine, SupervisedEngine) else None
        outage = supervised.outage if supervised else None
        for position, link in enumerate(self._links):
            share, left_over = divmod(limit, len(self._links))
            standing = Standing(
                limit=limit,
                share=share + (position < left_over),
                socket=str(supervised.socket) if supervised else None,
                outage=str(outage) if outage else None,
                is_loading=isinstance(outage, EngineStarting),
            )
            if standing != link.told:
                link.told = standing
                link.line.send(standing)

    async def _deal_connections(self) -> None:
        """In turn. If the children all accepted from the port, the first to wake would take a whole burst."""
        self._listener.setblocking(False)
        while True:
            try:
                connection, _ = await asyncio.get_running_loop().sock_accept(self._listener)
            except OSError:  # The caller has hung up, or descriptors have run out.
                await asyncio.sleep(_NO_TAKER_SECONDS)
                continue
            with connection:
                while not self._hand_over(connection):  # noqa: ASYNC110 (no event tells of room in a socket)
                    await asyncio.sleep(_NO_TAKER_SECONDS)

    def _hand_over(self, connection: socket.socket) -> bool:
        for _ in range(len(self._takers)):
            link = self._takers[0]
            self._takers.rotate(-1)
            with suppress(OSError):  # It has just died, or is hundreds of connections behind.
                socket.send_fds(link.connections, [b"."], [connection.fileno()])
                return True
        return False
