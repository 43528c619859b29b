"""Taking a document in. It is checked and committed before the caller hears that it was taken."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from hashlib import sha256

import msgspec
from sqlalchemy import Connection

from assay.contracts.contract import Contract
from assay.contracts.names import INLINE
from assay.documents.document import Document, UnreadableDocument
from assay.documents.names import kept_name
from assay.documents.pieces import File
from assay.documents.reader import FileReader, is_short_text
from assay.findings import Code, Status
from assay.jsonvalues import JsonObject, dumps, has_lone_surrogate
from assay.settings import Settings
from assay.sharing.quota import SMALL_DOCUMENT_BYTES
from assay.store import extractions, files, queue
from assay.store.columns import first_id_at, new_id
from assay.store.database import Database
from assay.store.formats.results import stored_failure
from assay.store.off_loop import off_loop_if
from assay.store.queue import Lane
from assay.telemetry import Metrics
from assay.text import is_blank
from assay.workflow.access.keys import Caller, operator
from assay.workflow.access.reach import require_contract
from assay.workflow.contracts.registry import Contracts
from assay.workflow.metrics.runs import count_outcome
from assay.workflow.records.records import found, found_with_submission
from assay.workflow.records.showing import extraction_of, is_long
from assay.workflow.records.webhooks import announce, is_allowed
from assay.workflow.refusals import Expired, Invalid, QueueFull
from assay.workflow.views import Extraction

MAX_METADATA_BYTES = 64 * 1024
_RECOUNT_SECONDS = 1
_RETRIED_WITHIN = timedelta(hours=1)
_LAST_ID = "f" * 32


@dataclass(frozen=True, kw_only=True)
class Submission:
    contract: str | JsonObject | Contract
    """A `name` or `name@version`, a contract as written, or one that is already built."""
    content: str | bytes | File
    """Text, which is kept as it is, or a file: its bytes alone, or with their declared encoding."""
    file_name: str | None = None
    """What people know the document by. Without it, a `File` goes by its own name."""
    inputs: JsonObject = field(default_factory=dict)
    metadata: JsonObject = field(default_factory=dict)
    webhook: str | None = None
    idempotency_key: str | None = None
    earlier_tries: int | None = None
    """For a caller that retries with no idempotency key, but says how often it has sent this before.

    0 always makes a new extraction. More gives the caller's latest of the same request, if that is recent.
    """
    rerun_of: str | None = None
    rerun: bool = False
    """If the caller has sent this file with this metadata before, it is a rerun of that, and no duplicate."""
    caller: Caller | None = None
    """Who submits it, and so what it may use. None is the operator, who reaches all of the tenant."""


@dataclass(frozen=True, kw_only=True)
class _Content:
    """What is stored of a document. A file that comes with no `document` is left for a worker to read."""

    file: File | None = None
    document: Document | None = None
    unreadable: str | None = None
    name: str | None = None
    may_be_rerun: bool = False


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
        self._require_readable = require_readable
        self._backlogs: dict[str, tuple[float, int]] = {}
        self._arriving = Counter[str]()
        """Those that have room, and may not be stored yet."""
        self._counting = asyncio.Lock()

    async def submit(self, tenant: str, submission: Submission, lane: Lane, delay: float) -> Extraction:
        caller = submission.caller or operator(tenant)
        digests, earlier = await self._recognise(caller, submission)
        if earlier:
            return earlier
        self._check(submission)
        await require_contract(self._database, caller.reach, submission.contract)
        contract = await self._contracts.route(
            tenant, submission.contract, submission.inputs, submission.idempotency_key
        )
        await self._contracts.check_inputs(contract, submission.inputs)
        await self._require_readable(contract)
        content = await self._content_of(_sent(submission))
        content = replace(content, name=_name_of(submission), may_be_rerun=submission.rerun)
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
        await self._take_room(tenant)
        try:
            await self._contracts.keep(tenant, contract)
            extraction = await self._database.write(_store, caller, columns, sent, content, lane, delay)
        finally:
            self._arriving[tenant] -= 1
        if extraction is None:  # A request with the same key won the race.
            return await self.submit(tenant, submission, lane, delay)
        if not extraction.pending:
            count_outcome(self._metrics, tenant, extraction)
        return extraction

    async def _recognise(
        self, caller: Caller, submission: Submission
    ) -> tuple[JsonObject, Extraction | None]:
        """The columns by which a retry will find this submission, and the extraction that it retries."""
        key = submission.idempotency_key
        if key is None and submission.earlier_tries is None:
            return {}, None
        request = await asyncio.to_thread(_request_digest, submission)
        if key is not None:
            key_digest = sha256(key.encode(errors="surrogatepass")).hexdigest()
            digests = {"idempotency_digest": key_digest, "request_digest": request}
            return digests, await self._database.read(_earlier, caller, digests)
        # In place of a key's digest goes the request's, and then a new id. So the same request may be made
        # again on purpose, and the index on that column still gives the latest, since ids sort by age.
        digests = {"idempotency_digest": request + new_id(), "request_digest": request}
        if not submission.earlier_tries:
            return digests, None
        return digests, await self._database.read(_latest_try, caller, request)

    def _check(self, submission: Submission) -> None:
        if submission.webhook is not None and not is_allowed(
            submission.webhook, self._settings.webhook_allow
        ):
            raise Invalid(
                "Webhooks may not go to that address. An operator can add it to ASSAY_WEBHOOK_ALLOW."
            )
        if len(dumps(submission.metadata).encode()) > MAX_METADATA_BYTES:
            raise Invalid(f"`metadata` is over {MAX_METADATA_BYTES} bytes. Send a reference to it instead.")

    async def _content_of(self, sent: str | File) -> _Content:
        if isinstance(sent, str):
            return (
                _posted(sent) if len(sent) <= SMALL_DOCUMENT_BYTES else await asyncio.to_thread(_posted, sent)
            )
        try:
            if not is_short_text(sent):
                return _Content(file=sent)
            document = await self._reader.read(sent)
        except UnreadableDocument as error:
            return _Content(file=sent, unreadable=str(error))
        is_its_own_text = not document.guessed_encoding and document.text.encode() == sent.content
        return _Content(file=None if is_its_own_text else sent, document=document)

    async def _take_room(self, tenant: str) -> None:
        # Counting a long queue for every submission would take quadratic time. Between counts, additions
        # are tallied here; a refusal always rests on a fresh count.
        limit = self._settings.max_queued
        async with self._counting:
            counted_at, queued = self._backlogs.get(tenant, (0, limit))
            if queued >= limit or time.monotonic() - counted_at > _RECOUNT_SECONDS:
                counted_at, arriving = time.monotonic(), self._arriving[tenant]
                queued = arriving + await self._database.read(queue.backlog, tenant)
            if queued >= limit:
                raise QueueFull(
                    f"{queued} extractions are queued, and {limit} is the limit. Try again later."
                )
            self._backlogs[tenant] = (counted_at, queued + 1)
            self._arriving[tenant] += 1


def _request_digest(submission: Submission) -> str:
    """What identifies a request. With its file under another name, it is the same request."""
    contract, content = submission.contract, _sent(submission)
    asked = [contract.reference, contract.digest] if isinstance(contract, Contract) else dumps(contract)
    request = [asked, submission.inputs, submission.metadata, submission.webhook, submission.rerun_of]
    digest = sha256(msgspec.json.Encoder(order="sorted", decimal_format="number").encode(request))
    digest.update(content.encode(errors="surrogatepass") if isinstance(content, str) else content.content)
    return digest.hexdigest()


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
        raise Invalid("This idempotency key was used for a different request. Give each request its own.")
    return None


def _sent(submission: Submission) -> str | File:
    return File(submission.content) if isinstance(submission.content, bytes) else submission.content


def _name_of(submission: Submission) -> str | None:
    own = submission.content.name if isinstance(submission.content, File) else None
    return kept_name(submission.file_name or own or "")


def _posted(text: str) -> _Content:
    if has_lone_surrogate(text):
        return _Content(
            unreadable="The text holds half of a surrogate pair. Save it as UTF-8 and send it again."
        )
    return _Content(document=Document(text), unreadable="The document is empty." if is_blank(text) else None)


def _store(
    connection: Connection,
    caller: Caller,
    columns: JsonObject,
    sent: JsonObject,
    content: _Content,
    lane: Lane,
    delay: float,
) -> Extraction | None:
    """None means that another request has just used the idempotency key."""
    tenant = caller.tenant
    if "idempotency_digest" in columns:
        extractions.hold_idempotency(connection, tenant, columns["idempotency_digest"])
        if _earlier(connection, caller, columns):
            return None
    row = extractions.add_with_file(
        connection,
        tenant,
        columns,
        sent,
        file=content.file,
        document=content.document,
        file_name=content.name,
        lane=lane,
        delay=delay,
        may_be_rerun=content.may_be_rerun,
    )
    if row is None:
        return None
    if content.unreadable is None:
        return extraction_of(row, None)
    result = stored_failure(Code.UNREADABLE_DOCUMENT, content.unreadable)
    extractions.decide(connection, row.id, Status.QUEUED, Status.FAILED, None)
    extractions.add_result(connection, row.id, result)
    return announce(connection, "extraction.finished", found(connection, tenant, row.id), result)
