"""Erasing documents that are older than their policy allows."""

from sqlalchemy import Connection, delete, exists, select, update

from assay.store import members
from assay.store.columns import NOW
from assay.store.edits import edits
from assay.store.rows import ExtractionRow, RetentionRow
from assay.store.tables import (
    HOOK_OUTLIVES_TEXT,
    MAY_EXPIRE,
    attempts,
    deliveries,
    extractions,
    file_names,
    files,
    policies,
    reviews,
    submissions,
)

_DAY = 86_400
_row = extractions.c
_SPENT_HOOK = (HOOK_OUTLIVES_TEXT, ~exists().where(deliveries.c.extraction_id == submissions.c.extraction_id))


def limited_policies(connection: Connection) -> list[RetentionRow]:
    query = select(*RetentionRow.columns(policies)).where(policies.c.retention_days.is_not(None))
    return RetentionRow.all(connection.execute(query))


def overdue(connection: Connection, policy: RetentionRow, most: int) -> list[ExtractionRow]:
    """Decided extractions that have outlived the policy."""
    old = _row.created_at <= NOW - float(policy.retention_days * _DAY)
    query = select(*ExtractionRow.columns(extractions)).where(
        _row.tenant == policy.tenant, _row.contract_name == policy.name, MAY_EXPIRE
    )
    return ExtractionRow.all(connection.execute(query.where(old).order_by(_row.created_at).limit(most)))


def expire(connection: Connection, id_: str) -> bool:
    """Erase all that is kept of an extraction beside its result. False means that it was already gone."""
    mark = update(extractions).where(_row.id == id_, MAY_EXPIRE).values(expired_at=NOW, file_digest=None)
    if connection.execute(mark).rowcount == 0:
        return False
    for table in (attempts, files, file_names, edits):
        connection.execute(delete(table).where(table.c.extraction_id == id_))
    members.expire(connection, id_)
    connection.execute(
        update(submissions).where(submissions.c.extraction_id == id_).values(text=None, inputs={})
    )
    connection.execute(
        update(reviews).where(reviews.c.extraction_id == id_).values(note=None, data=None, previous=None)
    )
    return True


def has_spent_webhooks(connection: Connection) -> bool:
    return connection.scalar(select(submissions.c.extraction_id).where(*_SPENT_HOOK).limit(1)) is not None


def erase_spent_webhooks(connection: Connection) -> None:
    """An address can hold a token, so an expired extraction keeps it only while there is more to send."""
    connection.execute(update(submissions).where(*_SPENT_HOOK).values(webhook=None))
