"""What one extraction costs the service and PostgreSQL: the measured inputs of docs/guides/sizing.md."""

import subprocess
import time
from pathlib import Path
from typing import Annotated

import httpx
import psutil
import typer

from loadtests import processes
from loadtests.invoices import CONTRACT
from loadtests.processes import BIN, cpu_milliseconds

_CALLERS = 32


def _send(url: str, documents: int, size: int) -> None:
    options = f"--host {url} --callers {_CALLERS} --documents {documents} --document-bytes {size}"
    locustfile = Path(__file__).with_name("locustfile.py")
    command = [str(BIN / "locust"), "-f", str(locustfile), "--seconds", "3600", *options.split()]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)


def _sql(url: str, query: str) -> str:
    return subprocess.check_output(["psql", url, "--no-psqlrc", "-Atc", query], text=True).strip()


def _meters(service: psutil.Process, database: str) -> dict[str, float]:
    checkpointer = int(_sql(database, "SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'"))
    return {
        "Service CPU, ms": cpu_milliseconds(service),
        "PostgreSQL CPU, ms": cpu_milliseconds(psutil.Process(psutil.Process(checkpointer).ppid())),
        "Tables and indexes, bytes": _size(database),
        "Write-ahead log, bytes": int(_sql(database, "SELECT pg_current_wal_lsn() - '0/0'")),
    }


def _size(database: str) -> int:
    return int(_sql(database, "SELECT pg_database_size(current_database())"))


def _retain(url: str, days: int | None) -> None:
    policy = f"{url}/v1/contracts/{CONTRACT.partition('@')[0]}/policy"
    httpx.patch(policy, json={"retention_days": days}, trust_env=False).raise_for_status()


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
    with (
        processes.stand_in(latency=0.2) as engine,
        processes.assay(engine_url=engine.url, database_url=database) as service,
    ):
        url = service.url
        _send(url, _CALLERS, document_bytes)
        expired_before = _size_once_expired(url, database)
        _retain(url, None)
        before = _meters(service.process, database)
        _send(url, documents, document_bytes)
        grown = {name: value - before[name] for name, value in _meters(service.process, database).items()}
        memory = service.memory_megabytes
        grown["Left after expiry, bytes"] = _size_once_expired(url, database) - expired_before
    for name, value in grown.items():
        print(f"{name}: {value / documents:,.1f}")
    print(f"The service's memory in all, MB: {memory:.0f}")


if __name__ == "__main__":
    typer.run(main)
