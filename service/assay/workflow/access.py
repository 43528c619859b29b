"""Who may do what: keys, their roles, and each tenant's secrets."""

import base64
import re
import secrets
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from hashlib import sha256
from typing import Any

from sqlalchemy import Row

from assay.store import access
from assay.store.database import Database
from assay.workflow.refusals import Invalid, NotFound
from assay.workflow.views import View

DEFAULT_TENANT = "default"
SESSION_SECONDS = 12 * 3600
_TENANT = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")


class Role(StrEnum):
    SUBMIT = "submit"
    REVIEW = "review"
    ADMIN = "admin"  # Both of those, and the tenant's contracts, policies and erasure.


@dataclass(frozen=True, kw_only=True)
class Caller:
    tenant: str
    role: Role
    name: str
    """Who a review is credited to."""
    browser: str = ""
    """In the review app, what tells apart people who share a key."""

    @property
    def holder(self) -> str:
        """Whose a claim is."""
        return f"{self.name} {self.browser}".rstrip()

    def may(self, role: str) -> bool:
        return self.role in (Role.ADMIN, role)


LOCAL_CALLER = Caller(tenant=DEFAULT_TENANT, role=Role.ADMIN, name="local")
"""Whoever is at this machine, while no key exists."""


class Key(View):
    """All that is known of a key once it has been shown."""

    id: str
    tenant: str
    role: Role
    name: str | None
    created_at: datetime
    revoked_at: datetime | None


class Access:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._salts: dict[str, str] = {}

    async def create_key(self, tenant: str, role: Role, name: str | None = None) -> str:
        """A new key. Only its digest is kept."""
        _check_tenant(tenant)
        id_ = secrets.token_hex(6)
        key = f"assay_{id_}_{secrets.token_hex(24)}"
        await self._database.write(
            access.add_key, id=id_, digest=_digest(key), tenant=tenant, role=role, name=name
        )
        return key

    async def keys(self) -> list[Key]:
        return [Key.model_validate(row._asdict()) for row in await self._database.read(access.all_keys)]

    async def revoke_key(self, id_or_key: str) -> None:
        id_ = id_or_key.removeprefix("assay_").partition("_")[0]
        if not await self._database.write(access.revoke_key, id_):
            raise NotFound("There is no such key. `assay keys list` shows their ids.")

    async def has_keys(self) -> bool:
        return await self._database.look_up(access.has_keys)

    async def stranded(self) -> int:
        """How many extractions were made with no key, if no key reads them."""
        return await self._database.read(access.unreachable, DEFAULT_TENANT)

    async def holder_of(self, key: str) -> Caller | None:
        return _caller(await self._database.look_up(access.valid_key, _digest(key)))

    async def sign_in(self, key: str) -> str | None:
        """The secret of a new session, which may do what the key may. None if the key is not valid."""
        if (row := await self._database.read(access.valid_key, _digest(key))) is None:
            return None
        session = secrets.token_hex(24)
        await self._database.write(access.add_session, _digest(session), row.id, SESSION_SECONDS)
        return session

    async def signed_in(self, session: str) -> Caller | None:
        return _caller(await self._database.read(access.key_of_session, _digest(session)))

    async def sign_out(self, session: str) -> None:
        await self._database.write(access.end_session, _digest(session))

    async def cache_salt(self, tenant: str) -> str:
        """What keeps this tenant's prompts apart from others' in the engine's prefix cache."""
        if tenant not in self._salts:
            self._salts[tenant], _ = await self._secrets(tenant)
        return self._salts[tenant]

    async def webhook_secret(self, tenant: str, *, rotate: bool = False) -> str:
        _check_tenant(tenant)
        if rotate:
            await self._database.write(access.replace_webhook_secret, tenant, _new_webhook_secret())
        _, secret = await self._secrets(tenant)
        return secret

    async def _secrets(self, tenant: str) -> tuple[str, str]:
        row = await self._database.read(access.secrets_of, tenant) or await self._database.write(
            access.add_tenant, tenant, cache_salt=secrets.token_hex(32), webhook_secret=_new_webhook_secret()
        )
        return row.cache_salt, row.webhook_secret


def _caller(key: Row[Any] | None) -> Caller | None:
    if key is None:
        return None
    name = f"{key.name} ({key.id})" if key.name else key.id
    return Caller(tenant=key.tenant, role=Role(key.role), name=name)


def _check_tenant(tenant: str) -> None:
    if not _TENANT.fullmatch(tenant):
        raise Invalid("A tenant's name is up to 64 letters, digits, dots, hyphens and underscores.")


def _digest(key: str) -> str:
    # A key is 192 random bits, so a slow hash would add nothing.
    return sha256(key.encode()).hexdigest()


def _new_webhook_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def operator(tenant: str) -> Caller:
    """Whoever runs a command, and so can open the database."""
    return Caller(tenant=tenant, role=Role.ADMIN, name="command line")
