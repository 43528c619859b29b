"""Running the store's functions on a SQLite file."""

import asyncio
import logging
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

from sqlalchemy import URL, Connection, create_engine, event, exc
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_random

from assay.errors import AssayError
from assay.store.batches import Batches

T = TypeVar("T")

_READERS = 4
_CHECKPOINT_WAIT_MILLISECONDS = 20
"""How long one try at emptying the log waits for readers. Writes wait meanwhile, so it is very short."""
_SCRUB_RETRY_SECONDS = 0.25
_SCRUB_PATIENCE_SECONDS = 2
"""How long a caller waits for the log to be emptied. That outlasts Assay's own reads."""

log = logging.getLogger(__name__)


class Sqlite:
    """A whole transaction runs on one thread. An async driver would change threads for every statement."""

    def __init__(self, path: Path, timeout_seconds: int) -> None:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Closing a file drops this process's locks on it, so one that exists is left unopened.
            if not path.exists():
                path.touch(mode=0o600)
        except OSError as error:
            raise AssayError(f"Can't create {path}: {error.strerror}. Set ASSAY_DATA_DIR.") from error
        self._folder = path.resolve().parent
        self._timeout_seconds = timeout_seconds
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": timeout_seconds, "isolation_level": None},
            pool_size=_READERS + 2,
            hide_parameters=True,
        )
        event.listen(self._engine, "connect", _configure)
        self._writer = ThreadPoolExecutor(1, "sqlite-writer")
        self._readers = ThreadPoolExecutor(_READERS, "sqlite-reader")
        self._batches = Batches(self._writer, partial(self._transaction, writing=True))
        self._for_look_ups: Connection | None = None
        """Kept, since taking one from the pool costs as much as a look-up. It holds no lock between them."""
        self._log_may_hold_erased_text = True  # The last process may have stopped before it could empty it.
        self._scrubbing: asyncio.Task[None] | None = None
        self._patience_ends_at = 0.0

    async def run(self, work: Callable[[Connection], T], *, writing: bool) -> T:
        threads = self._writer if writing else self._readers
        with self._reopening_if_read_only():
            return await asyncio.wrap_future(threads.submit(self._transact, work, writing))

    async def run_in_batch(self, change: Callable[[Connection], T]) -> T:
        with self._reopening_if_read_only():
            return await self._batches.write(change)

    async def run_patiently(self, change: Callable[[Connection], None]) -> None:
        """SQLite's timeout is only on waiting for another writer."""
        await self.run(change, writing=True)

    async def look_up(self, work: Callable[[Connection], T]) -> T:
        # With a write-ahead log, a reader doesn't wait for a writer.
        connection = self._for_look_ups = self._for_look_ups or self._engine.connect()
        try:
            return work(connection)
        except Exception:  # It may have left a statement open, and would go on seeing that moment.
            self._close_for_look_ups()
            raise

    async def scrub(self) -> None:
        """Empty the write-ahead log.

        `secure_delete` zeroes only the newest copy of a page. Older copies stay in the log and in the file
        for as long as anybody is reading from them, which a backup may do for hours.
        """
        await asyncio.wrap_future(self._writer.submit(self._try_to_empty_log))
        if not self._log_may_hold_erased_text:
            return
        scrubbing = self._keep_scrubbing()
        # Patience is shared, so that a thousand erasures behind one slow reader don't each wait in turn.
        await asyncio.wait([scrubbing], timeout=max(0, self._patience_ends_at - time.monotonic()))
        if not scrubbing.done():
            log.warning(
                "The database's files still hold erased text: another program is reading them, "
                "or the disk is full. It will be cleared as soon as that ends."
            )

    def resume_scrubbing(self) -> None:
        self._keep_scrubbing()

    def require_room(self, connection: Connection, size: int) -> None:
        # A write to the database proves little, since it may fit in a part of the log that is being reused.
        # It would also make `sqlite3 .backup` start over. This file has no name, and is never synced.
        with tempfile.TemporaryFile(dir=self._folder) as scratch:
            scratch.write(bytes(size))

    async def close(self) -> None:
        if self._scrubbing is not None:
            self._scrubbing.cancel()
            await asyncio.wait([self._scrubbing])
        await asyncio.to_thread(self._writer.shutdown)
        await asyncio.to_thread(self._readers.shutdown)
        self._close_for_look_ups()
        self._engine.dispose()

    def _close_for_look_ups(self) -> None:
        if self._for_look_ups:
            self._for_look_ups.close()
            self._for_look_ups = None

    def _transact(self, work: Callable[[Connection], T], writing: bool) -> T:
        with self._transaction(writing=writing) as connection:
            return work(connection)

    @contextmanager
    def _transaction(self, *, writing: bool) -> Iterator[Connection]:
        with self._engine.begin() as connection:
            if writing:
                # A transaction that reads first and asks for the lock later is refused, not kept waiting.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def _reopening_if_read_only(self) -> Iterator[None]:
        try:
            yield
        except exc.OperationalError as error:
            if getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_READONLY"):
                # A connection that found the file read-only stays so, even once the file can be written.
                # And while any is open, new ones in this process share its read-only index of the log.
                self._close_for_look_ups()
                self._engine.dispose()
            raise

    def _keep_scrubbing(self) -> asyncio.Task[None]:
        if self._scrubbing is None or self._scrubbing.done():
            self._scrubbing = asyncio.create_task(self._scrub_until_done())
            self._patience_ends_at = time.monotonic() + _SCRUB_PATIENCE_SECONDS
        return self._scrubbing

    async def _scrub_until_done(self) -> None:
        while True:
            await asyncio.wrap_future(self._writer.submit(self._try_to_empty_log))
            if not self._log_may_hold_erased_text:
                return
            await asyncio.sleep(_SCRUB_RETRY_SECONDS)

    def _try_to_empty_log(self) -> None:
        """This runs on the writer's thread, so the flag that it sets covers every write before it."""
        try:
            with self._engine.connect() as connection:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {_CHECKPOINT_WAIT_MILLISECONDS}")
                try:
                    was_blocked = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
                finally:
                    connection.exec_driver_sql(f"PRAGMA busy_timeout = {self._timeout_seconds * 1000}")
            self._log_may_hold_erased_text = bool(was_blocked)
        except (exc.DBAPIError, exc.TimeoutError):  # The disk is full, say. That may pass too.
            self._log_may_hold_erased_text = True


# SQLite's busy timeout doesn't cover the change to WAL, for which processes that start together race.
@retry(
    retry=retry_if_exception_type(sqlite3.OperationalError),
    wait=wait_random(0, 0.1),
    stop=stop_after_delay(5),
    reraise=True,
)
def _configure(connection: sqlite3.Connection, _: object) -> None:
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")
