"""Bundles as HTTP, the review app and the command line use them."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress

from sqlalchemy import Connection

from assay.engines.base import Engine
from assay.store import bundles, members, queue
from assay.store.bundles import BundleRow
from assay.store.database import Database, DatabaseUnavailable
from assay.store.members import MemberRow
from assay.store.queue import Lane
from assay.store.reach import Reach
from assay.telemetry.logs import fields
from assay.workflow.access.keys import Caller
from assay.workflow.bundles.intake import BundleIntake, BundleSubmission
from assay.workflow.bundles.reviewing import BundleReview, BundleReviewing
from assay.workflow.bundles.showing import Bundle, bundle_in, found_bundle, shown_bundle
from assay.workflow.bundles.splitting import Splitting
from assay.workflow.bundles.workers import BundleWorkers
from assay.workflow.loops import in_background
from assay.workflow.queue.watching import Watches
from assay.workflow.views import Extraction

_WATCH_SECONDS = 0.1

log = logging.getLogger(__name__)


class Bundles:
    def __init__(
        self,
        database: Database,
        intake: BundleIntake,
        splitting: Splitting,
        reviewing: BundleReviewing,
        watches: Watches,
        on_added: Callable[[str, Extraction], None],
    ) -> None:
        """`on_added` hears of each extraction that is cut from a bundle, with its tenant."""
        self._database = database
        self._intake = intake
        self._splitting = splitting
        self._reviewing = reviewing
        self._watches = watches
        self._on_added = on_added
        self._workers: BundleWorkers | None = None

    @asynccontextmanager
    async def working(
        self, engine: Engine, *, lease_seconds: float, reserved_seconds: float
    ) -> AsyncIterator[None]:
        """Split what waits. With `reserved_seconds`, that is only what is submitted through this object."""
        self._workers = BundleWorkers(
            self._database,
            self._splitting,
            engine,
            lease_seconds=lease_seconds,
            reserved_seconds=reserved_seconds,
            on_added=self._on_added,
        )
        try:
            async with in_background(self._workers.work()):
                yield
        finally:
            self._workers = None

    async def submit(self, tenant: str, submission: BundleSubmission, *, awaited: bool = False) -> Bundle:
        """Store a bundle, or give the one that has this idempotency key. `awaited` work goes first."""
        reserved = self._workers.reserved_seconds if self._workers else 0
        lane = Lane.AWAITED if awaited else Lane.BACKGROUND
        row = await self._intake.submit(tenant, submission, lane, reserved)
        log.info("Bundle %s was submitted.", row.id, extra=fields(event="submitted", tenant=tenant))
        if row.split_at:
            bundle = await self.get(tenant, row.id)
            for extraction in bundle.extractions:
                if extraction.pending:  # The process that reserved it may have died.
                    self._on_added(tenant, extraction)
            return bundle
        if self._workers:
            self._workers.notice(row.id)
        return shown_bundle(row, [])

    async def get(self, tenant: str, id_: str) -> Bundle:
        return await bundle_in(self._database, tenant, id_)

    async def cuts(self, tenant: str, id_: str) -> tuple[BundleRow, list[MemberRow]]:
        """The bundle and its members, without their records."""
        row = await self._database.read(found_bundle, tenant, id_)
        return row, await self._database.read(members.of, id_)

    async def wait(self, tenant: str, bundle: Bundle, seconds: float | None = None) -> Bundle:
        """The bundle once it has finished. It is `pending` if time ran out or work stopped."""
        # The bundle is safely stored, so an outage must not make its caller think otherwise.
        with suppress(DatabaseUnavailable):
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._until_finished(tenant, bundle.id)
            bundle = await self.get(tenant, bundle.id)
            if bundle.pending:
                await self._database.write(_to_background, tenant, bundle)
        return bundle

    async def has(self, reach: Reach, id_: str | None) -> bool:
        return id_ is not None and await self._database.look_up(bundles.is_within, reach, id_)

    async def review(self, caller: Caller, id_: str, review: BundleReview) -> None:
        for extraction in await self._reviewing.review(caller, id_, review):
            self._on_added(caller.tenant, extraction)

    async def erase(self, tenant: str, id_: str) -> None:
        """In any state. A worker that is splitting it loses its lease, and writes nothing."""
        erased = await self._database.write(_erase, tenant, id_)
        await self._database.scrub()
        for each in erased:
            self._watches.end(each)

    async def _until_finished(self, tenant: str, id_: str) -> None:
        while not self._watches.are_closed:
            if (await self._database.look_up(found_bundle, tenant, id_)).split_at is None:
                await asyncio.sleep(_WATCH_SECONDS)
                continue
            # They are read again afterwards, since a reviewer may have cut the bundle anew meanwhile.
            pending = [each for each in await self._database.read(members.of, id_) if each.is_pending]
            if not pending:
                return
            for watch in [self._watches.open(each.extraction_id) for each in pending]:
                await watch.over.wait()


def _to_background(connection: Connection, tenant: str, bundle: Bundle) -> None:
    bundles.to_background(connection, bundle.id)
    for each in bundle.extractions:
        if each.pending:
            queue.move(connection, tenant, each.id, Lane.AWAITED, Lane.BACKGROUND)


def _erase(connection: Connection, tenant: str, id_: str) -> Sequence[str]:
    found_bundle(connection, tenant, id_, lock=True)
    erased = members.erase_extractions(connection, id_)
    bundles.erase(connection, id_)
    return erased
