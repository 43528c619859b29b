"""What the parent and a child tell each other, as lines of JSON on a socket of their own."""

import asyncio
import socket
from typing import Self

import msgspec

from assay.sharing.party import Party
from assay.sharing.quota import Terms


class _Message(msgspec.Struct, tag=True, array_like=True):
    pass


class Serving(_Message):
    """The child has started, and takes connections."""


class Failed(_Message):
    """The child could not start."""

    reason: str


class Take(_Message):
    """The child wants one of the engine's slots or, with `quota`, an amount of that."""

    number: int
    party: Party
    quota: Terms | None = None
    amount: int = 1


class Release(_Message):
    """The child no longer holds it, or no longer waits for it."""

    number: int


class Granted(_Message):
    number: int


class TakenBack(_Message):
    """Another tenant gets the slot. It will be granted again."""

    number: int


class Standing(_Message):
    """The engine, as the parent has it. This comes first, and again after each change."""

    limit: int
    share: int
    socket: str | None = None
    """The supervised vLLM's."""
    outage: str | None = None
    """Why that isn't serving."""
    is_loading: bool = False


class Stop(_Message):
    at_once: bool


Message = Serving | Failed | Take | Release | Granted | TakenBack | Standing | Stop

_DECODER = msgspec.json.Decoder(Message)
_LONGEST_BYTES = 2**20


class Line:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    @classmethod
    async def over(cls, end: socket.socket) -> Self:
        return cls(*await asyncio.open_unix_connection(sock=end, limit=_LONGEST_BYTES))

    def send(self, message: Message) -> None:
        """To a process that has gone, this sends nothing."""
        if not self._writer.is_closing():
            self._writer.write(msgspec.json.encode(message) + b"\n")

    async def receive(self) -> Message | None:
        """None once the other process has gone."""
        try:
            return _DECODER.decode(await self._reader.readuntil())
        except (asyncio.IncompleteReadError, ConnectionError):
            return None

    def close(self) -> None:
        self._writer.close()
