"""A bundle's members: the extractions that have its pages now, and what is known of each one's cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Connection,
    ForeignKey,
    Index,
    Integer,
    Select,
    Table,
    Text,
    delete,
    exists,
    func,
    insert,
    select,
    text,
    update,
)

from assay.contracts.names import reference_of
from assay.findings import Status
from assay.jsonvalues import JsonObject
from assay.store.bundles import StoredContract, bundles
from assay.store.columns import ExactJson
from assay.store.rows import ExtractionRow, TypedRow
from assay.store.tables import examples, extractions, partial_index, schema, submissions

_TEACHES = text("teaches IS NOT NULL")

members = Table(
    "members",
    schema,
    Column("extraction_id", Text, ForeignKey("extractions.id", ondelete="CASCADE"), primary_key=True),
    Column("bundle_id", Text, ForeignKey(bundles.c.id, ondelete="CASCADE"), nullable=False),
    Column("tenant", Text, nullable=False),
    Column("enclosure", Integer, nullable=False),  # Which of a mail's files it is from.
    Column("is_recognised", Boolean, nullable=False),
    Column("unsure_of", ExactJson, nullable=False),
    Column("held_from", Text),  # The status that its run gave it, and that a doubt of its cut holds back.
    Column("confirmed_by", Text),  # The reviewer who vouched for its pages and its type.
    Column("teaches", Text),  # The type that later splits may take it as an instance of.
    Column("inputs", ExactJson, nullable=False),  # The whole bundle's, in case it gets another contract.
    Index("members_by_bundle", "bundle_id"),
    partial_index("members_teaching", "tenant", "teaches", "extraction_id", where=_TEACHES),
)

_row = members.c


@dataclass(frozen=True)
class MemberRow(TypedRow):
    extraction_id: str
    enclosure: int
    is_recognised: bool
    unsure_of: list[str]
    held_from: str | None
    confirmed_by: str | None
    contract_name: str
    contract_version: int | None
    contract_digest: str
    status: str
    first_page: int | None
    last_page: int | None
    expired_at: datetime | None

    @property
    def pages(self) -> range:
        """Empty if its file has none."""
        if self.first_page is None or self.last_page is None:
            return range(0)
        return range(self.first_page, self.last_page + 1)

    @property
    def contract(self) -> StoredContract:
        return StoredContract(
            name=self.contract_name, version=self.contract_version, digest=self.contract_digest
        )

    @property
    def reference(self) -> str:
        return reference_of(**self.contract)

    @property
    def is_pending(self) -> bool:
        return self.status in (Status.QUEUED, Status.RUNNING)

    @property
    def is_in_doubt(self) -> bool:
        return self.confirmed_by is None and (bool(self.unsure_of) or not self.is_recognised)


_JOINED = select(*MemberRow.columns(members, extractions)).join_from(members, extractions)


def add(connection: Connection, extraction_id: str, **columns: object) -> None:
    connection.execute(insert(members), {"extraction_id": extraction_id, **columns})


def of(connection: Connection, bundle_id: str, *, lock: bool = False) -> list[MemberRow]:
    """In the order of the file. With `lock`, their extractions can't change until the transaction ends."""
    query = _JOINED.where(_row.bundle_id == bundle_id).order_by(_row.enclosure, extractions.c.first_page)
    return MemberRow.all(connection.execute(query.with_for_update(of=extractions) if lock else query))


def find(connection: Connection, extraction_id: str) -> MemberRow | None:
    return MemberRow.first(connection.execute(_JOINED.where(_row.extraction_id == extraction_id)))


def inputs_of(connection: Connection, extraction_id: str) -> JsonObject:
    return connection.scalar(select(_row.inputs).where(_row.extraction_id == extraction_id)) or {}


def hold(connection: Connection, extraction_id: str, status: Status) -> None:
    connection.execute(update(members).where(_row.extraction_id == extraction_id).values(held_from=status))


def confirm(connection: Connection, extraction_id: str, reviewer: str, teaches: str | None) -> None:
    change = update(members).where(_row.extraction_id == extraction_id)
    connection.execute(change.values(confirmed_by=reviewer, teaches=teaches))


def remove(connection: Connection, extraction_id: str) -> None:
    connection.execute(delete(members).where(_row.extraction_id == extraction_id))


def expire(connection: Connection, extraction_id: str) -> None:
    change = update(members).where(_row.extraction_id == extraction_id)
    connection.execute(change.values(inputs={}, teaches=None))


def replaced_by(connection: Connection, member: ExtractionRow) -> Sequence[str]:
    """The former members that had some of its pages. If it has none, that is any that had none."""
    other = extractions.c
    if member.bundle_id is None or find(connection, member.id) is None:
        return []
    overlaps: ColumnElement[bool] = other.first_page.is_(None)
    if member.pages:
        overlaps = (other.first_page <= member.pages[1]) & (other.last_page >= member.pages[0])
    is_member = exists().where(_row.extraction_id == other.id)
    query = select(other.id).where(other.bundle_id == member.bundle_id, overlaps, ~is_member)
    return connection.scalars(query).all()


def erase_extractions(connection: Connection, bundle_id: str) -> Sequence[str]:
    """Delete those that a reviewer has replaced too. Gives their ids."""
    gone = delete(extractions).where(extractions.c.bundle_id == bundle_id)
    return connection.scalars(gone.returning(extractions.c.id)).all()


def erase_bundle_if_spent(connection: Connection, bundle_id: str) -> None:
    """A bundle goes with the last extraction that was cut from it, which frees its idempotency key."""
    left = exists().where(extractions.c.bundle_id == bundle_id)
    connection.execute(delete(bundles).where(bundles.c.id == bundle_id, ~left))


def confirmed_texts(connection: Connection, tenant: str, type_: str, most: int, longest: int) -> list[str]:
    """Of the latest members that a reviewer confirmed as this type."""
    latest = select(_row.extraction_id).where(_row.tenant == tenant, _row.teaches == type_, _TEACHES)
    return _texts(connection, latest.order_by(_row.extraction_id.desc()).limit(most), longest)


def example_texts(connection: Connection, tenant: str, name: str, most: int, longest: int) -> list[str]:
    """Of the latest documents, in a bundle or not, whose record a reviewer accepted under this name."""
    latest = select(examples.c.extraction_id).where(examples.c.tenant == tenant, examples.c.name == name)
    return _texts(connection, latest.order_by(examples.c.serial.desc()).limit(most), longest)


def _texts(connection: Connection, ids: Select[str], longest: int) -> list[str]:
    sent = submissions.c
    length = func.length(sent.text, type_=Integer)
    query = select(sent.text).where(sent.extraction_id.in_(ids.correlate(None)), length.between(1, longest))
    return list(connection.scalars(query.order_by(sent.extraction_id.desc())))
