"""Who is at the browser, and whether a form really comes from one of our pages."""

import asyncio
import re
import secrets
from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256
from typing import Annotated
from urllib.parse import parse_qsl, unquote

from fastapi import Depends, HTTPException, Request, Response, Security
from fastapi.security import SecurityScopes
from starlette.requests import cookie_parser

from assay.api.bodies import read_bytes
from assay.api.guard import TheService, admit, require_local
from assay.workflow.access.keys import LOCAL_CALLER, Caller, Role
from assay.workflow.service import Service

BROWSER_COOKIE = "assay_browser"
SESSION_COOKIE = "assay_session"
_BROWSER_SECONDS = 400 * 86_400  # The longest that browsers allow.
_SECRET = re.compile("[0-9a-f]{48}")
_MAX_FIELDS = 100_000
_MAX_FORM_BYTES = 16 * 2**20
_MAX_STRANGERS_BYTES = 16 * 1024


class SignedOut(HTTPException):
    def __init__(self) -> None:
        super().__init__(401, "You are signed out.")


def root_of(request: Request) -> str:
    """The sub-path that the app is served under, or nothing."""
    return str(request.scope.get("root_path", ""))


def cookie(request: Request, name: str) -> str:
    """Of two with one name, the first, which has the longer path (RFC 6265, 5.4).

    The other is from an Assay that is, or was, at the root of the host. `request.cookies` gives that one.
    """
    for header in request.headers.getlist("cookie"):
        for pair in header.split(";"):
            if (value := cookie_parser(pair).get(name)) is not None:
                return value
    return ""


def browser_secret(request: Request) -> str:
    """A random value that stays with the browser from one sign-in to the next, and through a restart."""
    if not hasattr(request.state, "browser"):
        sent = cookie(request, BROWSER_COOKIE)
        request.state.browser = sent if _SECRET.fullmatch(sent) else secrets.token_hex(24)
    return str(request.state.browser)


def csrf_token(request: Request) -> str:
    return _derived(request, "csrf")


def remember_browser(request: Request, response: Response) -> None:
    set_cookie(request, response, BROWSER_COOKIE, browser_secret(request), _BROWSER_SECONDS)


def set_cookie(request: Request, response: Response, name: str, value: str, seconds: int) -> None:
    is_secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    path = root_of(request) or "/"  # Other applications on the host are not sent it.
    response.set_cookie(
        name, value, max_age=seconds, path=path, httponly=True, samesite="lax", secure=is_secure
    )


def require_own_page(request: Request, token: object) -> None:
    """The browser must say that the form is from this origin, and the form must hold this browser's token."""
    headers = request.headers
    if "sec-fetch-site" in headers:
        is_own = headers["sec-fetch-site"] == "same-origin"
    else:  # Browsers send that header only to HTTPS and localhost.
        is_own = "origin" not in headers or headers["origin"].partition("://")[2] == headers.get("host")
    if not (is_own and secrets.compare_digest(str(token).encode(), csrf_token(request).encode())):
        raise HTTPException(
            403, "This form didn't come from a current page of Assay's. Reload, and try again."
        )


def require_same_person(caller: Caller, form: Mapping[str, str]) -> None:
    """A page that says who opened it must not act for whoever has signed in on that browser since."""
    if form.get("person", caller.person) != caller.person:
        raise HTTPException(401, "Since this page was opened, this browser has signed in with another key.")


def is_own_path(request: Request, path: str) -> bool:
    """Whether a redirect to it stays within the app, however a browser reads it."""
    if not re.fullmatch(r"/(?!/)[!-\[\]-~]*", path):
        return False
    steps = unquote(re.split("[?#]", path)[0]).split("/")
    return path.startswith(f"{root_of(request)}/") and ".." not in steps


async def _posted(request: Request) -> dict[str, str]:
    # Whoever can reach the sign-in page can post to it, with no key.
    is_known = hasattr(request.state, "caller")
    body = await read_bytes(request, _MAX_FORM_BYTES if is_known else _MAX_STRANGERS_BYTES)
    try:
        fields = await asyncio.to_thread(
            parse_qsl, body.decode(errors="replace"), keep_blank_values=True, max_num_fields=_MAX_FIELDS
        )
    except ValueError as error:
        raise HTTPException(413, f"A form may have {_MAX_FIELDS:,} fields. Use the HTTP API.") from error
    form = dict(fields)
    require_own_page(request, form.get("csrf"))
    if is_known:
        require_same_person(request.state.caller, form)
    return form


async def signed_in(request: Request, service: Service) -> Caller | None:
    caller = await service.access.signed_in(cookie(request, SESSION_COOKIE))
    return caller and _at_browser(request, caller)


async def _visitor(request: Request, service: TheService, needed: SecurityScopes) -> Caller:
    if await service.access.has_keys():
        caller = await signed_in(request, service)
    else:
        require_local(request)
        caller = _at_browser(request, LOCAL_CALLER)
    if caller is None:
        raise SignedOut
    request.state.caller = caller
    await admit(request, caller, needed.scopes)
    return caller


def _at_browser(request: Request, caller: Caller) -> Caller:
    return replace(caller, browser=_derived(request, "claims")[:16])


def _derived(request: Request, purpose: str) -> str:
    return sha256(f"{purpose} {browser_secret(request)}".encode()).hexdigest()


Posted = Annotated[dict[str, str], Depends(_posted)]
Anyone = Annotated[Caller, Security(_visitor)]
Submitter = Annotated[Caller, Security(_visitor, scopes=[Role.SUBMIT])]
Reader = Annotated[Caller, Security(_visitor, scopes=[Role.READ])]
Reporter = Annotated[Caller, Security(_visitor, scopes=[Role.SUBMIT, Role.REVIEW])]
Reviewer = Annotated[Caller, Security(_visitor, scopes=[Role.REVIEW])]
