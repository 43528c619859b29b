"""Snapshots, the labels that test and audit each, and the lease under which a name is calibrated.

Nothing here holds any of a document, so it all outlives one. Erasing a wrong record doesn't erase its count.
"""

import secrets
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    Connection,
    Row,
    and_,
    bindparam,
    delete,
    insert,
    or_,
    select,
    update,
)

from assay.findings import Status
from assay.store.columns import NOW, upsert
from assay.store.tables import audits, calibrations, extractions, labels, policies, snapshots, trials


class State(StrEnum):
    FITTED = "fitted"  # It has a scorer and, under `max_error`, is being tested.
    IN_FORCE = "in_force"
    SUCCEEDED = "succeeded"
    WITHDRAWN = "withdrawn"


_row = snapshots.c
_IS_ACTIVE = _row.state.in_([State.FITTED, State.IN_FORCE])
_WITH_POLICY = select(
    policies.c.max_error, policies.c.counted_paths, policies.c.audit_rate, snapshots
).select_from(
    policies.outerjoin(
        snapshots, and_(_row.tenant == policies.c.tenant, _row.name == policies.c.name, _IS_ACTIVE)
    )
)
_GUIDING = _WITH_POLICY.where(
    policies.c.tenant == bindparam("tenant"), policies.c.name == bindparam("name")
).order_by(_row.id)
_job = calibrations.c
_UNLEASED = or_(_job.lease.is_(None), _job.lease_ends_at <= NOW)


def with_policy(connection: Connection, tenant: str, name: str) -> Sequence[Row[Any]]:
    """The policy beside each active snapshot, oldest first. With none, their columns are null."""
    return connection.execute(_GUIDING, {"tenant": tenant, "name": name}).all()


def bounded_names(connection: Connection) -> Sequence[Row[Any, Any]]:
    query = select(policies.c.tenant, policies.c.name).where(policies.c.max_error.is_not(None))
    return connection.execute(query).all()


def last_withdrawn(
    connection: Connection, tenant: str, name: str, *, was_shown: bool = False
) -> Row[Any] | None:
    query = select(snapshots).where(_row.tenant == tenant, _row.name == name, _row.resume_after.is_not(None))
    if was_shown:
        query = query.where(_row.shown_at.is_not(None))
    return connection.execute(query.order_by(_row.id.desc()).limit(1)).first()


def state_of(connection: Connection, id_: str) -> str | None:
    state: str | None = connection.scalar(select(_row.state).where(_row.id == id_))
    return state


def add(connection: Connection, id_: str, tenant: str, name: str, frozen: str) -> None:
    row = {"id": id_, "tenant": tenant, "name": name, "state": State.FITTED, "frozen": frozen}
    connection.execute(insert(snapshots), row)


def change(connection: Connection, id_: str, **changes: object) -> None:
    connection.execute(update(snapshots).where(_row.id == id_, _IS_ACTIVE).values(**changes))


def end(connection: Connection, id_: str, state: State, **changes: object) -> None:
    change(connection, id_, state=state, ended_at=NOW, **changes)
    connection.execute(delete(trials).where(trials.c.snapshot_id == id_))


def enrol(connection: Connection, id_: str, extraction_ids: Sequence[str]) -> None:
    if extraction_ids:
        connection.execute(
            insert(trials), [{"snapshot_id": id_, "extraction_id": each} for each in extraction_ids]
        )


def trials_of(connection: Connection, id_: str) -> Sequence[Row[Any]]:
    """In the order of submission, each with its extraction's `status`, which is null once that is erased."""
    joined = trials.outerjoin(extractions, extractions.c.id == trials.c.extraction_id)
    query = select(trials, extractions.c.status).select_from(joined).where(trials.c.snapshot_id == id_)
    return connection.execute(query.order_by(trials.c.extraction_id)).all()


def grade_trial(connection: Connection, id_: str, extraction_id: str, grade: Mapping[str, object]) -> None:
    trial = update(trials).where(trials.c.snapshot_id == id_, trials.c.extraction_id == extraction_id)
    connection.execute(trial.values(is_read=True, **grade))


def reopen_trials(connection: Connection, extraction_id: str) -> None:
    connection.execute(update(trials).where(trials.c.extraction_id == extraction_id).values(is_read=False))


def add_audit(connection: Connection, id_: str, extraction_id: str) -> None:
    connection.execute(insert(audits), {"snapshot_id": id_, "extraction_id": extraction_id})


def audited_by(connection: Connection, extraction_id: str) -> Row[Any] | None:
    query = select(snapshots).join(audits).where(audits.c.extraction_id == extraction_id)
    return connection.execute(query).first()


def grade_audit(connection: Connection, extraction_id: str, wrong: bool) -> None:
    """An audit that a review once found wrong stays so, whatever later reviews make of the correction."""
    open_ = update(audits).where(audits.c.extraction_id == extraction_id, audits.c.wrong.is_not(True))
    connection.execute(open_.values(wrong=wrong))


def audits_of(
    connection: Connection, id_: str, most: int, overdue_seconds: float
) -> Sequence[Row[Any, bool, bool]]:
    """The latest, oldest first, each with `wrong`, `is_waiting` and `is_old`."""
    is_waiting = and_(audits.c.wrong.is_(None), extractions.c.status == Status.NEEDS_REVIEW)
    query = select(
        audits.c.wrong,
        is_waiting.label("is_waiting"),
        (audits.c.created_at < NOW - overdue_seconds).label("is_old"),
    ).select_from(audits.outerjoin(extractions, extractions.c.id == audits.c.extraction_id))
    latest = query.where(audits.c.snapshot_id == id_).order_by(audits.c.extraction_id.desc()).limit(most)
    return connection.execute(latest).all()[::-1]


def latest_draws(connection: Connection, tenant: str, name: str, id_: str, most: int) -> Sequence[bool]:
    """For each document lately drawn under a bound, whether it would have been accepted."""
    joined = labels.outerjoin(audits, audits.c.extraction_id == labels.c.extraction_id)
    query = select(audits.c.extraction_id.is_not(None)).select_from(joined)
    query = query.where(labels.c.tenant == tenant, labels.c.name == name, labels.c.snapshot_id == id_)
    return connection.scalars(query.order_by(labels.c.extraction_id.desc()).limit(most)).all()


def want(connection: Connection, tenant: str, name: str) -> None:
    """Have the name looked at soon."""
    new = upsert(connection, calibrations).values(tenant=tenant, name=name)
    connection.execute(new.on_conflict_do_update(index_elements=["tenant", "name"], set_={"due_at": NOW}))


def due(connection: Connection) -> Sequence[Row[Any]]:
    return connection.execute(
        select(calibrations).where(_job.due_at <= NOW, _UNLEASED).order_by(_job.due_at)
    ).all()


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
