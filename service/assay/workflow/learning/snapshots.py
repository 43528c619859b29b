"""A snapshot is a frozen way of reading and scoring. A bound belongs to one, and ends with it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.metadata import version
from typing import Any

import msgspec
from sqlalchemy import Connection, Row

from assay.contracts.contract import Contract
from assay.engines.base import EngineInfo
from assay.learning.bound import Plan, Point, contradicted
from assay.learning.confidence import Scorer
from assay.store import snapshots
from assay.store.columns import new_id
from assay.store.snapshots import State
from assay.telemetry.logs import fields

DEFAULT_AUDIT_RATE = 0.05
OVERDUE_DAYS = 14
"""An audit that waits this long counts as wrong, or putting off the hard ones would keep a bound alive."""
_AUDITS_WATCHED = 5000
_CHANGES = {
    "contract_digest": "The live version changed.",
    "model": "The model changed.",
    "backend": "The grammar backend changed.",
    "assay": "Assay's version changed.",
    "max_error": "The policy's max_error changed.",
    "counted_paths": "The policy's counted_paths changed.",
}

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Basis:
    """What a snapshot takes as given."""

    contract_digest: str
    model: str
    backend: str
    assay: str
    max_error: float | None
    counted_paths: tuple[str, ...]

    def change_to(self, now: "Basis") -> str | None:
        return next((said for key, said in _CHANGES.items() if getattr(self, key) != getattr(now, key)), None)


@dataclass(frozen=True, kw_only=True)
class Frozen:
    basis: Basis
    boundary: str
    """An extraction's id. Those up to it teach, as examples and lessons, and only later ones test."""
    up_to: int
    """The serial of the last example."""
    examples: int
    taught: int
    """The reviewed records up to the boundary. A rejected or very long one is no example."""
    scorer: Scorer
    plan: Plan | None
    """None without `max_error`."""
    number: int
    """Its place in its series, which shares one allowance of risk."""
    origin: str
    """The boundary of the first of its series."""


@dataclass(frozen=True, kw_only=True)
class Progress:
    reviewed: int = 0
    reviews_needed: int | None = None
    shown: Point | None = None
    curve: Sequence[Point] = ()


@dataclass(frozen=True)
class Snapshot:
    row: Row[Any]

    @property
    def id(self) -> str:
        return str(self.row.id)

    @property
    def frozen(self) -> Frozen:
        return _thawed(self.row.frozen)

    @property
    def progress(self) -> Progress:
        return msgspec.json.decode(self.row.progress or "{}", type=Progress)


@dataclass(frozen=True, kw_only=True)
class Standing:
    """A name's policy, and its active snapshots."""

    tenant: str
    name: str
    max_error: float | None = None
    counted_paths: tuple[str, ...] = ()
    audit_rate: float = 0
    in_force: Snapshot | None = None
    fitted: Snapshot | None = None
    """The newest, unless that is in force."""

    @property
    def active(self) -> list[Snapshot]:
        return [each for each in (self.in_force, self.fitted) if each]

    def basis(self, contract: Contract, engine: EngineInfo) -> Basis:
        return Basis(
            contract_digest=contract.digest,
            model=engine.model,
            backend=engine.backend.value,
            assay=_own_version(),
            max_error=self.max_error,
            counted_paths=self.counted_paths,
        )


def standing_of(connection: Connection, tenant: str, name: str) -> Standing:
    rows = snapshots.with_policy(connection, tenant, name)
    if not rows:
        return Standing(tenant=tenant, name=name)
    policy, by_state = rows[0], {row.state: Snapshot(row) for row in rows}
    usual_rate = 0 if policy.max_error is None else DEFAULT_AUDIT_RATE
    return Standing(
        tenant=tenant,
        name=name,
        max_error=policy.max_error,
        counted_paths=tuple(sorted(set(policy.counted_paths or ()))),
        audit_rate=usual_rate if policy.audit_rate is None else policy.audit_rate,
        in_force=by_state.get(State.IN_FORCE),
        fitted=by_state.get(State.FITTED),
    )


def audit_results(connection: Connection, snapshot: Snapshot) -> list[bool | None]:
    """Whether each of the latest audits was wrong, oldest first. None for one that is waiting."""
    rows = snapshots.audits_of(connection, snapshot.id, _AUDITS_WATCHED, OVERDUE_DAYS * 86_400.0)
    kept = [row for row in rows if row.wrong is not None or row.is_waiting]
    return [True if row.is_waiting and row.is_old else row.wrong for row in kept]


def check_audits(connection: Connection, standing: Standing) -> bool:
    """Withdraw the bound if audits contradict it, and say whether they did."""
    if not (standing.in_force and (plan := standing.in_force.frozen.plan)):
        return False
    results = [each for each in audit_results(connection, standing.in_force) if each is not None]
    if not contradicted(plan.max_error, results):
        return False
    start_afresh(connection, standing, "Audits contradicted it, or were left unreviewed.")
    return True


def start_afresh(connection: Connection, standing: Standing, reason: str) -> None:
    """Withdraw a bound that proved wrong. No label from before now may show the next one."""
    withdraw(connection, standing, reason, resume_after=new_id())
    snapshots.revoke_lease(connection, standing.tenant, standing.name)


def withdraw(connection: Connection, standing: Standing, reason: str, *, resume_after: str | None) -> None:
    for snapshot in standing.active:
        snapshots.end(connection, snapshot.id, State.WITHDRAWN, reason=reason, resume_after=resume_after)
    if standing.in_force:
        told = fields(event="bound_withdrawn", tenant=standing.tenant, name=standing.name)
        log.warning("The error bound of %s is withdrawn. %s", standing.name, reason, extra=told)


def encoded(value: Frozen | Progress) -> str:
    return msgspec.json.encode(value).decode()


@lru_cache(maxsize=256)
def _thawed(frozen: str) -> Frozen:
    return msgspec.json.decode(frozen, type=Frozen)


@cache
def _own_version() -> str:
    return version("assay")
