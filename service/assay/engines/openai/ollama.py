"""Ollama, by its own chat route.

Over OpenAI's route it cuts a long prompt without a word, penalises repeated digits, and can't be given a
context size. Over its own, all three can be set.
"""

from base64 import b64encode
from collections.abc import AsyncGenerator
from dataclasses import dataclass

import msgspec

from assay.engines.chat.errors import error_for
from assay.engines.chat.replies import (
    ChatChoice,
    ChatChunk,
    ChatMessage,
    Logprob,
    Logprobs,
    Reply,
    TokenCounts,
    decode,
    lines,
)
from assay.engines.openai.server import TOP_LOGPROBS, Chat, ChatServer
from assay.jsonvalues import JsonObject, loads

OLLAMA_CHAT = "/api/chat"
_GREEDY = {"temperature": 0, "repeat_penalty": 1, "presence_penalty": 0, "frequency_penalty": 0}


class _OllamaMessage(msgspec.Struct):
    content: str = ""
    thinking: str = ""


class _OllamaChunk(msgspec.Struct):
    message: _OllamaMessage = msgspec.field(default_factory=_OllamaMessage)
    done_reason: str | None = None
    logprobs: list[Logprob] | None = None
    prompt_eval_count: int = 0
    eval_count: int = 0
    error: str | None = None


@dataclass(frozen=True, kw_only=True)
class OllamaServer(ChatServer):
    is_known = True

    async def ask(self, chat: Chat, *, patience: float | None) -> Reply:
        body = self._body(chat) | {"stream": False}
        reply = Reply()
        reply.take(_chunk_in(await self.connections.fetch(OLLAMA_CHAT, body, patience=patience)))
        return reply

    async def stream(self, chat: Chat) -> AsyncGenerator[ChatChunk]:
        async with self.connections.stream(OLLAMA_CHAT, self._body(chat)) as received:
            async for line in lines(received):
                yield _chunk_in(line)

    def _body(self, chat: Chat) -> JsonObject:
        messages = []
        for each in chat.messages:
            images = [b64encode(picture.data).decode() for picture in each.pictures]
            messages.append({"role": each.role, "content": each.content, "images": images})
        return {
            "model": self.model,
            "messages": messages,
            "logprobs": chat.with_logprobs,
            "top_logprobs": TOP_LOGPROBS if chat.with_logprobs else 0,
            "think": False,
            "options": {**_GREEDY, "num_predict": chat.max_tokens, **sized(self.context_tokens)},
            **NEVER_CUT,
            **({"format": loads(chat.schema)} if chat.schema else {}),
        }


NEVER_CUT = {"truncate": False, "shift": False}


def sized(context_tokens: int | None) -> JsonObject:
    return {"num_ctx": context_tokens} if context_tokens else {}


def _chunk_in(payload: bytes) -> ChatChunk:
    own = decode(payload, _OllamaChunk)
    if own.error:
        raise error_for(500, payload)
    choice = ChatChoice(
        delta=ChatMessage(content=own.message.content, reasoning=own.message.thinking),
        logprobs=Logprobs(own.logprobs),
        finish_reason=own.done_reason or None,
    )
    usage = TokenCounts(own.prompt_eval_count, own.eval_count) if own.done_reason else None
    return ChatChunk(choices=[choice], usage=usage)
