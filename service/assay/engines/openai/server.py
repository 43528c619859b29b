"""One request to a server, in OpenAI's words, and what the server has said of itself."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from assay.engines.base import TEMPLATE_OPTIONS, Message
from assay.engines.chat.connections import Connections
from assay.engines.chat.messages import CHAT, chat_messages
from assay.engines.chat.replies import ChatChunk, Reply, chunk_in, events
from assay.jsonvalues import JsonObject, loads

# These are not OpenAI's. Each server reads some, and would otherwise let a model think first, or penalise a
# digit for coming twice.
_OWN_OPTIONS = {"chat_template_kwargs": TEMPLATE_OPTIONS, "repeat_penalty": 1, "repetition_penalty": 1}
TOP_LOGPROBS = 5
_GREEDY = {"temperature": 0, "top_p": 1, "presence_penalty": 0, "frequency_penalty": 0}


@dataclass(frozen=True, kw_only=True)
class Chat:
    messages: Sequence[Message]
    max_tokens: int
    schema: str | None = None
    with_logprobs: bool = False
    cache_salt: str | None = None


@dataclass(frozen=True, kw_only=True)
class ChatServer:
    """A server of which nothing is assumed. It is equal to another while it says the same of itself."""

    is_known: ClassVar[bool] = False
    """Whether it has been seen to stream well, and to end a reply where the context does."""

    connections: Connections = field(compare=False)
    name: str
    """With its version, where it gives one."""
    model: str
    context_tokens: int | None = None
    has_vision: bool | None = None
    """None where it doesn't say."""
    may_refuse: bool = False
    """Whether servers of its kind refuse a long prompt. Trying that on one that cuts could take minutes."""
    is_strict: bool = False
    """Whether it refuses an option that OpenAI doesn't have."""

    async def ask(self, chat: Chat, *, patience: float | None) -> Reply:
        reply = Reply()
        reply.add(await self.connections.fetch(CHAT, self._body(chat), patience=patience))
        return reply

    async def stream(self, chat: Chat) -> AsyncGenerator[ChatChunk]:
        """Closing it early stops the decoding."""
        body = self._body(chat) | {"stream": True, "stream_options": {"include_usage": True}}
        async with self.connections.stream(CHAT, body) as received:
            async for event in events(received):
                yield chunk_in(event)

    def _body(self, chat: Chat) -> JsonObject:
        body: JsonObject = {
            "model": self.model,
            "messages": chat_messages(chat.messages),
            "max_tokens": chat.max_tokens,
            **_GREEDY,
        }
        if chat.schema:
            named = {"name": "record", "strict": True, "schema": loads(chat.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        if chat.with_logprobs:
            body |= {"logprobs": True, "top_logprobs": TOP_LOGPROBS}
        if not self.is_strict:
            body |= _OWN_OPTIONS | ({"cache_salt": chat.cache_salt} if chat.cache_salt else {})
        return body


class LlamaCppServer(ChatServer):
    is_known = True
