"""The `openai` kind of engine: when it is chosen, and what `assay doctor` says that it lacks."""

from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager, aclosing

from assay.engines.kind import Diagnosis, EngineKind, Severity, Unwanted, Wanted
from assay.engines.openai.abilities import Abilities
from assay.engines.openai.client import OpenAIEngine
from assay.engines.openai.context import Context, SizeIs
from assay.engines.vision import diagnose_vision
from assay.settings import ServerKind, Settings

_NO_URL = (
    "ASSAY_ENGINE_KIND=openai needs a running server. Set ASSAY_ENGINE_URL to it, such as "
    "http://127.0.0.1:8080 for llama.cpp or http://127.0.0.1:11434 for Ollama."
)
_NO_GRAMMARS = (
    "No grammars: replies are held to a JSON Schema. They take more tokens, and a repair can't be limited to "
    "the document's own words, so more records go to review. Every check still runs."
)
_NO_LOGPROBS = (
    "No logprobs: the model's doubt can't be seen. Each value counts as a toss-up, so a record goes to "
    "review unless its labels, sums or earlier reviews speak for it."
)
_NO_COUNTS = (
    "No token counts: usage is estimated, and about half of the context is left unused, so that no prompt is "
    "cut. Longer documents are read in parts."
)
_COUNTS_BY_ASKING = (
    "No refusal of long prompts: each is also sent in pieces to be counted, so that a cut is seen. The "
    "server reads a document twice, and replies don't stream."
)


def _assess(settings: Settings) -> Wanted | Unwanted:
    if settings.engine_kind is not ServerKind.OPENAI:
        return Unwanted("ASSAY_ENGINE_KIND is not openai.")
    problem = None if settings.engine_url else _NO_URL
    return Wanted(reason="ASSAY_ENGINE_KIND is openai.", problem=problem, is_demanded=True)


def _connect(settings: Settings) -> AbstractAsyncContextManager[OpenAIEngine]:
    key = settings.engine_api_key
    engine = OpenAIEngine(
        str(settings.engine_url),
        model=settings.model,
        api_key=key.get_secret_value() if key else None,
        context_tokens=settings.context_tokens,
        concurrency=settings.concurrency,
    )
    return aclosing(engine)


async def _examine(settings: Settings) -> list[Diagnosis]:
    async with _connect(settings) as engine:
        abilities = await engine.abilities()
    info = abilities.info
    served = (
        f"Model: {info.model} on {info.engine}, {info.context_tokens:,} tokens. It enforces a JSON Schema."
    )
    notes = [*_losses(abilities), *_on_the_size(abilities.context, settings.context_tokens)]
    return [
        Diagnosis(Severity.OK, served),
        *(Diagnosis(Severity.NOTE, note) for note in notes),
        diagnose_vision(info),
    ]


def _losses(abilities: Abilities) -> Iterator[str]:
    yield _NO_GRAMMARS
    if not abilities.enforcing.has_logprobs:
        yield _NO_LOGPROBS
    if not abilities.context.counts_tokens:
        yield _NO_COUNTS
    elif not abilities.context.refuses_long_prompts:
        yield _COUNTS_BY_ASKING


def _on_the_size(context: Context, configured: int | None) -> Iterator[str]:
    if context.size_is is SizeIs.ASSUMED:
        yield (
            f"The server gives no context size, and {context.tokens:,} tokens are taken on trust. "
            "Set ASSAY_CONTEXT_TOKENS to the real size: if that is smaller, prompts may be cut."
        )
    elif configured and context.tokens < configured:
        yield f"ASSAY_CONTEXT_TOKENS is {configured:,}, but the server takes only {context.tokens:,}."
    elif context.size_is is SizeIs.MEASURED and not configured:
        yield "The server gives no context size. If it has a larger one, set ASSAY_CONTEXT_TOKENS to that."


OPENAI = EngineKind(name="openai", assess=_assess, open=_connect, examine=_examine)
