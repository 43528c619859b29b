"""Every error as an RFC 9457 problem document, the framework's own included."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Match

from assay import pointers
from assay.apart.pool import TooLarge
from assay.contracts.names import BadReference
from assay.contracts.problems import Unusable
from assay.engines.base import EngineUnavailable
from assay.errors import AssayError
from assay.store.database import DatabaseUnavailable
from assay.workflow.refusals import (
    Busy,
    Conflict,
    Expired,
    Forbidden,
    Invalid,
    NotFound,
    QueueFull,
    RecordRefused,
)
from assay.workflow.views import FindingView, View, shown_findings

MEDIA_TYPE = "application/problem+json"
TEMPORARY = (429, 503)
_MAX_ERRORS = 20
_STATUSES: dict[type[AssayError], int] = {
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    Expired: 410,
    Invalid: 422,
    BadReference: 422,
    Unusable: 422,
    TooLarge: 422,
    QueueFull: 429,
    Busy: 503,
    EngineUnavailable: 503,
}
_MEANINGS = {
    400: "The body can't be parsed.",
    401: "The key is missing, unknown or revoked.",
    403: "The key doesn't allow this or, with no keys, the request is not from this machine.",
    404: "There is no such extraction, bundle or contract within the key's reach.",
    408: "The body stopped arriving.",
    409: "Someone else got there first.",
    410: "Retention has erased it.",
    413: "The body is larger than `ASSAY_MAX_BODY_BYTES`, or too much of it is other than text.",
    415: "The body is compressed.",
    422: "The request can't be carried out as it stands.",
    429: "The tenant's queue is full. Try again after `Retry-After` seconds.",
    503: "The service can't do this now. Try again after `Retry-After` seconds.",
    504: "The extraction is stored, and has no outcome yet.",
}


class Mistake(View):
    path: str
    """A JSON Pointer into the body, or the place of a parameter, such as `/query/limit`."""
    message: str


class Problem(View):
    """An error, as RFC 9457 describes it."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    """The cause and the fix."""
    errors: list[Mistake] = Field([])
    findings: list[FindingView] = Field([])
    """Why a reviewer's record was not accepted."""


def may_answer(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """The errors of a route, for OpenAPI."""
    if 413 in statuses:  # Every route that reads a body may answer all three.
        statuses = (*statuses, 408, 415)
    return {status: {"model": Problem, "description": _MEANINGS[status]} for status in statuses}


def problem_of(error: Exception) -> Problem:
    match error:
        case HTTPException():
            return _problem(error.status_code, error.detail)
        case RequestValidationError():
            mistakes = _mistakes(error.errors()[:_MAX_ERRORS])
            detail = " ".join(f"{each.path or 'The body'}: {each.message}" for each in mistakes)
            return _problem(422, detail, errors=mistakes)
        case Unusable():
            return _problem(422, str(error), errors=[vars(each) for each in error.problems])
        case RecordRefused():
            return _problem(422, str(error), findings=shown_findings(error.findings))
        case DatabaseUnavailable():  # Its own message names hosts and users.
            return _problem(503, "The database can't be used just now. The service's log says why.")
        case ClientDisconnect():
            return _problem(400, "The connection closed before the body had arrived.")
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return _problem(status, str(error))
    return _problem(500, "Assay failed on this request. The service's log shows where.")


def handle_errors(app: FastAPI, answer: Callable[[Request, Exception], Awaitable[Response]]) -> None:
    # Starlette raises an `Exception` again after its handler has answered, so that the server logs it.
    known = (HTTPException, RequestValidationError, ClientDisconnect, DatabaseUnavailable, *_STATUSES)
    for kind in (*known, Exception):
        app.add_exception_handler(kind, answer)


async def answer_problem(request: Request, error: Exception) -> Response:
    problem = problem_of(error)
    return Response(problem.to_json(), problem.status, headers_of(request, error, problem), MEDIA_TYPE)


def headers_of(request: Request, error: Exception, problem: Problem) -> Mapping[str, str] | None:
    if problem.status == 405 and (allowed := _methods_at(request)):
        return {"Allow": ", ".join(allowed)}
    return {"Retry-After": "5"} if problem.status in TEMPORARY else getattr(error, "headers", None)


def _methods_at(request: Request) -> list[str]:
    """Each method has a route of its own, and Starlette names only the first."""
    return [
        method
        for method in ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
        if any(
            route.matches({**request.scope, "method": method})[0] is Match.FULL
            for route in request.app.routes
        )
    ]


def _problem(status: int, detail: str, **more: Any) -> Problem:
    return Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, **more)


def _mistakes(errors: Iterable[Mapping[str, Any]]) -> list[Mistake]:
    return [Mistake(path=pointers.join("", *each["loc"]), message=f"{each['msg']}.") for each in errors]
