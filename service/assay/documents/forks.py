"""Has the preloaded process fork a reading process, and talks to that.

A program has one preloaded process for all its threads and event loops, started when its first file needs it.
"""

import asyncio
import atexit
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakSet

from assay.documents.process import PID

_QUICK_SECONDS = 1
_NICENESS = 5
"""It still gets a quarter of a core that something else wants, so its time limit remains fair."""
_CHUNK_BYTES = 2**20
_MOST_NAMES = 100
"""They must fit in a socket's buffer. One that is left out is named again by the next file to need it."""


class ForkLost(Exception):
    """The preloaded process died, or could not fork. The next reading gets a new one."""


@dataclass(frozen=True)
class Ended:
    status: int
    output: bytes


@dataclass(frozen=True, kw_only=True)
class _Preloaded:
    process: subprocess.Popen[bytes]
    orders: socket.socket
    environment: dict[str, str]
    wanted: list[str] = field(default_factory=list)
    """What it is to have loaded before it next forks."""


_current: _Preloaded | None = None
_started: list[subprocess.Popen[bytes]] = []
_sockets: WeakSet[socket.socket] = WeakSet()
_lock = threading.RLock()


async def run_forked(request: bytes, needs: Iterable[str]) -> Ended:
    """What a new reading process answers. `needs` is loaded before the fork, and so only once."""
    with _socket_pair() as (channel, far_channel), _socket_pair() as (report, far_report):
        with far_channel, far_report:
            preloaded = _order(needs, report, [far_channel, far_report])
        output = await _exchange(channel, request)
        status = await _received(report)
    if not status:
        _retire(preloaded)
        raise ForkLost
    return Ended(int(status), output)


def keep_loaded(names: Iterable[str]) -> None:
    """Have these loaded for later readings. That waits for the next, so a lone file pays nothing for it."""
    with _lock:
        if _current:
            _current.wanted.extend(names)


@atexit.register
def stop() -> None:
    """End the preloaded process and any reading under way. A later file starts another."""
    with _lock:
        for each in _sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        if _current:
            _retire(_current)
        while _started:
            _started.pop().wait()


def _order(needs: Iterable[str], report: socket.socket, far_ends: list[socket.socket]) -> _Preloaded:
    global _current
    environment = _environment()
    with _lock:
        if _current and (_current.environment != environment or _current.process.poll() is not None):
            _retire(_current)
        _current = _current or _start(environment)
        names = list(dict.fromkeys([*needs, *_current.wanted]))[:_MOST_NAMES]
        _current.wanted.clear()
        report.sendall(" ".join([*names, "\n"]).encode())
        with suppress(ConnectionError):  # If it has just died, no status will come.
            socket.send_fds(_current.orders, [b"\n"], [each.fileno() for each in far_ends])
        return _current


def _start(environment: dict[str, str]) -> _Preloaded:
    orders, far_end = socket.socketpair()
    _sockets.update((orders, far_end))
    with far_end:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "assay.documents.preloaded", str(far_end.fileno())],
            pass_fds=[far_end.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,  # A library's complaints may quote the document.
            env=environment,
            start_new_session=True,  # Ctrl-C is for the program, and must not look like a damaged file.
        )
    _started[:] = [*(each for each in _started if each.poll() is None), process]
    return _Preloaded(process=process, orders=orders, environment=environment)


def _retire(preloaded: _Preloaded) -> None:
    """It sees its readings to their end, and then exits."""
    global _current
    with _lock:
        preloaded.orders.close()
        if _current is preloaded:
            _current = None


@contextmanager
def _socket_pair() -> Iterator[tuple[socket.socket, socket.socket]]:
    """This process's end, which doesn't block, and the end to send."""
    with ExitStack() as stack:
        with _lock:
            near, far = map(stack.enter_context, socket.socketpair())
            _sockets.update((near, far))
        near.setblocking(False)
        yield near, far


async def _exchange(channel: socket.socket, request: bytes) -> bytes:
    loop = asyncio.get_running_loop()
    if not (greeting := await loop.sock_recv(channel, PID.size)):
        return b""
    (pid,) = PID.unpack(greeting)
    yielding = asyncio.create_task(_make_way_if_slow(pid))
    try:
        with suppress(OSError):  # It has ended already, and its status will say why.
            await loop.sock_sendall(channel, request)
            channel.shutdown(socket.SHUT_WR)
        return await _received(channel)
    except asyncio.CancelledError:
        # The preloaded process would see to this, but it may be busy loading, or dead.
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
        raise
    finally:
        yielding.cancel()


async def _received(source: socket.socket) -> bytes:
    """All that comes until the other end closes."""
    loop, chunks = asyncio.get_running_loop(), []
    with suppress(ConnectionError):
        while chunk := await loop.sock_recv(source, _CHUNK_BYTES):
            chunks.append(chunk)
    return b"".join(chunks)


async def _make_way_if_slow(pid: int) -> None:
    """Lower a reader's priority once its file proves slow, so that requests and quick files go first."""
    while True:
        await asyncio.sleep(_QUICK_SECONDS)
        try:
            os.setpriority(os.PRIO_PGRP, pid, _NICENESS)
            # Outside a container, Linux first shares the cores between sessions, and a reader has its own.
            await asyncio.to_thread(Path(f"/proc/{pid}/autogroup").write_text, str(_NICENESS))
        except BlockingIOError:  # Only root may do that more than ten times a second.
            continue
        except OSError:
            pass
        return


def _environment() -> dict[str, str]:
    """No secrets, and one thread."""
    kept = ("PATH", "HOME", "LANG", "LC_", "LD_", "DYLD_", "PYTHON", "TMPDIR", "TESSDATA_PREFIX")
    inherited = {name: os.environ[name] for name in os.environ if name.startswith(kept)}
    return inherited | dict.fromkeys(
        ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
    )


def _start_afresh() -> None:
    """A fork of the program must not hold its parent's sockets open, or their closing would go unseen."""
    global _current, _lock
    for each in _sockets:
        if each.fileno() >= 0:
            os.close(each.detach())
    for process in _started:
        process.poll()  # It finds that this is no child of its own, and won't warn that it is still running.
    _started.clear()
    _current, _lock = None, threading.RLock()


os.register_at_fork(after_in_child=_start_afresh)
