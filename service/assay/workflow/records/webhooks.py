"""Sending outcomes from the outbox, signed as Standard Webhooks, to addresses that the operator allows."""

import asyncio
import logging
import random
import ssl
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import partial
from typing import Literal

import httpx
from pydantic import HttpUrl
from sqlalchemy import Connection
from standardwebhooks import Webhook

from assay.jsonvalues import dumps
from assay.store import deliveries
from assay.store.database import Database, DatabaseUnavailable
from assay.store.formats.results import StoredResult
from assay.store.off_loop import off_loop_if
from assay.store.rows import DeliveryRow, SubmittedRow
from assay.workflow.access.keys import Access
from assay.workflow.loops import cancel, repeat
from assay.workflow.records.showing import extraction_of, is_long
from assay.workflow.views import Extraction, View

RETRY_SECONDS = (1, 5, 15, 60, 300, 1800, 3600, 7200, 18_000, 36_000, 36_000)
_LONGEST_ASKED_SECONDS = 36_000
"""The most that `Retry-After` can ask for. A slip, such as milliseconds, must not cost weeks."""
_JITTER = 0.2
_TIMEOUT_SECONDS = 15
_AT_ONCE = 64

EventType = Literal["extraction.finished", "extraction.reviewed"]

log = logging.getLogger(__name__)


class Event(View):
    """The body of a webhook."""

    type: EventType
    timestamp: datetime
    data: Extraction


@dataclass(frozen=True)
class _Failure:
    reason: str
    is_gone: bool = False
    """The receiver wants no more."""
    retry_after: str = ""


def announce(connection: Connection, type_: EventType, row: SubmittedRow, result: StoredResult) -> Extraction:
    """Put the extraction's webhook, if it has one, in the outbox, in the transaction that changed it."""
    extraction = off_loop_if(is_long(result), extraction_of, row, result)
    if row.webhook is not None:
        event = Event(type=type_, timestamp=datetime.now(UTC), data=extraction).model_dump(exclude={"data"})
        data = off_loop_if(is_long(result), extraction.as_plain)
        deliveries.add(connection, extraction.id, event | {"data": data})
    return extraction


def is_allowed(webhook: str, prefixes: Iterable[HttpUrl]) -> bool:
    """Whether the URL is at or below a prefix, as read by the client that will send to it."""
    try:
        url = httpx.URL(webhook)
        origin = (url.scheme, url.raw_host, url.port)
    except (httpx.InvalidURL, ValueError):
        return False
    # A receiver may resolve these to a path outside the prefix.
    if url.userinfo or ".." in url.path or "\\" in url.path:
        return False
    return any(
        origin == (prefix.scheme, prefix.raw_host, prefix.port)
        and f"{url.path}/".startswith(prefix.path.rstrip("/") + "/")
        for prefix in (httpx.URL(str(each)) for each in prefixes)
    )


def seconds_to_wait(tries: int, retry_after: str) -> float:
    """The wait after a failure: the schedule's or the receiver's, whichever is longer, plus jitter.

    Webhooks that failed together would otherwise all come back together, and overload the receiver again.
    Jitter only adds, so that none comes sooner than was asked: `Retry-After: 100` gives 100 to 120 seconds.
    """
    asked = min(_seconds_asked(retry_after), _LONGEST_ASKED_SECONDS)
    return max(RETRY_SECONDS[tries], asked) * random.uniform(1, 1 + _JITTER)


def _seconds_asked(retry_after: str) -> float:
    """The header holds a number of seconds or a date (RFC 9110, 10.2.3). Anything else asks for nothing."""
    if retry_after.isascii() and retry_after.isdigit():
        return float(retry_after)
    try:
        moment = parsedate_to_datetime(retry_after)
    except (ValueError, OverflowError):
        return 0
    # The oldest form of date names no zone, and means GMT.
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()


class WebhookSender:
    """Delivers each webhook at least once, many at a time and so in no fixed order."""

    def __init__(self, database: Database, access: Access, allowed: tuple[HttpUrl, ...]) -> None:
        self._database = database
        self._access = access
        self._allowed = allowed
        self._sending: set[asyncio.Task[None]] = set()
        self._wake = asyncio.Event()

    async def run(self) -> None:
        # A proxy from the environment, like a redirect, would send records somewhere that is not allowed.
        client = httpx.AsyncClient(verify=ssl.create_default_context(), trust_env=False, timeout=None)

        async def dispatch() -> None:
            if room := _AT_ONCE - len(self._sending):
                for row in await self._database.write(deliveries.claim, room, 2 * _TIMEOUT_SECONDS):
                    task = asyncio.create_task(self._deliver(client, row))
                    self._sending.add(task)
                    task.add_done_callback(self._sent)

        async with client:
            try:
                await repeat(dispatch, 0.25, self._wake)
            finally:
                await cancel(self._sending)

    def _sent(self, task: asyncio.Task[None]) -> None:
        if len(self._sending) == _AT_ONCE:
            self._wake.set()
        self._sending.discard(task)

    async def _deliver(self, client: httpx.AsyncClient, row: DeliveryRow) -> None:
        warn = partial(log.warning, "The webhook for %s failed (%s); %s.", row.extraction_id)
        try:
            failure = await self._send(client, row)
            if failure is None:
                await self._database.write(deliveries.remove, row.id)
            elif failure.is_gone:
                warn(failure.reason, "nothing more will be sent about this extraction")
                await self._database.write(deliveries.stop, row.extraction_id)
            elif row.tries < len(RETRY_SECONDS):
                seconds = seconds_to_wait(row.tries, failure.retry_after)
                warn(failure.reason, f"trying again in {seconds:.0f} s")
                await self._database.write(deliveries.postpone, row.id, seconds)
            else:
                warn(failure.reason, "giving up")
                await self._database.write(deliveries.remove, row.id)
        except DatabaseUnavailable:
            warn("no database", "it stays in the outbox")
        except Exception:
            log.exception("The webhook for %s raised an error, and stays in the outbox.", row.extraction_id)

    async def _send(self, client: httpx.AsyncClient, row: DeliveryRow) -> _Failure | None:
        """What went wrong, if anything did."""
        if row.webhook is None:  # This event was written at the moment when an earlier one was answered 410.
            return _Failure("its receiver is gone", is_gone=True)
        if not is_allowed(row.webhook, self._allowed):
            return _Failure("its address is no longer allowed")
        signer = Webhook(await self._access.webhook_secret(row.tenant))
        body, now = dumps(row.event), datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "webhook-id": row.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": signer.sign(row.id, now, body),
        }
        # Built apart from the client, so that no cookie set for one tenant is sent for another.
        request = httpx.Request("POST", row.webhook, content=body, headers=headers)
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                response = await client.send(request, stream=True)
                await response.aclose()
        except (httpx.HTTPError, TimeoutError) as error:
            return _Failure(type(error).__name__)
        if response.is_success:
            return None
        return _Failure(
            f"status {response.status_code}",
            is_gone=response.status_code == httpx.codes.GONE,
            retry_after=response.headers.get("retry-after", ""),
        )
