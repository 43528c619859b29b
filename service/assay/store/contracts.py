"""A tenant's contracts, their versions and their policies."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Row, and_, bindparam, func, select

from assay.jsonvalues import Json
from assay.store.columns import upsert
from assay.store.tables import contracts, policies, versions

_same_name = and_(versions.c.tenant == policies.c.tenant, versions.c.name == policies.c.name)
_wanted = func.coalesce(bindparam("version", type_=versions.c.version.type), policies.c.live_version)
_RESOLVE = (
    select(versions.c.version, versions.c.digest)
    .select_from(policies.outerjoin(versions, and_(_same_name, versions.c.version == _wanted)))
    .where(policies.c.tenant == bindparam("tenant"), policies.c.name == bindparam("name"))
    .where(policies.c.live_version.is_not(None))
)


def keep(connection: Connection, tenant: str, digest: str, written: Json) -> None:
    row = {"tenant": tenant, "digest": digest, "written": written}
    connection.execute(upsert(connection, contracts).on_conflict_do_nothing(), row)


def written(connection: Connection, tenant: str, digest: str) -> Row[Any] | None:
    query = select(contracts.c.written).where(contracts.c.tenant == tenant, contracts.c.digest == digest)
    return connection.execute(query).first()


def add_version(connection: Connection, tenant: str, name: str, version: int, digest: str) -> bool:
    """Name a contract; a name's first version goes live. False means that the version was taken."""
    new = upsert(connection, versions).on_conflict_do_nothing().returning(versions.c.version)
    if not connection.execute(
        new, {"tenant": tenant, "name": name, "version": version, "digest": digest}
    ).all():
        return False
    go_live = upsert(connection, policies).on_conflict_do_update(
        index_elements=["tenant", "name"],
        set_={"live_version": func.coalesce(policies.c.live_version, version)},
    )
    connection.execute(go_live, {"tenant": tenant, "name": name, "live_version": version})
    return True


def resolve(connection: Connection, tenant: str, name: str, version: int | None) -> Row[Any, Any] | None:
    """A version's number and digest; the live one's by default.

    There is no row when the tenant has no such name, and a row of nulls when it lacks only the version.
    """
    return connection.execute(_RESOLVE, {"tenant": tenant, "name": name, "version": version}).first()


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
