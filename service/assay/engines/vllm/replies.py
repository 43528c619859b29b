"""vLLM's replies, read into our types. Its error messages can quote a document, so none is passed on."""

from collections.abc import AsyncIterator, Callable
from typing import TypeVar

import msgspec

from assay.engines.base import (
    Completion,
    EngineFault,
    EngineMisconfigured,
    EngineUnavailable,
    Finish,
    PromptTooLong,
    RequestRefused,
    Token,
)
from assay.errors import AssayError

T = TypeVar("T")

BUSY_STATUSES = (408, 429, 503, 504)
"""The engine, or a gateway before it, had no room or no time for the request."""
_FINISHES = {
    "stop": Finish.STOP,
    "length": Finish.LENGTH,
    "repetition": Finish.REPETITION,
    "content_filter": Finish.REFUSAL,
}


class ServedModel(msgspec.Struct):
    id: str
    max_model_len: int | None = None  # A LoRA adapter has its parent's.
    parent: str | None = None


class ServedModels(msgspec.Struct):
    data: list[ServedModel]


class Version(msgspec.Struct):
    version: str


class Tokens(msgspec.Struct):
    count: int
    token_strs: list[str] | None = None


class _Error(msgspec.Struct):
    message: str = ""
    param: str | None = None
    code: int = 500


class _ChatMessage(msgspec.Struct):
    content: str | None = None
    reasoning: str | None = None
    refusal: str | None = None


class _Logprob(msgspec.Struct):
    token: str
    logprob: float


class _Logprobs(msgspec.Struct):
    content: list[_Logprob] | None = None


class _ChatChoice(msgspec.Struct):
    logprobs: _Logprobs | None = None
    message: _ChatMessage | None = None
    delta: _ChatMessage | None = None
    finish_reason: str | None = None


class _TokenCounts(msgspec.Struct):
    prompt_tokens: int
    completion_tokens: int


class _Chunk(msgspec.Struct):
    """A whole reply, or one event of a streamed one."""

    choices: list[_ChatChoice] = []
    usage: _TokenCounts | None = None
    error: _Error | None = None


class Reply:
    """Gathers a chat completion, whether it comes whole or in pieces."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._tokens: list[_Logprob] = []
        self._finish_reason: str | None = None
        self._usage: _TokenCounts | None = None
        self._reasoned = self._refused = False

    def add(self, payload: bytes) -> str:
        """Take in a body or an event, and return the text that it adds."""
        chunk = decode(payload, _Chunk)
        if chunk.error:
            raise error_for(chunk.error.code, payload)
        choice = chunk.choices[0] if chunk.choices else _ChatChoice()
        message = choice.message or choice.delta or _ChatMessage()
        self._usage = chunk.usage or self._usage
        self._finish_reason = choice.finish_reason or self._finish_reason
        self._reasoned |= bool(message.reasoning)
        self._refused |= bool(message.refusal)
        self._tokens += (choice.logprobs and choice.logprobs.content) or ()
        self._pieces.append(message.content or "")
        return self._pieces[-1]

    def completion(self, restore: Callable[[str], str] = str) -> Completion:
        text, finish = "".join(self._pieces), self._finish()
        if self._usage is None:
            raise EngineUnavailable("vLLM's reply ended before its token counts.", status=200)
        if not text and finish is not Finish.REFUSAL and self._reasoned:
            raise EngineMisconfigured(
                "vLLM returned the reply as reasoning, with no content. Start it without --reasoning-parser."
            )
        if not text and finish is Finish.STOP:
            raise EngineFault("vLLM stopped without writing anything: the grammar left it no token to write.")
        return Completion(
            text=restore(text),
            finish=finish,
            prompt_tokens=self._usage.prompt_tokens,
            output_tokens=self._usage.completion_tokens,
            tokens=tuple(Token(restore(each.token), each.logprob) for each in self._tokens),
        )

    def _finish(self) -> Finish:
        if self._refused:
            return Finish.REFUSAL
        if self._finish_reason in (None, "abort"):
            raise EngineUnavailable("vLLM broke off its reply. It may be shutting down.", status=200)
        if self._finish_reason not in _FINISHES:
            raise EngineFault("vLLM ended its reply with an error or a tool call. Its log says why.")
        return _FINISHES[self._finish_reason]


async def events(body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """The data of each server-sent event."""
    # httpx's own line reader also splits at U+2028, which a reply may hold.
    rest = b""
    async for received in body:
        *lines, rest = (rest + received).split(b"\n")
        for line in lines:
            name, _, data = line.partition(b":")
            if name == b"data" and data.strip() != b"[DONE]":
                yield data


def decode(payload: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(payload, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise EngineUnavailable(
            "The engine's reply is not one that vLLM gives. Check that ASSAY_ENGINE_URL is a vLLM server.",
            status=200,
        ) from None


def error_for(status: int, body: bytes) -> AssayError:
    if status in (400, 413, 422):
        return _refusal(status, _error_in(body))
    if status in (401, 403):
        return EngineMisconfigured(
            f"vLLM turned down the API key (HTTP {status}). Set ASSAY_ENGINE_API_KEY to its --api-key.",
            status=status,
        )
    if status in (*BUSY_STATUSES, 502):
        return EngineUnavailable(f"vLLM is overloaded or restarting (HTTP {status}).", status=status)
    if status >= 500:
        return EngineFault(f"vLLM failed on this request (HTTP {status}). Its log says why.", status=status)
    if _error_in(body).param == "model":
        return EngineMisconfigured("vLLM no longer serves this model. Check ASSAY_MODEL.")
    return EngineMisconfigured(
        f"The engine answered HTTP {status}. Set ASSAY_ENGINE_URL to the root of a vLLM server.",
        status=status,
    )


def _refusal(status: int, error: _Error) -> RequestRefused:
    message = error.message[:200].lower()
    if message.startswith(("grammar error", "invalid grammar", "invalid structured outputs")):
        return RequestRefused("vLLM can't compile this grammar. Simplify the contract's schema.")
    if status == 413:
        return PromptTooLong("The request is too large for vLLM's proxy (HTTP 413). Raise its body limit.")
    if error.param in ("input_tokens", "input_text") or "longer than the maximum model length" in message:
        return PromptTooLong("The prompt is longer than vLLM's context. Send a shorter document.")
    return RequestRefused(f"vLLM refused the request (HTTP {status}). Its log says why.")


def _error_in(body: bytes) -> _Error:
    try:
        return decode(body, _Chunk).error or _Error()
    except EngineUnavailable:  # A proxy's error page says no more than its status does.
        return _Error()
