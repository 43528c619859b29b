"""Where a document prints a value, in what notation, and under which label.

Many patterns here take their first character and only then look behind it: `[0-9](?<![a-z].)`, and not
`(?<![a-z])[0-9]`. A search can skip to a first character, and must try a look-behind at every offset.
"""

from assay.evidence.citing import cite
from assay.evidence.printed import Printed
from assay.evidence.quotes import Quote
from assay.evidence.respelling import respells
from assay.evidence.wrapped import cite_wrapped

__all__ = ["Printed", "Quote", "cite", "cite_wrapped", "respells"]
