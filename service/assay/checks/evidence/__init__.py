"""Where a document prints a value. Evidence proves that it is printed, not that it is the right one."""

from assay.checks.evidence.citing import cite
from assay.checks.evidence.claims import Claim
from assay.checks.evidence.printed import Printed
from assay.checks.evidence.respelling import respells
from assay.checks.evidence.wrapped import cite_wrapped

__all__ = ["Claim", "Printed", "cite", "cite_wrapped", "respells"]
