"""What became of each document of a run, and whether that passes. It imports nothing of Locust's."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


class Fate(StrEnum):
    RIGHT = "right"  # Accepted, with the record that the document prints.
    UNACCEPTED = "unaccepted"  # Sent to review, rejected or failed.
    REFUSED = "refused"  # 429 with `Retry-After`.
    WRONG = "wrong"  # Accepted with another record, or a repeat gave another extraction.
    ERROR = "error"  # The submission had no usable answer.
    LOST = "lost"  # Taken, and then gone or never decided.


def fate_of(extraction: dict[str, Any], record: dict[str, Any]) -> Fate:
    """The fate of a decided extraction whose right record is `record`."""
    if extraction["status"] != "accepted":
        return Fate.UNACCEPTED
    return Fate.RIGHT if extraction["data"] == record else Fate.WRONG


@dataclass
class Ledger:
    sent: int = 0
    fates: Counter[Fate] = field(default_factory=Counter)

    @property
    def unsettled(self) -> int:
        return self.sent - self.fates.total()

    def counts(self) -> dict[Fate, int]:
        """A document that is still unsettled counts as lost."""
        counts = {fate: self.fates[fate] for fate in Fate}
        return counts | {Fate.LOST: counts[Fate.LOST] + self.unsettled}

    def failures(self, *, may_refuse: bool, max_unaccepted: float) -> list[str]:
        counts = self.counts()
        banned = [Fate.WRONG, Fate.ERROR, Fate.LOST, *([] if may_refuse else [Fate.REFUSED])]
        failures = [f"{counts[fate]} {fate}" for fate in banned if counts[fate]]
        if counts[Fate.UNACCEPTED] > max_unaccepted * (self.sent - counts[Fate.REFUSED]):
            failures.append(f"{counts[Fate.UNACCEPTED]} unaccepted, which is over --max-unaccepted")
        if not counts[Fate.RIGHT]:
            failures.append("none right")
        return failures
