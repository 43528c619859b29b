"""Each decision that a person made, beside the answer that they were shown."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, insert, select

from assay.store.columns import new_id
from assay.store.tables import IS_REVIEWED, extractions, results, reviews, submissions


def add(connection: Connection, extraction_id: str, **review: object) -> None:
    connection.execute(insert(reviews), {"id": new_id(), "extraction_id": extraction_id, **review})


def of(connection: Connection, extraction_id: str) -> Sequence[Row[Any]]:
    query = select(reviews).where(reviews.c.extraction_id == extraction_id).order_by(reviews.c.id)
    return connection.execute(query).all()


def decided(
    connection: Connection, tenant: str, name: str, after: str | None, limit: int, newest_first: bool
) -> Sequence[Row[Any]]:
    """A page of the extractions that a reviewer decided and that haven't expired, with their documents."""
    row = extractions.c
    order = row.id.desc() if newest_first else row.id
    ids = select(row.id).where(
        row.tenant == tenant, row.contract_name == name, IS_REVIEWED, row.expired_at.is_(None)
    )
    if after is not None:
        ids = ids.where(row.id < after if newest_first else row.id > after)
    query = select(extractions, submissions.c.inputs, submissions.c.text, results.c.result)
    chosen = row.id.in_(ids.order_by(order).limit(limit).correlate(None))
    return connection.execute(
        query.select_from(extractions.join(submissions).join(results)).where(chosen).order_by(order)
    ).all()
