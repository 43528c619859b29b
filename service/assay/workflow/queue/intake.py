"""Taking a document in. It is checked and committed before the caller hears that it was taken."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection

from assay.contracts.contract import Contract
from assay.contracts.names import INLINE
from assay.documents.document import Document, UnreadableDocument
from assay.documents.pieces import File
from assay.documents.reader import FileReader, is_short_text
from assay.jsonvalues import JsonObject, dumps, has_lone_surrogate
from assay.settings import Settings
from assay.sharing.quota import SMALL_DOCUMENT_BYTES
from assay.store import bundles, extractions, files, queue
from assay.store.columns import first_id_at, new_id
from assay.store.database import Database
from assay.store.off_loop import off_loop_if
from assay.store.queue import Lane, Lease
from assay.store.rows import LeasedRow
from assay.telemetry import Metrics
from assay.text import is_blank
from assay.workflow.access.keys import Caller, operator
from assay.workflow.access.reach import require_contract
from assay.workflow.contracts.registry import Contracts
from assay.workflow.metrics.runs import count_outcome
from assay.workflow.queue.sent import Sent, as_asked
from assay.workflow.queue.storing import Content, store_extraction
from assay.workflow.queue.vacancies import Vacancy
from assay.workflow.records.records import found_with_submission
from assay.workflow.records.showing import extraction_of, is_long
from assay.workflow.records.webhooks import is_allowed
from assay.workflow.refusals import Expired, Invalid, QueueFull, key_reused
from assay.workflow.views import Extraction

MAX_METADATA_BYTES = 64 * 1024
_RECOUNT_SECONDS = 1
_RETRIED_WITHIN = timedelta(hours=1)
_LAST_ID = "f" * 32


@dataclass(frozen=True, kw_only=True)
class Submission(Sent):
    contract: str | JsonObject | Contract
    """A `name` or `name@version`, a contract as written, or one that is already built."""
    earlier_tries: int | None = None
    """For a caller that retries with no idempotency key, but says how often it has sent this before.

    0 always makes a new extraction. More gives the caller's latest of the same request, if that is recent.
    """
    rerun_of: str | None = None


async def resubmission(database: Database, tenant: str, id_: str) -> Submission:
    """What reads an extraction's document again, under its contract's bare name. It has no webhook."""
    row, sent = await database.read(found_with_submission, tenant, id_)
    if sent.text is None:
        raise Expired("The document was erased under its contract's retention policy. Submit it anew.")
    file = await database.read(files.file_of, row.id)
    return Submission(
        contract=row.contract_name if row.contract_version else f"{INLINE}@{row.contract_digest}",
        content=file or sent.text,
        file_name=await database.read(files.name_of, row.id),
        inputs=sent.inputs,
        metadata=sent.metadata,
        rerun_of=row.id,
    )


class Intake:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        contracts: Contracts,
        reader: FileReader,
        metrics: Metrics,
        require_readable: Callable[[Contract], Awaitable[None]],
    ) -> None:
        """`require_readable` raises if the engine is known to be unable to read under a contract."""
        self._settings = settings
        self._database = database
        self._contracts = contracts
        self._reader = reader
        self._metrics = metrics
        self.require_readable = require_readable
        self._backlogs: dict[str, tuple[float, int]] = {}
        self._arriving = Counter[str]()
        """Those that have room, and may not be stored yet."""
        self._counting = asyncio.Lock()

    async def submit(
        self,
        tenant: str,
        submission: Submission,
        lane: Lane,
        delay: float,
        take_vacancy: Callable[[], AbstractContextManager[Vacancy | None]] = nullcontext,
    ) -> Extraction:
        """Given a vacancy, the extraction is stored already leased and starts at once, with no claim."""
        caller = submission.caller or operator(tenant)
        digests, earlier = await self._recognise(caller, submission)
        if earlier:
            return earlier
        self.check(submission)
        await require_contract(self._database, caller.reach, submission.contract)
        contract = await self._contracts.route(
            tenant, submission.contract, submission.inputs, submission.idempotency_key
        )
        await self._contracts.check_inputs(contract, submission.inputs)
        await self.require_readable(contract)
        content = await self._content_of(submission.text_or_file)
        content = replace(content, name=submission.name, may_be_rerun=submission.rerun)
        columns = {
            "id": new_id(),
            "contract_name": contract.name,
            "contract_version": contract.version,
            "contract_digest": contract.digest,
            "rerun_of": submission.rerun_of,
            "submitted_by": caller.submitter,
            **digests,
        }
        sent = {"inputs": submission.inputs, "metadata": submission.metadata, "webhook": submission.webhook}
        async with self.room_for(tenant):
            await self._contracts.keep(tenant, contract)
            # Storing a large document might use up its lease.
            with take_vacancy() if content.size <= SMALL_DOCUMENT_BYTES else nullcontext() as vacancy:
                lease = vacancy.lease if vacancy else None
                extraction, leased = await self._database.write_in_batch(
                    _store, caller, columns, sent, content, lane, delay, lease
                )
                if vacancy and leased:
                    vacancy.start(leased)
        if extraction is None:  # A request with the same key won the race.
            return await self.submit(tenant, submission, lane, delay, take_vacancy)
        if not extraction.pending:
            count_outcome(self._metrics, tenant, extraction)
        return extraction

    async def _recognise(
        self, caller: Caller, submission: Submission
    ) -> tuple[JsonObject, Extraction | None]:
        """The columns by which a retry will find this submission, and the extraction that it retries."""
        key_digest = submission.key_digest
        if key_digest is None and submission.earlier_tries is None:
            return {}, None
        request = await asyncio.to_thread(_request_digest, submission)
        if key_digest is not None:
            digests = {"idempotency_digest": key_digest, "request_digest": request}
            return digests, await self._database.read(_earlier, caller, digests)
        # In place of a key's digest goes the request's, and then a new id. So the same request may be made
        # again on purpose, and the index on that column still gives the latest, since ids sort by age.
        digests = {"idempotency_digest": request + new_id(), "request_digest": request}
        if not submission.earlier_tries:
            return digests, None
        return digests, await self._database.read(_latest_try, caller, request)

    def check(self, submission: Sent) -> None:
        if submission.webhook is not None and not is_allowed(
            submission.webhook, self._settings.webhook_allow
        ):
            raise Invalid(
                "Webhooks may not go to that address. An operator can add it to ASSAY_WEBHOOK_ALLOW."
            )
        if len(dumps(submission.metadata).encode()) > MAX_METADATA_BYTES:
            raise Invalid(f"`metadata` is over {MAX_METADATA_BYTES} bytes. Send a reference to it instead.")

    async def _content_of(self, sent: str | File) -> Content:
        if isinstance(sent, str):
            return (
                _posted(sent) if len(sent) <= SMALL_DOCUMENT_BYTES else await asyncio.to_thread(_posted, sent)
            )
        try:
            if not is_short_text(sent):
                return Content(file=sent)
            document = await self._reader.read(sent)
        except UnreadableDocument as error:
            return Content(file=sent, unreadable=str(error))
        is_its_own_text = not document.guessed_encoding and document.text.encode() == sent.content
        return Content(file=None if is_its_own_text else sent, document=document)

    @asynccontextmanager
    async def room_for(self, tenant: str) -> AsyncIterator[None]:
        """A place in the tenant's queue, for what the block stores. Without one, this raises `QueueFull`."""
        # Counting a long queue for every submission would take quadratic time. Between counts, additions
        # are tallied here; a refusal always rests on a fresh count.
        limit = self._settings.max_queued
        async with self._counting:
            counted_at, queued = self._backlogs.get(tenant, (0, limit))
            if queued >= limit or time.monotonic() - counted_at > _RECOUNT_SECONDS:
                counted_at, arriving = time.monotonic(), self._arriving[tenant]
                queued = arriving + await self._database.read(_backlog, tenant)
            if queued >= limit:
                raise QueueFull(
                    f"{queued} extractions are queued, and {limit} is the limit. Try again later."
                )
            self._backlogs[tenant] = (counted_at, queued + 1)
            self._arriving[tenant] += 1
        try:
            yield
        finally:
            self._arriving[tenant] -= 1


def _backlog(connection: Connection, tenant: str) -> int:
    """A bundle counts as one until it is split."""
    return queue.backlog(connection, tenant) + bundles.backlog(connection, tenant)


def _request_digest(submission: Submission) -> str:
    asked = as_asked(submission.contract)
    return submission.digest_with(
        asked, submission.inputs, submission.metadata, submission.webhook, submission.rerun_of
    )


def _latest_try(connection: Connection, caller: Caller, request_digest: str) -> Extraction | None:
    since = first_id_at(datetime.now(UTC) - _RETRIED_WITHIN)
    row = extractions.newest_by_idempotency(
        connection, caller.tenant, caller.submitter, request_digest + since, request_digest + _LAST_ID
    )
    if row is None or not caller.reach.has_extraction(row):
        return None
    return off_loop_if(is_long(row.result), extraction_of, row, row.result)


def _earlier(connection: Connection, caller: Caller, digests: JsonObject) -> Extraction | None:
    """The extraction that this request is a retry of.

    One that is out of the caller's reach doesn't count: to give it, or to refuse for its sake, would tell
    the caller of it.
    """
    used = extractions.find_by_idempotency(connection, caller.tenant, digests["idempotency_digest"])
    reached = [row for row in used if caller.reach.has_extraction(row)]
    own = [row for row in reached if row.submitted_by == caller.submitter]
    for row in own or reached:
        if row.request_digest == digests["request_digest"]:
            return off_loop_if(is_long(row.result), extraction_of, row, row.result)
    if reached:
        raise key_reused()
    return None


def _posted(text: str) -> Content:
    if has_lone_surrogate(text):
        return Content(
            unreadable="The text holds half of a surrogate pair. Save it as UTF-8 and send it again."
        )
    return Content(document=Document(text), unreadable="The document is empty." if is_blank(text) else None)


def _store(
    connection: Connection,
    caller: Caller,
    columns: JsonObject,
    sent: JsonObject,
    content: Content,
    lane: Lane,
    delay: float,
    lease: Lease | None,
) -> tuple[Extraction | None, LeasedRow | None]:
    """There is no extraction if another request has just used the idempotency key."""
    tenant = caller.tenant
    if "idempotency_digest" in columns:
        extractions.hold_idempotency(connection, tenant, columns["idempotency_digest"])
        if _earlier(connection, caller, columns):
            return None, None
    extraction = store_extraction(connection, tenant, columns, sent, content, lane, delay, lease)
    return extraction, queue.held_under(connection, columns["id"], lease) if lease else None
