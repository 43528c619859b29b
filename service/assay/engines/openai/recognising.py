"""What a server says of itself. OpenAI's protocol has no word for a context size, so each has its own."""

from typing import TypeVar

import msgspec

from assay.engines.base import EngineMisconfigured, EngineUnavailable, RequestRefused
from assay.engines.chat.connections import Connections
from assay.engines.chat.replies import decode
from assay.engines.openai.ollama import NEVER_CUT, OLLAMA_CHAT, OllamaServer, sized
from assay.engines.openai.server import ChatServer, LlamaCppServer
from assay.jsonvalues import JsonObject

T = TypeVar("T")

_LOOKUP_SECONDS = 15
_LOADING_SECONDS = 600
_MOST_NAMED = 10


class _SlotSettings(msgspec.Struct):
    n_ctx: int | None = None


class _ListedModel(msgspec.Struct):
    id: str
    owned_by: str | None = None
    meta: _SlotSettings | None = None  # From llama.cpp, also behind a gateway that hides /props.
    max_model_len: int | None = None  # From SGLang and vLLM.
    loaded_context_length: int | None = None  # From LM Studio's own list, as is the next.
    type: str | None = None

    @property
    def context_tokens(self) -> int | None:
        return self.loaded_context_length or self.max_model_len or (self.meta.n_ctx if self.meta else None)


class _ListedModels(msgspec.Struct):
    data: list[_ListedModel] | None  # Ollama's is null until it has a model.


class _LlamaCppProps(msgspec.Struct):
    default_generation_settings: _SlotSettings
    build_info: str = ""
    modalities: dict[str, bool] = {}


class _OllamaVersion(msgspec.Struct):
    version: str


class _OllamaModel(msgspec.Struct):
    capabilities: list[str]


class _LoadedModel(msgspec.Struct):
    name: str
    context_length: int | None = None


class _LoadedModels(msgspec.Struct):
    models: list[_LoadedModel]


async def recognise(connections: Connections, *, model: str | None, context_tokens: int | None) -> ChatServer:
    """`context_tokens` is what Ollama is asked to load the model with. No other server can be asked."""
    listed = await _listed_model(connections, model)
    if listed.owned_by == "llamacpp" and (props := await _if_there(connections, "/props", _LlamaCppProps)):
        return LlamaCppServer(
            connections=connections,
            name=f"llama.cpp {props.build_info}".strip(),
            model=listed.id,
            context_tokens=props.default_generation_settings.n_ctx or None,  # It is 0 in router mode.
            has_vision=props.modalities.get("vision"),
            may_refuse=True,
        )
    if ollama := await _ollama(connections, listed.id, context_tokens):
        return ollama
    if own_list := await _if_there(connections, "/api/v0/models", _ListedModels):
        listed = next((each for each in own_list.data or () if each.id == listed.id), listed)
    return ChatServer(
        connections=connections,
        name="openai",
        model=listed.id,
        context_tokens=listed.context_tokens,
        has_vision=listed.type == "vlm" if listed.type in ("llm", "vlm") else None,
        may_refuse=listed.owned_by in ("sglang", "vllm"),
    )


async def _listed_model(connections: Connections, wanted: str | None) -> _ListedModel:
    try:
        models = decode(await connections.fetch("/v1/models", patience=_LOOKUP_SECONDS), _ListedModels).data
    except EngineMisconfigured as error:
        if wanted and error.status == 404:
            return _ListedModel(wanted)
        raise
    by_name = {each.id: each for each in models or ()}
    if wanted is None and len(by_name) == 1:
        return next(iter(by_name.values()))
    if found := by_name.get(wanted or "") or by_name.get(f"{wanted}:latest"):
        return found
    if not by_name:
        raise EngineMisconfigured(f"The server at {connections.name} has no model. Load or pull one.")
    names = ", ".join(list(by_name)[:_MOST_NAMED]) + (" and more" if len(by_name) > _MOST_NAMED else "")
    raise EngineMisconfigured(
        f"The server at {connections.name} serves {names}{f', not {wanted}' if wanted else ''}. "
        "Set ASSAY_MODEL to one that it serves."
    )


async def _ollama(connections: Connections, model: str, context_tokens: int | None) -> OllamaServer | None:
    if not (version := await _if_there(connections, "/api/version", _OllamaVersion)):
        return None
    if not (shown := await _if_there(connections, "/api/show", _OllamaModel, {"model": model})):
        return None
    if "completion" not in shown.capabilities:
        raise EngineMisconfigured(f"Ollama's {model} writes no text. Set ASSAY_MODEL to a chat model.")
    # A chat with no messages only loads the model. Its context is known from then on.
    load = {"model": model, "messages": [], "options": sized(context_tokens), **NEVER_CUT}
    await connections.fetch(OLLAMA_CHAT, load, patience=_LOADING_SECONDS)
    loaded = await _if_there(connections, "/api/ps", _LoadedModels)
    contexts = {each.name: each.context_length for each in loaded.models} if loaded else {}
    return OllamaServer(
        connections=connections,
        name=f"ollama {version.version}",
        model=model,
        context_tokens=contexts.get(model),
        has_vision="vision" in shown.capabilities,
        may_refuse=True,
    )


async def _if_there(
    connections: Connections, path: str, kind: type[T], body: JsonObject | None = None
) -> T | None:
    """None if the server has no such route. Some answer that with a 200 and a page of their own."""
    try:
        return decode(await connections.fetch(path, body, patience=_LOOKUP_SECONDS), kind)
    except RequestRefused:
        return None
    except EngineUnavailable as error:
        if error.status is None and not isinstance(error, EngineMisconfigured):
            raise
        return None
