"""Why the work could not be done. A document that is not accepted is an outcome, and no error."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from assay_client.bundles import Bundle
    from assay_client.outcomes import Extraction, Pending, Problem


class AssayError(Exception):
    idempotency_key: str | None = None
    """From `extract` and `submit`. Call again with it, and the document is still read only once."""


class Unreachable(AssayError):
    """No answer came. The request may or may not have been carried out."""


class CutOff(AssayError):
    """An export ended early. A path is left as it was, and an open file has only a part."""


class UnexpectedAnswer(AssayError):
    """What answered is not Assay."""


class NotAccepted(AssayError):
    """`unwrap` found no record."""

    outcome: Extraction


class StillPending(AssayError, TimeoutError):
    """The wait is over. The extraction is stored, and goes on."""

    extraction: Pending


class BundlePending(AssayError, TimeoutError):
    """The wait is over. The bundle is stored, and goes on."""

    bundle: Bundle


class StatusError(AssayError):
    """The service, or a proxy before it, answered with an error."""

    problem: Problem
    retry_after: float | None = None


class Unauthorized(StatusError):
    """The key is missing, unknown or revoked."""


class Forbidden(StatusError):
    """The key's role doesn't allow this."""


class NotFound(StatusError):
    """There is no such extraction or contract for this tenant."""


class Conflict(StatusError):
    """The version holds other content, or someone else has decided or claimed the extraction."""


class Expired(StatusError):
    """Retention has erased the document."""


class Invalid(StatusError):
    """The request can't be carried out as it stands. See `problem.errors` and `problem.findings`."""


class QueueFull(StatusError):
    """The tenant has as much queued as it may."""


class Unavailable(StatusError):
    """The service can't do this now."""


BY_STATUS: dict[int, type[StatusError]] = {
    **dict.fromkeys((400, 413, 415, 422), Invalid),
    401: Unauthorized,
    403: Forbidden,
    404: NotFound,
    409: Conflict,
    410: Expired,
    429: QueueFull,
    **dict.fromkeys((502, 503, 504), Unavailable),
}
