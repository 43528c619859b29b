"""Watching processes that a test started."""

import asyncio
import inspect
import subprocess


def _processes():
    with subprocess.Popen(["ps", "-A", "-o", "pid=,ppid=,stat="], stdout=subprocess.PIPE, text=True) as ps:
        rows = [line.split() for line in ps.stdout]
    return {int(pid): int(parent) for pid, parent, state in rows if state[0] != "Z" and int(pid) != ps.pid}


def alive(pids):
    return set(pids) & _processes().keys()


def descendants(pid):
    """Parents come before their children."""
    parents, found = _processes(), [pid]
    for ancestor in found:
        found.extend(child for child, parent in parents.items() if parent == ancestor)
    return found[1:]


async def eventually(condition, seconds=60):
    """Wait until `condition`, a plain function or an async one, gives something true."""
    is_async = inspect.iscoroutinefunction(condition)
    async with asyncio.timeout(seconds):
        while not (await condition() if is_async else condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
