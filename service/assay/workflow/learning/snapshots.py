"""A name's active snapshots, and withdrawing them when audits or a change of circumstances call for it."""

import logging
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

from sqlalchemy import Connection

from assay.contracts.contract import Contract
from assay.engines.base import EngineInfo
from assay.learning.bound import contradicted
from assay.learning.gate import DEFAULT_MIN_CONFIDENCE
from assay.learning.snapshot import Basis
from assay.store import snapshots
from assay.store.columns import new_id
from assay.store.rows import SnapshotRow
from assay.store.snapshots import State
from assay.telemetry.logs import fields

DEFAULT_AUDIT_RATE = 0.05
OVERDUE_DAYS = 14
"""An audit that waits this long counts as wrong, or putting off the hard ones would keep a bound alive."""
_AUDITS_WATCHED = 5000

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class LearningState:
    """A name's policy, and its active snapshots."""

    tenant: str
    name: str
    max_error: float | None = None
    counted_paths: tuple[str, ...] = ()
    audit_rate: float = 0
    min_confidence: float = DEFAULT_MIN_CONFIDENCE
    in_force: SnapshotRow | None = None
    """The one whose bound has been shown."""
    fitted: SnapshotRow | None = None
    """The newest, unless that is in force."""

    @property
    def active(self) -> list[SnapshotRow]:
        return [each for each in (self.in_force, self.fitted) if each]

    def basis(self, contract: Contract, engine: EngineInfo) -> Basis:
        return Basis(
            contract_digest=contract.digest,
            model=engine.model,
            backend=engine.backend.value,
            assay_version=_own_version(),
            max_error=self.max_error,
            counted_paths=self.counted_paths,
        )


def learning_state_of(connection: Connection, tenant: str, name: str) -> LearningState:
    policy, active = snapshots.with_policy(connection, tenant, name)
    if policy is None:
        return LearningState(tenant=tenant, name=name)
    by_state = {row.state: row for row in active}
    usual_rate = 0 if policy.max_error is None else DEFAULT_AUDIT_RATE
    return LearningState(
        tenant=tenant,
        name=name,
        max_error=policy.max_error,
        counted_paths=tuple(sorted(set(policy.counted_paths or ()))),
        audit_rate=usual_rate if policy.audit_rate is None else policy.audit_rate,
        min_confidence=DEFAULT_MIN_CONFIDENCE if policy.min_confidence is None else policy.min_confidence,
        in_force=by_state.get(State.IN_FORCE),
        fitted=by_state.get(State.FITTED),
    )


def audit_results(connection: Connection, snapshot_id: str) -> list[bool | None]:
    """Whether each of the latest audits was wrong, oldest first. None for one that is waiting."""
    results: list[bool | None] = []
    for audit in snapshots.audits_of(connection, snapshot_id, _AUDITS_WATCHED, OVERDUE_DAYS * 86_400.0):
        if audit.is_waiting:
            results.append(True if audit.is_old else None)
        elif audit.wrong is not None:  # Otherwise it was erased before anyone reviewed it.
            results.append(audit.wrong)
    return results


def check_audits(connection: Connection, state: LearningState) -> bool:
    """Withdraw the bound if audits contradict it, and say whether they did."""
    if not (state.in_force and (plan := state.in_force.snapshot.plan)):
        return False
    results = [each for each in audit_results(connection, state.in_force.id) if each is not None]
    if not contradicted(plan.max_error, results):
        return False
    start_afresh(connection, state, "Audits contradicted it, or were left unreviewed.")
    return True


def start_afresh(connection: Connection, state: LearningState, reason: str) -> None:
    """Withdraw a bound that proved wrong. No label from before now may show the next one."""
    withdraw(connection, state, reason, resume_after=new_id())
    snapshots.revoke_lease(connection, state.tenant, state.name)


def withdraw(connection: Connection, state: LearningState, reason: str, *, resume_after: str | None) -> None:
    for row in state.active:
        snapshots.end(connection, row.id, State.WITHDRAWN, reason=reason, resume_after=resume_after)
    if state.in_force:
        told = fields(event="bound_withdrawn", tenant=state.tenant, name=state.name)
        log.warning("The error bound of %s is withdrawn. %s", state.name, reason, extra=told)


@cache
def _own_version() -> str:
    return version("assay")
