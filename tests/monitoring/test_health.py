"""What a load balancer, or a stranger, gets from the routes that need no key."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from assay.engines.base import EngineStarting, EngineUnavailable
from support.scripted import ScriptedEngine
from support.service import RIGHT, assert_problem, bearer, serving


async def test_head_answers_as_get_does(on_sqlite):
    engine = ScriptedEngine(RIGHT)
    async with serving(on_sqlite, engine) as client:
        assert [(await client.head(path)).status_code for path in ("/healthz", "/readyz")] == [200, 200]
        engine.outage = EngineUnavailable("It is away.")
        assert [(await client.head(path)).status_code for path in ("/healthz", "/readyz")] == [200, 503]


@pytest.mark.parametrize(
    ("kind", "says"), [(EngineUnavailable, "can't be used"), (EngineStarting, "loading")]
)
async def test_once_there_are_keys_readiness_does_not_name_the_engines_address(on_sqlite, kind, says):
    engine = ScriptedEngine(RIGHT)
    engine.outage = kind("No answer from http://gpu-7.internal:8000.")
    async with serving(on_sqlite, engine) as client:
        assert_problem(await client.get("/readyz"), 503, "gpu-7.internal")
        await bearer(client, "acme", "admin")
        response = await client.get("/readyz")
    assert_problem(response, 503, says)
    assert "gpu-7" not in response.text


async def test_any_number_of_callers_share_one_probe_of_the_disk(on_each_database, monkeypatch):
    monkeypatch.setattr("assay.store.database._PROBE_REST_SECONDS", 3600)
    async with serving(on_each_database, ScriptedEngine(RIGHT)) as client:
        driver, probes = client.service.database._driver, []
        require_room = driver.require_room
        monkeypatch.setattr(driver, "require_room", lambda *given: probes.append(require_room(*given)))
        for _ in range(2):
            answers = await asyncio.gather(*(client.get("/readyz") for _ in range(20)))
            assert {each.status_code for each in answers} == {200}
    assert len(probes) == 1


async def test_readiness_changes_nothing_in_a_sqlite_file_so_a_backup_need_not_start_over(on_sqlite):
    async with serving(on_sqlite, ScriptedEngine(RIGHT), own_only=True) as client:
        with closing(sqlite3.connect(on_sqlite.data_dir / "assay.db")) as backup:
            for _ in range(2):  # The scrub that the service starts with may be queued behind the first.
                await client.service.database.scrub()
            before = backup.execute("PRAGMA data_version").fetchall()
            assert (await client.get("/readyz")).status_code == 200
            assert backup.execute("PRAGMA data_version").fetchall() == before
