"""Every change of a name's live version, and every one that was asked for. Those under way are a queue."""

import secrets
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, Row, insert, or_, select, update

from assay.store.columns import NOW, new_id
from assay.store.tables import promotions


class State(StrEnum):
    REPLAYING = "replaying"
    PROMOTED = "promoted"
    FORCED = "forced"  # Promoted with a reason, and no replay.
    ROLLED_BACK = "rolled_back"
    REFUSED = "refused"
    CANCELLED = "cancelled"


_row = promotions.c
_REPLAYING = _row.status == State.REPLAYING


def add(
    connection: Connection, tenant: str, name: str, columns: Mapping[str, object], delay: float
) -> Row[Any]:
    """The caller holds the name."""
    last = history(connection, tenant, name, 1)
    values = {"id": new_id(), "tenant": tenant, "name": name, "number": last[0].number + 1 if last else 1}
    decided_at = None if columns["status"] == State.REPLAYING else NOW
    new = insert(promotions).values(**values, **columns, due_at=NOW + delay, decided_at=decided_at)
    return connection.execute(new.returning(promotions)).one()


def find(connection: Connection, tenant: str, name: str, id_: str) -> Row[Any] | None:
    query = select(promotions).where(_row.tenant == tenant, _row.name == name, _row.id == id_)
    return connection.execute(query).first()


def history(connection: Connection, tenant: str, name: str, most: int | None = None) -> Sequence[Row[Any]]:
    """Newest first. Only the newest can be under way."""
    query = select(promotions).where(_row.tenant == tenant, _row.name == name)
    return connection.execute(query.order_by(_row.number.desc()).limit(most)).all()


def due(connection: Connection) -> Sequence[str]:
    return connection.scalars(select(_row.id).where(_REPLAYING, _row.due_at <= NOW)).all()


def claim(connection: Connection, id_: str, seconds: float) -> Row[Any] | None:
    """None means that it is over, or that another process has it."""
    free = or_(_row.lease.is_(None), _row.due_at <= NOW)
    change = update(promotions).where(_row.id == id_, _REPLAYING, free)
    leased = change.values(lease=secrets.token_hex(8), due_at=NOW + seconds)
    return connection.execute(leased.returning(promotions)).first()


def renew(connection: Connection, /, claimed: Row[Any], seconds: float, **changes: object) -> bool:
    """False means that it was cancelled, or that another process has taken it over."""
    change = update(promotions).where(_row.id == claimed.id, _REPLAYING, _row.lease == claimed.lease)
    return connection.execute(change.values(due_at=NOW + seconds, **changes)).rowcount == 1


def decide(connection: Connection, id_: str, status: State, detail: str, replay: object = None) -> bool:
    """False means that it was over already."""
    change = update(promotions).where(_row.id == id_, _REPLAYING)
    ended = change.values(status=status, detail=detail, replay=replay, pairs=None, lease=None, decided_at=NOW)
    return connection.execute(ended).rowcount == 1
