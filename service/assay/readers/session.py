"""The engine as one extraction uses it: with retries, a deadline, and a report of every call."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from tenacity import AsyncRetrying, retry_if_exception, stop_after_attempt, wait_exponential_jitter

from assay.engines.base import (
    Completion,
    Engine,
    EngineFault,
    EngineInfo,
    EngineMisconfigured,
    EngineUnavailable,
    Finish,
    PromptTooLong,
    Request,
    RequestRefused,
)
from assay.errors import AssayError
from assay.findings import Code, Finding
from assay.readers.events import Attempt, CallBegan, CallEnded, CallFailed, CallRetried, Listener
from assay.settings import Backend
from assay.sharing.turns import Turn

MAX_RETRIES = 3
BACKOFF = wait_exponential_jitter(multiplier=0.25, jitter=0.25)


@dataclass(frozen=True)
class Call:
    """A request that was answered."""

    completion: Completion
    retries: int
    seconds: float


@dataclass(frozen=True, kw_only=True)
class ModelSession:
    engine: Engine
    info: EngineInfo
    deadline_seconds: float
    on_event: Listener
    on_text: Callable[[str], None] | None
    turn: Turn | None
    attempts: list[Attempt] = field(default_factory=list)
    _had_logprobs: list[bool] = field(default_factory=list)  # For each whole reply.
    started: float = field(default_factory=lambda: asyncio.get_running_loop().time())

    @property
    def has_lacked_logprobs(self) -> bool:
        """Whether a reply came without them. Only a server that takes no grammars may leave them out."""
        return self.info.backend is Backend.JSON_SCHEMA and not all(self._had_logprobs)

    def until_deadline(self) -> asyncio.Timeout:
        """Raises `TimeoutError` out of its block. The reader should then give what it has."""
        return asyncio.timeout_at(self.started + self.deadline_seconds)

    async def call(
        self, request: Request, simpler_grammars: tuple[str, ...] = (), *, streams: bool = False
    ) -> Call:
        """Raises `EngineUnavailable` if the engine stays away, and `RequestRefused` if it will never answer.

        If the engine breaks on the request's grammar, `simpler_grammars` are tried in turn. With `streams`,
        the reply goes to `on_text` as it is written. That is no use to calls that run side by side.
        """
        if streams:
            request = replace(request, on_text=self.on_text)
        if self.turn:
            self.turn.end()
        self.on_event(CallBegan())
        call = None
        try:
            call = await self._with_retries(request, list(simpler_grammars))
        finally:
            self.on_event(CallEnded(is_answered=call is not None))
        if call.completion.finish is Finish.STOP:
            self._had_logprobs.append(bool(call.completion.tokens))
        if self.turn:
            await self.turn.take()
        return call

    def report(self, attempt: Attempt, *, was_streamed: bool = False) -> None:
        """Report each answered call once its reply has been judged, or its tokens go uncounted."""
        self.attempts.append(attempt)
        if self.on_text and not was_streamed:
            self.on_text(attempt.reply)
        self.on_event(attempt)

    async def _with_retries(self, request: Request, spare_grammars: list[str]) -> Call:
        retrying = AsyncRetrying(
            retry=retry_if_exception(_may_pass),
            stop=stop_after_attempt(1 + MAX_RETRIES),
            wait=BACKOFF,
            before_sleep=lambda _: self.on_event(CallRetried()),
            reraise=True,
        )

        async def send() -> Completion:
            nonlocal request
            try:
                return await self.engine.complete(request)
            except AssayError as error:
                self.on_event(CallFailed(error))
                if not (spare_grammars and _may_be_the_grammar(error)):
                    raise
                request = replace(request, grammar=spare_grammars.pop(0))
                raise EngineFault(str(error)) from error

        started = time.monotonic()
        try:
            completion: Completion = await retrying(send)
        except EngineFault as error:
            # An engine that serves a probe and breaks on this request every time would never let it finish.
            await self.engine.ready(fresh=True)
            raise RequestRefused(
                f"The engine is up, and broke on this request every time: {error}"
            ) from error
        return Call(completion, retrying.statistics["attempt_number"] - 1, time.monotonic() - started)


async def missed_deadline(engine: Engine, seconds: float) -> Finding:
    """An engine that hangs on everything is an outage, and then this raises `EngineUnavailable`."""
    await engine.ready(fresh=True)
    return Finding(code=Code.DEADLINE_EXCEEDED, message=f"The deadline of {seconds:g} seconds passed.")


def _may_pass(error: BaseException) -> bool:
    return isinstance(error, EngineUnavailable) and not isinstance(error, EngineMisconfigured)


def _may_be_the_grammar(error: AssayError) -> bool:
    return isinstance(error, EngineFault | RequestRefused) and not isinstance(error, PromptTooLong)
