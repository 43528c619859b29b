"""One process apart, from the service's side: starting it, serving it, watching its memory and ending it."""

import asyncio
import copyreg
import os
import pickle
import resource
import socket
import sys
from asyncio.subprocess import DEVNULL
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from assay import jsonvalues
from assay.apart.messages import CancelCall, Order, Returned, ServiceCall, receive_pickled, send, send_pickled
from assay.contracts.contract import Contract, build_contract
from assay.errors import AssayError, raising_first_error
from assay.telemetry.shared import without_shared_metrics

Offers = Mapping[str, Callable[..., Any]]
"""What the process may call in the service, by name. Those that it awaits are async."""

_NICENESS = 10
"""When cores are short, the service gets nine times as much of one as this process does."""
_WATCH_SECONDS = 0.05
_UNPICKLED_IN_PLACE = 256 * 1024


class OutOfMemory(Exception):
    """The process took more than it was allowed."""


class Process:
    def __init__(
        self, child: asyncio.subprocess.Process, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._child = child
        self._reader = reader
        self._writer = writer

    @classmethod
    async def start(cls) -> Self:
        ours, theirs = socket.socketpair()
        with theirs:
            reader, writer = await asyncio.open_connection(sock=ours)
            try:
                child = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", "-m", "assay.apart.child"),
                    stdin=theirs.fileno(),
                    stdout=DEVNULL,
                    env=without_shared_metrics(os.environ)
                    | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                )
            except BaseException:
                writer.close()
                raise
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, child.pid, _NICENESS)
        return cls(child, reader, writer)

    @property
    def is_alive(self) -> bool:
        return self._child.returncode is None

    @property
    def memory_bytes(self) -> int:
        """What it has in use. Only Linux tells, so elsewhere this is 0."""
        try:
            pages = Path(f"/proc/{self._child.pid}/statm").read_text().split()[1]
        except OSError:
            return 0
        return int(pages) * resource.getpagesize()

    async def carry_out(self, order: Order, offers: Offers, memory_bytes: int) -> Returned:
        """After any exception, cancellation included, the process may be mid-way and must be ended."""
        send_pickled(self._writer, await asyncio.to_thread(pickle.dumps, order))
        with raising_first_error(Exception):
            async with asyncio.TaskGroup() as tasks:
                watch = tasks.create_task(self._watch_memory(memory_bytes))
                answer = await self._serve(offers, tasks)
                watch.cancel()
        return answer

    async def end(self) -> None:
        with suppress(ProcessLookupError):
            self._child.kill()
        self._writer.transport.abort()
        await self._child.wait()

    async def _serve(self, offers: Offers, tasks: asyncio.TaskGroup) -> Returned:
        """Do what the process asks, until it answers the order."""
        serving: dict[int, asyncio.Task[None]] = {}

        async def answer(number: int, call: ServiceCall) -> None:
            try:
                send(self._writer, Returned(number, await offers[call.name](*call.arguments)))
            except AssayError as error:
                send(self._writer, Returned(number, error=error))
            serving.pop(number, None)

        while True:
            match await self._receive():
                case ServiceCall(number=None) as told:
                    offers[told.name](*told.arguments)
                case ServiceCall(number=int(number)) as call:
                    serving[number] = tasks.create_task(answer(number, call))
                case CancelCall(number) if number in serving:
                    serving.pop(number).cancel()
                case Returned() as last:
                    return last

    async def _receive(self) -> object:
        pickled = await receive_pickled(self._reader)
        if pickled is None:
            raise ChildProcessError(f"A process apart ended with status {await self._child.wait()}.")
        if len(pickled) <= _UNPICKLED_IN_PLACE:
            return pickle.loads(pickled)
        return await asyncio.to_thread(pickle.loads, pickled)

    async def _watch_memory(self, most: int) -> None:
        """The kernel's own limit counts what is reserved, which a rule's libraries may do by the gigabyte."""
        while self.memory_bytes <= most:  # noqa: ASYNC110 (no event tells of it)
            await asyncio.sleep(_WATCH_SECONDS)
        raise OutOfMemory


@lru_cache(maxsize=16)
def _built(written: str, name: str, version: int | None) -> Contract:
    return build_contract(jsonvalues.loads(written), name=name, version=version, is_stored=True)


# A contract holds compiled validators and rules, so it travels as it was written.
copyreg.pickle(Contract, lambda each: (_built, (jsonvalues.dumps(each.written), each.name, each.version)))
