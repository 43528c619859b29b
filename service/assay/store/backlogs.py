"""How much is waiting, for a worker or for a person. Finished extractions are never read."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection, Double, bindparam, func, select, type_coerce

from assay.findings import Status
from assay.store.bundles import IS_WAITING, bundles
from assay.store.columns import NOW
from assay.store.tables import extractions


class Backlog(NamedTuple):
    tenant: str
    status: str
    contract_name: str
    contract_version: int | None
    size: int
    age_seconds: float
    """Since the oldest was submitted, by the database's clock."""


_row = extractions.c
_GROUP = (_row.status, _row.contract_name, _row.contract_version)
# The index on status starts with the tenant, so it can only be used one tenant at a time.
_NEXT_TENANT = select(func.min(_row.tenant)).where(_row.tenant > bindparam("after"))
_OF_TENANT = (
    select(*_GROUP, func.count(), NOW - type_coerce(func.min(_row.created_at), Double))
    .where(_row.tenant == bindparam("tenant"))
    .where(_row.status.in_([Status.QUEUED, Status.RUNNING, Status.NEEDS_REVIEW]))
    .group_by(*_GROUP)
)


def backlogs(connection: Connection) -> list[Backlog]:
    of_extractions = [
        Backlog(tenant, *row)
        for tenant in _tenants(connection)
        for row in connection.execute(_OF_TENANT, {"tenant": tenant})
    ]
    return [*of_extractions, *_of_bundles(connection)]


def _of_bundles(connection: Connection) -> Iterator[Backlog]:
    """Until it is split, a bundle counts as one queued extraction of its first contract."""
    row = bundles.c
    age = NOW - type_coerce(func.min(row.created_at), Double)
    query = (
        select(row.tenant, row.contracts, func.count(), age)
        .where(IS_WAITING)
        .group_by(row.tenant, row.contracts)
    )
    for tenant, (first, *_), size, seconds in connection.execute(query):
        yield Backlog(tenant, Status.QUEUED, first["name"], first["version"], size, seconds)


def _tenants(connection: Connection) -> Iterator[str]:
    tenant: str | None = ""
    while tenant := connection.scalar(_NEXT_TENANT, {"after": tenant}):
        yield tenant
