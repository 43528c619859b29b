"""The connection to SQLite or PostgreSQL.

The store's other modules are plain functions of a `Connection`. `Database` runs one of them, as one
transaction, without blocking the event loop. What differs between the two is in `sqlite` and `postgres`.
"""

import asyncio
import logging
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from sqlalchemy import URL, Connection, delete, exc, false, make_url

from assay.errors import AssayError
from assay.settings import Settings
from assay.store.migrate import migrate
from assay.store.postgres import Postgres
from assay.store.postgres_url import read_url, with_hosts_as_option
from assay.store.sqlite import Sqlite
from assay.store.tables import extractions

P = ParamSpec("P")
T = TypeVar("T")

_TIMEOUT_SECONDS = 15
_PROBE_REST_SECONDS = 2
_PROBE_BYTES = 2**20
"""With less room than this, the disk counts as full. An ordinary submission needs about a tenth of it."""
# SQLSTATE classes that say nothing against the statement: connection, read-only standby, login, no such
# database, deadlock, resources, not accepting connections, shutdown, I/O.
_PASSING_STATES = ("08", "25", "28", "3D", "40", "53", "55", "57", "58")

log = logging.getLogger(__name__)


class DatabaseUnavailable(AssayError):
    """The database is away, locked, full or damaged. The same call may work later."""


class _Driver(Protocol):
    async def run(self, work: Callable[[Connection], T], *, writing: bool) -> T: ...
    async def run_in_batch(self, change: Callable[[Connection], T]) -> T: ...
    async def run_patiently(self, change: Callable[[Connection], None]) -> None: ...
    async def look_up(self, work: Callable[[Connection], T]) -> T: ...
    async def scrub(self) -> None: ...
    def resume_scrubbing(self) -> None: ...
    def require_room(self, connection: Connection, size: int) -> None: ...
    async def close(self) -> None: ...


class Database:
    def __init__(self, driver: _Driver) -> None:
        self._driver = driver
        self._probe: asyncio.Task[str | None] | None = None
        self._probe_again_at = 0.0
        self._was_writable = True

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

    async def write_in_batch(
        self, change: Callable[Concatenate[Connection, P], T], *a: P.args, **k: P.kwargs
    ) -> T:
        """As `write`, for what every extraction does. Under load, several share one commit.

        If another of them fails, `change` is undone and called again. So it must change only the database.
        """
        with _outages():
            return await self._driver.run_in_batch(lambda connection: change(connection, *a, **k))

    async def scrub(self) -> None:
        """Clear deleted text out of the database's files, where a client can.

        If another program is in the way, this returns, and the text is cleared as soon as it can be.
        """
        await self._driver.scrub()

    async def require_writable(self) -> None:
        """Raise `DatabaseUnavailable` if the database is away, read-only or out of room.

        Callers share one probe, and its answer stands for two seconds, so asking often adds no load.
        """
        if self._probe is None or (self._probe.done() and time.monotonic() >= self._probe_again_at):
            self._probe = asyncio.create_task(self._why_unwritable())
        # A caller that gives up must not cancel the probe that others wait for.
        if reason := await asyncio.shield(self._probe):
            raise DatabaseUnavailable(reason)

    async def close(self) -> None:
        if self._probe is not None:
            self._probe.cancel()
            await asyncio.wait([self._probe])
        await self._driver.close()

    async def _why_unwritable(self) -> str | None:
        def probe(connection: Connection) -> None:
            # This deletes nothing, but a read-only database refuses it all the same.
            connection.execute(delete(extractions).where(false()))
            self._driver.require_room(connection, _PROBE_BYTES)

        reason = None
        try:
            await self.write(probe)
        except DatabaseUnavailable as outage:
            reason = str(outage)
            if self._was_writable:
                log.warning("Nothing can be stored. %s", reason)
        finally:
            self._probe_again_at = time.monotonic() + _PROBE_REST_SECONDS
        self._was_writable = reason is None
        return reason


@asynccontextmanager
async def open_database(settings: Settings) -> AsyncIterator[Database]:
    """The configured database, with its tables brought up to date."""
    driver = _driver_for(settings)
    database = Database(driver)
    try:
        with _outages():
            await driver.run_patiently(migrate)
        driver.resume_scrubbing()
        yield database
    finally:
        await database.close()


def _driver_for(settings: Settings) -> _Driver:
    if settings.database_url is None:
        return Sqlite(settings.data_dir / "assay.db", _TIMEOUT_SECONDS)
    try:
        url = make_url(with_hosts_as_option(settings.database_url.get_secret_value()))
    except (exc.ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgresql", "postgres"):
        return Postgres(read_url(url), _TIMEOUT_SECONDS)
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return Sqlite(Path(url.database), _TIMEOUT_SECONDS)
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
