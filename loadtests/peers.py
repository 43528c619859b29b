"""Assay beside its peers on one vLLM: accuracy, tokens, and correct records per engine-second."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import httpx
import openai
import typer
from prometheus_client.parser import text_string_to_metric_families

from assay.contracts.contract import build_contract
from assay.engines.base import Completion, EngineInfo, Request
from assay.evaluation.cases import Case
from assay.evaluation.matching import Match
from assay.evaluation.run import Evaluation, run_cases, without_reviews
from assay.evaluation.scoring import score_record
from assay.jsonvalues import JsonObject
from assay.learning.examples import Example
from assay.learning.gate import Gate
from assay.readers.events import CallBegan, CallEnded
from assay.settings import Settings
from assay.workflow.metrics.calls import Calls
from loadtests.labelled import LabelledSet, open_set
from loadtests.rivals import Rival

_COUNTERS = ("vllm:prompt_tokens_total", "vllm:generation_tokens_total")
_HEADING = (
    "| | Fields right | Records right | Wrong, and returned as valid | Tokens in | Tokens out "
    "| Engine-seconds | Fields a second | Records a second |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|"
)


@dataclass(frozen=True)
class Round:
    records: Sequence[JsonObject | None]
    valid: Sequence[bool]
    engine_seconds: float
    """For which at least one call was in flight."""


class _ColdEngine:
    """It finds nothing in the prefix cache from an earlier round, and keeps the time of its calls."""

    def __init__(self, labelled: LabelledSet) -> None:
        self.concurrency = labelled.engine.concurrency
        self._engine = labelled.engine
        self._salt = secrets.token_hex()
        self.calls = Calls()

    async def ready(self, *, fresh: bool = False) -> EngineInfo:
        return await self._engine.ready(fresh=fresh)

    async def complete(self, request: Request) -> Completion:
        self.calls.hear(CallBegan())
        try:
            return await self._engine.complete(replace(request, cache_salt=self._salt))
        finally:
            self.calls.hear(CallEnded(is_answered=True))


async def _assay(labelled: LabelledSet, evaluation: Evaluation) -> Round:
    engine = _ColdEngine(labelled)
    results = await run_cases(replace(evaluation, cache=None), engine, lambda: None)
    outcomes = [result.outcome for result in results]
    return Round(
        [each.record for each in outcomes], [each.data is not None for each in outcomes], engine.calls.seconds
    )


async def _rival(
    read: Callable[[str, Sequence[Example]], Awaitable[JsonObject | None]],
    asks: Sequence[tuple[str, Sequence[Example]]],
    concurrency: int,
) -> Round:
    slots, started = asyncio.Semaphore(concurrency), time.monotonic()

    async def read_one(text: str, examples: Sequence[Example]) -> JsonObject | None:
        async with slots:
            return await read(text, examples)

    records = await asyncio.gather(*(read_one(*ask) for ask in asks))
    return Round(records, [each is not None for each in records], time.monotonic() - started)


async def _tokens(http: httpx.AsyncClient) -> list[float]:
    families = text_string_to_metric_families((await http.get("/metrics")).raise_for_status().text)
    samples = [sample for family in families for sample in family.samples]
    return [sum(each.value for each in samples if each.name == name) for name in _COUNTERS]


def _row(title: str, cases: Sequence[Case], done: Round, tokens: Sequence[float]) -> str:
    scores = [
        score_record(case.labels, record, Match.ALNUM)
        for case, record in zip(cases, done.records, strict=True)
    ]
    fields = [score.right for each in scores for score in each]
    records = [all(score.right for score in each) for each in scores]
    wrong = sum(is_valid and not is_right for is_valid, is_right in zip(done.valid, records, strict=True))
    cells = [
        title,
        f"{sum(fields) / len(fields):.1%}",
        f"{sum(records)} of {len(records)}",
        f"{wrong} of {sum(done.valid)}",
        *(f"{each:,.0f}" for each in (*tokens, done.engine_seconds)),
        *(f"{sum(each) / done.engine_seconds:.3f}" for each in (fields, records)),
    ]
    return f"| {' | '.join(cells)} |"


async def _compare(labelled: LabelledSet, url: str, key: str, documents: int, reviews: int) -> None:
    cases, reviewed = labelled.shuffled()[:documents], labelled.shuffled()[-reviews:]
    if documents + reviews > len(labelled.cases):
        raise typer.BadParameter(f"The set has only {len(labelled.cases)} cases.")
    await labelled.teach(reviewed, calibrate=True)
    taught = await labelled.evaluation(cases)
    _, first_reviewed = await reviewed[0].read(taught.reader)
    fixed = Example(first_reviewed.text, reviewed[0].labels.expected)
    texts, nearest = [], []
    for case in cases:
        task = await taught.task_for(case)
        texts.append(task.document.text)
        nearest.append([Example(each.text, each.record) for each in task.reviewed[:1]])
    schema = labelled.contract.written
    with_example = build_contract(
        {"schema": schema, "examples": [{"text": fixed.text, "record": fixed.answer}]}
    )
    untaught = replace(taught, contract=with_example, build_task=without_reviews, gate=Gate())

    async with (
        openai.AsyncOpenAI(base_url=f"{url}/v1", api_key=key, timeout=None) as client,
        httpx.AsyncClient(base_url=url, timeout=None, trust_env=False) as http,
    ):
        rival = partial(Rival, client, (await labelled.engine.ready()).model, schema)

        def rival_round(read: Any, examples: Sequence[Sequence[Example]]) -> Callable[[], Awaitable[Round]]:
            return partial(_rival, read, list(zip(texts, examples, strict=True)), labelled.engine.concurrency)

        rounds: dict[str, Callable[[], Awaitable[Round]]] = {
            "A bare call": rival_round(rival().bare, [[]] * documents),
            "Instructor, fixed example": rival_round(rival().with_instructor, [[fixed]] * documents),
            "Instructor, retrieved example": rival_round(rival().with_instructor, nearest),
            "Assay, fixed example": partial(_assay, labelled, untaught),
            f"Assay, {reviews} reviews": partial(_assay, labelled, taught),
        }
        print(_HEADING)
        for title, play in rounds.items():
            before = await _tokens(http)
            done = await play()
            spent = [now - then for now, then in zip(await _tokens(http), before, strict=True)]
            print(_row(title, cases, done, spent), flush=True)


def main(
    folder: Annotated[Path, typer.Argument(help="A labelled set of string fields, such as data/receipts.")],
    documents: Annotated[int, typer.Option(min=1, help="How many cases to read.")] = 100,
    reviews: Annotated[int, typer.Option(min=50, help="How many others to take as reviewed.")] = 200,
    cache: Annotated[
        Path | None, typer.Option(help="Keeps the replies of calibration, which isn't timed.")
    ] = None,
) -> None:
    """Run each contender in turn on the idle vLLM at ASSAY_ENGINE_URL."""
    settings = Settings()
    if settings.engine_url is None:
        raise typer.BadParameter("Set ASSAY_ENGINE_URL to a vLLM server that nothing else is using.")
    key = settings.engine_api_key.get_secret_value() if settings.engine_api_key else "none"

    async def run() -> None:
        async with open_set(folder, cache) as labelled:
            await _compare(labelled, str(settings.engine_url).rstrip("/"), key, documents, reviews)

    asyncio.run(run())


if __name__ == "__main__":
    typer.run(main)
