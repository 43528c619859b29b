"""How many of a contract's extractions there are of each kind."""

from collections import Counter

from sqlalchemy import Connection, exists, func, select

from assay.contracts.names import INLINE
from assay.store.reach import Reach
from assay.store.tables import IN_REVIEW, IS_REVIEWED, extractions, reviews

_row = extractions.c


def by_outcome(
    connection: Connection, reach: Reach, name: str, version: int | None
) -> Counter[tuple[str, str | None]]:
    """One version's, by status and by who decided."""
    query = select(_row.status, _row.decided_by, func.count()).group_by(_row.status, _row.decided_by)
    query = query.where(*reach.under(name).conditions(_row), _row.contract_version == version)
    return Counter({(status, decider): count for status, decider, count in connection.execute(query)})


def waiting_by_version(connection: Connection, reach: Reach, name: str) -> dict[int, int]:
    query = select(_row.contract_version, func.count()).group_by(_row.contract_version)
    query = query.where(*reach.under(name).conditions(_row), IN_REVIEW)
    return {row[0]: row[1] for row in connection.execute(query)}


def reviewed(connection: Connection, tenant: str, name: str, digest: str) -> tuple[int, int, int]:
    """Of those that a person has decided: the kept ones with this digest, the expired, and the reported."""
    family = [_row.tenant == tenant, _row.contract_name == name, _row.rejected_as_duplicate.is_(None)]
    if name == INLINE:
        family.append(_row.contract_digest == digest)
    counted = select(func.count()).where(*family)
    was_accepted = exists().where(reviews.c.extraction_id == _row.id, reviews.c.decision == "accept")
    own = counted.where(IS_REVIEWED, _row.expired_at.is_(None), _row.contract_digest == digest)
    expired = counted.where(IS_REVIEWED, _row.expired_at.is_not(None))
    reported = counted.where(IN_REVIEW, was_accepted)
    return connection.scalar(own) or 0, connection.scalar(expired) or 0, connection.scalar(reported) or 0
