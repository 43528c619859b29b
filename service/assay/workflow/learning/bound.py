"""What callers see of a name's error bound."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from itertools import islice

from sqlalchemy import Connection

from assay.contracts.contract import Contract
from assay.contracts.problems import UnusableContract
from assay.contracts.prose import is_prose
from assay.learning.bound import Point, plan_tests
from assay.learning.confidence import MIN_LESSONS
from assay.learning.gate import counted_among
from assay.store import labels, snapshots
from assay.store.database import Database
from assay.store.labels import FAIR
from assay.store.rows import SnapshotRow
from assay.workflow.contracts.registry import Contracts
from assay.workflow.learning.snapshots import LearningState, audit_results, learning_state_of
from assay.workflow.refusals import Invalid, NotFound
from assay.workflow.views import View

_FIELDS_SEARCHED = 500


class BoundStatus(StrEnum):
    OFF = "off"  # The policy has no `max_error`.
    NOT_SHOWN = "not_shown"
    SHOWN = "shown"
    WITHDRAWN = "withdrawn"  # And no other has been shown since.


class CurvePoint(View):
    """What one threshold would have done with labels that the snapshot learnt nothing from."""

    threshold: float
    automation: float
    """The share of the labels that it accepts."""
    error: float
    """The share of those that are wrong."""
    labels: int
    accepted: int
    wrong: int


class SnapshotView(View):
    """A frozen model, set of examples and scorer."""

    id: str
    model: str
    examples: int
    labels: int
    """How many have tested it so far."""
    looks: list[int]
    """The numbers of labels at which it is tested."""
    curve: list[CurvePoint]
    created_at: datetime


class Audits(View):
    """Of records that the bound in force would have accepted."""

    reviewed: int = 0
    wrong: int = 0
    """Overdue audits count as reviewed, and wrong."""
    waiting: int = 0


class Withdrawal(View):
    reason: str
    at: datetime


class Bound(View):
    """The state of a contract's error bound."""

    contract: str
    """The live version. No other has a bound."""
    status: BoundStatus
    detail: str
    max_error: float | None
    counted_paths: list[str]
    audit_rate: float
    calibrated: bool
    reviews_needed: int | None
    """Roughly, until a bound is shown or the next look may widen it."""
    shown: CurvePoint | None
    """The threshold in force, with the counts that showed it."""
    audits: Audits
    snapshot: SnapshotView | None
    """The one in force, or else the one being tested."""
    successor: SnapshotView | None
    withdrawal: Withdrawal | None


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
    current = [each for each in state.active if _is_current(each, state, contract)]
    in_force = state.in_force if current and current[0] is state.in_force else None
    point = in_force.progress.shown if in_force else None
    withdrawal = None if in_force or state.max_error is None else _withdrawal(connection, state)
    needed = _reviews_needed(connection, state, current)
    results = audit_results(connection, in_force.id) if in_force else []
    views = [_snapshot_view(each) for each in current]
    return Bound(
        contract=contract.reference,
        status=_status(state, point, withdrawal),
        detail=_detail(state, contract, point, needed, withdrawal),
        max_error=state.max_error,
        counted_paths=list(state.counted_paths),
        audit_rate=state.audit_rate,
        calibrated=bool(current),
        reviews_needed=needed,
        shown=_point_view(point) if point else None,
        audits=Audits(
            reviewed=len(results) - results.count(None),
            wrong=results.count(True),
            waiting=results.count(None),
        ),
        snapshot=views[0] if views else None,
        successor=views[1] if views[1:] else None,
        withdrawal=withdrawal,
    )


def _status(state: LearningState, point: Point | None, withdrawal: Withdrawal | None) -> BoundStatus:
    if state.max_error is None:
        return BoundStatus.OFF
    if point:
        return BoundStatus.SHOWN
    return BoundStatus.WITHDRAWN if withdrawal else BoundStatus.NOT_SHOWN


def _is_current(row: SnapshotRow, state: LearningState, contract: Contract) -> bool:
    """A change of version or policy takes effect at once, though it is noted only at the next pass."""
    basis = row.snapshot.basis
    now = (contract.digest, state.max_error, state.counted_paths)
    return (basis.contract_digest, basis.max_error, basis.counted_paths) == now


def _withdrawal(connection: Connection, state: LearningState) -> Withdrawal | None:
    row = snapshots.last_withdrawn(connection, state.tenant, state.name, was_shown=True)
    return Withdrawal(reason=row.reason, at=row.ended_at) if row else None


def _reviews_needed(connection: Connection, state: LearningState, current: list[SnapshotRow]) -> int | None:
    if state.max_error is None:
        return None
    for row in current:
        if row.progress_json is None and row.snapshot.plan:
            return row.snapshot.plan.looks[0].labels
        if row.progress.reviews_needed:
            return row.progress.reviews_needed
    if current and current[0] is state.in_force:
        return None
    if current:  # It can no longer pass, so it will be replaced, and the count starts again.
        return plan_tests(state.max_error, [], number=current[-1].snapshot.number + 1).looks[0].labels
    withdrawn = snapshots.last_withdrawn(connection, state.tenant, state.name)
    after, to_teach = (withdrawn.resume_after, 0) if withdrawn else ("", MIN_LESSONS)
    have = labels.count_reviewed(connection, state.tenant, state.name, after=after, ways=FAIR)
    return max(0, to_teach + plan_tests(state.max_error, []).looks[0].labels - have)


def _detail(
    state: LearningState,
    contract: Contract,
    point: Point | None,
    needed: int | None,
    withdrawal: Withdrawal | None,
) -> str:
    if state.max_error is None:
        return (
            "The policy has no max_error, so a record that passes the checks is accepted if its confidence "
            f"is at least {state.min_confidence:g}."
        )
    bound = f"{state.max_error * 100:g}%"
    if point:
        return (
            f"At 95% confidence, at most {bound} of the records accepted without a review are wrong. "
            f"About {point.automation:.0%} of records are accepted, less audits."
        )
    if unknown := [path for path in state.counted_paths if not contract.shape.at(path)]:
        return f"{contract.reference} has no field {unknown[0]}. Change the policy's counted_paths."
    past = f"The last bound was withdrawn. {withdrawal.reason} " if withdrawal else ""
    wait = (
        f"That takes roughly {needed:,} more reviews, oldest first."
        if needed
        else "The labels at hand have yet to be read, by `assay serve` or `assay calibrate`."
    )
    held = f"Everything goes to review until a bound of {bound} is shown."
    return f"{past}{held} {wait}{_warning(state, contract)}"


def _warning(state: LearningState, contract: Contract) -> str:
    prose = (path for path, shape in islice(contract.shape.outline(), _FIELDS_SEARCHED) if is_prose(shape))
    return "".join(
        f" {path} is free text, and any other wording counts as wrong. Leave it out of counted_paths."
        for path in counted_among(prose, state.counted_paths)[:1]
    )


def _snapshot_view(row: SnapshotRow) -> SnapshotView:
    snapshot, progress = row.snapshot, row.progress
    return SnapshotView(
        id=row.id,
        model=snapshot.basis.model,
        examples=snapshot.examples,
        labels=progress.reviewed,
        looks=[look.labels for look in snapshot.plan.looks] if snapshot.plan else [],
        curve=[_point_view(each) for each in progress.curve],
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
