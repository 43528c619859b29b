"""Running the store's functions on PostgreSQL, directly or through a pooler such as PgBouncer.

A pooler may give each transaction another server session, and gives that session to other clients in
between. So behind one, nothing is left in the session: no named prepared statement, and no setting.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy import Connection, event
from sqlalchemy.engine import ExceptionContext

from assay.errors import AssayError
from assay.extras import has_extra, how_to_install
from assay.store.postgres_url import Servers

T = TypeVar("T")

# The server has it, and the operator has not chosen a method.
_MAY_CHOOSE_LZ4 = """EXISTS (
    SELECT FROM pg_settings
    WHERE name = 'default_toast_compression' AND 'lz4' = ANY (enumvals) AND source = 'default'
)"""
_READ_ONLY = "25006"  # A SQLSTATE.


class Postgres:
    def __init__(self, servers: Servers, timeout_seconds: int, *, is_patient: bool = False) -> None:
        """A patient one waits for a command for as long as that takes."""
        # Imported here because it loads the ORM, which would slow the start of every command.
        from sqlalchemy.ext.asyncio import create_async_engine

        if not has_extra("postgres"):
            raise AssayError(f"PostgreSQL needs the `postgres` extra. {how_to_install('postgres')}")
        self._servers = servers
        self._timeout_seconds = timeout_seconds
        self._command_seconds = None if is_patient else timeout_seconds
        self._transaction_set_up: str | None = None  # A statement, once a pooler has been found.
        self._engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=self._connect,
            pool_size=10,
            max_overflow=0,
            pool_timeout=timeout_seconds,
            hide_parameters=True,
        )
        event.listen(self._engine.sync_engine, "handle_error", _drop_if_read_only)
        self._reading = self._engine.execution_options(isolation_level="AUTOCOMMIT")

    async def run(self, work: Callable[[Connection], T], *, writing: bool) -> T:
        async with self._engine.begin() if writing else self._reading.connect() as connection:
            if writing and self._transaction_set_up is not None:
                await connection.exec_driver_sql(self._transaction_set_up)
            return await connection.run_sync(work)

    async def run_in_batch(self, change: Callable[[Connection], T]) -> T:
        """The server itself flushes together the commits that arrive together."""
        return await self.run(change, writing=True)

    async def run_patiently(self, change: Callable[[Connection], None]) -> None:
        """For a migration. Indexing a large table takes longer than any other command may."""
        patient = Postgres(self._servers, self._timeout_seconds, is_patient=True)
        try:
            await patient.run(change, writing=True)
        finally:
            await patient.close()

    async def look_up(self, work: Callable[[Connection], T]) -> T:
        return await self.run(work, writing=False)

    async def scrub(self) -> None:
        """Dead rows are the server's to clear, by autovacuum."""

    def resume_scrubbing(self) -> None:
        """As `scrub`."""

    def require_room(self, connection: Connection, size: int) -> None:
        # A row in one of our tables may fit in space that a vacuum freed. A temporary table always takes new
        # space, and its rows go to no write-ahead log or standby. Rows this short are not compressed.
        may_create = "SELECT has_database_privilege(current_database(), 'TEMPORARY')"
        if connection.exec_driver_sql(may_create).scalar():
            rows = f"SELECT repeat(' ', 1024) AS padding FROM generate_series(1, {size // 1024})"
            connection.exec_driver_sql(f"CREATE TEMPORARY TABLE assay_room ON COMMIT DROP AS {rows}")

    async def close(self) -> None:
        await self._engine.dispose()

    async def _connect(self) -> Any:
        """An asyncpg connection to the first server that will have us."""
        import asyncpg

        failure: Exception | None = None
        for dsn in self._servers.dsns:
            try:
                return await self._connect_to(dsn)
            except (
                OSError,  # That includes a timeout.
                ValueError,  # asyncpg can't use an option's value.
                asyncpg.PostgresError,
                asyncpg.InterfaceError,
                asyncpg.TargetServerAttributeNotMatched,
            ) as error:
                failure = error
        raise ConnectionError(str(failure)) from failure

    async def _connect_to(self, dsn: str) -> Any:
        import asyncpg

        timeouts = {
            "timeout": self._servers.connect_seconds or self._timeout_seconds,
            "command_timeout": self._command_seconds,
        }
        # With no cache, asyncpg names no statement, and sends its text again with each execution.
        is_cached = not self._is_pooled
        connection = await asyncpg.connect(dsn, statement_cache_size=100 if is_cached else 0, **timeouts)
        try:
            await self._set_up(connection)
        except BaseException:
            connection.terminate()
            raise
        if is_cached and self._is_pooled:  # We have only just found out.
            await connection.close()
            return await self._connect_to(dsn)
        return connection

    async def _set_up(self, connection: Any) -> None:
        """Apply our settings to the session if it is our own. If not, keep them for each transaction."""
        # A replica that freezes in a transaction would keep its row locks for ever, without this.
        settings = {"idle_in_transaction_session_timeout": f"{self._timeout_seconds}s"}
        # The default method takes four times as long: for a large text on a busy server, past the timeout.
        if await _is_true(connection, _MAY_CHOOSE_LZ4):
            settings["default_toast_compression"] = "lz4"
        # At log-in a server gives its process id, for use in cancelling a query. A pooler can't know yet
        # which process will serve us, so it makes a number up.
        if await _is_true(connection, f"pg_backend_pid() = {connection.get_server_pid()}"):
            await connection.execute(_setting(settings, until_commit=False))
        else:
            self._transaction_set_up = _setting(settings, until_commit=True)

    @property
    def _is_pooled(self) -> bool:
        return self._transaction_set_up is not None


async def _is_true(connection: Any, condition: str) -> bool:
    # With no parameters, `execute` sends a simple query, which prepares nothing. It gives the count of rows.
    status: str = await connection.execute(f"SELECT 1 WHERE {condition}")
    return status == "SELECT 1"


def _setting(settings: dict[str, str], *, until_commit: bool) -> str:
    calls = [f"set_config('{name}', '{value}', {until_commit})" for name, value in settings.items()]
    return f"SELECT {', '.join(calls)}"


def _drop_if_read_only(context: ExceptionContext) -> None:
    """A read-only session may stay so, while a new one would find the database writable, or a new primary."""
    if getattr(context.original_exception, "sqlstate", None) == _READ_ONLY:
        context.is_disconnect = True
        context.invalidate_pool_on_disconnect = False
