"""Column types and expressions that mean the same on SQLite and PostgreSQL."""

import secrets
import threading
import time
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

import msgspec
from sqlalchemy import Connection, Dialect, Double, LargeBinary, Table, Text, TypeDecorator
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from assay.jsonvalues import dumps
from assay.store.off_loop import off_loop

ID_PATTERN = "[0-9a-f]{32}"
# What is stored was checked on its way in, so it is read without the cost of `jsonvalues.loads`.
_decoder = msgspec.json.Decoder(float_hook=Decimal)


class _RisingClock:
    """Microseconds that never repeat or go back in this process, as the system's may."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._latest = 0

    def next(self) -> int:
        with self._lock:
            self._latest = max(time.time_ns() // 1000, self._latest + 1)
            return self._latest


_CLOCK = _RisingClock()


def new_id() -> str:
    """An id that can't be guessed and sorts by age, so that it serves as a cursor."""
    return f"{_CLOCK.next():014x}{secrets.token_hex(9)}"


def first_id_at(moment: datetime) -> str:
    """What sorts after every id made before this moment, and before every other."""
    microseconds = int(moment.timestamp() * 1_000_000)
    return f"{min(max(microseconds, 0), 16**14 - 1):014x}{'0' * 18}"


class ExactJson(TypeDecorator[Any]):
    """JSON kept as text. PostgreSQL's `jsonb` would reorder properties and refuse an escaped NUL."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: object, dialect: Dialect) -> str:
        return dumps(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else off_loop(_decoder.decode, value)


class AnyText(TypeDecorator[str]):
    """Text kept as UTF-8 bytes, because PostgreSQL's `text` can't hold NUL."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes | None:
        return None if value is None else off_loop(str.encode, value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str | None:
        return None if value is None else off_loop(bytes.decode, value)


class Moment(TypeDecorator[datetime]):
    """Seconds since 1970, which both databases can add to. It is written from `NOW`."""

    impl = Double
    cache_ok = True

    def process_result_value(self, value: float | None, dialect: Dialect) -> datetime | None:
        return None if value is None else datetime.fromtimestamp(round(value, 3), UTC)


class _Now(FunctionElement[float]):
    type = Double()
    inherit_cache = True


@compiles(_Now, "sqlite")
def _now_on_sqlite(*_: object, **__: object) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(_Now, "postgresql")
def _now_on_postgresql(*_: object, **__: object) -> str:
    return "date_part('epoch', statement_timestamp())"


NOW = _Now()
"""The database's clock. Replicas' own clocks may disagree, so no lease depends on them."""


def upsert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that can take an ON CONFLICT clause."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)
