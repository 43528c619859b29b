"""What a split is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from assay.contracts.contract import Contract
from assay.documents.document import Document


@dataclass(frozen=True, kw_only=True)
class KnownDocument:
    """One whole document that a person has seen, and so the right cut and type for its pages."""

    pages: tuple[str, ...]
    """The text of each."""
    contract: Contract | None
    """One of the task's. None if the person said that it fits none of them."""


@dataclass(frozen=True, kw_only=True)
class SplitTask:
    contracts: Sequence[Contract]
    document: Document
    """One file's. A mail's attachments are each split by themselves."""
    known: Sequence[KnownDocument] = ()
    """The newest first."""
    is_cover_note: bool = False
    """Whether it is the body of a mail that has attachments, which is seldom a document itself."""
    cache_salt: str | None = None


class Unsure(StrEnum):
    START = "start"  # Its first page may belong to the document before.
    END = "end"  # The page after its last may belong to it.
    INSIDE = "inside"  # Another document may start within it.
    TYPE = "type"  # It may belong to another contract, or to none.


@dataclass(frozen=True, kw_only=True)
class Stretch:
    """One document of a file. A file's stretches follow each other, and leave out no page."""

    first: int
    last: int
    """Both are counted from 1, among `page_extents` of the document."""
    contract: Contract
    """If it is not recognised, the one that it is nearest to."""
    is_recognised: bool = True
    unsure_of: frozenset[Unsure] = frozenset()
