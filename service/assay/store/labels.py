"""The documents that have a label or were drawn to get one. Only the drawn ones are a fair sample."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    Connection,
    Select,
    delete,
    exists,
    func,
    select,
)

from assay.findings import Status
from assay.store.columns import upsert
from assay.store.rows import LabelledRow
from assay.store.tables import examples, extractions, labels, results, submissions


class Way(StrEnum):
    """How a document came to be labelled."""

    DRAWN = "drawn"  # By lot, whatever its outcome: warm-up and audits.
    IMPORTED = "imported"
    EXAMPLE = "example"  # Imported to teach, and no fair sample.
    CHOSEN = "chosen"  # By a check, a report or a person. These are mostly the doubtful ones.


FAIR = (Way.DRAWN, Way.IMPORTED)
_row = labels.c
_earlier = labels.alias()
_IS_FIRST_COPY = ~exists().where(
    _earlier.c.tenant == _row.tenant,
    _earlier.c.name == _row.name,
    _earlier.c.text_digest == _row.text_digest,
    _earlier.c.extraction_id < _row.extraction_id,
)
_IS_REVIEWED = extractions.c.decided_by == "reviewer"


def add(connection: Connection, extraction_id: str, **columns: object) -> None:
    """A document keeps the way by which it first came."""
    connection.execute(
        upsert(connection, labels).on_conflict_do_nothing(), {"extraction_id": extraction_id, **columns}
    )


def forget(connection: Connection, extraction_id: str) -> None:
    connection.execute(delete(labels).where(_row.extraction_id == extraction_id))


def has_text(connection: Connection, tenant: str, name: str, text_digest: str) -> bool:
    same = (_row.tenant == tenant, _row.name == name, _row.text_digest == text_digest)
    return bool(connection.scalar(select(exists().where(*same))))


def ids_after(
    connection: Connection,
    tenant: str,
    name: str,
    after: str,
    ways: Sequence[Way],
    most: int | None = None,
    contract_digest: str | None = None,
    *,
    for_reviewers: bool = False,
) -> Sequence[str]:
    """In the order of submission, up to the first extraction that is still to be read.

    Hard documents take longer, so those that have finished beyond it are no fair sample yet.
    `for_reviewers` leaves out those that a rule rejected, which nobody reviews.
    """
    row = extractions.c
    unfinished = select(func.min(row.id)).where(row.tenant == tenant, row.contract_name == name)
    ends = [
        connection.scalar(unfinished.where(row.status == status, row.id > after))
        for status in (Status.QUEUED, Status.RUNNING)
    ]
    query = _ids(tenant, name).where(_row.extraction_id > after, _row.way.in_(ways))
    if Way.DRAWN in ways:
        query = query.where(*(_row.extraction_id < end for end in ends if end))
    if for_reviewers:
        query = query.where(row.decided_by.is_distinct_from("checks"))
    if contract_digest:
        query = query.where(row.contract_digest == contract_digest)
    return connection.scalars(query.order_by(_row.extraction_id).limit(most)).all()


def latest_reviewed(
    connection: Connection, tenant: str, name: str, up_to_id: str, ways: Sequence[Way], most: int
) -> Sequence[str]:
    query = _ids(tenant, name).where(_IS_REVIEWED, _row.extraction_id <= up_to_id, _row.way.in_(ways))
    return connection.scalars(query.order_by(_row.extraction_id.desc()).limit(most)).all()


def count_reviewed(
    connection: Connection,
    tenant: str,
    name: str,
    *,
    after: str = "",
    up_to_id: str | None = None,
    ways: Sequence[Way] = tuple(Way),
) -> int:
    query = _ids(tenant, name).where(_IS_REVIEWED, _row.extraction_id > after, _row.way.in_(ways))
    if up_to_id is not None:
        query = query.where(_row.extraction_id <= up_to_id)
    return connection.execute(select(func.count()).select_from(query.subquery())).scalar_one()


def examples_up_to(
    connection: Connection, tenant: str, name: str, up_to_id: str, last_serial: int | None = None
) -> tuple[int, int]:
    """How many examples there are up to an extraction, and the serial of the last."""
    row = examples.c
    query = select(func.count(), func.max(row.serial))
    query = query.where(row.tenant == tenant, row.name == name, row.extraction_id <= up_to_id)
    count, last = connection.execute(
        query if last_serial is None else query.where(row.serial <= last_serial)
    ).one()
    return count, last or 0


def with_document(connection: Connection, extraction_id: str) -> LabelledRow | None:
    """None once it is erased, has expired, or was rejected as a duplicate."""
    query = (
        select(*LabelledRow.columns(extractions, submissions, results))
        .select_from(extractions.join(submissions).join(results))
        .where(extractions.c.id == extraction_id, extractions.c.expired_at.is_(None))
        .where(extractions.c.rejected_as_duplicate.is_(None))
    )
    return LabelledRow.first(connection.execute(query))


def _ids(tenant: str, name: str) -> Select[Any]:
    """A document that was sent again is no more proof, so only its first copy counts."""
    query = select(_row.extraction_id).join(extractions)
    return query.where(_row.tenant == tenant, _row.name == name, _IS_FIRST_COPY)
