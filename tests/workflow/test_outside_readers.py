"""Erasing from a SQLite file that another program, such as a backup, is reading."""

import asyncio
import sqlite3
import subprocess
import sys
from contextlib import contextmanager

import pytest

from assay.workflow.contracts.policies import Policy
from assay.workflow.service import open_service
from support.processes import eventually
from support.scripted import ScriptedEngine
from support.service import RIGHT, TEXT, bill, working

# It stays connected after its read, or its leaving would empty the log and prove nothing of Assay.
READER = """
import sqlite3, sys
connection = sqlite3.connect(sys.argv[1], isolation_level=None)
connection.execute("BEGIN")
connection.execute("SELECT count(*) FROM submissions").fetchall()
print(flush=True)
input()
connection.execute("COMMIT")
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture(autouse=True)
def endless_timeout(monkeypatch):
    """So whatever waits for the reader hangs, and no test needs a stopwatch."""
    monkeypatch.setattr("assay.store.database._TIMEOUT_SECONDS", 3600)


@contextmanager
def reading(settings):
    """Yields a function that ends the read."""
    command = [sys.executable, "-c", READER, settings.data_dir / "assay.db"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as reader:

        def let_go():
            reader.stdin.write(b"\n")
            reader.stdout.readline()

        reader.stdout.readline()
        yield let_go


def is_on_disk(settings):
    # By another process, since closing a file here would drop this one's locks on it.
    command = ["grep", "--quiet", "--recursive", "quokka", settings.data_dir]
    return subprocess.run(command).returncode == 0


async def extract(service, text):
    return await service.wait("default", await service.submit("default", bill(content=text)))


async def delete(service, extraction):
    await service.records.erase("default", extraction.id)


async def expire(service, _):
    await service.contracts.change_policy("default", "inline", Policy(retention_days=0))
    await service.retention.sweep()


@pytest.mark.parametrize("erase", [delete, expire])
async def test_writes_go_on_and_the_text_is_cleared_once_the_reader_lets_go(on_sqlite, erase, caplog):
    async with working(on_sqlite, ScriptedEngine(RIGHT), own_only=True) as service:
        extraction = await extract(service, f"{TEXT}\nquokka")
        with reading(on_sqlite) as let_go:
            async with asyncio.timeout(60):
                await erase(service, extraction)
                assert (await extract(service, TEXT)).status == "accepted"
            assert is_on_disk(on_sqlite)
            assert "still hold erased text" in caplog.text
            let_go()
            await eventually(lambda: not is_on_disk(on_sqlite))


@pytest.mark.parametrize("lets_go_first", [True, False])
async def test_a_restart_does_not_forget_the_text(on_sqlite, lets_go_first):
    async with working(on_sqlite, ScriptedEngine(RIGHT), own_only=True) as service:
        extraction = await extract(service, f"{TEXT}\nquokka")
    with reading(on_sqlite) as let_go:
        async with asyncio.timeout(60), open_service(on_sqlite) as service:
            await delete(service, extraction)
        if lets_go_first:
            let_go()
        assert is_on_disk(on_sqlite)
        async with open_service(on_sqlite):
            if not lets_go_first:
                let_go()
            await eventually(lambda: not is_on_disk(on_sqlite))


async def test_a_write_still_waits_for_another_writer_afterwards(on_sqlite):
    async with open_service(on_sqlite) as service:
        await service.database.scrub()
        other = sqlite3.connect(on_sqlite.data_dir / "assay.db", isolation_level=None)
        other.execute("BEGIN IMMEDIATE")
        asyncio.get_running_loop().call_later(0.5, other.close)
        assert (await service.submit("default", bill())).status == "queued"
