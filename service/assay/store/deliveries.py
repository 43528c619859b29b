"""The outbox of webhooks."""

from sqlalchemy import Connection, delete, insert, select, update

from assay.jsonvalues import JsonObject
from assay.store.columns import NOW, new_id
from assay.store.rows import DeliveryRow
from assay.store.tables import deliveries, extractions, submissions

_row = deliveries.c
_DUE = (
    select(*DeliveryRow.columns(deliveries, extractions, submissions))
    .select_from(deliveries.join(extractions).join(submissions))
    .where(_row.due_at <= NOW)
    .order_by(_row.due_at)
    .with_for_update(skip_locked=True, of=deliveries)
)


def add(connection: Connection, extraction_id: str, event: JsonObject) -> None:
    connection.execute(insert(deliveries), {"id": new_id(), "extraction_id": extraction_id, "event": event})


def claim(connection: Connection, most: int, seconds: float) -> list[DeliveryRow]:
    """Take deliveries that are due. They fall due again in `seconds`, in case their sender dies."""
    rows = DeliveryRow.all(connection.execute(_DUE.limit(most)))
    if rows:
        taken = update(deliveries).where(_row.id.in_([row.id for row in rows]))
        connection.execute(taken.values(due_at=NOW + seconds))
    return rows


def postpone(connection: Connection, id_: str, seconds: float) -> None:
    later = update(deliveries).where(_row.id == id_).values(due_at=NOW + seconds, tries=_row.tries + 1)
    connection.execute(later)


def remove(connection: Connection, id_: str) -> None:
    connection.execute(delete(deliveries).where(_row.id == id_))


def stop(connection: Connection, extraction_id: str) -> None:
    """Send nothing more about an extraction: neither what is waiting, nor what happens to it later."""
    hooked = update(submissions).where(submissions.c.extraction_id == extraction_id)
    connection.execute(hooked.values(webhook=None))
    connection.execute(delete(deliveries).where(_row.extraction_id == extraction_id))


def replace_data(connection: Connection, extraction_id: str, data: JsonObject) -> None:
    """Put `data` in every event about an extraction that has yet to arrive."""
    for row in connection.execute(select(deliveries).where(_row.extraction_id == extraction_id)).all():
        connection.execute(
            update(deliveries).where(_row.id == row.id).values(event=row.event | {"data": data})
        )
