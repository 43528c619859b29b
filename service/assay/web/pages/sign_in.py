"""Signing in with a key, and out."""

from fastapi import Request, Response

from assay.api.guard import TheService
from assay.web.rendering import go, page_router, render, url
from assay.web.visitors import (
    SESSION_COOKIE,
    Posted,
    cookie,
    is_own_path,
    remember_browser,
    root_of,
    set_cookie,
    signed_in,
)
from assay.workflow.access.keys import SESSION_SECONDS
from assay.workflow.service import Service

router = page_router()


@router.get("/sign-in")
async def sign_in_page(request: Request, service: TheService, then: str = "") -> Response:
    if not await service.access.has_keys():
        return go(request, url(request, "/"))
    return await render(request, "sign_in.html", then=then, refused=False)


@router.post("/sign-in")
async def sign_in(request: Request, service: TheService, form: Posted, then: str = "") -> Response:
    session = await service.access.sign_in(form.get("key", "").strip())
    if session is None:
        return await render(request, "sign_in.html", 403, then=then, refused=True)
    earlier, now = await signed_in(request, service), await service.access.signed_in(session)
    if earlier and now and earlier.person != now.person:
        await _end_session(request, service)
    response = go(request, then if is_own_path(request, then) else url(request, "/"))
    set_cookie(request, response, SESSION_COOKIE, session, SESSION_SECONDS)
    remember_browser(request, response)  # Anew, so that it can't end before the session does.
    return response


@router.post("/sign-out")
async def sign_out(request: Request, service: TheService, _: Posted) -> Response:
    await _end_session(request, service)
    response = go(request, url(request, "/sign-in"))
    set_cookie(request, response, SESSION_COOKIE, "", 0)
    # Edits that never reached the server must not stay for the next person. But this header clears the whole
    # origin's storage, which under a sub-path is other applications' too. There, visitor.js alone does it.
    if not root_of(request):
        response.headers["Clear-Site-Data"] = '"storage"'
    return response


async def _end_session(request: Request, service: Service) -> None:
    if caller := await signed_in(request, service):
        # In this order, so that an open page can't claim again in between.
        await service.access.sign_out(cookie(request, SESSION_COOKIE))
        await service.reviewing.queue.release_all(caller)
