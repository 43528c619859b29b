"""The process that the children are forked from.

A fork costs milliseconds where the imports cost seconds, but is safe only with no thread and no event loop.
The parent soon has both, and must still replace children. So it first forks this process, which never has.
"""

import multiprocessing
import shutil
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NamedTuple

_FORK = multiprocessing.get_context("fork")


class Ends(NamedTuple):
    """One side's ends of the two sockets between the parent and a child."""

    messages: socket.socket
    connections: socket.socket
    """The parent sends each accepted connection's descriptor over this, with one byte."""


ChildMain = Callable[[int, Ends], None]
"""It is given its place, which counts from 0. A replacement has that of the child that it replaces."""


class Template:
    def __init__(self, orders: socket.socket) -> None:
        self.orders = orders
        """The template never writes to it, so it is readable only once that has died."""

    def fork(self, place: int) -> Ends:
        """If the fork fails, the ends are closed as they are when a child dies."""
        messages, far_messages = socket.socketpair()
        connections, far_connections = socket.socketpair()
        with far_messages, far_connections, suppress(ConnectionError):
            socket.send_fds(self.orders, [bytes([place])], [far_messages.fileno(), far_connections.fileno()])
        connections.setblocking(False)
        return Ends(messages, connections)


@contextmanager
def open_template(child_main: ChildMain, folder: Path) -> Iterator[Template]:
    """When the block ends or this process dies, the template kills the children and removes `folder`."""
    ours, theirs = socket.socketpair()
    process = _FORK.Process(target=_template_main, args=(theirs, ours, child_main, folder), name="template")
    with theirs:
        process.start()
    try:
        with ours:
            yield Template(ours)
    finally:
        process.join()
        shutil.rmtree(folder, ignore_errors=True)  # In case the template was killed.


def _template_main(
    orders: socket.socket, parents: socket.socket, child_main: ChildMain, folder: Path
) -> None:
    parents.close()
    # A signal to the whole group is for the parent, which counts them. Unlike SIG_IGN, a handler is not
    # passed on to the programs that a child starts.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: None)
    children: dict[int, BaseProcess] = {}
    try:
        while order := _next_order(orders):
            place, ends = order
            # Two processes must never have one place, since they would write to the same files of metrics.
            if earlier := children.pop(place, None):
                earlier.kill()
                earlier.join()
            child = _FORK.Process(
                target=_child, args=(orders, child_main, place, ends), name=f"child {place}"
            )
            with ends.messages, ends.connections, suppress(OSError):
                child.start()
                children[place] = child
    finally:
        for each in children.values():
            each.kill()
        for each in children.values():
            each.join()
        shutil.rmtree(folder, ignore_errors=True)


def _next_order(orders: socket.socket) -> tuple[int, Ends] | None:
    """None once the parent has gone."""
    place, descriptors, _, _ = socket.recv_fds(orders, 1, len(Ends._fields))
    return (place[0], Ends(*map(adopt, descriptors))) if place else None


def adopt(descriptor: int) -> socket.socket:
    """The socket of a descriptor that another process sent."""
    received = socket.socket(fileno=descriptor)
    received.set_inheritable(False)
    return received


def _child(orders: socket.socket, child_main: ChildMain, place: int, ends: Ends) -> None:
    orders.close()
    child_main(place, ends)
