"""What an export holds and what it leaves out, in the words that the page and the command line share."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class Omission(StrEnum):
    """Why a reviewed record is not a case."""

    NO_MIGRATION = "no_migration"
    MISFIT = "misfit"
    INPUTS = "inputs"
    UNUSABLE = "unusable"
    EXPIRED = "expired"
    REPORTED = "reported"


_WHY = {
    Omission.NO_MIGRATION: "No chain of migrations joins that version to this one.",
    Omission.MISFIT: "The migration fails, or gives a record that this version can't use.",
    Omission.INPUTS: "The inputs don't suit this version.",
    Omission.UNUSABLE: "That version no longer loads, as when its Python rule has been uninstalled.",
    Omission.EXPIRED: "The document was erased under the retention policy.",
    Omission.REPORTED: "The record was reported as wrong, and waits for another review.",
}


@dataclass(frozen=True)
class LeftOut:
    omission: Omission
    count: int
    version: int | None = None
    """The one that they were reviewed under, where that is the cause."""
    has_own_export: bool = False
    """Whether an export of that version holds them."""

    @property
    def why(self) -> str:
        return _WHY[self.omission]


@dataclass(frozen=True)
class Contents:
    cases: int
    partial: int
    """How many of the cases lack a field, because the reviewed record has no value for it that fits."""
    left_out: Sequence[LeftOut]
