"""The client of any server with OpenAI's chat completions and JSON Schema output."""

from collections.abc import Sequence
from dataclasses import replace

from assay.documents.tokens import estimate_tokens
from assay.engines import control_tokens
from assay.engines.base import (
    Completion,
    EngineFault,
    EngineInfo,
    EngineUnavailable,
    Finish,
    Message,
    PromptTooLong,
    Request,
    RequestRefused,
)
from assay.engines.chat.connections import Connections
from assay.engines.chat.proofs import KeptProof
from assay.engines.chat.replies import Reply, TokenCounts
from assay.engines.control_tokens import Defused
from assay.engines.openai.abilities import Abilities
from assay.engines.openai.context import find_context
from assay.engines.openai.fitting import Fitter
from assay.engines.openai.ollama import OllamaServer
from assay.engines.openai.probes import most_pictures, prove_schemas_bind
from assay.engines.openai.recognising import recognise
from assay.engines.openai.replies import spelling, streamed_reply
from assay.engines.openai.server import Chat, ChatServer

# Ollama decodes one request at a time by default, and llama.cpp's slots share one context. More calls would
# wait there with their deadlines running, or fail together.
_DEFAULT_CONCURRENCY = 1
_CHANGED = "The engine has changed its model or its context, and is being tried afresh."
_ROOM_FOR_SPACING = 1.5
"""A schema leaves white space to the model, and most models indent."""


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
        self._has_cut: ChatServer | None = None  # The server, as it was when it last cut a prompt.
        self._proof = KeptProof(self._prove)

    async def ready(self, *, fresh: bool = False) -> EngineInfo:
        return (await self._proof.get(fresh=fresh)).info

    async def abilities(self) -> Abilities:
        return await self._proof.get()

    async def complete(self, request: Request) -> Completion:
        abilities = await self._proof.get()
        try:
            return await self._complete(request, abilities)
        except PromptTooLong:
            raise
        except (RequestRefused, EngineFault) as error:
            # A refusal is final, so first rule out a server that has come back as another.
            if await self._proof.get(fresh=True) is not abilities:
                raise EngineUnavailable(_CHANGED) from error
            if sum(len(each.pictures) for each in request.messages) > 1:  # No server says what its limit is.
                raise PromptTooLong("The engine failed on a request with several pictures.") from error
            raise
        except EngineUnavailable:
            self._proof.forget()
            raise

    async def aclose(self) -> None:
        await self._proof.aclose()
        await self._connections.aclose()

    async def _recognised(self) -> ChatServer:
        return await recognise(self._connections, model=self._model, context_tokens=self._context_tokens)

    async def _prove(self) -> Abilities:
        enforcing = await prove_schemas_bind(await self._recognised())
        server, kept = enforcing.server, self._proof.kept
        if kept and kept.enforcing == enforcing:
            context = kept.context  # Measuring it takes as long as reading a document that fills it.
        else:
            context = await find_context(server, self._context_tokens, has_cut=server == self._has_cut)
        return Abilities(
            enforcing=enforcing,
            context=context,
            max_pictures=await most_pictures(server, counts_tokens=context.counts_tokens),
            fitter=Fitter(server, context),
        )

    async def _complete(self, request: Request, abilities: Abilities) -> Completion:
        if not abilities.max_pictures and any(each.pictures for each in request.messages):
            raise RequestRefused("The engine's model has changed to one that takes no pictures.")
        defused = control_tokens.defuse_likely(request)
        messages = defused.request.messages
        chat = Chat(
            messages=messages,
            schema=request.grammar,
            max_tokens=await abilities.fitter.grant(messages, int(request.max_tokens * _ROOM_FOR_SPACING)),
            with_logprobs=abilities.enforcing.has_logprobs,
            cache_salt=request.cache_salt,
        )
        reply = await _reply_to(chat, defused, abilities.enforcing.server)
        await self._require_same(abilities.enforcing.server)
        usage = reply.usage if abilities.context.counts_tokens else None
        asked = sum(estimate_tokens(each.content) for each in messages)
        reply.usage = usage or TokenCounts(asked, estimate_tokens(reply.text))
        completion = reply.completion(defused.restore)
        # A stream that is left in a loop never gets to its counts.
        if abilities.context.counts_tokens and completion.finish is not Finish.REPETITION:
            await self._require_uncut(messages, usage, abilities)
        if usage and abilities.fitter.has_run_past(usage):
            return replace(completion, finish=Finish.LENGTH)
        tokens = spelling(completion.text, completion.tokens) if chat.with_logprobs else ()
        return replace(completion, tokens=tokens)

    async def _require_uncut(
        self, messages: Sequence[Message], usage: TokenCounts | None, abilities: Abilities
    ) -> None:
        if usage is None:
            raise EngineUnavailable(
                "The engine's reply lacks the token counts that it once gave.", status=200
            )
        if await abilities.fitter.was_cut(messages, usage.prompt_tokens):
            self._has_cut = abilities.enforcing.server
            self._proof.forget()
            raise PromptTooLong("The engine cut the prompt short. Give its model a larger context.")

    async def _require_same(self, server: ChatServer) -> None:
        """Between two calls, a desktop's server may get another model or context, and take our old name."""
        if isinstance(server, OllamaServer):
            return  # Each request names both.
        if replace(await self._recognised(), is_strict=server.is_strict) != server:
            raise EngineUnavailable(_CHANGED)


async def _reply_to(chat: Chat, defused: Defused, server: ChatServer) -> Reply:
    """Waits for as long as it takes: the caller has the deadline."""

    def on_text(piece: str) -> None:
        if defused.request.on_text and (restored := defused.restore(piece)):
            defused.request.on_text(restored)

    if server.is_known:
        return await streamed_reply(server, chat, on_text, defused.request.max_repeats)
    # Some servers leave the counts or the logprobs out of a stream.
    reply = await server.ask(chat, patience=None)
    on_text(reply.text)
    return reply
