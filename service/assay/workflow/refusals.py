"""Why the service won't do what it was asked."""

from collections.abc import Sequence

from assay.checks.findings import Finding
from assay.errors import AssayError


class NotFound(AssayError):
    """There is no such thing, or it is another tenant's."""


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


class QueueFull(AssayError):
    """The tenant has as much queued as it may."""
