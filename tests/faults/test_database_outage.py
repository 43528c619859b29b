import asyncio
import os
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import asyncpg
from sqlalchemy import select

from assay.settings import Settings
from assay.store.tables import extractions
from support.processes import eventually
from support.scripted import ScriptedEngine
from support.service import POSTED, Gate, assert_problem, serving, working


@asynccontextmanager
async def shut(url):
    """The test's own database drops its connections and refuses new ones."""
    name = urlsplit(url).path[1:]
    admin = await asyncpg.connect(
        urlsplit(os.environ["ASSAY_TEST_POSTGRES_URL"])._replace(scheme="postgresql").geturl()
    )
    await admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    await admin.execute(
        "SELECT pg_terminate_backend(pid, 1000) FROM pg_stat_activity WHERE datname = $1", name
    )
    yield
    await admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    await admin.close()


async def test_an_outage_longer_than_a_lease_loses_no_answer_and_counts_against_nothing(postgres_url, caplog):
    settings, gate = Settings(database_url=postgres_url, lease_seconds=2), Gate()
    engine = ScriptedEngine(gate)
    async with serving(settings, engine) as client, working(settings, engine):
        callers = [asyncio.create_task(client.post("/v1/extractions", json=POSTED)) for _ in range(6)]
        await eventually(lambda: gate.held == 6)
        async with shut(postgres_url):
            gate.opened.set()
            for _ in range(12):
                assert_problem(await client.post("/v1/extractions", json=POSTED), 503, "database")
            assert_problem(await client.get("/readyz"), 503, "database")
            assert (await client.get("/healthz")).status_code == 200
            await asyncio.sleep(2.5)

        assert [(await each).json()["status"] for each in callers] == ["accepted"] * 6
        query = select(extractions.c.claims, extractions.c.crashes, extractions.c.errors)
        assert await client.service.database.read(lambda db: db.execute(query).all()) == [(1, 0, 0)] * 6
    assert [
        record.message for record in caplog.records if record.name.startswith("assay") and record.exc_info
    ] == []
