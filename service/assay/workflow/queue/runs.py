"""One run of a claimed extraction: through the pipeline, then to its outcome or back to the queue."""

import asyncio
import logging
import random
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeVar

from sqlalchemy import Connection

from assay.apart.extracting import extract
from assay.apart.pool import Pool
from assay.contracts.contract import Contract
from assay.contracts.problems import UnusableContract
from assay.documents.document import UnreadableDocument
from assay.engines.base import Engine, EngineInfo, EngineUnavailable
from assay.findings import Code, Status
from assay.pipeline.outcome import Outcome
from assay.readers.events import Attempt, Event
from assay.settings import Settings
from assay.sharing.party import work_for
from assay.sharing.turns import TURNS_AT_ONCE, Turn
from assay.store import extractions, queue
from assay.store.database import Database, DatabaseUnavailable
from assay.store.formats.results import (
    StoredAttempt,
    StoredResult,
    stored_attempt,
    stored_failure,
    stored_outcome,
    stored_provenance,
    stored_usage,
)
from assay.store.labels import Way
from assay.store.rows import LeasedRow, SubmittedRow
from assay.task import Validator
from assay.telemetry import Metrics
from assay.telemetry.logs import bind
from assay.workflow.bundles.holds import UNRECOGNISED, held_if_unsure, is_unrecognised
from assay.workflow.contracts.registry import Contracts
from assay.workflow.duplicates.twins import settle
from assay.workflow.duplicates.versions import catch_up
from assay.workflow.learning.gating import gating_for
from assay.workflow.learning.labels import add_label, text_digest
from assay.workflow.learning.oversight import note_outcome
from assay.workflow.metrics.runs import Refusal, RunMetrics, count_outcome
from assay.workflow.queue.blame import FULL_BLAME, EngineHistory
from assay.workflow.queue.watching import Partial, Watches
from assay.workflow.records.documents import Documents
from assay.workflow.records.records import found
from assay.workflow.records.webhooks import announce
from assay.workflow.tasks import TaskBuilder
from assay.workflow.views import LONG_RECORD, Extraction

T = TypeVar("T")

MAX_CRASHES = 6  # The last three with nothing running beside it.
MAX_ERRORS = 3
_MAX_DELAY_SECONDS = 10
_CRASHED = stored_failure(
    Code.WORKER_CRASHED,
    f"The worker died {MAX_CRASHES} times on this document, even with nothing else running. "
    "Look for an out-of-memory kill, or a Python rule that ends the process.",
)
_ERRED = stored_failure(
    Code.INTERNAL_ERROR,
    f"Assay failed {MAX_ERRORS} times on this document. Its log shows where, under this extraction's id.",
)

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class RunContext:
    """What every run works with."""

    settings: Settings
    database: Database
    engine: Engine
    engine_history: EngineHistory
    pool: Pool
    contracts: Contracts
    documents: Documents
    tasks: TaskBuilder
    watches: Watches
    metrics: Metrics
    validators: Mapping[str, Validator]
    """The caller's own, by the digest of the contract that each is for."""
    turns: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(TURNS_AT_ONCE))


class Run:
    def __init__(self, context: RunContext, row: LeasedRow, lease: str, engine: EngineInfo) -> None:
        self.id = row.id
        self.tenant = row.tenant
        self.lease = lease
        self.writing = False
        """Once it is, the lease may be gone because this run itself gave it up."""
        self._context = context
        self._row = row
        self._engine = engine
        self._contract: Contract | None = None
        self._drawn_digest: str | None = None
        """Of the document's text, if it was drawn by lot."""
        self._bound_id: str | None = None
        """The snapshot whose bound it is read under."""
        self._earlier: list[StoredAttempt] = []
        self._attempts: list[StoredAttempt] = []
        self._metrics = RunMetrics(context.metrics, row.tenant, row.contract_reference, row.waited_seconds)
        self._turn = Turn(context.turns)

    async def work(self) -> None:
        """Whatever goes wrong, the extraction is finished or queued again."""
        bind(extraction_id=self.id)
        work_for(self.tenant, self.id)
        started = time.monotonic()
        try:
            if self._row.claims:
                self._earlier += await self._context.database.read(extractions.attempts_of, self.id)
            if self._row.crashes >= MAX_CRASHES:
                await self._finish(Status.FAILED, _CRASHED)
            else:
                async with self._context.engine_history.turn_of(self.id):
                    outcome = await self._extract()
                self._engine = outcome.engine or self._engine
                is_long = len(outcome.fields) > LONG_RECORD
                result = (
                    await asyncio.to_thread(stored_outcome, outcome) if is_long else stored_outcome(outcome)
                )
                if await self._finish(outcome.status, result):
                    self._metrics.outcome(outcome)
        except EngineUnavailable as outage:
            await self._after_engine_failure(outage, started)
        except DatabaseUnavailable as outage:
            await self._wait_out(outage)
        except UnreadableDocument as error:
            await self._finish(Status.FAILED, stored_failure(Code.UNREADABLE_DOCUMENT, str(error)))
        except UnusableContract as error:  # It was usable when it was admitted, on another installation.
            await self._finish(Status.FAILED, stored_failure(Code.UNUSABLE_CONTRACT, str(error)))
        except Exception as error:
            log.exception("Extraction %s raised an error.", self.id)
            if self._row.errors + 1 >= MAX_ERRORS:
                await self._finish(Status.FAILED, _ERRED)
            else:
                self._metrics.requeue(error)
                await self._write(lambda connection: self.release(connection, erred=True))
        finally:
            self._turn.end()

    def release(self, connection: Connection, delay: float = 0, erred: bool = False, blame: int = 0) -> None:
        if queue.release(connection, self.id, self.lease, delay=delay, erred=erred, blame=blame):
            extractions.add_attempts(connection, self.id, self._attempts)

    async def _extract(self) -> Outcome:
        context, row = self._context, self._row
        contract = self._contract = await context.contracts.load(
            row.tenant, row.contract_name, row.contract_version, row.contract_digest
        )
        async with context.documents.for_run(row, self.lease, contract) as (document, inputs):
            self._metrics.begin(contract)
            if await is_unrecognised(context.database, row):
                return UNRECOGNISED
            gating = await gating_for(context.database, row, contract, self._engine)
            task = await context.tasks.build(
                row.tenant,
                contract,
                document,
                inputs,
                gate=gating.gate,
                cutoff=gating.cutoff,
                without_copies=False,
                validator=context.validators.get(contract.digest),
                extraction_id=row.id,
            )
            outcome = await extract(
                context.pool,
                task,
                context.engine,
                deadline_seconds=context.settings.deadline_seconds,
                on_event=self._hear,
                on_text=self._text_listener(),
                turn=self._turn,
            )
            self._bound_id = gating.bound.id if gating.bound else None
            if gating.gate.is_drawn:
                self._drawn_digest = await asyncio.to_thread(text_digest, document.text)
        await catch_up(context.database, context.contracts, row.tenant, contract)
        return await gating.reconsider(context.database, outcome)

    async def _after_engine_failure(self, outage: EngineUnavailable, started: float) -> None:
        calls = self._metrics.calls
        blame = (
            await self._context.engine_history.blame(self.id, started, calls.first_failure)
            if calls.unanswered
            else 0
        )
        if self._row.engine_blame + blame < FULL_BLAME:
            await self._wait_out(outage, blame)
            return
        cause = calls.first_failure or outage
        log.warning("The engine keeps failing on extraction %s. %s", self.id, cause)
        # Other messages name the engine's host, which is the operator's business.
        reason = str(cause) if cause.status else "It gave no answer; the service's log says more."
        message = f"The engine failed on this document every time, though it answers other requests. {reason}"
        if await self._finish(Status.FAILED, stored_failure(Code.ENGINE_ERROR, message)):
            self._metrics.refusal(Refusal.SCHEMA)

    async def _wait_out(self, outage: Exception, blame: int = 0) -> None:
        self._metrics.requeue(outage)
        delay = min(self._row.claims, _MAX_DELAY_SECONDS)
        await self._write(lambda connection: self.release(connection, delay, blame=blame))

    def _text_listener(self) -> Callable[[str], None] | None:
        watch = self._context.watches.get(self.id)
        if watch is None or not watch.wants_text:
            return None
        return lambda text: watch.add(
            Partial(attempt=self._next_number, text=text.encode(errors="replace").decode())
        )

    @property
    def _next_number(self) -> int:
        return len(self._earlier) + len(self._attempts) + 1

    def _hear(self, event: Event) -> None:
        self._metrics.hear(event)
        if isinstance(event, Attempt):
            self._attempts.append(stored_attempt(event, self._next_number, self._engine))
            self._context.engine_history.saw_pass(self.id)

    async def _finish(self, status: Status, result: StoredResult) -> bool:
        """Whether the outcome was stored. It is not if the lease was lost."""
        context, usage = self._context, stored_usage(self._earlier + self._attempts)
        result = result | {"usage": usage, "provenance": stored_provenance(self._engine)}
        with self._metrics.storing():
            extraction = await self._write(lambda connection: self._store(connection, status, result))
        if extraction is not None:
            context.watches.end(self.id, extraction)
            count_outcome(context.metrics, self._row.tenant, extraction)
        return extraction is not None

    def _store(self, connection: Connection, as_read: Status, result: StoredResult) -> Extraction | None:
        status, result = held_if_unsure(connection, self._row, self.lease, as_read, result)
        decided_by = "checks" if status in (Status.ACCEPTED, Status.REJECTED) else None
        finished = queue.finish(connection, self.id, self.lease, status, decided_by)
        if finished is None:
            return None
        row: SubmittedRow = replace(self._row, status=status, decided_by=decided_by, **vars(finished))
        if self._contract and (as_duplicate := settle(connection, row, self._contract, result)):
            row, result = found(connection, self.tenant, self.id), as_duplicate
        extractions.add_result(connection, self.id, result)
        extractions.add_attempts(connection, self.id, self._attempts)
        if self._drawn_digest and status is not Status.FAILED:  # Nobody reviews a failure.
            add_label(connection, self._row, self._drawn_digest, Way.DRAWN, self._bound_id)
        # A bound has neither accepted nor held a record that waits only as a duplicate, or for its cut.
        if self._bound_id and row.status == as_read:
            note_outcome(connection, self._bound_id, self.id, status, result)
        return announce(connection, "extraction.finished", row, result)

    async def _write(self, change: Callable[[Connection], T]) -> T:
        self.writing = True
        self._turn.end()
        # The answer is held through a database outage rather than asked of the model again.
        while True:
            with suppress(DatabaseUnavailable):
                return await self._context.database.write_in_batch(change)
            await asyncio.sleep(random.uniform(0.5, 2))
