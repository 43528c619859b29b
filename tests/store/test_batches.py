import asyncio
import sqlite3
import threading
from contextlib import asynccontextmanager, closing

import pytest
from sqlalchemy import event, exc

from assay.store import access
from assay.store.batches import MOST_IN_A_BATCH
from assay.store.database import DatabaseUnavailable, open_database


def add(connection, name):
    access.add_key(connection, id=name, digest=name, tenant="t", role="admin")
    return name


def stored(settings):
    """As another program sees it."""
    with closing(sqlite3.connect(settings.data_dir / "assay.db")) as db:
        return sorted(name for (name,) in db.execute("SELECT id FROM keys"))


@asynccontextmanager
async def busy_writer(database):
    """What is written inside the block has to wait for its end."""
    may_end = threading.Event()
    busy = asyncio.create_task(database.write(lambda _: may_end.wait(30)))
    yield
    await asyncio.sleep(0.01)
    may_end.set()
    await busy


def start(database, *names):
    return [asyncio.create_task(database.write_in_batch(add, name)) for name in names]


async def test_writes_that_wait_together_share_a_commit_and_hear_only_after_it(on_sqlite):
    names, commits = [f"{number:03}" for number in range(MOST_IN_A_BATCH + 1)], []
    async with open_database(on_sqlite) as database:
        event.listen(database._driver._engine, "commit", commits.append)
        async with busy_writer(database):
            writes = start(database, *names)
        for write in writes:
            assert await write in stored(on_sqlite)
    assert len(commits) == 1 + 2


async def test_a_write_that_fails_leaves_nothing_and_harms_no_other(on_sqlite):
    def half_done(connection):
        add(connection, "half")
        add(connection, "a")

    async with open_database(on_sqlite) as database:
        async with busy_writer(database):
            [first] = start(database, "a")
            failing = asyncio.create_task(database.write_in_batch(half_done))
            [last] = start(database, "b")
        with pytest.raises(exc.IntegrityError):
            await failing
        assert [await first, await last] == stored(on_sqlite) == ["a", "b"]


async def test_when_the_commit_fails_every_write_hears_of_it(on_sqlite):
    def full_disk(_):
        raise sqlite3.OperationalError("database or disk is full")

    def breaking_its_commit(connection):
        event.listen(connection, "commit", full_disk)

    async with open_database(on_sqlite) as database:
        async with busy_writer(database):
            writes = [
                *start(database, "a"),
                asyncio.create_task(database.write_in_batch(breaking_its_commit)),
            ]
        errors = await asyncio.gather(*writes, return_exceptions=True)
        assert [type(each) for each in errors] == [DatabaseUnavailable] * 2
        assert stored(on_sqlite) == []


async def test_a_write_that_is_given_up_before_its_turn_is_not_made(on_sqlite):
    async with open_database(on_sqlite) as database:
        async with busy_writer(database):
            given_up, kept = start(database, "a", "b")
            await asyncio.sleep(0)
            given_up.cancel()
        assert [await kept] == stored(on_sqlite)
