"""Picks the engine that the settings and the machine call for, and opens it."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from assay.engines.base import Engine, EngineInfo, EngineMisconfigured, EngineStarting
from assay.engines.embedded.engine import EMBEDDED
from assay.engines.kind import EngineKind, Unwanted
from assay.engines.openai.remote import OPENAI
from assay.engines.vllm.remote import REMOTE
from assay.engines.vllm.supervisor import SUPERVISED
from assay.settings import Settings

ENGINE_KINDS = [OPENAI, REMOTE, SUPERVISED, EMBEDDED]
"""In order of preference. The last is the fallback, and is always wanted."""

_POLL_SECONDS = 0.1

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ChosenEngine:
    kind: EngineKind
    reason: str
    problem: str | None
    """What keeps that engine from starting, and the fix."""


def choose_engine(settings: Settings) -> ChosenEngine:
    """Which engine `open_engine` would open, and why. It starts and contacts nothing.

    That is the first wanted engine that can start, or that a setting demands. If none can start, it is the
    first wanted one: a host with a GPU and no extras is told to install vLLM, and not the embedded engine.
    """
    cannot_start: list[ChosenEngine] = []
    why_passed_over = ""
    for kind in ENGINE_KINDS:
        assessment = kind.assess(settings)
        if isinstance(assessment, Unwanted):
            why_passed_over = assessment.reason
            continue
        chosen = ChosenEngine(kind, assessment.reason or why_passed_over, assessment.problem)
        if assessment.problem is None or assessment.is_demanded:
            return chosen
        cannot_start.append(chosen)
        why_passed_over = assessment.problem
    return cannot_start[0]


@asynccontextmanager
async def open_engine(settings: Settings) -> AsyncIterator[Engine]:
    """Entering doesn't wait for a model: until it has loaded, the engine raises `EngineStarting`."""
    chosen = await asyncio.to_thread(choose_engine, settings)
    if chosen.problem:
        raise EngineMisconfigured(chosen.problem)
    logger.info("Using the %s engine. %s", chosen.kind.name, chosen.reason)
    async with chosen.kind.open(settings) as engine:
        yield engine


async def wait_until_ready(engine: Engine) -> EngineInfo:
    """Wait for as long as the model is loading. Any other trouble is raised at once."""
    while True:
        try:
            return await engine.ready()
        except EngineStarting:
            await asyncio.sleep(_POLL_SECONDS)
