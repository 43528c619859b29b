"""Pages, redirects and errors, each with the headers that keep a document from being more than text."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, PlainTextResponse, RedirectResponse
from fastapi.routing import APIRoute
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.exceptions import HTTPException

from assay.api.problems import problem_of
from assay.errors import AssayError
from assay.web import wording
from assay.web.visitors import (
    BROWSER_COOKIE,
    SignedOut,
    browser_secret,
    cookie,
    csrf_token,
    remember_browser,
    root_of,
)

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",  # A cached page would be a copy that erasure never reaches.
}

_templates = Environment(
    loader=PackageLoader("assay.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= wording.FILTERS


def url(request: Request, path: str, /, **query: object) -> str:
    """A link within the app. Empty parameters are left out."""
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{root_of(request)}{path}{'?' if given else ''}{given}"


def from_script(request: Request) -> bool:
    """Whether a page's script is asking, and the page is still there to show the answer."""
    return request.headers.get("x-requested-with") == "fetch"


async def render(request: Request, template: str, status: int = 200, /, **values: object) -> Response:
    shared = {
        "url": partial(url, request),
        "visitor": getattr(request.state, "caller", None),
        "csrf": csrf_token(request),
    }
    return await asyncio.to_thread(
        lambda: HTMLResponse(_templates.get_template(template).render(shared | values), status)
    )


def go(request: Request, location: str) -> Response:
    """A redirect. A script would follow one unseen, so it is told where to go instead."""
    if from_script(request):
        return Response(status_code=204, headers={"Location": location})
    return RedirectResponse(location, 303)


async def _refusal(request: Request, error: Exception) -> Response:
    problem = problem_of(error)
    if from_script(request):
        return PlainTextResponse(problem.detail, problem.status)
    if isinstance(error, SignedOut):
        here = f"{request.url.path}?{request.url.query}".rstrip("?")
        comes_back = request.method == "GET" and here != url(request, "/")
        return go(request, url(request, "/sign-in", then=here if comes_back else None))
    return await render(request, "error.html", problem.status, problem=problem)


class _PageRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            try:
                response = await handle(request)
            except (AssayError, HTTPException, RequestValidationError) as error:
                response = await _refusal(request, error)
            response.headers.update(_HEADERS)
            if request.method == "GET" and cookie(request, BROWSER_COOKIE) != browser_secret(request):
                remember_browser(request, response)
            return response

        return answer


def page_router() -> APIRouter:
    return APIRouter(route_class=_PageRoute)
