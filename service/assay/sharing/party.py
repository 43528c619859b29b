"""Whom the running task works for. Whatever hands out a shared resource asks here."""

from contextvars import ContextVar
from typing import NamedTuple


class Party(NamedTuple):
    tenant: str
    extraction_id: str | None = None


SERVICE = Party(tenant="")
"""The service's own work, such as calibration. It gets the share of one tenant."""

_party = ContextVar("party", default=SERVICE)


def work_for(tenant: str, extraction_id: str | None = None) -> None:
    """From now on this task, and the tasks and threads that it starts, draw on this tenant's share."""
    _party.set(Party(tenant, extraction_id))


def current_party() -> Party:
    return _party.get()
