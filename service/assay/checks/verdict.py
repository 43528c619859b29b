"""What the checks made of one draft."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from assay.documents.document import Span
from assay.draft import Draft
from assay.findings import Code, Finding, Status, status_of
from assay.jsonvalues import JsonObject

_CUT_SHORT = (Code.TRUNCATED, Code.REPETITION, Code.REFUSED, Code.MALFORMED_JSON, Code.INCOMPLETE)


@dataclass(frozen=True, kw_only=True)
class FieldReport:
    source: str
    evidence: tuple[Span, ...] = ()
    is_vouched_for: bool = False
    """Whether reviews have taught that the value is right, so that the rules of thumb on places gave way."""


@dataclass(frozen=True, kw_only=True)
class Verdict:
    draft: Draft = field(default_factory=Draft)
    """With its evidence, and with the inputs and constants that the service fills in."""
    findings: tuple[Finding, ...] = ()
    """Those of the checks, and then the draft's own doubts."""
    fields: Mapping[str, FieldReport] = field(default_factory=dict)
    """One entry for each leaf of the record, by JSON Pointer."""

    @property
    def record(self) -> JsonObject | None:
        return self.draft.record

    @property
    def spans(self) -> Mapping[str, Span]:
        return self.draft.spans

    @property
    def status(self) -> Status:
        return status_of(self.findings)

    @property
    def causes_first(self) -> tuple[Finding, ...]:
        """The findings as a person is told them. A bundle, or a reading cut short, explains the rest."""
        causes = {finding for finding in self.findings if finding.code is Code.SEVERAL_DOCUMENTS}
        for doubt in self.draft.doubts:
            # With neither, it is only a repair that broke off, and what called for the repair matters more.
            if doubt.code in _CUT_SHORT and (self.draft.is_partial or doubt.paths):
                causes.add(doubt)
        return tuple(sorted(self.findings, key=lambda finding: finding not in causes))

    def doubting(self, findings: Iterable[Finding]) -> "Verdict":
        """With further doubts about how the record was read."""
        doubts = tuple(findings)
        return replace(self, draft=self.draft.doubting(doubts), findings=(*self.findings, *doubts))
