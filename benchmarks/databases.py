"""Where a benchmark may store things: never in the database or the data folder that the settings name."""

import secrets
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import urlsplit

from assay.extras import has_extra, how_to_install
from assay.settings import Settings
from assay.workflow.service import Service

DATABASE_HELP = "An empty PostgreSQL database, which is left filled. By default, a temporary SQLite file."


@asynccontextmanager
async def scratch_settings(database_url: str | None = None) -> AsyncIterator[Settings]:
    if database_url and await _ask(database_url, "SELECT count(*) FROM pg_stat_user_tables"):
        raise SystemExit("That database has tables, and this would fill them. Name an empty one.")
    with tempfile.TemporaryDirectory() as folder:
        yield Settings(data_dir=Path(folder), database_url=database_url)


@asynccontextmanager
async def new_database(server: str) -> AsyncIterator[str]:
    name = f"assay_benchmark_{secrets.token_hex(6)}"
    await _ask(server, f"CREATE DATABASE {name}")
    try:
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
    finally:
        await _ask(server, f"DROP DATABASE {name} WITH (FORCE)")


async def vacuum(service: Service) -> None:
    """What PostgreSQL's autovacuum would have done while so many rows arrived."""
    if service.settings.database_url:
        await service.database.read(lambda connection: connection.exec_driver_sql("VACUUM ANALYZE"))


async def _ask(url: str, statement: str) -> object:
    if urlsplit(url).scheme not in ("postgresql", "postgres"):
        raise ValueError("Write PostgreSQL's URL as postgresql://USER:PASSWORD@HOST/NAME.")
    if not has_extra("postgres"):
        raise ValueError(f"PostgreSQL needs the `postgres` extra. {how_to_install('postgres')}")
    import asyncpg

    try:
        connection = await asyncpg.connect(url)
        try:
            return await connection.fetchval(statement)
        finally:
            await connection.close()
    except asyncpg.PostgresError as error:
        raise ConnectionError(str(error)) from error
