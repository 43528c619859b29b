"""What is known of how one value was read. Confidence is fitted on this, and none of it quotes the value."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Signals:
    logprob: float | None = None
    """Of the value's least likely token. None where the model didn't write it, or the engine gives none."""
    agreement: bool | None = None
    """Whether the model and the layout reader gave the same value. None unless both gave one."""
    layout_support: float = 0
    """From 0 to 1: how sure the layout reader is of this very value."""
    layout_doubt: float = 0
    """From 0 to 1: how sure it is of another."""
    similarity: float = 0
    """From 0 to 1: how like the document the nearest reviewed one is."""
    precedent: float = 0
    """The same, for the nearest one that has this very value."""
    is_near_miss: bool = False
    """Whether it is almost a reviewed value."""
    is_respelled: bool = False
    """Whether the two readers gave one value in two spellings."""
    is_null: bool = False
    has_evidence: bool = False
    is_repaired: bool = False
    has_finding: bool = False
    """Whether a check found fault with it. A conflict with the layout reader doesn't count."""
