"""One engine for many tenants: a limit on calls in flight, and a fair share of them for each."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field

from assay.engines.base import Completion, Engine, EngineInfo, Request
from assay.sharing.party import SERVICE, Party, current_party


@dataclass(eq=False)
class _SlotRequest:
    party: Party
    has_slot: asyncio.Event = field(default_factory=asyncio.Event)
    cutoff: asyncio.Timeout | None = None
    """Set while the engine has the call. Moving it to now takes the call back."""


class SlottedEngine:
    """No more than `concurrency` calls are in flight, however many parts their documents have.

    One tenant may use every slot. When another then calls, the first one's newest call is taken back, and is
    sent again once there is room. So calls that hang hold up nobody else, and no slot stands idle in case.
    """

    def __init__(self, engine: Engine, concurrency: int | None = None) -> None:
        self.concurrency = concurrency or engine.concurrency
        self._engine = engine
        self._flying: list[_SlotRequest] = []  # The newest last.
        self._waiting: list[_SlotRequest] = []

    async def ready(self, *, fresh: bool = False) -> EngineInfo:
        return await self._engine.ready(fresh=fresh)

    async def complete(self, request: Request) -> Completion:
        call = _SlotRequest(current_party())
        self._make_room_for(call)
        self._waiting.append(call)
        try:
            while (completion := await self._try(call, request)) is None:
                self._flying.remove(call)
                call.has_slot.clear()
                self._waiting.insert(0, call)
            return completion
        finally:
            (self._flying if call.has_slot.is_set() else self._waiting).remove(call)
            self._fill_slots()

    async def _try(self, call: _SlotRequest, request: Request) -> Completion | None:
        """None if the call was taken back."""
        self._fill_slots()
        await call.has_slot.wait()
        cutoff = asyncio.timeout(None)
        try:
            async with cutoff as call.cutoff:
                return await self._engine.complete(request)
        except TimeoutError:
            if not cutoff.expired():
                raise
            return None
        finally:
            call.cutoff = None

    def _fill_slots(self) -> None:
        """The tenant with the fewest in flight goes first and, within it, the extraction with the fewest."""
        while self._waiting and len(self._flying) < self.concurrency:
            call = self._waiting[0] if len(self._waiting) == 1 else self._neediest()
            self._waiting.remove(call)
            self._flying.append(call)
            call.has_slot.set()

    def _neediest(self) -> _SlotRequest:
        by_tenant = Counter(each.party.tenant for each in self._flying)
        by_party = Counter(each.party for each in self._flying)
        return min(self._waiting, key=lambda each: (by_tenant[each.party.tenant], by_party[each.party]))

    def _make_room_for(self, call: _SlotRequest) -> None:
        # Nobody waits for the service's own work, so it takes slots only as they come free.
        if len(self._flying) < self.concurrency or call.party == SERVICE:
            return
        staying = [each for each in self._flying if each.cutoff]
        if not staying:
            return
        [(fullest, most)] = Counter(each.party.tenant for each in staying).most_common(1)
        own = sum(each.party.tenant == call.party.tenant for each in (*self._flying, *self._waiting))
        # With a lead of only one, the two tenants would take the slot from each other for ever.
        if most >= own + 2:
            newest = next(each for each in reversed(staying) if each.party.tenant == fullest)
            assert newest.cutoff
            newest.cutoff.reschedule(0)
            newest.cutoff = None
