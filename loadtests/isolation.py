"""Whether one caller can hold up the service: with the largest document, or with a costly load."""

import asyncio
import io
import itertools
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import aiohttp
import typer
from PIL import Image, ImageDraw, ImageFont

from assay.jsonvalues import dumps
from loadtests import processes
from loadtests.engine import HANG
from loadtests.invoices import CONTRACT, invoice
from loadtests.overhead import DatabaseUrl
from loadtests.processes import Server

_LARGEST_BYTES = 64 * 2**20
_SMALL = invoice("LT-1", 2_000)
_LOOPING = {
    "schema": {"type": "object", "properties": {"codes": {"type": "array", "items": {"type": "integer"}}}},
    "rules": [
        {"name": "loops", "check": "data.codes.all(a, data.codes.all(b, data.codes.all(c, a + b + c > 0)))"}
    ],
}

app = typer.Typer(help=__doc__, add_completion=False)


@dataclass(frozen=True)
class Tenant:
    session: aiohttp.ClientSession
    url: str
    key: str

    async def call(self, method: str, path: str, body: Any = None) -> bytes:
        """Any answer but 200 raises."""
        data = io.BytesIO(body) if isinstance(body, bytes) else body
        headers = {"Authorization": f"Bearer {self.key}"}
        async with self.session.request(method, self.url + path, data=data, headers=headers) as response:
            answer = await response.read()
        if response.status != 200:
            raise RuntimeError(f"{method} {path} gave {response.status}: {answer[:500]!r}")
        return answer

    async def extract(self, file: bytes) -> dict[str, Any]:
        answer: dict[str, Any] = json.loads(
            await self.call("POST", f"/v1/extractions?contract={CONTRACT}", file)
        )
        return answer

    async def verify(self, body: bytes) -> dict[str, Any]:
        answer: dict[str, Any] = json.loads(await self.call("POST", "/v1/verifications", body))
        return answer


Send = Callable[[Tenant], Awaitable[dict[str, Any]]]


@cache
def _verification(size: int) -> bytes:
    return dumps(
        {"contract": CONTRACT, "text": _long_text("log", size), "reply": dumps(_SMALL.record)}
    ).encode()


def _looping_verification() -> bytes:
    return dumps({"contract": _LOOPING, "text": "1", "reply": dumps({"codes": [1] * 200})}).encode()


@cache
def _scan() -> bytes:
    """Fifty dense pages, which keep OCR busy for minutes."""
    page = Image.new("1", (1240, 1750), 1)
    text = "\n".join(_SMALL.text[start : start + 80].replace("\n", " ") for start in range(0, 2_000, 40))
    ImageDraw.Draw(page).text((40, 40), text, font=ImageFont.load_default(26))
    file = io.BytesIO()
    page.save(file, "TIFF", save_all=True, append_images=[page] * 49, compression="group4")
    return file.getvalue()


_SMALL_REQUESTS: dict[str, Send] = {
    "text": lambda tenant: tenant.extract(_SMALL.text.encode()),
    "file": lambda tenant: tenant.extract(f"<html><pre>{_SMALL.text}</pre></html>".encode()),
    "verification": lambda tenant: tenant.verify(_verification(2_000)),
}
_LOADS: dict[str, Send] = {
    "verifications of 4 MB": lambda tenant: tenant.verify(_verification(4_000_000)),
    "verifications with a rule that loops": lambda tenant: tenant.verify(_looping_verification()),
    "slow files": lambda tenant: tenant.extract(_scan()),
    "documents that hang the engine": lambda tenant: tenant.extract(HANG.encode()),
}


@app.command()
def neighbours(
    callers: int = 48, rounds: int = 30, latency: float = 0, database_url: DatabaseUrl = ""
) -> None:
    """A second tenant's small requests: their median and longest times alone, and beside each load."""

    async def times(tenant: Tenant) -> dict[str, list[float]]:
        taken: dict[str, list[float]] = {name: [] for name in _SMALL_REQUESTS}
        for _, (name, send) in itertools.product(range(rounds), _SMALL_REQUESTS.items()):
            started = time.monotonic()
            if (answer := await send(tenant))["status"] != "accepted":
                raise RuntimeError(f"A small {name} was not accepted: {answer}")
            taken[name].append(1000 * (time.monotonic() - started))
        return taken

    async def keep_sending(send: Send, tenant: Tenant) -> None:
        while True:
            await send(tenant)

    async def measure(server: Server, keys: list[str], load: str) -> None:
        async with _session() as session, asyncio.TaskGroup() as tasks:
            loud, quiet = (Tenant(session, server.url, key) for key in keys)
            await times(quiet)  # To warm up.
            alone = await times(quiet)
            senders = [tasks.create_task(keep_sending(_LOADS[load], loud)) for _ in range(callers)]
            await asyncio.sleep(3)
            beside = await times(quiet)
            for sender in senders:
                sender.cancel()
        for name in _SMALL_REQUESTS:
            before, after = statistics.median(alone[name]), statistics.median(beside[name])
            print(
                f"Beside {load}, a {name}: {after / before:.2f} times ({after:.0f} ms for {before:.0f} ms; "
                f"the longest {max(beside[name]):.0f} ms for {max(alone[name]):.0f} ms)",
                flush=True,
            )

    for number, load in enumerate(_LOADS):
        with _assay(latency, database_url, [f"loud-{number}", "quiet"]) as (server, keys):
            asyncio.run(measure(server, keys, load))


@app.command()
def largest(kind: str = "log", megabytes: float = 64, database_url: DatabaseUrl = "") -> None:
    """The longest wait for /healthz, and the most memory, while the largest text goes through each route."""
    size = min(_LARGEST_BYTES, int(megabytes * 2**20))
    file = _long_text(kind, size).encode()
    # In JSON, line ends and the other members take room too.
    text = _long_text(kind, size - file.count(b"\n") - 1_000)
    body = dumps({"contract": CONTRACT, "text": text, "reply": dumps(_SMALL.record)}).encode()

    async def measure(server: Server, key: str) -> None:
        async with _session() as session:
            tenant = Tenant(session, server.url, key)
            extraction = await _watched("Extraction", server, tenant.extract(file))
            path = f"/v1/extractions/{extraction['id']}"
            await _watched("Its text", server, tenant.call("GET", f"{path}/document"))
            if extraction["status"] == "accepted":
                await tenant.call("POST", f"{path}/report", dumps({"note": "Check it."}))
            review = dumps({"decision": "accept", "data": _SMALL.record, "note": "It is right."})
            await _watched("Its review", server, tenant.call("POST", f"{path}/review", review))
            await _watched("Verification", server, tenant.verify(body))

    with _assay(0, database_url, ["large"]) as (server, [key]):
        asyncio.run(measure(server, key))


async def _watched(name: str, server: Server, work: Awaitable[Any]) -> Any:
    started, task = time.monotonic(), asyncio.ensure_future(work)
    longest, most = 0.0, 0
    async with _session() as session:
        while not task.done():
            asked = time.monotonic()
            async with session.get(f"{server.url}/healthz", raise_for_status=True):
                longest = max(longest, time.monotonic() - asked)
            most = max(most, round(server.memory_megabytes * 1e6))
            await asyncio.wait([task], timeout=0.05)
    status = f", {answer['status']}" if isinstance(answer := task.result(), dict) else ""
    print(
        f"{name}: {time.monotonic() - started:.0f} s{status}; /healthz took at most {longest:.2f} s; "
        f"{most / 2**20:,.0f} MiB in all processes",
        flush=True,
    )
    return answer


def _long_text(kind: str, size: int) -> str:
    """The small invoice, and then lines of one kind up to `size` bytes."""
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghijklmnop", k=chance.randint(2, 9))) for _ in range(20_000)]
    line: Callable[[], str] = {
        "prose": lambda: " ".join(chance.choices(words, k=12)) + "…",
        "log": lambda: f"2026-03-17 10:{chance.randint(10, 59)}:11 {chance.choice(words)} {chance.random()}",
        "table": lambda: f"{chance.randrange(10**6)},{chance.uniform(0, 10**5):.2f},{chance.choice(words)}",
        "chinese": lambda: "".join(chr(0x4E00 + chance.randrange(3_000)) for _ in range(30)) + "。",
    }[kind]
    file = io.BytesIO()
    file.write(_SMALL.text.encode())
    while file.tell() < size:
        file.write(f"\n{line()}".encode())
    return file.getvalue()[:size].decode(errors="ignore")


def _session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), timeout=aiohttp.ClientTimeout())


@contextmanager
def _assay(latency: float, database_url: str, tenants: list[str]) -> Iterator[tuple[Server, list[str]]]:
    """The service with its default settings, but for how long a caller may wait, and each tenant's key."""
    with tempfile.TemporaryDirectory() as folder, processes.stand_in(latency) as engine:
        url = database_url or f"sqlite:///{folder}/assay.db"
        keys = []
        for tenant in tenants:
            create = [str(processes.BIN / "assay"), "keys", "create", "--tenant", tenant, "--role", "admin"]
            environment = os.environ | {"ASSAY_DATABASE_URL": url}
            keys.append(subprocess.check_output(create, env=environment, text=True).strip())
        with processes.assay(engine_url=engine.url, database_url=url, wait_seconds="3600") as server:
            yield server, keys


if __name__ == "__main__":
    app()
