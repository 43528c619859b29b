"""The work queue. Each transition is a conditional statement, so the database settles every race."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from sqlalchemy import (
    Connection,
    Double,
    Integer,
    bindparam,
    case,
    func,
    or_,
    select,
    type_coerce,
    update,
)

from assay.findings import Status
from assay.store import copies
from assay.store.columns import NOW
from assay.store.rows import FinishedRow, LeasedRow
from assay.store.tables import IS_QUEUED, IS_RUNNING, extractions, files, submissions


class Lane(IntEnum):
    AWAITED = 0  # A caller is waiting for it.
    BACKGROUND = 1
    SUSPECT = 2  # Its worker died twice. It runs in a small group, so that a third death narrows the field.
    ALONE = 3  # Its worker died three times. From now on nothing runs beside it.


def _new_token() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Lease:
    seconds: float
    token: str = field(default_factory=_new_token)


_row = extractions.c
_LATER = NOW + bindparam("seconds", type_=Double)
_HELD = (_row.id == bindparam("held_id"), _row.lease == bindparam("held_lease"))

# Tenants take turns. A tenant's next extraction goes one turn behind its last, and its first joins the
# turn now being served, so a backlog delays only the tenant that made it.
_in_lane = (IS_QUEUED, _row.lane == bindparam("to_lane"))
NEXT_TURN = func.coalesce(
    select(func.max(_row.turn))
    .where(*_in_lane, _row.tenant == bindparam("of_tenant"))
    .correlate(None)
    .scalar_subquery()
    + 1,
    select(func.min(_row.turn)).where(*_in_lane).correlate(None).scalar_subquery(),
    0,
)

CLAIMED_WHOLE_BYTES = 256 * 1024
"""A claim brings the text and the inputs along, unless they are longer than this together."""
_sent = submissions.c
_TEXT_BYTES = func.length(_sent.text, type_=Integer)  # Neither database reads a blob to measure it.
_SENT_BYTES = _TEXT_BYTES + func.length(_sent.inputs, type_=Integer)
_FILE_BYTES = select(func.length(files.c.content)).where(files.c.extraction_id == _row.id).scalar_subquery()

_LEASED = select(
    *LeasedRow.columns(
        extractions,
        submissions,
        claims=case((_row.lease.is_(None), _row.claims), else_=_row.claims - 1),
        inputs=case((_SENT_BYTES <= CLAIMED_WHOLE_BYTES, _sent.inputs)),
        text=case((_SENT_BYTES <= CLAIMED_WHOLE_BYTES, _sent.text)),
        text_bytes=_TEXT_BYTES,
        sent_bytes=_SENT_BYTES,
        file_bytes=_FILE_BYTES,
        waited_seconds=NOW - type_coerce(_row.created_at, Double),
    )
).join_from(extractions, submissions)
_LEASED_AS_HELD = _LEASED.where(*_HELD)
_HEAD = (
    _LEASED.where(IS_QUEUED, _row.lane == bindparam("from_lane"))
    .order_by(_row.turn)
    .limit(bindparam("most"))
    .with_for_update(skip_locked=True, of=extractions)
)
_DUE = _HEAD.where(_row.due_at <= NOW)
_DUE_OF_TENANT = _DUE.where(_row.tenant == bindparam("of_tenant"))
_NEXT_TENANT = (
    select(_row.tenant).where(IS_QUEUED, _row.tenant > bindparam("after")).order_by(_row.tenant).limit(1)
)
# The process that reserved an extraction, by making it due later, need not wait for it.
_DUE_AMONG = _HEAD.where(_row.id.in_(bindparam("ids")), or_(_row.due_at <= NOW, _row.claims == 0))
_TAKE = (
    update(extractions)
    .where(_row.id.in_(bindparam("ids")))
    .values(status=Status.RUNNING, lease=bindparam("token"), due_at=_LATER, claims=_row.claims + 1)
)
_FINISH = (
    update(extractions)
    .where(*_HELD)
    .values(lease=None, decided_at=case((bindparam("decided"), NOW)), **copies.MARKS)
    .returning(*FinishedRow.columns(extractions))
)


def claim(
    connection: Connection,
    lanes: Sequence[Lane],
    most: int,
    seconds: float,
    among: Sequence[str] | None,
    tenant: str | None = None,
) -> tuple[str, list[LeasedRow]]:
    """Lease up to `most` extractions, lane by lane. Gives the lease's token, and the rows as they were.

    They are taken from `among` if that is given, else from one `tenant`, else from all tenants in turn.
    """
    head = _DUE_OF_TENANT if tenant else _DUE
    if among is not None:
        head = _DUE_AMONG
    rows: list[LeasedRow] = []
    for lane in lanes:
        if len(rows) < most:
            wanted = {"from_lane": lane, "most": most - len(rows), "ids": among, "of_tenant": tenant}
            rows += LeasedRow.all(connection.execute(head, wanted))
    token = _new_token()
    if rows:
        connection.execute(_TAKE, {"ids": [row.id for row in rows], "token": token, "seconds": seconds})
    return token, rows


def held_under(connection: Connection, id_: str, lease: Lease) -> LeasedRow | None:
    """An extraction that was added under this lease, as a claim would give it. None if it has ended."""
    return LeasedRow.first(connection.execute(_LEASED_AS_HELD, {"held_id": id_, "held_lease": lease.token}))


def waiting_tenants(connection: Connection) -> list[str]:
    """Those with something queued. The index is asked once for each, where DISTINCT would walk all of it."""
    tenants = [""]
    while tenant := connection.scalar(_NEXT_TENANT, {"after": tenants[-1]}):
        tenants.append(tenant)
    return tenants[1:]


def renew(connection: Connection, held: Collection[tuple[str, str]], seconds: float) -> set[tuple[str, str]]:
    """Extend leases, each given as an id and a token. Gives those that are still held."""
    renewal = (
        update(extractions)
        .where(_row.id.in_({id_ for id_, _ in held}), _row.lease.in_({token for _, token in held}))
        .values(due_at=_LATER)
        .returning(_row.id, _row.lease)
    )
    return {(row.id, row.lease) for row in connection.execute(renewal, {"seconds": seconds})}


def holds(connection: Connection, id_: str, lease: str) -> bool:
    """Whether the lease is still held. If so, it can't be lost until the transaction ends."""
    held = select(_row.id).where(*_HELD).with_for_update()
    return connection.scalar(held, {"held_id": id_, "held_lease": lease}) is not None


def finish(
    connection: Connection, id_: str, lease: str, status: Status, decided_by: str | None
) -> FinishedRow | None:
    """Give an extraction its outcome. None means that the lease was lost, and nothing may be written."""
    values = {"status": status, "decided_by": decided_by, "decided": status is not Status.NEEDS_REVIEW}
    return FinishedRow.first(connection.execute(_FINISH, {"held_id": id_, "held_lease": lease, **values}))


def withdraw(connection: Connection, id_: str) -> None:
    """Reject an extraction in any state. A worker that has it loses its lease, and writes nothing."""
    # Without its digest, no later extraction is taken for a copy of it.
    change = update(extractions).where(_row.id == id_).values(file_digest=None)
    connection.execute(change.values(status=Status.REJECTED, decided_by=None, decided_at=NOW, lease=None))


def release(
    connection: Connection, id_: str, lease: str, *, delay: float, erred: bool, blame: int = 0
) -> bool:
    """Put an extraction back in its place in the queue. False means that the lease was lost."""
    requeue = (
        update(extractions)
        .where(*_HELD)
        .values(status=Status.QUEUED, lease=None, due_at=_LATER, errors=_row.errors + int(erred))
        .values(engine_blame=_row.engine_blame + blame)
    )
    return connection.execute(requeue, {"held_id": id_, "held_lease": lease, "seconds": delay}).rowcount == 1


def recover(connection: Connection) -> int:
    """Queue again the extractions whose leases ran out, and count the crash against each."""
    lapsed = select(_row.id).where(IS_RUNNING, _row.due_at < NOW).with_for_update(skip_locked=True)
    lane = case(
        (_row.crashes >= 2, Lane.ALONE.value), (_row.crashes == 1, Lane.SUSPECT.value), else_=_row.lane
    )
    requeue = (
        update(extractions)
        .where(_row.id.in_(lapsed.correlate(None)))
        .values(status=Status.QUEUED, lease=None, crashes=_row.crashes + 1, lane=lane)
    )
    return connection.execute(requeue).rowcount


def move(connection: Connection, tenant: str, id_: str, source: Lane, target: Lane) -> None:
    """Send a queued extraction to the back of its tenant's line in another lane."""
    change = update(extractions).where(_row.id == id_, IS_QUEUED, _row.lane == source.value)
    connection.execute(
        change.values(lane=target.value, turn=NEXT_TURN), {"to_lane": target, "of_tenant": tenant}
    )


def has_suspects(connection: Connection, among: Sequence[str] | None) -> bool:
    query = select(_row.id).where(IS_QUEUED, _row.lane >= Lane.SUSPECT.value, _row.due_at <= NOW).limit(1)
    return connection.scalar(query if among is None else query.where(_row.id.in_(among))) is not None


def is_any_running(connection: Connection) -> bool:
    """Whether a worker that is still alive has an extraction, in whichever process."""
    return connection.scalar(select(_row.id).where(IS_RUNNING, _row.due_at >= NOW).limit(1)) is not None


def has_lapsed(connection: Connection, id_: str) -> bool:
    """Whether its worker has gone silent, and `recover` has yet to queue it again."""
    return connection.scalar(select(_row.id).where(_row.id == id_, IS_RUNNING, _row.due_at < NOW)) is not None


def unfinished(connection: Connection, ids: Sequence[str]) -> set[str]:
    """Those of `ids` that are queued or running."""
    rows = connection.execute(select(_row.id, _row.status).where(_row.id.in_(ids)))
    return {row.id for row in rows if row.status in (Status.QUEUED, Status.RUNNING)}


def backlog(connection: Connection, tenant: str) -> int:
    return connection.execute(select(func.count()).where(IS_QUEUED, _row.tenant == tenant)).scalar_one()
