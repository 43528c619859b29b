"""One request with its retries, as steps that do no I/O: the two clients carry them out."""

import math
import random
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import httpx
from pydantic import ValidationError

from assay_client import errors
from assay_client.outcomes import Problem

Result = TypeVar("Result")

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 8.0
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
_PASSING = (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError)


@dataclass(frozen=True)
class Request:
    """Its step is answered with the response, or with the error that httpx raised."""

    method: str
    url: str
    options: dict[str, Any] = field(repr=False)
    receive: Callable[[bytes], None] | None = None
    """Takes the body of a success piece by piece. If that breaks off, the answer is still the response."""


# A float is seconds to sleep, and a path is answered with its bytes.
Steps: TypeAlias = Generator[Request | float | Path, Any, Result]


def exchange(request: Request, *, repeatable: bool, retries: float, deadline: float) -> Steps[httpx.Response]:
    """A request that isn't `repeatable` is sent again only if the service can't have acted on it."""
    for retry in count():
        answer: httpx.Response | httpx.RequestError = yield request
        if isinstance(answer, httpx.Response) and answer.is_success:
            return answer
        error = _error_of(request, answer)
        pause = _pause(retry, getattr(error, "retry_after", None))
        untouched = isinstance(answer, _NEVER_SENT) or isinstance(error, errors.QueueFull)
        passing = isinstance(answer, _PASSING) or isinstance(error, errors.Unavailable)
        if (
            not (untouched or (passing and repeatable))
            or retry >= retries
            or time.monotonic() + pause > deadline
        ):
            break
        yield pause
    raise error


def deadline_in(seconds: float | None) -> float:
    return math.inf if seconds is None else time.monotonic() + seconds


def _pause(retry: int, retry_after: float | None) -> float:
    """The jitter keeps callers that were refused together from coming back together."""
    backoff = min(_FIRST_PAUSE * 2.0 ** min(retry, 10), _LONGEST_PAUSE)
    return random.uniform(backoff / 2, backoff) + (retry_after or 0)


def _error_of(request: Request, answer: httpx.Response | httpx.RequestError) -> errors.AssayError:
    if isinstance(answer, httpx.RequestError):
        host = httpx.URL(request.url).netloc.decode()
        unreachable = errors.Unreachable(f"No answer from Assay at {host} ({answer!r}). Is it running?")
        unreachable.__cause__ = answer
        return unreachable
    problem = _problem_of(answer)
    error = errors.BY_STATUS.get(answer.status_code, errors.StatusError)(problem.detail)
    error.problem = problem
    if (seconds := answer.headers.get("retry-after", "")).isdecimal():
        error.retry_after = float(seconds)
    return error


def _problem_of(response: httpx.Response) -> Problem:
    try:
        return Problem.model_validate_json(response.content)
    except ValidationError:
        status = response.status_code
        detail = f"{status} {response.reason_phrase}, and not from Assay. Check the URL, and any proxy."
        return Problem(status=status, detail=detail)
