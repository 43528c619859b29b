"""What the service and a process of its own say to each other. Both ends are ours, so they speak pickle."""

import asyncio
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from assay.errors import AssayError

_LENGTH_BYTES = 8


@dataclass(frozen=True)
class ServiceCall:
    """The process wants one of the service's functions called. With no `number`, it awaits no answer."""

    number: int | None
    name: str
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class CancelCall:
    """The process no longer wants the answer."""

    number: int


@dataclass(frozen=True)
class Returned:
    """What a `ServiceCall` gave or raised. With no `number`, it is the answer to the `Order`."""

    number: int | None
    value: Any = None
    error: AssayError | None = None
    is_still_busy: bool = False
    """The order is answered, but a thread that it gave up on, as at its deadline, goes on."""

    def result(self) -> Any:
        if self.error:
            raise self.error
        return self.value


@dataclass(frozen=True)
class Order:
    """The service wants a function called. An async one is given the `Parent` first."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]


def send(writer: asyncio.StreamWriter, message: object) -> None:
    send_pickled(writer, pickle.dumps(message))


def send_pickled(writer: asyncio.StreamWriter, pickled: bytes) -> None:
    if not writer.is_closing():
        writer.write(len(pickled).to_bytes(_LENGTH_BYTES))
        writer.write(pickled)


async def receive_pickled(reader: asyncio.StreamReader) -> bytes | None:
    """None once the other end has gone."""
    try:
        return await reader.readexactly(int.from_bytes(await reader.readexactly(_LENGTH_BYTES)))
    except (asyncio.IncompleteReadError, ConnectionError):
        return None
