"""One contender's turn on an idle vLLM, and what it takes of the engine."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

import httpx
import openai
import typer
from prometheus_client.parser import text_string_to_metric_families

from assay.engines.base import Completion, Engine, EngineInfo, Request
from assay.evaluation.run import Evaluation, run_cases
from assay.jsonvalues import JsonObject
from assay.learning.examples import Example
from assay.readers.events import CallBegan, CallEnded
from assay.settings import Settings
from assay.workflow.metrics.calls import Calls

COST_HEADINGS = ("Calls", "Tokens in", "Of those, cached", "Tokens out", "Engine-seconds")
_COUNTERS = (
    "vllm:request_success_total",
    "vllm:prompt_tokens_total",
    "vllm:prefix_cache_hits_total",
    "vllm:generation_tokens_total",
)
"""In the order of `Spent`'s fields."""


class Spent(NamedTuple):
    """By the server's own counters, so that a contender's retries count too."""

    calls: float
    prompt_tokens: float
    cached_tokens: float
    output_tokens: float


@dataclass(frozen=True)
class Round:
    records: Sequence[JsonObject | None]
    valid: Sequence[bool]
    """Whether each was handed over as fit for use: accepted by Assay, or returned at all by a rival."""
    spent: Spent
    engine_seconds: float
    """For which at least one call was in flight."""

    @property
    def cost_cells(self) -> list[str]:
        return [*(f"{each:,.0f}" for each in self.spent), f"{self.engine_seconds:,.1f}"]

    def rate_cell(self, right: int) -> str:
        return f"{right / self.engine_seconds:.3f}" if self.engine_seconds else "No call"


class MeteredEngine:
    """It finds nothing in the prefix cache from an earlier round, and keeps count of its calls."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._salt = secrets.token_hex()
        self.calls = Calls()
        self.completions: list[Completion] = []

    @property
    def concurrency(self) -> int:
        return self._engine.concurrency

    async def ready(self, *, fresh: bool = False) -> EngineInfo:
        return await self._engine.ready(fresh=fresh)

    async def complete(self, request: Request) -> Completion:
        self.calls.hear(CallBegan())
        try:
            completion = await self._engine.complete(replace(request, cache_salt=self._salt))
        finally:
            self.calls.hear(CallEnded(is_answered=True))
        self.completions.append(completion)
        return completion


@dataclass(frozen=True)
class Arena:
    """The vLLM on which the contenders take turns."""

    client: openai.AsyncOpenAI
    http: httpx.AsyncClient

    async def play_assay(self, evaluation: Evaluation, engine: Engine) -> Round:
        before, metered = await self.counters(), MeteredEngine(engine)
        results = await run_cases(replace(evaluation, cache=None), metered, lambda: None)
        records = [each.outcome.record for each in results]
        accepted = [each.outcome.data is not None for each in results]
        return Round(records, accepted, await self.spent_since(before), metered.calls.seconds)

    async def play_rival(
        self,
        read: Callable[[str, Sequence[Example]], Awaitable[JsonObject | None]],
        asks: Sequence[tuple[str, Sequence[Example]]],
        concurrency: int,
    ) -> Round:
        """`asks` has each document's text, with the examples to show before it."""
        slots = asyncio.Semaphore(concurrency)

        async def read_one(text: str, examples: Sequence[Example]) -> JsonObject | None:
            async with slots:
                return await read(text, examples)

        before, started = await self.counters(), time.monotonic()
        records = await asyncio.gather(*(read_one(*ask) for ask in asks))
        seconds = time.monotonic() - started
        return Round(records, [each is not None for each in records], await self.spent_since(before), seconds)

    async def count_tokens(self, model: str, text: str) -> int:
        reply = await self.http.post("/tokenize", json={"model": model, "prompt": text})
        return int(reply.raise_for_status().json()["count"])

    async def counters(self) -> Spent:
        totals = dict.fromkeys(_COUNTERS, 0.0)
        page = (await self.http.get("/metrics")).raise_for_status().text
        for family in text_string_to_metric_families(page):
            for sample in family.samples:
                if sample.name in totals:
                    totals[sample.name] += sample.value
        return Spent(*totals.values())

    async def spent_since(self, before: Spent) -> Spent:
        return Spent(*(now - then for now, then in zip(await self.counters(), before, strict=True)))


@asynccontextmanager
async def open_arena() -> AsyncIterator[Arena]:
    settings = Settings()
    if settings.engine_url is None:
        raise typer.BadParameter("Set ASSAY_ENGINE_URL to a vLLM server that nothing else is using.")
    url = str(settings.engine_url).rstrip("/")
    key = settings.engine_api_key.get_secret_value() if settings.engine_api_key else "none"
    async with (
        openai.AsyncOpenAI(base_url=f"{url}/v1", api_key=key, timeout=None) as client,
        httpx.AsyncClient(base_url=url, timeout=None, trust_env=False) as http,
    ):
        yield Arena(client, http)


def print_heading(headings: Sequence[str]) -> None:
    print_row(["", *headings])
    print("|---|" + "--:|" * len(headings), flush=True)


def print_row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def compared(things: str, ours: tuple[int, Round], theirs: tuple[int, Round]) -> str:
    """Assay's right `things` per engine-second beside Instructor's. Each is a count and its round."""
    (our_right, our_round), (their_right, their_round) = ours, theirs
    if not their_right:
        return f"Instructor gets no {things} right, so there is no ratio. Assay gets {our_right:,}."
    if not our_round.engine_seconds:
        return f"Assay gets {our_right:,} {things} right with no call, so there is no ratio."
    ratio = (our_right / our_round.engine_seconds) / (their_right / their_round.engine_seconds)
    return f"Assay gives {ratio:,.1f} times Instructor's right {things} per engine-second."
