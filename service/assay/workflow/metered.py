"""The engine as one run uses it. The pipeline keeps no account of calls that gave no reply, so this does."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import Counter

from assay.engines.base import (
    Completion,
    Engine,
    EngineInfo,
    EngineUnavailable,
    Message,
    PromptTooLong,
    Request,
)
from assay.errors import AssayError


class MeteredEngine:
    def __init__(self, engine: Engine, retries: Counter) -> None:
        self.concurrency = engine.concurrency
        self.prompt_too_long = False
        """Whether that is why the last call that failed did so."""
        self.unanswered = 0
        """Calls that gave no completion, whether they failed or were given up."""
        self.first_failure: EngineUnavailable | None = None
        self._waits: list[tuple[float, float]] = []
        self._engine = engine
        self._retries = retries
        self._failed_at: dict[tuple[Message, ...], float] = {}

    @property
    def seconds(self) -> float:
        """Spent waiting for the engine, with the pauses between retries. Calls side by side count once."""
        total = until = 0.0
        for start, end in sorted(self._waits):
            total += max(0, end - max(start, until))
            until = max(until, end)
        return total

    async def ready(self, *, fresh: bool = False) -> EngineInfo:
        with self._timed(time.monotonic()):
            return await self._engine.ready(fresh=fresh)

    async def complete(self, request: Request) -> Completion:
        if request.messages in self._failed_at:
            self._retries.inc()
        with self._timed(self._failed_at.pop(request.messages, time.monotonic())):
            self.unanswered += 1
            try:
                completion = await self._engine.complete(request)
            except AssayError as error:
                if isinstance(error, EngineUnavailable):
                    self.first_failure = self.first_failure or error
                self._failed_at[request.messages] = time.monotonic()
                self.prompt_too_long = isinstance(error, PromptTooLong)
                raise
            self.unanswered -= 1
            return completion

    @contextmanager
    def _timed(self, since: float) -> Iterator[None]:
        try:
            yield
        finally:
            self._waits.append((since, time.monotonic()))
