"""Fitting snapshots and testing them, beside live work and under a lease.

A snapshot is tested by reading labelled documents again as it would read them. So one that is in force goes
on accepting while its successor is shown, and imported cases serve as well as live ones.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from assay.engines.base import Engine, EngineUnavailable
from assay.errors import AssayError
from assay.evaluation.grading import grade, lesson_of
from assay.learning.bound import Plan, curve, plan_tests, reviews_needed, shown
from assay.learning.confidence import fit
from assay.learning.gate import Gate
from assay.store import labels, snapshots
from assay.store.columns import NOW, new_id
from assay.store.contracts import hold
from assay.store.database import DatabaseUnavailable
from assay.store.labels import FAIR, Way
from assay.store.snapshots import State
from assay.telemetry.logs import fields
from assay.workflow.learning import succession
from assay.workflow.learning.rereading import Rereader, Rereading
from assay.workflow.learning.snapshots import (
    Basis,
    Frozen,
    Progress,
    Snapshot,
    Standing,
    check_audits,
    encoded,
    standing_of,
    start_afresh,
    withdraw,
)
from assay.workflow.learning.succession import ENOUGH_LESSONS, MOST_AT_HAND, Split
from assay.workflow.loops import cancel, repeat

P = ParamSpec("P")
T = TypeVar("T")

_POLL_SECONDS = 1
_REST_SECONDS = 60.0
"""Between passes over a name that has no new review. It bounds how late a change of model is noted."""
_READINGS_A_PASS = 100
"""Then other names get their turn."""
_RECENT_DRAWS = 200
_EXAMPLES_LEFT = 0.9

log = logging.getLogger(__name__)


class _LeaseLost(AssayError):
    """Another process has the name now, or its bound was withdrawn."""


@dataclass(frozen=True)
class Calibration:
    rereader: Rereader

    async def work(self, engine: Engine) -> None:
        """Make a pass over each name that is due one, until cancelled."""

        async def calibrate_names() -> None:
            for row in await self.rereader.database.read(snapshots.due):
                try:
                    with suppress(EngineUnavailable):
                        await self._pass(row.tenant, row.name, engine)
                except AssayError as error:
                    log.warning("Calibrating %s is put off. %s", row.name, error)

        await repeat(calibrate_names, _POLL_SECONDS)

    async def run(
        self, tenant: str, name: str, engine: Engine, on_reading: Callable[[], None] = lambda: None
    ) -> None:
        """Do all that the name's labels allow, waiting for any other process that is at it."""
        await self.rereader.database.write(snapshots.want, tenant, name)
        while (has_more := await self._pass(tenant, name, engine, on_reading, eager=True)) is not False:
            if has_more is None:
                await asyncio.sleep(_POLL_SECONDS)

    async def _pass(
        self,
        tenant: str,
        name: str,
        engine: Engine,
        on_reading: Callable[[], None] = lambda: None,
        eager: bool = False,
    ) -> bool | None:
        """Whether there is more to do. None if another process has the name."""
        database, seconds = self.rereader.database, self.rereader.settings.lease_seconds
        lease = await database.write(snapshots.claim, tenant, name, seconds, _REST_SECONDS)
        if lease is None:
            return None
        passing = asyncio.create_task(
            _Pass(self.rereader, tenant, name, lease, eager).make(engine, on_reading)
        )
        try:
            while not (await asyncio.wait([passing], timeout=seconds / 5))[0]:
                if not await database.write(snapshots.renew, tenant, name, lease, seconds):
                    return None
            if has_more := passing.result():
                await database.write(snapshots.want, tenant, name)
            return has_more
        except _LeaseLost:
            return None
        finally:
            await cancel([passing])
            with suppress(DatabaseUnavailable):  # The lease then runs out.
                await database.write(snapshots.renew, tenant, name, lease, 0.0)


@dataclass(frozen=True)
class _Pass:
    rereader: Rereader
    tenant: str
    name: str
    lease: str
    eager: bool

    async def make(self, engine: Engine, on_reading: Callable[[], None]) -> bool:
        if await self._write(check_audits):
            return True
        contract = await self.rereader.contracts.find(self.tenant, self.name)
        basis = (await self._standing()).basis(contract, await engine.ready())
        await self._write(_withdraw_outdated, basis)
        if not all(contract.shape.at(path) for path in basis.counted_paths):
            return False  # Nothing could be wrong at such a path, so any bound would seem to hold.
        reading = Rereading(self.rereader, self.tenant, contract, engine, on_reading)
        has_more = False
        for snapshot in (await self._standing()).active:
            if plan := snapshot.frozen.plan:
                has_more |= await self._test(snapshot, plan, reading)
        if (await engine.ready()).model != basis.model:
            return True
        standing = await self._standing()
        due = await self.rereader.database.read(succession.splits_due, standing, contract.digest, self.eager)
        for split in due:
            if frozen := await self._freeze(standing, basis, split, reading):
                await self._write(_add, frozen)
                return True
        return has_more

    async def _test(self, snapshot: Snapshot, plan: Plan, reading: Rereading) -> bool:
        frozen = snapshot.frozen
        gate = Gate(scorer=frozen.scorer, counted_paths=frozen.basis.counted_paths)
        waiting = await self._write(_enrol, snapshot, plan)

        async def test(id_: str) -> None:
            result: dict[str, object] = {"confidence": None, "wrong": None}
            label = await reading.label(id_)
            if label and label.truth.is_complete(gate.counted_paths):
                outcome = await reading.read(label, frozen.boundary, frozen.up_to)
                if outcome.engine and outcome.engine.model != frozen.basis.model:
                    raise EngineUnavailable("The model changed while a snapshot was being tested.")
                graded = await asyncio.to_thread(grade, outcome, label.truth, gate)
                result = {"confidence": graded.confidence, "wrong": graded.wrong}
            await self._write(
                lambda connection, _: snapshots.grade_trial(connection, snapshot.id, id_, result)
            )

        await reading.each(waiting[:_READINGS_A_PASS], test)
        await self._write(_conclude, snapshot, plan)
        return bool(waiting)

    async def _freeze(
        self, standing: Standing, basis: Basis, split: Split, reading: Rereading
    ) -> Frozen | None:
        database, place = self.rereader.database, (self.tenant, self.name)
        usual, chosen = await database.read(succession.lesson_ids, standing, split.boundary)
        ids = [*usual, *chosen]
        if len(ids) < ENOUGH_LESSONS or sum([bool(await reading.label(id_)) for id_ in ids]) < ENOUGH_LESSONS:
            return None
        examples, up_to = await database.read(labels.examples_up_to, *place, split.boundary)
        read = await reading.read_all(ids, split.boundary, up_to)
        lessons = [
            lesson_of(outcome, truth, basis.counted_paths)
            for outcome, truth in read.values()
            if outcome.record is not None
        ]
        scorer, plan = await asyncio.to_thread(fit, lessons), None
        if basis.max_error is not None:
            gate = Gate(scorer=scorer, counted_paths=basis.counted_paths)
            sample = [read[id_] for id_ in usual if id_ in read]
            confidences = await asyncio.to_thread(lambda: [grade(*each, gate).confidence for each in sample])
            at_hand = await database.read(
                labels.ids_after, *place, split.boundary, [Way.IMPORTED], MOST_AT_HAND
            )
            plan = plan_tests(basis.max_error, confidences, number=split.number, at_hand=len(at_hand))
        return Frozen(
            basis=basis,
            boundary=split.boundary,
            up_to=up_to,
            examples=examples,
            taught=await database.read(labels.count_reviewed, *place, up_to_id=split.boundary),
            scorer=scorer,
            plan=plan,
            number=split.number,
            origin=split.origin or split.boundary,
        )

    def _standing(self) -> Awaitable[Standing]:
        return self.rereader.database.read(standing_of, self.tenant, self.name)

    async def _write(
        self, change: Callable[Concatenate[Connection, Standing, P], T], *a: P.args, **k: P.kwargs
    ) -> T:
        """Only while the lease is held. A withdrawal takes it away."""

        def fenced(connection: Connection) -> T:
            seconds = self.rereader.settings.lease_seconds
            if not snapshots.renew(connection, self.tenant, self.name, self.lease, seconds):
                raise _LeaseLost
            return change(connection, standing_of(connection, self.tenant, self.name), *a, **k)

        return await self.rereader.database.write(fenced)


def _withdraw_outdated(connection: Connection, standing: Standing, basis: Basis) -> None:
    """What was held out from the old snapshot can test the new one, which learns nothing from it either."""
    for snapshot in standing.active[:1]:
        frozen = snapshot.frozen
        if reason := frozen.basis.change_to(basis) or _erosion(connection, standing, frozen):
            held_out_after = frozen.boundary if snapshot is standing.in_force else frozen.origin
            withdraw(connection, standing, reason, resume_after=held_out_after if frozen.plan else None)


def _erosion(connection: Connection, standing: Standing, frozen: Frozen) -> str | None:
    """An erased example is shown no more, so a snapshot that has lost many reads in another way."""
    left, _ = labels.examples_up_to(connection, standing.tenant, standing.name, frozen.boundary, frozen.up_to)
    is_eroded = frozen.plan and left < _EXAMPLES_LEFT * frozen.examples
    return "Over a tenth of its examples were erased or corrected." if is_eroded else None


def _add(connection: Connection, standing: Standing, frozen: Frozen) -> None:
    hold(connection, standing.tenant, standing.name)  # A bundled contract has no policy's row until now.
    if standing.fitted:
        snapshots.end(connection, standing.fitted.id, State.SUCCEEDED)
    snapshots.add(connection, new_id(), standing.tenant, standing.name, encoded(frozen))


def _enrol(connection: Connection, standing: Standing, snapshot: Snapshot, plan: Plan) -> Sequence[str]:
    """Take the next fair labels, as many as the looks have room for. Gives those that can now be read."""
    rows = snapshots.trials_of(connection, snapshot.id)
    room = plan.looks[-1].labels - len(succession.usable_trials(rows))
    after = rows[-1].extraction_id if rows else snapshot.frozen.boundary
    if fresh := labels.ids_after(connection, standing.tenant, standing.name, after, FAIR, max(room, 0)):
        snapshots.enrol(connection, snapshot.id, fresh)
        rows = snapshots.trials_of(connection, snapshot.id)
    return succession.unread(succession.usable_trials(rows))


def _conclude(connection: Connection, standing: Standing, snapshot: Snapshot, plan: Plan) -> None:
    trials = succession.usable_trials(snapshots.trials_of(connection, snapshot.id))
    graded = succession.graded(trials)
    point, reviewed = shown(plan, graded), [each for each in graded if each]
    is_in_force = bool(standing.in_force and standing.in_force.id == snapshot.id)
    if is_in_force and point is None:
        # A label that was reviewed anew counts as wrong only until it has been read again.
        if not succession.unread(trials):
            start_afresh(connection, standing, "Labels that had shown it were corrected.")
        return
    scores = sorted((each.confidence for each in reviewed if each.confidence is not None), reverse=True)
    plotted = sorted(
        {*scores[:: -(-len(scores) // 50) or 1], *scores[-1:], *([point.threshold] if point else ())},
        reverse=True,
    )
    progress = Progress(
        reviewed=len(reviewed),
        reviews_needed=reviews_needed(plan, graded),
        shown=point,
        curve=curve(plotted, reviewed),
    )
    snapshots.change(connection, snapshot.id, progress=encoded(progress), threshold=point and point.threshold)
    if point and not is_in_force and point.automation > _automation(connection, standing):
        if standing.in_force:
            snapshots.end(connection, standing.in_force.id, State.SUCCEEDED)
        snapshots.change(connection, snapshot.id, state=State.IN_FORCE, shown_at=NOW, shown_after=new_id())
        told = fields(event="bound_shown", tenant=standing.tenant, name=standing.name)
        log.info("The error bound of %s is shown.", standing.name, extra=told)


def _automation(connection: Connection, standing: Standing) -> float:
    """What the bound in force accepts now, which falls as its examples age."""
    if standing.in_force is None:
        return 0
    draws = snapshots.latest_draws(
        connection, standing.tenant, standing.name, standing.in_force.id, _RECENT_DRAWS
    )
    point = standing.in_force.progress.shown
    return sum(draws) / len(draws) if len(draws) == _RECENT_DRAWS else point.automation if point else 0
