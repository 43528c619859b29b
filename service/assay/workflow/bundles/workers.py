"""Claiming the bundles that wait, and taking each to its extractions or back to the queue."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Connection

from assay.engines.base import Engine, EngineUnavailable
from assay.sharing.cores import usable_cores
from assay.sharing.party import work_for
from assay.store import bundles, members
from assay.store.bundles import BundleRow
from assay.store.database import Database, DatabaseUnavailable
from assay.store.queue import Lane
from assay.workflow.bundles.adding import NewMember, add_member
from assay.workflow.bundles.showing import found_bundle
from assay.workflow.bundles.splitting import Splitting
from assay.workflow.loops import LeaseLost, cancel, repeat, while_leased
from assay.workflow.views import Extraction

_POLL_SECONDS = 0.5
_RETRY_SECONDS = 2

log = logging.getLogger(__name__)


class BundleWorkers:
    def __init__(
        self,
        database: Database,
        splitting: Splitting,
        engine: Engine,
        *,
        lease_seconds: float,
        reserved_seconds: float,
        on_added: Callable[[str, Extraction], None],
    ) -> None:
        """With `reserved_seconds`, it splits only what it is told to `notice`, and keeps the extractions too.

        `on_added` hears of each new extraction, with its tenant.
        """
        self._database = database
        self._splitting = splitting
        self._engine = engine
        self._lease_seconds = lease_seconds
        self.reserved_seconds = reserved_seconds
        self._on_added = on_added
        # Most of a split is reading its file, for which a tenant has the cores. As many are left for others.
        self._per_tenant = usable_cores()
        self._running: dict[asyncio.Task[None], BundleRow] = {}
        self._own: set[str] = set()
        self._served_last = ""
        self._wake = asyncio.Event()

    def notice(self, id_: str) -> None:
        """Hear of a bundle that was submitted in this process."""
        if self.reserved_seconds:
            self._own.add(id_)
        self._wake.set()

    async def work(self) -> None:
        """Until cancelled. What is being split then goes back to the queue."""
        try:
            await repeat(self._claim, _POLL_SECONDS, self._wake)
        finally:
            unfinished = list(self._running.values())
            await cancel(self._running)
            # Without the database, their leases run out instead.
            with suppress(DatabaseUnavailable):
                for row in unfinished:
                    await self._database.write(bundles.release, row, 0, has_failed=False)

    async def _claim(self) -> None:
        while len(self._running) < 2 * self._per_tenant and (id_ := await self._next_due()):
            try:
                await self._engine.ready()
            except EngineUnavailable:
                return
            is_reserved = bool(self.reserved_seconds)
            if row := await self._database.write(
                bundles.claim, id_, self._lease_seconds, is_reserved=is_reserved
            ):
                self._served_last = row.tenant
                task = asyncio.create_task(self._run(row))
                self._running[task] = row
                task.add_done_callback(self._forget)

    async def _next_due(self) -> str | None:
        among = list(self._own) if self.reserved_seconds else None
        if among == []:
            return None
        running = Counter(row.tenant for row in self._running.values())
        busy = [tenant for tenant, count in running.items() if count >= self._per_tenant]
        return await self._database.look_up(bundles.next_due, after=self._served_last, but=busy, among=among)

    def _forget(self, task: asyncio.Task[None]) -> None:
        row = self._running.pop(task)
        if not task.cancelled() and task.exception():
            log.error("Bundle %s is left for its lease to run out.", row.id, exc_info=task.exception())
        self._wake.set()

    async def _run(self, row: BundleRow) -> None:
        work_for(row.tenant, row.id)
        try:
            await while_leased(self._split(row), lambda: self._renew(row), self._lease_seconds)
        except LeaseLost:
            return
        except EngineUnavailable:
            await self._retry(row, has_failed=await self._is_engine_well())
        except DatabaseUnavailable:
            await self._retry(row, has_failed=False)
        except Exception:
            log.exception("Bundle %s raised an error.", row.id)
            await self._retry(row, has_failed=True)

    async def _split(self, row: BundleRow) -> None:
        async with self._splitting.split(row, self._engine) as found:
            added = await self._database.write(_store, row, found, self.reserved_seconds)
        self._own.discard(row.id)
        for extraction in added:
            self._on_added(row.tenant, extraction)

    async def _renew(self, row: BundleRow) -> bool:
        """An outage is no reason to drop the work. If another process takes over, this one can't store it."""
        with suppress(DatabaseUnavailable):
            return await self._database.write(bundles.renew, row, self._lease_seconds)
        return True

    async def _retry(self, row: BundleRow, *, has_failed: bool) -> None:
        await asyncio.sleep(_RETRY_SECONDS)
        await self._database.write(bundles.release, row, 0, has_failed=has_failed)

    async def _is_engine_well(self) -> bool:
        """If it is, then it failed for something in this bundle."""
        try:
            await self._engine.ready(fresh=True)
        except EngineUnavailable:
            return False
        return True


def _store(
    connection: Connection, row: BundleRow, found: Sequence[NewMember], delay: float
) -> Sequence[Extraction]:
    """One transaction, under the lease: a kill leaves either all of its extractions or none."""
    if not bundles.finish(connection, row):
        raise LeaseLost
    # Its caller may have stopped waiting since it was claimed.
    lane = Lane(found_bundle(connection, row.tenant, row.id).lane)
    # Each is a rerun of what stood in its place. A document that the file has twice is still a duplicate.
    earlier = members.of(connection, row.rerun_of) if row.rerun_of else []
    originals = {(each.enclosure, each.pages, each.contract_name): each.extraction_id for each in earlier}
    added = []
    for new in found:
        original = originals.get((new.enclosure, new.pages, new.contract["name"]))
        added.append(add_member(connection, row, replace(new, rerun_of=original), lane, delay))
    return added
