"""Whether n-gram speculation makes vLLM faster on Assay's requests, and whether it changes any answer.

    python -m benchmarks.speculation DATA [--documents N] [--method ngram|ngram_gpu] [--draft-tokens N]

It starts vLLM as Assay would, from ASSAY_VLLM_COMMAND, ASSAY_MODEL and ASSAY_VLLM_ARGS: first plain, and then
with speculation. Nothing else may be using the card.

Receipts, invoices and receipts with a list of items are extracted once, to learn which requests they take.
Each round sends just those requests, from a cold prefix cache, and only that is timed. The documents are then
extracted from the round's replies, to see whether a record or a status has changed.

In bfloat16, which requests share a batch can itself change a reply. So the plain rounds are repeated, and
are compared with each other too. Speculation is to blame only for differences beyond theirs.
"""

import argparse
import asyncio
import random
import secrets
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

from assay.cli.waiting import ready_engine
from assay.concurrency import for_each
from assay.engines.base import Completion, Engine, EngineInfo, EngineUnavailable, Request
from assay.jsonvalues import dumps
from assay.pipeline.outcome import Outcome
from assay.pipeline.run import extract
from assay.settings import Settings
from assay.task import Task
from benchmarks.markdown import print_table, share
from benchmarks.own_vllm import last_words, own_vllm, runs_on_a_gpu, vllm_command
from benchmarks.sets import cases_in, task_of

SETS = ("receipts", "gst-invoices", "cord-receipts")
GPU_DOCUMENTS, CPU_DOCUMENTS = 150, 6
"""Either takes minutes at one in flight."""
WARM_UPS = 2
"""Untimed requests after a start, since vLLM compiles its drafter when it is first used."""
DEADLINE_SECONDS = 3600
COUNTERS = ("vllm:spec_decode_num_draft_tokens_total", "vllm:spec_decode_num_accepted_tokens_total")
PLAIN, CONTROL, SPECULATING = "Plain", "Plain again", "Speculating"


@dataclass(frozen=True, kw_only=True)
class Round:
    decoding: str
    in_flight: int
    seconds: float
    replies: Sequence[Completion]
    """In the order of the requests."""
    outcomes: Sequence[Outcome]
    drafted: int = 0
    accepted: int = 0

    def __str__(self) -> str:
        return f"{self.decoding}, {self.in_flight} in flight"

    @property
    def output_tokens(self) -> int:
        return sum(reply.output_tokens for reply in self.replies)

    @property
    def speed(self) -> float:
        return self.output_tokens / self.seconds


class RememberingEngine:
    """It asks the engine only for the replies that it doesn't have yet."""

    def __init__(self, engine: Engine, replies: dict[Request, Completion]) -> None:
        self.concurrency = engine.concurrency
        self.replies = replies
        self._engine = engine

    async def ready(self, *, fresh: bool = False) -> EngineInfo:
        return await self._engine.ready(fresh=fresh)

    async def complete(self, request: Request) -> Completion:
        request = replace(request, cache_salt=None, on_text=None)
        if request not in self.replies:
            self.replies[request] = await self._engine.complete(request)
        return self.replies[request]


def tasks_in(data: Path, count: int) -> list[Task]:
    """From each set in turn, in a seeded order."""
    piles = []
    for name in SETS:
        cases = cases_in(data / name)
        piles.append([(case, data / name) for case in random.Random(0).sample(cases, len(cases))])
    return [task_of(*each) for each in islice(chain(*zip(*piles, strict=False)), count)]


async def extract_all(tasks: Sequence[Task], engine: Engine) -> list[Outcome]:
    outcomes = {}

    async def extract_one(number: int) -> None:
        outcomes[number] = await extract(tasks[number], engine, deadline_seconds=DEADLINE_SECONDS)

    await for_each(range(len(tasks)), extract_one, at_once=engine.concurrency)
    return [outcomes[number] for number in range(len(tasks))]


async def send_all(requests: Sequence[Request], engine: Engine, in_flight: int) -> dict[Request, Completion]:
    replies, salt = {}, secrets.token_hex()

    async def send(request: Request) -> None:
        replies[request] = await engine.complete(replace(request, cache_salt=salt))

    await for_each(requests, send, at_once=in_flight)
    return replies


async def draft_counts(url: str) -> list[int]:
    """The tokens that vLLM has drafted so far, and those of them that it has accepted."""
    async with httpx.AsyncClient(trust_env=False, timeout=60) as http:
        text = (await http.get(f"{url}/metrics")).raise_for_status().text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    return [round(sum(each.value for each in samples if each.name == name)) for name in COUNTERS]


async def play(
    decoding: str, requests: Sequence[Request], tasks: Sequence[Task], engine: Engine, url: str
) -> list[Round]:
    """A round at one in flight, and one at as many as the engine holds."""
    rounds = []
    for in_flight in sorted({1, min(engine.concurrency, len(requests))}):
        print(f"{decoding}, {in_flight} in flight...", file=sys.stderr, flush=True)
        before, started = await draft_counts(url), time.perf_counter()
        replies = await send_all(requests, engine, in_flight)
        seconds, after = time.perf_counter() - started, await draft_counts(url)
        played = Round(
            decoding=decoding,
            in_flight=in_flight,
            seconds=seconds,
            replies=[replies[request] for request in requests],
            outcomes=await extract_all(tasks, RememberingEngine(engine, replies)),
            drafted=after[0] - before[0],
            accepted=after[1] - before[1],
        )
        rounds.append(played)
    return rounds


def logprob_differences(ours: Completion, theirs: Completion) -> Iterator[float]:
    """Up to the first token that differs. Those after it follow other text, and can't be compared."""
    for one, other in zip(ours.tokens, theirs.tokens, strict=False):
        if one.text != other.text:
            return
        yield abs(one.logprob - other.logprob)


def differences(ours: Round, theirs: Round) -> list[object]:
    replies = list(zip(ours.replies, theirs.replies, strict=True))
    outcomes = list(zip(ours.outcomes, theirs.outcomes, strict=True))
    largest = max(chain.from_iterable(logprob_differences(*pair) for pair in replies), default=None)
    return [
        ours,
        theirs,
        f"{sum(one.text == other.text for one, other in replies)} of {len(replies)}",
        f"{sum(one.record != other.record for one, other in outcomes)} of {len(outcomes)}",
        f"{sum(one.status != other.status for one, other in outcomes)} of {len(outcomes)}",
        "No logprobs" if largest is None else f"{largest:.4f}",
    ]


def report(rounds: Sequence[Round]) -> None:
    plain = {each.in_flight: each for each in rounds if each.decoding == PLAIN}
    speeds, pairs = [], []
    for each in sorted(rounds, key=lambda each: each.in_flight):
        baseline = plain[each.in_flight]
        figures = f"{each.seconds:.1f}", f"{each.speed:,.1f}", f"{each.speed / baseline.speed:.2f}"
        speeds.append([each, each.output_tokens, *figures, share(each.accepted, each.drafted)])
        if each is not baseline:
            pairs.append(differences(each, baseline))
        elif each.in_flight > 1:  # What batching alone does.
            pairs.append(differences(each, plain[1]))
    print_table(
        ["Round", "Output tokens", "Seconds", "Tokens a second", "Times plain", "Drafted tokens accepted"],
        speeds,
    )
    headings = [
        "Identical replies",
        "Records that differ",
        "Statuses that differ",
        "Largest logprob difference",
    ]
    print_table(["Round", "Against", *headings], pairs, labels=2)


async def compare(settings: Settings, tasks: Sequence[Task], speculation: str, log: Path) -> str | None:
    """Prints the tables. If speculation could not be measured, it gives the reason."""
    async with own_vllm(settings, log) as served, ready_engine(served) as engine:
        info, first_reading = await engine.ready(), RememberingEngine(engine, {})
        await extract_all(tasks, first_reading)
        requests = list(first_reading.replies)
        if not requests:
            return "The documents took no request. Is the model's context too small for them?"
        print(f"{len(requests)} requests for {len(tasks)} documents, to {info.model} on {info.engine}.")
        print(f"Speculation is `{speculation}`.")
        rounds = await play(PLAIN, requests, tasks, engine, served.engine_url)
        rounds += await play(CONTROL, requests, tasks, engine, served.engine_url)
        settings = settings.model_copy(update={"concurrency": engine.concurrency})  # The same for both.
    problem = None
    try:
        async with (
            own_vllm(settings, log, ["--speculative-config", speculation]) as served,
            ready_engine(served) as engine,
        ):
            await send_all(requests[:WARM_UPS], engine, WARM_UPS)
            rounds += await play(SPECULATING, requests, tasks, engine, served.engine_url)
        if not any(each.drafted for each in rounds):
            problem = "This vLLM drafted no token, so the tables say nothing of speculation."
    except EngineUnavailable as error:
        reason = str(error) if last_words(log) in str(error) else f"{error}\n{last_words(log)}"
        problem = f"This vLLM can't speculate, though it decodes plainly. {reason}"
    report(rounds)
    return problem


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--documents", type=int, help=f"{GPU_DOCUMENTS} on a GPU, and else {CPU_DOCUMENTS}")
    parser.add_argument("--method", choices=["ngram", "ngram_gpu"], help="the second on a GPU")
    parser.add_argument("--draft-tokens", type=int, default=4, help="the most that are drafted at each step")
    options, settings = parser.parse_args(), Settings()
    if settings.engine_url:
        parser.error("This starts vLLM itself. Stop the one at ASSAY_ENGINE_URL, and unset that.")
    if "--speculative" in settings.vllm_args:
        parser.error("Take speculation out of ASSAY_VLLM_ARGS, or the plain rounds would use it too.")
    try:
        on_gpu = runs_on_a_gpu(vllm_command(settings)[0])
        # `ngram_gpu` needs CUDA. On a GPU, `ngram` would turn off vLLM's asynchronous scheduling.
        method = options.method or ("ngram_gpu" if on_gpu else "ngram")
        speculation = dumps({"method": method, "num_speculative_tokens": options.draft_tokens})
        tasks = tasks_in(options.data, options.documents or (GPU_DOCUMENTS if on_gpu else CPU_DOCUMENTS))
        with tempfile.TemporaryDirectory() as folder:
            sys.exit(asyncio.run(compare(settings, tasks, speculation, Path(folder, "vllm.log"))))
    except EngineUnavailable as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
