"""A contract's latest outcomes, as the model left them."""

from sqlalchemy import Connection, and_, or_, select

from assay.findings import Status
from assay.store.rows import OutcomeRow
from assay.store.tables import attempts, extractions, results, reviews

_row = extractions.c
_before_review = (
    select(reviews.c.previous).where(reviews.c.extraction_id == _row.id).order_by(reviews.c.id).limit(1)
)
_is_first = and_(attempts.c.extraction_id == _row.id, attempts.c.number == 1)
_OUTCOMES = select(
    *OutcomeRow.columns(
        extractions, results, first_attempt=attempts.c.attempt, before_review=_before_review.scalar_subquery()
    )
).select_from(extractions.join(results).outerjoin(attempts, _is_first))


def outcomes(connection: Connection, tenant: str, name: str, most: int) -> list[OutcomeRow]:
    """Newest first."""
    latest = (
        select(_row.id)
        .where(_row.tenant == tenant, _row.contract_name == name)
        .where(_row.status.not_in([Status.QUEUED, Status.RUNNING]))
        .where(or_(_row.claims > 0, _row.decided_by.is_(None)))  # An imported label was never read.
        .order_by(_row.id.desc())
        .limit(most)
    )
    query = _OUTCOMES.where(_row.id.in_(latest.correlate(None))).order_by(_row.id.desc())
    return OutcomeRow.all(connection.execute(query))
