"""A name's active snapshots, and their withdrawal."""

import logging
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

from sqlalchemy import Connection

from assay.contracts.contract import Contract
from assay.engines.base import EngineInfo
from assay.evidence.embeddings import embedding_in_use
from assay.evidence.embeddings.files import NO_MODEL
from assay.learning.choices.fields import choice_fields
from assay.learning.gate import DEFAULT_MIN_CONFIDENCE
from assay.learning.snapshot import Basis
from assay.store import snapshots
from assay.store.columns import new_id
from assay.store.rows import SnapshotRow
from assay.store.snapshots import State
from assay.telemetry.logs import fields

DEFAULT_AUDIT_RATE = 0.05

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

    @property
    def is_stalled(self) -> bool:
        """Whether the bound accepts next to nothing, while a successor waits for labels."""
        return bool(self.in_force and self.fitted and self.in_force.progress.is_stalled)

    @property
    def draw_rate(self) -> float:
        """Where (nearly) every record is reviewed anyway, all of them make the fair sample."""
        is_warming_up = self.max_error is not None and self.in_force is None
        return 1 if is_warming_up or self.is_stalled else self.audit_rate

    def basis(self, contract: Contract, engine: EngineInfo) -> Basis:
        return Basis(
            contract_digest=contract.digest,
            model=engine.model,
            backend=engine.backend.value,
            assay_version=_own_version(),
            embeddings=embedding_in_use() if choice_fields(contract) else NO_MODEL,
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
