"""What a value's place in the document says for or against it."""

from dataclasses import dataclass

from assay.documents.document import Span
from assay.findings import Finding

CLEAR_FIT = 0.7
"""A label that fits this well is the field's own. One with a word that we don't know falls just short."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Placement:
    fit: float = 0
    """Of its best label or heading, from −1 to 1. A value with no label has 0, and is not thereby wrong."""
    best_print: Span | None = None
    """The one under that label, if the label is clearly its own. It is the better evidence."""
    rivals: tuple[Span, ...] = ()
    """Other values that stand under a label which fits about as well, or better. The best comes first."""
    adds_up: bool = False
    """Whether it is part of a sum or a product that holds on the page."""
    is_whole: bool = False
    """Of a list, if the task asks: whether its items are a table's rows, and no such row is left over."""
    fault: Finding | None = None

    @property
    def is_confirmed(self) -> bool:
        """Whether the document itself says that this is the field's value, and says it of no other."""
        return (self.fit >= CLEAR_FIT or self.adds_up) and not self.rivals and self.fault is None
