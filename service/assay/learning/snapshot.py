"""A snapshot is a fixed way of reading and scoring. A bound belongs to one, and ends with it."""

from collections.abc import Sequence
from dataclasses import dataclass

from assay.learning.bound import Plan, Point
from assay.learning.bound.prospects import Support
from assay.learning.confidence import Scorer


@dataclass(frozen=True, kw_only=True)
class Basis:
    """What a snapshot takes as given. If any of it changes, its tests say nothing of new records."""

    contract_digest: str
    model: str
    backend: str
    assay_version: str
    embeddings: str
    """The models that its choices are read with, or `none`."""
    max_error: float | None
    counted_paths: tuple[str, ...]

    def change_to(self, now: "Basis") -> str | None:
        """The first difference, in words for the operator."""
        if self.contract_digest != now.contract_digest:
            return "The live version changed."
        if self.model != now.model:
            return f"The model changed, from {self.model} to {now.model}."
        if self.backend != now.backend:
            return "The grammar backend changed."
        if self.assay_version != now.assay_version:
            return "Assay's version changed."
        if self.embeddings != now.embeddings:
            return "The embedding models changed."
        if self.max_error != now.max_error:
            return "The policy's max_error changed."
        if self.counted_paths != now.counted_paths:
            return "The policy's counted_paths changed."
        return None


@dataclass(frozen=True, kw_only=True)
class Cutoff:
    """Where a snapshot's training data ends. Only later documents may test it."""

    last_id: str
    """An extraction's. Ids sort by the time of submission."""
    last_serial: int
    """An example's. An earlier document that is reviewed afterwards gets a later serial, and stays out."""


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """All that is fixed when a snapshot is trained."""

    basis: Basis
    cutoff: Cutoff
    examples: int
    """How many it may show to the readers."""
    reviewed: int
    """How many reviewed records lie before the cutoff. A rejected or very long one is no example."""
    scorer: Scorer
    plan: Plan | None
    """None without `max_error`."""
    series_start: str
    """The `last_id` of the first in its series: those that succeed one another, and share the risk."""


@dataclass(frozen=True, kw_only=True)
class Progress:
    """What a snapshot's test labels have shown so far."""

    reviewed: int = 0
    reviews_needed: int | None = None
    shown: Point | None = None
    """The laxest threshold that has passed."""
    curve: Sequence[Point] = ()
    supports: Support | None = None
    """What the labels would show, while they don't show the bound."""
    is_stalled: bool = False
    """Whether it is in force, and of late accepts next to nothing."""
