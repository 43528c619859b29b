"""How many processes serve."""

from typing import NamedTuple

from assay.engines.choose import choose_engine
from assay.engines.embedded.engine import EMBEDDED
from assay.settings import ServerKind, Settings
from assay.sharing.cores import usable_cores, usable_memory_bytes

_FIRST_BYTES = 4 * 2**30
"""For one process, and the processes apart that all of them share. See docs/explanation/isolation.md."""
_FURTHER_BYTES = 3 * 2**29
"""Each loads its own embedding models, and keeps its own copy of what reviews teach."""
_LEAST_RUNS = 4
"""For each process. It shares its runs among tenants, so with fewer, one tenant could keep another out."""


class ProcessCount(NamedTuple):
    number: int
    reason: str


def count_processes(settings: Settings) -> ProcessCount:
    if choose_engine(settings).kind is EMBEDDED:
        return ProcessCount(1, "the embedded engine is loaded only once")
    # A vLLM gets at least 32 calls, which is enough for every core that counts.
    calls = settings.concurrency or (1 if settings.engine_kind is ServerKind.OPENAI else None)
    if settings.processes:
        bounds = [ProcessCount(settings.processes, "as asked")]
    else:
        further = max(0, usable_memory_bytes() - _FIRST_BYTES) // _FURTHER_BYTES
        bounds = [
            ProcessCount(usable_cores(), "one for each core"),
            ProcessCount(1 + further, "memory allows no more"),
        ]
    if calls:
        most = calls if settings.processes else max(1, calls // _LEAST_RUNS)
        bounds.append(ProcessCount(most, "ASSAY_CONCURRENCY leaves no work for more"))
    return min(bounds, key=lambda each: each.number)
