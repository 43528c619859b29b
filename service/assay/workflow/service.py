"""The service as HTTP and the command line use it.

async with open_service(settings) as service, service.working():
    extraction = await service.submit(DEFAULT_TENANT, Submission(contract="gst-invoice", content=text))
    extraction = await service.wait(DEFAULT_TENANT, extraction)
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, nullcontext, suppress

from assay.apart.checking import Checker
from assay.apart.pool import Pool
from assay.contracts.contract import Contract
from assay.documents.document import Document
from assay.engines.base import Engine, EngineInfo, EngineUnavailable
from assay.engines.choose import open_engine
from assay.engines.pacing import paced_slots
from assay.engines.slots import EngineShare, Slots, SlottedEngine
from assay.engines.vision import require_vision
from assay.jsonvalues import JsonObject
from assay.settings import Settings
from assay.sharing.quota import largest_documents
from assay.store import queue
from assay.store.database import Database, DatabaseUnavailable, open_database
from assay.store.queue import Lane
from assay.task import Validator
from assay.telemetry import Metrics
from assay.telemetry.logs import fields
from assay.workflow.access.keys import Access
from assay.workflow.bundles.bundles import Bundles
from assay.workflow.bundles.intake import BundleIntake
from assay.workflow.bundles.reviewing import BundleReviewing
from assay.workflow.bundles.splitting import Splitting
from assay.workflow.contracts.registry import Contracts
from assay.workflow.learning.bound import Bounds
from assay.workflow.learning.calibration import Calibration
from assay.workflow.learning.importing import Importer
from assay.workflow.loops import in_background, repeat, wait_for
from assay.workflow.metrics.gauges import Gauges
from assay.workflow.metrics.runs import count_outcome
from assay.workflow.queue.blame import EngineHistory
from assay.workflow.queue.intake import Intake, Submission
from assay.workflow.queue.runs import RunContext
from assay.workflow.queue.watching import Watches
from assay.workflow.queue.workers import Workers
from assay.workflow.records.documents import Documents
from assay.workflow.records.exporting import Exporter
from assay.workflow.records.records import Records
from assay.workflow.records.retention import Retention
from assay.workflow.records.search import Search
from assay.workflow.records.webhooks import WebhookSender
from assay.workflow.releases.promotions import Promotions
from assay.workflow.review.deciding import Reviewing
from assay.workflow.tasks import TaskBuilder
from assay.workflow.verifying import NewCheck
from assay.workflow.views import Extraction

RESERVED_SECONDS = 3600
"""How long other processes leave alone what an `own_only` one has submitted."""
_ASKING_ENGINE_SECONDS = 3
_SWEEP_SECONDS = 10
_WATCH_SECONDS = 0.2

log = logging.getLogger(__name__)


class Service:
    def __init__(self, settings: Settings, database: Database, engine: Engine | None) -> None:
        self.settings = settings
        self.database = database
        self.metrics = Metrics()
        self.access = Access(database)
        self.pool = Pool(settings.read_memory_bytes)
        self.checker = Checker(self.pool, settings.deadline_seconds)
        self.contracts = Contracts(database, self.checker, settings.backend)
        self.documents = Documents(database, settings)
        self.uploads = largest_documents("uploads", settings.max_body_bytes)
        self.tasks = TaskBuilder(database, self.access, self.contracts, self.documents.reader)
        self.promotions = Promotions(settings, database, self.contracts, self.tasks, self.pool)
        self.bounds = Bounds(database, self.contracts)
        self.calibration = Calibration(settings, database, self.contracts, self.tasks, self.pool)
        self.importer = Importer(database, self.contracts, self.documents.reader, self.checker)
        self.gauges = Gauges(database, self.bounds, self.metrics)
        self.records = Records(database)
        self.search = Search(database)
        self.exporter = Exporter(database, self.contracts)
        self.reviewing = Reviewing(database, self.contracts, self.checker, self.metrics)
        self.retention = Retention(database, self.contracts)
        self.watches = Watches(database)
        self._intake = Intake(
            settings, database, self.contracts, self.documents.reader, self.metrics, self._require_vision
        )
        self.bundles = Bundles(
            database,
            BundleIntake(database, self.contracts, self._intake),
            Splitting(settings, database, self.contracts, self.access, self.documents.reader, self.metrics),
            BundleReviewing(database, self.contracts, self.documents.reader),
            self.watches,
            self._notice_member,
        )
        self._given_engine = engine
        self._engine: Engine | None = None
        self._workers: Workers | None = None

    @property
    def engine(self) -> Engine:
        """The engine that this process is `working` with."""
        if self._engine is None or self._workers is None or self._workers.draining:
            raise EngineUnavailable("This process is taking no work.")
        return self._engine

    async def submit(self, tenant: str, submission: Submission, *, awaited: bool = False) -> Extraction:
        """Store an extraction, or give the one that has this idempotency key. `awaited` work goes first."""
        reserved = RESERVED_SECONDS if self._workers and self._workers.own_only else 0
        lane = Lane.AWAITED if awaited else Lane.BACKGROUND
        take_vacancy = self._workers.take_vacancy if self._workers and awaited else nullcontext
        extraction = await self._intake.submit(tenant, submission, lane, reserved, take_vacancy)
        told = fields(event="submitted", extraction_id=extraction.id, tenant=tenant)
        log.info("Extraction %s was submitted.", extraction.id, extra=told)
        if self._workers and extraction.pending:
            self._workers.notice(tenant, extraction)
        return extraction

    async def wait(self, tenant: str, extraction: Extraction, seconds: float | None = None) -> Extraction:
        """The outcome, whichever process reaches it. It is `pending` if time ran out or work stopped."""
        if not extraction.pending:
            return extraction
        watch = self.watches.open(extraction.id)
        await wait_for(watch.over, seconds)
        if watch.outcome is not None:
            return watch.outcome
        # The extraction is safely stored, so an outage must not make its caller think otherwise.
        with suppress(DatabaseUnavailable):
            extraction = await self.records.get(tenant, extraction.id)
            if extraction.pending:
                await self.database.write(queue.move, tenant, extraction.id, Lane.AWAITED, Lane.BACKGROUND)
        return extraction

    async def verify(
        self, tenant: str, contract: str | JsonObject, document: Document, reply: str, inputs: JsonObject
    ) -> str:
        """The checks on a given reply, as the JSON of a `Verification`. Nothing is stored."""
        found = await self.contracts.find(tenant, contract) if isinstance(contract, str) else contract
        backend = self.settings.backend
        check = NewCheck(contract=found, document=document, reply=reply, inputs=inputs, backend=backend)
        return await self.checker.run(check.answer, size=check.size)

    async def ready(self) -> EngineInfo:
        """Raises `DatabaseUnavailable` or `EngineUnavailable`, with the reason, unless work can be done."""
        await self.access.has_keys()
        return await self.engine.ready()

    async def render_metrics(self, tenant: str | None) -> bytes:
        return await asyncio.to_thread(self.metrics.render, await self.gauges.read(), tenant)

    @asynccontextmanager
    async def working(
        self,
        *,
        own_only: bool = False,
        validators: Mapping[str, Validator] | None = None,
        slots: Slots | None = None,
    ) -> AsyncIterator[None]:
        """Work on the queue, calibrate, send webhooks and expire. Leaving hands back what is still running.

        With `own_only`, work only on what is submitted through this object, and do nothing else. The
        `validators`, by their contracts' digests, then check those records too. `slots` are the engine's,
        if other processes share them.
        """
        async with AsyncExitStack() as stack:
            self._engine = self._given_engine or await stack.enter_async_context(open_engine(self.settings))
            slots = slots or await stack.enter_async_context(paced_slots(self._engine, self.settings))
            engine = SlottedEngine(self._engine, slots)
            if not own_only:
                await stack.enter_async_context(in_background(repeat(self.retention.sweep, _SWEEP_SECONDS)))
                await stack.enter_async_context(
                    in_background(self.promotions.work(engine), self.calibration.work(engine))
                )
            if not own_only and self.settings.webhook_allow:
                sender = WebhookSender(self.database, self.access, self.settings.webhook_allow)
                await stack.enter_async_context(in_background(sender.run()))
            context = self._run_context(engine, validators or {})
            self._workers = Workers(context, EngineShare(self._engine, slots), own_only=own_only)
            stack.push_async_callback(self._workers.drain, 0)
            reserved = RESERVED_SECONDS if own_only else 0
            await stack.enter_async_context(
                self.bundles.working(
                    engine, lease_seconds=self.settings.lease_seconds, reserved_seconds=reserved
                )
            )
            yield

    async def drain(self) -> None:
        """Stop claiming, and give running extractions `drain_seconds` to finish."""
        if self._workers:
            await self._workers.drain(self.settings.drain_seconds)

    async def poll_watches(self) -> None:
        await self.watches.poll(self._workers.running if self._workers else ())

    def _notice_member(self, tenant: str, extraction: Extraction) -> None:
        if not extraction.pending:
            count_outcome(self.metrics, tenant, extraction)
        elif self._workers:
            self._workers.notice(tenant, extraction)

    async def _require_vision(self, contract: Contract) -> None:
        """If the engine can't say at once, the document is taken, and its run is what refuses it."""
        if contract.definition.images:
            with suppress(EngineUnavailable, TimeoutError):
                async with asyncio.timeout(_ASKING_ENGINE_SECONDS):
                    await require_vision(contract, self.engine)

    def _run_context(self, engine: Engine, validators: Mapping[str, Validator]) -> RunContext:
        return RunContext(
            settings=self.settings,
            database=self.database,
            engine=engine,
            engine_history=EngineHistory(engine),
            pool=self.pool,
            contracts=self.contracts,
            documents=self.documents,
            tasks=self.tasks,
            watches=self.watches,
            metrics=self.metrics,
            validators=validators,
        )


@asynccontextmanager
async def open_service(settings: Settings, engine: Engine | None = None) -> AsyncIterator[Service]:
    """The service on the configured database. With no `engine`, `working` opens the configured one."""
    async with open_database(settings) as database:
        service = Service(settings, database, engine)
        async with (
            aclosing(service.gauges),
            aclosing(service.pool),
            in_background(
                repeat(service.poll_watches, _WATCH_SECONDS), repeat(service.pool.end_idle, _SWEEP_SECONDS)
            ),
        ):
            yield service
