"""Where a document prints a value. Evidence proves that it is printed, not that it is the right one."""

from assay.evidence.citing import cite
from assay.evidence.printed import Printed
from assay.evidence.quotes import Quote
from assay.evidence.respelling import respells
from assay.evidence.wrapped import cite_wrapped

__all__ = ["Printed", "Quote", "cite", "cite_wrapped", "respells"]
