"""How many processes can compute at once."""

import os
import sys

_MOST = 8
"""A container sees all its host's cores, whatever its own limit is."""


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _MOST)
