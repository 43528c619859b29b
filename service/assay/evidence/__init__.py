"""Where a document prints a value, in what notation, and under which label."""

from assay.evidence.citing import cite
from assay.evidence.printed import Printed
from assay.evidence.quotes import Quote
from assay.evidence.respelling import respells
from assay.evidence.wrapped import cite_wrapped

__all__ = ["Printed", "Quote", "cite", "cite_wrapped", "respells"]
