"""The connection to SQLite or PostgreSQL.

The store's other modules are plain functions of a `Connection`. `Database` runs one of them, as one
transaction, without blocking the event loop.
"""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from sqlalchemy import URL, Connection, create_engine, event, exc, make_url
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_random

from assay.errors import AssayError
from assay.settings import Settings
from assay.store.migrate import migrate

P = ParamSpec("P")
T = TypeVar("T")

_TIMEOUT_SECONDS = 15
_READERS = 4
# SQLSTATE classes that say nothing against the statement: connection, read-only standby, login, no such
# database, deadlock, resources, not accepting connections, shutdown, I/O.
_PASSING_STATES = ("08", "25", "28", "3D", "40", "53", "55", "57", "58")

log = logging.getLogger(__name__)


class DatabaseUnavailable(AssayError):
    """The database is away, locked, full or damaged. The same call may work later."""


class _Driver(Protocol):
    async def run(self, work: Callable[[Connection], T], *, writing: bool) -> T: ...
    async def look_up(self, work: Callable[[Connection], T]) -> T: ...
    async def scrub(self) -> None: ...
    async def close(self) -> None: ...


class Database:
    def __init__(self, driver: _Driver) -> None:
        self._driver = driver

    async def read(self, query: Callable[Concatenate[Connection, P], T], *a: P.args, **k: P.kwargs) -> T:
        """Run a function that only reads. Each of its statements sees what is committed by then."""
        with _outages():
            return await self._driver.run(lambda connection: query(connection, *a, **k), writing=False)

    async def look_up(self, query: Callable[Concatenate[Connection, P], T], *a: P.args, **k: P.kwargs) -> T:
        """As `read`, for a few small rows by their key. On SQLite that takes less than a change of thread."""
        with _outages():
            return await self._driver.look_up(lambda connection: query(connection, *a, **k))

    async def write(self, change: Callable[Concatenate[Connection, P], T], *a: P.args, **k: P.kwargs) -> T:
        """Run a function as one transaction, which is on disk when this returns."""
        with _outages():
            return await self._driver.run(lambda connection: change(connection, *a, **k), writing=True)

    async def scrub(self) -> None:
        """Clear deleted text out of the database's files, where a client can."""
        with _outages():
            await self._driver.scrub()


@asynccontextmanager
async def open_database(settings: Settings) -> AsyncIterator[Database]:
    """The configured database, with its tables brought up to date."""
    driver = _driver_for(settings)
    try:
        database = Database(driver)
        await database.write(migrate)
        yield database
    finally:
        await driver.close()


def _driver_for(settings: Settings) -> _Driver:
    if settings.database_url is None:
        return _Sqlite(settings.data_dir / "assay.db")
    try:
        url = make_url(settings.database_url.get_secret_value())
    except (exc.ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgresql", "postgres"):
        return _Postgres(url)
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return _Sqlite(Path(url.database))
    raise AssayError("Write ASSAY_DATABASE_URL as postgresql://USER:PASSWORD@HOST/NAME or sqlite:///PATH.")


@contextmanager
def _outages() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause = error.orig if isinstance(error, exc.DBAPIError) else error
        if (
            isinstance(error, OSError | exc.OperationalError | exc.TimeoutError | sqlite3.OperationalError)
            or type(cause) is sqlite3.DatabaseError  # The file is damaged, or is no database.
            or getattr(error, "connection_invalidated", False)
            or str(getattr(cause, "sqlstate", "")).startswith(_PASSING_STATES)
        ):
            raise DatabaseUnavailable(
                f"The database can't be used: {str(cause) or 'it timed out'}"
            ) from error
        raise


class _Sqlite:
    """A whole transaction runs on one thread. An async driver would change threads for every statement."""

    def __init__(self, path: Path) -> None:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Closing a file drops this process's locks on it, so one that exists is left unopened.
            if not path.exists():
                path.touch(mode=0o600)
        except OSError as error:
            raise AssayError(f"Can't create {path}: {error.strerror}. Set ASSAY_DATA_DIR.") from error
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": _TIMEOUT_SECONDS, "isolation_level": None},
            pool_size=_READERS + 2,
            hide_parameters=True,
        )
        event.listen(self._engine, "connect", self._configure)
        self._writer = ThreadPoolExecutor(1, "sqlite-writer")
        self._readers = ThreadPoolExecutor(_READERS, "sqlite-reader")

    async def run(self, work: Callable[[Connection], T], *, writing: bool) -> T:
        threads = self._writer if writing else self._readers
        return await asyncio.wrap_future(threads.submit(self._transact, work, writing))

    async def look_up(self, work: Callable[[Connection], T]) -> T:
        # With a write-ahead log, a reader doesn't wait for a writer.
        with self._engine.connect() as connection:
            return work(connection)

    async def scrub(self) -> None:
        # `secure_delete` zeroes the newest copy of a page. Older copies stay in the log until it is emptied.
        checkpoint = partial(Connection.exec_driver_sql, statement="PRAGMA wal_checkpoint(TRUNCATE)")
        job = self._writer.submit(self._transact, lambda connection: checkpoint(connection).scalar(), False)
        if await asyncio.wrap_future(job):
            log.warning("Another program is reading the database, so its log still holds erased text.")

    async def close(self) -> None:
        await asyncio.to_thread(self._writer.shutdown)
        await asyncio.to_thread(self._readers.shutdown)
        self._engine.dispose()

    def _transact(self, work: Callable[[Connection], T], writing: bool) -> T:
        with self._engine.begin() as connection:
            if writing:
                # A transaction that reads first and asks for the lock later is refused, not kept waiting.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            return work(connection)

    # SQLite's busy timeout doesn't cover the change to WAL, for which processes that start together race.
    @staticmethod
    @retry(
        retry=retry_if_exception_type(sqlite3.OperationalError),
        wait=wait_random(0, 0.1),
        stop=stop_after_delay(5),
        reraise=True,
    )
    def _configure(connection: sqlite3.Connection, _: object) -> None:
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")


class _Postgres:
    def __init__(self, url: URL) -> None:
        # Imported here because it loads the ORM, which would slow the start of every command.
        from sqlalchemy.ext.asyncio import create_async_engine

        if find_spec("asyncpg") is None:
            raise AssayError("PostgreSQL needs its driver. Install Assay with the `postgres` extra.")
        # asyncpg reads libpq's options, such as `sslmode`, only from a URL that it parses itself.
        dsn = url.set(drivername="postgresql").render_as_string(hide_password=False)
        self._engine = create_async_engine(
            "postgresql+asyncpg://",
            connect_args={
                "dsn": dsn,
                "timeout": _TIMEOUT_SECONDS,
                "command_timeout": _TIMEOUT_SECONDS,
                # A replica that freezes in a transaction would otherwise keep its row locks.
                "server_settings": {"idle_in_transaction_session_timeout": f"{_TIMEOUT_SECONDS}s"},
            },
            pool_size=10,
            max_overflow=0,
            pool_timeout=_TIMEOUT_SECONDS,
            hide_parameters=True,
        )
        self._reading = self._engine.execution_options(isolation_level="AUTOCOMMIT")

    async def run(self, work: Callable[[Connection], T], *, writing: bool) -> T:
        async with self._engine.begin() if writing else self._reading.connect() as connection:
            return await connection.run_sync(work)

    async def look_up(self, work: Callable[[Connection], T]) -> T:
        return await self.run(work, writing=False)

    async def scrub(self) -> None:
        """Dead rows are the server's to clear, by autovacuum."""

    async def close(self) -> None:
        await self._engine.dispose()
