"""How many calls to have in flight, for a vLLM that someone else started.

No route gives its `--max-num-seqs`, and the size of its cache says nothing of that or of its speed. But its
`/metrics` says how many requests it runs and how many wait, so the limit follows what it is seen to run.
"""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from assay.engines.base import Engine
from assay.engines.slots import FairSlots
from assay.engines.vllm.client import DEFAULT_CONCURRENCY, VllmEngine
from assay.engines.vllm.routes import Load
from assay.settings import Settings

MOST_CONCURRENCY = 1024
"""The most that vLLM runs on one card by default."""
LOOK_SECONDS = 1.0
_UNSEEN_SECONDS = 10  # The pause after a look that showed nothing.
_WITH_A_QUEUE = 1.25
"""A short queue inside vLLM leaves no gap in its batch. A long one uses up deadlines, and is not fair."""
_SHARE_OF_DEADLINE = 0.1
"""What a call may take before more in flight would be a risk: an extraction makes several in a row."""


def next_limit(limit: int, in_flight: int, load: Load, *, most: float) -> int:
    """Twice our calls that vLLM runs while none waits there, and a quarter more than those once some do.

    Say that it has room for 100. The limit goes from 32 to 64 and 128. Then 28 wait, and it stays at 125.
    """
    # With other callers, such as other replicas, ours are taken to wait as often as theirs.
    ours_running = min(load.running, in_flight * load.running / max(1, load.running + load.waiting))
    wanted = _WITH_A_QUEUE * ours_running if load.waiting else max(limit, 2 * ours_running)
    return max(DEFAULT_CONCURRENCY, math.floor(min(wanted, most, MOST_CONCURRENCY)))


@asynccontextmanager
async def paced_slots(engine: Engine, settings: Settings) -> AsyncIterator[FairSlots]:
    """The engine's slots. A remote vLLM's follow its load, unless ASSAY_CONCURRENCY fixes their number."""
    slots = FairSlots(settings.concurrency or engine.concurrency)
    if settings.concurrency or not isinstance(engine, VllmEngine):
        yield slots
        return
    following = asyncio.create_task(_follow(engine, slots, settings.deadline_seconds * _SHARE_OF_DEADLINE))
    try:
        yield slots
    finally:
        following.cancel()
        await asyncio.wait([following])


async def _follow(engine: VllmEngine, slots: FairSlots, call_seconds: float) -> None:
    while True:
        await asyncio.sleep(LOOK_SECONDS)
        if 2 * slots.in_flight <= DEFAULT_CONCURRENCY:  # Too few to show anything.
            continue
        if load := await engine.load():
            # A vLLM on a CPU runs 128 at once with none waiting, only ever more slowly. So there are no
            # more in flight than it finishes in `call_seconds`.
            most = slots.calls_per_second * call_seconds
            slots.resize(next_limit(slots.limit, slots.in_flight, load, most=most))
        else:
            slots.resize(DEFAULT_CONCURRENCY)
            await asyncio.sleep(_UNSEEN_SECONDS)
