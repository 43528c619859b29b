"""Keys, the sessions that they start, and each tenant's secrets."""

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from assay.store import edits
from assay.store.columns import NOW, upsert
from assay.store.rows import KeyRow, SecretsRow
from assay.store.tables import extractions, keys, sessions, tenants

_ANY_KEY = select(keys.c.id).limit(1)
_KEYS = select(*KeyRow.columns(keys))
_SECRETS = select(*SecretsRow.columns(tenants))
_VALID_KEY = _KEYS.where(keys.c.digest == bindparam("digest"), keys.c.revoked_at.is_(None))


def add_key(connection: Connection, /, **key: object) -> None:
    connection.execute(insert(keys), key)


def valid_key(connection: Connection, digest: str) -> KeyRow | None:
    return KeyRow.first(connection.execute(_VALID_KEY, {"digest": digest}))


def key_by_id(connection: Connection, id_: str) -> KeyRow | None:
    """Revoked or not."""
    return KeyRow.first(connection.execute(_KEYS.where(keys.c.id == id_)))


def has_keys(connection: Connection) -> bool:
    """Revoked keys count, so that revoking the last one doesn't open the service."""
    return connection.scalar(_ANY_KEY) is not None


def unreachable(connection: Connection, tenant: str) -> int:
    """How many extractions the tenant has, if it has never had a key."""
    if connection.scalar(_ANY_KEY.where(keys.c.tenant == tenant)) is not None:
        return 0
    return connection.execute(select(func.count()).where(extractions.c.tenant == tenant)).scalar_one()


def all_keys(connection: Connection) -> list[KeyRow]:
    return KeyRow.all(connection.execute(_KEYS.order_by(keys.c.created_at)))


def revoke_key(connection: Connection, id_: str) -> bool:
    revoke = update(keys).where(keys.c.id == id_).values(revoked_at=func.coalesce(keys.c.revoked_at, NOW))
    if connection.execute(revoke).rowcount == 0:
        return False
    edits.forget_person(connection, id_)
    return True


def is_revoked(connection: Connection, id_: str) -> bool:
    """If it isn't, revoking it waits until this transaction ends."""
    query = select(keys.c.revoked_at).where(keys.c.id == id_).with_for_update(read=True)
    return connection.scalar(query) is not None


def add_session(connection: Connection, digest: str, key_id: str, seconds: float) -> None:
    connection.execute(delete(sessions).where(sessions.c.ends_at <= NOW))
    connection.execute(insert(sessions).values(digest=digest, key_id=key_id, ends_at=NOW + float(seconds)))


def key_of_session(connection: Connection, digest: str) -> KeyRow | None:
    query = _KEYS.join(sessions).where(sessions.c.digest == digest, sessions.c.ends_at > NOW)
    return KeyRow.first(connection.execute(query.where(keys.c.revoked_at.is_(None))))


def end_session(connection: Connection, digest: str) -> None:
    connection.execute(delete(sessions).where(sessions.c.digest == digest))


def secrets_of(connection: Connection, tenant: str) -> SecretsRow | None:
    return SecretsRow.first(connection.execute(_SECRETS.where(tenants.c.name == tenant)))


def add_tenant(connection: Connection, /, tenant: str, **secrets: str) -> SecretsRow:
    """The tenant's secrets: these, unless another process gave it some first."""
    connection.execute(upsert(connection, tenants).on_conflict_do_nothing(), {"name": tenant, **secrets})
    return SecretsRow.one(connection.execute(_SECRETS.where(tenants.c.name == tenant)))


def replace_webhook_secret(connection: Connection, tenant: str, secret: str) -> None:
    connection.execute(update(tenants).where(tenants.c.name == tenant).values(webhook_secret=secret))
