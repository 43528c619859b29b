import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, text

from assay.errors import AssayError
from assay.settings import Settings
from assay.store import access
from assay.store.database import DatabaseUnavailable, open_database
from assay.store.tables import schema
from support.starting import start_together


def differences(connection):
    return compare_metadata(MigrationContext.configure(connection), schema)


def index_conditions(connection):
    """Alembic compares neither these nor primary keys."""
    option, inspector = f"{connection.dialect.name}_where", inspect(connection)
    return {
        table: (
            inspector.get_pk_constraint(table)["constrained_columns"],
            {
                each["name"]: str(each.get("dialect_options", {}).get(option))
                for each in inspector.get_indexes(table)
            },
        )
        for table in schema.tables
    }


async def test_the_migrations_build_the_tables_that_the_code_declares(on_each_database):
    async with open_database(on_each_database) as database:
        assert await database.read(differences) == []
        migrated = await database.read(index_conditions)
        await database.write(schema.drop_all)
        await database.write(schema.create_all)
        assert await database.read(index_conditions) == migrated


async def test_processes_that_start_together_migrate_once(database_url):
    assert await start_together(database_url) == [0, 0, 0]


async def test_a_database_from_a_newer_release_is_left_alone(on_each_database):
    async with open_database(on_each_database) as database:
        await database.write(lambda db: db.execute(text("UPDATE alembic_version SET version_num = '9999'")))
    with pytest.raises(AssayError, match="newer Assay"):
        async with open_database(on_each_database):
            pass


async def test_a_failed_transaction_leaves_nothing_and_its_error_shows_no_value(on_each_database):
    def twice(connection):
        for digest in ("first", "quokka"):
            access.add_key(connection, id="1", digest=digest, tenant="t", role="admin")

    async with open_database(on_each_database) as database:
        with pytest.raises(Exception, match=r"(?i)unique") as raised:
            await database.write(twice)
        assert not isinstance(raised.value, DatabaseUnavailable)
        assert "quokka" not in str(raised.value)
        assert not await database.read(access.has_keys)


@pytest.mark.parametrize("url", ["mysql://me:hunter2@localhost/db", "hunter2", "sqlite://"])
async def test_a_url_that_cannot_be_used_is_refused_without_being_shown(url):
    with pytest.raises(AssayError, match="Write ASSAY_DATABASE_URL as") as raised:
        async with open_database(Settings(database_url=url)):
            pass
    assert "hunter2" not in str(raised.value)


async def test_a_file_that_is_no_database_is_a_plain_error_and_is_left_alone(tmp_path):
    file = tmp_path / "notes.txt"
    file.write_text("Not a database. " * 100)
    with pytest.raises(DatabaseUnavailable, match="not a database"):
        async with open_database(Settings(database_url=f"sqlite:///{file}")):
            pass
    assert file.read_text() == "Not a database. " * 100


async def test_only_its_owner_can_read_a_new_sqlite_database(on_sqlite):
    async with open_database(on_sqlite):
        assert {path.stat().st_mode & 0o077 for path in on_sqlite.data_dir.iterdir()} == {0}


async def test_a_migration_may_take_longer_than_any_other_command(postgres_url, monkeypatch):
    def slowly(connection):
        connection.exec_driver_sql("SELECT pg_sleep(3)")

    monkeypatch.setattr("assay.store.database._TIMEOUT_SECONDS", 2)
    monkeypatch.setattr("assay.store.database.migrate", slowly)
    async with open_database(Settings(database_url=postgres_url)) as database:
        with pytest.raises(DatabaseUnavailable):
            await database.write(slowly)
