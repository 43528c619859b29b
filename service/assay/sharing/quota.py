"""A semaphore that keeps room for other tenants."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from assay.sharing.party import current_party

SMALL_DOCUMENT_BYTES = 2 * 2**20


@dataclass(eq=False)
class _Claim:
    tenant: str
    amount: int
    granted: asyncio.Event = field(default_factory=asyncio.Event)


class Quota:
    """Up to `total` is in use at once, and up to `per_tenant` by one tenant, so another need not wait."""

    def __init__(self, *, total: int, per_tenant: int, trifle: int = 0) -> None:
        """An amount up to `trifle` is not counted, so it never waits behind the tenant's large ones."""
        self._trifle = trifle
        self._total = total
        self._per_tenant = per_tenant
        self._held = Counter[str]()
        self._waiting: list[_Claim] = []

    @asynccontextmanager
    async def take(self, amount: int = 1) -> AsyncIterator[None]:
        """Wait for room, and hold it. More than a tenant may have counts as all that it may have."""
        if amount <= self._trifle:
            yield
            return
        claim = _Claim(current_party().tenant, min(amount, self._per_tenant))
        self._waiting.append(claim)
        self._grant()
        try:
            await claim.granted.wait()
            yield
        finally:
            if claim.granted.is_set():
                self._held -= Counter({claim.tenant: claim.amount})
            else:
                self._waiting.remove(claim)
            self._grant()

    def _grant(self) -> None:
        while claim := self._next():
            self._waiting.remove(claim)
            self._held[claim.tenant] += claim.amount
            claim.granted.set()

    def _next(self) -> _Claim | None:
        """A tenant's claims go in order. Between tenants, the one that holds least goes first."""
        firsts: dict[str, _Claim] = {}
        for claim in self._waiting:
            firsts.setdefault(claim.tenant, claim)
        allowed = [each for each in firsts.values() if self._held_by(each) + each.amount <= self._per_tenant]
        # While a large claim waits for room, tenants that hold more get nothing, or it might wait for ever.
        least = min(map(self._held_by, allowed), default=0)
        free = self._total - self._held.total()
        return next((each for each in allowed if self._held_by(each) == least and each.amount <= free), None)

    def _held_by(self, claim: _Claim) -> int:
        return self._held[claim.tenant]


def largest_documents(limit: int, *, each: int = 2) -> Quota:
    """Bytes of documents in memory: for one tenant, `each` as large as `limit`, and twice that for all.

    A small `limit` says nothing of the memory that there is, so it counts as the default one.
    """
    largest = max(limit, 64 * 2**20)
    return Quota(total=2 * each * largest, per_tenant=each * largest, trifle=SMALL_DOCUMENT_BYTES)
