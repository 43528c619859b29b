"""Closing a window of time, so that no decision can turn up in it later.

A decision is stamped inside its transaction, and shows only at the commit. An export that took "up to now" at
its word would miss one that was stamped at 9:59:59.9 and committed at 10:00:00.1, and the next export, from
10:00:00, would miss it too. So an export reads the database's clock, and then waits for each transaction that
was writing at that moment. Any later one has a later stamp. No writer waits for an export.
"""

import asyncio
import time
from datetime import UTC, datetime, timedelta

from assay.store import exports
from assay.store.database import Database
from assay.workflow.refusals import Busy, Invalid

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_CLOCKS_APART_MILLISECONDS = 5000
"""A caller's "now" may be this far ahead of the database's. The export then waits for that time to come."""
PATIENCE_SECONDS = 20
"""Longer than PostgreSQL lets a transaction of Assay's stand idle, so a frozen replica is outlasted."""
_POLL_SECONDS = 0.02


def millisecond_of(moment: datetime) -> int:
    """The first whole one that is not before the moment, counted from 1970."""
    return max(0, -((_EPOCH - moment) // _MILLISECOND))


def moment_of(millisecond: int) -> datetime:
    return _EPOCH + millisecond * _MILLISECOND


async def settle(database: Database, until: int | None) -> int:
    """Wait until every decision before `until` can be seen, and give that time. None means now."""
    now = await database.write(exports.now)
    if until is None:
        until = now + 1  # What was decided within this very millisecond belongs to it.
    if until - now > _CLOCKS_APART_MILLISECONDS:
        raise Invalid(
            f"`until` is in the future: the database's time is {moment_of(now).isoformat()}. "
            "Leave it out, and the export ends now."
        )
    while now < until:
        await asyncio.sleep((until - now) / 1000)
        now = await database.write(exports.now)  # As a write, it waits for SQLite's one writer.
    deadline = time.monotonic() + PATIENCE_SECONDS
    writers = await database.read(exports.open_writers)
    while writers:
        if time.monotonic() > deadline:
            raise Busy(
                "A long transaction, such as an import of labels, may hold decisions. Try again shortly."
            )
        await asyncio.sleep(_POLL_SECONDS)
        writers &= await database.read(exports.open_writers)
    return until
