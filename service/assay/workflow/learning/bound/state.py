"""Gathering the state of a name's error bound."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlalchemy import Connection

from assay.contracts.contract import Contract
from assay.contracts.problems import UnusableContract
from assay.learning.bound import Point
from assay.learning.bound.prospects import fewest_reviews, reviews_needed, verdict_sizes
from assay.learning.confidence import MIN_LESSONS
from assay.store import fates, labels, snapshots
from assay.store.database import Database
from assay.store.fates import WAS_ACCEPTED, Fate
from assay.store.labels import FAIR
from assay.store.rows import SnapshotRow
from assay.workflow.contracts.registry import Contracts
from assay.workflow.learning.bound.views import (
    Audits,
    Bound,
    BoundStatus,
    CurvePoint,
    Measured,
    SnapshotView,
    Supported,
    Withdrawal,
)
from assay.workflow.learning.bound.wording import detail_of
from assay.workflow.learning.oversight import LATEST, audit_results
from assay.workflow.learning.snapshots import LearningState, learning_state_of
from assay.workflow.refusals import Invalid, NotFound


@dataclass(frozen=True)
class Bounds:
    database: Database
    contracts: Contracts

    async def get(self, tenant: str, name: str) -> Bound:
        contract = await self.contracts.find(tenant, name)
        if contract.name != name:
            raise Invalid(
                "A bound belongs to a contract's name, and holds for its live version. Leave out the version."
            )
        return await self.database.read(_bound_of, tenant, contract)

    async def of_all_tenants(self) -> list[tuple[str, Bound]]:
        """Of each name that has a `max_error`, with its tenant."""
        found = []
        for row in await self.database.read(snapshots.bounded_names):
            with suppress(NotFound, UnusableContract):
                found.append((row.tenant, await self.get(row.tenant, row.name)))
        return found


def _bound_of(connection: Connection, tenant: str, contract: Contract) -> Bound:
    state = learning_state_of(connection, tenant, contract.name)
    current = [each for each in state.active if _change_since(each, state, contract) is None]
    in_force = state.in_force if current and current[0] is state.in_force else None
    point = in_force.progress.shown if in_force else None
    is_sought = state.max_error is not None and in_force is None
    withdrawn, withdrawal = _last_withdrawal(connection, state, contract) if is_sought else (None, None)
    watched = in_force or withdrawn
    failed = _failed_test(connection, state, current[0]) if is_sought and current else None
    needed = _reviews_on_course(current)
    on_course = bool(point or needed)
    # No number of reviews shows a bound that counts a field which the live version lacks.
    if is_sought and not needed and all(contract.shape.at(path) for path in state.counted_paths):
        needed = _fewest_reviews(connection, state, current)
    views = [_snapshot_view(each) for each in current]
    bound = Bound(
        contract=contract.reference,
        status=_status(state, point, withdrawal),
        detail="",
        max_error=state.max_error,
        counted_paths=list(state.counted_paths),
        audit_rate=state.audit_rate,
        calibrated=bool(current),
        reviews_needed=needed,
        on_course=on_course,
        shown=_point_view(point) if point else None,
        audits=_audits(connection, watched.id) if watched else Audits(),
        measured=_measured(connection, watched.id) if watched else Measured(),
        snapshot=views[0] if views else None,
        successor=views[1] if views[1:] else None,
        failed_test=_snapshot_view(failed) if failed else None,
        withdrawal=withdrawal,
    )
    return bound.model_copy(update={"detail": detail_of(bound, state, contract)})


def _status(state: LearningState, point: Point | None, withdrawal: Withdrawal | None) -> BoundStatus:
    if state.max_error is None:
        return BoundStatus.OFF
    if point:
        return BoundStatus.SHOWN
    return BoundStatus.WITHDRAWN if withdrawal else BoundStatus.NOT_SHOWN


def _change_since(row: SnapshotRow, state: LearningState, contract: Contract) -> str | None:
    """A change of version or policy takes effect at once, though it is stored only at the next pass."""
    basis = row.snapshot.basis
    return basis.change_to(
        replace(
            basis,
            contract_digest=contract.digest,
            max_error=state.max_error,
            counted_paths=state.counted_paths,
        )
    )


def _last_withdrawal(
    connection: Connection, state: LearningState, contract: Contract
) -> tuple[SnapshotRow, Withdrawal] | tuple[None, None]:
    row: SnapshotRow
    if state.in_force:
        row, reason, at = state.in_force, _change_since(state.in_force, state, contract), datetime.now(UTC)
    elif ended := snapshots.last_withdrawn(connection, state.tenant, state.name, was_shown=True):
        row, reason, at = ended, ended.reason, ended.ended_at
    else:
        return None, None
    point = row.progress.shown
    return row, Withdrawal(
        reason=reason or "",
        at=at,
        max_error=row.snapshot.basis.max_error or 0,
        shown=_point_view(point) if point else None,
    )


def _failed_test(connection: Connection, state: LearningState, tested: SnapshotRow) -> SnapshotRow | None:
    row = snapshots.last_succeeded(connection, state.tenant, state.name)
    is_of_the_series = row and row.snapshot.series_start == tested.snapshot.series_start
    return row if row and is_of_the_series and row.snapshot.basis == tested.snapshot.basis else None


def _reviews_on_course(current: list[SnapshotRow]) -> int | None:
    """Until some test that is under way passes, at its rate so far."""
    for row in current:
        plan = row.snapshot.plan
        needed = (
            reviews_needed(plan, []) if plan and row.progress_json is None else row.progress.reviews_needed
        )
        if needed:
            return needed
    return None


def _fewest_reviews(connection: Connection, state: LearningState, current: list[SnapshotRow]) -> int:
    """Until a snapshot that is yet to be trained could show the bound, were it never wrong."""
    if current and (plan := current[0].snapshot.plan):
        reviewed = current[0].progress.reviewed
        given_up_at = next((size for size in verdict_sizes(plan) if size >= reviewed), reviewed)
        return given_up_at - reviewed + fewest_reviews(plan.max_error, plan.risk_left)
    withdrawn = snapshots.last_withdrawn(connection, state.tenant, state.name)
    after, to_teach = (withdrawn.resume_after, 0) if withdrawn else ("", MIN_LESSONS)
    place = (connection, state.tenant, state.name)
    have = labels.count_reviewed(*place, after=after, ways=FAIR)
    first = labels.ids_after(*place, after, FAIR, MIN_LESSONS, for_reviewers=True)
    passed_over = len(first) - labels.count_reviewed(
        *place, after=after, up_to_id=max(first, default=""), ways=FAIR
    )
    return max(passed_over, to_teach + fewest_reviews(state.max_error or 1) - have)


def _audits(connection: Connection, snapshot_id: str) -> Audits:
    results = audit_results(connection, snapshot_id)
    return Audits(
        reviewed=len(results.counted_wrong),
        wrong=sum(results.counted_wrong),
        overdue=results.overdue,
        waiting=results.waiting,
    )


def _measured(connection: Connection, snapshot_id: str) -> Measured:
    counts, latest = fates.counts(connection, snapshot_id), fates.latest(connection, snapshot_id, LATEST)
    return Measured(
        accepted=counts.total(),
        corrected=counts[Fate.CORRECTED],
        reported=counts[Fate.REPORTED],
        latest=len(latest),
        automation=sum(each in WAS_ACCEPTED for each in latest) / len(latest) if latest else None,
    )


def _snapshot_view(row: SnapshotRow) -> SnapshotView:
    snapshot, progress = row.snapshot, row.progress
    supports = progress.supports
    return SnapshotView(
        id=row.id,
        model=snapshot.basis.model,
        examples=snapshot.examples,
        labels=progress.reviewed,
        looks=[look.labels for look in snapshot.plan.looks] if snapshot.plan else [],
        curve=[_point_view(each) for each in progress.curve],
        supports=Supported(max_error=supports.max_error, shown=_point_view(supports.point))
        if supports
        else None,
        created_at=row.created_at,
    )


def _point_view(point: Point) -> CurvePoint:
    return CurvePoint(
        threshold=point.threshold,
        automation=point.automation,
        error=point.error,
        labels=point.labels,
        accepted=point.accepted,
        wrong=point.wrong,
    )
