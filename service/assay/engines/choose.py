"""Picks the engine that the settings and the machine call for, and opens it."""

import asyncio
import logging
import os
import shutil
import sysconfig
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager
from dataclasses import dataclass
from enum import StrEnum
from typing import assert_never

from assay.engines import gpus
from assay.engines.base import Engine, EngineInfo, EngineMisconfigured, EngineStarting
from assay.engines.embedded import EmbeddedEngine
from assay.engines.preflight import driver_fault_message
from assay.engines.supervisor import supervise
from assay.engines.vllm import VllmEngine
from assay.extras import has_extra, how_to_install
from assay.settings import Backend, Settings

_POLL_SECONDS = 0.1

logger = logging.getLogger(__name__)


class EngineKind(StrEnum):
    REMOTE = "remote"
    SUPERVISED = "supervised"
    EMBEDDED = "embedded"


@dataclass(frozen=True)
class Choice:
    kind: EngineKind
    reason: str
    problem: str | None = None
    """What keeps that engine from starting, and the fix."""


def choose_engine(settings: Settings) -> Choice:
    """Which engine `open_engine` would open, and why. It starts and contacts nothing."""
    if settings.engine_url:
        return Choice(EngineKind.REMOTE, "ASSAY_ENGINE_URL is set.")
    if settings.vllm_command:
        missing = f"ASSAY_VLLM_COMMAND is {settings.vllm_command}, which is no program. Give vllm's path."
        problem = None if vllm_program(settings) else missing
        return Choice(EngineKind.SUPERVISED, "ASSAY_VLLM_COMMAND is set.", problem)
    if reason := _why_no_gpu():
        return Choice(EngineKind.EMBEDDED, reason, _embedded_problem(settings))
    if vllm_program(settings):
        return Choice(EngineKind.SUPERVISED, "There is a GPU.")
    install = f"There is a GPU, but vLLM is not installed. {_install('vllm')}"
    if _embedded_problem(settings):
        return Choice(EngineKind.SUPERVISED, "There is a GPU.", install)
    return Choice(EngineKind.EMBEDDED, install)


@asynccontextmanager
async def open_engine(settings: Settings) -> AsyncIterator[Engine]:
    """Entering doesn't wait for a model: until it has loaded, the engine raises `EngineStarting`."""
    choice = await asyncio.to_thread(choose_engine, settings)
    if choice.problem:
        raise EngineMisconfigured(choice.problem)
    logger.info("Using the %s engine. %s", choice.kind, choice.reason)
    async with _open(choice.kind, settings) as engine:
        yield engine


async def wait_until_ready(engine: Engine) -> EngineInfo:
    """Wait for as long as the model is loading. Any other trouble is raised at once."""
    while True:
        try:
            return await engine.ready()
        except EngineStarting:
            await asyncio.sleep(_POLL_SECONDS)


def _open(kind: EngineKind, settings: Settings) -> AbstractAsyncContextManager[Engine]:
    match kind:
        case EngineKind.REMOTE:
            key = settings.engine_api_key
            client = VllmEngine(
                str(settings.engine_url),
                backend=settings.grammar_backend,
                model=settings.model,
                api_key=key.get_secret_value() if key else None,
                concurrency=settings.concurrency,
            )
            return aclosing(client)
        case EngineKind.SUPERVISED:
            return supervise(str(vllm_program(settings)), settings)
        case EngineKind.EMBEDDED:
            return aclosing(EmbeddedEngine(settings.model, context_tokens=settings.context_tokens))
    assert_never(kind)


def vllm_program(settings: Settings) -> str | None:
    if settings.vllm_command:
        return shutil.which(settings.vllm_command)
    # The extra puts it beside `assay`, in a folder that need not be on PATH.
    return shutil.which("vllm", path=sysconfig.get_path("scripts")) or shutil.which("vllm")


def _why_no_gpu() -> str | None:
    """None if there is a GPU to use."""
    none = "There is no GPU, and ASSAY_ENGINE_URL is not set."
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return none
    try:
        return None if gpus.any_card() else none
    except gpus.DriverFault as fault:
        return driver_fault_message(fault)
    except gpus.NoReport:
        return none


def _embedded_problem(settings: Settings) -> str | None:
    if settings.grammar_backend is not Backend.LLGUIDANCE:
        return (
            "The embedded engine has only llguidance. Unset ASSAY_GRAMMAR_BACKEND, or set ASSAY_ENGINE_URL "
            "to a vLLM that uses XGrammar."
        )
    if not has_extra("local"):
        return f"No GPU was found, and the embedded engine is not installed. {_install('local')}"
    return None


def _install(extra: str) -> str:
    return how_to_install(extra, otherwise="set ASSAY_ENGINE_URL to a running vLLM")
