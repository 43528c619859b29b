"""Who is calling, whether they may, and whether they reach it. It is settled before a body is read."""

import ipaddress
import secrets
from collections.abc import Sequence
from typing import Annotated

from fastapi import Depends, HTTPException, Request, Security
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer, SecurityScopes

from assay.sharing.party import work_for
from assay.workflow.access.keys import KEY_PREFIX, LOCAL_CALLER, Caller, Role
from assay.workflow.access.reach import require_bundle, require_extraction, require_name
from assay.workflow.refusals import Forbidden
from assay.workflow.service import Service

_CREATE_A_KEY = "To call it from elsewhere, create a key with `assay keys create`."

_bearer = HTTPBearer(
    scheme_name="key",
    description=(
        "A key from `assay keys create`. A route lists the roles that may call it. "
        "`review` includes `read`, and `admin` may do everything."
    ),
    auto_error=False,
)
_Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


TheService = Annotated[Service, Depends(_service)]


def is_loopback(host: str) -> bool:
    """Whether the name or address can only mean this machine. No name is looked up."""
    try:
        address = ipaddress.ip_address(host.removeprefix("[").removesuffix("]"))
    except ValueError:
        return host.lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


async def _caller(request: Request, credentials: _Credentials, needed: SecurityScopes) -> Caller:
    access = (await _service(request)).access
    if credentials is None and not await access.has_keys():
        require_local(request)
        work_for(LOCAL_CALLER.tenant)
        return LOCAL_CALLER
    caller = await access.holder_of(credentials.credentials) if credentials else None
    if caller is None:
        detail = (
            "That key is unknown or revoked." if credentials else "Send a key as `Authorization: Bearer KEY`."
        )
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
    await admit(request, caller, needed.scopes)
    return caller


async def _sdk_caller(request: Request, credentials: _Credentials, needed: SecurityScopes) -> Caller:
    """OpenAI's SDK always sends a key. While Assay has none, one that is not of its making counts as none."""
    is_foreign = credentials is not None and not credentials.credentials.startswith(KEY_PREFIX)
    if is_foreign and not await (await _service(request)).access.has_keys():
        credentials = None
    return await _caller(request, credentials, needed)


async def admit(request: Request, caller: Caller, roles: Sequence[str]) -> None:
    """Refuse a caller who has none of `roles`, or who doesn't reach what the path names.

    A route or a page gets its caller only by way of this, so none can forget to check. In a path, `{name}`
    is always a contract's name. `{id}` belongs to that contract, or else is a bundle's or an extraction's.
    """
    if roles and not any(caller.may(role) for role in roles):
        needed, held = " or ".join(roles), " and ".join(caller.roles)
        raise Forbidden(f"This takes the role {needed}, and the key has {held}.")
    work_for(caller.tenant)
    named = request.path_params
    if "name" in named:
        require_name(caller.reach, named["name"])
    elif named:
        require = require_bundle if "/bundles/{id}" in request.scope["route"].path else require_extraction
        await require((await _service(request)).database, caller.reach, named["id"])


def require_local(request: Request) -> None:
    """A web page can reach loopback too: from its own origin, or under its own name by DNS rebinding."""
    host = request.headers.get("host", "")
    name, _, port = host.rpartition(":")
    if not (
        request.client and is_loopback(request.client.host) and is_loopback(name if port.isdigit() else host)
    ):
        raise HTTPException(403, f"With no key, Assay answers only on localhost. {_CREATE_A_KEY}")
    own_origin = f"{request.scope['scheme']}://{host}"
    if request.headers.get("origin", own_origin) != own_origin:
        raise HTTPException(403, f"With no key, Assay doesn't answer another site's page. {_CREATE_A_KEY}")


async def _metrics_tenant(request: Request, credentials: _Credentials, needed: SecurityScopes) -> str | None:
    """The tenant whose series the caller may see, or None for the operator, who sees all."""
    token = (await _service(request)).settings.metrics_token
    given = credentials.credentials if credentials else ""
    if token and secrets.compare_digest(given.encode(), token.get_secret_value().encode()):
        return None
    caller = await _caller(request, credentials, needed)
    if not caller.reach.is_whole:
        raise Forbidden("Metrics tell of all the tenant's contracts, and this key is limited to some.")
    return caller.tenant


Anyone = Annotated[Caller, Security(_caller)]
Submitter = Annotated[Caller, Security(_caller, scopes=[Role.SUBMIT])]
Reader = Annotated[Caller, Security(_caller, scopes=[Role.READ])]
Reporter = Annotated[Caller, Security(_caller, scopes=[Role.SUBMIT, Role.REVIEW])]
Reviewer = Annotated[Caller, Security(_caller, scopes=[Role.REVIEW])]
Admin = Annotated[Caller, Security(_caller, scopes=[Role.ADMIN])]
AnySdk = Annotated[Caller, Security(_sdk_caller)]
SubmittingSdk = Annotated[Caller, Security(_sdk_caller, scopes=[Role.SUBMIT])]
MetricsTenant = Annotated[str | None, Security(_metrics_tenant, scopes=[Role.ADMIN])]
