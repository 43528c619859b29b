"""Replies kept on disk, so that a stopped run resumes and a re-run makes no model call."""

import asyncio
import time
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

import msgspec

from assay.engines.base import Completion, Engine, EngineInfo, Request
from assay.errors import AssayError
from assay.jsonvalues import dumps


class UnusableCache(AssayError):
    def __init__(self, folder: Path, error: OSError) -> None:
        super().__init__(
            f"Replies can't be kept in {folder}: {error.strerror}. "
            "Name another folder with --cache, or pass --no-cache."
        )


@dataclass(frozen=True)
class TimedReply:
    completion: Completion
    seconds: float


class ReplyCache:
    """A folder with one file for each reply. Runs may share it, and it may be deleted between them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # Replies quote documents.
        except OSError as error:
            raise UnusableCache(folder, error) from error

    def get(self, key: str) -> TimedReply | None:
        try:
            return msgspec.json.decode(self._file(key).read_bytes(), type=TimedReply)
        except (FileNotFoundError, msgspec.DecodeError):  # A kill in mid-write leaves half a file.
            return None
        except OSError as error:
            raise UnusableCache(self.folder, error) from error

    def keep(self, key: str, reply: TimedReply) -> TimedReply:
        """The reply that a re-run will get: this one, unless a case with the same request finished first."""
        if earlier := self.get(key):
            return earlier
        try:
            self._file(key).write_bytes(msgspec.json.encode(reply))
        except OSError as error:
            raise UnusableCache(self.folder, error) from error
        return reply

    def _file(self, key: str) -> Path:
        return self.folder / f"{key}.json"


class CachedEngine:
    """An engine as one case sees it. A call that raises is never kept."""

    def __init__(self, engine: Engine, cache: ReplyCache | None) -> None:
        self._engine = engine
        self._cache = cache
        self.seconds = 0.0
        """How long this case's replies took when the model wrote them."""

    @property
    def concurrency(self) -> int:
        return self._engine.concurrency

    async def ready(self, *, fresh: bool = False) -> EngineInfo:
        return await self._engine.ready(fresh=fresh)

    async def complete(self, request: Request) -> Completion:
        if self._cache is None:
            reply = await self._call(request)
        else:
            key = _key(await self.ready(), request)
            reply = self._cache.get(key) or self._cache.keep(key, await self._call(request))
        self.seconds += reply.seconds
        return reply.completion

    async def _call(self, request: Request) -> TimedReply:
        started = time.perf_counter()
        try:
            completion = await self._engine.complete(request)
        except asyncio.CancelledError:  # The deadline. Leaving this wait out would hide the slowest cases.
            self.seconds += time.perf_counter() - started
            raise
        return TimedReply(completion, time.perf_counter() - started)


def _key(info: EngineInfo, request: Request) -> str:
    # Everything is in the key unless named here, so a field added to `Request` can't be forgotten.
    decisive = replace(request, cache_salt=None, on_text=None)
    return sha256(dumps([info, decisive]).encode()).hexdigest()
