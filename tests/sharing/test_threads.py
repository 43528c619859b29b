import asyncio
import threading

import pytest

from assay.sharing.party import work_for
from assay.sharing.threads import THREADS_PER_TENANT, TenantThreads
from support.processes import eventually


async def on_thread(tenant, function, *arguments):
    work_for(tenant)
    return await asyncio.to_thread(function, *arguments)


async def test_a_tenant_whose_work_blocks_holds_up_only_itself():
    asyncio.get_running_loop().set_default_executor(TenantThreads())
    released, started = threading.Event(), []

    def block(number):
        started.append(number)
        released.wait()
        return number

    blocked = asyncio.gather(*(on_thread("a", block, number) for number in range(300)))
    try:
        await eventually(lambda: len(started) == THREADS_PER_TENANT)
        assert await asyncio.create_task(on_thread("b", int, "7")) == 7
        with pytest.raises(ValueError, match="seven"):
            await asyncio.create_task(on_thread("b", int, "seven"))
        assert len(started) == THREADS_PER_TENANT
    finally:
        released.set()
    assert await blocked == list(range(300))
