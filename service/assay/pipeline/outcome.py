"""How an extraction ended, and the attempts that led there."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from assay import pointers
from assay.checks.verdict import FieldReport
from assay.engines.base import EngineInfo
from assay.findings import Code, Finding, Status, status_of
from assay.jsonvalues import JsonObject
from assay.learning.gate import GATE_CODES, Gate
from assay.learning.signals import Signals
from assay.readers.events import Attempt


@dataclass(frozen=True, kw_only=True)
class Outcome:
    record: JsonObject | None = None
    findings: tuple[Finding, ...] = ()
    fields: Mapping[str, FieldReport] = field(default_factory=dict)
    signals: Mapping[str, Signals] = field(default_factory=dict)
    """One entry for each of `fields` that the caller didn't give."""
    confidence: float | None = None
    """None only where there is no record."""
    confidences: Mapping[str, float] = field(default_factory=dict)
    """Of each field that has `signals`."""
    calibrated: bool = False
    attempts: tuple[Attempt, ...] = ()
    engine: EngineInfo | None = None

    @property
    def status(self) -> Status:
        return status_of(self.findings)

    @property
    def data(self) -> JsonObject | None:
        """The record, if it was accepted."""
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

    @property
    def prompt_tokens(self) -> int:
        return sum(attempt.prompt_tokens for attempt in self.attempts)

    @property
    def output_tokens(self) -> int:
        return sum(attempt.output_tokens for attempt in self.attempts)

    def through(self, gate: Gate) -> "Outcome":
        """The outcome as this gate leaves it, in place of what any other gate did.

        `extract` has applied the task's own. Calibration tries others on the same outcome.
        """
        if self.record is None:
            return self
        assessment = gate.assess(self.signals)
        findings = tuple(each for each in self.findings if each.code not in GATE_CODES)
        if not findings and assessment.hold:
            findings = (assessment.hold,)
        return replace(
            self,
            findings=findings,
            confidence=assessment.confidence,
            confidences=assessment.confidences,
            calibrated=gate.is_calibrated,
        )
