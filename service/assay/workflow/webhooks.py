"""Sending outcomes from the outbox, signed as Standard Webhooks, to addresses that the operator allows."""

import asyncio
import logging
import ssl
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from functools import partial
from typing import Any, Literal

import httpx
from pydantic import HttpUrl
from sqlalchemy import Connection, Row
from standardwebhooks import Webhook

from assay.jsonvalues import dumps
from assay.store import deliveries
from assay.store.database import Database, DatabaseUnavailable
from assay.workflow.access import Access
from assay.workflow.loops import cancel, repeat
from assay.workflow.views import Extraction, View, extraction_of

RETRY_SECONDS = (1, 5, 15, 60, 300, 1800, 3600, 7200, 18_000, 36_000, 36_000)
_TIMEOUT_SECONDS = 15
_AT_ONCE = 64

EventType = Literal["extraction.finished", "extraction.reviewed"]

log = logging.getLogger(__name__)


class Event(View):
    """The body of a webhook."""

    type: EventType
    timestamp: datetime
    data: Extraction


def announce(connection: Connection, type_: EventType, row: Mapping[Any, Any]) -> Extraction:
    """Put the extraction's webhook, if it has one, in the outbox, in the transaction that changed it."""
    extraction = extraction_of(row)
    if row["webhook"] is not None:
        event = Event(type=type_, timestamp=datetime.now(UTC), data=extraction)
        deliveries.add(connection, extraction.id, event.model_dump())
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


class Courier:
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

    async def _deliver(self, client: httpx.AsyncClient, row: Row[Any]) -> None:
        warn = partial(log.warning, "The webhook for %s failed (%s); %s.", row.extraction_id)
        try:
            trouble = await self._send(client, row)
            if trouble and row.tries < len(RETRY_SECONDS):
                warn(trouble, f"trying again in {RETRY_SECONDS[row.tries]} s")
                await self._database.write(deliveries.postpone, row.id, RETRY_SECONDS[row.tries])
                return
            if trouble:
                warn(trouble, "giving up")
            await self._database.write(deliveries.remove, row.id)
        except DatabaseUnavailable:
            warn("no database", "it stays in the outbox")
        except Exception:
            log.exception("The webhook for %s raised an error, and stays in the outbox.", row.extraction_id)

    async def _send(self, client: httpx.AsyncClient, row: Row[Any]) -> str | None:
        """What went wrong, if anything did."""
        if not is_allowed(row.webhook, self._allowed):
            return "its address is no longer allowed"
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
            return type(error).__name__
        return None if response.is_success else f"status {response.status_code}"
