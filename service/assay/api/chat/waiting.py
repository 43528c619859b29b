"""Waiting for an outcome, in a protocol that has no "202, ask again later"."""

import time
from collections.abc import AsyncIterator
from contextlib import suppress

from assay.api.chat.errors import ChatFailure
from assay.engines.base import EngineUnavailable
from assay.store.database import DatabaseUnavailable
from assay.workflow.loops import wait_for
from assay.workflow.service import Service
from assay.workflow.views import Extraction

_TICK_SECONDS = 5


class Waiter:
    """Waits past `ASSAY_WAIT_SECONDS`, for as long as one extraction may run, unless the engine is away."""

    def __init__(self, service: Service, tenant: str, extraction: Extraction, seconds: float) -> None:
        self._service = service
        self._tenant = tenant
        self._extraction = extraction
        self._watch = service.watches.open(extraction.id)
        self._engine_due = time.monotonic() + service.settings.wait_seconds
        self._end = time.monotonic() + seconds

    async def ticks(self) -> AsyncIterator[None]:
        """Yields every few seconds until the wait is over, for the caller to tend its connection."""
        while self._extraction.pending and (left := self._end - time.monotonic()) > 0:
            if await wait_for(self._watch.over, min(left, _TICK_SECONDS)):
                return
            if time.monotonic() >= self._engine_due and not await self._can_work():
                return
            yield

    async def outcome(self) -> Extraction:
        """The finished extraction. Raises `ChatFailure`, with its id, if it is still queued or running."""
        extraction = self._watch.outcome or self._extraction
        if extraction.pending:
            with suppress(DatabaseUnavailable):  # The caller must still hear that it is stored.
                extraction = await self._service.records.get(self._tenant, extraction.id)
        if not extraction.pending:
            return extraction
        if await self._can_work():
            status, code, cause = 504, "still_running", "There is no outcome yet."
        else:
            status, code, cause = (
                503,
                "unavailable",
                "Assay can't run the model just now; `/readyz` says why.",
            )
        message = (
            f"{cause} Extraction {extraction.id} is stored and goes on: see /v1/extractions/{extraction.id}."
        )
        raise ChatFailure(message, status=status, code=code, extraction_id=extraction.id)

    async def _can_work(self) -> bool:
        try:
            await self._service.ready()
        except (EngineUnavailable, DatabaseUnavailable):
            return False
        return True
