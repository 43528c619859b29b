"""What to do after an attempt."""

from collections.abc import Sequence

from assay.contracts.definition import OnFail
from assay.findings import Code, Finding
from assay.readers.events import Purpose


def decide(findings: Sequence[Finding], *, repairs_left: int, may_enlarge: bool) -> Purpose | None:
    """The purpose of the next attempt, or None if the extraction has its outcome."""
    codes = {finding.code for finding in findings}
    if Code.SEVERAL_DOCUMENTS in codes:  # No reading of such a file is the right one.
        return None
    if Code.TRUNCATED in codes:
        return Purpose.LARGER_BUDGET if may_enlarge else None
    if Code.REFUSED in codes or any(_is_final(finding, findings) for finding in findings):
        return None
    return Purpose.REPAIR if repairs_left and repairable(findings) else None


def repairable(findings: Sequence[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.on_fail is OnFail.REPAIR]


def _is_final(finding: Finding, findings: Sequence[Finding]) -> bool:
    """Whether a rule has called for a person or a rejection, over values that were read soundly."""
    if finding.code is not Code.RULE_FAILED or finding.on_fail is OnFail.REPAIR:
        return False
    return not any(
        finding.overlaps(other) for other in repairable(findings) if other.code is not Code.RULE_FAILED
    )
