"""The engine's slots and the host's quotas: the parent keeps them, and a child borrows.

The parent waits for each in a task of its own, as a single process would. So tenants' shares are as fair over
all the children as they are within one, and what a child held comes free when it dies.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from itertools import count
from typing import TypeVar

from assay.api.processes.messages import Granted, Line, Release, Take, TakenBack
from assay.engines.slots import FairSlots, SlotRequest
from assay.sharing.party import current_party, work_for
from assay.sharing.quota import Quota, Terms

T = TypeVar("T")


class Lender:
    """The parent's side, for one child."""

    def __init__(self, line: Line, slots: FairSlots, quotas: dict[Terms, Quota]) -> None:
        self._line = line
        self._slots = slots
        self._quotas = quotas
        self._loans: dict[int, asyncio.Task[None]] = {}

    def take(self, wanted: Take) -> None:
        self._loans[wanted.number] = asyncio.create_task(self._lend(wanted))

    def release(self, number: int) -> None:
        self._loans.pop(number).cancel()

    def release_all(self) -> None:
        for number in list(self._loans):
            self.release(number)

    async def _lend(self, wanted: Take) -> None:
        work_for(*wanted.party)
        if (terms := wanted.quota) is None:
            await self._slots.run(partial(self._hold, wanted.number))
            return
        if terms not in self._quotas:
            self._quotas[terms] = Quota(total=terms.total, per_tenant=terms.per_tenant)
        async with self._quotas[terms].take(wanted.amount):
            await self._hold(wanted.number)

    async def _hold(self, number: int) -> None:
        """Until cancelled, which is by `release` or else by the slots."""
        self._line.send(Granted(number))
        try:
            await asyncio.Future()
        finally:
            if number in self._loans:
                self._line.send(TakenBack(number))


class Borrower:
    """The child's side. It is the `Slots` of the child's engine, and `take` is its quotas' `Keeper`."""

    def __init__(self, line: Line) -> None:
        self.limit = self.share = 1
        self._line = line
        self._numbers = count()
        self._requests: dict[int, SlotRequest] = {}

    async def run(self, work: Callable[[], Awaitable[T]]) -> T:
        with self._asking(None, 1) as request:
            while True:
                await request.has_slot.wait()
                if request.has_slot.is_set():  # It may have been taken back before this task woke.
                    async with request.until_taken_back():
                        return await work()

    @asynccontextmanager
    async def take(self, terms: Terms, amount: int) -> AsyncIterator[None]:
        with self._asking(terms, amount) as request:
            await request.has_slot.wait()
            yield

    def hear(self, answer: Granted | TakenBack) -> None:
        if (request := self._requests.get(answer.number)) is None:  # It crossed the release.
            return
        if isinstance(answer, Granted):
            request.has_slot.set()
        else:
            request.has_slot.clear()
            request.take_back()

    @contextmanager
    def _asking(self, terms: Terms | None, amount: int) -> Iterator[SlotRequest]:
        number, party = next(self._numbers), current_party()
        self._requests[number] = SlotRequest(party)
        self._line.send(Take(number, party, terms, amount))
        try:
            yield self._requests[number]
        finally:
            del self._requests[number]
            self._line.send(Release(number))
