"""Proof that a server is fit for use. vLLM ignores fields that it doesn't know, so a 200 proves nothing."""

from dataclasses import dataclass, field

from assay.engines.base import TEMPLATE_OPTIONS, EngineInfo, EngineMisconfigured, RequestRefused
from assay.engines.chat.connections import Connections
from assay.engines.chat.messages import CHAT
from assay.engines.chat.replies import Reply, decode
from assay.engines.vllm.launch import BACKEND_NAMES, structured_outputs_config
from assay.engines.vllm.pictures import most_pictures
from assay.engines.vllm.routes import ServedModels, Version
from assay.jsonvalues import JsonObject, dumps
from assay.settings import Backend

# Whatever is left out here would be filled in from the model's generation_config.json.
GREEDY = {
    "temperature": 0,
    "top_p": 1,
    "top_k": 0,
    "min_p": 0,
    "repetition_penalty": 1,
    "presence_penalty": 0,
    "frequency_penalty": 0,
}

_LOOKUP_SECONDS = 15
_DECODING_SECONDS = 180
# No model would answer the prompt with this, so only a grammar can bring it about.
_PROMPT = "Write a poem about rain."
_FORCED = '{"probe": "k7-lantern"}'
# No route names the backend. Each refuses the schema listed for the other, and `auto` takes both.
_TAKEN_ONLY_BY: dict[Backend, JsonObject] = {
    Backend.LLGUIDANCE: {"type": "integer", "multipleOf": 5},
    Backend.XGRAMMAR: {"type": "string", "not": {"const": "x"}},
}


@dataclass(frozen=True)
class Proof:
    info: EngineInfo
    template_tokens: int
    """No fewer than the chat template adds to a prompt of one message."""
    is_control_token: dict[str, bool] = field(default_factory=dict, compare=False)
    """What requests have since shown of the bracketed words in them."""


async def prove(server: Connections, *, model: str | None, backend: Backend) -> Proof:
    try:
        model, context_tokens = await _served_model(server, model)
        version = decode(await server.fetch("/version", patience=_LOOKUP_SECONDS), Version).version
        template_tokens = await _prove_grammars_bind(server, model, backend)
    except RequestRefused as error:
        raise EngineMisconfigured(
            f"vLLM at {server.name} refused a trivial request. It needs a model with a chat template, "
            f"and {_pin(backend)}."
        ) from error
    await _prove_backend(server, model, backend)
    info = EngineInfo(
        engine=f"vllm {version}",
        model=model,
        backend=backend,
        context_tokens=context_tokens,
        max_pictures=await most_pictures(server, model),
    )
    return Proof(info, template_tokens)


async def _served_model(server: Connections, wanted: str | None) -> tuple[str, int]:
    models = decode(await server.fetch("/v1/models", patience=_LOOKUP_SECONDS), ServedModels).data
    served = {model.id: model for model in models}
    model = served.get(wanted or next(iter(served), ""))
    if model is None:
        raise EngineMisconfigured(
            f"vLLM at {server.name} serves {', '.join(served) or 'no model'}, not {wanted or 'any'}. "
            "Set ASSAY_MODEL to one that it serves, or unset it."
        )
    context_tokens = model.max_model_len or served.get(model.parent or "", model).max_model_len
    if not context_tokens:
        raise EngineMisconfigured(
            f"The server at {server.name} gives no context size for its model, as vLLM would. "
            "If it is another server, set ASSAY_ENGINE_KIND=openai."
        )
    return model.id, context_tokens


async def _prove_grammars_bind(server: Connections, model: str, backend: Backend) -> int:
    body = _body(model, {"grammar": f"start: {dumps(_FORCED)}"}, max_tokens=len(_FORCED) + 1)
    reply = Reply()
    reply.add(await server.fetch(CHAT, body, patience=_DECODING_SECONDS))
    completion = reply.completion()
    if completion.text != _FORCED:
        raise EngineMisconfigured(
            f"The server at {server.name} ignores grammars. Use vLLM 0.32 or newer, with {_pin(backend)}, "
            "and no proxy that drops `structured_outputs`."
        )
    return completion.prompt_tokens


async def _prove_backend(server: Connections, model: str, pinned: Backend) -> None:
    found = [backend for backend, schema in _TAKEN_ONLY_BY.items() if await _takes(server, model, schema)]
    if found == [pinned]:
        return
    if len(found) == 1:
        raise EngineMisconfigured(
            f"vLLM at {server.name} uses the {BACKEND_NAMES[found[0]]} backend, not {BACKEND_NAMES[pinned]}. "
            f"Set ASSAY_GRAMMAR_BACKEND={found[0]}, or start it with {_pin(pinned)}."
        )
    raise EngineMisconfigured(
        f"vLLM at {server.name} is not pinned to llguidance or XGrammar. Start it with {_pin(pinned)}."
    )


async def _takes(server: Connections, model: str, schema: JsonObject) -> bool:
    try:
        await server.fetch(CHAT, _body(model, {"json": schema}, max_tokens=1), patience=_DECODING_SECONDS)
    except RequestRefused:
        return False
    return True


def _body(model: str, constraint: JsonObject, *, max_tokens: int) -> JsonObject:
    return {
        "model": model,
        "messages": [{"role": "user", "content": _PROMPT}],
        "structured_outputs": constraint,
        "max_tokens": max_tokens,
        "chat_template_kwargs": TEMPLATE_OPTIONS,
        **GREEDY,
    }


def _pin(backend: Backend) -> str:
    return f"--structured-outputs-config '{structured_outputs_config(backend)}'"
