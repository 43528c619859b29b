"""Slots and quotas that the parent keeps for its children, here over real sockets within one process."""

import asyncio
import socket
from contextlib import asynccontextmanager

from assay.api.processes.lending import Borrower, Lender
from assay.api.processes.messages import Line, Take
from assay.engines.slots import FairSlots
from assay.sharing import quota
from assay.sharing.party import work_for
from assay.workflow.loops import in_background
from support.processes import eventually


@asynccontextmanager
async def child_of(slots, quotas):
    """Leaving is the child's death."""
    ours, theirs = [await Line.over(end) for end in socket.socketpair()]
    lender, borrower = Lender(ours, slots, quotas), Borrower(theirs)

    async def lend():
        while message := await ours.receive():
            lender.take(message) if isinstance(message, Take) else lender.release(message.number)

    async def borrow():
        while message := await theirs.receive():
            borrower.hear(message)

    async with in_background(lend(), borrow()):
        yield borrower
    lender.release_all()
    ours.close()
    theirs.close()


async def test_one_child_may_fill_every_slot_and_they_come_free_when_it_dies():
    slots, flying = FairSlots(3), []

    async def call(name):
        flying.append(name)
        await asyncio.Future()

    async with child_of(slots, {}) as second, asyncio.TaskGroup() as tasks:
        async with child_of(slots, {}) as first:
            calls = [tasks.create_task(first.run(lambda: call("first"))) for _ in range(3)]
            await eventually(lambda: len(flying) == 3)
            calls.append(tasks.create_task(second.run(lambda: call("second"))))
            await asyncio.sleep(0.1)
            assert flying == ["first"] * 3
        await eventually(lambda: "second" in flying)
        for each in calls:
            each.cancel()


async def test_a_tenants_share_of_a_named_quota_is_one_for_all_children(monkeypatch):
    slots, quotas, holding, done = FairSlots(1), {}, [], asyncio.Event()

    async def hold(child, tenant):
        work_for(tenant)
        monkeypatch.setattr(quota, "_keeper", child.take)
        async with quota.Quota(total=10, per_tenant=5, name="memory").take(4):
            holding.append(tenant)
            await done.wait()

    async with child_of(slots, quotas) as first, child_of(slots, quotas) as second:
        holders = asyncio.gather(hold(first, "ada"), hold(second, "ada"), hold(second, "bea"))
        await eventually(lambda: "bea" in holding)
        assert sorted(holding) == ["ada", "bea"]
        done.set()
        await holders
        assert sorted(holding) == ["ada", "ada", "bea"]
