"""Errors in OpenAI's shape, for the paths that its clients call."""

import re

from fastapi import HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError

from assay import pointers
from assay.api.problems import headers_of, problem_of
from assay.api.root_path import below
from assay.contracts.problems import InvalidInputs, UnusableContract
from assay.workflow.views import View

# Assay serves only the first two. A program that calls another still gets an error that its SDK can read.
_OPENAI_PATHS = re.compile(r"/v1/(chat|models|responses|completions|embeddings|files)(/|$)")
_NO_SUCH_ROUTE = "Of OpenAI's API, Assay has only `POST /v1/chat/completions` and `GET /v1/models`."
_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
_CODES = {
    401: "invalid_api_key",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    408: "request_timeout",
    410: "expired",
    413: "request_too_large",
    415: "unsupported_encoding",
    429: "queue_full",
    500: "internal_error",
    503: "unavailable",
}


class ChatFault(View):
    message: str
    """The cause and the fix."""
    type: str
    param: str | None
    """The part of the request that is at fault, such as `messages[0].content`."""
    code: str
    """An open list: expect new codes."""
    extraction_id: str | None
    """Set if the document is stored in spite of the error."""


class ChatError(View):
    """An error, as OpenAI's API gives it."""

    error: ChatFault


class ChatFailure(HTTPException):
    """An error that knows its own `code` and `param`."""

    def __init__(
        self,
        message: str,
        *,
        status: int = 400,
        code: str = "invalid_request",
        param: str | None = None,
        extraction_id: str | None = None,
    ) -> None:
        super().__init__(status, message)
        self.code = code
        self.param = param
        self.extraction_id = extraction_id


def is_openai_path(path: str) -> bool:
    return bool(_OPENAI_PATHS.match(path))


def is_openai_request(request: Request) -> bool:
    # A 500 is answered from outside `UnderRootPath`, where the scope doesn't name the root.
    return is_openai_path(below(request.app.state.service.settings.root_path, request.scope["path"]))


def openai_status(status: int) -> int:
    """Where Assay's own routes answer 422, OpenAI answers 400, and programs catch `BadRequestError`."""
    return 400 if status == 422 else status


def error_of(error: Exception) -> ChatError:
    problem = problem_of(error)
    status = openai_status(problem.status)
    message, code, param, extraction_id = problem.detail, _CODES.get(status, "invalid_request"), None, None
    match error:
        case ChatFailure():
            code, param, extraction_id = error.code, error.param, error.extraction_id
        case RequestValidationError():
            param = _param_at(problem.errors[0].path)
        case InvalidInputs():
            code, param = "invalid_inputs", "inputs"
        case UnusableContract():
            code = "invalid_schema"
        case _ if message == "Not Found":  # The router's own words.
            message = _NO_SUCH_ROUTE
    kind = _TYPES.get(status, "server_error" if status >= 500 else "invalid_request_error")
    return ChatError(
        error=ChatFault(message=message, type=kind, param=param, code=code, extraction_id=extraction_id)
    )


async def answer_error(request: Request, error: Exception) -> Response:
    problem = problem_of(error)
    status, headers = openai_status(problem.status), headers_of(request, error, problem)
    return Response(error_of(error).to_json(), status, headers, "application/json")


def _param_at(pointer: str) -> str | None:
    """`/messages/0/role` is `messages[0].role`."""
    steps = [f"[{step}]" if step.isdecimal() else f".{step}" for step in pointers.split(pointer)]
    return "".join(steps).removeprefix(".") or None
