"""The client of a vLLM server."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from assay.engines import budget, control_tokens
from assay.engines.base import (
    LONGEST_REPEATED_RUN,
    TEMPLATE_OPTIONS,
    Completion,
    EngineInfo,
    EngineUnavailable,
    Message,
    PromptTooLong,
    Request,
    RequestRefused,
)
from assay.engines.chat.connections import Connections
from assay.engines.chat.messages import CHAT, chat_messages
from assay.engines.chat.proofs import KeptProof
from assay.engines.chat.replies import Reply, decode, events
from assay.engines.control_tokens import Defused
from assay.engines.vllm.probes import GREEDY, Proof, prove
from assay.engines.vllm.routes import Load, Tokens, load_in
from assay.errors import AssayError
from assay.jsonvalues import JsonObject
from assay.settings import Backend

DEFAULT_CONCURRENCY = 32
"""Where nothing is known of what the server holds."""
_TEMPLATE_TOKENS_PER_MESSAGE = 32
_REMEMBERED_CANDIDATES = 10_000
_LOOKUP_SECONDS = 60


class VllmEngine:
    def __init__(
        self,
        address: str | Path,
        *,
        backend: Backend = Backend.LLGUIDANCE,
        model: str | None = None,
        api_key: str | None = None,
        concurrency: int | None = None,
    ) -> None:
        """`address` is the server's URL, or the path of its Unix socket."""
        self.concurrency = concurrency or DEFAULT_CONCURRENCY
        self._server = Connections(address, api_key)
        self._proof = KeptProof(partial(prove, self._server, model=model, backend=backend))

    async def ready(self, *, fresh: bool = False) -> EngineInfo:
        return (await self._proof.get(fresh=fresh)).info

    async def complete(self, request: Request) -> Completion:
        proof = await self._proof.get()
        try:
            return await self._complete(request, proof)
        except EngineUnavailable:
            self.forget()
            raise
        except PromptTooLong:
            raise
        except RequestRefused:
            # A refusal is final, so first rule out a server that came back with another backend.
            await self._proof.get(fresh=True)
            raise

    async def answers(self) -> bool:
        """Whether the server is up, fit for use or not."""
        with suppress(EngineUnavailable):
            await self._server.fetch("/health", patience=_LOOKUP_SECONDS)
            return True
        return False

    async def load(self) -> Load | None:
        """None if the server doesn't say: it is away, has its statistics off, or is behind a gateway."""
        with suppress(AssayError):
            return load_in(await self._server.fetch("/metrics", patience=_LOOKUP_SECONDS))
        return None

    def forget(self) -> None:
        self._proof.forget()

    async def aclose(self) -> None:
        await self._proof.aclose()
        await self._server.aclose()

    async def _complete(self, request: Request, proof: Proof) -> Completion:
        budget.refuse_huge(request.messages, proof.info.context_tokens)
        defused = control_tokens.defuse(request, await self._control_tokens(request.messages, proof))
        max_tokens = await self._grant(request.max_tokens, defused.request.messages, proof)
        body = _chat(defused.request.messages, proof) | _decoding(defused.request, max_tokens)
        return (await self._decode(body, defused)).completion(defused.restore)

    async def _decode(self, body: JsonObject, defused: Defused) -> Reply:
        """Waits for as long as it takes: the caller has the deadline."""
        reply, on_text = Reply(), defused.request.on_text
        if on_text is None:
            reply.add(await self._server.fetch(CHAT, body, patience=None))
            return reply
        body = body | {"stream": True, "stream_options": {"include_usage": True}}
        async with self._server.stream(CHAT, body) as received:
            async for event in events(received):
                if piece := defused.restore(reply.add(event)):
                    on_text(piece)
        return reply

    async def _control_tokens(self, messages: Sequence[Message], proof: Proof) -> list[str]:
        """The bracketed words in the messages that this model reads as one token."""
        remembered = proof.is_control_token
        verdicts = {word: remembered.get(word) for word in control_tokens.candidates(messages)}
        if unknown := [word for word, verdict in verdicts.items() if verdict is None]:
            tokens = await self._token_texts("\n".join(unknown), proof)
            learnt = {word: word in tokens for word in unknown}
            verdicts |= learnt
            remembered |= learnt
            if len(remembered) > _REMEMBERED_CANDIDATES:
                remembered.clear()
        return [word for word, verdict in verdicts.items() if verdict]

    async def _token_texts(self, text: str, proof: Proof) -> set[str]:
        body = {"model": proof.info.model, "prompt": text, "add_special_tokens": False}
        texts = (await self._tokenize(body | {"return_token_strs": True})).token_strs
        if texts is None:
            raise EngineUnavailable(
                "vLLM's /tokenize gave no `token_strs`, so control tokens can't be found."
            )
        return set(texts)

    async def _grant(self, max_tokens: int, messages: Sequence[Message], proof: Proof) -> int:
        """vLLM would cut `max_tokens` to fit, and not say so."""
        context_tokens = proof.info.context_tokens
        # A token is at least one byte, which often settles it without asking. Only the server knows
        # what a picture takes.
        at_most = sum(len(message.content.encode()) + _TEMPLATE_TOKENS_PER_MESSAGE for message in messages)
        has_pictures = any(message.pictures for message in messages)
        if not has_pictures and proof.template_tokens + at_most + max_tokens <= context_tokens:
            return max_tokens
        prompt_tokens = (await self._tokenize(_chat(messages, proof))).count
        return budget.grant(max_tokens, prompt_tokens=prompt_tokens, context_tokens=context_tokens)

    async def _tokenize(self, body: JsonObject) -> Tokens:
        return decode(await self._server.fetch("/tokenize", body, patience=_LOOKUP_SECONDS), Tokens)


def _chat(messages: Sequence[Message], proof: Proof) -> JsonObject:
    return {
        "model": proof.info.model,
        "messages": chat_messages(messages),
        "chat_template_kwargs": TEMPLATE_OPTIONS,
    }


def _decoding(request: Request, max_tokens: int) -> JsonObject:
    options: JsonObject = {
        "structured_outputs": {"grammar": request.grammar},
        "max_tokens": max_tokens,
        "logprobs": True,
        # The reply must be the very text that the grammar saw.
        "skip_special_tokens": False,
        "spaces_between_special_tokens": False,
        **GREEDY,
    }
    if request.cache_salt:
        options["cache_salt"] = request.cache_salt
    if request.max_repeats:
        options["repetition_detection"] = {
            "min_pattern_size": 1,
            "max_pattern_size": LONGEST_REPEATED_RUN,
            "min_count": request.max_repeats,
        }
    return options
