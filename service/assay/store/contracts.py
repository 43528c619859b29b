"""A tenant's contracts, their versions and their policies."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Row, and_, bindparam, exists, func, select

from assay.jsonvalues import Json
from assay.store.columns import upsert
from assay.store.tables import contracts, policies, versions

_same_name = and_(versions.c.tenant == policies.c.tenant, versions.c.name == policies.c.name)
_wanted = func.coalesce(bindparam("version", type_=versions.c.version.type), policies.c.live_version)
_named = versions.alias()
_is_own = exists().where(_named.c.tenant == policies.c.tenant, _named.c.name == policies.c.name)
_RESOLVE = (
    select(versions.c.version, versions.c.digest, policies.c.live_version, policies.c.canary)
    .add_columns(_is_own.label("is_own"))
    .select_from(policies.outerjoin(versions, and_(_same_name, versions.c.version == _wanted)))
    .where(policies.c.tenant == bindparam("tenant"), policies.c.name == bindparam("name"))
)


def keep(connection: Connection, tenant: str, digest: str, written: Json) -> None:
    row = {"tenant": tenant, "digest": digest, "written": written}
    connection.execute(upsert(connection, contracts).on_conflict_do_nothing(), row)


def written(connection: Connection, tenant: str, digest: str) -> Row[Any] | None:
    query = select(contracts.c.written).where(contracts.c.tenant == tenant, contracts.c.digest == digest)
    return connection.execute(query).first()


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


def resolve(connection: Connection, tenant: str, name: str, version: int | None) -> Row[Any] | None:
    """A version's number and digest, the live one's by default, with `live_version`, `canary` and `is_own`.

    The first two are null unless the tenant has stored that version. A name with no policy has no row.
    """
    return connection.execute(_RESOLVE, {"tenant": tenant, "name": name, "version": version}).first()


def hold(connection: Connection, tenant: str, name: str) -> Row[Any]:
    """As `resolve`, and nobody else changes what the name means until this transaction ends."""
    change_policy(connection, tenant, name, {"name": name})
    return connection.execute(_RESOLVE, {"tenant": tenant, "name": name, "version": None}).one()


def live_versions(connection: Connection, tenant: str) -> dict[str, int | None]:
    query = select(policies.c.name, policies.c.live_version).where(policies.c.tenant == tenant)
    return {row.name: row.live_version for row in connection.execute(query)}


def all_versions(connection: Connection, tenant: str) -> Sequence[Row[Any]]:
    query = select(versions, policies.c.live_version).join(policies, _same_name)
    return connection.execute(query.where(versions.c.tenant == tenant)).all()


def policy(connection: Connection, tenant: str, name: str) -> Row[Any] | None:
    return connection.execute(
        select(policies).where(policies.c.tenant == tenant, policies.c.name == name)
    ).first()


def change_policy(connection: Connection, tenant: str, name: str, changes: Mapping[str, object]) -> None:
    change = upsert(connection, policies).on_conflict_do_update(
        index_elements=["tenant", "name"], set_=changes
    )
    connection.execute(change, {"tenant": tenant, "name": name, **changes})
