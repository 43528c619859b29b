"""What the checks made of one record."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from assay.checks.findings import Code, Finding
from assay.contracts.definition import OnFail
from assay.documents.document import Span
from assay.jsonvalues import JsonObject

_FAILURES = (Code.UNREADABLE_DOCUMENT, Code.ENGINE_ERROR, Code.UNUSABLE_CONTRACT)


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    ACCEPTED = "accepted"
    NEEDS_REVIEW = "needs_review"
    REJECTED = "rejected"
    FAILED = "failed"


class Source(StrEnum):
    """Who wrote a value."""

    MODEL = "model"
    REPAIR = "repair"
    LAYOUT = "layout"
    INPUT = "input"  # The caller, or the contract for a constant.
    REVIEWER = "reviewer"


@dataclass(frozen=True, kw_only=True)
class FieldReport:
    source: Source
    evidence: tuple[Span, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Verdict:
    record: JsonObject | None = None
    """None when the reply held no JSON object."""
    findings: tuple[Finding, ...] = ()
    fields: Mapping[str, FieldReport] = field(default_factory=dict)
    """One entry for each leaf of the record, by JSON Pointer."""
    passed_rules: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The rules that ran and passed, each with the pointers of the values that it read."""

    @cached_property
    def spans(self) -> Mapping[str, Span]:
        """Where each value that has evidence is printed."""
        return {path: field.evidence[0] for path, field in self.fields.items() if field.evidence}

    @property
    def status(self) -> Status:
        """The outcome, were nothing more done about the findings."""
        if any(finding.code in _FAILURES for finding in self.findings):
            return Status.FAILED
        if any(finding.on_fail is OnFail.REJECT for finding in self.findings):
            return Status.REJECTED
        return Status.NEEDS_REVIEW if self.findings else Status.ACCEPTED
