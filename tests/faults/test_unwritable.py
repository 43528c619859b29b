"""`/readyz` while the database can be read and not written: a full disk, a read-only file, a standby."""

import asyncio
import re
from contextlib import asynccontextmanager, contextmanager

import asyncpg
import httpx

from assay.settings import Settings
from assay.store.database import open_database
from deploy.postgres import postgres_programs
from support.disks import UNPRIVILEGED, require_namespaces, small_disk
from support.ports import reserved_port
from support.processes import eventually
from support.programs import output_of
from support.replicas import ASSAY, Process, environment
from support.scripted import ScriptedEngine
from support.service import LATER, POSTED, RIGHT, Gate, assert_problem, serving
from support.stand_in import BillReader


async def until_readiness_is(status, client):
    async with asyncio.timeout(60):
        while (response := await client.get("/readyz")).status_code != status:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    return response


async def assert_unready(client):
    assert_problem(await until_readiness_is(503, client), 503, "database")
    assert (await client.get("/healthz")).status_code == 200
    assert (await client.get("/v1/extractions")).status_code == 200


async def assert_recovers(client):
    await until_readiness_is(200, client)
    # A connection from before may yet fail once, and a caller is told to retry a 503.
    for _ in range(11):
        if (response := await client.post("/v1/extractions", json=POSTED, headers=LATER)).status_code != 503:
            break
    assert response.status_code == 202


@asynccontextmanager
async def served_by(prefix, data_dir, log):
    """A client of `assay serve`, whose command starts with `prefix`."""
    async with BillReader(Gate()).listening() as engine:
        env = environment(data_dir=data_dir, engine_url=engine.url)
        with Process([*prefix, ASSAY, "serve", "--port", "0"], env, log) as process:
            await eventually(lambda: "Listening on" in log.read_text() or process.popen.poll())
            [url] = re.findall(r"Listening on (\S+)", log.read_text())
            async with httpx.AsyncClient(base_url=url, trust_env=False, timeout=60) as client:
                yield client


@contextmanager
def own_postgres(prefix, data, wal):
    """Yields its URL, and a function that runs `pg_ctl` on it."""
    programs, port = postgres_programs(), reserved_port()

    def pg_ctl(*words):
        options = f"-h 127.0.0.1 -p {port} -k '' -c fsync=off"
        log = wal.with_suffix(".log")
        output_of(
            [*prefix, programs / "pg_ctl", *words, "--pgdata", data, "--log", log, "--options", options]
        )

    initdb = [programs / "initdb", "--pgdata", data, "--waldir", wal, "--username", "assay"]
    output_of([*prefix, *initdb, "--auth", "trust", "--encoding", "UTF8", "--no-locale", "--no-sync"])
    pg_ctl("start")
    try:
        yield f"postgresql://assay@127.0.0.1:{port}/postgres", pg_ctl
    finally:
        pg_ctl("stop", "--mode", "immediate")


async def test_sqlite_on_a_full_disk(tmp_path):
    with small_disk(tmp_path / "disk", 8) as disk:
        async with served_by(disk.inside, disk.path, tmp_path / "log") as client:
            await until_readiness_is(200, client)
            disk.fill()
            await assert_unready(client)
            assert_problem(await client.post("/v1/extractions", json=POSTED, headers=LATER), 503)
            disk.free()
            await assert_recovers(client)
    assert "No space left on device" in (tmp_path / "log").read_text()


async def test_a_read_only_sqlite_file(on_sqlite, tmp_path):
    require_namespaces()
    async with open_database(on_sqlite):
        pass
    (on_sqlite.data_dir / "assay.db").chmod(0o400)
    async with served_by(UNPRIVILEGED, on_sqlite.data_dir, tmp_path / "log") as client:
        await assert_unready(client)
        for file in on_sqlite.data_dir.iterdir():
            file.chmod(0o600)
        await assert_recovers(client)


async def test_postgres_on_a_full_disk(tmp_path):
    # With its write-ahead log on the full disk too, the server would stop, which is a plain outage.
    with (
        small_disk(tmp_path / "disk", 64) as disk,
        own_postgres([*disk.inside, *UNPRIVILEGED], disk.path / "data", tmp_path / "wal") as (url, _),
    ):
        async with serving(Settings(database_url=url), ScriptedEngine(Gate())) as client:
            await until_readiness_is(200, client)
            disk.fill()
            await assert_unready(client)
            disk.free()
            await assert_recovers(client)


async def test_a_standby_until_it_is_promoted(tmp_path):
    require_namespaces()
    with own_postgres(UNPRIVILEGED, tmp_path / "data", tmp_path / "wal") as (url, pg_ctl):
        async with open_database(Settings(database_url=url)):
            pass
        (tmp_path / "data/standby.signal").touch()
        pg_ctl("restart")
        async with serving(Settings(database_url=url), ScriptedEngine(Gate())) as client:
            await assert_unready(client)
            pg_ctl("promote")
            await assert_recovers(client)


async def test_a_postgres_database_that_is_set_read_only(postgres_url):
    settings, admin = Settings(database_url=postgres_url), await asyncpg.connect(postgres_url)
    async with open_database(settings):
        alter = f"ALTER DATABASE {await admin.fetchval('SELECT current_database()')}"
    await admin.execute(f"{alter} SET default_transaction_read_only = on")
    async with serving(settings, ScriptedEngine(RIGHT)) as client:
        await assert_unready(client)
        await admin.execute(f"{alter} RESET default_transaction_read_only")
        await assert_recovers(client)
    await admin.close()
