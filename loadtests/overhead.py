"""What the service adds to the engine's cost: CPU time, lost throughput and memory."""

import asyncio
import itertools
import secrets
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Annotated

import aiohttp
import msgspec
import typer
import uvloop

from loadtests import processes
from loadtests.invoices import CONTRACT, invoice
from loadtests.processes import Server, cpu_milliseconds

Send = Callable[[aiohttp.ClientSession, str], Awaitable[None]]
"""Has the invoice of this number read, and raises unless it was."""
DatabaseUrl = Annotated[str, typer.Option(help="An empty database. By default, a temporary SQLite file.")]

_DOCUMENT_BYTES = 2_000

app = typer.Typer(help=__doc__, add_completion=False)


@app.command()
def cpu(seconds: float = 10, rounds: int = 3, callers: int = 32, database_url: DatabaseUrl = "") -> None:
    """CPU time for one extraction, beside a FastAPI route that calls Instructor and stores nothing."""
    with (
        processes.stand_in(latency=0.5) as engine,
        _assay(engine, database_url) as [assay],
        processes.serving([sys.executable, "-m", "loadtests.plain_service", engine.url]) as plain,
    ):

        def cost(server: Server) -> float:
            before = cpu_milliseconds(server.process)
            done = _load(partial(_extract, server), callers, seconds)
            return (cpu_milliseconds(server.process) - before) / len(done)

        _warm_up, *taken = [(cost(assay), cost(plain)) for _ in range(1 + rounds)]
    ours, theirs = map(statistics.median, zip(*taken, strict=True))
    print(f"Assay {ours:.1f} ms, FastAPI with Instructor {theirs:.1f} ms: {ours / theirs:.2f} times")


@app.command()
def throughput(
    seconds: float = 40,
    callers: int = 256,
    latency: float = 2,
    replicas: int = 1,
    concurrency: Annotated[str, typer.Option(help="ASSAY_CONCURRENCY. By default it is not set.")] = "",
    serving: Annotated[str, typer.Option("--processes", help="ASSAY_PROCESSES, likewise.")] = "",
    contract: Annotated[str, typer.Option(help="`gst-invoice@4` also looks for duplicates.")] = CONTRACT,
    database_url: DatabaseUrl = "",
) -> None:
    """Extractions a second, beside calling the engine directly."""

    def rate(send: Send) -> float:
        calls = _load(send, callers, seconds, ramp=latency)
        times = [took for began, took in calls if seconds / 4 < began < seconds - latency]
        return callers / statistics.fmean(times)

    with (
        processes.stand_in(latency) as engine,
        _assay(engine, database_url, replicas, concurrency=concurrency, processes=serving) as servers,
    ):
        in_turn = itertools.cycle(servers)
        direct = rate(partial(_complete, engine))
        ours = rate(lambda session, number: _extract(next(in_turn), session, number, contract))
    print(f"Assay {ours:.1f} a second, the engine directly {direct:.1f}: {ours / direct:.1%}")


@app.command()
def memory(minutes: int = 10, callers: int = 32, database_url: DatabaseUrl = "") -> None:
    """The memory of all the service's processes after each minute of steady load."""
    with processes.stand_in(latency=0.5) as engine, _assay(engine, database_url) as [assay]:
        for minute in range(1, minutes + 1):
            done = _load(partial(_extract, assay), callers, 60)
            print(f"Minute {minute}: {len(done):,} extractions, {assay.memory_megabytes:.0f} MB", flush=True)


@contextmanager
def _assay(engine: Server, database_url: str, replicas: int = 1, **settings: str) -> Iterator[list[Server]]:
    """A setting that is empty has its default."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        settings |= {
            "engine_url": engine.url,
            "database_url": database_url or f"sqlite:///{folder}/assay.db",
        }
        yield [stack.enter_context(processes.assay(**settings)) for _ in range(replicas)]


async def _extract(
    server: Server, session: aiohttp.ClientSession, number: str, contract: str = CONTRACT
) -> None:
    body = {"contract": contract, "text": invoice(number, _DOCUMENT_BYTES).text}
    async with session.post(f"{server.url}/v1/extractions", json=body) as response:
        answer = msgspec.json.decode(await response.read())
    if (answer["data"] or {}).get("invoice_number") != number:
        raise RuntimeError(f"Invoice {number} was not accepted: {answer}")


async def _complete(engine: Server, session: aiohttp.ClientSession, number: str) -> None:
    body = {"messages": [{"role": "user", "content": invoice(number, _DOCUMENT_BYTES).text}]}
    async with session.post(f"{engine.url}/v1/chat/completions", json=body) as response:
        await response.read()


def _load(send: Send, callers: int, seconds: float, ramp: float = 0.5) -> list[tuple[float, float]]:
    """When each call began and how long it took, with callers who join over `ramp` seconds."""
    numbers = (f"LT-{secrets.token_hex(4).upper()}-{count}" for count in itertools.count())
    started, calls = time.monotonic(), []

    async def call_in_turn(session: aiohttp.ClientSession, delay: float) -> None:
        await asyncio.sleep(delay)
        while (began := time.monotonic()) < started + seconds:
            await send(session, next(numbers))
            calls.append((began - started, time.monotonic() - began))

    async def run() -> None:
        # httpx would take a core of its own at this many connections.
        connector = aiohttp.TCPConnector(limit=0)
        async with aiohttp.ClientSession(connector=connector, raise_for_status=True) as session:
            await asyncio.gather(*(call_in_turn(session, ramp * n / callers) for n in range(callers)))

    uvloop.run(run())
    return calls


if __name__ == "__main__":
    app()
