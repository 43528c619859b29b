"""The identities of accepted records, as digests.

An entry counts only while its extraction is accepted by the decision that it was made for. So a report or a
correction ends it even under a version that has no identity, and knows nothing of this table.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import (
    Column,
    Connection,
    Double,
    ForeignKey,
    Index,
    Table,
    Text,
    bindparam,
    delete,
    exists,
    or_,
    select,
    type_coerce,
    update,
)
from sqlalchemy.dialects import postgresql, sqlite

from assay import pointers
from assay.findings import Status
from assay.store.columns import NOW, ExactJson, upsert
from assay.store.copies import FIRST_READING
from assay.store.extractions import hold_idempotency
from assay.store.formats.results import StoredResult
from assay.store.rows import TypedRow
from assay.store.tables import IS_ACCEPTED, extractions, results, schema

identities = Table(
    "identities",
    schema,
    Column("extraction_id", Text, ForeignKey("extractions.id", ondelete="CASCADE"), primary_key=True),
    Column("read_as", Text, primary_key=True),  # The digest of the contract whose identity it is.
    Column("decided_at", Double, nullable=False),
    Column("by_values", Text),
    Column("by_file", Text),
    Column("paths", ExactJson, nullable=False),
    Index("identities_by_values", "by_values"),
    Index("identities_by_file", "by_file"),
)

# For each version with an identity: what other versions had accepted by this moment has been entered.
progress = Table(
    "identity_progress",
    schema,
    Column("tenant", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("read_as", Text, primary_key=True),
    Column("up_to", Double, nullable=False),
)

_entry, _row = identities.c, extractions.c
_DECIDED_AT = type_coerce(_row.decided_at, Double)  # Unrounded, since it tells one decision from the next.
_IS_CURRENT = (_entry.extraction_id == _row.id, _entry.decided_at == _DECIDED_AT)


@dataclass(frozen=True, kw_only=True)
class Identity:
    """Two records are one if they share either digest. Each covers the tenant and the contract's name."""

    read_as: str
    by_values: str | None
    """None if some value is not stated."""
    by_file: str | None
    paths: Sequence[str]
    """The values of the stored record that it was made from."""


@dataclass(frozen=True)
class HolderRow(TypedRow):
    """An accepted extraction that has one of an identity's digests."""

    id: str
    submitted_by: str
    first_reading: str
    by_values: str | None
    by_file: str | None


@dataclass(frozen=True)
class AcceptedRow(TypedRow):
    id: str
    contract_version: int | None
    contract_digest: str
    file_digest: str | None
    decided_at: float
    is_expired: bool
    result: StoredResult


def _replacing(new: postgresql.Insert | sqlite.Insert) -> postgresql.Insert | sqlite.Insert:
    values = {column.name: new.excluded[column.name] for column in new.table.c if not column.primary_key}
    return new.on_conflict_do_update(index_elements=list(new.table.primary_key), set_=values)


_ITS_DECISION = select(_DECIDED_AT).where(_row.id == bindparam("of_id")).scalar_subquery()
_ENTER = {
    dialect.dialect.name: _replacing(dialect.insert(identities).values(decided_at=_ITS_DECISION))
    for dialect in (sqlite, postgresql)
}
_HOLDERS = (
    select(*HolderRow.columns(identities, extractions, first_reading=FIRST_READING))
    .where(or_(_entry.by_values == bindparam("values"), _entry.by_file == bindparam("file")))
    .where(*_IS_CURRENT, _row.status == Status.ACCEPTED)
)
_OWN_PROGRESS = [progress.c[name] == bindparam(name) for name in ("tenant", "name", "read_as")]
_PROGRESS = select(select(progress.c.up_to).where(*_OWN_PROGRESS).scalar_subquery(), NOW)
_LATEST_OF_NEXT_VERSION = (
    select(_row.contract_digest, _DECIDED_AT)
    .where(IS_ACCEPTED, _row.tenant == bindparam("tenant"), _row.contract_name == bindparam("name"))
    .where(_row.contract_digest < bindparam("before"))
    .order_by(_row.contract_digest.desc(), _row.decided_at.desc())
    .limit(1)
)
_AFTER_ANY_DIGEST = "g"


def lock(connection: Connection, tenant: str, identity: Identity) -> None:
    """Until this transaction ends, any other that locks one of these digests waits.

    No unique index would do, since a reviewer may accept a second record with the same identity.
    """
    for digest in (identity.by_values, identity.by_file):
        if digest:
            hold_idempotency(connection, tenant, f"identity {digest}")


def holders(connection: Connection, identity: Identity) -> list[HolderRow]:
    """Oldest first."""
    rows = connection.execute(_HOLDERS, {"values": identity.by_values, "file": identity.by_file})
    return sorted(HolderRow.all(rows), key=lambda row: row.id)


def enter(connection: Connection, id_: str, identity: Identity) -> None:
    """For an extraction that this transaction has accepted."""
    connection.execute(
        _ENTER[connection.dialect.name], {"extraction_id": id_, "of_id": id_, **vars(identity)}
    )


def enter_unchanged(connection: Connection, entries: Sequence[tuple[AcceptedRow, Identity]]) -> None:
    """For records that were read before this transaction. One that has since changed or expired is left."""
    query = select(_row.id, _DECIDED_AT, _row.expired_at.is_not(None))
    query = query.where(_row.id.in_([row.id for row, _ in entries])).order_by(_row.id)
    as_now = {tuple(row) for row in connection.execute(query.with_for_update(read=True))}
    rows = [
        {"extraction_id": row.id, "decided_at": row.decided_at, **asdict(identity)}
        for row, identity in entries
        if (row.id, row.decided_at, row.is_expired) in as_now
    ]
    if rows:
        connection.execute(_replacing(upsert(connection, identities)), rows)


def release(connection: Connection, id_: str) -> None:
    connection.execute(delete(identities).where(_entry.extraction_id == id_))


def expire(connection: Connection, id_: str, erased: Sequence[str]) -> None:
    """A digest gives its values away to whoever can guess them, so it goes when one of them does."""
    own = _entry.extraction_id == id_
    query = select(_entry.read_as, _entry.paths, _IS_CURRENT[1]).join(extractions).where(own)
    for read_as, paths, is_current in connection.execute(query).all():
        is_redacted = any(pointers.overlap(path, each) for path in paths for each in erased)
        gone = {"by_file": None} if is_current and not is_redacted else {"by_file": None, "by_values": None}
        connection.execute(update(identities).where(own, _entry.read_as == read_as).values(gone))


def entered_up_to(connection: Connection, tenant: str, name: str, read_as: str) -> tuple[float | None, float]:
    """That moment, which is None before the version's first use, and the time now."""
    up_to, now = connection.execute(_PROGRESS, {"tenant": tenant, "name": name, "read_as": read_as}).one()
    return up_to, now


def have_others_accepted(connection: Connection, tenant: str, name: str, read_as: str, since: float) -> bool:
    """Whether another version has, since then. The index is asked once for each, however busy this one is."""
    wanted = {"tenant": tenant, "name": name, "before": _AFTER_ANY_DIGEST}
    while latest := connection.execute(_LATEST_OF_NEXT_VERSION, wanted).first():
        wanted["before"], decided_at = latest
        if wanted["before"] != read_as and decided_at >= since:
            return True
    return False


def note_progress(connection: Connection, tenant: str, name: str, read_as: str, up_to: float) -> None:
    new = upsert(connection, progress).values(tenant=tenant, name=name, read_as=read_as, up_to=up_to)
    connection.execute(_replacing(new))


def start_of_latest(connection: Connection, tenant: str, name: str, since: float, most: int) -> float:
    """When the oldest of the `most` latest acceptances was made, or `since` if that is later."""
    query = select(_DECIDED_AT).where(
        _row.tenant == tenant, _row.contract_name == name, _row.status == Status.ACCEPTED
    )
    query = query.where(since <= _DECIDED_AT).order_by(_row.decided_at.desc()).offset(most - 1).limit(1)
    return float(connection.scalar(query) or since)


def not_entered(
    connection: Connection, tenant: str, name: str, read_as: str, since: float, most: int
) -> list[AcceptedRow]:
    """What other versions have accepted since then, and has no entry as this one. Oldest first."""
    ids = select(_row.id).where(
        _row.tenant == tenant,
        _row.contract_name == name,
        _row.status == Status.ACCEPTED,
        since <= _DECIDED_AT,
        _row.contract_digest != read_as,
        _row.claims > 0,  # An imported label was never run.
        ~exists().where(*_IS_CURRENT, _entry.read_as == read_as),
    )
    columns = AcceptedRow.columns(
        extractions, results, decided_at=_DECIDED_AT, is_expired=_row.expired_at.is_not(None)
    )
    query = select(*columns).join_from(extractions, results)
    query = query.where(_row.id.in_(ids.order_by(_row.decided_at).limit(most).correlate(None)))
    return sorted(AcceptedRow.all(connection.execute(query)), key=lambda row: row.decided_at)
