"""How an extraction ended, and the attempts that led there."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from assay import pointers
from assay.checks.findings import Code, Finding
from assay.checks.verdict import FieldReport, Status
from assay.engines.base import EngineInfo, Finish
from assay.jsonvalues import JsonObject
from assay.learning.signals import Signals


class Purpose(StrEnum):
    FIRST = "first"
    PART = "part"  # The first at one part of a long document.
    LARGER_BUDGET = "larger_budget"
    REPAIR = "repair"


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """One model call that gave a reply."""

    purpose: Purpose
    prompt_digest: str
    reply: str
    finish: Finish
    findings: tuple[Finding, ...]
    """What was wrong with the whole record after this call."""
    prompt_tokens: int
    output_tokens: int
    retries: int
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Outcome:
    status: Status
    record: JsonObject | None = None
    findings: tuple[Finding, ...] = ()
    fields: Mapping[str, FieldReport] = field(default_factory=dict)
    signals: Mapping[str, Signals] = field(default_factory=dict)
    """One entry for each of `fields` that the caller didn't give."""
    confidence: float | None = None
    confidences: Mapping[str, float] = field(default_factory=dict)
    """Of each field that has `signals`. The gate sets this, `confidence` and `calibrated`."""
    calibrated: bool = False
    attempts: tuple[Attempt, ...] = ()
    engine: EngineInfo | None = None

    @property
    def data(self) -> JsonObject | None:
        """The record, if it passed every check."""
        return self.record if self.status is Status.ACCEPTED else None

    @property
    def candidate(self) -> JsonObject | None:
        """The best record that was read, if it was not accepted."""
        return None if self.status is Status.ACCEPTED else self.record

    @property
    def unread(self) -> list[str]:
        """Where the record has no value only because none was read, which is not "not stated"."""
        paths = (path for each in self.findings if each.code is Code.INCOMPLETE for path in each.paths)
        return [path for path in paths if pointers.get(self.record, path) is None]
