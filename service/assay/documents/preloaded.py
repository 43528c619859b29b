"""The process from which each reading process is forked, so that libraries are loaded once for all files.

It never sees a file. For each one it is sent two sockets. The reading process has the first to itself. On the
second, this process is told what to load, and reports the exit status. If that one closes, the reading is
killed. So nothing outlives the program, however it ends.

The standard library's fork server won't do. A program has only one, with the program's own environment, and
its children import the user's script anew.
"""

import gc
import os
import select
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from pkgutil import resolve_name
from typing import NoReturn

from assay.documents.process import MODEL_LOADERS, answer

_LONGEST_MESSAGE = 2**16


class _Forker:
    def __init__(self, orders: socket.socket) -> None:
        self._orders = orders
        self._loaded: set[str] = set()
        self._watched = select.poll()
        self._watched.register(orders, select.POLLIN)
        # For each reading: its process's id, the pipe that closes when it ends, and where to report that.
        self._readings: dict[int, tuple[int, socket.socket]] = {}

    def serve(self) -> None:
        """Until no more orders can come, and the last reading has ended."""
        is_open = True
        while is_open or self._readings:
            ready = {descriptor for descriptor, _ in self._watched.poll()}
            for pid, (lifeline, report) in list(self._readings.items()):
                if lifeline in ready or report.fileno() in ready:
                    self._end(pid)
            if self._orders.fileno() in ready:
                is_open = self._take_order()

    def _take_order(self) -> bool:
        _, descriptors, _, _ = socket.recv_fds(self._orders, 1, 2)
        if not descriptors:
            self._watched.unregister(self._orders)
            return False
        channel, report = (socket.socket(fileno=descriptor) for descriptor in descriptors)
        with channel:
            try:
                self._load(report.recv(_LONGEST_MESSAGE).decode().split())
                self._fork(channel, report)
            except OSError:  # No room for another process. The readings under way go on.
                report.close()
        return True

    def _load(self, names: list[str]) -> None:
        """The names may come from a reading process, so no other function is called, or package imported."""
        for name in names:
            if name not in self._loaded:
                self._loaded.add(name)
                # The reading process will meet the same fault, and answer for it.
                with suppress(Exception):
                    if name in MODEL_LOADERS.values():
                        resolve_name(name)()
                    elif name.partition(".")[0] in sys.modules:
                        import_module(name)
                gc.freeze()  # Or each child's collector would write to all that is loaded, and so copy it.

    def _fork(self, channel: socket.socket, report: socket.socket) -> None:
        lifeline, childs_end = os.pipe()
        try:
            pid = os.fork()
        except OSError:
            os.close(lifeline)
            os.close(childs_end)
            raise
        self._readings[pid] = (lifeline, report)
        if pid == 0:
            self._become_reader(channel)
        os.close(childs_end)
        self._watched.register(lifeline, select.POLLIN)
        self._watched.register(report, select.POLLIN)

    def _become_reader(self, channel: socket.socket) -> NoReturn:
        try:
            self._orders.close()
            for lifeline, report in self._readings.values():
                os.close(lifeline)
                report.close()
            os.setsid()  # So that it is slowed or killed with any program that it runs, and with no other.
            answer(channel)
            os._exit(0)
        finally:
            os._exit(1)

    def _end(self, pid: int) -> None:
        lifeline, report = self._readings.pop(pid)
        self._watched.unregister(lifeline)
        self._watched.unregister(report)
        os.kill(pid, signal.SIGKILL)  # One that is already ending keeps its own status.
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        os.close(lifeline)
        with report, suppress(OSError):
            report.sendall(b"%d" % status)


if __name__ == "__main__":
    # If the program ignores this signal, there is no status to wait for.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    _Forker(socket.socket(fileno=int(sys.argv[1]))).serve()
    os._exit(0)  # The program may be waiting, and nothing here needs to be unloaded.
