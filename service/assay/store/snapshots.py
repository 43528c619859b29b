"""Snapshots, the labels that test and audit each, and the lease under which a name is calibrated.

Nothing here holds any of a document, so it all outlives one. Erasing a wrong record doesn't erase its count.
"""

import secrets
from collections.abc import Sequence
from enum import StrEnum

from sqlalchemy import (
    Connection,
    and_,
    bindparam,
    delete,
    func,
    insert,
    or_,
    select,
    update,
)

from assay.findings import Status
from assay.learning.bound import Graded
from assay.learning.snapshot import Progress, Snapshot
from assay.store.columns import NOW, new_id, upsert
from assay.store.fates import Fate
from assay.store.formats.snapshots import stored_progress, stored_snapshot
from assay.store.rows import AuditRow, BoundPolicyRow, NameRow, SnapshotRow, TrialRow, WithdrawalRow
from assay.store.tables import (
    audits,
    calibrations,
    extractions,
    fates,
    labels,
    policies,
    reviews,
    snapshots,
    trials,
)


class State(StrEnum):
    FITTED = "fitted"  # It has a scorer and, under `max_error`, is being tested.
    IN_FORCE = "in_force"
    SUCCEEDED = "succeeded"
    WITHDRAWN = "withdrawn"


_row = snapshots.c
_IS_ACTIVE = _row.state.in_([State.FITTED, State.IN_FORCE])
_JSON = {"snapshot_json": _row.frozen, "progress_json": _row.progress}
_COLUMNS = SnapshotRow.columns(snapshots, **_JSON)
_POLICY_COLUMNS = BoundPolicyRow.columns(policies)
_WITH_POLICY = select(*_POLICY_COLUMNS, *_COLUMNS).select_from(
    policies.outerjoin(
        snapshots, and_(_row.tenant == policies.c.tenant, _row.name == policies.c.name, _IS_ACTIVE)
    )
)
_OF_NAME = _WITH_POLICY.where(
    policies.c.tenant == bindparam("tenant"), policies.c.name == bindparam("name")
).order_by(_row.id)
_job = calibrations.c
_UNLEASED = or_(_job.lease.is_(None), _job.lease_ends_at <= NOW)


def with_policy(
    connection: Connection, tenant: str, name: str
) -> tuple[BoundPolicyRow | None, list[SnapshotRow]]:
    """A name's policy and its active snapshots, oldest first. It is one query, since every run asks."""
    policy, active = None, []
    for row in connection.execute(_OF_NAME, {"tenant": tenant, "name": name}):
        policy = BoundPolicyRow(*row[: len(_POLICY_COLUMNS)])
        if row.id is not None:
            active.append(SnapshotRow(*row[len(_POLICY_COLUMNS) :]))
    return policy, active


def bounded_names(connection: Connection) -> list[NameRow]:
    query = select(*NameRow.columns(policies)).where(policies.c.max_error.is_not(None))
    return NameRow.all(connection.execute(query))


def last_withdrawn(
    connection: Connection, tenant: str, name: str, *, was_shown: bool = False
) -> WithdrawalRow | None:
    query = select(*WithdrawalRow.columns(snapshots, **_JSON))
    query = query.where(_row.tenant == tenant, _row.name == name, _row.resume_after.is_not(None))
    if was_shown:
        query = query.where(_row.shown_at.is_not(None))
    return WithdrawalRow.first(connection.execute(query.order_by(_row.id.desc()).limit(1)))


def last_succeeded(connection: Connection, tenant: str, name: str) -> SnapshotRow | None:
    query = select(*_COLUMNS).where(_row.tenant == tenant, _row.name == name, _row.state == State.SUCCEEDED)
    return SnapshotRow.first(connection.execute(query.order_by(_row.id.desc()).limit(1)))


def state_of(connection: Connection, id_: str) -> str | None:
    state: str | None = connection.scalar(select(_row.state).where(_row.id == id_))
    return state


def add(connection: Connection, tenant: str, name: str, snapshot: Snapshot) -> None:
    row = {"id": new_id(), "tenant": tenant, "name": name, "state": State.FITTED}
    connection.execute(insert(snapshots), row | {"frozen": stored_snapshot(snapshot)})


def set_progress(connection: Connection, id_: str, progress: Progress) -> None:
    threshold = progress.shown.threshold if progress.shown else None
    _change(connection, id_, progress=stored_progress(progress), threshold=threshold)


def put_in_force(connection: Connection, id_: str) -> None:
    _change(connection, id_, state=State.IN_FORCE, shown_at=NOW, shown_after=new_id())


def end(
    connection: Connection, id_: str, state: State, reason: str | None = None, resume_after: str | None = None
) -> None:
    _change(connection, id_, state=state, ended_at=NOW, reason=reason, resume_after=resume_after)
    connection.execute(delete(trials).where(trials.c.snapshot_id == id_))


def bar_labels(connection: Connection, tenant: str, name: str, id_: str, reason: str) -> None:
    """For a bound that is already withdrawn: no label from before now may show the next."""
    since = update(snapshots).where(_row.tenant == tenant, _row.name == name, _row.id >= id_)
    connection.execute(since.where(_row.resume_after.is_not(None)).values(resume_after=new_id()))
    connection.execute(update(snapshots).where(_row.id == id_).values(reason=reason))


def enrol(connection: Connection, id_: str, extraction_ids: Sequence[str]) -> None:
    if extraction_ids:
        connection.execute(
            insert(trials), [{"snapshot_id": id_, "extraction_id": each} for each in extraction_ids]
        )


def trials_of(connection: Connection, id_: str) -> list[TrialRow]:
    """In the order of submission."""
    joined = trials.outerjoin(extractions, extractions.c.id == trials.c.extraction_id)
    query = select(*TrialRow.columns(trials, extractions)).select_from(joined)
    query = query.where(trials.c.snapshot_id == id_).order_by(trials.c.extraction_id)
    return TrialRow.all(connection.execute(query))


def grade_trial(connection: Connection, id_: str, extraction_id: str, graded: Graded | None) -> None:
    """None means that the label can't tell whether the snapshot is right."""
    confidence, wrong = (graded.confidence, graded.wrong) if graded else (None, None)
    trial = update(trials).where(trials.c.snapshot_id == id_, trials.c.extraction_id == extraction_id)
    connection.execute(trial.values(is_read=True, confidence=confidence, wrong=wrong))


def reopen_trials(connection: Connection, extraction_id: str) -> None:
    connection.execute(update(trials).where(trials.c.extraction_id == extraction_id).values(is_read=False))


def add_audit(connection: Connection, id_: str, extraction_id: str) -> None:
    connection.execute(insert(audits), {"snapshot_id": id_, "extraction_id": extraction_id})


def audited_by(connection: Connection, extraction_id: str) -> SnapshotRow | None:
    query = select(*_COLUMNS).join_from(snapshots, audits).where(audits.c.extraction_id == extraction_id)
    return SnapshotRow.first(connection.execute(query))


def reported_under(connection: Connection, extraction_id: str) -> SnapshotRow | None:
    """The snapshot whose bound accepted this record, if a report of it waits for a review."""
    query = select(*_COLUMNS).join_from(snapshots, fates)
    reported = query.where(fates.c.extraction_id == extraction_id, fates.c.fate == Fate.REPORTED)
    return SnapshotRow.first(connection.execute(reported))


def grade_audit(connection: Connection, extraction_id: str, wrong: bool) -> None:
    """An audit that a review once found wrong stays so, whatever later reviews make of the correction."""
    open_ = update(audits).where(audits.c.extraction_id == extraction_id, audits.c.wrong.is_not(True))
    connection.execute(open_.values(wrong=wrong))


def audits_of(connection: Connection, id_: str, most: int, overdue_seconds: float) -> list[AuditRow]:
    """The latest, oldest first."""
    columns = AuditRow.columns(
        audits,
        is_waiting=and_(audits.c.wrong.is_(None), extractions.c.status == Status.NEEDS_REVIEW),
        is_old=audits.c.created_at < NOW - overdue_seconds,
    )
    query = select(*columns).select_from(
        audits.outerjoin(extractions, extractions.c.id == audits.c.extraction_id)
    )
    latest = query.where(audits.c.snapshot_id == id_).order_by(audits.c.extraction_id.desc()).limit(most)
    return AuditRow.all(connection.execute(latest))[::-1]


def examples_reported(connection: Connection, tenant: str, name: str, row: SnapshotRow) -> int:
    """How many of the records that it was trained on have since been reported."""
    query = select(func.count(labels.c.extraction_id.distinct())).select_from(
        labels.join(reviews, reviews.c.extraction_id == labels.c.extraction_id)
    )
    query = query.where(labels.c.tenant == tenant, labels.c.name == name)
    query = query.where(labels.c.extraction_id <= row.snapshot.cutoff.last_id)
    return connection.execute(query.where(reviews.c.decision == "report", reviews.c.id > row.id)).scalar_one()


def want(connection: Connection, tenant: str, name: str) -> None:
    """Have the name looked at soon."""
    new = upsert(connection, calibrations).values(tenant=tenant, name=name)
    connection.execute(new.on_conflict_do_update(index_elements=["tenant", "name"], set_={"due_at": NOW}))


def due(connection: Connection) -> list[NameRow]:
    query = select(*NameRow.columns(calibrations)).where(_job.due_at <= NOW, _UNLEASED)
    return NameRow.all(connection.execute(query.order_by(_job.due_at)))


def claim(connection: Connection, tenant: str, name: str, seconds: float, rest_seconds: float) -> str | None:
    """The lease's token. None means that another process has the name."""
    free = update(calibrations).where(_job.tenant == tenant, _job.name == name, _UNLEASED)
    lease = {"lease": secrets.token_hex(8), "lease_ends_at": NOW + seconds, "due_at": NOW + rest_seconds}
    token: str | None = connection.scalar(free.values(lease).returning(_job.lease))
    return token


def renew(connection: Connection, tenant: str, name: str, lease: str, seconds: float) -> bool:
    """False means that the lease was lost. Otherwise nobody takes it before this transaction ends."""
    held = update(calibrations).where(_job.tenant == tenant, _job.name == name, _job.lease == lease)
    return connection.execute(held.values(lease_ends_at=NOW + seconds)).rowcount == 1


def revoke_lease(connection: Connection, tenant: str, name: str) -> None:
    connection.execute(
        update(calibrations).where(_job.tenant == tenant, _job.name == name).values(lease=None)
    )


def _change(connection: Connection, id_: str, **changes: object) -> None:
    """A snapshot that has ended stays as it is."""
    connection.execute(update(snapshots).where(_row.id == id_, _IS_ACTIVE).values(**changes))
