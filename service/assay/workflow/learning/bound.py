"""What callers see of a name's error bound."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from itertools import islice

from sqlalchemy import Connection

from assay.contracts.contract import Contract
from assay.contracts.problems import UnusableContract
from assay.evaluation.grading import is_prose
from assay.learning.bound import Point, plan_tests
from assay.learning.confidence import MIN_LESSONS
from assay.learning.gate import counted_among
from assay.store import labels, snapshots
from assay.store.database import Database
from assay.store.labels import FAIR
from assay.workflow.contracts.registry import Contracts
from assay.workflow.learning.snapshots import Snapshot, Standing, audit_results, standing_of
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
    standing = standing_of(connection, tenant, contract.name)
    current = [each for each in standing.active if _is_current(each, standing, contract)]
    in_force = standing.in_force if current and current[0] is standing.in_force else None
    point = in_force.progress.shown if in_force else None
    withdrawal = None if in_force or standing.max_error is None else _withdrawal(connection, standing)
    status = BoundStatus.SHOWN if point else BoundStatus.WITHDRAWN if withdrawal else BoundStatus.NOT_SHOWN
    needed = _reviews_needed(connection, standing, current)
    results = audit_results(connection, in_force) if in_force else []
    views = [_snapshot_view(each) for each in current]
    return Bound(
        contract=contract.reference,
        status=BoundStatus.OFF if standing.max_error is None else status,
        detail=_detail(standing, contract, point, needed, withdrawal),
        max_error=standing.max_error,
        counted_paths=list(standing.counted_paths),
        audit_rate=standing.audit_rate,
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


def _is_current(snapshot: Snapshot, standing: Standing, contract: Contract) -> bool:
    """A change of version or policy takes effect at once, though it is noted only at the next pass."""
    basis = snapshot.frozen.basis
    now = (contract.digest, standing.max_error, standing.counted_paths)
    return (basis.contract_digest, basis.max_error, basis.counted_paths) == now


def _withdrawal(connection: Connection, standing: Standing) -> Withdrawal | None:
    row = snapshots.last_withdrawn(connection, standing.tenant, standing.name, was_shown=True)
    return Withdrawal(reason=row.reason, at=row.ended_at) if row else None


def _reviews_needed(connection: Connection, standing: Standing, current: list[Snapshot]) -> int | None:
    if standing.max_error is None:
        return None
    for snapshot in current:
        if snapshot.row.progress is None and snapshot.frozen.plan:
            return snapshot.frozen.plan.looks[0].labels
        if snapshot.progress.reviews_needed:
            return snapshot.progress.reviews_needed
    if current and current[0] is standing.in_force:
        return None
    if current:  # It has no prospect, so its successor starts afresh.
        return plan_tests(standing.max_error, [], number=current[-1].frozen.number + 1).looks[0].labels
    withdrawn = snapshots.last_withdrawn(connection, standing.tenant, standing.name)
    after, to_teach = (withdrawn.resume_after, 0) if withdrawn else ("", MIN_LESSONS)
    have = labels.count_reviewed(connection, standing.tenant, standing.name, after=after, ways=FAIR)
    return max(0, to_teach + plan_tests(standing.max_error, []).looks[0].labels - have)


def _detail(
    standing: Standing,
    contract: Contract,
    point: Point | None,
    needed: int | None,
    withdrawal: Withdrawal | None,
) -> str:
    if standing.max_error is None:
        return "The policy has no max_error, so every record that passes the checks is accepted."
    bound = f"{standing.max_error * 100:g}%"
    if point:
        return (
            f"At 95% confidence, at most {bound} of the records accepted without a review are wrong. "
            f"About {point.automation:.0%} of records are accepted, less audits."
        )
    if unknown := [path for path in standing.counted_paths if not contract.shape.at(path)]:
        return f"{contract.reference} has no field {unknown[0]}. Change the policy's counted_paths."
    past = f"The last bound was withdrawn. {withdrawal.reason} " if withdrawal else ""
    wait = (
        f"That takes roughly {needed:,} more reviews, oldest first."
        if needed
        else "The labels at hand have yet to be read, by `assay serve` or `assay calibrate`."
    )
    held = f"Everything goes to review until a bound of {bound} is shown."
    return f"{past}{held} {wait}{_warning(standing, contract)}"


def _warning(standing: Standing, contract: Contract) -> str:
    prose = (path for path, shape in islice(contract.shape.outline(), _FIELDS_SEARCHED) if is_prose(shape))
    return "".join(
        f" {path} is free text, and any other wording counts as wrong. Leave it out of counted_paths."
        for path in counted_among(prose, standing.counted_paths)[:1]
    )


def _snapshot_view(snapshot: Snapshot) -> SnapshotView:
    frozen, progress = snapshot.frozen, snapshot.progress
    return SnapshotView(
        id=snapshot.id,
        model=frozen.basis.model,
        examples=frozen.examples,
        labels=progress.reviewed,
        looks=[look.labels for look in frozen.plan.looks] if frozen.plan else [],
        curve=[_point_view(each) for each in progress.curve],
        created_at=snapshot.row.created_at,
    )


def _point_view(point: Point) -> CurvePoint:
    return CurvePoint(**vars(point), automation=point.automation, error=point.error)
