"""Bundles. One that has yet to be split keeps its file, and waits in a queue as an extraction does.

The transaction that splits it deletes the file. From then on its pages are in its extractions alone, so
that erasing or expiring one of those leaves no copy behind.
"""

import secrets
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypedDict

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Connection,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    SmallInteger,
    Table,
    Text,
    case,
    delete,
    func,
    insert,
    or_,
    select,
    text,
    update,
)

from assay.contracts.names import reference_of
from assay.jsonvalues import JsonObject
from assay.store.columns import NOW, ExactJson, Moment, upsert
from assay.store.queue import Lane
from assay.store.reach import Reach
from assay.store.rows import TypedRow
from assay.store.tables import partial_index, schema

IS_WAITING = text("split_at IS NULL")
_HAS_KEY = text("idempotency_digest IS NOT NULL")

bundles = Table(
    "bundles",
    schema,
    Column("id", Text, primary_key=True),
    Column("tenant", Text, nullable=False),
    Column("submitted_by", Text, nullable=False),
    Column("contracts", ExactJson, nullable=False),
    Column("idempotency_digest", Text),
    Column("request_digest", Text),
    Column("sent_digest", Text, nullable=False),  # Of its file and metadata, which a rerun has too.
    Column("rerun_of", Text),
    Column("lane", SmallInteger, nullable=False),
    Column("lease", Text),
    Column("due_at", Moment, nullable=False),  # The earliest claim, or the lease's end.
    Column("failures", Integer, nullable=False, default=0),  # Leases that ran out, and errors.
    Column("revision", Integer, nullable=False, default=0),  # How often reviewers have cut it anew.
    Column("created_at", Moment, nullable=False, default=NOW),
    Column("split_at", Moment),
    Index("bundles_by_sent", "sent_digest"),
    partial_index("bundles_waiting", "tenant", "lane", "id", where=IS_WAITING),
    partial_index(
        "bundles_by_idempotency", "tenant", "idempotency_digest", "submitted_by", where=_HAS_KEY, unique=True
    ),
)

bundle_files = Table(
    "bundle_files",
    schema,
    Column("bundle_id", Text, ForeignKey("bundles.id", ondelete="CASCADE"), primary_key=True),
    Column("metadata", ExactJson, nullable=False),
    Column("webhook", Text),
    Column("inputs", ExactJson, nullable=False),
    Column("name", Text),
    Column("charset", Text),
    Column("is_text", Boolean, nullable=False),  # Whether it was posted as text, which is kept as UTF-8.
    Column("content", LargeBinary, nullable=False),
)

_row = bundles.c


class StoredContract(TypedDict):
    """An item of the column `bundles.contracts`."""

    name: str
    version: int | None
    digest: str


@dataclass(frozen=True)
class BundleRow(TypedRow):
    id: str
    tenant: str
    submitted_by: str
    contracts: list[StoredContract]
    request_digest: str | None
    rerun_of: str | None
    lane: int
    lease: str | None
    failures: int
    revision: int
    created_at: datetime
    split_at: datetime | None

    @property
    def references(self) -> list[str]:
        return [reference_of(**each) for each in self.contracts]

    def is_within(self, reach: Reach) -> bool:
        """Any of its pages may belong to any of its contracts, so a key must reach them all."""
        has_contracts = all(reach.has_contract(each["name"]) for each in self.contracts)
        return self.tenant == reach.tenant and has_contracts and reach.submitter in (None, self.submitted_by)


@dataclass(frozen=True)
class BundleFileRow(TypedRow):
    metadata: JsonObject
    webhook: str | None
    inputs: JsonObject
    name: str | None
    charset: str | None
    is_text: bool
    content: bytes


_COLUMNS = BundleRow.columns(bundles)


def add(
    connection: Connection, columns: Mapping[str, object], file: BundleFileRow, delay: float
) -> BundleRow | None:
    """None means that its idempotency key is taken."""
    new = upsert(connection, bundles).values(**columns, due_at=NOW + float(delay)).on_conflict_do_nothing()
    if row := BundleRow.first(connection.execute(new.returning(*_COLUMNS))):
        connection.execute(insert(bundle_files), {"bundle_id": row.id, **vars(file)})
    return row


def find(connection: Connection, id_: str, *, lock: bool = False) -> BundleRow | None:
    query = select(*_COLUMNS).where(_row.id == id_)
    return BundleRow.first(connection.execute(query.with_for_update() if lock else query))


def find_by_idempotency(connection: Connection, tenant: str, submitter: str, digest: str) -> BundleRow | None:
    same = (_row.tenant == tenant, _row.idempotency_digest == digest, _row.submitted_by == submitter)
    return BundleRow.first(connection.execute(select(*_COLUMNS).where(*same)))


def first_sent(connection: Connection, tenant: str, submitter: str, digest: str) -> str | None:
    """The oldest bundle for which this submitter sent this file with this metadata."""
    same = (_row.sent_digest == digest, _row.tenant == tenant, _row.submitted_by == submitter)
    id_: str | None = connection.scalar(select(_row.id).where(*same).order_by(_row.id).limit(1))
    return id_


def is_within(connection: Connection, reach: Reach, id_: str) -> bool:
    row = find(connection, id_)
    return row is not None and row.is_within(reach)


def file_bytes(connection: Connection, id_: str) -> int:
    size = select(func.length(bundle_files.c.content)).where(bundle_files.c.bundle_id == id_)
    return connection.scalar(size) or 0


def file_of(connection: Connection, id_: str) -> BundleFileRow | None:
    query = select(*BundleFileRow.columns(bundle_files)).where(bundle_files.c.bundle_id == id_)
    return BundleFileRow.first(connection.execute(query))


def backlog(connection: Connection, tenant: str) -> int:
    return connection.execute(select(func.count()).where(IS_WAITING, _row.tenant == tenant)).scalar_one()


def next_due(
    connection: Connection, *, after: str, but: Collection[str], among: Sequence[str] | None
) -> str | None:
    """The id of the next to split. Tenants take turns: it is the first one `after` this, `but` for some.

    With `among`, it is one of those, and the process that reserved it need not wait for it.
    """
    query = select(_row.id).where(IS_WAITING, _row.tenant.not_in(but)).limit(1)
    if among is None:
        query = query.where(_row.due_at <= NOW)
    else:
        query = query.where(_row.id.in_(among), _is_free(is_reserved=True))
    query = query.order_by(_row.tenant, _row.lane, _row.id)
    id_: str | None = connection.scalar(query.where(_row.tenant > after)) or connection.scalar(query)
    return id_


def claim(connection: Connection, id_: str, seconds: float, *, is_reserved: bool) -> BundleRow | None:
    """None means that another process has it. A lease that has run out counts as a failure."""
    change = update(bundles).where(_row.id == id_, IS_WAITING, _is_free(is_reserved=is_reserved))
    failures = _row.failures + case((_row.lease.is_(None), 0), else_=1)
    leased = change.values(lease=secrets.token_hex(8), due_at=NOW + float(seconds), failures=failures)
    return BundleRow.first(connection.execute(leased.returning(*_COLUMNS)))


def renew(connection: Connection, claimed: BundleRow, seconds: float) -> bool:
    """False means that it was erased, or that another process took it over."""
    return _change(connection, claimed, due_at=NOW + float(seconds))


def release(connection: Connection, claimed: BundleRow, delay: float, *, has_failed: bool) -> None:
    failures = _row.failures + int(has_failed)
    _change(connection, claimed, lease=None, due_at=NOW + float(delay), failures=failures)


def finish(connection: Connection, claimed: BundleRow) -> bool:
    """Mark it as split. False means that the lease was lost, and nothing may be written."""
    if not _change(connection, claimed, lease=None, split_at=NOW):
        return False
    connection.execute(delete(bundle_files).where(bundle_files.c.bundle_id == claimed.id))
    return True


def to_background(connection: Connection, id_: str) -> None:
    connection.execute(update(bundles).where(_row.id == id_).values(lane=Lane.BACKGROUND.value))


def revise(connection: Connection, id_: str) -> None:
    connection.execute(update(bundles).where(_row.id == id_).values(revision=_row.revision + 1))


def erase(connection: Connection, id_: str) -> None:
    connection.execute(delete(bundles).where(_row.id == id_))


def _is_free(*, is_reserved: bool) -> ColumnElement[bool]:
    return or_(_row.due_at <= NOW, _row.lease.is_(None)) if is_reserved else _row.due_at <= NOW


def _change(connection: Connection, claimed: BundleRow, **values: object) -> bool:
    held = update(bundles).where(_row.id == claimed.id, _row.lease == claimed.lease)
    return connection.execute(held.values(values)).rowcount == 1
