"""Who may do what: keys, their roles, and each tenant's secrets."""

import base64
import re
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from hashlib import sha256

from assay.contracts.names import NAME_PATTERN
from assay.store import access
from assay.store.database import Database
from assay.store.reach import Reach
from assay.store.rows import KeyRow
from assay.workflow.refusals import Invalid, NotFound
from assay.workflow.views import View

KEY_PREFIX = "assay_"
DEFAULT_TENANT = "default"
SESSION_SECONDS = 12 * 3600
_NO_SUCH_KEY = "There is no such key. `assay keys list` shows their ids."
_TENANT = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")


class Role(StrEnum):
    SUBMIT = "submit"  # Submit and verify. By itself, it reaches only what the key submitted.
    READ = "read"  # Read extractions, whoever submitted them, and the figures that are drawn from them.
    REVIEW = "review"  # Read, and decide.
    ADMIN = "admin"  # All of those, and the tenant's contracts, policies and erasure.


_INCLUDES = {
    Role.SUBMIT: {Role.SUBMIT},
    Role.READ: {Role.READ},
    Role.REVIEW: {Role.REVIEW, Role.READ},
    Role.ADMIN: set(Role),
}


@dataclass(frozen=True, kw_only=True)
class Caller:
    tenant: str
    roles: tuple[Role, ...]
    name: str
    """Who a review is credited to."""
    contracts: frozenset[str] | None = None
    """The names that it is limited to."""
    submitter: str = ""
    """What its extractions are filed under. Empty with no key."""
    person: str = "local"
    """A stamp of its key, the same in any browser. It is no secret."""
    browser: str = ""
    """In the review app, what tells apart people who share a key."""

    @property
    def holder(self) -> str:
        """Whose a claim is."""
        return f"{self.name} {self.browser}".rstrip()

    @property
    def reach(self) -> Reach:
        """Roles say what a caller may do, and this says to what."""
        return Reach(self.tenant, self.contracts, None if self.may(Role.READ) else self.submitter)

    def may(self, role: str) -> bool:
        return any(role in _INCLUDES[own] for own in self.roles)


LOCAL_CALLER = Caller(tenant=DEFAULT_TENANT, roles=(Role.ADMIN,), name="local")
"""Whoever is at this machine, while no key exists."""


class Key(View):
    """All that is known of a key once it has been shown."""

    id: str
    tenant: str
    role: Role
    """The first of its roles."""
    roles: list[Role]
    contracts: list[str] | None
    """The names that it is limited to."""
    submits_as: str | None
    """If it replaces a key, the id of the first in that line."""
    name: str | None
    created_at: datetime
    revoked_at: datetime | None


class Access:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._salts: dict[str, str] = {}

    async def create_key(
        self,
        tenant: str,
        roles: str | Collection[str],
        name: str | None = None,
        *,
        contracts: Collection[str] | None = None,
        replaces: str | None = None,
    ) -> str:
        """A new key, with one role or several. Only its digest is kept.

        If it `replaces` another, the two count as one submitter. Nothing else passes from the old to the new.
        """
        _check_tenant(tenant)
        _check_contracts(contracts or ())
        role, *more_roles = dict.fromkeys(map(Role, [roles] if isinstance(roles, str) else roles))
        submits_as = None if replaces is None else await self._submitter_of(tenant, replaces)
        id_ = secrets.token_hex(6)
        key = f"{KEY_PREFIX}{id_}_{secrets.token_hex(24)}"
        await self._database.write(
            access.add_key,
            id=id_,
            digest=_digest(key),
            tenant=tenant,
            role=role,
            more_roles=more_roles,
            contracts=None if contracts is None else sorted(set(contracts)),
            submits_as=submits_as,
            name=name,
        )
        return key

    async def keys(self) -> list[Key]:
        return [_shown(row) for row in await self._database.read(access.all_keys)]

    async def revoke_key(self, id_or_key: str) -> None:
        if not await self._database.write(access.revoke_key, _id_of(id_or_key)):
            raise NotFound(_NO_SUCH_KEY)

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

    async def _submitter_of(self, tenant: str, id_or_key: str) -> str:
        key = await self._database.read(access.key_by_id, _id_of(id_or_key))
        if key is None:
            raise NotFound(_NO_SUCH_KEY)
        if key.tenant != tenant:
            raise Invalid(f"The key to replace belongs to the tenant `{key.tenant}`. Give that as --tenant.")
        return _submitter(key)

    async def _secrets(self, tenant: str) -> tuple[str, str]:
        row = await self._database.read(access.secrets_of, tenant) or await self._database.write(
            access.add_tenant, tenant, cache_salt=secrets.token_hex(32), webhook_secret=_new_webhook_secret()
        )
        return row.cache_salt, row.webhook_secret


def _shown(key: KeyRow) -> Key:
    return Key(
        id=key.id,
        tenant=key.tenant,
        role=key.role,
        roles=_roles(key),
        contracts=key.contracts,
        submits_as=key.submits_as,
        name=key.name,
        created_at=key.created_at,
        revoked_at=key.revoked_at,
    )


def _caller(key: KeyRow | None) -> Caller | None:
    if key is None:
        return None
    name = f"{key.name} ({key.id})" if key.name else key.id
    contracts = None if key.contracts is None else frozenset(key.contracts)
    return Caller(
        tenant=key.tenant,
        roles=_roles(key),
        name=name,
        contracts=contracts,
        submitter=_submitter(key),
        person=key.id,
    )


def _roles(key: KeyRow) -> tuple[Role, ...]:
    return tuple(Role(role) for role in (key.role, *key.more_roles))


def _submitter(key: KeyRow) -> str:
    return key.submits_as or key.id


def _id_of(id_or_key: str) -> str:
    return id_or_key.removeprefix(KEY_PREFIX).partition("_")[0]


def _check_contracts(names: Collection[str]) -> None:
    for name in names:
        if not re.fullmatch(NAME_PATTERN, name):
            raise Invalid(f"{name[:80]!r} is not a contract's name. Give the name alone, with no version.")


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
    return Caller(tenant=tenant, roles=(Role.ADMIN,), name="command line")
