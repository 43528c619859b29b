import asyncio

from assay.sharing.party import work_for
from assay.sharing.quota import Quota


class Holders:
    """Tasks that each take from a quota, and hold it until they are let go."""

    def __init__(self, **limits):
        self.quota, self.holding, self._tasks = Quota(**limits), [], {}

    async def ask(self, name, amount=1):
        async def hold():
            work_for(name[0])
            async with self.quota.take(amount):
                self.holding.append(name)
                try:
                    await asyncio.Event().wait()
                finally:
                    self.holding.remove(name)

        self._tasks[name] = asyncio.create_task(hold())
        await asyncio.sleep(0)

    async def let_go(self, name):
        self._tasks[name].cancel()
        await asyncio.wait([self._tasks[name]])


async def test_one_tenant_leaves_room_for_another_and_the_total_holds():
    holders = Holders(total=3, per_tenant=2)
    for name in ("a1", "a2", "a3", "b1", "b2", "c1"):
        await holders.ask(name)
    assert holders.holding == ["a1", "a2", "b1"]
    await holders.let_go("a1")
    assert holders.holding == ["a2", "b1", "c1"]


async def test_a_large_claim_is_not_starved_by_another_tenants_small_ones():
    holders = Holders(total=6, per_tenant=4)
    for name in ("a1", "a2", "a3", "a4", "a5", "a6"):
        await holders.ask(name)
    await holders.ask("b1", 4)
    await holders.let_go("a1")
    assert holders.holding == ["a2", "a3", "a4"]
    await holders.let_go("a2")
    assert holders.holding == ["a3", "a4", "b1"]


async def test_more_than_a_tenant_may_have_is_granted_alone_and_a_trifle_never_waits():
    holders = Holders(total=20, per_tenant=10, trifle=1)
    for name, amount in (("a-huge", 99), ("a-large", 2), ("a-trifle", 1)):
        await holders.ask(name, amount)
    assert holders.holding == ["a-huge", "a-trifle"]


async def test_a_caller_who_gives_up_waiting_takes_nothing():
    holders = Holders(total=1, per_tenant=1)
    for name in ("a1", "a2", "a3"):
        await holders.ask(name)
    await holders.let_go("a2")
    await holders.let_go("a1")
    assert holders.holding == ["a3"]
