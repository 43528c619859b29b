"""Training snapshots and testing them, beside live work and under a lease.

One pass over a contract's name does this:

1. Withdraw the bound if overdue audits contradict it, or if the version, the model or the policy has changed.
2. Test each active snapshot on the labels that have come in. Put one in force once it shows the bound.
3. Train a new snapshot if one is due.

A snapshot is tested by extracting labelled documents again as it would. So one that is in force goes on
accepting while its successor is tested, and imported cases serve as well as live ones.
"""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from assay.apart.pool import Pool
from assay.concurrency import for_each
from assay.engines.base import Engine, EngineUnavailable
from assay.errors import AssayError
from assay.evaluation.grading import Truth, grade, lesson_of
from assay.learning.bound import Graded, Plan
from assay.learning.bound.planning import plan_tests, with_look
from assay.learning.confidence import fit
from assay.learning.gate import Gate
from assay.learning.snapshot import Basis, Cutoff, Snapshot
from assay.pipeline.outcome import Outcome
from assay.settings import Settings
from assay.store import labels, snapshots
from assay.store.contracts import hold
from assay.store.database import Database, DatabaseUnavailable
from assay.store.labels import Way
from assay.store.rows import SnapshotRow
from assay.store.snapshots import State
from assay.workflow.contracts.registry import Contracts
from assay.workflow.learning import succession
from assay.workflow.learning.backtesting import Backtester
from assay.workflow.learning.oversight import check_audits, check_reused_labels
from assay.workflow.learning.snapshots import (
    LearningState,
    learning_state_of,
    withdraw,
)
from assay.workflow.learning.succession import ENOUGH_LESSONS, MOST_AT_HAND, Split
from assay.workflow.learning.trials import conclude, enrol
from assay.workflow.loops import LeaseLost, repeat, while_leased
from assay.workflow.tasks import TaskBuilder

P = ParamSpec("P")
T = TypeVar("T")

_POLL_SECONDS = 1
_REST_SECONDS = 60.0
"""Between passes over a name that has no new review. It bounds how late a change of model is noted."""
_TRIALS_A_PASS = 100
"""Then other names get their turn."""
_EXAMPLES_LEFT = 0.9
"""A bound is withdrawn once less than this share of its snapshot's examples is left."""

log = logging.getLogger(__name__)


class _After(Enum):
    """How things stand after a pass."""

    DONE = auto()
    MORE_TO_DO = auto()
    TAKEN = auto()  # Another process has the name, or a withdrawal took the lease away.


@dataclass(frozen=True)
class Calibration:
    settings: Settings
    database: Database
    contracts: Contracts
    tasks: TaskBuilder
    pool: Pool

    async def work(self, engine: Engine) -> None:
        """Make a pass over each name that is due one, until cancelled."""

        async def calibrate_names() -> None:
            for row in await self.database.read(snapshots.due):
                try:
                    with suppress(EngineUnavailable):
                        await self._pass(row.tenant, row.name, engine)
                except AssayError as error:
                    log.warning("Calibrating %s is put off. %s", row.name, error)

        await repeat(calibrate_names, _POLL_SECONDS)

    async def run(
        self, tenant: str, name: str, engine: Engine, on_extracted: Callable[[], None] = lambda: None
    ) -> None:
        """Do all that the name's labels allow, waiting for any other process that is at it."""
        await self.database.write(snapshots.want, tenant, name)
        while True:
            after = await self._pass(tenant, name, engine, on_extracted, eager=True)
            if after is _After.DONE:
                return
            if after is _After.TAKEN:
                await asyncio.sleep(_POLL_SECONDS)

    async def _pass(
        self,
        tenant: str,
        name: str,
        engine: Engine,
        on_extracted: Callable[[], None] = lambda: None,
        eager: bool = False,
    ) -> _After:
        database, seconds = self.database, self.settings.lease_seconds
        lease = await database.write(snapshots.claim, tenant, name, seconds, _REST_SECONDS)
        if lease is None:
            return _After.TAKEN
        try:
            after = await while_leased(
                _Pass(self, tenant, name, lease).make(engine, on_extracted, eager),
                renew=lambda: database.write(snapshots.renew, tenant, name, lease, seconds),
                lease_seconds=seconds,
            )
            if after is _After.MORE_TO_DO:
                await database.write(snapshots.want, tenant, name)
            return after
        except LeaseLost:
            return _After.TAKEN
        finally:
            with suppress(DatabaseUnavailable):  # The lease then runs out.
                await database.write(snapshots.renew, tenant, name, lease, 0.0)


class _Pass:
    def __init__(self, calibration: Calibration, tenant: str, name: str, lease: str) -> None:
        self._calibration = calibration
        self._database = calibration.database
        self._tenant = tenant
        self._name = name
        self._lease = lease

    async def make(self, engine: Engine, on_extracted: Callable[[], None], eager: bool) -> _After:
        if await self._write(check_audits):
            return _After.MORE_TO_DO
        backtester = await self._backtester(engine, on_extracted)
        contract = backtester.contract
        basis = (await self._state()).basis(contract, await engine.ready())
        await self._write(_withdraw_outdated, basis)
        if await self._write(check_reused_labels):
            return _After.MORE_TO_DO
        if not all(contract.shape.at(path) for path in basis.counted_paths):
            return _After.DONE  # Nothing could be wrong at such a path, so any bound would seem to hold.

        has_tested = False
        for row in (await self._state()).active:
            if plan := row.snapshot.plan:
                has_tested |= await self._test(row, plan, backtester)
        if (await engine.ready()).model != basis.model:
            return _After.MORE_TO_DO  # The next pass withdraws what rests on the old model.

        state = await self._state()
        for split in await self._database.read(succession.splits_due, state, contract.digest, eager):
            if snapshot := await self._train(state, basis, split, backtester):
                await self._write(_add, snapshot)
                return _After.MORE_TO_DO
        return _After.MORE_TO_DO if has_tested else _After.DONE

    async def _test(self, row: SnapshotRow, plan: Plan, backtester: Backtester) -> bool:
        """Grade the snapshot on labels that it hasn't seen, and say whether there were any."""
        waiting = await self._write(enrol, row, plan)

        async def test_on(id_: str) -> None:
            graded = await _grade(row.snapshot, id_, backtester)
            await self._write(lambda connection, _: snapshots.grade_trial(connection, row.id, id_, graded))

        await for_each(waiting[:_TRIALS_A_PASS], test_on, at_once=backtester.at_once)
        await self._write(conclude, row, plan)
        return bool(waiting)

    async def _train(
        self, state: LearningState, basis: Basis, split: Split, backtester: Backtester
    ) -> Snapshot | None:
        """None if too few usable labels lie before the split."""
        read, place = self._database.read, (self._tenant, self._name)
        typical, singled_out = await read(succession.lesson_ids, state, split.last_id)
        ids = [*typical, *singled_out]
        if not await _are_enough(ids, backtester):
            return None
        examples, last_serial = await read(labels.examples_up_to, *place, split.last_id)
        cutoff = Cutoff(last_id=split.last_id, last_serial=last_serial)
        extracted = await backtester.extract_all(ids, cutoff)
        lessons = []
        for outcome, truth in extracted.values():
            if outcome.record is not None:
                lessons.append(lesson_of(outcome, truth, basis.counted_paths))
        scorer = await asyncio.to_thread(fit, lessons)
        plan = None
        if basis.max_error is not None:
            gate = Gate(scorer=scorer, counted_paths=basis.counted_paths, min_confidence=0)
            sample = [extracted[id_] for id_ in typical if id_ in extracted]
            plan = await self._plan(basis.max_error, gate, sample, split)
        return Snapshot(
            basis=basis,
            cutoff=cutoff,
            examples=examples,
            reviewed=await read(labels.count_reviewed, *place, up_to_id=split.last_id),
            scorer=scorer,
            plan=plan,
            series_start=split.series_start or split.last_id,
        )

    async def _plan(
        self, max_error: float, gate: Gate, sample: Sequence[tuple[Outcome, Truth]], split: Split
    ) -> Plan:
        """The thresholds to test are spread over the confidences of a typical sample of training data."""
        taught = await asyncio.to_thread(lambda: [grade(*each, gate) for each in sample])
        at_hand = await self._database.read(
            labels.ids_after, self._tenant, self._name, split.last_id, [Way.IMPORTED], MOST_AT_HAND
        )
        return with_look(plan_tests(max_error, taught, risk=split.risk), len(at_hand))

    async def _backtester(self, engine: Engine, on_extracted: Callable[[], None]) -> Backtester:
        """For the live version."""
        calibration = self._calibration
        return Backtester(
            database=self._database,
            contracts=calibration.contracts,
            tasks=calibration.tasks,
            pool=calibration.pool,
            engine=engine,
            deadline_seconds=calibration.settings.deadline_seconds,
            tenant=self._tenant,
            contract=await calibration.contracts.find(self._tenant, self._name),
            on_extracted=on_extracted,
        )

    async def _state(self) -> LearningState:
        return await self._database.read(learning_state_of, self._tenant, self._name)

    async def _write(
        self, change: Callable[Concatenate[Connection, LearningState, P], T], *a: P.args, **k: P.kwargs
    ) -> T:
        """One transaction on the state as it then is, if the lease is held. A withdrawal takes that away."""

        def fenced(connection: Connection) -> T:
            seconds = self._calibration.settings.lease_seconds
            if not snapshots.renew(connection, self._tenant, self._name, self._lease, seconds):
                raise LeaseLost
            return change(connection, learning_state_of(connection, self._tenant, self._name), *a, **k)

        return await self._database.write(fenced)


async def _grade(snapshot: Snapshot, id_: str, backtester: Backtester) -> Graded | None:
    """None if the label is gone, or says nothing of some field that counts."""
    gate = Gate(scorer=snapshot.scorer, counted_paths=snapshot.basis.counted_paths, min_confidence=0)
    label = await backtester.label(id_)
    if label is None or not label.truth.is_complete(gate.counted_paths):
        return None
    outcome = await backtester.extract(label, snapshot.cutoff)
    if outcome.engine and outcome.engine.model != snapshot.basis.model:
        raise EngineUnavailable("The model changed while a snapshot was being tested.")
    return await asyncio.to_thread(grade, outcome, label.truth, gate)


async def _are_enough(ids: Sequence[str], backtester: Backtester) -> bool:
    """Whether enough of these labels can be read as the live version. It costs no model call to find out."""
    if len(ids) < ENOUGH_LESSONS:
        return False
    usable = 0
    for id_ in ids:
        if await backtester.label(id_):
            usable += 1
    return usable >= ENOUGH_LESSONS


def _withdraw_outdated(connection: Connection, state: LearningState, basis: Basis) -> None:
    if not state.active:
        return
    oldest = state.active[0]
    snapshot = oldest.snapshot
    reason = snapshot.basis.change_to(basis) or _lost_examples(connection, state, oldest)
    if reason is None:
        return
    # What was held out from the old snapshot can test the new one, which learns nothing from it either.
    held_out_after = snapshot.cutoff.last_id if oldest is state.in_force else snapshot.series_start
    withdraw(connection, state, reason, resume_after=held_out_after if snapshot.plan else None)


def _lost_examples(connection: Connection, state: LearningState, row: SnapshotRow) -> str | None:
    """An erased example is shown no more, so a snapshot that has lost many reads in another way."""
    snapshot, place = row.snapshot, (state.tenant, state.name)
    left, _ = labels.examples_up_to(connection, *place, snapshot.cutoff.last_id, snapshot.cutoff.last_serial)
    if not snapshot.plan or left >= _EXAMPLES_LEFT * snapshot.examples:
        return None
    lost = snapshot.examples - left
    reported = min(lost, snapshots.examples_reported(connection, *place, row))
    causes = {"erased or expired": lost - reported, "reported as wrong": reported}
    counts = ", and ".join(f"{count:,} {cause}" for cause, count in causes.items() if count)
    return f"Of its {snapshot.examples:,} examples, it has lost {lost:,}: {counts}."


def _add(connection: Connection, state: LearningState, snapshot: Snapshot) -> None:
    hold(connection, state.tenant, state.name)  # A bundled contract may have no policy's row yet.
    if state.fitted:
        snapshots.end(connection, state.fitted.id, State.SUCCEEDED)
    snapshots.add(connection, state.tenant, state.name, snapshot)
