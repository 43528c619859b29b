"""What the pipeline asks of an engine. Only the adapters beside this file know any engine's payloads."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple, Protocol

from assay.errors import AssayError
from assay.settings import Backend

LONGEST_REPEATED_RUN = 64
"""In tokens. `max_repeats` watches runs up to this long."""
TEMPLATE_OPTIONS = {"enable_thinking": False, "thinking": False}
"""For the model's chat template: answer without reasoning first. Models differ in the option's name."""


@dataclass(frozen=True)
class Picture:
    data: bytes = field(repr=False)
    media_type: Literal["image/jpeg", "image/png"]
    width: int
    height: int


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str
    """Plain text. The engine sees to it that nothing in it becomes a control token."""
    pictures: tuple[Picture, ...] = ()
    """Shown before the text, in a user's message only. They count against the context."""


@dataclass(frozen=True, kw_only=True)
class Request:
    messages: tuple[Message, ...]
    grammar: str
    """In the language of the engine's backend: a dialect of Lark, or a JSON Schema."""
    max_tokens: int
    """The most to write. The engine grants less where the context has less room."""
    max_repeats: int | None = None
    """End the reply once a run of tokens has come this many times in a row."""
    cache_salt: str | None = None
    """Hex digits. Requests with different salts share no prefix cache."""
    on_text: Callable[[str], None] | None = field(default=None, compare=False)
    """Called on the event loop with each new piece of the reply."""


class Finish(StrEnum):
    STOP = "stop"  # The grammar is complete.
    LENGTH = "length"
    REPETITION = "repetition"
    REFUSAL = "refusal"


class Token(NamedTuple):
    text: str
    logprob: float
    """Among the tokens that the grammar allowed. Most servers but vLLM give it among all tokens."""


@dataclass(frozen=True, kw_only=True)
class Completion:
    text: str
    finish: Finish
    prompt_tokens: int
    output_tokens: int
    tokens: tuple[Token, ...] = ()


@dataclass(frozen=True, kw_only=True)
class EngineInfo:
    engine: str
    """Its name and version, such as `vllm 0.32.0`."""
    model: str
    backend: Backend
    context_tokens: int
    max_pictures: int = 0
    """How many pictures one request may hold. It is 0 without vision."""


class Engine(Protocol):
    @property
    def concurrency(self) -> int:
        """How many requests are worth having in flight."""

    async def ready(self, *, fresh: bool = False) -> EngineInfo:
        """Prove that the engine answers and that grammars bind it, or raise `EngineUnavailable`.

        A proof is reused until the engine next fails, unless a `fresh` one is asked for.
        """

    async def complete(self, request: Request) -> Completion:
        """One greedy model call, never retried. Cancelling it stops the decoding."""


class EngineUnavailable(AssayError):
    """The engine is away, starting or overloaded. The same request may work later."""

    def __init__(self, message: str, *, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        """The HTTP status of an answer that held no completion. With one, the message names no host."""


class EngineStarting(EngineUnavailable):
    """The model is still loading. Waiting is all that it takes."""


class EngineMisconfigured(EngineUnavailable):
    """The engine answers but can't be trusted, so work waits until an operator mends it."""


class EngineFault(EngineUnavailable):
    """The engine broke on this request: it is dying, or the grammar hit a limit while decoding."""


class RequestRefused(AssayError):
    """The engine will never take this request."""


class PromptTooLong(RequestRefused):
    """The prompt leaves no room for a reply in the model's context."""
