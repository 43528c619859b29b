"""A semaphore that keeps room for other tenants."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from assay.sharing.party import current_party

SMALL_DOCUMENT_BYTES = 2 * 2**20


class Terms(NamedTuple):
    """What it takes to make a quota again in another process."""

    name: str
    total: int
    per_tenant: int


Keeper = Callable[[Terms, int], AbstractAsyncContextManager[None]]
"""Waits for an amount of a quota that is kept in another process, and holds it."""

_keeper: Keeper | None = None


def keep_quotas_with(keeper: Keeper) -> None:
    """From now on, a quota that has a name is one for all the processes that use this keeper."""
    global _keeper
    _keeper = keeper


@dataclass(eq=False)
class _Reservation:
    tenant: str
    amount: int
    granted: asyncio.Event = field(default_factory=asyncio.Event)


class Quota:
    """Up to `total` is in use at once, and up to `per_tenant` by one tenant, so another need not wait."""

    def __init__(self, *, total: int, per_tenant: int, trifle: int = 0, name: str | None = None) -> None:
        """An amount up to `trifle` is not counted, so it never waits behind the tenant's large ones.

        One with a `name` is of something that a host has once, so all its serving processes share it.
        """
        self._name = name
        self._trifle = trifle
        self._total = total
        self._per_tenant = per_tenant
        self._held = Counter[str]()
        self._waiting: list[_Reservation] = []

    @asynccontextmanager
    async def take(self, amount: int = 1) -> AsyncIterator[None]:
        """Wait for room, and hold it. More than a tenant may have counts as all that it may have."""
        if amount <= self._trifle:
            yield
            return
        if self._name and _keeper:
            async with _keeper(Terms(self._name, self._total, self._per_tenant), amount):
                yield
            return
        reservation = _Reservation(current_party().tenant, min(amount, self._per_tenant))
        self._waiting.append(reservation)
        self._grant()
        try:
            await reservation.granted.wait()
            yield
        finally:
            if reservation.granted.is_set():
                self._held -= Counter({reservation.tenant: reservation.amount})
            else:
                self._waiting.remove(reservation)
            self._grant()

    def _grant(self) -> None:
        while reservation := self._next():
            self._waiting.remove(reservation)
            self._held[reservation.tenant] += reservation.amount
            reservation.granted.set()

    def _next(self) -> _Reservation | None:
        """A tenant's reservations go in order. Between tenants, the one that holds least goes first."""
        oldest_by_tenant: dict[str, _Reservation] = {}
        for reservation in self._waiting:
            oldest_by_tenant.setdefault(reservation.tenant, reservation)
        within_share = []
        for reservation in oldest_by_tenant.values():
            if self._held_by(reservation) + reservation.amount <= self._per_tenant:
                within_share.append(reservation)
        # While a large one waits for room, tenants that hold more get nothing, or it might wait for ever.
        least_held = min(map(self._held_by, within_share), default=0)
        free = self._total - self._held.total()
        for reservation in within_share:
            if self._held_by(reservation) == least_held and reservation.amount <= free:
                return reservation
        return None

    def _held_by(self, reservation: _Reservation) -> int:
        return self._held[reservation.tenant]


def largest_documents(name: str, limit: int, *, each: int = 2) -> Quota:
    """Bytes of documents in memory: for one tenant, `each` as large as `limit`, and twice that for all.

    A small `limit` says nothing of the memory that there is, so it counts as the default one.
    """
    largest = max(limit, 64 * 2**20)
    return Quota(total=2 * each * largest, per_tenant=each * largest, trifle=SMALL_DOCUMENT_BYTES, name=name)
