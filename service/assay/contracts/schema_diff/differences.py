"""One difference between two schemas, and whom each sort breaks."""

from collections.abc import Iterable
from typing import NamedTuple

from assay.contracts.changes import Party

# Whom each sort of change breaks.
WIDER = (Party.STRICT,)
"""More is allowed, as under a higher `maximum`. The old schema may refuse a new record."""
NARROWER = (Party.STORED,)
"""Less is allowed. The new schema may refuse an old record."""
SURPRISE = (Party.STRICT, Party.TOLERANT)
"""So much more is allowed, such as a new type or enum member, that a consumer's code may not expect it."""


class SchemaDifference(NamedTuple):
    path: str
    message: str
    breaks: tuple[Party, ...]
    is_rename: bool = False


def listed(words: Iterable[str], conjunction: str = "or") -> str:
    return f" {conjunction} ".join(words)
