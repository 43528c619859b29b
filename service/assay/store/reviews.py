"""Each decision that a person made, beside the answer that they were shown."""

from sqlalchemy import Connection, insert, select

from assay.contracts.names import INLINE
from assay.jsonvalues import JsonObject
from assay.store.columns import new_id
from assay.store.formats.results import StoredResult
from assay.store.rows import LabelledRow, ReviewRow
from assay.store.tables import IS_REVIEWED, extractions, results, reviews, submissions


def add(
    connection: Connection,
    extraction_id: str,
    *,
    decision: str,
    reviewer: str,
    note: str | None,
    data: JsonObject | None,
    previous: StoredResult | None,
) -> None:
    review = {"decision": decision, "reviewer": reviewer, "note": note, "data": data, "previous": previous}
    connection.execute(insert(reviews), {"id": new_id(), "extraction_id": extraction_id, **review})


def of(connection: Connection, extraction_id: str) -> list[ReviewRow]:
    query = select(*ReviewRow.columns(reviews)).where(reviews.c.extraction_id == extraction_id)
    return ReviewRow.all(connection.execute(query.order_by(reviews.c.id)))


def decided(
    connection: Connection,
    tenant: str,
    name: str,
    digest: str,
    after: str | None,
    limit: int,
    newest_first: bool,
    others_only: bool,
) -> list[LabelledRow]:
    """A page of the extractions that a reviewer decided and that haven't expired, with their documents.

    The `digest` tells inline contracts apart. The versions of any other name belong together, and
    `others_only` leaves out those with this digest.
    """
    row = extractions.c
    order = row.id.desc() if newest_first else row.id
    ids = select(row.id).where(
        row.tenant == tenant, row.contract_name == name, IS_REVIEWED, row.expired_at.is_(None)
    )
    ids = ids.where(row.rejected_as_duplicate.is_(None))
    if name == INLINE:
        ids = ids.where(row.contract_digest == digest)
    if others_only:
        ids = ids.where(row.contract_digest != digest)
    if after is not None:
        ids = ids.where(row.id < after if newest_first else row.id > after)
    query = (
        select(*LabelledRow.columns(extractions, submissions, results))
        .select_from(extractions.join(submissions).join(results))
        .where(row.id.in_(ids.order_by(order).limit(limit).correlate(None)))
    )
    return LabelledRow.all(connection.execute(query.order_by(order)))
