"""What one extraction costs the service: CPU time, memory, and bytes in the database."""

import asyncio
import os
import re
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import asyncpg
import psutil
import typer

_WARM_UP = 64
_BIN = Path(sys.executable).parent


@contextmanager
def _serving(command: list[str], settings: dict[str, str], log: Path) -> Iterator[tuple[psutil.Process, str]]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("ASSAY_")}
    with log.open("w") as output:
        process = psutil.Popen(command, env=inherited | settings, stdout=output, stderr=output)
    try:
        while not (found := re.search(r"Listening on (http://[\d.:]+)", log.read_text())):
            if psutil.wait_procs([process], timeout=0.1)[0]:
                raise SystemExit(log.read_text())
        yield process, found[1]
    finally:
        process.kill()
        process.wait()


def _send(url: str, documents: int, size: int, callers: int) -> None:
    options = f"--host {url} --callers {callers} --documents {documents} --document-bytes {size}"
    locustfile = Path(__file__).with_name("locustfile.py")
    command = [str(_BIN / "locust"), "-f", str(locustfile), "--seconds", "3600", *options.split()]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)


def _cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


async def _database_bytes(url: str) -> int:
    """Tables and indexes, with the room that dead rows take, and without the write-ahead log."""
    if url.startswith("sqlite:///"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as file:
            query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            return int(file.execute(query).fetchone()[0])
    connection = await asyncpg.connect(url)
    size = await connection.fetchval("SELECT pg_database_size(current_database())")
    await connection.close()
    return int(size)


def main(
    postgres_url: Annotated[str | None, typer.Option(help="An empty database. Otherwise SQLite.")] = None,
    documents: Annotated[int, typer.Option(min=1)] = 1_000,
    document_bytes: int = 2_000,
    callers: int = 64,
) -> None:
    """Start a stand-in engine and a service, warm them up, and measure a steady run."""
    with TemporaryDirectory() as folder:
        database = postgres_url or f"sqlite:///{folder}/assay.db"
        stand_in = [sys.executable, "-m", "loadtests.engine", "--port", "0", "--latency", "0.2"]
        with _serving(stand_in, {}, Path(folder, "engine.log")) as (engine, engine_url):
            settings = {"ASSAY_ENGINE_URL": engine_url, "ASSAY_DATABASE_URL": database}
            serve = [str(_BIN / "assay"), "serve", "--port", "0"]
            with _serving(serve, settings, Path(folder, "service.log")) as (service, url):

                def meters() -> tuple[float, float, int]:
                    return _cpu_seconds(service), _cpu_seconds(engine), asyncio.run(_database_bytes(database))

                _send(url, _WARM_UP, document_bytes, callers)
                before, warm = meters(), service.memory_info().rss
                _send(url, documents, document_bytes, callers)
                cpu, engine_cpu, stored = ((b - a) / documents for a, b in zip(before, meters(), strict=True))
                print(f"Service CPU per extraction: {cpu * 1000:.1f} ms")
                print(f"Stand-in CPU per extraction: {engine_cpu * 1000:.1f} ms")
                print(f"Resident memory: {warm >> 20} MiB warm, {service.memory_info().rss >> 20} MiB after")
                print(f"Database bytes per extraction: {stored:,.0f}")


if __name__ == "__main__":
    typer.run(main)
