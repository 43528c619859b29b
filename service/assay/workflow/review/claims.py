"""The review queue. A claim is a lease, so that two people never work on the same extraction."""

import asyncio
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from assay.contracts.names import parse_filter
from assay.findings import Status
from assay.store import extractions, review_queue
from assay.store.database import Database
from assay.store.reach import Reach
from assay.store.review_queue import Filter
from assay.store.rows import FoundRow
from assay.workflow.access.keys import Caller
from assay.workflow.records.records import found
from assay.workflow.records.showing import extraction_of
from assay.workflow.refusals import Conflict, needs_no_review
from assay.workflow.views import Extraction, View

CLAIM_SECONDS = 300
SKIP_SECONDS = 3600
RELOAD_SECONDS = 5
"""How long a claim outlasts its page. A page that is only being reloaded renews it within that time."""
REASON_PATTERN = r"^[a-z_]{1,64}(:[\w.-]{1,64})?$"


class ClaimedElsewhere(Conflict):
    """The claim is under the caller's own name. It may be the caller's, or that of one who shares the key."""


class Claim(View):
    reviewer: str
    ends_at: datetime
    """When anyone may claim it again, unless the lease is renewed."""


class QueueItem(Extraction):
    """An extraction that needs a review."""

    claim: Claim | None


class QueuePage(View):
    items: list[QueueItem]
    next_cursor: str | None
    """Pass it as `cursor` for the next page. Null on the last one."""


@dataclass(frozen=True, kw_only=True)
class Counts:
    """How many are waiting. Each breakdown is narrowed by the other's filter."""

    by_contract: dict[str, int]
    by_reason: dict[str, int]


@dataclass(frozen=True)
class ReviewQueue:
    """`contract` is a name or a `name@version`. `reason` is a finding's code, or `rule_failed:RULE`."""

    database: Database

    async def page(
        self, reach: Reach, contract: str | None, reason: str | None, cursor: str | None, limit: int
    ) -> QueuePage:
        """Oldest first, claimed or not."""
        ids = await self.database.read(review_queue.page, _filter(reach, contract, reason), cursor, limit + 1)
        rows = await self.database.read(extractions.find_each, reach.tenant, ids[:limit])
        items = (_item_of(row) for row in rows if row.status == Status.NEEDS_REVIEW)
        return QueuePage(
            items=await asyncio.to_thread(lambda: list(items)),  # Each may hold a long list.
            next_cursor=ids[limit - 1] if len(ids) > limit else None,
        )

    async def size(self, reach: Reach, contract: str | None, reason: str | None) -> int:
        return await self.database.read(review_queue.count, _filter(reach, contract, reason))

    async def counts(self, reach: Reach, name: str | None, reason: str | None) -> Counts:
        return Counts(
            by_contract=await self.sizes_by_contract(reach, reason),
            by_reason=await self.database.read(review_queue.count_by_reason, reach.under(name)),
        )

    async def sizes_by_contract(self, reach: Reach, reason: str | None = None) -> dict[str, int]:
        return await self.database.read(review_queue.count_by_contract, reach, reason)

    async def claim_next(
        self,
        caller: Caller,
        contract: str | None = None,
        reason: str | None = None,
        *,
        seconds: float = CLAIM_SECONDS,
        resume: bool = False,
    ) -> QueueItem | None:
        """The oldest that is free. With `resume`, one that the caller holds already counts as free."""
        part = _filter(caller.reach, contract, reason)
        return await self.database.write(_claim_next, caller, part, seconds, resume)

    async def claim(self, caller: Caller, id_: str, seconds: float = CLAIM_SECONDS) -> QueueItem:
        """Claim this one, or renew the claim on it."""
        return await self.database.write(_claim, caller, id_, seconds)

    async def hold(self, caller: Caller, id_: str, seconds: float, *, take_over: bool = False) -> float:
        """As `claim`, for an open page. Gives the moment at which the claim ends, which `release` takes.

        With `take_over`, a claim under the caller's name in another browser passes to this one.
        """
        return await self.database.write(_hold, caller, id_, seconds, take_over)

    async def release(self, caller: Caller, id_: str, until: float) -> None:
        """Give up the claim of a page that was left, unless another page has renewed it since."""
        await self.database.write(_release, caller, id_, until)

    async def release_all(self, caller: Caller) -> None:
        """End the claims that the caller holds from this browser."""
        await self.database.write(review_queue.end_holders_claims, caller.tenant, caller.holder)

    async def skip(self, caller: Caller, id_: str) -> None:
        """Leave it to others. For `SKIP_SECONDS`, `claim_next` passes over it for this caller."""
        await self.database.write(_skip, caller, id_)

    async def forget_skips(self, caller: Caller) -> None:
        await self.database.write(review_queue.forget_skips, caller.holder)


def not_yours(connection: Connection, tenant: str, id_: str) -> Conflict:
    """Why a caller can't claim or decide an extraction."""
    row = extractions.find(connection, tenant, id_)
    if row is None:
        return Conflict("This extraction has just been erased.")
    if row.status != Status.NEEDS_REVIEW:
        return needs_no_review(row.status)
    return Conflict(
        f"This extraction is claimed by {row.claimed_by or 'someone else'}. "
        "Take another, or try again when the claim has ended."
    )


def _filter(reach: Reach, contract: str | None, reason: str | None) -> Filter:
    name, version = parse_filter(contract)
    return Filter(reach=reach.under(name), version=version, reason=reason)


def _item_of(row: FoundRow) -> QueueItem:
    claim = Claim(reviewer=row.claimed_by, ends_at=row.claim_ends_at) if row.is_claimed else None
    return QueueItem(**dict(extraction_of(row, row.result).seen_by(Reach(row.tenant))), claim=claim)


def _claim_next(
    connection: Connection, caller: Caller, part: Filter, seconds: float, resume: bool
) -> QueueItem | None:
    if resume:  # The two requests of a double click take turns, or each would pass over the other's row.
        extractions.hold_idempotency(connection, caller.tenant, f"next for {caller.holder}")
    id_ = review_queue.next_free(connection, part, caller.holder, resume=resume)
    return None if id_ is None else _claim(connection, caller, id_, seconds)


def _claim(connection: Connection, caller: Caller, id_: str, seconds: float) -> QueueItem:
    found(connection, caller.tenant, id_)
    if not review_queue.claim(connection, id_, caller.holder, caller.name, seconds):
        raise not_yours(connection, caller.tenant, id_)
    return _item_of(found(connection, caller.tenant, id_))


def _hold(connection: Connection, caller: Caller, id_: str, seconds: float, take_over: bool) -> float:
    found(connection, caller.tenant, id_)
    if take_over:
        review_queue.end_reviewers_claim(connection, id_, caller.name)
    if review_queue.claim(connection, id_, caller.holder, caller.name, seconds):
        return review_queue.claim_end(connection, id_)
    if found(connection, caller.tenant, id_).claimed_by == caller.name:
        raise ClaimedElsewhere(
            "This extraction is claimed under your name, but not from this browser. "
            "If nobody is working on it there, take it over."
        )
    raise not_yours(connection, caller.tenant, id_)


def _release(connection: Connection, caller: Caller, id_: str, until: float) -> None:
    found(connection, caller.tenant, id_)
    review_queue.cut_short(connection, id_, caller.holder, until, RELOAD_SECONDS)


def _skip(connection: Connection, caller: Caller, id_: str) -> None:
    found(connection, caller.tenant, id_)
    if extractions.lock(connection, id_, Status.NEEDS_REVIEW):
        review_queue.skip(connection, id_, caller.holder, SKIP_SECONDS)
