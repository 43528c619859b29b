"""Which gate a live extraction goes through, and whether it is drawn by lot for a review."""

import asyncio
from dataclasses import dataclass, replace
from hashlib import sha256

from sqlalchemy import Connection

from assay.contracts.contract import Contract
from assay.contracts.names import INLINE, learning_name
from assay.engines.base import EngineInfo
from assay.learning.confidence import Scorer
from assay.learning.gate import Gate
from assay.learning.snapshot import Cutoff
from assay.pipeline.outcome import Outcome
from assay.store import snapshots
from assay.store.database import Database
from assay.store.rows import ExtractionRow, SnapshotRow
from assay.store.snapshots import State
from assay.workflow.learning.snapshots import LearningState, learning_state_of


@dataclass(frozen=True, kw_only=True)
class Gating:
    """One extraction's gate, and the bound behind it. It is settled before the document is looked at."""

    gate: Gate
    bound: SnapshotRow | None
    """The snapshot whose bound applies."""

    @property
    def cutoff(self) -> Cutoff | None:
        """A bound holds only for the examples that it was tested with."""
        return self.bound.snapshot.cutoff if self.bound else None

    async def reconsider(self, database: Database, outcome: Outcome) -> Outcome:
        """The outcome without the bound's threshold, if the bound has ended while the document was read."""
        if self.bound is None:
            return outcome
        is_withdrawn = await database.look_up(snapshots.state_of, self.bound.id) == State.WITHDRAWN
        if is_withdrawn or (outcome.engine and outcome.engine.model != self.bound.snapshot.basis.model):
            return await asyncio.to_thread(outcome.through, replace(self.gate, threshold=None))
        return outcome


def state_for(connection: Connection, tenant: str, contract: Contract) -> LearningState:
    """Inline contracts share a policy, which has no bound, and each learns from its own reviews."""
    state = learning_state_of(connection, tenant, learning_name(contract.name, contract.digest))
    if contract.name != INLINE:
        return state
    return replace(state, min_confidence=learning_state_of(connection, tenant, INLINE).min_confidence)


def gating_of(state: LearningState, contract: Contract, engine: EngineInfo) -> Gating:
    """For a document that is not drawn."""
    usable = [row for row in state.active if row.snapshot.basis == state.basis(contract, engine)]
    bound = state.in_force if usable and usable[0] is state.in_force else None
    # A version that isn't live may know a counted field by another name, so all its fields count.
    has_counted = all(contract.shape.at(path) for path in state.counted_paths)
    gate = Gate(
        scorer=usable[0].snapshot.scorer if usable else Scorer(),
        counted_paths=state.counted_paths if has_counted else (),
        min_confidence=state.min_confidence,
        max_error=state.max_error,
        threshold=bound.threshold if bound else None,
    )
    return Gating(gate=gate, bound=bound)


async def gating_for(
    database: Database, row: ExtractionRow, contract: Contract, engine: EngineInfo
) -> Gating:
    state = await database.look_up(state_for, row.tenant, contract)
    # People rerun what went wrong, so a rerun is no part of a fair sample.
    is_drawn = row.rerun_of is None and lot_of(row.id) < state.draw_rate
    gating = gating_of(state, contract, engine)
    return replace(gating, gate=replace(gating.gate, is_drawn=is_drawn))


def lot_of(extraction_id: str) -> float:
    """From 0 to 1. The id is random and given at submission, so nothing about the document moves the lot."""
    return int.from_bytes(sha256(extraction_id.encode()).digest()[:6]) / 2**48
