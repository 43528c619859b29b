"""Claiming work while the engine has room, keeping its leases, and handing it back at the end."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import Context
from functools import partial
from itertools import islice

from sqlalchemy import Connection

from assay.engines.base import Engine, EngineInfo, EngineMisconfigured, EngineStarting, EngineUnavailable
from assay.findings import Status
from assay.store import queue
from assay.store.database import DatabaseUnavailable
from assay.store.queue import Lane, Lease
from assay.store.rows import LeasedRow
from assay.telemetry.metrics import EngineState
from assay.workflow.loops import RENEWALS_PER_LEASE, cancel, repeat
from assay.workflow.queue.runs import Run, RunContext
from assay.workflow.queue.vacancies import Vacancy
from assay.workflow.queue.watching import IDS_AT_ONCE, Watch
from assay.workflow.views import Extraction

SUSPECTS_AT_ONCE = 16
AWAITED_IN_A_ROW = 16
"""Then background work gets one claim, so that no stream of waiting callers can starve it."""
_ORDINARY = (Lane.AWAITED, Lane.BACKGROUND)
_POLL_SECONDS = 0.25

log = logging.getLogger(__name__)


class Workers:
    def __init__(self, context: RunContext, engine: Engine, *, own_only: bool) -> None:
        self.engine = engine
        self.own_only = own_only
        self.draining = False
        self._context = context
        self._lease_seconds = context.settings.lease_seconds
        self._runs: dict[asyncio.Task[None], Run] = {}
        self._vacancies: set[asyncio.Future[None]] = set()
        """One for each extraction that is being stored already leased."""
        self._own: dict[str, Watch] = {}
        self._wake = asyncio.Event()
        self._claiming = asyncio.Lock()
        self._ready: EngineInfo | None = None
        self._outage: str | None = None
        self._suspects = False
        self._more_may_wait = True
        self._awaited_in_a_row = 0
        self._waiting_tenants: dict[str, None] = {}
        """Those that may have work queued. The one that was served longest ago is first."""
        self._tenants_listed_at = 0.0
        self._renewed_at = self._recover_from = time.monotonic()
        self._loops = [
            asyncio.create_task(repeat(self._claim, _POLL_SECONDS, self._wake)),
            asyncio.create_task(repeat(self._keep_leases, self._lease_seconds / RENEWALS_PER_LEASE)),
        ]

    @property
    def running(self) -> set[str]:
        return {run.id for run in self._runs.values()}

    def notice(self, tenant: str, extraction: Extraction) -> None:
        """Hear of an extraction that was submitted in this process."""
        if self.own_only:
            self._own[extraction.id] = self._context.watches.open(extraction.id)
        if extraction.status is Status.QUEUED:
            self._waiting_tenants.setdefault(tenant)
            self._more_may_wait = True
            self._wake.set()

    @contextmanager
    def take_vacancy(self) -> Iterator[Vacancy | None]:
        """None if there is no room, or if starting at once might overtake work that is queued."""
        is_held_up = self.draining or self.own_only or self._suspects or self._more_may_wait
        if self._ready is None or is_held_up or self._room() <= 0:
            yield None
            return
        lease, stored = Lease(self._lease_seconds), asyncio.get_running_loop().create_future()
        self._vacancies.add(stored)
        try:
            yield Vacancy(lease, partial(self._start, lease=lease.token, engine=self._ready))
        finally:
            self._vacancies.remove(stored)
            stored.set_result(None)

    async def drain(self, seconds: float) -> None:
        """Claim no more, let what is running finish within `seconds`, and hand back the rest."""
        self.draining = True
        async with self._claiming:
            if self._vacancies:
                await asyncio.wait(self._vacancies)
            self._context.watches.close(self.running)
        if self._runs:
            await asyncio.wait(self._runs, timeout=seconds)
        unfinished = list(self._runs.values())
        await cancel([*self._loops, *self._runs])
        self._context.watches.close()
        # Without the database, their leases run out instead.
        with suppress(DatabaseUnavailable):
            if unfinished:
                await self._context.database.write(_release, unfinished)

    async def _claim(self) -> None:
        self._ready = None  # For as long as it takes to find out.
        engine = self._ready = await self._ready_engine()
        if engine is None:
            return
        capacity = self.engine.concurrency
        if self._suspects:
            # Nothing else starts until they are through, so that one that kills this process harms no other.
            self._more_may_wait = True
            if (
                self._runs
                or self._vacancies
                or await self._take([Lane.ALONE], 1, engine)
                or await self._take([Lane.SUSPECT], min(capacity, SUSPECTS_AT_ONCE), engine)
            ):
                return
            self._suspects = False
        if self._awaited_in_a_row >= AWAITED_IN_A_ROW and self._room() > 0:
            self._awaited_in_a_row = 0
            await self._take([Lane.BACKGROUND], 1, engine)
        if self._runs and not self.own_only:
            await self._claim_shares(capacity, engine)
        room = self._room()
        self._more_may_wait = room <= 0 or await self._take(_ORDINARY, room, engine) == room
        if self._more_may_wait and self._room() > 0:  # A run ended during the claim.
            self._wake.set()

    def _room(self) -> int:
        return self.engine.concurrency - len(self._runs) - len(self._vacancies)

    async def _claim_shares(self, capacity: int, engine: EngineInfo) -> None:
        """Bring each waiting tenant up to an equal share of `capacity`, even if another has filled it.

        What a tenant runs beyond its share doesn't count against the others, so its slow files or hanging
        calls keep nobody out. With 32 runs of one tenant stuck, a second may start 16. That is at most twice
        `capacity` in all, and the engine's slots still hold calls to the limit.
        """
        await self._list_waiting_tenants()
        running = Counter(run.tenant for run in self._runs.values())
        share = max(1, capacity // max(1, len(running.keys() | self._waiting_tenants.keys())))
        if max(running.values(), default=0) < share:
            return
        room = capacity - sum(min(count, share) for count in running.values())
        for tenant in list(self._waiting_tenants):
            if (wanted := min(room, share - running[tenant])) > 0:
                del self._waiting_tenants[tenant]
                taken = await self._take(_ORDINARY, wanted, engine, tenant)
                room -= taken
                if taken == wanted:
                    self._waiting_tenants[tenant] = None

    async def _list_waiting_tenants(self) -> None:
        """This process hears of its own submissions at once, and of other replicas' by asking."""
        if time.monotonic() - self._tenants_listed_at >= _POLL_SECONDS:
            self._tenants_listed_at = time.monotonic()
            self._waiting_tenants |= dict.fromkeys(await self._context.database.read(queue.waiting_tenants))

    async def _ready_engine(self) -> EngineInfo | None:
        try:
            engine = await self.engine.ready()
        except EngineUnavailable as outage:
            self._context.metrics.set_engine_state(_state_of(outage))
            if str(outage) != self._outage:
                log.info("Work is waiting for the engine. %s", outage)
            self._outage = str(outage)
            return None
        self._context.metrics.set_engine_state(EngineState.READY)
        if self._outage is not None:
            log.info("The engine is ready: %s on %s.", engine.model, engine.engine)
        self._outage = None
        return engine

    async def _take(
        self, lanes: Sequence[Lane], most: int, engine: EngineInfo, tenant: str | None = None
    ) -> int:
        async with self._claiming:
            among = self._own_ids()
            if self.draining or among == []:
                return 0
            lease, rows = await self._context.database.write(
                queue.claim, lanes, most, self._lease_seconds, among, tenant
            )
            for row in rows:
                self._start(row, lease, engine)
                self._awaited_in_a_row = self._awaited_in_a_row + 1 if row.lane == Lane.AWAITED else 0
            return len(rows)

    def _start(self, row: LeasedRow, lease: str, engine: EngineInfo) -> None:
        run = Run(self._context, row, lease, engine)
        task = asyncio.create_task(run.work(), context=Context())  # It outlives the request that began it.
        self._runs[task] = run
        task.add_done_callback(self._forget)

    def _own_ids(self) -> list[str] | None:
        """The oldest unfinished submissions of this process, or None if any will do."""
        if not self.own_only:
            return None
        for id_ in [id_ for id_, watch in islice(self._own.items(), IDS_AT_ONCE) if watch.over.is_set()]:
            del self._own[id_]
        return list(islice(self._own, IDS_AT_ONCE))

    def _forget(self, task: asyncio.Task[None]) -> None:
        run = self._runs.pop(task)
        if not task.cancelled() and task.exception():
            log.error("Extraction %s is left for its lease to run out.", run.id, exc_info=task.exception())
        if self._more_may_wait:
            self._wake.set()

    async def _keep_leases(self) -> None:
        """One statement renews them all, where `while_leased` would cost a write for each run."""
        database, runs = self._context.database, dict(self._runs)
        leases = [(run.id, run.lease) for run in runs.values()]
        held = await database.write(queue.renew, leases, self._lease_seconds)
        for task, run in runs.items():
            if (run.id, run.lease) not in held and not run.writing:
                task.cancel()
        if self._others_could_renew() and (lapsed := await database.write(queue.recover)):
            log.warning("Queued %d extractions again, whose worker went silent.", lapsed)
        if await database.read(queue.has_suspects, self._own_ids()):
            self._suspects = True

    def _others_could_renew(self) -> bool:
        """After a database outage every lease has run out, though nobody crashed. Holders get to go first."""
        now, grace = time.monotonic(), self._lease_seconds / 2
        if now - self._renewed_at > grace:
            self._recover_from = now + grace
        self._renewed_at = now
        return now >= self._recover_from


def _state_of(outage: EngineUnavailable) -> EngineState:
    if isinstance(outage, EngineMisconfigured):
        return EngineState.MISCONFIGURED
    return EngineState.STARTING if isinstance(outage, EngineStarting) else EngineState.AWAY


def _release(connection: Connection, runs: Sequence[Run]) -> None:
    for run in runs:
        run.release(connection)
