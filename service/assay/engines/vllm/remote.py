"""A vLLM server that someone else runs, at ASSAY_ENGINE_URL."""

from contextlib import AbstractAsyncContextManager, aclosing

from assay.engines.kind import Diagnosis, EngineKind, Severity, Unwanted, Wanted
from assay.engines.vision import diagnose_vision
from assay.engines.vllm.client import VllmEngine
from assay.settings import Settings


def _assess(settings: Settings) -> Wanted | Unwanted:
    if settings.engine_url:
        return Wanted(reason="ASSAY_ENGINE_URL is set.", is_demanded=True)
    return Unwanted("ASSAY_ENGINE_URL is not set.")


def _connect(settings: Settings) -> AbstractAsyncContextManager[VllmEngine]:
    key = settings.engine_api_key
    client = VllmEngine(
        str(settings.engine_url),
        backend=settings.grammar_backend,
        model=settings.model,
        api_key=key.get_secret_value() if key else None,
        concurrency=settings.concurrency,
    )
    return aclosing(client)


async def _examine(settings: Settings) -> list[Diagnosis]:
    async with _connect(settings) as engine:
        info = await engine.ready()
        concurrency = await _concurrency(engine, settings)
    served = f"Model: {info.model} on {info.engine}, {info.context_tokens:,} tokens, under {info.backend}."
    return [Diagnosis(Severity.OK, served), concurrency, diagnose_vision(info)]


async def _concurrency(engine: VllmEngine, settings: Settings) -> Diagnosis:
    start = f"Calls in flight: {engine.concurrency}"
    if settings.concurrency:
        return Diagnosis(Severity.OK, f"{start}, from ASSAY_CONCURRENCY.")
    if await engine.load():
        return Diagnosis(Severity.OK, f"{start} at first, and then as many as vLLM is seen to run.")
    fix = "Let /metrics through, or set ASSAY_CONCURRENCY to its --max-num-seqs."
    return Diagnosis(Severity.NOTE, f"{start}, since the server's /metrics doesn't give vLLM's load. {fix}")


REMOTE = EngineKind(name="remote", assess=_assess, open=_connect, examine=_examine)
