"""`assay migrate`, on a database that has been used."""

import asyncio

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import inspect, text
from sqlalchemy.exc import DBAPIError

from assay.cli.migrate import migrate
from assay.settings import Settings
from assay.store import access, database
from assay.store.tables import schema


@pytest.fixture
def unmigrated(database_url, monkeypatch):
    """Runs a function of a connection, in place of the migrations that opening a database would run."""
    monkeypatch.setenv("ASSAY_DATABASE_URL", database_url)

    async def open_and_close():
        async with database.open_database(Settings()):
            pass

    def run(action):
        results = []
        with monkeypatch.context() as patch:
            patch.setattr(database, "migrate", lambda connection: results.append(action(connection)))
            asyncio.run(open_and_close())
        return results[0]

    return run


def tables(connection):
    return set(inspect(connection).get_table_names()) - {"alembic_version"}


def build_the_first_tables(connection):
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "assay.store:migrations")
    command.upgrade(config, "+1")


def test_the_first_tables_end_up_to_date_with_their_rows(unmigrated):
    unmigrated(build_the_first_tables)
    unmigrated(lambda db: access.add_key(db, id="1", digest="d", tenant="t", role="admin"))

    migrate()

    assert unmigrated(tables) == schema.tables.keys()
    assert unmigrated(access.has_keys)


def test_a_migration_that_fails_half_way_changes_nothing(unmigrated):
    unmigrated(lambda db: db.execute(text("CREATE TABLE promotions (in_the_way integer)")))

    with pytest.raises((DBAPIError, database.DatabaseUnavailable), match="already exists"):
        migrate()

    assert unmigrated(tables) == {"promotions"}
