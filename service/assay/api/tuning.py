"""Python's threads and garbage collector, set for a process that has hundreds of extractions in flight."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from assay.sharing.threads import TenantThreads
from assay.workflow.loops import in_background, repeat

_SWITCH_SECONDS = 0.001
"""How long a busy thread keeps the event loop waiting, dozens of times in each request. Python's is 5 ms."""
_OBJECTS_PER_COLLECTION = 20_000
"""The checks on one reply make thousands and free them all. At Python's 700, each would be walked first."""
_FULL_COLLECTION_SECONDS = 30
"""A few objects in a cycle can hold a large document, so their number alone must not decide."""


@asynccontextmanager
async def tuned_for_serving() -> AsyncIterator[None]:
    """For a process that does nothing else, since the settings outlast the block."""
    asyncio.get_running_loop().set_default_executor(TenantThreads())
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    async with in_background(repeat(_collect, _FULL_COLLECTION_SECONDS)):
        yield


async def _collect() -> None:
    gc.collect()
