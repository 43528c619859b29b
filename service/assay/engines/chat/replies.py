"""A server's replies, read into our types."""

import math
import re
from collections.abc import AsyncIterator, Callable
from typing import TypeVar

import msgspec

from assay.engines.base import (
    Completion,
    EngineFault,
    EngineMisconfigured,
    EngineUnavailable,
    Finish,
    Token,
)
from assay.engines.chat.errors import ErrorDetail, error_for

T = TypeVar("T")

_QUOTE_AND_PUNCTUATION = re.compile(r'\s*"[\s,}\]]*$')
_NEVER = -9999  # As OpenAI and vLLM write minus infinity.
_FINISHES = {
    "stop": Finish.STOP,
    "length": Finish.LENGTH,
    "repetition": Finish.REPETITION,
    "content_filter": Finish.REFUSAL,
}


class ChatMessage(msgspec.Struct):
    content: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None
    refusal: str | None = None


class Alternative(msgspec.Struct):
    token: str
    logprob: float | None  # llama.cpp writes minus infinity as null.


class Logprob(Alternative):
    top_logprobs: list[Alternative] | None = None


class Logprobs(msgspec.Struct):
    content: list[Logprob] | None = None


class ChatChoice(msgspec.Struct):
    logprobs: Logprobs | None = None
    message: ChatMessage | None = None
    delta: ChatMessage | None = None
    finish_reason: str | None = None


class TokenCounts(msgspec.Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class ChatChunk(msgspec.Struct):
    """A whole reply, or one event of a streamed one."""

    choices: list[ChatChoice] = []
    usage: TokenCounts | None = None
    error: ErrorDetail | str | None = None


class Reply:
    """Gathers a chat completion, whether it comes whole or in pieces."""

    def __init__(self) -> None:
        self.usage: TokenCounts | None = None
        self._pieces: list[str] = []
        self._tokens: list[Logprob] = []
        self._finish_reason: str | None = None
        self._reasoned = self._refused = False

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    @property
    def is_finished(self) -> bool:
        return self._finish_reason is not None

    def add(self, payload: bytes) -> str:
        """Take in a body or an event, and return the text that it adds."""
        return self.take(chunk_in(payload))

    def take(self, chunk: ChatChunk) -> str:
        choice = chunk.choices[0] if chunk.choices else ChatChoice()
        message = choice.message or choice.delta or ChatMessage()
        self.usage = chunk.usage or self.usage
        self._finish_reason = choice.finish_reason or self._finish_reason
        self._reasoned |= bool(message.reasoning or message.reasoning_content)
        self._refused |= bool(message.refusal)
        self._tokens += (choice.logprobs and choice.logprobs.content) or ()
        self._pieces.append(message.content or "")
        return self._pieces[-1]

    def completion(self, restore: Callable[[str], str] = str) -> Completion:
        text, finish = self.text, self._finish()
        if self.usage is None:
            raise EngineUnavailable("The engine's reply ended before its token counts.", status=200)
        if not text and finish is not Finish.REFUSAL and self._reasoned:
            raise EngineMisconfigured(
                "The engine returned the reply as reasoning, with no content. Start it without "
                "--reasoning-parser, or turn the model's thinking off."
            )
        if not text and finish is Finish.STOP:
            raise EngineFault(
                "The engine stopped without writing anything: the grammar left it no token to write."
            )
        return Completion(
            text=restore(text),
            finish=finish,
            prompt_tokens=self.usage.prompt_tokens,
            output_tokens=self.usage.completion_tokens,
            tokens=tuple(Token(restore(each.token), _logprob_of(each)) for each in self._tokens),
        )

    def _finish(self) -> Finish:
        if self._refused:
            return Finish.REFUSAL
        if self._finish_reason in (None, "abort"):
            raise EngineUnavailable("The engine broke off its reply. It may be shutting down.", status=200)
        if self._finish_reason not in _FINISHES:
            raise EngineFault("The engine ended its reply with an error or a tool call. Its log says why.")
        return _FINISHES[self._finish_reason]


def chunk_in(payload: bytes) -> ChatChunk:
    """An error in mid-stream comes as an event, after the status has said 200."""
    chunk = decode(payload, ChatChunk)
    if chunk.error:
        code = getattr(chunk.error, "code", None)
        raise error_for(code if isinstance(code, int) else 500, payload)
    return chunk


def _logprob_of(token: Logprob) -> float:
    """With that of its alternatives that differ only in the punctuation around a quotation mark.

    Most servers give logprobs from before the schema was applied. A model that would have gone on with `",`
    where the schema ends the object has no doubt about the value.
    """
    if not token.top_logprobs and token.logprob is not None:
        return min(0, token.logprob)
    own = _QUOTE_AND_PUNCTUATION.sub('"', token.token)
    others = [each for each in token.top_logprobs or () if each.token != token.token]
    alike = [each for each in others if _QUOTE_AND_PUNCTUATION.sub('"', each.token) == own]
    logprobs = [each.logprob for each in (token, *alike) if each.logprob is not None] or [_NEVER]
    likeliest = max(logprobs)
    return min(0, likeliest + math.log(sum(math.exp(each - likeliest) for each in logprobs)))


async def lines(body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    # aiohttp's own line reader refuses a long line, such as a whole reply with its logprobs.
    rest = b""
    async for received in body:
        *whole, rest = (rest + received).split(b"\n")
        for line in whole:
            yield line


async def events(body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """The data of each server-sent event."""
    async for line in lines(body):
        name, _, data = line.partition(b":")
        if name == b"data" and data.strip() != b"[DONE]":
            yield data


def decode(payload: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(payload, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise EngineUnavailable(
            "The engine's reply is not one that a model's server gives. Check ASSAY_ENGINE_URL and "
            "ASSAY_ENGINE_KIND.",
            status=200,
        ) from None
