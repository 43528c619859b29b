"""Walking through a contract's extractions in the order of their decisions, a page at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Double, Text, func, literal, select, text, tuple_, type_coerce

from assay.findings import Status
from assay.store.columns import NOW
from assay.store.reach import Reach
from assay.store.rows import TypedRow
from assay.store.tables import IS_DECIDED, extractions, file_names, results, reviews, submissions

_row = extractions.c
_STAMP = type_coerce(_row.decided_at, Double)  # As it is stored. A `Moment` is rounded when it is read.
_REPORTS = select(func.count()).where(reviews.c.extraction_id == _row.id, reviews.c.decision == "report")
# Every role may read pg_locks. pg_stat_activity would hide the transactions of other roles.
_WRITERS = text("""
    SELECT virtualtransaction FROM pg_locks
    WHERE relation = 'extractions'::regclass AND mode = 'RowExclusiveLock'
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
""")


@dataclass(frozen=True, kw_only=True)
class ExportScope:
    """One contract's extractions with one status."""

    reach: Reach
    version: int | None
    digest: str | None
    status: Status
    since: int
    until: int
    """This and `since` are milliseconds since 1970. They don't apply to what is held, which is undecided."""


@dataclass(frozen=True)
class ListedRow(TypedRow):
    id: str
    decided_at: datetime | None
    stamp: float | None
    metadata: str
    """As JSON."""
    name: str | None
    reports: int
    size: int
    """Of its result, in characters."""


def now(connection: Connection) -> int:
    """The database's time in milliseconds, rounded as a decision's is when it is shown."""
    return round(round(connection.execute(select(NOW)).scalar_one(), 3) * 1000)


def open_writers(connection: Connection) -> set[str]:
    """The transactions that may have stamped a decision, and have yet to commit it.

    PostgreSQL locks the table when it binds a statement, and reads the clock again when it executes it. So
    a transaction is in this set from before the time of its stamp until others can see its decision. SQLite
    has one writer at a time, so there is no such transaction once a write of our own has begun.
    """
    return set(connection.scalars(_WRITERS)) if connection.dialect.name == "postgresql" else set()


def digests(connection: Connection, scope: ExportScope, most: int) -> Sequence[str]:
    """Of the contracts that they were read under, the latest version first."""
    query = select(_row.contract_digest).where(*_conditions(scope)).group_by(_row.contract_digest)
    newest_first = query.order_by(func.max(_row.contract_version).desc(), _row.contract_digest)
    return connection.scalars(newest_first.limit(most)).all()


def page(connection: Connection, scope: ExportScope, after: ListedRow | None, limit: int) -> list[ListedRow]:
    """Oldest first. Many decisions may have one stamp, so the id is part of the order."""
    is_held = scope.status is Status.NEEDS_REVIEW
    order: list[Any] = [_row.id] if is_held else [_STAMP, _row.id]
    ids = select(_row.id).where(*_conditions(scope, is_resumed=after is not None))
    if after is not None:
        last = [literal(after.id)] if is_held else [literal(after.stamp, Double), literal(after.id)]
        ids = ids.where(tuple_(*order) > tuple_(*last))
    columns = ListedRow.columns(
        extractions,
        file_names,
        stamp=_STAMP + 0,  # Without the sum, SQLAlchemy would take it for `decided_at` again.
        metadata=type_coerce(submissions.c.metadata, Text),
        reports=_REPORTS.scalar_subquery(),
        size=func.length(results.c.result),
    )
    # The ids are chosen first, or PostgreSQL may walk the joined tables from their start up to the cursor.
    query = (
        select(*columns)
        .select_from(extractions.join(submissions).join(results).outerjoin(file_names))
        .where(_row.id.in_(ids.order_by(*order).limit(limit).correlate(None)))
    )
    return ListedRow.all(connection.execute(query.order_by(*order)))


def _conditions(scope: ExportScope, *, is_resumed: bool = False) -> list[Any]:
    conditions = [*scope.reach.conditions(_row), _row.status == scope.status]
    if scope.version is not None:
        conditions.append(_row.contract_version == scope.version)
    if scope.digest is not None:
        conditions.append(_row.contract_digest == scope.digest)
    if scope.status is not Status.NEEDS_REVIEW:
        conditions += [IS_DECIDED, _first_stamp_of(scope.until) > _STAMP]
        if not is_resumed:  # Given two lower bounds, SQLite may start each page from the earlier.
            conditions.append(_first_stamp_of(scope.since) <= _STAMP)
    return conditions


def _first_stamp_of(millisecond: int) -> float:
    """The least stamp that is shown as this millisecond, so that a window agrees with `decided_at` as shown.

    A stamp of 9.9996 s is shown as 10.000, and so belongs to a window that starts at 10.000. The border is
    half a millisecond earlier. A double can't hold that exactly, so the nearest may be on the wrong side.
    """
    stamp = (2 * millisecond - 1) / 2000
    return stamp if round(stamp, 3) >= millisecond / 1000 else math.nextafter(stamp, math.inf)
