"""Learning in live work: guiding a run, drawing documents by lot, and hearing reviews."""

import asyncio
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any

from sqlalchemy import Connection, Row

from assay.contracts.contract import Contract
from assay.contracts.names import INLINE
from assay.engines.base import EngineInfo
from assay.evaluation.grading import Truth
from assay.findings import Code
from assay.jsonvalues import JsonObject
from assay.learning.confidence import Scorer
from assay.learning.gate import Gate
from assay.learning.reviewed import Reviewed
from assay.pipeline.outcome import Outcome
from assay.store import extractions, labels, snapshots
from assay.store.database import Database
from assay.store.labels import Way
from assay.store.off_loop import off_loop
from assay.store.snapshots import State
from assay.workflow.learning.examples import Examples, forget, remember
from assay.workflow.learning.snapshots import Snapshot, Standing, check_audits, standing_of

_DIGESTED_AT_ONCE = 65_536


@dataclass(frozen=True, kw_only=True)
class Guide:
    """How one extraction is read and judged. It is settled before the document is looked at."""

    gate: Gate
    bound: Snapshot | None
    """The snapshot whose bound applies. Only its examples may be shown."""

    async def examples(
        self, database: Database, tenant: str, contract: Contract, text: str, *, without_copies: bool = False
    ) -> tuple[Reviewed, ...]:
        if contract.name == INLINE:
            return ()
        up_to, before = (self.bound.frozen.up_to, self.bound.frozen.boundary) if self.bound else (None, None)
        return await Examples(database).similar(
            tenant, contract, text, up_to=up_to, before=before, without_copies=without_copies
        )

    async def reconsider(self, database: Database, outcome: Outcome) -> Outcome:
        """The outcome without the bound's threshold, if the bound has ended while the document was read."""
        if self.bound is None:
            return outcome
        is_withdrawn = await database.look_up(snapshots.state_of, self.bound.id) == State.WITHDRAWN
        if is_withdrawn or (outcome.engine and outcome.engine.model != self.bound.frozen.basis.model):
            return await asyncio.to_thread(outcome.through, replace(self.gate, threshold=None))
        return outcome

    def record(self, connection: Connection, row: Row[Any], digest: str, result: JsonObject) -> None:
        """For a drawn document, in the transaction that stores its outcome. Nobody reviews a failure."""
        bound_id = self.bound.id if self.bound else None
        _add_label(connection, row, digest, Way.DRAWN, bound_id)
        if bound_id and any(finding["code"] == Code.AUDIT for finding in result["findings"]):
            snapshots.add_audit(connection, bound_id, row.id)


def guide_of(standing: Standing, contract: Contract, engine: EngineInfo) -> Guide:
    """For a document that is not drawn."""
    usable = [each for each in standing.active if each.frozen.basis == standing.basis(contract, engine)]
    bound = standing.in_force if usable and usable[0] is standing.in_force else None
    gate = Gate(
        scorer=usable[0].frozen.scorer if usable else Scorer(),
        counted_paths=standing.counted_paths,
        max_error=standing.max_error,
        threshold=bound.row.threshold if bound else None,
    )
    return Guide(gate=gate, bound=bound)


async def guide_for(database: Database, row: Row[Any], contract: Contract, engine: EngineInfo) -> Guide:
    if row.contract_name == INLINE:
        return Guide(gate=Gate(), bound=None)
    standing = await database.look_up(standing_of, row.tenant, row.contract_name)
    is_warming_up = standing.max_error is not None and standing.in_force is None
    # People rerun what went wrong, so a rerun is no part of a fair sample.
    is_drawn = row.rerun_of is None and lot_of(row.id) < (1 if is_warming_up else standing.audit_rate)
    guide = guide_of(standing, contract, engine)
    return replace(guide, gate=replace(guide.gate, is_drawn=is_drawn))


def lot_of(extraction_id: str) -> float:
    """From 0 to 1. The id is random and given at submission, so nothing about the document moves the lot."""
    return int.from_bytes(sha256(extraction_id.encode()).digest()[:6]) / 2**48


def hear_review(
    connection: Connection, row: Row[Any], shown: JsonObject | None, record: JsonObject | None
) -> None:
    """In the transaction of a review, so that a bound which it refutes is withdrawn at once."""
    if row.contract_name == INLINE:
        return
    # This takes the name's lock, so that two reviews that end together can't each miss the other.
    snapshots.want(connection, row.tenant, row.contract_name)
    if (submission := extractions.submission_of(connection, row.id)) and submission.text:
        _add_label(connection, row, off_loop(text_digest, submission.text), Way.CHOSEN, None)
        if record is None:
            forget(connection, row.id)
        else:
            remember(connection, row, submission.text)
    snapshots.reopen_trials(connection, row.id)
    if audited := snapshots.audited_by(connection, row.id):
        counted_paths = Snapshot(audited).frozen.basis.counted_paths
        snapshots.grade_audit(connection, row.id, Truth(record).refutes(shown, counted_paths))
        check_audits(connection, standing_of(connection, row.tenant, row.contract_name))


def text_digest(text: str) -> str:
    """The same for copies that differ only in case and spacing."""
    digest = sha256()
    # Piece by piece, since the words of a long text would take a gigabyte, and hold up every other thread.
    for start in range(0, len(text), _DIGESTED_AT_ONCE):
        words = text[start : start + _DIGESTED_AT_ONCE].casefold().split()
        digest.update("".join(words).encode(errors="surrogatepass"))
    return digest.hexdigest()


def _add_label(connection: Connection, row: Row[Any], digest: str, way: Way, snapshot_id: str | None) -> None:
    place = {"tenant": row.tenant, "name": row.contract_name}
    labels.add(connection, row.id, **place, way=way, text_digest=digest, snapshot_id=snapshot_id)
