"""A tenant's contracts, their versions and their policies."""

from collections.abc import Mapping
from typing import TypedDict

from sqlalchemy import Connection, and_, bindparam, exists, func, select

from assay.jsonvalues import Json
from assay.store.columns import upsert
from assay.store.formats.releases import StoredCanary
from assay.store.rows import ContractRow, PolicyRow, ResolvedRow, VersionRow
from assay.store.tables import contracts, policies, versions

_same_name = and_(versions.c.tenant == policies.c.tenant, versions.c.name == policies.c.name)
_wanted = func.coalesce(bindparam("version", type_=versions.c.version.type), policies.c.live_version)
_named = versions.alias()
_is_own = exists().where(_named.c.tenant == policies.c.tenant, _named.c.name == policies.c.name)
_RESOLVE = (
    select(*ResolvedRow.columns(versions, policies, is_own=_is_own))
    .select_from(policies.outerjoin(versions, and_(_same_name, versions.c.version == _wanted)))
    .where(policies.c.tenant == bindparam("tenant"), policies.c.name == bindparam("name"))
)


class PolicyChanges(TypedDict, total=False):
    live_version: int
    retention_days: float | None
    redact_paths: list[str]
    canary: StoredCanary | None
    max_error: float | None
    counted_paths: list[str]
    audit_rate: float | None
    min_confidence: float | None


def keep(connection: Connection, tenant: str, digest: str, written: Json) -> None:
    row = {"tenant": tenant, "digest": digest, "written": written}
    connection.execute(upsert(connection, contracts).on_conflict_do_nothing(), row)


def written(connection: Connection, tenant: str, digest: str) -> ContractRow | None:
    query = select(*ContractRow.columns(contracts)).where(
        contracts.c.tenant == tenant, contracts.c.digest == digest
    )
    return ContractRow.first(connection.execute(query))


def add_version(connection: Connection, tenant: str, name: str, version: int, digest: str) -> bool:
    """Name a contract; a name's first version goes live. False means that the version was taken."""
    is_first = not hold(connection, tenant, name).is_own
    new = upsert(connection, versions).on_conflict_do_nothing().returning(versions.c.version)
    if not connection.execute(
        new, {"tenant": tenant, "name": name, "version": version, "digest": digest}
    ).all():
        return False
    if is_first:  # Any live version or canary so far was of the bundled contract that this now hides.
        change_policy(connection, tenant, name, {"live_version": version, "canary": None})
    return True


def resolve(connection: Connection, tenant: str, name: str, version: int | None) -> ResolvedRow | None:
    """Of the live version by default. None means that the name has no policy."""
    return ResolvedRow.first(
        connection.execute(_RESOLVE, {"tenant": tenant, "name": name, "version": version})
    )


def hold(connection: Connection, tenant: str, name: str) -> ResolvedRow:
    """As `resolve`, and nobody else changes what the name means until this transaction ends."""
    _upsert_policy(connection, tenant, name, {"name": name})  # A write that changes nothing takes the lock.
    return ResolvedRow.one(connection.execute(_RESOLVE, {"tenant": tenant, "name": name, "version": None}))


def live_versions(connection: Connection, tenant: str) -> dict[str, int | None]:
    query = select(policies.c.name, policies.c.live_version).where(policies.c.tenant == tenant)
    return {row.name: row.live_version for row in connection.execute(query)}


def all_versions(connection: Connection, tenant: str) -> list[VersionRow]:
    query = select(*VersionRow.columns(versions, policies)).join_from(versions, policies, _same_name)
    return VersionRow.all(connection.execute(query.where(versions.c.tenant == tenant)))


def policy(connection: Connection, tenant: str, name: str) -> PolicyRow | None:
    query = select(*PolicyRow.columns(policies)).where(policies.c.tenant == tenant, policies.c.name == name)
    return PolicyRow.first(connection.execute(query))


def change_policy(connection: Connection, tenant: str, name: str, changes: PolicyChanges) -> None:
    _upsert_policy(connection, tenant, name, changes)


def _upsert_policy(connection: Connection, tenant: str, name: str, changes: Mapping[str, object]) -> None:
    change = upsert(connection, policies).on_conflict_do_update(
        index_elements=["tenant", "name"], set_=changes
    )
    connection.execute(change, {"tenant": tenant, "name": name, **changes})
