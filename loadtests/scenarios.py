"""The shapes of load."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Scenario:
    callers: int
    seconds: float
    documents: int
    """Sending stops at `seconds` or at `documents`, whichever comes first."""
    batch: int | None = 1
    """How many documents a caller sends before it collects their outcomes. None is no limit."""
    period: float = 1
    """The least time from one of a caller's batches to its next."""
    repeats: bool = False
    """Whether each decided submission is sent again under its idempotency key."""
    may_refuse: bool = False


SCENARIOS = {
    "steady": Scenario(callers=10, seconds=60, documents=1_000),
    "burst": Scenario(callers=10, seconds=60, documents=2_000, batch=50, period=20),
    "overload": Scenario(callers=100, seconds=30, documents=5_000, batch=None, may_refuse=True),
    "soak": Scenario(callers=10, seconds=3_600, documents=40_000, repeats=True),
}
