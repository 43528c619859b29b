"""The client of any server with OpenAI's chat completions and JSON Schema output."""

from dataclasses import dataclass, field, replace

from assay.documents.tokens import estimate_tokens
from assay.engines import control_tokens
from assay.engines.base import (
    Completion,
    EngineInfo,
    EngineUnavailable,
    Finish,
    PromptTooLong,
    Request,
    RequestRefused,
)
from assay.engines.chat.connections import Connections
from assay.engines.chat.proofs import KeptProof
from assay.engines.chat.replies import Reply, TokenCounts
from assay.engines.control_tokens import Defused
from assay.engines.openai.context import Context, find_context
from assay.engines.openai.fitting import Fitter
from assay.engines.openai.probes import Enforcing, prove_schemas_bind, sees_pictures
from assay.engines.openai.recognising import recognise
from assay.engines.openai.replies import spelling, streamed_reply
from assay.engines.openai.server import Chat
from assay.settings import Backend

# Ollama decodes one request at a time by default, and llama.cpp's slots share one context. More calls would
# wait there with their deadlines running, or fail together.
_DEFAULT_CONCURRENCY = 1
_MOST_PICTURES = 16
_ROOM_FOR_SPACING = 1.5
"""A schema leaves white space to the model, and most models indent."""


@dataclass(frozen=True, kw_only=True)
class Abilities:
    enforcing: Enforcing
    context: Context
    has_vision: bool
    fitter: Fitter = field(compare=False)

    @property
    def info(self) -> EngineInfo:
        return EngineInfo(
            engine=self.enforcing.server.name,
            model=self.enforcing.server.model,
            backend=Backend.JSON_SCHEMA,
            context_tokens=self.context.tokens,
            max_pictures=_MOST_PICTURES if self.has_vision else 0,
        )

    def has_run_past_context(self, usage: TokenCounts) -> bool:
        """The last token is never fed back, so it takes no room."""
        real_size = self.enforcing.server.context_tokens or self.context.tokens
        return usage.prompt_tokens + usage.completion_tokens - 1 > real_size


class OpenAIEngine:
    def __init__(
        self,
        url: str,
        *,
        model: str | None = None,
        api_key: str | None = None,
        context_tokens: int | None = None,
        concurrency: int | None = None,
    ) -> None:
        self.concurrency = concurrency or _DEFAULT_CONCURRENCY
        # llama.cpp drops a connection after a streamed reply, without saying that it will.
        self._connections = Connections(url, api_key, keeps_alive=False)
        self._model = model
        self._context_tokens = context_tokens
        self._proof = KeptProof(self._prove)

    async def ready(self, *, fresh: bool = False) -> EngineInfo:
        return (await self._proof.get(fresh=fresh)).info

    async def abilities(self) -> Abilities:
        return await self._proof.get()

    async def complete(self, request: Request) -> Completion:
        abilities = await self._proof.get()
        try:
            return await self._complete(request, abilities)
        except EngineUnavailable:
            self._proof.forget()
            raise
        except PromptTooLong:
            raise
        except RequestRefused:
            # A refusal is final, so first rule out a server that has come back as another.
            await self._proof.get(fresh=True)
            raise

    async def aclose(self) -> None:
        await self._proof.aclose()
        await self._connections.aclose()

    async def _prove(self) -> Abilities:
        server = await recognise(self._connections, model=self._model, context_tokens=self._context_tokens)
        enforcing = await prove_schemas_bind(server)
        if (kept := self._proof.kept) and kept.enforcing == enforcing:
            return kept  # Measuring a context takes as long as reading a document that fills it.
        context = await find_context(enforcing.server, self._context_tokens)
        return Abilities(
            enforcing=enforcing,
            context=context,
            has_vision=await sees_pictures(enforcing.server),
            fitter=Fitter(enforcing.server, context),
        )

    async def _complete(self, request: Request, abilities: Abilities) -> Completion:
        defused = control_tokens.defuse_likely(request)
        messages = defused.request.messages
        chat = Chat(
            messages=messages,
            schema=request.grammar,
            max_tokens=await abilities.fitter.grant(messages, int(request.max_tokens * _ROOM_FOR_SPACING)),
            with_logprobs=abilities.enforcing.has_logprobs,
            cache_salt=request.cache_salt,
        )
        reply = await _reply_to(chat, defused, abilities.enforcing)
        if not (reply.usage and abilities.context.counts_tokens):
            asked = sum(estimate_tokens(each.content) for each in messages)
            reply.usage = TokenCounts(asked, estimate_tokens(reply.text))
        elif await abilities.fitter.was_cut(messages, chat.max_tokens, reply.usage.prompt_tokens):
            self._proof.forget()
            raise PromptTooLong("The engine cut the prompt short. Give its model a larger context.")
        elif abilities.has_run_past_context(reply.usage):
            # To write on, the server has thrown away a part of the prompt.
            return replace(reply.completion(defused.restore), finish=Finish.LENGTH)
        completion = reply.completion(defused.restore)
        tokens = spelling(completion.text, completion.tokens) if chat.with_logprobs else ()
        return replace(completion, tokens=tokens)


async def _reply_to(chat: Chat, defused: Defused, enforcing: Enforcing) -> Reply:
    """Waits for as long as it takes: the caller has the deadline."""
    request, server = defused.request, enforcing.server
    if not (server.is_known or request.on_text):
        return await server.ask(chat, patience=None)

    def on_text(piece: str) -> None:
        if request.on_text and (restored := defused.restore(piece)):
            request.on_text(restored)

    return await streamed_reply(server, chat, on_text, request.max_repeats)
