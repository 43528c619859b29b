"""One engine for many tenants: a limit on calls in flight, and a fair share of them for each."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol, TypeVar

from assay.engines.base import Completion, Engine, EngineInfo, Request
from assay.sharing.party import SERVICE, Party, current_party

T = TypeVar("T")

_CALLS_TIMED = 64


@dataclass(eq=False)
class SlotRequest:
    party: Party
    has_slot: asyncio.Event = field(default_factory=asyncio.Event)
    since: float = 0
    """When it got its slot."""
    cutoff: asyncio.Timeout | None = None
    """Set while the engine has the call."""

    @asynccontextmanager
    async def until_taken_back(self) -> AsyncIterator[None]:
        """`take_back` ends the block, with no error."""
        cutoff = asyncio.timeout(None)
        try:
            async with cutoff as self.cutoff:
                yield
        except TimeoutError:
            if not cutoff.expired():
                raise
        finally:
            self.cutoff = None

    def take_back(self) -> None:
        if self.cutoff:
            self.cutoff.reschedule(0)
            self.cutoff = None


class Slots(Protocol):
    @property
    def limit(self) -> int:
        """How many calls may be in flight now, from all the processes that share the slots."""

    @property
    def share(self) -> int:
        """This process's part of `limit`."""

    async def run(self, work: Callable[[], Awaitable[T]]) -> T:
        """What `work` gives, once it has a slot. If that is taken back, it is cancelled and starts again."""


class SlottedEngine:
    """No more than `concurrency` calls are in flight, however many parts their documents have."""

    def __init__(self, engine: Engine, slots: Slots | int | None = None) -> None:
        """`slots` may be just their number, which by default is the engine's own."""
        self._engine = engine
        self._slots = FairSlots(slots or engine.concurrency) if isinstance(slots, int | None) else slots

    @property
    def concurrency(self) -> int:
        return self._slots.limit

    async def ready(self, *, fresh: bool = False) -> EngineInfo:
        return await self._engine.ready(fresh=fresh)

    async def complete(self, request: Request) -> Completion:
        return await self._slots.run(partial(self._engine.complete, request))


class EngineShare(SlottedEngine):
    """The engine as a process's workers see it: `concurrency` is how many extractions they may run now.

    Calls are not held to that, so one long document can still fill every slot.
    """

    @property
    def concurrency(self) -> int:
        return self._slots.share


class FairSlots:
    """Slots that one tenant may fill, until another wants some.

    The first one's newest call is then taken back, and is sent again once there is room. So calls that hang
    hold up nobody else, and no slot stands idle in case.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._flying: list[SlotRequest] = []  # The newest last.
        self._waiting: list[SlotRequest] = []
        self._ended = deque[tuple[int, float]](maxlen=_CALLS_TIMED)
        """For each of the latest calls, how many were in flight at its end, and its seconds."""

    @property
    def share(self) -> int:
        return self.limit

    @property
    def in_flight(self) -> int:
        return len(self._flying)

    @property
    def calls_per_second(self) -> float:
        """The engine's recent pace, by Little's law: 32 in flight that take 2 s each make 16 a second."""
        seconds = sum(seconds for _, seconds in self._ended)
        return sum(company for company, _ in self._ended) / seconds if seconds else 0

    def resize(self, limit: int) -> None:
        """Calls in flight beyond a lower limit are left to finish."""
        self.limit = limit
        self._fill_slots()

    async def run(self, work: Callable[[], Awaitable[T]]) -> T:
        call = SlotRequest(current_party())
        self._make_room_for(call)
        self._waiting.append(call)
        try:
            while True:
                self._fill_slots()
                await call.has_slot.wait()
                async with call.until_taken_back():
                    return await work()
                self._flying.remove(call)
                call.has_slot.clear()
                self._waiting.insert(0, call)
        finally:
            if call.has_slot.is_set():
                self._ended.append((len(self._flying), time.monotonic() - call.since))
            (self._flying if call.has_slot.is_set() else self._waiting).remove(call)
            self._fill_slots()

    def _fill_slots(self) -> None:
        """The tenant with the fewest in flight goes first and, within it, the extraction with the fewest."""
        while self._waiting and len(self._flying) < self.limit:
            call = self._waiting[0] if len(self._waiting) == 1 else self._neediest()
            self._waiting.remove(call)
            self._flying.append(call)
            call.since = time.monotonic()
            call.has_slot.set()

    def _neediest(self) -> SlotRequest:
        by_tenant = Counter(each.party.tenant for each in self._flying)
        by_party = Counter(each.party for each in self._flying)
        return min(self._waiting, key=lambda each: (by_tenant[each.party.tenant], by_party[each.party]))

    def _make_room_for(self, call: SlotRequest) -> None:
        # Nobody waits for the service's own work, so it takes slots only as they come free.
        if len(self._flying) < self.limit or call.party == SERVICE:
            return
        staying = [each for each in self._flying if each.cutoff]
        if not staying:
            return
        [(fullest, most)] = Counter(each.party.tenant for each in staying).most_common(1)
        own = sum(each.party.tenant == call.party.tenant for each in (*self._flying, *self._waiting))
        # With a lead of only one, the two tenants would take the slot from each other for ever.
        if most >= own + 2:
            next(each for each in reversed(staying) if each.party.tenant == fullest).take_back()
