"""Why the service won't do what it was asked."""

from collections.abc import Sequence

from assay.errors import AssayError
from assay.findings import Finding


class NotFound(AssayError):
    """There is no such thing, or it is out of the caller's reach."""


class Forbidden(AssayError):
    """The caller's key doesn't allow it, whatever is stored."""


class Expired(AssayError):
    """Retention has erased it."""


class Conflict(AssayError):
    """Someone else got there first."""


class Invalid(AssayError):
    """The request is understood, and can't be carried out as it stands."""


class RecordRefused(Invalid):
    """A reviewer's record can't be accepted as it stands."""

    def __init__(self, message: str, findings: Sequence[Finding]) -> None:
        super().__init__(message)
        self.findings = findings


class Busy(AssayError):
    """Other work is in the way. The same call will work once that has ended."""


class QueueFull(AssayError):
    """The tenant has as much queued as it may."""


# What is out of reach must be refused in the very words of what is missing, so each wording is here once.


def no_such_extraction() -> NotFound:
    return NotFound("There is no extraction with that id.")


def no_such_bundle() -> NotFound:
    return NotFound("There is no bundle with that id.")


def no_such_contract(name: str, version: int | None) -> NotFound:
    asked = f"{name}@{version}" if version else name
    return NotFound(f"There is no contract {asked}. List the contracts to see their names and versions.")


def no_such_digest() -> NotFound:
    return NotFound("No contract with that digest has been used here. Send the contract itself.")


def needs_no_review(status: str) -> Conflict:
    return Conflict(f"This extraction is {status}, so it doesn't need a review.")


def key_reused() -> Invalid:
    return Invalid("This idempotency key was used for a different request. Give each request its own.")
