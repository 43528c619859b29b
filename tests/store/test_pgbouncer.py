"""Assay behind a real PgBouncer, and what it keeps for direct connections."""

import asyncio
from contextlib import AsyncExitStack

import asyncpg
import pytest
from sqlalchemy import text
from sqlalchemy.util import await_only

from assay.settings import Settings
from assay.store import access
from assay.store.database import DatabaseUnavailable, open_database
from support.pgbouncer import pgbouncer
from support.scripted import ScriptedEngine
from support.service import BILL, RIGHT, TEXT, TOO_LARGE, serving
from support.starting import start_together

IDLE_LIMIT = "SHOW idle_in_transaction_session_timeout"
PREPARED = "SELECT count(*) FROM pg_prepared_statements"


def value_of(connection, query):
    return connection.scalar(text(query))


@pytest.mark.parametrize(("mode", "sessions"), [("session", 20), ("transaction", 20), ("transaction", 2)])
async def test_two_replicas_do_their_work_through_it(postgres_url, mode, sessions, caplog):
    async def extract_review_and_erase(client):
        response = await client.post("/v1/extractions", json={"contract": "bill", "text": TEXT})
        url = f"/v1/extractions/{response.json()['id']}"
        decision = {"decision": "accept", "data": RIGHT | {"total": 7400.1}}
        reviewed = await client.post(f"{url}/review", json=decision)
        return reviewed.json()["status"], (await client.delete(url)).status_code

    async with pgbouncer(postgres_url, mode, default_pool_size=sessions) as url, AsyncExitStack() as stack:
        settings, engine = Settings(database_url=url), ScriptedEngine(TOO_LARGE)
        replicas = [await stack.enter_async_context(serving(settings, engine)) for _ in range(2)]
        await replicas[0].put("/v1/contracts/bill/versions/1", json=BILL)
        assert await asyncio.gather(*map(extract_review_and_erase, replicas * 10)) == [("accepted", 204)] * 20
        assert [(await each.get("/readyz")).status_code for each in replicas] == [200, 200]
    assert [record.message for record in caplog.records if record.exc_info] == []


@pytest.mark.parametrize("mode", ["session", "transaction"])
async def test_processes_that_start_together_behind_it_migrate_once(postgres_url, mode):
    async with pgbouncer(postgres_url, mode) as url:
        assert await start_together(url) == [0, 0, 0]


async def test_nothing_is_left_in_a_session_that_other_clients_share(postgres_url):
    async with (
        pgbouncer(postgres_url, "transaction", default_pool_size=1) as url,
        open_database(Settings(database_url=url)) as database,
    ):
        assert await database.write(value_of, IDLE_LIMIT) == "15s"
        assert await database.write(value_of, "SHOW default_toast_compression") == "lz4"
        await database.read(access.has_keys)
        await database.require_writable()
        other = await asyncpg.connect(url, statement_cache_size=0)
        temporary = "SELECT count(*) FROM pg_class WHERE relpersistence = 't'"
        left = [await other.fetchval(query) for query in (IDLE_LIMIT, PREPARED, temporary)]
        await other.close()
    assert left == ["0", 0, 0]


@pytest.mark.parametrize("mode", [None, "session", "transaction"])
async def test_a_replica_that_freezes_in_a_transaction_loses_its_locks(postgres_url, mode, monkeypatch):
    take_lock = "SELECT pg_advisory_xact_lock(1)"
    other = await asyncpg.connect(postgres_url)

    def freeze(connection):
        value_of(connection, take_lock)
        await_only(other.execute(take_lock, timeout=60))  # It goes on only once the server has ended ours.
        value_of(connection, "SELECT 1")

    async with AsyncExitStack() as stack:
        stack.push_async_callback(other.close)
        url = await stack.enter_async_context(pgbouncer(postgres_url, mode)) if mode else postgres_url
        await stack.enter_async_context(open_database(Settings(database_url=url)))  # Migrate at leisure.
        monkeypatch.setattr("assay.store.database._TIMEOUT_SECONDS", 3)
        database = await stack.enter_async_context(open_database(Settings(database_url=url)))
        with pytest.raises(DatabaseUnavailable):
            await database.write(freeze)
        assert await database.write(value_of, "SELECT 1") == 1


async def test_a_direct_connection_still_prepares_its_statements(postgres_url):
    async with open_database(Settings(database_url=postgres_url)) as database:
        assert await database.read(value_of, PREPARED) > 0
