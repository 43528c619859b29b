"""What one extraction costs the service and PostgreSQL: the measured inputs of docs/sizing.md."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Annotated

import httpx
import psutil
import typer

from loadtests.invoices import CONTRACT

_CALLERS = 32
_BIN = Path(sys.executable).parent


@contextmanager
def _serving(command: list[str], settings: dict[str, str]) -> Iterator[tuple[psutil.Process, str]]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("ASSAY_")}
    with NamedTemporaryFile() as output:
        process = subprocess.Popen(command, env=inherited | settings, stdout=output, stderr=output)
        log = Path(output.name)
        try:
            while not (found := re.search(r"Listening on (http://[\d.:]+)", log.read_text())):
                if process.poll() is not None:
                    raise SystemExit(log.read_text())
                time.sleep(0.1)
            yield psutil.Process(process.pid), found[1]
        finally:
            process.kill()
            process.wait()


def _send(url: str, documents: int, size: int) -> None:
    options = f"--host {url} --callers {_CALLERS} --documents {documents} --document-bytes {size}"
    locustfile = Path(__file__).with_name("locustfile.py")
    command = [str(_BIN / "locust"), "-f", str(locustfile), "--seconds", "3600", *options.split()]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)


def _sql(url: str, query: str) -> str:
    return subprocess.check_output(["psql", url, "--no-psqlrc", "-Atc", query], text=True).strip()


def _cpu_milliseconds(process: psutil.Process) -> float:
    """With that of its children, living or dead."""
    seconds = 0.0
    for member in (*process.children(recursive=True), process):
        with suppress(psutil.NoSuchProcess):  # Its time has passed to its parent.
            times = member.cpu_times()
            seconds += times.user + times.system + times.children_user + times.children_system
    return 1000 * seconds


def _meters(service: psutil.Process, database: str) -> dict[str, float]:
    checkpointer = int(_sql(database, "SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'"))
    return {
        "Service CPU, ms": _cpu_milliseconds(service),
        "PostgreSQL CPU, ms": _cpu_milliseconds(psutil.Process(psutil.Process(checkpointer).ppid())),
        "Tables and indexes, bytes": _size(database),
        "Write-ahead log, bytes": int(_sql(database, "SELECT pg_current_wal_lsn() - '0/0'")),
    }


def _size(database: str) -> int:
    return int(_sql(database, "SELECT pg_database_size(current_database())"))


def _retain(url: str, days: int | None) -> None:
    policy = f"{url}/v1/contracts/{CONTRACT.partition('@')[0]}/policy"
    httpx.put(policy, json={"retention_days": days}, trust_env=False).raise_for_status()


def _size_once_expired(url: str, database: str) -> int:
    _retain(url, 0)
    while _sql(database, "SELECT 1 FROM extractions WHERE expired_at IS NULL LIMIT 1"):
        time.sleep(1)
    _sql(database, "VACUUM FULL")
    return _size(database)


def main(
    database: Annotated[str, typer.Argument(help="An empty database on an idle, local PostgreSQL.")],
    documents: Annotated[int, typer.Option(min=1)] = 2_000,
    document_bytes: int = 2_000,
) -> None:
    """Start a stand-in engine and a service, warm them up, and print the cost of one extraction."""
    # The expiry below would erase real documents.
    if _sql(database, "SELECT count(*) FROM pg_stat_user_tables") != "0":
        raise SystemExit("That database has tables. Name an empty one.")
    stand_in = [sys.executable, "-m", "loadtests.engine", "--port", "0", "--latency", "0.2"]
    with _serving(stand_in, {}) as (_, engine_url):
        settings = {"ASSAY_ENGINE_URL": engine_url, "ASSAY_DATABASE_URL": database}
        with _serving([str(_BIN / "assay"), "serve", "--port", "0"], settings) as (service, url):
            _send(url, _CALLERS, document_bytes)
            expired_before = _size_once_expired(url, database)
            _retain(url, None)
            before = _meters(service, database)
            _send(url, documents, document_bytes)
            grown = {name: value - before[name] for name, value in _meters(service, database).items()}
            memory = service.memory_info().rss >> 20
            grown["Left after expiry, bytes"] = _size_once_expired(url, database) - expired_before
    for name, value in grown.items():
        print(f"{name}: {value / documents:,.1f}")
    print(f"The service's memory in all, MiB: {memory}")


if __name__ == "__main__":
    typer.run(main)
