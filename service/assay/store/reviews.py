"""Each decision that a person made, beside the answer that they were shown."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, insert, select

from assay.store.columns import new_id
from assay.store.tables import reviews


def add(connection: Connection, extraction_id: str, **review: object) -> None:
    connection.execute(insert(reviews), {"id": new_id(), "extraction_id": extraction_id, **review})


def of(connection: Connection, extraction_id: str) -> Sequence[Row[Any]]:
    query = select(reviews).where(reviews.c.extraction_id == extraction_id).order_by(reviews.c.id)
    return connection.execute(query).all()
