"""How many processes can compute at once, and how much memory they have between them."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

_MOST = 8
"""A container with no limit of its own sees all its host's cores, which are seldom all meant for it."""
_MEMBERSHIP = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")

_serving_processes = 1


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return math.ceil(min(cores, _MOST, _cpu_limit()))


def divide_cores_among(processes: int) -> None:
    global _serving_processes
    _serving_processes = processes


def own_cores() -> int:
    """This process's part of the usable cores, where several serve."""
    return max(1, usable_cores() // _serving_processes)


def usable_memory_bytes() -> int:
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for group in _groups("memory"):
        for name in ("memory.max", "memory.limit_in_bytes"):
            limits += _numbers_in(group / name)
    return min(limits)


@cache
def _cpu_limit() -> float:
    """In cores. A control group gives it as the microseconds that may be used in each period."""
    limits = [math.inf]
    for group in _groups("cpu"):
        match _numbers_in(group / "cpu.max", group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us"):
            case [quota, period]:
                limits.append(quota / period)
    return min(limits)


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's control group and of those above it, whose limits hold too.

    Version 1 has a tree for each controller, and version 2 has one with no name. In a container, only the
    top folder may exist: it is then the container's own.
    """
    with suppress(OSError):
        for line in _MEMBERSHIP.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                own = Path(path.lstrip("/"))
                for group in (own, *own.parents):
                    yield _CGROUPS / (controller if controllers else "") / group


def _numbers_in(*files: Path) -> list[int]:
    """No limit is written as `max` or -1, and is left out."""
    words = []
    for file in files:
        with suppress(OSError):
            words += file.read_text().split()
    return [int(word) for word in words if word.isdecimal()]
